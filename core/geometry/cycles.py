"""The cycles of a permutation, which is given as the item that follows each."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix
from scipy.sparse.csgraph import breadth_first_order, connected_components

from ..common.arrays import Ints
from ..common.ragged import run_starts


def successors(order: Ints, groups: Ints) -> Ints:
    """Give the item that follows each in `order`, going round within runs of equal `groups`."""
    following, starts = np.roll(order, -1), run_starts(groups[order])
    following[np.roll(starts, -1) - 1] = order[starts]
    found = np.empty_like(order)
    found[order] = following
    return found


def cycles_of(following: Ints) -> Ints:
    """Number the cycle of each item."""
    return connected_components(_as_matrix(following), connection="strong")[1].astype(np.int64)


def walk_round(following: Ints, preferred: Ints) -> tuple[Ints, Ints]:
    """List the cycles end to end, and give their sizes.

    `preferred` orders all the items. Each cycle begins with, and is ranked by, its earliest there.
    """
    cycles = cycles_of(following)
    rank = np.empty(cycles.max() + 1, np.int64)
    rank[cycles[preferred[::-1]]] = np.arange(len(preferred))[::-1]
    heads = preferred[np.sort(rank)]
    # With each cycle's end led on to the next one's start, a single search lists them all.
    onward = np.arange(len(following))
    onward[heads] = np.roll(heads, -1)
    order = breadth_first_order(_as_matrix(onward[following]), heads[0], return_predecessors=False)
    return order.astype(np.int64), np.bincount(cycles)[cycles[heads]]


def _as_matrix(following: Ints) -> csr_matrix:
    count = len(following)
    return csr_matrix((np.ones(count), following, np.arange(count + 1)), (count, count))
