"""The figures of one territory: a whole study, or one of its zones."""

from __future__ import annotations

from dataclasses import dataclass, field

import numpy as np
from scipy.sparse import csr_matrix

from ..common.arrays import Floats
from ..study.study import Study
from .amounts import Amounts, count_amounts, whole_and_zones
from .land_take_totals import LandTakeFigures, count_land_take
from .zones import MIN_HECTARES, Zones

_SLIGHT_AREA, _SLIGHT_SHARE = 0.5, 0.01


@dataclass(frozen=True, eq=False)
class Territory:
    """`replace(territory, zone=n)` gives a zone's, with nothing counted again."""

    study: Study
    zones: Zones | None
    amounts: Amounts
    take: LandTakeFigures | None
    grounds: csr_matrix
    """Zones by paths: hectares."""
    buildings: csr_matrix
    patches: csr_matrix
    zone: int = 0
    """A row of the tables above, of which 0 is the whole study."""
    shared: dict = field(default_factory=dict)
    """What is worked out once for all the zones."""

    @classmethod
    def of(cls, study: Study, zones: Zones | None = None) -> Territory:
        tables = whole_and_zones(study, zones)[1:]
        return cls(
            study, zones, count_amounts(study, zones), count_land_take(study, zones), *tables
        )

    @property
    def name(self) -> str:
        return self.amounts.zones[self.zone] if self.zone else self.study.report.place_name

    @property
    def outline(self) -> bytes:
        """A zone's WKB; empty for the whole study."""
        return bytes(self.zones.outlines.wkb[self.zone - 1]) if self.zones and self.zone else b""

    @property
    def land(self) -> float:
        return float(self.amounts.land[self.zone])

    @property
    def ground(self) -> Floats:
        """The hectares of each path that lie here or, in a study of lines, 1 for each."""
        if self.study.is_of_lines:
            return np.ones(len(self.study.evolution.paths))
        return np.asarray(self.grounds[self.zone].toarray()[0])

    @property
    def main(self) -> Floats:
        """The hectares taken or, where that is unknown, changed: in each period, then in all."""
        return np.asarray((self.take.taken if self.take else self.amounts.changed)[self.zone])

    def is_slight(self, area: float) -> bool:
        """Tell whether an area is too small here to have a pace, shares or a map."""
        return area < max(min(_SLIGHT_AREA, _SLIGHT_SHARE * self.land), MIN_HECTARES)

    @property
    def steps(self) -> tuple[tuple[int, int], ...]:
        """The periods between successive dates."""
        return tuple(zip(self.study.dates, self.study.dates[1:]))
