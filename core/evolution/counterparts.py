"""Find what became of a block that overlaps nothing by more than a sliver."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.progress import Progress
from ..common.ragged import run_starts
from ..geometry.geometry_array import GeometryArray, Points
from ..geometry.kdop import KDop
from ..geometry.overlay import HEAVY, common_ground
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import from_wkb, to_wkb
from ..geometry.slivers import PRECISION
from .coverage import Coverage


@dataclass(frozen=True, eq=False)
class Candidates:
    """The rows of a sheet that may be linked to, with their slabs."""

    rows: Ints
    ground: PolygonArray
    perimeters: Floats
    slabs: KDop
    void: int

    @classmethod
    def of(
        cls, coverage: Coverage, wanted: Flags, progress: Progress
    ) -> tuple[Candidates, GeometryArray]:
        """Take the wanted rows that have ground. Also gives the vertices, read on the way."""
        rows = np.flatnonzero(wanted & (coverage.ground.areas > 0))
        rings = coverage.ground[rows].rings()
        slabs = KDop.of(rings, progress)
        return cls(
            rows, coverage.ground[rows], coverage.perimeters[rows], slabs, coverage.void
        ), rings


def find_counterparts(
    patches: PolygonArray, shifts: Points, among: Candidates, tolerance: float, progress: Progress
) -> tuple[Ints, PolygonArray, Flags]:
    """Give each patch the row of nearest outline, or failing that of largest overlap.

    Each patch is first moved by its shift, but by no more than the tolerance. Also gives the ground
    that it really shares with that row, and whether the outline decided.
    """
    reach = tolerance + PRECISION
    moved = _moved(patches, shifts * reach / np.maximum(abs(shifts), reach), progress)
    own = KDop.of(moved.rings(), progress)
    ours, theirs = own.sharing(among.slabs, -reach, progress)
    gaps = np.where(among.rows[theirs] == among.void, np.inf, own[ours].gaps(among.slabs[theirs]))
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
    rows, ground = np.full(len(patches), among.void), PolygonArray.empty(len(patches))
    rows[ours[best]], ground[ours[best]] = among.rows[theirs[best]], shared[best]
    return rows, ground, alike


def _moved(patches: PolygonArray, shifts: Points, progress: Progress) -> PolygonArray:
    moved = patches.wkb.copy()
    for row in np.flatnonzero(shifts):
        progress.check()
        geometry = from_wkb(moved[row])
        geometry.translate(shifts[row].real, shifts[row].imag)
        moved[row] = to_wkb(geometry)
    return PolygonArray(moved, patches.areas)
