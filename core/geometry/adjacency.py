"""Which polygons touch or overlap: a join of their boxes, then a test of their edges."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.joins import distinct_lines
from ..common.progress import Progress
from ..common.ragged import components, run_starts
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


def touching_groups(count: int, members: Ints, contacts: Ints) -> Ints:
    """Number the groups that contacts make among some polygons. The others get -1."""
    group = np.full(count, -1)
    group[members] = np.arange(len(members))
    pairs = group[contacts]
    group[members] = components(len(members), *pairs[:, (pairs >= 0).all(0)])
    return group


def nearby_groups(bounds: Floats, distance: float, within: Ints, progress: Progress) -> Ints:
    """Number groups of boxes, by single linkage within `distance` among those of one `within`.

    Boxes are first pooled on a grid, so a group may also hold some that lie a little further.
    """
    cells = np.floor(bounds[:, :2] / distance)
    cell = distinct_lines(np.column_stack([within, cells]))[1]
    order = np.argsort(cell, kind="stable")
    starts = run_starts(cell[order])
    low, high = (
        np.minimum.reduceat(bounds[order], starts),
        np.maximum.reduceat(bounds[order], starts),
    )
    pooled, own = np.hstack([low[:, :2], high[:, 2:]]), within[order[starts]]
    first, second = overlapping_boxes(pooled, pooled, distance, progress)
    together = own[first] == own[second]
    return components(len(starts), first[together], second[together])[cell]
