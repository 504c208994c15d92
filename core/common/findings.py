"""The data check: what a run had to mend, assume or drop."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Kind(str, Enum):
    """What was found. The values are saved in studies."""

    GAPS_CLOSED = "gaps_closed"
    SPECKS_MERGED = "specks_merged"
    TUNNELS = "tunnels"
    UNBUILT = "unbuilt"
    """Ways that are planned or gone, and ferry routes."""
    MINOR_WAYS = "minor_ways"
    """The footpaths and service ways of a source that maps every pavement."""
    PLANNED_BUILDINGS = "planned_buildings"
    STACKED = "stacked"
    """Further copies of a parcel."""
    NEVER_BUILT = "never_built"
    """Parcels with no year; `amount` is how many parcels there are."""
    RESAMPLED = "resampled"
    """A raster that was brought to another grid; `amount` is that grid's cell, in metres."""
    LEFT_OUT = "left_out"
    REPAIRED = "repaired"
    NO_GEOMETRY = "no_geometry"
    OVERLAPS = "overlaps"
    NO_CLASS = "no_class"
    UNDATED = "undated"
    """Features with no start date; `amount` is how many features the layer has."""
    DATED_BY_NEIGHBOUR = "dated_by_neighbour"
    DATED_BY_RECORD = "dated_by_record"
    FIRST_YEAR = "first_year"
    """`count` is the earliest year that a layer of buildings gives, if the study begins before."""
    LAST_YEAR = "last_year"
    STRAYS = "strays"
    """Features so far from all others that the default area leaves them out."""
    ONE_SURVEY = "one_survey"
    """Earlier dates come from one recent layer, so what has disappeared is invisible."""
    NOT_COMMON = "not_common"
    """`amount` is the hectares that only some dates cover, which the default area leaves out."""
    TOLERANCE = "tolerance"
    """`amount` is in metres, for the step that ends at `date`."""
    SLIVERS = "slivers"
    """`amount` is in hectares, for the step that ends at `date`."""
    UNCOVERED = "uncovered"
    """`amount` is the hectares of the study area that have no block at `date`."""


@dataclass(frozen=True)
class Finding:
    """One line of the data check. `date` is None where it holds for every date."""

    kind: Kind
    date: int | None = None
    layer: str = ""
    count: int = 0
    amount: float = 0.0
    places: bytes = b""
    """Where, as one WKB multi-geometry in the study's CRS; empty if it has no place."""
