"""Which polygons touch or overlap: a join of their boxes, then a test of their edges."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .contacts import outline_gaps, shared_areas
from .geometry_array import GeometryArray
from .rtree import overlapping_boxes

TOUCH = 0.01
"""Walls this close, in metres, are one wall that rounding or reprojection has parted."""
_OVERLAP = 0.01


def nearby_pairs(bounds: Floats, some: Ints, others: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """Give each pair of a row of `some` and another of `others` whose boxes touch, once."""
    first, second = overlapping_boxes(bounds[some], bounds[others], TOUCH, progress)
    first, second = some[first], others[second]
    asked = np.zeros(len(bounds), bool)
    asked[some] = True
    once = (first < second) | ~asked[second]
    return first[once], second[once]


def touching_pairs(
    shapes: GeometryArray, bounds: Floats, some: Ints, others: Ints, progress: Progress
) -> tuple[Ints, Ints, Floats]:
    """Give the nearby pairs that touch or overlap, and the area that each pair shares."""
    first, second = nearby_pairs(bounds, some, others, progress)
    shared = shared_areas(shapes, first, second, progress)
    touching = shared > _OVERLAP
    apart = np.flatnonzero(~touching)
    touching[apart] = outline_gaps(shapes, first[apart], second[apart], progress) <= TOUCH
    return first[touching], second[touching], np.where(shared > _OVERLAP, shared, 0)[touching]
