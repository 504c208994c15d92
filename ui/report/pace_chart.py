"""The chart of the first page: how much was taken, or changed, in each period."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.PyQt.QtCore import QRectF

from ...core.blocks.land_take import TAKEN
from ...core.common.arrays import Floats
from ...core.common.i18n import tr
from ...core.results.doubtful_periods import doubtful_periods
from ...core.results.territory import Territory
from ...core.symbology.overlays import FATES
from ..charts.catalogue import NEUTRAL_COLOUR
from ..charts.chart import Chart, LegendEntry, draw_dates, draw_legend, draw_scale
from ..charts.sheet import CENTRE, Ink, Sheet
from .grids import figure

_LINES = 7.5


@dataclass(frozen=True, eq=False)
class PaceBars(Chart):
    """Stacked bars between dates. A period in doubt has a blank in place of its bar."""

    dates: tuple[int, ...]
    parts: tuple[LegendEntry, ...]
    values: Floats
    """Periods by parts; NaN where in doubt."""
    is_yearly: bool
    """Whether the values are for a year, so that a bar is as wide as its period is long."""

    def draw(self, sheet: Sheet) -> None:
        em, totals = sheet.em, self.values.sum(axis=1)
        places = np.array(self.dates if self.is_yearly else range(len(self.dates)), float)
        places = (places - places[0]) / np.ptp(places)
        margin = sheet.measure(str(self.dates[0])) / 2
        is_labelled = sheet.fits("00.0", np.diff(places).min() * (sheet.width - 2 * margin))
        if is_labelled:
            room, high = (
                sheet.take(_LINES).adjusted(margin, 1.1 * em, -margin, 0),
                np.nanmax(totals),
            )
        else:
            plot = draw_scale(sheet, _LINES, 0, np.nanmax(totals), as_percent=False)
            room, high = plot.rect, plot.high
        edges = (room.left() + places * room.width()).tolist()
        for values, total, left, right in zip(self.values, totals, edges, edges[1:]):
            gap = min(0.15 * em, 0.1 * (right - left))
            bar = QRectF(left + gap, room.top(), right - left - 2 * gap, room.height())
            if np.isnan(total):
                words = tr("In doubt")
                sheet.write(
                    bar, words if sheet.fits(words, bar.width()) else "?", CENTRE, Ink.FAINT
                )
                continue
            heights = values / high * room.height()
            for part, height, top in zip(self.parts, heights, room.bottom() - np.cumsum(heights)):
                if height > 0:
                    sheet.box(QRectF(bar.left(), top, bar.width(), height), part.colour)
            if is_labelled:
                above = QRectF(left, room.bottom() - heights.sum() - 1.1 * em, right - left, em)
                sheet.write(above, figure(total), CENTRE)
        sheet.rule(room.bottomLeft(), room.bottomRight(), Ink.EDGE)
        draw_dates(sheet, self.dates, edges)
        entries = [p for p, own in zip(self.parts, self.values.T) if p.name and np.nansum(own) > 0]
        draw_legend(sheet, entries)


def pace_chart(territory: Territory) -> Chart | None:
    """Chart the periods, if at least two can be compared."""
    study, take, zone, count = territory.study, territory.take, territory.zone, len(territory.steps)
    if take:
        title = tr("Land taken, in hectares a year")
        parts = tuple(LegendEntry(FATES[fate][1], tr(FATES[fate][0])) for fate in TAKEN)
        columns = [each[zone, :count] for each in (take.infill, take.extension, take.outlying)]
        values = np.column_stack(columns) / np.diff(study.dates)[:, None]
    else:
        title, parts = (
            tr("Ground that changed in each period, in hectares"),
            (LegendEntry(NEUTRAL_COLOUR, ""),),
        )
        values = territory.main[:count, None].astype(float)
    doubts = list(doubtful_periods(territory))
    values[doubts] = np.nan
    if count - len(doubts) < 2 or not np.nansum(values) or territory.is_slight(territory.main[-1]):
        return None
    caption = tr("A period in doubt has no bar.") if doubts else ""
    return PaceBars(title, caption, study.dates, parts, values, take is not None)
