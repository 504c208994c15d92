"""A block's lineage: the blocks that held its ground at each date, and the links between them."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.PyQt.QtCore import QPointF, QRectF
from qgis.PyQt.QtGui import QPainterPath

from .chart import Chart, LegendEntry, draw_dates, draw_legend, in_code_order, label_box
from .sheet import Ink, Shape, Sheet, curve_to, outline

Place = tuple[int, int]
"""A column, and a box in it."""


@dataclass(frozen=True)
class LineageNode:
    """A block, with its (survey, row) as `key`; or several small ones, with none."""

    swatch: LegendEntry
    tip: str
    key: tuple[int, int] | None = None


@dataclass(frozen=True, eq=False)
class LineageChart(Chart):
    """A column of boxes for each date."""

    dates: tuple[int, ...]
    columns: tuple[tuple[LineageNode, ...], ...]
    links: tuple[tuple[Place, Place], ...]
    clicked: tuple[int, int]

    def draw(self, sheet: Sheet) -> None:
        em, slot = sheet.em, sheet.width / len(self.dates)
        pitch, width = 1.5 * em, min(0.68 * slot, 7 * em)
        room = sheet.take(1.5 * max(map(len, self.columns)) + 0.1)
        rects = {}
        for at, column in enumerate(self.columns):
            for rank in range(len(column)):
                rects[at, rank] = rect = QRectF(0, 0, width, 1.2 * em)
                y = room.center().y() + (rank - (len(column) - 1) / 2) * pitch
                rect.moveCenter(QPointF((at + 0.5) * slot, y))
        for start, end in self.links:
            path = QPainterPath(QPointF(rects[start].right(), rects[start].center().y()))
            curve_to(path, QPointF(rects[end].left(), rects[end].center().y()))
            sheet.shapes.append(Shape(path, edge=Ink.FAINT, thickness=1.5))
        unnamed = []
        for (at, rank), rect in rects.items():
            box = self.columns[at][rank]
            sheet.box(rect, box.swatch.colour, box.tip, box.key)
            if not label_box(sheet, rect, box.swatch) and box.key:
                unnamed.append(box.swatch)
            if box.key == self.clicked:
                frame = outline(rect.adjusted(-em / 7, -em / 7, em / 7, em / 7))
                sheet.shapes.append(Shape(frame, edge=Ink.TEXT, thickness=2.2))
        draw_dates(sheet, self.dates, [(at + 0.5) * slot for at in range(len(self.dates))])
        draw_legend(sheet, in_code_order(unnamed))
