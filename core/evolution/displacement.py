"""How one survey lies askew of another, as told by the blocks that are plainly the same in both."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..geometry.geometry_array import Points, pairs_of
from .counterparts import Candidates

FARTHEST = 30.0
"""A boundary with no counterpart within this many metres has really changed."""

_LIKE_AREA = 0.1
_SAME_AREA = 0.002
_SAME_LENGTH = 0.5
_WITNESSES = 7


@dataclass(frozen=True, eq=False)
class Displacement:
    """Where twin blocks lie, and the shift from the earlier to the later."""

    places: Points
    shifts: Points
    moved: float
    """If most blocks were merely moved or turned, how far they went, outliers apart; else 0."""

    def at(self, points: Points) -> Points:
        """Give the most central of the shifts of the twins nearest to each point."""
        if len(self.places) < _WITNESSES:
            return np.zeros_like(points)
        near = self.shifts[cKDTree(pairs_of(self.places)).query(pairs_of(points), _WITNESSES)[1]]
        central = abs(near[:, :, None] - near[:, None]).sum(axis=2).argmin(axis=1)
        return near[np.arange(len(near)), central]


NO_DISPLACEMENT = Displacement(np.zeros(0, complex), np.zeros(0, complex), 0.0)


def measure_displacement(old: Candidates, new: Candidates, unchanged: int) -> Displacement:
    """Take as twins the nearest blocks of like area and hull, unless more kept their outline."""
    if min(np.count_nonzero(side.rows != side.void) for side in (old, new)) <= unchanged:
        return NO_DISPLACEMENT
    places, centres = old.slabs.centres(), new.slabs.centres()
    twin = cKDTree(pairs_of(centres[new.rows != new.void])).query(pairs_of(places))[1]
    gaps = old.slabs.gaps(new.slabs[twin])
    growth = abs(new.ground.areas[twin] / old.ground.areas - 1)
    alike = (gaps <= FARTHEST) & (growth < _LIKE_AREA) & (old.rows != old.void)
    longer = abs(new.perimeters[twin] - old.perimeters)
    rigid = gaps[alike & (growth < _SAME_AREA) & (longer < _SAME_LENGTH)]
    mostly_moved = 2 * len(rigid) > len(places) + unchanged
    moved = float(rigid[rigid <= 2 * np.percentile(rigid, 90)].max()) if mostly_moved else 0.0
    return Displacement(places[alike], (centres[twin] - places)[alike], moved)
