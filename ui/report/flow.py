"""Filling a report's pages from the top down."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import singledispatchmethod

from qgis.PyQt.QtGui import QImage

from ...core.common.progress import Progress
from .content import Bullets, Columns, Cover, Element, Figure, Heading, Paragraph, Tiles, Voice
from .grids import TextTable, grid_of, set_table
from .page import (
    ACCENT,
    GREY,
    MARGIN,
    TINT,
    Band,
    Box,
    Label,
    Page,
    Paper,
    Picture,
    band_of,
    beside,
    overlay,
    rule,
    stack,
)
from .typeset import (
    BODY,
    CAPTION,
    HEADING,
    LEAD,
    NOTE,
    SMALL,
    SUBHEADING,
    SUBTITLE,
    TITLE,
    bullet,
    text,
    text_height,
    wrap,
)

GUTTER = 5.0
VOICES = {
    Voice.LEAD: LEAD,
    Voice.BODY: BODY,
    Voice.COMMENT: replace(BODY, colour=ACCENT),
    Voice.NOTE: NOTE,
}

_GAP = 2.5
_LONGEST_LINE = 190.0
_LOGO = (45.0, 20.0)
_MIN_ROWS = 4
_CHAPTER_ROOM = 45.0
_SHORT_TABLE = 90.0
"""A table up to this height is not parted between pages."""


def logo_size(logo: bytes) -> tuple[float, float] | None:
    """Give a logo's size on paper, or None if it is no PNG."""
    image = QImage.fromData(logo, "PNG")
    if image.isNull():
        return None
    scale = min(_LOGO[0] / image.width(), _LOGO[1] / image.height())
    return image.width() * scale, image.height() * scale


class PageFlow:
    """Takes elements in reading order, and starts a new page when one does not fit.

    A heading waits for what follows it, so that it never ends a page.
    """

    def __init__(self, paper: Paper, footer: str, credit: str, progress: Progress) -> None:
        self._size = paper.value
        self.width = self._size[0] - 2 * MARGIN
        self.drawn: dict[Figure, tuple[float, Band]] = {}
        """Each figure that found room, with its width."""
        self._progress = progress
        lines = (
            text(footer, NOTE.weighted(True), self.width - 20, 1),
            text(credit, NOTE, self.width, 3),
        )
        self._footer = stack([rule(self.width), *lines], 0.8)
        self._floor = self._size[1] - MARGIN - 10 - self._footer.height - _GAP
        self._sheets: list[list[Band]] = [[]]
        self._top = 0.0
        self._waiting: list[Band] = []

    def extend(self, elements: Iterable[Element]) -> None:
        for element in elements:
            self._put(element)

    @property
    def page_count(self) -> int:
        return sum(map(bool, self._sheets))

    def pages(self) -> tuple[Page, ...]:
        pages = []
        for number, bands in enumerate(filter(None, self._sheets), 1):
            folio = text(f"{number} / {self.page_count}", NOTE.aligned("right"), self.width)
            footer = overlay([self._footer, folio.moved(0, 1)]).moved(0, self._floor + _GAP)
            pages.append(Page(*self._size, overlay([*bands, footer]).moved(MARGIN, MARGIN).items))
        return tuple(pages)

    @singledispatchmethod
    def _put(self, element: object) -> None:
        raise NotImplementedError

    @_put.register
    def _cover(self, cover: Cover) -> None:
        size = logo_size(cover.logo)
        width = self.width - (size[0] + GUTTER if size else 0)
        lines = (
            text(cover.title, TITLE, width, 3),
            text(cover.subtitle, SUBTITLE.sized(14), width),
            text(cover.byline, replace(BODY, colour=GREY), width, 2),
        )
        head = stack(lines, 1)
        if size:
            logo = band_of(Picture(cover.logo, is_svg=False), *size)
            head = overlay([head, logo.moved(self.width - size[0])])
        self._add(stack([head, rule(self.width, ACCENT, 0.4)], 2), gap=4)

    @_put.register
    def _heading(self, heading: Heading) -> None:
        if heading.new_page or (heading.level == 1 and self._room < _CHAPTER_ROOM):
            self._new_page()
        self._waiting.append(_heading(heading, self.width).moved(0, 4 if heading.level == 1 else 2))

    @_put.register
    def _paragraph(self, paragraph: Paragraph) -> None:
        style, width = VOICES[paragraph.voice], min(self.width, _LONGEST_LINE)
        if paragraph.introduces:
            self._waiting.append(text(paragraph.text, style, width))
            return
        lines = wrap(paragraph.text, style, width).text.split("\n") if paragraph.text else []
        each = text_height(Label("", style))
        while lines:
            if self._room < each * min(len(lines), _MIN_ROWS):
                self._new_page()
            count = max(int(self._room / each), 1)
            label, lines = Label("\n".join(lines[:count]), style), lines[count:]
            self._add(band_of(label, width, text_height(label)))

    @_put.register
    def _bullets(self, bullets: Bullets) -> None:
        bands = [bullet(line, min(self.width, _LONGEST_LINE)) for line in bullets.lines]
        if self._room < sum(band.height + 1.2 for band in bands) <= _SHORT_TABLE:
            self._new_page()
        for band in bands:
            self._add(band, gap=1.2)
        self._top += _GAP - 1.2

    @_put.register
    def _tiles(self, tiles: Tiles) -> None:
        step = (self.width + 2) / len(tiles.figures)
        inner, large = step - 7, HEADING.sized(19)
        cells = [
            stack([text(value, large, inner, 1), text(what, SMALL.sized(9), inner)]).moved(2.5, 2)
            for value, what in tiles.figures
        ]
        ground = band_of(Box(TINT), step - 2, max(cell.height for cell in cells) + 2.5)
        self._add(beside([overlay([ground, cell]) for cell in cells], step), gap=4)

    @_put.register
    def _figure(self, figure: Figure) -> None:
        caption = self._caption(figure, self.width).height + 1.5
        if self._room - caption < figure.heights[0]:
            if figure.is_optional:
                return
            self._new_page()
        self._add(self._draw(figure, self.width, self._room - caption), gap=4)

    @_put.register
    def _columns(self, columns: Columns) -> None:
        first = columns.split * (self.width - GUTTER)
        left = self._cell(columns.left, first)
        right = self._cell(columns.right, self.width - GUTTER - first)
        self._add(overlay([left, right.moved(first + GUTTER)]), gap=5)

    @_put.register
    def _table(self, table: TextTable) -> None:
        """Add a table, whose headings are repeated on each page that it runs over."""
        for widths, (headings, *lines) in set_table(table, self.width, self._progress):
            while lines:
                whole = headings.height + sum(line.height for line in lines)
                least = headings.height + sum(line.height for line in lines[:_MIN_ROWS])
                if (whole if whole <= _SHORT_TABLE else least) > self._room:
                    self._new_page()
                count, left = 1, self._room - headings.height - lines[0].height
                while count < len(lines) and (left := left - lines[count].height) >= 0:
                    count += 1
                if len(lines) - count == 1 and count > 2:  # No row stands alone on a page.
                    count -= 1
                self._add(grid_of(widths, [headings, *lines[:count]]))
                if lines := lines[count:]:
                    self._new_page()

    def _cell(self, elements: Sequence[Heading | Paragraph | Figure], width: float) -> Band:
        def band(element: Heading | Paragraph | Figure) -> Band:
            if isinstance(element, Heading):
                return _heading(element, width)
            if isinstance(element, Paragraph):
                return text(element.text, VOICES[element.voice], width)
            return self._draw(element, width, self._floor)

        return stack(map(band, elements), 2)

    def _draw(self, figure: Figure, width: float, room: float) -> Band:
        band = figure.make(width, min(figure.heights[1], room))
        self.drawn[figure] = width, band
        return stack([self._caption(figure, width), band], 1.5)

    def _caption(self, figure: Figure, width: float) -> Band:
        return text(figure.caption, CAPTION, width)

    @property
    def _room(self) -> float:
        """The height that is left on this page, under any heading that waits."""
        return self._floor - self._top - self._lead().height - _GAP * bool(self._waiting)

    def _new_page(self) -> None:
        if self._sheets[-1]:
            self._sheets.append([])
            self._top = 0.0

    def _add(self, band: Band, gap: float = _GAP) -> None:
        self._progress.check()
        if not band.height:
            return
        if band.height > self._room + 0.01:
            self._new_page()
        band = stack([self._lead(), band], _GAP)
        self._sheets[-1].append(band.moved(0, self._top))
        self._top += band.height + gap
        self._waiting = []

    def _lead(self) -> Band:
        """Stack what waits, without the air above it at the top of a page."""
        lead = stack(self._waiting, _GAP)
        if self._sheets[-1] or not lead.items:
            return lead
        return lead.moved(0, -min(item.y for item in lead.items))


def _heading(heading: Heading, width: float) -> Band:
    if heading.level == 1:
        return stack([text(heading.text, HEADING, width), rule(width, ACCENT, 0.4)], 1)
    if not heading.colour:
        return text(heading.text, SUBHEADING, width, 3)
    chip = band_of(Box(heading.colour, GREY), 3.6, 3.6).moved(0, 0.4)
    return overlay([chip, text(heading.text, SUBHEADING, width - 5.5, 8).moved(5.5)])
