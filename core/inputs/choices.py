"""What the user says about the input layers."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum


class Role(str, Enum):
    """What a layer holds."""

    NETWORK = "network"
    WATER = "water"
    BUILDINGS = "buildings"
    BLOCKS = "blocks"
    """Ready-made blocks with no class, in place of networks."""
    LABELLED = "labelled"
    """Ready-made blocks with a class field."""
    PARCELS = "parcels"
    """Parcels, or the cells of a raster, that are open until the year in their start field."""
    SERIES = "series"
    """Any features that carry a number per date."""
    AREA = "area"


class Undated(str, Enum):
    """What a missing start date means."""

    NEIGHBOURS = "neighbours"
    """A building is dated by its record or its neighbours, if it can be; all else was there."""
    ALWAYS = "always"
    LAST_DATE = "last_date"
    LEFT_OUT = "left_out"


@dataclass(frozen=True)
class LayerChoice:
    """One use of a layer.

    With a `date`, the layer belongs to that date. With none, it belongs to every date, filtered by
    `start_field` and `end_field` if given. A table with a column per date is one choice per
    column, all on the same layer, and is taken row by row. A long table of series is one choice,
    with its dates in `start_field`. The fields of a raster are its bands.
    """

    role: Role
    name: str
    layer_id: str = ""
    date: int | None = None
    start_field: str = ""
    end_field: str = ""
    class_field: str = ""
    value_field: str = ""
    key_field: str = ""
    """In a long table of series, tells which rows belong to one place."""
    leave_out: str = ""
    """A QGIS expression for the features to ignore, such as footpaths; if empty, the usual."""
    tunnels: str = ""
    """A QGIS expression for what runs underground; if empty, the usual fields decide."""
    selected_only: bool = False
    credit: str = ""
    kind_field: str = ""
    """The field that tells what buildings are used for; if empty, the usual fields decide."""
    kind_values: tuple[tuple[str, str], ...] = ()
    """The kind of building that the planner gave to values of that field, or nothing if none."""


@dataclass(frozen=True)
class BlockSettings:
    """All that the blocks depend on, apart from the layers' content."""

    layers: tuple[LayerChoice, ...] = ()
    dates: tuple[int, ...] = ()
    """The study's years. If empty, they are the layers' own."""
    gap: float = 5.0
    """The widest near miss between lines that is closed, in metres."""
    undated: Undated = Undated.NEIGHBOURS
    open_space: bool = False
    """Whether to measure `open_space`, which takes longer than all other measures together."""
    built_up_edge: bool = True
    """Whether the edge of built-up ground cuts the blocks that are classed from buildings."""
    clearance: float = 15.0
    """In metres: the ground around a building that is built-up with it."""
    open_width: float = 40.0
    """In metres: narrower ground between buildings, or up to a street, is built-up too."""
