"""The buildings of a study, each once, whichever surveys drew it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property

import numpy as np
from scipy.sparse import csr_matrix

from ...classes.building_kinds import SHED_AREA, BuildingKind, KindSource
from ...common.arrays import Flags, Floats, Ints
from ...geometry.geometry_array import Points

NOT_CORRECTED = -1


@dataclass(frozen=True, eq=False)
class Stock:
    """A row for each building, with the footprint of its latest survey."""

    spots: Points
    areas: Floats
    first: Ints
    """The first survey at which it stands."""
    last: Ints
    undated: Flags
    dwellings: Floats
    """NaN where no field says."""
    heights: Floats
    proposed: Ints
    """A `BuildingKind`."""
    corrected: Ints
    """The planner's kind, or `NOT_CORRECTED`."""
    sources: Ints
    """A `KindSource`."""
    adjoining: Flags
    holds_ground: Flags
    outlines: Sequence[bytes] = ()
    housing: tuple[csr_matrix, ...] = ()
    """Per survey, blocks by buildings: the footprint in m² that lies in each block."""

    def __len__(self) -> int:
        return len(self.areas)

    @cached_property
    def kinds(self) -> Ints:
        """The kinds that count."""
        return np.where(self.corrected == NOT_CORRECTED, self.proposed, self.corrected)

    @cached_property
    def sheds(self) -> Flags:
        """Small buildings that are not known to be homes. They are counted apart."""
        home = (self.sources == KindSource.FIELDS) & (self.proposed <= BuildingKind.FLATS)
        return (self.areas < SHED_AREA) & ~home

    def standing(self, survey: int) -> Flags:
        return (self.first <= survey) & (survey <= self.last)

    def changed(self, survey: int) -> Flags:
        """Flag what was put up or pulled down since the survey before, sheds apart."""
        return (self.standing(survey) != self.standing(survey - 1)) & ~self.sheds

    def take(self, rows: Ints) -> Stock:
        """Keep some buildings."""
        return replace(
            self,
            **{name: getattr(self, name)[rows] for name in COLUMNS},
            outlines=[self.outlines[row] for row in rows.tolist()] if self.outlines else (),
            housing=tuple(table[:, rows] for table in self.housing),
        )


COLUMNS = tuple(field.name for field in fields(Stock)[:-2])
"""The names of the arrays that have a value for each building."""
