"""Follow pieces of ground through the dates, which gives the same-ground paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ..progress import Progress
from .links import Link, Step, find_counterparts
from .overlay import common_ground, holds_disc
from .shadows import Shadows
from .shapes import NOTHING, Shape, rings_of
from .sheets import Sheet

Path = tuple[int, ...]
"""A row of each sheet, from the first."""

Pieces = dict[Path, Shape]
"""The ground common to the rows of each path."""

_FEW_PAIRS = 200


def follow_ground(
    sheets: Sequence[Sheet], steps: Sequence[Step], progress: Progress
) -> list[Pieces]:
    """Give the pieces that reach each date. Every block lies on a path of the last.

    Ground that has had no block yet is followed however thin, since it is no sliver of anything.
    """
    width = max((step.tolerance for step in steps), default=0.0)
    first: Pieces = {(row,): shape for row, shape in enumerate(sheets[0].shapes) if shape.area}
    levels = [first]
    for index, step in enumerate(steps):
        part = progress.part(0.9 * index / len(steps), 0.9 * (index + 1) / len(steps))
        levels.append(_advance(levels[-1], sheets[index], sheets[index + 1], step, width, part))
    bare = tuple(sheet.void for sheet in sheets)
    rescued = _paths_of_stranded(levels[-1], sheets, steps, width, progress.part(0.9, 0.9))
    _add_paths(levels, [bare, *rescued], sheets, progress.part(0.9, 1))
    return levels


def _advance(
    pieces: Pieces, before: Sheet, after: Sheet, step: Step, width: float, progress: Progress
) -> Pieces:
    """Cut each piece by the blocks that its last block is linked to, and drop the slivers."""
    onward: dict[int, list[Link]] = defaultdict(list)
    for link in step.links:
        if link.ground.area:
            onward[link.before].append(link)
    through: dict[int, list[Path]] = defaultdict(list)
    for path in pieces:
        through[path[-1]].append(path)

    following: Pieces = {}
    cut: list[tuple[Path, Shape]] = []
    to_cut: list[tuple[Path, int]] = []
    for row, paths in through.items():
        progress.check()
        block = before.shapes[row]
        for path, link in _meetings(paths, onward[row], pieces, progress):
            if after.shapes[link.after] is block:
                following[(*path, link.after)] = pieces[path]
            elif link.ground is block:
                cut.append(((*path, link.after), pieces[path]))
            elif pieces[path] is block:
                cut.append(((*path, link.after), link.ground))
            else:
                to_cut.append((path, link.after))
    pairs = [(pieces[path], after.shapes[row]) for path, row in to_cut]
    shared = common_ground(pairs, progress.part(0.1, 0.8))
    cut += [((*path, row), ground) for (path, row), ground in zip(to_cut, shared)]
    following.update(piece for piece in cut if holds_disc(piece[1], width, progress))
    return following


def _meetings(
    paths: list[Path], links: list[Link], pieces: Pieces, progress: Progress
) -> list[tuple[Path, Link]]:
    """Pair one block's pieces with its links. Where both are many, most pairs lie far apart."""
    if len(paths) * len(links) <= _FEW_PAIRS + 4 * (len(paths) + len(links)):
        return [(path, link) for path in paths for link in links]
    ours = Shadows.of(rings_of([pieces[path] for path in paths]), progress)
    theirs = Shadows.of(rings_of([link.ground for link in links]), progress)
    return [(paths[a], links[b]) for a, b in zip(*ours.sharing(theirs, 0, progress))]


def _paths_of_stranded(
    pieces: Pieces, sheets: Sequence[Sheet], steps: Sequence[Step], width: float, progress: Progress
) -> list[Path]:
    """Give each block that has no path the one that follows its strongest links both ways."""
    table = np.array([*pieces], np.int64).reshape(-1, len(sheets))
    walks = [
        {survey: row}
        for survey, sheet in enumerate(sheets)
        for row in np.setdiff1d(np.arange(sheet.void), table[:, survey]).tolist()
    ]
    moves = [(index, index + 1, step) for index, step in enumerate(steps)]
    for here, there, step in [*moves, *((b, a, step) for a, b, step in moves[::-1])]:
        progress.check()
        walking = [walk for walk in walks if here in walk and there not in walk]
        strongest = step.strongest(there > here) if walking else {}
        lost = []
        for walk in walking:
            if walk[here] == sheets[here].void:
                lost.append(walk)
            else:
                walk[there] = strongest.get(walk[here], sheets[there].void)
        for walk, row in zip(lost, _find_again(lost, sheets, there, width, progress)):
            walk[there] = row
    return sorted({tuple(walk[survey] for survey in range(len(sheets))) for walk in walks})


def _find_again(
    walks: list[dict[int, int]],
    sheets: Sequence[Sheet],
    there: int,
    width: float,
    progress: Progress,
) -> list[int]:
    """Lead walks out of a void, by the counterpart of the block that each passed last."""
    if not walks:
        return []
    last = []
    for walk in walks:
        blocks = [survey for survey, row in walk.items() if row != sheets[survey].void]
        survey = min(blocks, key=lambda survey: abs(survey - there))
        last.append(sheets[survey].shapes[walk[survey]])
    sheet = sheets[there]
    rows = sheet.rows_outside(np.zeros(0, np.int64))
    shadows = Shadows.of(rings_of(sheet.pick(rows)), progress)
    return [link.after for link in find_counterparts(last, sheet, rows, shadows, width, progress)]


def _add_paths(
    levels: list[Pieces], paths: list[Path], sheets: Sequence[Sheet], progress: Progress
) -> None:
    """Add paths with whatever ground they have, at every date."""
    for path in paths:
        levels[0].setdefault(path[:1], NOTHING)
    for index in range(1, len(levels)):
        part = progress.part((index - 1) / len(levels), index / len(levels))
        pieces, sheet = levels[index], sheets[index]
        begun = [path for path in {path[: index + 1] for path in paths} if path not in pieces]
        pairs = {path: (levels[index - 1][path[:-1]], sheet.shapes[path[-1]]) for path in begun}
        pieces.update((path, a if a is b else NOTHING) for path, (a, b) in pairs.items())
        pairs = {path: (a, b) for path, (a, b) in pairs.items() if a is not b and a.area * b.area}
        pieces.update(zip(pairs, common_ground([*pairs.values()], part)))
