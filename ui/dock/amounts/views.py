"""The ways in which the amounts fit a narrow table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.common.i18n import hectares, number, percent, tr
from ....core.common.palette import LEFT_OUT
from ....core.results.amounts import Amounts, Tally, period_label
from ....core.results.tables import changed_heading
from ....core.results.zones import MIN_HECTARES
from ....core.study.study import Study
from .figures import Column, FigureRows, Figures


def overview(study: Study, amounts: Amounts) -> Figures:
    """Show the ground that changed and, if there are buildings, how many came."""
    changed = _changed_column(study), amounts.changed
    if amounts.added is None:
        shares = amounts.changed / np.maximum(amounts.hectares[:, None], MIN_HECTARES)
        share = Column(tr("Share of\nthe ground"), write=percent)
        return _by_period(amounts, [changed, (share, shares)])
    added = Column(tr("Buildings\nadded")), amounts.added.count
    return _by_period(amounts, [changed, added, (_held_column(), amounts.added.held_count)])


def buildings(amounts: Amounts, tally: Tally) -> Figures:
    """Show the buildings that came, or those that went."""
    columns = [
        (Column(tr("Buildings")), tally.count),
        (Column(tr("Footprint\n(m²)")), tally.footprint),
        (_held_column(), tally.held_count),
    ]
    return _by_period(amounts, columns)


def clusters(study: Study, amounts: Amounts, period: int) -> Figures:
    """Show each cluster's ground, and how much of it changed in one period."""
    names = [*(each.name for each in study.clusters), tr("Left out")]
    colours = [*(each.colour for each in study.clusters), LEFT_OUT]
    values = np.dstack([amounts.by_cluster, amounts.changed_by_cluster[:, period]])

    def under(zone: int) -> FigureRows:
        there = np.flatnonzero(values[zone, :, 0] >= MIN_HECTARES)
        return FigureRows(
            [names[at] for at in there], values[zone, there], [colours[at] for at in there]
        )

    columns = Column(tr("Ground\n(ha)"), write=_area), _changed_column(study)
    rows = FigureRows(amounts.zones, values.sum(axis=1))
    return Figures(tr("Cluster"), columns, rows, under, range(len(values)), totals=1)


def summary(study: Study, amounts: Amounts) -> str:
    """Answer the first question in a sentence or two."""
    first, last = amounts.periods[-1]
    changed = amounts.changed[0, -1]
    facts = {"first": first, "last": last, "area": hectares(changed)}
    facts["share"] = percent(changed / amounts.hectares[0])
    if study.classes.known:
        text = tr("From {first} to {last}, {area} changed class ({share}).", **facts)
    else:
        text = tr("From {first} to {last}, the value changed on {area} ({share}).", **facts)
    if amounts.added is None or not (count := amounts.added.count[0, -1]):
        return text
    share = percent(amounts.added.held_count[0, -1] / count)
    held = tr("{share} of new buildings are in blocks that kept their class.", share=share)
    return f"{text} {held}"


def _by_period(amounts: Amounts, figures: Sequence[tuple[Column, np.ndarray]]) -> Figures:
    columns, arrays = zip(*figures)
    values, labels = np.dstack(arrays), [period_label(each) for each in amounts.periods[:-1]]

    def under(zone: int) -> FigureRows:
        return FigureRows(labels, values[zone, :-1])

    rows = FigureRows(amounts.zones, values[:, -1])
    unfolding = range(len(values)) if labels else ()
    return Figures(period_label(amounts.periods[-1]), columns, rows, under, unfolding, totals=1)


def _changed_column(study: Study) -> Column:
    tip = tr("Ground that changes twice counts in both periods, but once in the total.")
    return Column(tr("Changed\n(ha)"), f"{changed_heading(study)}. {tip}", _area)


def _held_column() -> Column:
    tip = tr("Those of these buildings that lie in a block whose class held over their period.")
    return Column(tr("Of which in\nsame class"), tip)


def _area(value: float) -> str:
    return "<" + number(0.1, 1) if MIN_HECTARES <= value < 0.05 else number(value, 1)
