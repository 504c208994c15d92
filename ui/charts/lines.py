"""Line charts of a measure over the years."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from qgis.PyQt.QtCore import QPointF, QRectF
from qgis.PyQt.QtGui import QPainterPath

from ...core.common.arrays import Floats, Ints
from ...core.common.i18n import percent
from ...core.study.cluster_names import significant
from .chart import Chart, LegendEntry, PlotArea, draw_dates, draw_legend, draw_scale
from .sheet import Ink, Shape, Sheet, polyline

_MAX_DOTS = 24


@dataclass(frozen=True, eq=False)
class LineSeries:
    """A value for each date, NaN for a gap."""

    swatch: LegendEntry
    values: Floats
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class LineChart(Chart):
    """Lines over true years, the first perhaps within a band. Some value must be known."""

    dates: tuple[int, ...]
    lines: tuple[LineSeries, ...]
    band: tuple[Floats, Floats] | None = None
    as_percent: bool = False
    legend: bool = False
    from_zero: bool = False

    def draw(self, sheet: Sheet) -> None:
        values = np.array([*(line.values for line in self.lines), *(self.band or ())])
        low, high = float(np.nanmin(values)), float(np.nanmax(values))
        # A scale that starts above zero makes much of little, unless the values lie far from it.
        low = 0 if self.from_zero or 0 < low < 0.9 * high else low
        tall = self.band is not None or len(self.lines) > 1
        plot = draw_scale(sheet, 6.5 if tall else 4, low, high, self.as_percent)
        margin = sheet.measure(str(self.dates[-1])) / 2
        ends = (plot.rect.left() + margin, plot.rect.right() - margin)
        xs = np.interp(self.dates, (self.dates[0], self.dates[-1]), ends)
        if self.band:
            self._draw_band(sheet, plot, xs, *self.band)
        for line in self.lines:
            self._draw_line(sheet, plot, xs, line)
        edges = [plot.rect.left(), *((xs[1:] + xs[:-1]) / 2).tolist(), plot.rect.right()]
        for index, (left, right) in enumerate(zip(edges, edges[1:])):
            room = QRectF(left, plot.rect.top(), right - left, plot.rect.height())
            sheet.box(room, None, self._tip(index))
        draw_dates(sheet, self.dates, xs.tolist())
        if self.legend:
            draw_legend(sheet, (line.swatch for line in self.lines))

    def _draw_band(
        self, sheet: Sheet, plot: PlotArea, xs: Floats, low: Floats, high: Floats
    ) -> None:
        for run in _unbroken(low):
            points = [QPointF(xs[at], plot.y(low[at])) for at in run]
            points += [QPointF(xs[at], plot.y(high[at])) for at in run[::-1]]
            sheet.shapes.append(Shape(polyline(points), self.lines[0].swatch.colour, opacity=0.35))

    def _draw_line(self, sheet: Sheet, plot: PlotArea, xs: Floats, line: LineSeries) -> None:
        colour, radius = line.swatch.colour, sheet.em / 7
        for run in _unbroken(line.values):
            points = [QPointF(xs[at], plot.y(line.values[at])) for at in run]
            if not isinstance(colour, Ink):  # A pale or dark line would be lost on its like.
                sheet.shapes.append(Shape(polyline(points), edge=Ink.EDGE, thickness=4))
            thickness = 1.8 if line.dashed else 2.8
            sheet.shapes.append(
                Shape(polyline(points), None, colour, thickness, dashed=line.dashed)
            )
            if len(run) == 1 or (len(xs) <= _MAX_DOTS and not line.dashed):
                dots = QPainterPath()
                for point in points:
                    dots.addEllipse(point, radius, radius)
                sheet.shapes.append(Shape(dots, colour, Ink.EDGE))

    def _tip(self, index: int) -> str:
        write = percent if self.as_percent else significant
        known = (line for line in self.lines if not np.isnan(line.values[index]))
        rows = (f"{line.swatch.name} · {write(line.values[index])}" for line in known)
        return "\n".join([str(self.dates[index]), *rows])


def _unbroken(values: Floats) -> Iterator[Ints]:
    known = np.flatnonzero(~np.isnan(values))
    return (run for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1) if len(run))
