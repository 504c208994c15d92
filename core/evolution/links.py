"""Link the blocks of two successive dates."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Ints
from ..blocks.bulk.runs import run_starts
from ..geometry import from_wkb
from ..progress import Progress
from .overlay import PRECISION, common_ground, holds_disc
from .shadows import Shadows
from .shapes import HEAVY, NOTHING, Shape, rings_of
from .sheets import Sheet
from .tolerance import estimate_tolerance


class Link(NamedTuple):
    """Two rows, either of which may be a void, and the ground that they share."""

    before: int
    after: int
    ground: Shape
    alike: bool = False
    """Whether they were matched by their outlines."""


@dataclass(frozen=True, eq=False)
class Step:
    """The links between two sheets. Every block of either has at least one."""

    tolerance: float
    links: Sequence[Link]

    def strongest(self, forwards: bool) -> dict[int, int]:
        """Give the row that each row's strongest link leads to."""
        ranked = sorted(self.links, key=lambda k: (k.alike, round(k.ground.area, 1), -k[0], -k[1]))
        return dict((link[0], link[1]) if forwards else (link[1], link[0]) for link in ranked)


def link_sheets(before: Sheet, after: Sheet, tolerance: float | None, progress: Progress) -> Step:
    """Link blocks whose overlap is no sliver, then find a counterpart for each block left alone.

    A block that keeps its outline is linked to itself alone, at no cost.
    """
    kept = np.intersect1d(before.numbers, after.numbers, return_indices=True)[1:]
    same = [Link(a, b, before.shapes[a], True) for a, b in zip(*(rows.tolist() for rows in kept))]
    gone, new = before.rows_outside(after.numbers), after.rows_outside(before.numbers)
    old_rings, new_rings = rings_of(before.pick(gone)), rings_of(after.pick(new))
    if tolerance is None:
        unchanged = before.perimeters[kept[0]].sum()
        old_blocks, new_blocks = (
            old_rings.take(gone != before.void),
            new_rings.take(new != after.void),
        )
        tolerance = estimate_tolerance(old_blocks, new_blocks, unchanged, progress)
    old_shadows, new_shadows = Shadows.of(old_rings, progress), Shadows.of(new_rings, progress)
    progress.done(0.2)

    olds, news = old_shadows.sharing(new_shadows, tolerance - 2 * PRECISION, progress)
    pairs = list(zip(gone[olds].tolist(), new[news].tolist()))
    shared = common_ground(
        [(before.shapes[a], after.shapes[b]) for a, b in pairs], progress.part(0.3, 0.8)
    )
    links = {
        pair: Link(*pair, ground)
        for pair, ground in zip(pairs, shared)
        if holds_disc(ground, tolerance, progress)
    }
    progress.done(0.9)

    alone = np.flatnonzero(~np.isin(gone, [a for a, _ in links] + [before.void]))
    ahead = find_counterparts(
        before.pick(gone[alone]), after, new, new_shadows, tolerance, progress
    )
    rescued = [link._replace(before=row) for row, link in zip(gone[alone].tolist(), ahead)]
    alone = np.flatnonzero(~np.isin(new, [b for _, b in links] + [after.void]))
    back = find_counterparts(after.pick(new[alone]), before, gone, old_shadows, tolerance, progress)
    rescued += [Link(link.after, row, *link[2:]) for row, link in zip(new[alone].tolist(), back)]
    links.update((link[:2], link) for link in sorted(rescued, key=lambda link: link.alike))
    return Step(tolerance, [*same, *links.values()])


def find_counterparts(
    shapes: Sequence[Shape],
    sheet: Sheet,
    rows: Ints,
    shadows: Shadows,
    tolerance: float,
    progress: Progress,
) -> list[Link]:
    """Link each shape to the row of nearest outline, or failing that of largest overlap.

    Only `rows`, whose shadows are given, are considered. Each link is from the shape's position.
    """
    found = [Link(index, sheet.void, NOTHING) for index in range(len(shapes))]
    if not shapes:
        return found
    own = Shadows.of(rings_of(shapes), progress)
    ours, theirs = own.sharing(shadows, -tolerance, progress)
    pairs = [(shapes[a], other) for a, other in zip(ours.tolist(), sheet.pick(rows[theirs]))]
    gaps = np.where(rows[theirs] == sheet.void, np.inf, own[ours].gaps(shadows[theirs]))
    distances = _outline_distances(pairs, gaps, tolerance, progress)
    alike = distances <= tolerance + PRECISION

    wanted = np.flatnonzero(alike | ~np.isin(ours, ours[alike]))
    shared = common_ground([pairs[index] for index in wanted], progress.part(1, 1))
    areas = np.array([ground.area for ground in shared])
    nearness = np.where(alike, distances, np.inf)[wanted].round(2)
    order = np.lexsort((-areas.round(1), nearness, ours[wanted]))
    for best in order[run_starts(ours[wanted])].tolist():
        pair = wanted[best]
        if alike[pair] or areas[best] > PRECISION:
            index, row = int(ours[pair]), int(rows[theirs[pair]])
            found[index] = Link(index, row, shared[best], bool(alike[pair]))
    return found


def _outline_distances(
    pairs: list[tuple[Shape, Shape]], gaps: Floats, tolerance: float, progress: Progress
) -> Floats:
    """Give Hausdorff distances, where the gaps between hulls leave room for one within tolerance.

    It takes quadratic time, so for two vast outlines the gap between their hulls stands in.
    """
    distances = gaps.copy()
    for index in np.flatnonzero(gaps <= tolerance + PRECISION):
        progress.check()
        one, other = (shape.wkb for shape in pairs[index])
        if len(one) * len(other) < (10 * HEAVY) ** 2:
            distances[index] = from_wkb(one).hausdorffDistance(from_wkb(other))
    return distances
