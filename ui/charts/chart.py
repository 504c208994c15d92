"""What every chart is, and the parts that they share: a legend and the two axes."""

from __future__ import annotations

import math
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from qgis.PyQt.QtCore import QPointF, QRect, QRectF
from qgis.PyQt.QtGui import QFontMetrics, QFontMetricsF, QPainter, QPalette

from ...core.classes.codes import MISSING, code_order
from ...core.common.i18n import number, tr
from ...core.common.palette import UNDATED
from ...core.study.study import Study
from ...core.study.wording import has_undated_ground, no_class_name
from .sheet import CENTRE, RIGHT, Colour, Ink, Sheet, legible_on

_MANY_DATES = 24
"""Past this, an axis names round years only."""


@dataclass(frozen=True, eq=False)
class Chart(ABC):
    """Holds its figures and its translated words, so that any thread can paint it.

    Whoever shows a chart writes its `title`, as a heading of their own.
    """

    title: str
    caption: str
    """What the marks and units mean. It is written under the chart."""

    def height_for(self, width: float, metrics: QFontMetrics | QFontMetricsF) -> int:
        return math.ceil(self.lay_out(width, metrics).bottom)

    def paint(self, painter: QPainter, rect: QRect | QRectF, palette: QPalette) -> None:
        """Paint from the top of `rect`, in the painter's font and the palette's Text and Base."""
        sheet = self.lay_out(rect.width(), painter.fontMetrics())
        sheet.paint(painter, QPointF(rect.topLeft()), palette)

    def lay_out(self, width: float, metrics: QFontMetrics | QFontMetricsF) -> Sheet:
        sheet = Sheet(width, QFontMetricsF(metrics))
        self.draw(sheet)
        sheet.take(0.2)
        sheet.paragraph(self.caption, Ink.FAINT)
        return sheet

    @abstractmethod
    def draw(self, sheet: Sheet) -> None:
        """Put the chart's marks on the sheet."""


@dataclass(frozen=True)
class LegendEntry:
    """What a colour stands for."""

    colour: Colour
    name: str
    labels: tuple[str, ...] = ()
    """What may be written on the colour: words if they fit, or else a code."""


def class_swatch(study: Study, code: str) -> LegendEntry:
    """Describe a class, or the lack of one."""
    land = study.nomenclature.classes.get(code)
    if code == MISSING and has_undated_ground(study):
        return LegendEntry(UNDATED, no_class_name(study), (tr("undated"), "?"))
    if code == MISSING:
        return LegendEntry(Ink.PAPER, tr("No block or no class"), (tr("no class"), "–"))
    if land is None:  # A correction that waits may be of another nomenclature.
        return LegendEntry(Ink.PAPER, code, (code,))
    if land.name == code:
        return LegendEntry(land.colour, code, (code,))
    return LegendEntry(land.colour, f"{code} {land.name}", (f"{code} {land.short_name}", code))


def in_code_order(swatches: Iterable[LegendEntry]) -> list[LegendEntry]:
    return sorted(set(swatches), key=lambda swatch: code_order(swatch.name))


def label_box(sheet: Sheet, rect: QRectF, swatch: LegendEntry) -> bool:
    """Write on a box what fits. Tells whether that spares its colour a line of the legend."""
    for label in swatch.labels:
        if sheet.fits(label, rect.width()):
            sheet.write(rect, label, CENTRE, legible_on(swatch.colour))
            return label == swatch.labels[0]
    return False


def draw_legend(sheet: Sheet, swatches: Iterable[LegendEntry]) -> None:
    """List colours side by side. A long name has up to two lines of its own."""
    em, left, top = sheet.em, math.inf, 0.0
    for swatch in dict.fromkeys(swatches):
        width = min(em + sheet.measure(swatch.name), sheet.width)
        first, *rest = sheet.wrap(swatch.name, width - em) or [""]
        if left + width > sheet.width:
            left, top = 0.0, sheet.take(2.1 if rest else 1.1).top()
        sheet.box(QRectF(left, top + 0.2 * em, 0.7 * em, 0.7 * em), swatch.colour)
        room = QRectF(left + em, top, width - em, 1.1 * em)
        sheet.write(room, first)
        if rest:
            sheet.write(room.translated(0, em), " ".join(rest))
        sheet.box(room, None, swatch.name)
        left += width + 0.8 * em


def draw_dates(sheet: Sheet, dates: Sequence[int], centres: Sequence[float]) -> None:
    """Write a line of dates: the first, the last, and between them those that have room."""
    if len(dates) > _MANY_DATES:
        most = max(sheet.width / (1.5 * sheet.measure(str(dates[-1]))), 2)
        years = set(_round_values(dates[0], dates[-1], int(most))[0]) | {dates[0], dates[-1]}
        dates, centres = zip(*((d, c) for d, c in zip(dates, centres) if d in years))
    line, rooms = sheet.take(1.2), []
    for date, centre in zip(dates, centres):
        width = sheet.measure(str(date))
        left = min(max(centre - width / 2, 0), sheet.width - width)
        rooms.append(QRectF(left, line.top(), width, line.height()))
    gap, free_from = 0.3 * sheet.em, -math.inf
    for date, room in zip(dates, rooms):
        if room is rooms[-1] or free_from <= room.left() <= rooms[-1].left() - room.width() - gap:
            sheet.write(room, str(date), CENTRE, Ink.FAINT)
            free_from = room.right() + gap


@dataclass(frozen=True)
class PlotArea:
    """The room inside the axes, and the values at its bottom and top."""

    rect: QRectF
    low: float
    high: float

    def y(self, value: float) -> float:
        share = (value - self.low) / (self.high - self.low)
        return float(self.rect.bottom() - share * self.rect.height())


def draw_scale(sheet: Sheet, lines: float, low: float, high: float, as_percent: bool) -> PlotArea:
    """Rule a plot at round values that enclose `low` and `high`."""
    factor, unit = (100, tr("{value}%", value="")) if as_percent else (1, "")
    ticks, decimals = _round_values(low * factor, high * factor, 4 if lines > 5 else 3)
    labels = [number(tick, decimals) + unit for tick in ticks]
    margin = max(map(sheet.measure, labels))
    em = sheet.em
    room = sheet.take(lines + 0.9).adjusted(margin + 0.3 * em, 0.5 * em, 0, -0.4 * em)
    plot = PlotArea(room, ticks[0] / factor, ticks[-1] / factor)
    for tick, label in zip(ticks, labels):
        y = plot.y(tick / factor)
        sheet.rule(QPointF(room.left(), y), QPointF(room.right(), y))
        sheet.write(QRectF(0, y, margin, 0), label, RIGHT, Ink.FAINT)
    return plot


def _round_values(low: float, high: float, steps: int) -> tuple[list[float], int]:
    """Give about `steps` round intervals, and the decimals that their bounds need."""
    if high - low <= 1e-9 * abs(high):
        low, high = (min(low, 0), max(high, 0)) if high else (0, 1)
    power = math.floor(math.log10((high - low) / steps))
    step = next(m * 10.0**power for m in (1, 2, 5, 10) if m * 10.0**power * steps >= high - low)
    first, last = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    decimals = max(0, -math.floor(math.log10(step) + 1e-9))
    return [index * step for index in range(first, last + 1)], decimals
