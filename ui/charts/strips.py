"""Histories and chronologies as coloured strips."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from qgis.PyQt.QtCore import QPointF, QRectF

from ...core.common.i18n import percent
from .chart import Chart, LegendEntry, draw_dates, draw_legend, in_code_order, label_box
from .sheet import RIGHT, Ink, Shape, Sheet, polyline

_STRIP = 1.35


@dataclass(frozen=True, eq=False)
class HistoryStrip(Chart):
    """One history, with a class above each date."""

    dates: tuple[int, ...]
    classes: tuple[LegendEntry, ...]

    def draw(self, sheet: Sheet) -> None:
        rect, slot, unnamed = sheet.take(_STRIP), sheet.width / len(self.dates), []
        for swatch, run in groupby(self.classes):
            rect.setWidth(slot * len(list(run)))
            sheet.box(rect, swatch.colour, swatch.name)
            if not label_box(sheet, rect, swatch):
                unnamed.append(swatch)
            rect.moveLeft(rect.right())
        draw_dates(sheet, self.dates, [(index + 0.5) * slot for index in range(len(self.dates))])
        draw_legend(sheet, unnamed)


@dataclass(frozen=True, eq=False)
class ChronologyStrips(Chart):
    """Successions of classes, whatever their dates, each with its share."""

    strips: tuple[tuple[tuple[LegendEntry, ...], float], ...]

    def draw(self, sheet: Sheet) -> None:
        margin = max(sheet.measure(percent(share)) for _, share in self.strips) + sheet.em / 2
        unnamed = []
        for classes, share in self.strips:
            line = sheet.take(_STRIP)
            unnamed += _draw_arrows(sheet, line.adjusted(0, 0, -margin, 0), classes)
            sheet.write(line, percent(share), RIGHT)
            sheet.take(0.25)
        draw_legend(sheet, in_code_order(unnamed))


def _draw_arrows(sheet: Sheet, room: QRectF, classes: Sequence[LegendEntry]) -> list[LegendEntry]:
    """Draw each class pointing at the next, and give those that had no room for their name."""
    width, unnamed = room.width() / len(classes), []
    point = min(0.3 * sheet.em, width / 8)
    for index, swatch in reversed(list(enumerate(classes))):
        rect = QRectF(room.left() + index * width, room.top(), width, room.height())
        tip = QPointF(rect.right() + (point if index < len(classes) - 1 else 0), rect.center().y())
        corners = [rect.topLeft(), rect.topRight(), tip, rect.bottomRight(), rect.bottomLeft()]
        edge = Ink.EDGE if width > sheet.em / 5 else None
        sheet.shapes.append(
            Shape(polyline([*corners, corners[0]]), swatch.colour, edge, tip=swatch.name)
        )
        if not label_box(sheet, rect.translated(point / 2, 0), swatch):
            unnamed.append(swatch)
    return unnamed
