"""Whole-array steps that links, paths and histories share."""

from __future__ import annotations

import numpy as np

from ..arrays import Ints
from .runs import offsets, owners, ranges


def matches(wanted: Ints, keys: Ints) -> tuple[Ints, Ints]:
    """Join two columns: give each pair of positions at which `wanted` and `keys` are equal."""
    order = np.argsort(keys, kind="stable")
    sizes = np.bincount(keys, minlength=wanted.max(initial=0) + 1)
    return owners(sizes[wanted]), order[ranges(offsets(sizes)[wanted], sizes[wanted])]


def distinct_lines(table: np.ndarray) -> tuple[Ints, Ints]:
    """Sort a table's distinct lines: give the first position of each, and the rank of every line.

    This is `np.unique(axis=0)` at a tenth of its cost.
    """
    order = np.lexsort(table.T[::-1])
    new = np.ones(len(table), bool)
    new[1:] = (table[order[1:]] != table[order[:-1]]).any(axis=1)
    ranks = np.empty(len(table), np.int64)
    ranks[order] = np.cumsum(new) - 1
    return order[new], ranks


def moves_along(paths: Ints) -> tuple[Ints, Ints]:
    """List the moves from block to block: the path of each, and (survey, row, survey, row)."""
    line, survey = np.nonzero(paths >= 0)
    row, at = paths[line, survey], np.flatnonzero(np.diff(line) == 0)
    return line[at], np.column_stack([survey[at], row[at], survey[at + 1], row[at + 1]])
