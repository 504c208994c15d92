"""Whole-array steps that links, paths and histories share."""

from __future__ import annotations

import numpy as np

from ..arrays import Ints


def runs(starts: Ints, sizes: Ints) -> tuple[Ints, Ints]:
    """List the runs `start, start + 1, …` end to end: the run of each entry, and the entry."""
    run = np.repeat(np.arange(len(sizes)), sizes)
    return run, np.arange(len(run)) + (starts - np.cumsum(sizes) + sizes)[run]


def matches(wanted: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Join two columns: give each pair of positions at which `wanted` and `keys` are equal."""
    order = np.argsort(keys, kind="stable")
    sizes = np.bincount(keys, minlength=wanted.max(initial=0) + 1)
    run, entry = runs((np.cumsum(sizes) - sizes)[wanted], sizes[wanted])
    return run, order[entry]


def first_of_each(groups: Ints, *ranks: np.ndarray) -> Ints:
    """Give the position of each group's lowest entry by `ranks`, the earliest if they tie."""
    order = np.lexsort((*ranks[::-1], groups))
    return order[np.diff(groups[order], prepend=-1) != 0]


def distinct_lines(table: np.ndarray) -> tuple[Ints, Ints]:
    """Sort a table's distinct lines: give a position of each, and the rank of every line.

    This is `np.unique(axis=0)` at a tenth of its cost.
    """
    order = np.lexsort(table.T[::-1])
    new = np.ones(len(table), bool)
    new[1:] = (table[order[1:]] != table[order[:-1]]).any(axis=1)
    ranks = np.empty(len(table), np.int64)
    ranks[order] = np.cumsum(new) - 1
    return order[new], ranks
