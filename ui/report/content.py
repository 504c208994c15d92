"""What a report says, in reading order. `flow.py` sets it on pages and `odt.py` in a document."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Union

from .grids import TextTable
from .page import Band


class Voice(Enum):
    """What a paragraph is for. The values name its style in an ODT."""

    LEAD = "Lead"
    BODY = "Text_20_body"
    COMMENT = "Quotations"
    """The planner's own words."""
    NOTE = "Note"


@dataclass(frozen=True)
class Cover:
    title: str
    subtitle: str
    byline: str
    logo: bytes


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2
    new_page: bool = False
    colour: str = ""
    """Shown as a chip before it."""


@dataclass(frozen=True)
class Paragraph:
    text: str
    voice: Voice = Voice.BODY
    introduces: bool = False
    """Whether it stays with what follows."""


@dataclass(frozen=True)
class Bullets:
    lines: Sequence[str]


@dataclass(frozen=True)
class Tiles:
    """Large figures side by side, each over its meaning."""

    figures: Sequence[tuple[str, str]]


@dataclass(frozen=True, eq=False)
class Figure:
    """A map or a chart, drawn only once its room is known."""

    title: str
    make: Callable[[float, float], Band]
    """Takes a width and the greatest height. A chart takes the height that it needs."""
    heights: tuple[float, float] = (0.0, 250.0)
    """The least and the most that it may be given."""
    caption: str = ""
    is_optional: bool = False
    """Whether it is left out, rather than begin a page."""


@dataclass(frozen=True)
class Columns:
    """Two cells side by side, which stay on one page."""

    left: Sequence[Heading | Paragraph | Figure]
    right: Sequence[Paragraph | Figure]
    split: float = 0.5
    """The left one's share of the width."""


Element = Union[Cover, Heading, Paragraph, Bullets, Tiles, Figure, Columns, TextTable]


def paragraphs(words: str, voice: Voice) -> list[Paragraph]:
    """Take the planner's text, in which each line is a paragraph."""
    return [Paragraph(line.strip(), voice) for line in words.splitlines() if line.strip()]


def figures_in(elements: Sequence[Element]) -> list[Figure]:
    cells = ([*e.left, *e.right] if isinstance(e, Columns) else [e] for e in elements)
    return [each for cell in cells for each in cell if isinstance(each, Figure)]
