"""Pages as plain data, in millimetres. A worker composes them; `layout.py` hands them to QGIS."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from enum import Enum
from typing import TYPE_CHECKING, Union

from ...core.common.arrays import Extent

if TYPE_CHECKING:
    from ...core.symbology.swatches import Symbology
    from .symbols import PrintStyle

MARGIN = 15.0
CELL_PADDING = 0.9
MM_PER_INCH = 25.4
BLACK, GREY, RULE, TINT, ACCENT = "#1f2328", "#5b6168", "#c9cdd2", "#f3f4f6", "#1f4e79"


class Paper(Enum):
    """Width and height when upright."""

    A4 = (210.0, 297.0)
    A3 = (297.0, 420.0)
    LETTER = (215.9, 279.4)

    @property
    def label(self) -> str:
        return self.name.title()


@dataclass(frozen=True)
class Style:
    """How a text is set."""

    points: float
    bold: bool = False
    colour: str = BLACK
    align: str = "left"

    def sized(self, points: float) -> Style:
        return replace(self, points=points)

    def weighted(self, bold: bool) -> Style:
        return replace(self, bold=bold)

    def aligned(self, align: str) -> Style:
        return replace(self, align=align)


@dataclass(frozen=True)
class Label:
    """Plain text, already broken into lines."""

    text: str
    style: Style


@dataclass(frozen=True)
class Box:
    """A rectangle. An empty colour leaves out its fill or its edge."""

    colour: str
    edge: str = ""


@dataclass(frozen=True)
class Picture:
    content: bytes
    is_svg: bool


@dataclass(frozen=True)
class Cell:
    label: Label
    tint: str = ""


@dataclass(frozen=True)
class Grid:
    """A table, or the part of it that is on one page. Sizes include the cells' padding."""

    rows: tuple[tuple[Cell, ...], ...]
    widths: tuple[float, ...]
    heights: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Map:
    """One date's blocks."""

    survey: int
    symbology: Symbology
    extent: Extent
    ink: PrintStyle


@dataclass(frozen=True)
class Backdrop:
    """The project's layers around the blocks, by their ids and from the top down."""

    above: tuple[str, ...] = ()
    below: tuple[str, ...] = ()
    credits: tuple[str, ...] = ()
    opacity: float = 1.0
    """Of the blocks."""


@dataclass(frozen=True)
class ScaleBar:
    """For the map placed last before it."""

    metres: int


@dataclass(frozen=True)
class NorthArrow:
    """Points to true north on the map placed last before it."""


Content = Union[Label, Box, Picture, Grid, Map, ScaleBar, NorthArrow]


@dataclass(frozen=True)
class Placed:
    """Something at its place on a page or in a band."""

    content: Content
    x: float
    y: float
    width: float
    height: float


@dataclass(frozen=True)
class Band:
    """Things that stay together, placed from their own top left corner."""

    height: float = 0.0
    items: tuple[Placed, ...] = ()

    def moved(self, right: float, down: float = 0.0) -> Band:
        items = tuple(replace(item, x=item.x + right, y=item.y + down) for item in self.items)
        return Band(self.height + down, items)


@dataclass(frozen=True)
class Page:
    width: float
    height: float
    items: tuple[Placed, ...]


def band_of(content: Content, width: float, height: float) -> Band:
    return Band(height, (Placed(content, 0, 0, width, height),))


def overlay(bands: Iterable[Band]) -> Band:
    """Join bands that share a corner, the last on top."""
    listed = list(bands)
    items = tuple(item for band in listed for item in band.items)
    return Band(max((band.height for band in listed), default=0), items)


def stack(bands: Iterable[Band], gap: float = 0.0) -> Band:
    """Put bands under each other. Empty ones take no room."""
    moved, top = [], 0.0
    for band in bands:
        if band.height:
            moved.append(band.moved(0, top))
            top += band.height + gap
    return overlay(moved)


def beside(bands: Sequence[Band], step: float) -> Band:
    """Put bands side by side, one every `step`."""
    return overlay(band.moved(index * step) for index, band in enumerate(bands))


def rule(width: float, colour: str = RULE, thickness: float = 0.2) -> Band:
    return band_of(Box(colour), width, thickness)
