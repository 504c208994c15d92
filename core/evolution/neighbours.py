"""Which blocks share an edge, and which lines an end."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..blocks.result import Blocks
from ..common.arrays import Floats, Ints
from ..common.joins import distinct_lines, matches
from ..common.progress import Progress
from ..common.ragged import batches
from ..geometry.geometry_array import GeometryArray, Points, boxes_between, pairs_of
from ..geometry.polygon_array import edges_of
from ..geometry.rtree import overlapping_boxes
from ..geometry.wkb import read_shapes

TOUCHING = 0.5
"""In metres: edges or ends this close were meant to meet."""

STREET = 30.0
"""Where most blocks touch no other, those that face each other within this many metres do."""

_EDGES_AT_ONCE = 200_000


@dataclass(frozen=True, eq=False)
class Neighbours:
    """The adjacent objects of each date. They depend neither on a measure nor on δ."""

    pairs: tuple[Ints, ...]
    """Per survey, a line of two rows for each pair, the lower first. The first date needs none."""
    across_streets: bool
    """Whether the blocks stand apart, so that those facing each other were taken."""


def find_neighbours(blocks: Blocks, progress: Progress, directed: bool = False) -> Neighbours:
    """Pair the polygons that share an edge, and the lines that share an end.

    If `directed`, a line's neighbours are those that lead into it or out of it, but for U-turns.
    """
    pairs, apart = [np.zeros((0, 2), np.int64)], False
    known = np.zeros(0, np.int64)
    adjacent = pairs[0]
    for survey in progress.each(blocks.surveys[1:], len(blocks.surveys)):
        numbers = np.arange(len(blocks.outlines)) if blocks.row_by_row else survey.blocks
        if not np.array_equal(numbers, known):
            adjacent, across = _adjacent([blocks.outlines[n] for n in numbers], directed, progress)
            known, apart = numbers, apart or across
        ends = known[adjacent]
        pairs.append(np.searchsorted(survey.blocks, ends[np.isin(ends, survey.blocks).all(axis=1)]))
    return Neighbours(tuple(pairs), apart)


def _adjacent(outlines: Sequence[bytes], directed: bool, progress: Progress) -> tuple[Ints, bool]:
    parts, rows, closed = read_shapes(outlines)
    tails, heads, part = edges_of(parts.take(closed))
    owners = rows[closed][part]
    progress.check()
    # Most neighbours have the very same edge, and only the other edges need a search.
    middle = distinct_lines(pairs_of(tails + heads))[1]
    twins = owners[np.column_stack(matches(middle, middle))]
    single = np.bincount(middle)[middle] == 1
    loose = tails[single], heads[single], owners[single]
    pairs = _distinct(np.vstack([twins, _facing(*loose, TOUCHING, progress)]))
    apart = 2 * len(np.unique(pairs)) < len(np.unique(rows[closed]))
    if apart:
        pairs = np.vstack([pairs, _facing(*loose, STREET, progress)])
    joined = _meeting(parts.take(~closed), rows[~closed], directed)
    return _distinct(np.vstack([pairs, joined])), apart


def _facing(tails: Points, heads: Points, owners: Ints, reach: float, progress: Progress) -> Ints:
    """Pair the owners whose edges run side by side within `reach`, for over a third of it."""
    boxes = boxes_between(tails, heads)
    found, lengths = [np.zeros((0, 2), np.int64)], [np.zeros(0)]
    for batch in batches(np.ones(len(boxes), np.int64), int(_EDGES_AT_ONCE / (1 + reach))):
        one, other = overlapping_boxes(boxes[batch], boxes, reach, progress)
        one += batch.start
        foreign = owners[one] != owners[other]
        one, other = one[foreign], other[foreign]
        length = _alongside(tails[one], heads[one], tails[other], heads[other], reach)
        found.append(np.column_stack([owners[one], owners[other]])[length > 0])
        lengths.append(length[length > 0])
    pairs = np.vstack(found)
    chosen, pair = distinct_lines(pairs)
    return pairs[chosen[np.bincount(pair, np.concatenate(lengths)) > reach / 3]]


def _alongside(tails: Points, heads: Points, starts: Points, ends: Points, reach: float) -> Floats:
    """Measure the stretch of one edge along which another, nearly parallel, stays within reach."""
    length = abs(heads - tails)
    turn = (heads - tails).conj() / length
    start, end = (starts - tails) * turn, (ends - tails) * turn
    step = end - start
    parallel = 2 * abs(step.imag) < abs(step.real)
    slope = step.imag / np.where(parallel, step.real, 1)
    stretch = np.clip([start.real, end.real], 0, length)
    near = (abs(start.imag + slope * (stretch - start.real)) <= reach).all(axis=0)
    return abs(stretch[1] - stretch[0]) * (parallel & near)


def _meeting(lines: GeometryArray, rows: Ints, directed: bool) -> Ints:
    ends = np.concatenate([lines.points[lines.starts], lines.points[lines.rings[1:] - 1]])
    close = cKDTree(pairs_of(ends)).query_pairs(TOUCHING, output_type="ndarray")
    pairs = np.tile(rows, 2)[close]
    if not directed:
        return pairs
    pairs = pairs[(close[:, 0] < len(rows)) & (close[:, 1] >= len(rows))]
    ranks = distinct_lines(np.vstack([pairs, pairs[:, ::-1]]))[1]
    return pairs[~np.isin(ranks[: len(pairs)], ranks[len(pairs) :])]


def _distinct(pairs: Ints) -> Ints:
    pairs = np.sort(pairs[pairs[:, 0] != pairs[:, 1]], axis=1)
    return pairs[distinct_lines(pairs)[0]]
