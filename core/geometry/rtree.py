"""A spatial join of bounding boxes, by a sort-tile-recursive R-tree (Leutenegger et al., 1997)."""

from __future__ import annotations

from functools import reduce

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import SILENT, Progress

_FAN = 8
"""Children to a node: as many flags as fit in one 64-bit word."""
_FLIP = np.array([1, 1, -1, -1])
_QUERIES_AT_ONCE = 4096


def overlapping_boxes(
    first: Floats, second: Floats, margin: float = 0.0, progress: Progress = SILENT
) -> tuple[Ints, Ints]:
    """Find every pair of boxes, one of each array, that come within `margin` along both axes.

    Gives their rows, with those of `first` ascending. Where QgsSpatialIndex takes one call for
    each box, this walks an R-tree of `second` with thousands of boxes at once.
    """
    if not len(first) or not len(second):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    if len(first) * _FAN**2 < len(second):
        others, rows = overlapping_boxes(second, first, margin, progress)
        order = np.argsort(rows, kind="stable")
        return rows[order], others[order]
    levels = _pack(second, progress)
    # With two sides negated, one comparison tries all four sides of all of a node's children.
    reach = first[:, [2, 3, 0, 1]] * _FLIP + margin
    found = []
    for start in range(0, len(first), _QUERIES_AT_ONCE):
        limits = np.repeat(reach[start : start + _QUERIES_AT_ONCE], _FAN, axis=1)
        rows, nodes = np.arange(len(limits), dtype=np.int64), np.zeros(len(limits), np.int64)
        for children, bounds in reversed(levels):
            progress.check()
            sides = (bounds.take(nodes, 0) <= limits.take(rows, 0)).view(np.uint64).T
            hits = np.flatnonzero((sides[0] & sides[1] & sides[2] & sides[3]).view(bool))
            parents, child = hits // _FAN, hits & (_FAN - 1)
            rows, nodes = rows[parents], children[nodes[parents] * _FAN + child]
        found.append((rows + start, nodes))
    return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])


def _pack(boxes: Floats, progress: Progress) -> list[tuple[Ints, Floats]]:
    """Build a sort-tile-recursive tree, leaves first: the nodes' children, and their sides."""
    levels: list[tuple[Ints, Floats]] = []
    sides = boxes * _FLIP
    while not levels or len(sides) > 1:
        progress.check()
        nodes = -(-len(sides) // _FAN)
        order = np.argsort(sides[:, 0] - sides[:, 2])
        heights, step = sides[:, 1] - sides[:, 3], _FAN * int(np.sqrt(nodes) + 1)
        for start in range(0, len(order), step):
            column = order[start : start + step]
            column[:] = column[np.argsort(heights[column])]
        bounds = sides.take(np.resize(order, nodes * _FAN), 0)
        bounds[len(order) :] = np.nan
        bounds = bounds.reshape(nodes, _FAN, 4)
        levels.append((order, bounds.swapaxes(1, 2).reshape(nodes, -1)))
        sides = reduce(np.fmin, bounds.swapaxes(0, 1))
    return levels
