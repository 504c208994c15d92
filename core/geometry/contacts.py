"""How pairs of small polygons meet, found by setting each edge of one against each of the other."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..common.arrays import Flags, Floats, Ints, NDArray
from ..common.progress import Progress
from .edge_pairs import alike_batches, padded_tails
from .geometry_array import GeometryArray

Edges = NDArray[np.float64]
"""x1, y1, x2, y2 along the first axis, two axes of edges, then one of pairs."""

_CELLS_AT_ONCE = 100_000
_FEW_EDGES = 64
_TINY = 1e-12
_WALL = 0.3
"""In metres: outlines this close are the two sides of one wall."""


def shared_areas(shapes: GeometryArray, first: Ints, second: Ints, progress: Progress) -> Floats:
    """Measure the overlap of pairs of oriented polygons."""
    # Rounding depends on which comes first, so their places decide that, and not their rows.
    swap = shapes.points[shapes.starts[first]] > shapes.points[shapes.starts[second]]
    first, second = np.where(swap, second, first), np.where(swap, first, second)
    return _over_edges(_shared_area, np.add, shapes, first, second, progress)


def outline_gaps(shapes: GeometryArray, first: Ints, second: Ints, progress: Progress) -> Floats:
    """Measure the least distance from a corner of either shape to the other's outline."""
    return _over_edges(_gap, np.minimum, shapes, first, second, progress)


def shared_walls(shapes: GeometryArray, first: Ints, second: Ints, progress: Progress) -> Floats:
    """Measure the length of outline that pairs of oriented polygons have in common."""
    return _over_edges(_shared_wall, np.add, shapes, first, second, progress)


def surely_valid(polygons: GeometryArray, progress: Progress) -> Flags:
    """Tell the small polygons of one ring whose edges meet only their two neighbours."""
    valid = (np.diff(polygons.firsts) == 1) & (polygons.sizes - 1 <= _FEW_EDGES)
    rows = np.flatnonzero(valid)
    valid[rows] = _over_edges(_is_simple, np.minimum, polygons, rows, rows, progress) > 0
    return valid


def _over_edges(
    kernel: Callable[[Edges, Edges], NDArray],
    combine: np.ufunc,
    shapes: GeometryArray,
    first: Ints,
    second: Ints,
    progress: Progress,
) -> Floats:
    """Run a kernel on batches of pairs that have about the same numbers of edges."""
    ends = np.zeros(len(shapes.points), bool)
    ends[shapes.rings[1:] - 1] = True
    results = np.zeros(len(first))

    def work(batch: tuple[Ints, int, int]) -> None:
        pairs, tall, wide = batch
        origins = shapes.points[shapes.starts[first[pairs]]]

        def edges(rows: Ints, count: int) -> Edges:
            tails = padded_tails(shapes, rows, count)
            tail, head = (
                shapes.points[tails] - origins,
                shapes.points[tails + ~ends[tails]] - origins,
            )
            return np.array([tail.real, tail.imag, head.real, head.imag])

        ones = edges(first[pairs], tall)[:, :, None]
        others = edges(second[pairs], wide)[:, None]
        step = max(_CELLS_AT_ONCE // others[0].size, 1)
        parts = []
        for start in range(0, ones.shape[1], step):
            progress.check()
            parts.append(kernel(ones[:, start : start + step], others))
        results[pairs] = combine.reduce(parts)

    progress.in_threads(work, alike_batches(shapes, first, second, _CELLS_AT_ONCE))
    return results


def _shared_area(one: Edges, other: Edges) -> NDArray:
    """Add up the ground between edges that run opposite ways, less that between the others.

    Half of this is the overlap. It needs no crossing point, so shared walls are no special case.
    """
    west = np.maximum(np.minimum(one[0], one[2]), np.minimum(other[0], other[2]))
    east = np.minimum(np.maximum(one[0], one[2]), np.maximum(other[0], other[2]))
    slope, other_slope = (
        (y2 - y1) / np.where(np.abs(x2 - x1) < 1e-6, np.inf, x2 - x1)
        for x1, y1, x2, y2 in (one, other)
    )
    rise = one[1] - other[1]
    left, right = (rise + slope * (x - one[0]) - other_slope * (x - other[0]) for x in (west, east))
    mean = left**2 + right**2 + 2 * np.maximum(left * right, 0)
    mean /= np.abs(left) + np.abs(right) + _TINY
    way = np.sign(one[2] - one[0]) * np.sign(other[2] - other[0])
    return (mean * np.maximum(east - west, 0) * way).sum((0, 1), float) / -4


def _gap(one: Edges, other: Edges) -> NDArray:
    def squared(corners: Edges, edges: Edges) -> NDArray:
        x, y = corners[0] - edges[0], corners[1] - edges[1]
        dx, dy = edges[2] - edges[0], edges[3] - edges[1]
        share = ((x * dx + y * dy) / (dx**2 + dy**2 + _TINY)).clip(0, 1)
        return ((x - share * dx) ** 2 + (y - share * dy) ** 2).min((0, 1))

    return np.sqrt(np.minimum(squared(one, other), squared(other, one)))


def _is_simple(one: Edges, same: Edges) -> NDArray:
    """Count the pairs of one polygon's edges that meet, or lie on one line: three for each edge."""
    dx, dy = one[2] - one[0], one[3] - one[1]
    tails = dx * (same[1] - one[1]) - dy * (same[0] - one[0])
    heads = dx * (same[3] - one[1]) - dy * (same[2] - one[0])
    real = (dx != 0) | (dy != 0)
    straddles = (tails * heads <= 0) & real
    meetings = (straddles & straddles.swapaxes(0, 1)).sum((0, 1))
    return (meetings == 3 * real.sum((0, 1))) & tails.any((0, 1))


def _shared_wall(one: Edges, other: Edges) -> NDArray:
    """Add up the stretches along which two edges lie on one line and run opposite ways."""
    dx, dy = one[2] - one[0], one[3] - one[1]
    length = np.sqrt(dx**2 + dy**2) + _TINY
    (start, off_start), (end, off_end) = (
        ((x * dx + y * dy) / length, np.abs(y * dx - x * dy) / length)
        for x, y in ((other[2] - one[0], other[3] - one[1]), (other[0] - one[0], other[1] - one[1]))
    )
    stretch = np.maximum(np.minimum(end, length) - np.maximum(start, 0), 0)
    return (stretch * (np.maximum(off_start, off_end) < _WALL)).sum((0, 1), float)
