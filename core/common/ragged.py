"""Ragged arrays: many runs of values, end to end in one array."""

from __future__ import annotations

import numpy as np
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import connected_components

from .arrays import Floats, Ints, NDArray


def offsets(counts: NDArray | list[int]) -> Ints:
    """Give where each run begins, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(counts, dtype=np.int64)])


def sums(groups: Ints, values: NDArray, count: int = 0) -> Floats:
    """Add up the values of each group, of which there are at least `count`."""
    return np.bincount(groups, values, count).astype(float, copy=False)


def owners(counts: Ints) -> Ints:
    """Give the run of each value."""
    return np.repeat(np.arange(len(counts), dtype=np.int64), counts)


def ranges(starts: Ints, counts: Ints) -> Ints:
    """Count up from each start, for its count."""
    bounds = offsets(counts)
    return np.repeat(starts - bounds[:-1], counts) + np.arange(bounds[-1])


def run_starts(groups: NDArray) -> Ints:
    """Give where each run of equal values begins."""
    return np.flatnonzero(np.concatenate([[True], groups[1:] != groups[:-1]])[: len(groups)])


def best_of_runs(scores: Floats, groups: Ints) -> Ints:
    """Give the index of the first highest score in each run of equal `groups`."""
    starts = run_starts(groups)
    highest = np.repeat(np.maximum.reduceat(scores, starts), np.diff(starts, append=len(groups)))
    winners = np.flatnonzero(scores == highest)
    return winners[run_starts(groups[winners])]


def best_of_groups(scores: Floats, groups: Ints) -> Ints:
    """Do as `best_of_runs`, for groups in any order."""
    order = np.argsort(groups, kind="stable")
    return order[best_of_runs(scores[order], groups[order])]


def batches(costs: NDArray, limit: int) -> list[slice]:
    """Cut items into consecutive slices that each cost about `limit`."""
    cuts = [*run_starts(offsets(costs)[:-1] // limit).tolist(), len(costs)]
    return [slice(start, stop) for start, stop in zip(cuts, cuts[1:])]


def components(count: int, first: Ints, second: Ints) -> Ints:
    """Number the groups that some pairs make of `count` items."""
    links = coo_matrix((np.ones(len(first)), (first, second)), shape=(count, count))
    return connected_components(links, directed=False)[1].astype(np.int64)


def members_of(groups: Ints) -> list[Ints]:
    """List the positions that each distinct value has, in the order of the values."""
    order = np.argsort(groups, kind="stable")
    return np.split(order, run_starts(groups[order]))[1:]


def first_and_last(flags: NDArray) -> tuple[Ints, Ints]:
    """Give the first and the last row that is set in each column."""
    first, from_end = (rows.argmax(axis=0).astype(np.int64) for rows in (flags, flags[::-1]))
    return first, len(flags) - 1 - from_end
