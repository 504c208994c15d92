"""Pairs of small shapes, laid out so that each edge of one can be set against each of the other."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Ints
from ..common.ragged import run_starts
from .geometry_array import GeometryArray


def alike_batches(
    shapes: GeometryArray, first: Ints, second: Ints, cells: int
) -> list[tuple[Ints, int, int]]:
    """Group pairs by their numbers of edges, rounded up, about `cells` pairs of edges at a time.

    Gives each batch's pairs, and those two numbers.
    """
    tall, wide = _rounded_up(shapes.sizes[first] - 1), _rounded_up(shapes.sizes[second] - 1)
    kinds = tall * (wide.max(initial=0) + 1) + wide
    order = np.argsort(kinds, kind="stable")
    found = []
    for alike in np.split(order, run_starts(kinds[order]))[1:]:
        counts = int(tall[alike[0]]), int(wide[alike[0]])
        step = max(cells // (counts[0] * counts[1]), 1)
        found += [(pairs, *counts) for pairs in np.split(alike, range(step, len(alike), step))]
    return found


def padded_tails(shapes: GeometryArray, rows: Ints, count: int) -> Ints:
    """Give where `count` edges of each shape begin, a column each. Its last point pads them."""
    return shapes.starts[rows] + np.minimum(np.arange(count)[:, None], shapes.sizes[rows] - 1)


def _rounded_up(counts: Ints) -> Ints:
    """Round up to 4, 6, 8, 12, 16, 24..."""
    step = 2 ** (np.frexp(np.maximum(counts - 1, 4))[1] - 2).astype(np.int64)
    return np.maximum(-(-counts // step) * step, 4)
