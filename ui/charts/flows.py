"""Flows between classes, as ribbons from date to date."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from qgis.PyQt.QtCore import QPointF, QRectF
from qgis.PyQt.QtGui import QPainterPath

from ...core.common.arrays import Floats
from .chart import Chart, LegendEntry, draw_dates, draw_legend, label_box
from .sheet import Ink, Shape, Sheet, curve_to

_THINNEST = 0.01
"""In lines of text. A thinner ribbon could not be seen."""


@dataclass(frozen=True, eq=False)
class FlowChart(Chart):
    """A column of classes at each date. Ribbons that change class are stronger than the others."""

    dates: tuple[int, ...]
    classes: tuple[LegendEntry, ...]
    amounts: Floats
    """Periods by earlier class by later class."""
    write_amount: Callable[[float], str]

    def draw(self, sheet: Sheet) -> None:
        em, room = sheet.em, sheet.take(13)
        totals = np.vstack([self.amounts.sum(axis=2), self.amounts[-1].sum(axis=0)])
        gaps = 0.3 * em * (totals > 0)
        scale = (room.height() - gaps.sum(axis=1).max() + 0.3 * em) / totals[0].sum()
        steps = totals * scale + gaps
        tops = room.top() + np.cumsum(steps, axis=1) - steps
        tops += (steps.sum(axis=1).max() - steps.sum(axis=1))[:, None] / 2
        width = min(2 * em, 0.42 * sheet.width / len(self.dates))
        lefts = np.linspace(0, sheet.width - width, len(self.dates))
        for period in range(len(self.amounts)):
            ends = (lefts[period] + width, lefts[period + 1])
            self._draw_ribbons(sheet, period, ends, tops, scale)
        for at, kind in np.argwhere(totals > 0).tolist():
            swatch, amount = self.classes[kind], totals[at, kind]
            rect = QRectF(lefts[at], tops[at, kind], width, amount * scale)
            tip = f"{swatch.name}\n{self.dates[at]} · {self.write_amount(amount)}"
            sheet.box(rect, swatch.colour, tip)
            if rect.height() >= em:
                label_box(sheet, rect, swatch)
        draw_dates(sheet, self.dates, (lefts + width / 2).tolist())
        draw_legend(sheet, self.classes)

    def _draw_ribbons(
        self, sheet: Sheet, period: int, ends: tuple[float, float], tops: Floats, scale: float
    ) -> None:
        sizes = self.amounts[period] * scale
        starts = tops[period][:, None] + np.cumsum(sizes, axis=1) - sizes
        stops = tops[period + 1] + np.cumsum(sizes, axis=0) - sizes
        pairs = np.argwhere(sizes > _THINNEST * sheet.em).tolist()
        for old, new in sorted(pairs, key=lambda pair: pair[0] != pair[1]):
            start, stop, size = starts[old, new], stops[old, new], sizes[old, new]
            path = QPainterPath(QPointF(ends[0], start))
            curve_to(path, QPointF(ends[1], stop))
            path.lineTo(ends[1], stop + size)
            curve_to(path, QPointF(ends[0], start + size))
            tip = (
                f"{self.classes[old].name} → {self.classes[new].name}\n"
                f"{self.dates[period]}–{self.dates[period + 1]} · "
                f"{self.write_amount(self.amounts[period, old, new])}"
            )
            colour = self.classes[new].colour
            fill = Ink.EDGE if colour is Ink.PAPER else colour
            sheet.shapes.append(Shape(path, fill, opacity=0.25 if old == new else 0.8, tip=tip))
