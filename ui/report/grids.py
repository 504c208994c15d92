"""Tables of text: their columns' widths, and their rows' heights."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from ...core.common.i18n import hectares
from ...core.common.progress import Progress
from .page import ACCENT, CELL_PADDING, TINT, Band, Cell, Grid, Label, Style, band_of
from .typeset import SMALL, text_height, text_width, wrap

_PADDING = 2 * CELL_PADDING
_AIR = 1.8
_WIDEST_HEADING, _MIN_WORDS, _MIN_CODE, _ROOMY_FIGURES = 24.0, 44.0, 20.0, 30.0
_CHIP = 3.0
_MARKED = "#dde5ee"
_MAX_LINES = 45
_BODY = SMALL
_HEAD = Style(7.5, bold=True, colour="#ffffff")


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]
    bold: bool = False
    colour: str = ""
    """Shown as a chip before the row."""
    marked: int | None = None
    """The cell to pick out."""


@dataclass(frozen=True)
class TextTable:
    """The first `words` columns hold words, which wrap. The others hold figures."""

    headings: Sequence[str]
    rows: Sequence[Row]
    words: int = 1

    def without_empty_columns(self) -> TextTable:
        """Drop the columns of figures that hold nothing but zeros."""
        kept = [
            column
            for column in range(len(self.headings))
            if column < self.words
            or any(re.search("[1-9]", row.cells[column]) for row in self.rows)
        ]
        rows = [replace(row, cells=[row.cells[at] for at in kept]) for row in self.rows]
        return TextTable([self.headings[at] for at in kept], rows, self.words)


@dataclass(frozen=True)
class SetRow:
    """A row that is set."""

    cells: tuple[Cell, ...]
    height: float


def figure(area: float) -> str:
    """Write hectares under a heading that gives their unit."""
    return hectares(area).removesuffix("\u00a0ha")


def set_table(
    table: TextTable, width: float, progress: Progress
) -> Iterator[tuple[tuple[float, ...], list[SetRow]]]:
    """Yield widths and lines, headings first. A wide table comes in parts that repeat its words."""
    chips = any(row.colour for row in table.rows)
    width -= _CHIP * chips
    needs = [_need(table, column) for column in range(len(table.headings))]
    words = list(range(table.words))
    kept = min(sum(needs[: table.words]), _MIN_WORDS + _MIN_CODE * (table.words - 1))
    if kept + sum(needs[table.words :]) > width:  # Crowding the figures may keep the table whole.
        needs[table.words :] = [need - _AIR for need in needs[table.words :]]
    for figures in _parts(needs, table.words, width - kept):
        widths = _share(needs[: table.words], [needs[column] for column in figures], width)
        columns = list(zip([*words, *figures], widths))
        lines = [_line(table, Row(table.headings), -1, columns, chips)]
        for at, row in enumerate(table.rows):
            progress.check()
            lines.append(_line(table, row, at, columns, chips))
        yield ((_CHIP, *widths) if chips else tuple(widths)), lines


def grid_of(widths: tuple[float, ...], lines: Sequence[SetRow]) -> Band:
    heights = tuple(line.height for line in lines)
    grid = Grid(tuple(line.cells for line in lines), widths, heights)
    return band_of(grid, sum(widths), sum(heights))


def _need(table: TextTable, column: int) -> float:
    """Give the width that a column needs for its cells, and for its heading's longest word."""
    cells = {(row.cells[column], row.bold) for row in table.rows}
    widest = max((text_width(cell, _BODY.weighted(bold)) for cell, bold in cells), default=0)
    heading = max(text_width(word, _HEAD) for word in table.headings[column].split(" "))
    return max(widest, min(heading, _WIDEST_HEADING)) + _PADDING + _AIR


def _parts(needs: Sequence[float], first: int, room: float) -> list[list[int]]:
    """Deal the columns of figures into as few parts as fit, of about one length."""
    columns = list(range(first, len(needs)))
    for each in sorted({-(-len(columns) // n) for n in range(1, len(columns) + 1)}, reverse=True):
        parts = [columns[at : at + each] for at in range(0, len(columns), each)]
        if each == 1 or all(sum(needs[column] for column in part) <= room for part in parts):
            return parts
    return [[]]


def _share(words: Sequence[float], figures: Sequence[float], width: float) -> list[float]:
    """Fill the width: the narrowest columns of words are served first, then the figures."""
    left, widths = width - sum(figures), list(words)
    for rank, column in enumerate(sorted(range(len(words)), key=words.__getitem__)):
        widths[column] = min(words[column], left / (len(words) - rank))
        left -= widths[column]
    extra = min(left / max(len(figures), 1), _ROOMY_FIGURES)
    widths[-1] += left - extra * len(figures)
    return [*widths, *(need + extra for need in figures)]


def _line(
    table: TextTable, row: Row, number: int, columns: Sequence[tuple[int, float]], chips: bool
) -> SetRow:
    tint = ACCENT if number < 0 else TINT if number % 2 else ""
    cells = [Cell(Label("", _BODY), row.colour or tint)] if chips else []
    for column, width in columns:
        style = _HEAD if number < 0 else _BODY.weighted(row.bold)
        style = style if column < table.words else style.aligned("right")
        label = wrap(row.cells[column], style, width - _PADDING + 0.01, _MAX_LINES)
        cells.append(Cell(label, _MARKED if column == row.marked else tint))
    return SetRow(tuple(cells), max(text_height(cell.label) for cell in cells) + _PADDING)
