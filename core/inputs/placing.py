"""Where layers lie with respect to one another, before they are read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np
from qgis.core import QgsRectangle

from ..common.errors import StudyError
from ..common.i18n import tr
from ..geometry.geometry_array import Points, pairs_of
from ..geometry.wkb import line_through
from .choices import LayerChoice, Role
from .crs import in_degrees, moved
from .plan import GROUND, names_of
from .reading import Layer
from .snapshot import Snapshot

_FAR = 1.0
"""In degrees. A layer this far off is no neighbouring sheet: its CRS is wrong, or its town."""
_MARGIN = 0.1


def check_placed(snapshots: Sequence[Snapshot]) -> None:
    """Refuse a layer that lies far from the study area, or from the largest layer of the ground.

    Beside other layers of its kind, it would otherwise be passed over in silence.
    """
    known = [each for each in snapshots if each.count and not each.extent.isNull()]
    known.sort(
        key=lambda s: (s.choice.role is not Role.AREA, s.choice.role not in GROUND, -s.count)
    )
    places = [pairs_of(in_degrees(_spread_over(each.extent), each)) for each in known]
    for snapshot, place in zip(known, places):
        apart = np.maximum(place.min(0) - places[0].max(0), places[0].min(0) - place.max(0))
        if apart.max() > _FAR:
            raise nothing_in_common([known[0].choice, snapshot.choice])


def nothing_in_common(choices: Iterable[LayerChoice]) -> StudyError:
    """Say that some layers show different places."""
    return StudyError(
        tr("{layers} have no ground in common.", layers=names_of(choices)),
        tr("Check that they show the same place, and that each has the right CRS."),
    )


def box_around(areas: Sequence[Layer], snapshot: Snapshot) -> QgsRectangle | None:
    """Give a box round the study area in a layer's CRS, if it spares reading much of the layer."""
    if not areas or not all(len(area.parts) for area in areas):
        return None
    frames = [(_spread_over(line_through(a.parts.points).boundingBox()), a.snapshot) for a in areas]
    context = snapshot.transform_context
    points = np.concatenate([moved(frame, own.crs, snapshot.crs, context) for frame, own in frames])
    if not np.isfinite(points).all():
        return None
    box = line_through(points).boundingBox()
    box.grow(_MARGIN * max(box.width(), box.height()))
    return box if 2 * box.area() < snapshot.extent.area() else None


def _spread_over(box: QgsRectangle) -> Points:
    x = np.linspace(box.xMinimum(), box.xMaximum(), 5)
    return np.add.outer(x, 1j * np.linspace(box.yMinimum(), box.yMaximum(), 5)).ravel()
