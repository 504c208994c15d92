"""Follow pieces of ground through the dates, which gives the same-ground paths."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Flags, Ints
from ..common.joins import distinct_lines, matches
from ..common.progress import Progress
from ..geometry.kdop import KDop
from ..geometry.overlay import common_ground
from ..geometry.polygon_array import PolygonArray
from ..geometry.slivers import hold_discs
from .counterparts import Candidates, find_counterparts
from .coverage import Coverage
from .links import Step

_FEW_PAIRS = 200
_UNKNOWN = -1


@dataclass(frozen=True, eq=False)
class Pieces:
    """The paths that reach one date, each with the ground common to its blocks so far."""

    parents: Ints
    """Each one's position among the pieces of the date before."""
    rows: Ints
    ground: PolygonArray


def follow_ground(
    coverages: Sequence[Coverage], steps: Sequence[Step], progress: Progress
) -> list[Pieces]:
    """Give the pieces that reach each date. Every block lies on a path to the last.

    Ground that has had no block yet is followed however thin, since it is no sliver of anything.
    """
    width = max((step.tolerance for step in steps), default=0.0)
    rows = np.flatnonzero(coverages[0].ground.areas)
    levels = [Pieces(0 * rows, rows, coverages[0].ground[rows])]
    for index, step in enumerate(steps):
        part = progress.part(0.9 * index / len(steps), 0.9 * (index + 1) / len(steps))
        levels.append(
            _advance(levels[-1], coverages[index], coverages[index + 1], step, width, part)
        )
    rescued = _paths_of_stranded(paths_of(levels), coverages, steps, width, progress.part(0.9, 0.9))
    bare = [coverage.void for coverage in coverages]
    return _with_paths(levels, np.vstack([rescued, bare]), coverages, progress.part(0.9, 1))


def paths_of(levels: Sequence[Pieces]) -> Ints:
    """Give a line for each piece of the last date, with its row at every date."""
    at, columns = np.arange(len(levels[-1].rows)), []
    for pieces in reversed(levels):
        columns.append(pieces.rows[at])
        at = pieces.parents[at]
    return np.column_stack(columns[::-1])


def _advance(
    pieces: Pieces, before: Coverage, after: Coverage, step: Step, width: float, progress: Progress
) -> Pieces:
    """Cut each piece by the blocks that its last block is linked to, and drop the slivers."""
    parents, links = _meetings(pieces, step, before.void + 1, progress)
    rows, ground = step.after[links], pieces.ground[parents]
    block = before.ground.wkb[pieces.rows[parents]]
    whole = ground.wkb == block
    ground[whole] = step.ground[links[whole]]
    cut = ~whole & (step.ground.wkb[links] != block)
    ground[cut] = common_ground(ground[cut], after.ground[rows[cut]], progress.part(0.1, 0.8))
    kept = before.numbers[pieces.rows[parents]] == after.numbers[rows]
    kept[~kept] = hold_discs(ground[~kept], width, progress)
    return Pieces(parents[kept], rows[kept], ground[kept])


def _meetings(pieces: Pieces, step: Step, blocks: int, progress: Progress) -> tuple[Ints, Ints]:
    """Pair each block's pieces with its links. Where both are many, most pairs lie far apart."""
    links = np.flatnonzero(step.ground.areas)
    inward, outward = (np.bincount(r, minlength=blocks) for r in (pieces.rows, step.before[links]))
    crowded = inward * outward > _FEW_PAIRS + 4 * (inward + outward)
    few, many = np.flatnonzero(~crowded[pieces.rows]), np.flatnonzero(crowded[pieces.rows])
    piece, link = matches(pieces.rows[few], step.before[links])
    busy = links[crowded[step.before[links]]]
    ours, theirs = (KDop.of(g.rings(), progress) for g in (pieces.ground[many], step.ground[busy]))
    one, other = ours.sharing(theirs, 0, progress)
    own = pieces.rows[many[one]] == step.before[busy[other]]
    return np.append(few[piece], many[one[own]]), np.append(links[link], busy[other[own]])


def _paths_of_stranded(
    paths: Ints,
    coverages: Sequence[Coverage],
    steps: Sequence[Step],
    width: float,
    progress: Progress,
) -> Ints:
    """Give each block that has no path the one that follows its strongest links both ways."""
    stranded = [
        np.setdiff1d(np.arange(coverage.void), rows) for coverage, rows in zip(coverages, paths.T)
    ]
    origins = np.repeat(np.arange(len(coverages)), [len(rows) for rows in stranded])
    walks = np.full((len(origins), len(coverages)), _UNKNOWN)
    walks[np.arange(len(origins)), origins] = np.concatenate(stranded)
    starts = PolygonArray.joined(
        [coverage.ground[rows] for coverage, rows in zip(coverages, stranded)]
    )
    onwards = [(index, index + 1, step) for index, step in enumerate(steps)]
    for moves in (onwards, [(there, here, step) for here, there, step in reversed(onwards)]):
        last = starts[np.arange(len(starts))]
        for here, there, step in moves:
            progress.check()
            walking = (walks[:, here] != _UNKNOWN) & (walks[:, there] == _UNKNOWN)
            lost = walking & (walks[:, here] == coverages[here].void)
            on_block = walking & ~lost
            last[on_block] = coverages[here].ground[walks[on_block, here]]
            walks[on_block, there] = step.strongest(walks[on_block, here], there > here)
            if lost.any():
                rows, alike = _find_again(last[lost], coverages[there], width, progress)
                # Only a strip on the area's edge ends in an empty void. Only its like follows it.
                was_bare = coverages[here].ground.areas[-1] > 0
                walks[lost, there] = np.where(alike | was_bare, rows, coverages[there].void)
    return walks


def _find_again(
    blocks: PolygonArray, coverage: Coverage, width: float, progress: Progress
) -> tuple[Ints, Flags]:
    """Lead walks out of a void, by the counterpart of the block that each passed last."""
    among = Candidates.of(coverage, np.ones(len(coverage.numbers), bool), progress)[0]
    rows, _, alike = find_counterparts(
        blocks, np.zeros(len(blocks), complex), among, width, progress
    )
    return rows, alike


def _with_paths(
    levels: Sequence[Pieces], paths: Ints, coverages: Sequence[Coverage], progress: Progress
) -> list[Pieces]:
    """Add paths with whatever ground they have, and sort each date's pieces by their rows."""
    done: list[Pieces] = []
    ranks, at = np.zeros(1, np.int64), np.zeros(len(paths), np.int64)
    for index, (pieces, coverage) in enumerate(zip(levels, coverages)):
        part = progress.part(index / len(levels), (index + 1) / len(levels))
        known = len(pieces.rows)
        parents, rows = (
            np.append(ranks[pieces.parents], at),
            np.append(pieces.rows, paths[:, index]),
        )
        chosen, ranks = distinct_lines(np.column_stack([parents, rows]))
        parents, rows, added, at = parents[chosen], rows[chosen], chosen >= known, ranks[known:]
        ground = coverage.ground[rows]
        ground[~added] = pieces.ground[chosen[~added]]
        if done:
            ground[added] = common_ground(done[-1].ground[parents[added]], ground[added], part)
        done.append(Pieces(parents, rows, ground))
    return done
