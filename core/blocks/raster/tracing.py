"""Polygonising a grid: connected-component labelling by runs, then crack following.

A grid has a frame of empty cells, which are 0. Points are in cells: x to the right and y upwards,
from the top left corner inside the frame.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...common.arrays import Ints
from ...common.progress import Progress
from ...common.ragged import components, offsets, run_starts
from ...geometry.cycles import walk_round
from ...geometry.geometry_array import NO_SHAPES, GeometryArray
from ...geometry.measurement import areas

EMPTY = -1
_FIRST_CORNERS = np.array([-1j, 1 - 1j, 1, 0])
"""Where a side begins that is walked east, north, west or south with its cell on the left."""


def label_patches(grids: Sequence[np.ndarray]) -> tuple[np.ndarray, Ints]:
    """Number the 4-connected patches of cells that agree in every grid; give one cell of each."""
    width, size = grids[0].shape[1], grids[0].size
    begins, as_below = np.zeros(size, bool), np.ones(size - width, bool)
    begins[0] = True
    for cells in map(np.ravel, grids):
        begins[1:] |= cells[1:] != cells[:-1]
        as_below &= cells[width:] == cells[:-width]
    firsts = np.flatnonzero(begins)
    # Two runs that overlap do so where one of them begins.
    above = np.flatnonzero(as_below & (begins[width:] | begins[:-width]))
    pairs = (np.searchsorted(firsts, cells, "right") - 1 for cells in (above, above + width))
    patch = components(len(firsts), *pairs)
    samples = np.zeros(patch.max() + 1, np.int64)
    samples[patch] = firsts
    filled = np.any([grid.ravel()[samples] != 0 for grid in grids], axis=0)
    numbers = np.where(filled, np.cumsum(filled) - 1, EMPTY).astype(np.int32)
    labels = np.repeat(numbers[patch], np.diff(firsts, append=size))
    return labels.reshape(grids[0].shape), samples[filled]


def trace_patches(labels: np.ndarray, progress: Progress) -> GeometryArray:
    """Give a polygon for each patch, with a vertex at each corner only.

    Where a patch meets itself at a corner the walk turns right, so that no ring touches itself.
    """
    width, cells = labels.shape[1], labels.ravel()
    steps, starts, nexts = (1, -width, -1, width), [], []
    for heading, ahead in enumerate(steps):
        progress.check()
        right = steps[heading - 1]
        side = np.flatnonzero(cells[abs(right) :] != cells[: -abs(right)]) + max(-right, 0)
        side = side[cells[side] != EMPTY]
        if abs(ahead) > 1:
            # numpy sorts 16-bit numbers by radix.
            columns = (side % width).astype(np.min_scalar_type(width))
            side = side[np.argsort(columns, kind="stable")]
        own = cells[side]
        first = side[(cells[side - ahead] != own) | (cells[side - ahead + right] == own)]
        turns_right = cells[side + ahead + right] == own
        ends = turns_right | (cells[side + ahead] != own)
        last, turns_right = side[ends], turns_right[ends]
        starts.append(4 * first + heading)
        on_right = 4 * (last + ahead + right) + (heading - 1) % 4
        nexts.append(np.where(turns_right, on_right, 4 * last + (heading + 1) % 4))
    sides = np.concatenate(starts)
    if not len(sides):
        return NO_SHAPES
    order = np.argsort(sides, kind="stable")
    following = np.empty(len(sides), np.int64)
    following[np.argsort(np.concatenate(nexts), kind="stable")] = order
    progress.check()
    walk, sizes = walk_round(following, order)
    heads = walk[offsets(sizes)[:-1]]
    cell, headings = np.divmod(sides[np.insert(walk, offsets(sizes)[1:], heads)], 4)
    points = cell % width - 1 - 1j * (cell // width - 1) + _FIRST_CORNERS[headings]
    rings = GeometryArray(points, offsets(sizes + 1), np.arange(len(heads) + 1))
    patch = cells[sides[heads] // 4]
    by_patch = np.lexsort((areas(rings) < 0, patch))
    return rings.take(by_patch).grouped(run_starts(patch[by_patch]))
