"""This stage's lines of the data check: tolerances, slivers and ground with no block."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np
from qgis.core import QgsGeometry

from ..common.findings import Finding, Kind
from ..common.progress import Progress
from ..geometry.overlay import left_over
from ..geometry.qgs_geometry import HECTARE, from_wkb, to_wkb
from .coverage import Coverage
from .links import Step
from .path_tracing import Pieces

MAX_PLACES = 2000
"""The slivers shown on the map for one step are those of the pieces that lose the most."""

_NOISE = 0.1
"""In m²: a piece that loses less is neither counted nor shown."""


def check_ground(
    dates: Sequence[int],
    coverages: Sequence[Coverage],
    steps: Sequence[Step],
    levels: Sequence[Pieces],
    progress: Progress,
) -> Iterator[Finding]:
    """Yield each step's tolerance, and its slivers and uncovered ground if there are any."""
    for index, date in progress.each(enumerate(dates), len(dates)):
        if index:
            yield Finding(Kind.TOLERANCE, date, amount=float(steps[index - 1].tolerance))
            yield from _slivers(date, levels[index - 1], levels[index], progress)
        ground = coverages[index].ground
        if area := float(ground.areas[-1]):
            places = _multi_polygon([from_wkb(ground.wkb[-1])])
            yield Finding(Kind.UNCOVERED, date, amount=area / HECTARE, places=places)


def _slivers(date: int, before: Pieces, after: Pieces, progress: Progress) -> Iterator[Finding]:
    """Report the ground that reached the date before and goes no further."""
    lost = before.ground.areas - np.bincount(after.parents, after.ground.areas, len(before.rows))
    losers = np.argsort(-lost, kind="stable")[: np.count_nonzero(lost > _NOISE)]
    shown = []
    for piece in losers[:MAX_PLACES]:
        progress.check()
        parts = after.ground[slice(*np.searchsorted(after.parents, [piece, piece + 1]))]
        shown.append(left_over(before.ground.wkb[piece], parts, progress))
    if shown:
        amount = float(lost.sum()) / HECTARE
        yield Finding(Kind.SLIVERS, date, "", len(losers), amount, _multi_polygon(shown))


def _multi_polygon(geometries: Sequence[QgsGeometry]) -> bytes:
    return to_wkb(QgsGeometry.collectGeometry([each for each in geometries if not each.isEmpty()]))
