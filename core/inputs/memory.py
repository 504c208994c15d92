"""Refusing layers that are too large for the computer's memory, before they are read."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from qgis.core import QgsFeatureRequest

from ..clustering.limits import fits
from ..common.errors import StudyError
from ..common.i18n import number, tr
from .snapshot import Snapshot

_GROWTH = 2.5
"""A study takes about this many times the bytes of its layers' geometries."""
_SAMPLE = 200
_FEW = 10_000


def check_fits(snapshots: Iterable[Snapshot]) -> None:
    """Refuse layers that are to be read whole, if they would not fit."""
    large = [each for each in snapshots if each.selection is None and each.count > _FEW]
    size = _GROWTH * sum(each.count * _usual_bytes(each) for each in large)
    if not fits(size):
        raise StudyError(
            tr(
                "The {count} features of these layers need about {size} GB of memory, more than "
                "is free.",
                count=number(sum(each.count for each in large)),
                size=number(size / 1e9, 1),
            ),
            tr("Choose a smaller study area or fewer dates, or filter the layers."),
        )


def _usual_bytes(snapshot: Snapshot) -> float:
    first = snapshot.source.getFeatures(QgsFeatureRequest().setNoAttributes().setLimit(_SAMPLE))
    return float(np.median([feature.geometry().wkbSize() for feature in first] or [0]))
