"""The ways in which the amounts fit a narrow table."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ....core.common.i18n import hectares, number, percent, tr
from ....core.common.palette import LEFT_OUT
from ....core.results.amounts import Amounts, Tally, count_amounts, period_label
from ....core.results.land_take_totals import Added, LandTakeFigures, count_land_take
from ....core.results.tables import changed_heading
from ....core.results.zones import MIN_HECTARES, Zones
from ....core.study.study import Study
from ....core.study.wording import left_out_name
from .figures import Column, FigureRows, Figures


@dataclass(frozen=True, eq=False)
class Totals:
    """All that the page can show of one version of a study."""

    study: Study
    amounts: Amounts
    land_take: LandTakeFigures | None

    @classmethod
    def of(cls, study: Study, zones: Zones | None) -> Totals:
        return cls(study, count_amounts(study, zones), count_land_take(study, zones))

    def tables(self, period: int) -> dict[str, Callable[[], Figures]]:
        """Offer the tables that have something to say, by their titles, land take first."""
        amounts, take, found = self.amounts, self.land_take, {}
        if take:
            found[tr("Land take")] = partial(self._land_take, take)
        if take and take.on_new_ground and take.by_densification:
            added = take.on_new_ground, take.by_densification
            found[tr("Buildings added")] = partial(self._buildings_added, *added)
            if take.dwellings_per_hectare is not None:
                found[tr("Dwellings added")] = partial(self._dwellings_added, take, *added)
        found[tr("Change by period")] = partial(self._change)
        found[by_cluster_title()] = partial(self._clusters, period)
        if amounts.added:
            found.setdefault(tr("Buildings added"), partial(self._tally, amounts.added))
        if amounts.removed and amounts.removed.count.any():
            found[tr("Buildings removed")] = partial(self._tally, amounts.removed)
        return dict(found)

    def summary(self) -> str:
        """Answer the first question in a few sentences."""
        study, take, (first, last) = self.study, self.land_take, self.amounts.periods[-1]
        area = (take.taken if take else self.amounts.changed)[0, -1]
        facts = {"first": first, "last": last, "area": hectares(area)}
        facts["share"] = percent(area / self.amounts.land[0])
        if take is None and study.classes.known:
            return tr("From {first} to {last}, {area} changed class ({share}).", **facts)
        if take is None:
            return tr("From {first} to {last}, the value changed on {area} ({share}).", **facts)
        text = [
            tr("From {first} to {last}, building took {area}, or {share} of the land.", **facts)
        ]
        if take.open_inside[0] >= MIN_HECTARES:
            inside = hectares(take.open_inside[0])
            text.append(tr("Still open inside the town: {area}.", area=inside))
        if take.undated[0] >= MIN_HECTARES:
            text.append(tr("Built at an unknown date: {area}.", area=hectares(take.undated[0])))
        return " ".join(text)

    def _land_take(self, take: LandTakeFigures) -> Figures:
        inside = tr("Infill: open ground that the town already surrounded.")
        edge = tr("Extension: it touches ground that was built-up already.")
        away = tr("Outlying: it touches none.")
        columns = [
            (Column(tr("Taken\n(ha)"), write=_area), take.taken),
            (Column(tr("Inside\nthe town"), inside, _area), take.infill),
            (Column(tr("At its\nedge"), edge, _area), take.extension),
            (Column(tr("Away\nfrom it"), away, _area), take.outlying),
        ]
        if take.released.max() >= MIN_HECTARES:
            back = Column(tr("Given\nback"), tr("No longer built-up"), _area)
            columns.append((back, take.released))
        return self._by_period(columns)

    def _buildings_added(self, new: Added, denser: Added) -> Figures:
        return self._by_period([*zip(_ground_columns(), (new.buildings, denser.buildings))])

    def _dwellings_added(self, take: LandTakeFigures, new: Added, denser: Added) -> Figures:
        columns = *_ground_columns(), Column(tr("For each\nha taken"), write=_area)
        values = new.dwellings, denser.dwellings, take.dwellings_per_hectare
        return self._by_period([(c, v) for c, v in zip(columns, values) if v is not None])

    def _change(self) -> Figures:
        amounts = self.amounts
        land = np.maximum(amounts.land, MIN_HECTARES)[:, None]
        share = Column(tr("Share of\nthe land"), write=percent), amounts.changed / land
        return self._by_period([(self._changed_column(), amounts.changed), share])

    def _tally(self, tally: Tally) -> Figures:
        columns = [
            (Column(tr("Buildings")), tally.count),
            (Column(tr("Footprint\n(m²)")), tally.footprint),
        ]
        if tally.sheds.any():
            columns.append((Column(tr("Sheds,\nbesides")), tally.sheds))
        return self._by_period(columns)

    def _clusters(self, period: int) -> Figures:
        """Show each cluster's ground, and how much of it changed in one period."""
        study, amounts = self.study, self.amounts
        names = [*(each.name for each in study.clusters), left_out_name(study)]
        colours = [*(each.colour for each in study.clusters), LEFT_OUT]
        values = np.dstack([amounts.by_cluster, amounts.changed_by_cluster[:, period]])

        def under(zone: int) -> FigureRows:
            there = np.flatnonzero(values[zone, :, 0] >= MIN_HECTARES)
            return FigureRows(
                [names[at] for at in there], values[zone, there], [colours[at] for at in there]
            )

        columns = Column(tr("Ground\n(ha)"), write=_area), self._changed_column()
        rows = FigureRows(amounts.zones, values.sum(axis=1))
        return Figures(tr("Cluster"), columns, rows, under, range(len(values)), totals=1)

    def _by_period(self, figures: Sequence[tuple[Column, np.ndarray]]) -> Figures:
        (columns, arrays), (*periods, whole) = zip(*figures), self.amounts.periods
        values, labels = np.dstack(arrays), [period_label(each) for each in periods]

        def under(zone: int) -> FigureRows:
            return FigureRows(labels, values[zone, :-1])

        rows = FigureRows(self.amounts.zones, values[:, -1])
        unfolding = range(len(values)) if labels else ()
        return Figures(period_label(whole), columns, rows, under, unfolding, totals=1)

    def _changed_column(self) -> Column:
        tip = tr("Ground that changes twice counts in both periods, but once in the total.")
        return Column(tr("Changed\n(ha)"), f"{changed_heading(self.study)}. {tip}", _area)


def by_cluster_title() -> str:
    return tr("Hectares by cluster")


def _ground_columns() -> tuple[Column, Column]:
    tip = tr("Densification: on ground that was built-up already, so it takes no land.")
    return Column(tr("On new\nground")), Column(tr("Among older\nbuildings"), tip)


def _area(value: float) -> str:
    return "<" + number(0.1, 1) if MIN_HECTARES <= value < 0.05 else number(value, 1)
