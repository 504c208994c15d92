"""Link the blocks of two successive dates."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Flags, Ints
from ..common.joins import distinct_lines
from ..common.progress import Progress
from ..common.ragged import run_starts
from ..geometry.overlay import common_ground
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import from_wkb
from ..geometry.slivers import PRECISION, hold_discs
from .boundary_strips import are_boundary_slivers
from .counterparts import Candidates, find_counterparts
from .coverage import Coverage
from .displacement import measure_displacement
from .tolerance import estimate_tolerance, if_in_register

_ASKEW = 0.25
"""Two surveys that lie this many metres apart disagree."""
_Found = tuple[Ints, PolygonArray, Flags]
"""Links as lines of two rows, with `Step.ground` and `Step.alike`."""


@dataclass(frozen=True, eq=False)
class Step:
    """The links between two sheets, voids included. Every block of either has at least one."""

    tolerance: float
    before: Ints
    after: Ints
    ground: PolygonArray
    """What the two rows share."""
    alike: Flags
    """Whether they were matched by their outlines, which is stronger than any overlap."""

    def strongest(self, rows: Ints, forwards: bool) -> Ints:
        """Give where the strongest link of each of these rows leads."""
        here, there = (self.before, self.after) if forwards else (self.after, self.before)
        order = np.lexsort((there, -self.ground.areas.round(1), ~self.alike, here))
        best = order[run_starts(here[order])]
        return there[best[np.searchsorted(here[best], rows)]]


def link_coverages(
    before: Coverage,
    after: Coverage,
    tolerance: float | None,
    progress: Progress,
    classed: bool = False,
) -> Step:
    """Link blocks whose overlap is no sliver, then find a counterpart for each block left alone.

    A block that keeps its outline is linked to itself alone, at no cost. Maps that came
    `classed` are often drawn one from another, or on one grid.
    """
    kept, still = np.intersect1d(before.numbers, after.numbers, return_indices=True)[1:]
    old, old_rings = Candidates.of(before, ~np.isin(before.numbers, after.numbers), progress)
    new, new_rings = Candidates.of(after, ~np.isin(after.numbers, before.numbers), progress)
    displacement = measure_displacement(old, new, len(kept))
    if tolerance is None:
        outlines = old_rings.take(old.rows != old.void), new_rings.take(new.rows != new.void)
        unchanged = before.perimeters[kept].sum()
        tolerance = estimate_tolerance(*outlines, unchanged, displacement.moved, progress)
        if classed:
            edge = from_wkb(before.area).length() + from_wkb(before.ground.wkb[-1]).length()
            tolerance = if_in_register(tolerance, *outlines, unchanged, edge)
    progress.done(0.2)

    olds, news = old.slabs.sharing(new.slabs, tolerance - 2 * PRECISION, progress)
    shared = common_ground(old.ground[olds], new.ground[news], progress.part(0.3, 0.8))
    wide = hold_discs(shared, tolerance, progress)
    olds, news, progress = olds[wide], news[wide], progress.part(0.9, 0.9)

    def rescue(side: Candidates, linked: Ints, other: Candidates, way: int) -> _Found:
        alone = np.setdiff1d(np.flatnonzero(side.rows != side.void), linked)
        shifts = way * displacement.at(side.slabs[alone].centres())
        rows, ground, alike = find_counterparts(
            side.ground[alone], shifts, other, tolerance, progress
        )
        # The edge stays where it is while the survey moves, so such a strip has no counterpart.
        askew = np.flatnonzero(~alike & (abs(shifts) > _ASKEW))
        strips = askew[
            are_boundary_slivers(side.ground[alone[askew]], before.area, tolerance, progress)
        ]
        rows[strips], ground[strips] = other.void, PolygonArray.empty(len(strips))
        return np.column_stack([side.rows[alone], rows][::way]), ground, alike

    found: list[_Found] = [
        (np.column_stack([kept, still]), before.ground[kept], np.ones(len(kept), bool)),
        (
            np.column_stack([old.rows[olds], new.rows[news]]),
            shared[wide],
            np.zeros(len(olds), bool),
        ),
        rescue(old, olds, new, 1),
        rescue(new, news, old, -1),
    ]
    pairs, grounds, alikes = zip(*found)
    ends = np.vstack(pairs)
    chosen, link = distinct_lines(ends)
    alike = np.bincount(link, np.concatenate(alikes)) > 0
    return Step(
        tolerance, ends[chosen, 0], ends[chosen, 1], PolygonArray.joined(grounds)[chosen], alike
    )
