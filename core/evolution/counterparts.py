"""Find what became of a block that overlaps nothing by more than a sliver."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..bulk.runs import run_starts
from ..bulk.shapes import Points, Shapes
from ..geometry import from_wkb, to_wkb
from ..progress import Progress
from .discs import PRECISION
from .overlay import HEAVY, common_ground
from .patches import Patches
from .shadows import Shadows
from .sheets import Sheet


@dataclass(frozen=True, eq=False)
class Candidates:
    """The rows of a sheet that may be linked to, with their shadows."""

    rows: Ints
    ground: Patches
    perimeters: Floats
    shadows: Shadows
    void: int

    @classmethod
    def of(cls, sheet: Sheet, wanted: Flags, progress: Progress) -> tuple[Candidates, Shapes]:
        """Take the wanted rows that have ground. Also gives the vertices, read on the way."""
        rows = np.flatnonzero(wanted & (sheet.ground.areas > 0))
        rings = sheet.ground[rows].rings()
        shadows = Shadows.of(rings, progress)
        return cls(rows, sheet.ground[rows], sheet.perimeters[rows], shadows, sheet.void), rings


def find_counterparts(
    patches: Patches, shifts: Points, among: Candidates, tolerance: float, progress: Progress
) -> tuple[Ints, Patches, Flags]:
    """Give each patch the row of nearest outline, or failing that of largest overlap.

    Each patch is first moved by its shift, but by no more than the tolerance. Also gives the ground
    that it really shares with that row, and whether the outline decided.
    """
    reach = tolerance + PRECISION
    moved = _moved(patches, shifts * reach / np.maximum(abs(shifts), reach), progress)
    own = Shadows.of(moved.rings(), progress)
    ours, theirs = own.sharing(among.shadows, -reach, progress)
    gaps = np.where(among.rows[theirs] == among.void, np.inf, own[ours].gaps(among.shadows[theirs]))
    # Hausdorff distances take quadratic time, so for vast outlines the gap between hulls stands.
    quick = moved.weights()[ours] * among.ground[theirs].weights() < (10 * HEAVY) ** 2
    for pair in np.flatnonzero((gaps <= reach) & quick):
        progress.check()
        one, other = from_wkb(moved.wkb[ours[pair]]), from_wkb(among.ground.wkb[theirs[pair]])
        gaps[pair] = one.hausdorffDistance(other)
    alike = np.isin(np.arange(len(patches)), ours[gaps <= reach])
    wanted = (gaps <= reach) | ~alike[ours]
    ours, theirs, gaps = ours[wanted], theirs[wanted], np.where(gaps <= reach, gaps, np.inf)[wanted]

    shared = common_ground(patches[ours], among.ground[theirs], progress)
    overlaps, shifted = shared.areas.copy(), ~alike[ours] & (moved.wkb != patches.wkb)[ours]
    overlaps[shifted] = common_ground(
        moved[ours[shifted]], among.ground[theirs[shifted]], progress
    ).areas
    order = np.lexsort((-shared.areas.round(3), -overlaps.round(1), gaps.round(2), ours))
    best = order[run_starts(ours)]
    best = best[(alike[ours] | (overlaps + shared.areas > PRECISION))[best]]
    rows, ground = np.full(len(patches), among.void), Patches.empty(len(patches))
    rows[ours[best]], ground[ours[best]] = among.rows[theirs[best]], shared[best]
    return rows, ground, alike


def _moved(patches: Patches, shifts: Points, progress: Progress) -> Patches:
    moved = patches.wkb.copy()
    for row in np.flatnonzero(shifts):
        progress.check()
        geometry = from_wkb(moved[row])
        geometry.translate(shifts[row].real, shifts[row].imag)
        moved[row] = to_wkb(geometry)
    return Patches(moved, patches.areas)
