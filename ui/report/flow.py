"""Filling a report's pages from the top down."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ...core.common.progress import Progress
from .grids import TextTable, grid_of, set_table
from .page import ACCENT, MARGIN, Band, Page, Paper, overlay, rule, stack
from .typeset import BODY, HEADING, NOTE, SUBHEADING, bullet, text

_GAP = 2.5
_LONGEST_LINE = 190.0
_MIN_ROWS = 4
_SHORT_TABLE = 70.0
"""A table up to this height is not parted between pages."""


@dataclass
class _Sheet:
    bands: list[Band]
    floor: float
    top: float = 0.0


class Flow:
    """Takes bands in reading order, and starts a new page when one does not fit.

    A heading waits for what follows it, so that it never ends a page.
    """

    def __init__(self, paper: Paper, footer: str, credit: str, progress: Progress) -> None:
        self._size = paper.value
        self.width = self._size[0] - 2 * MARGIN
        self.chapters: list[tuple[str, int]] = []
        """Each chapter's title and page number."""
        self._progress = progress
        self._footer = stack(
            [
                rule(self.width),
                text(footer, NOTE.weighted(True), self.width - 20, 1),
                text(credit, NOTE, self.width, 3),
            ],
            0.8,
        )
        self._floor = self._size[1] - MARGIN - 10 - self._footer.height - _GAP
        self._sheets = [_Sheet([], self._floor)]
        self._waiting: list[Band] = []
        self._chapter = ""

    @property
    def room(self) -> float:
        """The height that is left on this page, under any heading that waits."""
        sheet = self._sheets[-1]
        return sheet.floor - sheet.top - self._lead().height - _GAP * bool(self._waiting)

    def new_page(self) -> None:
        if self._sheets[-1].bands:
            self._sheets.append(_Sheet([], self._floor))

    def chapter(self, title: str, shown: bool = True) -> None:
        """Begin a chapter of the contents. One that nothing follows is left out."""
        self._chapter = title
        bands = [text(title, HEADING, self.width), rule(self.width, ACCENT, 0.4)]
        self._waiting = [stack(bands, 1).moved(0, 5)] if shown else []

    def heading(self, title: str) -> None:
        self._waiting.append(text(title, SUBHEADING, self.width, 3).moved(0, 2))

    def introduce(self, words: str) -> None:
        """Add a paragraph that stays with what follows it."""
        self._waiting.append(self._paragraph(words))

    def paragraph(self, *sentences: str) -> None:
        self.add(self._paragraph(" ".join(filter(None, sentences))))

    def note(self, *sentences: str) -> None:
        self.add(text(" ".join(filter(None, sentences)), NOTE, self.width))

    def bullets(self, lines: Iterable[str]) -> None:
        for line in lines:
            self.add(bullet(line, min(self.width, _LONGEST_LINE)), gap=1)
        self._sheets[-1].top += _GAP - 1

    def add(self, band: Band, gap: float = _GAP) -> None:
        self._progress.check()
        if not band.height:
            return
        if band.height > self.room + 0.01:
            self.new_page()
        if self._chapter:
            self.chapters.append((self._chapter, len(self._sheets)))
        sheet, band = self._sheets[-1], stack([self._lead(), band], _GAP)
        sheet.bands.append(band.moved(0, sheet.top))
        sheet.top += band.height + gap
        self._waiting, self._chapter = [], ""

    def fill(self, make: Callable[[float, float], Band], least: float) -> None:
        """Add what `make` fits to a width and a height, on a new page if `least` is not left."""
        if self.room < least:
            self.new_page()
        self.add(make(self.width, self.room))

    def table(self, table: TextTable, whole_up_to: float = _SHORT_TABLE) -> None:
        """Add a table, whose headings are repeated on each page that it runs over."""
        for widths, (headings, *lines) in set_table(table, self.width, self._progress):
            while lines:
                whole = headings.height + sum(line.height for line in lines)
                least = headings.height + sum(line.height for line in lines[:_MIN_ROWS])
                if (whole if whole <= min(whole_up_to, self._floor - 15) else least) > self.room:
                    self.new_page()
                count, left = 1, self.room - headings.height - lines[0].height
                while count < len(lines) and (left := left - lines[count].height) >= 0:
                    count += 1
                if len(lines) - count == 1 and count > 2:  # No row stands alone on a page.
                    count -= 1
                self.add(grid_of(widths, [headings, *lines[:count]]))
                if lines := lines[count:]:
                    self.new_page()

    def reserve(self, height: float) -> Callable[[Band], None]:
        """Keep the foot of this page for a band that can only be made later."""
        sheet = self._sheets[-1]
        floor, sheet.floor = sheet.floor, sheet.floor - height - _GAP
        return lambda band: sheet.bands.append(band.moved(0, floor - band.height))

    def pages(self) -> tuple[Page, ...]:
        sheets, pages = [sheet for sheet in self._sheets if sheet.bands], []
        for number, sheet in enumerate(sheets, 1):
            folio = text(f"{number} / {len(sheets)}", NOTE.aligned("right"), self.width)
            footer = overlay([self._footer, folio.moved(0, 1)]).moved(0, self._floor + _GAP)
            pages.append(
                Page(*self._size, overlay([*sheet.bands, footer]).moved(MARGIN, MARGIN).items)
            )
        return tuple(pages)

    def _paragraph(self, words: str) -> Band:
        return text(words, BODY, min(self.width, _LONGEST_LINE))

    def _lead(self) -> Band:
        """Stack what waits, without the air above it at the top of a page."""
        lead = stack(self._waiting, _GAP)
        if self._sheets[-1].bands or not lead.items:
            return lead
        return lead.moved(0, -lead.items[0].y)
