"""How wide a disc fits in a polygon."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..geometry import from_wkb
from ..progress import Progress
from .bulk.figures import inner_points
from .bulk.shapes import Shapes, nearest_on
from .bulk.wkb import write_polygons

_PRECISION = 0.25
"""Of the radius, in metres."""


def widths(polygons: Shapes, cap: float, progress: Progress) -> Floats:
    """Give the diameter of the widest disc that fits, to half a metre, and `cap` at most.

    Most blocks reach the cap around their point on surface, and need no search.
    """
    radii = polygons.in_pieces(_clearances, progress)
    narrow = np.flatnonzero(2 * radii < cap)
    for row, wkb in zip(narrow, write_polygons(polygons.take(narrow))):
        progress.check()
        radii[row] = max(radii[row], from_wkb(wkb).poleOfInaccessibility(_PRECISION)[1])
    return np.minimum(2 * radii, cap)


def _clearances(polygons: Shapes) -> Floats:
    spots = np.repeat(inner_points(polygons), polygons.sizes)
    offsets = nearest_on(spots, polygons.points, polygons.tips())[1]
    return np.minimum.reduceat(np.abs(offsets), polygons.starts)
