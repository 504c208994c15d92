"""Figures and names, laid out as charts are so that they can stand among them."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.PyQt.QtCore import QRectF

from .chart import Chart, LegendEntry, draw_legend
from .sheet import LEFT, RIGHT, Ink, Sheet


@dataclass(frozen=True, eq=False)
class KeyFigures(Chart):
    """Numbers side by side, each over its meaning."""

    figures: tuple[tuple[str, str], ...]

    def draw(self, sheet: Sheet) -> None:
        widths = [max(map(sheet.measure, figure)) + sheet.em / 2 for figure in self.figures]
        across = len(widths) if sum(widths) <= sheet.width else 2
        for start in range(0, len(widths), across):
            values, meanings = sheet.take(1.1), sheet.take(1.1)
            left, spare = 0.0, (sheet.width - sum(widths)) / across
            for (value, meaning), width in zip(self.figures[start : start + across], widths):
                width = width + spare if across == len(widths) else sheet.width / across
                sheet.write(QRectF(left, values.top(), width, sheet.em), value)
                sheet.write(
                    QRectF(left, meanings.top(), width, sheet.em), meaning, colour=Ink.FAINT
                )
                left += width


@dataclass(frozen=True, eq=False)
class ValueList(Chart):
    """A line for each name, with its value at the right."""

    values: tuple[tuple[str, str], ...]

    def draw(self, sheet: Sheet) -> None:
        for name, value in self.values:
            room = sheet.width - min(sheet.measure(value), sheet.width / 2) - sheet.em / 2
            for line in sheet.wrap(name, room) or [""]:
                rect = sheet.take(1.1)
                sheet.write(QRectF(0, rect.top(), room, rect.height()), line, LEFT)
            sheet.write(rect.adjusted(room, 0, 0, 0), value, RIGHT)
            sheet.rule(rect.bottomLeft(), rect.bottomRight())


@dataclass(frozen=True, eq=False)
class SwatchList(Chart):
    """A legend on its own."""

    swatches: tuple[LegendEntry, ...]

    def draw(self, sheet: Sheet) -> None:
        draw_legend(sheet, self.swatches)
