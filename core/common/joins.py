"""Whole-array steps that links, paths and histories share."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix

from .arrays import Ints
from .ragged import offsets, owners, ranges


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


def combine(sets: csr_matrix, group_of: Ints, count: int) -> tuple[list[list[int]], Ints]:
    """List the distinct combinations of groups that the rows of `sets` touch, and each row's.

    `group_of` gives each column's group, from 0 to `count` - 1, or -1 for none.
    """
    columns = np.flatnonzero(group_of >= 0)
    shape = (len(group_of), max(count, 1))
    groups = sets @ csr_matrix((np.ones(len(columns), bool), (columns, group_of[columns])), shape)
    # A sum of random 64-bit marks tells combinations apart much faster than comparing them.
    marks = np.random.default_rng(0).integers(1, 2**64, shape[1], np.uint64)
    _, firsts, combination_of = np.unique(groups @ marks, return_index=True, return_inverse=True)
    bounds = groups.indptr
    return [
        sorted(groups.indices[bounds[r] : bounds[r + 1]].tolist()) for r in firsts
    ], combination_of
