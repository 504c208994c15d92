"""Land take by period and by zone, and the buildings that came with it or without it."""

from __future__ import annotations

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from ..blocks.land_take import TAKEN, Fate, LandTake
from ..common.arrays import Flags, Floats
from ..common.progress import SILENT
from ..geometry.point_in_polygon import holding_pairs
from ..study.study import Study
from .amounts import add_up, periods_of, whole_and_zones
from .zones import Zones

COLUMNS = ("taken", "infill", "extension", "outlying", "released", "built_up")
"""The figures of the study's `land_take` table."""
_on_new_ground: WeakKeyDictionary[LandTake, Flags] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Added:
    """What was built, sheds apart. Each array is zones by periods."""

    buildings: Floats
    dwellings: Floats | None
    """None unless fields give them."""


@dataclass(frozen=True, eq=False)
class LandTakeFigures:
    """Hectares, as zones by periods. The first zone is the whole study, and the last period too."""

    zones: tuple[str, ...]
    periods: tuple[tuple[int, int], ...]
    infill: Floats
    extension: Floats
    outlying: Floats
    released: Floats
    built_up: Floats
    """At the period's end, ground built at an unknown date included."""
    undated: Floats
    """By zone, as is `open_inside`."""
    open_inside: Floats
    on_new_ground: Added | None
    """None if the study has no buildings."""
    by_densification: Added | None

    @property
    def taken(self) -> Floats:
        return self.infill + self.extension + self.outlying

    @property
    def dwellings_per_hectare(self) -> Floats | None:
        """The dwellings built on new ground, for each hectare taken; NaN where none was."""
        if self.on_new_ground is None or self.on_new_ground.dwellings is None:
            return None
        return self.on_new_ground.dwellings / np.where(self.taken > 0, self.taken, np.nan)


def count_land_take(study: Study, zones: Zones | None = None) -> LandTakeFigures | None:
    """Add up the study's patches, if it has any."""
    take, periods, count = study.land_take, periods_of(study), len(study.dates)
    if take is None:
        return None
    names, _, buildings, patches = whole_and_zones(study, zones)
    by_date = {fate: add_up(patches, take.fates == fate, take.surveys, count) for fate in Fate}

    def by_period(values: Floats) -> Floats:
        return np.column_stack([values[:, 1:], values[:, 1:].sum(axis=1)])[:, : len(periods)]

    gained = sum(by_date[fate] for fate in (Fate.BUILT_BEFORE, Fate.UNDATED, *TAKEN))
    built_up = np.cumsum(gained - by_date[Fate.RELEASED], axis=1)
    added: list[Added | None] = [None, None]
    if changes := study.blocks.building_changes:
        surveys, new = np.searchsorted(study.dates, changes.dates), _new_ground(study, take)
        counted = (changes.footprint > 0) & ~changes.sheds
        homes = np.nan_to_num(changes.dwellings)
        added = [
            Added(
                by_period(add_up(buildings, rows, surveys, count)),
                by_period(add_up(buildings, rows * homes, surveys, count)) if homes.any() else None,
            )
            for rows in (counted & new, counted & ~new)
        ]
    return LandTakeFigures(
        names,
        periods,
        by_period(by_date[Fate.INFILL]),
        by_period(by_date[Fate.EXTENSION]),
        by_period(by_date[Fate.OUTLYING]),
        by_period(by_date[Fate.RELEASED]),
        built_up[:, [study.dates.index(end) for _, end in periods]],
        by_date[Fate.UNDATED].sum(axis=1),
        by_date[Fate.OPEN_INSIDE].sum(axis=1),
        *added,
    )


def _new_ground(study: Study, take: LandTake) -> Flags:
    """Flag the buildings that stand on ground taken in their own period."""
    changes = study.blocks.building_changes
    if take not in _on_new_ground and changes:
        rows = np.flatnonzero(np.isin(take.fates, TAKEN))
        spot, patch = holding_pairs(changes.x + 1j * changes.y, take.ground[rows].rings(), SILENT)
        in_time = np.take(study.dates, take.surveys[rows[patch]]) == changes.dates[spot]
        _on_new_ground[take] = np.isin(np.arange(len(changes.x)), spot[in_time])
    return _on_new_ground[take]
