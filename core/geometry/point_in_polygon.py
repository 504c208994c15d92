"""Which polygons hold which points."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from ..common.ragged import batches, offsets, owners, ranges
from .geometry_array import POINTS_AT_ONCE, GeometryArray, Points, boxes_between, cross
from .measurement import boxes
from .rtree import overlapping_boxes


def holding_pairs(points: Points, polygons: GeometryArray, progress: Progress) -> tuple[Ints, Ints]:
    """Give the rows of each point and each polygon that holds it, points ascending.

    Ray casting under the even-odd rule, with a slab index: each polygon is cut into bands as high
    as its mean edge, so that a ray meets few edges, even of a million.
    """
    bounds = boxes(polygons)
    rows, holders = overlapping_boxes(boxes_between(points, points), bounds, 0, progress)
    used = np.bincount(holders, minlength=len(polygons)) > 0
    polygons, bounds, holders = polygons.take(used), bounds[used], offsets(used)[holders]
    tails, heads = polygons.points, polygons.tips()
    heights = np.maximum(polygons.sum(np.abs(heads.imag - tails.imag)) / polygons.sizes, 1e-9)
    first_bands = offsets(((bounds[:, 3] - bounds[:, 1]) / heights).astype(np.int64) + 1)

    def band(y: Floats, polygon: Ints) -> Ints:
        return first_bands[polygon] + ((y - bounds[polygon, 1]) / heights[polygon]).astype(np.int64)

    rising, owner = heads.imag > tails.imag, owners(polygons.sizes)
    lows, highs = np.where(rising, tails, heads), np.where(rising, heads, tails)
    lowest = band(lows.imag, owner)
    spans = (band(highs.imag, owner) - lowest + 1) * (highs.imag > lows.imag)
    bands = ranges(lowest, spans)
    edges = owners(spans)[np.argsort(bands, kind="stable")]
    in_band = np.bincount(bands, minlength=first_bands[-1])
    searched = band(points.imag[rows], holders)
    starts, counts = offsets(in_band)[searched], in_band[searched]

    def inside(batch: slice) -> Ints:
        pair, edge = owners(counts[batch]), edges[ranges(starts[batch], counts[batch])]
        point, low, high = points[rows[batch]][pair], lows[edge], highs[edge]
        level = (low.imag <= point.imag) & (point.imag < high.imag)
        crossings = np.bincount(pair[level & (cross(high - low, point - low) > 0)])
        return batch.start + np.flatnonzero(crossings % 2)

    found = np.concatenate(
        [rows[:0], *progress.in_threads(inside, batches(counts, POINTS_AT_ONCE))]
    )
    return rows[found], np.flatnonzero(used)[holders[found]]


def locate(points: Points, polygons: GeometryArray, progress: Progress) -> Ints:
    """Give the row of a polygon that holds each point, or -1."""
    rows, holders = holding_pairs(points, polygons, progress)
    found = np.full(len(points), -1)
    found[rows] = holders
    return found
