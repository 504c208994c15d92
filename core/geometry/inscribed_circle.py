"""The maximum inscribed circle of polygons, by their pole of inaccessibility (polylabel)."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .geometry_array import GeometryArray, Points, nearest_on
from .measurement import centres, inner_points
from .qgs_geometry import from_wkb, polygons_only, single_parts
from .wkb import write_polygons

_FINE, _ROUGH = 0.25, 1.0
"""The precision of the radius, in metres: rough where the disc is known to be `_ROOMY`."""
_ROOMY = 25.0
_LONG = 2_000.0
_AT_ONCE = 200


def widths(polygons: GeometryArray, cap: float, progress: Progress) -> Floats:
    """Give the diameter of the widest disc that fits, and `cap` at most.

    Most blocks reach the cap around their middle, and need no search.
    """
    radii = polygons.in_pieces(_clearances, progress)
    narrow = np.flatnonzero(2 * radii < cap)

    def search(rows: Ints) -> None:
        for row, wkb in zip(rows, write_polygons(polygons.take(rows))):
            precision = _FINE if 2 * radii[row] < _ROOMY else _ROUGH
            radii[row] = max(radii[row], _radius(from_wkb(wkb), cap, precision, progress))

    progress.in_threads(search, np.split(narrow, range(_AT_ONCE, len(narrow), _AT_ONCE)))
    return np.minimum(2 * radii, cap)


def _radius(polygon: QgsGeometry, cap: float, precision: float, progress: Progress) -> float:
    """Search a long outline by halves that overlap by `cap`: one call on it may take minutes."""
    progress.check()
    if polygon.isMultipart():
        parts = single_parts(polygon)
        return max((_radius(part, cap, precision, progress) for part in parts), default=0.0)
    box = polygon.boundingBox()
    # The search starts from squares as wide as the box, of which a hairline has billions.
    if polygon.isEmpty() or min(box.width(), box.height()) < precision:
        return 0.0
    if polygon.length() < _LONG or max(box.width(), box.height()) < 4 * cap:
        return polygon.poleOfInaccessibility(precision)[1]
    first, second, middle = QgsRectangle(box), QgsRectangle(box), box.center()
    if box.width() > box.height():
        first.setXMaximum(middle.x() + cap / 2)
        second.setXMinimum(middle.x() - cap / 2)
    else:
        first.setYMaximum(middle.y() + cap / 2)
        second.setYMinimum(middle.y() - cap / 2)
    radius = 0.0
    for half in first, second:
        if 2 * radius < cap:
            piece = polygons_only(polygon.intersection(QgsGeometry.fromRect(half)))
            radius = max(radius, _radius(piece, cap, precision, progress))
    return radius


def _clearances(polygons: GeometryArray) -> Floats:
    """Give the room round each point on surface, or round the centre if that has more."""
    inner, middle, tips = inner_points(polygons), centres(polygons), polygons.tips()

    def room(spots: Points) -> Floats:
        offsets = nearest_on(np.repeat(spots, polygons.sizes), polygons.points, tips)[1]
        return np.minimum.reduceat(np.abs(offsets), polygons.starts)

    first, second = room(inner), room(middle)
    # Two clear discs that meet are on the same side of the outline.
    return np.maximum(first, second * (np.abs(middle - inner) < first + second))
