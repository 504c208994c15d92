"""What the blocks stage hands on. Geometries are 2-D WKB, which threads can share."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from ..classes.nomenclature import Legend
from ..common.arrays import Flags, Floats, Ints
from ..common.findings import Finding
from ..geometry.polygon_array import PolygonArray
from .buildings.stock import Stock
from .land_take import LandTake
from .streets import Streets


@dataclass(frozen=True, eq=False)
class Survey:
    """The blocks of one date, a row each."""

    date: int
    blocks: Ints
    """Each row's index in `Blocks.outlines`, ascending. This is the block's number."""
    measures: Mapping[str, Floats]
    """The same names at every date, NaN where missing. `area` (m²) is always among them."""
    labels: tuple[str, ...] | None = None
    """Class codes, where the input gave them."""


@dataclass(frozen=True, eq=False)
class BuildingChanges:
    """The buildings that appeared or went between successive dates, a row each."""

    dates: Ints
    """The later date of the period."""
    x: Floats
    y: Floats
    footprint: Floats
    """In m²: positive if added, negative if removed."""
    before: Ints
    """The row, in the earlier survey, of the block under it; -1 if none."""
    after: Ints
    dwellings: Floats
    """NaN where no field says."""
    sheds: Flags


@dataclass(frozen=True, eq=False)
class CellPaths:
    """The paths of a study of rasters, which need no overlay."""

    rows: Ints
    """A line per path and a column per survey: the block's row, or -1 where there is no data."""
    ground: PolygonArray


@dataclass(frozen=True, eq=False)
class Blocks:
    """The blocks of every date, in true metres."""

    crs: str
    """As WKT."""
    area: bytes
    outlines: tuple[bytes, ...]
    """A block that keeps its exact outline from date to date has one entry, so one number."""
    surveys: tuple[Survey, ...]
    findings: tuple[Finding, ...] = ()
    building_changes: BuildingChanges | None = None
    """None if the study has no building layer."""
    row_by_row: bool = False
    """Whether each outline is one table row, linked to itself alone. It may then be a line."""
    digest: str = ""
    """Equal for equal inputs and settings, so that a re-run can keep these blocks."""
    stock: Stock | None = None
    """None if the study has no building layer, or was saved in format 1."""
    land_take: LandTake | None = None
    """None unless the built-up edge cut the blocks."""
    streets: Streets | None = None
    """None where the blocks came with classes or values, or the study was saved in format 1."""
    cell_paths: CellPaths | None = None
    """None unless the blocks have just been made from rasters."""
    legend: Legend = ()
    """The names and colours that the classes came with."""

    @property
    def dates(self) -> tuple[int, ...]:
        """The study's years, in order."""
        return tuple(survey.date for survey in self.surveys)
