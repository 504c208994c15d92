"""Bar charts: classes by date, and change by period."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.PyQt.QtCore import QPointF, QRectF

from ...core.common.arrays import Floats
from ...core.common.i18n import percent
from .chart import Chart, LegendEntry, draw_dates, draw_legend, draw_scale
from .sheet import CENTRE, Ink, Sheet, legible_on


@dataclass(frozen=True, eq=False)
class StackedBars(Chart):
    """A bar for each date, shared among the classes."""

    dates: tuple[int, ...]
    classes: tuple[LegendEntry, ...]
    shares: Floats
    """Dates by classes."""

    def draw(self, sheet: Sheet) -> None:
        plot = draw_scale(sheet, 6, 0, 1, as_percent=True)
        slot = plot.rect.width() / len(self.dates)
        width = min(0.82 * slot, 4.5 * sheet.em) if slot > sheet.em / 2 else slot
        centres = plot.rect.left() + (np.arange(len(self.dates)) + 0.5) * slot
        for date, centre, shares in zip(self.dates, centres, self.shares):
            for swatch, share, top in zip(self.classes, shares, np.cumsum(shares)):
                if share > 0:
                    rect = QRectF(
                        centre - width / 2, plot.y(top), width, share * plot.rect.height()
                    )
                    sheet.box(rect, swatch.colour, f"{swatch.name}\n{date} · {percent(share)}")
                    if rect.height() >= sheet.em and sheet.fits(percent(1), width):
                        sheet.write(rect, percent(share), CENTRE, legible_on(swatch.colour))
        draw_dates(sheet, self.dates, centres.tolist())
        draw_legend(sheet, self.classes)


@dataclass(frozen=True, eq=False)
class PeriodBars(Chart):
    """A bar between each two dates."""

    dates: tuple[int, ...]
    shares: Floats
    colour: str

    def draw(self, sheet: Sheet) -> None:
        em, margin = sheet.em, sheet.measure(str(self.dates[0])) / 2
        labelled = all(
            sheet.fits(percent(share), (sheet.width - 2 * margin) / len(self.shares))
            for share in self.shares
        )
        if labelled:
            room, high = sheet.take(4).adjusted(margin, em, -margin, 0), self.shares.max()
        else:
            plot = draw_scale(sheet, 4, 0, self.shares.max(), as_percent=True)
            room, high = plot.rect.adjusted(margin, 0, -margin, 0), plot.high
        edges = np.linspace(room.left(), room.right(), len(self.dates)).tolist()
        for index, share in enumerate(self.shares.tolist()):
            slot, height = edges[index + 1] - edges[index], room.height() * share / high
            bar = QRectF(edges[index] + 0.06 * slot, room.bottom() - height, 0.88 * slot, height)
            tip = f"{self.dates[index]}–{self.dates[index + 1]} · {percent(share)}"
            sheet.box(bar, self.colour, tip)
            if labelled:
                sheet.write(QRectF(edges[index], bar.top() - em, slot, em), percent(share), CENTRE)
        sheet.rule(room.bottomLeft(), room.bottomRight(), Ink.EDGE)
        for edge in edges:
            sheet.rule(
                QPointF(edge, room.bottom()), QPointF(edge, room.bottom() + em / 6), Ink.EDGE
            )
        draw_dates(sheet, self.dates, edges)
