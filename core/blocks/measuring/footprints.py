"""The footprints of all dates, each distinct one once, so that what stays is measured once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...arrays import Flags, Floats, Ints
from ...bulk.contacts import outline_gaps, shared_areas
from ...bulk.figures import areas, boxes, fingerprints, inner_points
from ...bulk.runs import offsets
from ...bulk.shapes import Points, Shapes, joined
from ...geometry import overlapping_boxes
from ...progress import Progress

TOUCH = 0.01
"""Walls this close, in metres, are one wall that rounding or reprojection has parted."""
_OVERLAP = 0.01


@dataclass(frozen=True, eq=False)
class Footprints:
    """Distinct polygons, a row each."""

    shapes: Shapes
    areas: Floats
    boxes: Floats
    spots: Points
    """Each one's point on surface."""
    standing: tuple[Flags, ...]
    """Which are there, at each date."""


def pooled(
    layers: Sequence[Shapes], standing: Sequence[Sequence[Flags]], progress: Progress
) -> Footprints:
    """Pool layers of footprints, given which of each layer's are standing at each date."""
    keys = np.concatenate([shapes.in_pieces(fingerprints, progress) for shapes in layers])
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    progress.check()
    kept = np.zeros(len(keys), bool)
    kept[firsts] = True
    rows = offsets(kept)[firsts][same]
    cuts = np.cumsum([len(shapes) for shapes in layers])
    pieces = progress.each(zip(layers, np.split(kept, cuts)), len(layers))
    shapes = joined([each if flags.all() else each.take(flags) for each, flags in pieces])
    progress.check()
    there = [
        np.bincount(rows[np.concatenate(date)], minlength=len(shapes)) > 0 for date in standing
    ]
    figures = (shapes.in_pieces(figure, progress) for figure in (areas, boxes, inner_points))
    return Footprints(shapes, next(figures), next(figures), next(figures), tuple(there))


def nearby_pairs(bounds: Floats, some: Ints, others: Ints, progress: Progress) -> tuple[Ints, Ints]:
    """Give each pair of a row of `some` and another of `others` whose boxes touch, once."""
    first, second = overlapping_boxes(bounds[some], bounds[others], TOUCH, progress)
    first, second = some[first], others[second]
    asked = np.zeros(len(bounds), bool)
    asked[some] = True
    once = (first < second) | ~asked[second]
    return first[once], second[once]


def touching_pairs(
    shapes: Shapes, bounds: Floats, some: Ints, others: Ints, progress: Progress
) -> tuple[Ints, Ints, Floats]:
    """Give the nearby pairs that touch or overlap, and the area that each pair shares."""
    first, second = nearby_pairs(bounds, some, others, progress)
    shared = shared_areas(shapes, first, second, progress)
    touching = shared > _OVERLAP
    apart = np.flatnonzero(~touching)
    touching[apart] = outline_gaps(shapes, first[apart], second[apart], progress) <= TOUCH
    return first[touching], second[touching], np.where(shared > _OVERLAP, shared, 0)[touching]
