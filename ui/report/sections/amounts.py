"""Flows between classes, the transition table, and how much changed when and where."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.classes.codes import MISSING
from ....core.progress import Progress
from ....core.study.amounts import NOT_LAND_TAKE, count_transitions, period_label
from ....core.study.study import Study
from ....core.study.tables import changed_heading, cluster_labels
from ....core.words import number, percent, tr
from ...charts.catalogue import study_charts
from ..drawings import chart_band
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable, figure

_MOST_CLASSES, _MOST_PERIODS = 45, 25
_MOST_ZONES, _MOST_ZONE_ROWS = 200, 240


def write_flows(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("The whole study through time"))
    for chart in study_charts(study):
        flow.heading(chart.title)
        flow.add(chart_band(chart, flow.width, titled=False))
    if study.classes.known:
        _write_transitions(facts, flow)


def write_amounts(facts: Facts, flow: Flow, _progress: Progress) -> None:
    if not facts.has_ground:
        return
    study, count = facts.study, len(facts.amounts.periods)
    periods = range(count) if count <= _MOST_PERIODS else range(count - 1, count)
    flow.chapter(tr("How much, when and where"))
    if study.classes.known:
        flow.introduce(tr(NOT_LAND_TAKE))
    flow.heading(tr("Change by period"))
    flow.table(_by_period(facts, [0], periods))
    twice = tr("Ground that changes twice counts in both periods, but once in the total.")
    flow.note(twice if len(periods) > 1 else "", see_tables() if len(periods) < count else "")
    flow.heading(tr("{figures}, by cluster", figures=changed_heading(study)))
    flow.table(_by_cluster(facts, periods))
    if facts.zones:
        _write_zones(facts, flow, periods)


def class_label(study: Study, code: str) -> str:
    """Give a class's code and name."""
    if code == MISSING:
        return tr("No class")
    name = study.nomenclature.classes[code].name
    return code if name == code else f"{code} {name}"


def _write_transitions(facts: Facts, flow: Flow) -> None:
    study = facts.study
    first, last = study.dates[0], study.dates[-1]
    found = count_transitions(study, (first, last))
    values, write = (found.hectares, figure) if facts.has_ground else (found.paths, number)
    totals = values.sum(axis=0) + values.sum(axis=1)
    kept = np.sort(np.argsort(-totals, kind="stable")[:_MOST_CLASSES])
    sources, targets = ([at for at in kept if values.sum(axis=a)[at]] for a in (1, 0))
    rows = []
    for at in sources:
        cells = [write(value) if value else "·" for value in values[at, targets]]
        label, total = class_label(study, found.codes[at]), write(values[at].sum())
        marked = targets.index(at) + 1 if at in targets else None
        rows.append(Row([label, *cells, total], marked=marked))
    sums = [*values.sum(axis=0)[targets], values.sum()]
    rows.append(Row([tr("Total"), *map(write, sums)], bold=True))
    codes = (tr("No class") if found.codes[at] == MISSING else found.codes[at] for at in targets)
    flow.heading(tr("From class to class, {first}–{last}", first=first, last=last))
    flow.introduce(
        tr(
            "{unit}, by class in {first} (rows) and in {last} (columns). "
            "Shaded cells have the same class at both dates.",
            unit=tr("Hectares") if facts.has_ground else tr("Paths"),
            first=first,
            last=last,
        )
    )
    flow.table(TextTable([tr("Class"), *codes, tr("Total")], rows))
    if np.count_nonzero(totals) > _MOST_CLASSES:
        flow.note(see_tables())


def _write_zones(facts: Facts, flow: Flow, periods: range) -> None:
    amounts = facts.amounts
    busiest = 1 + np.argsort(-amounts.changed[1:, -1], kind="stable")
    zones = sorted(busiest[:_MOST_ZONES].tolist())
    shown = periods if len(zones) * len(periods) <= _MOST_ZONE_ROWS else periods[-1:]
    flow.heading(tr("Change by zone"))
    if len(zones) < len(busiest):
        counts = {"count": len(zones), "total": number(len(busiest))}
        flow.introduce(tr("These are the {count} zones of {total} that changed most.", **counts))
    flow.table(_by_period(facts, zones, shown))
    if len(zones) < len(busiest) or shown != periods:
        flow.note(see_tables())
    labels = [code or name for code, name in cluster_labels(facts.study)]
    clusters = np.flatnonzero(amounts.by_cluster[0])
    rows = [
        Row([amounts.zones[z], *(figure(v) if v else "·" for v in amounts.by_cluster[z, clusters])])
        for z in zones
    ]
    flow.heading(tr("Hectares by zone and cluster"))
    flow.table(TextTable([tr("Zone"), *(labels[at] for at in clusters)], rows))


def _by_period(facts: Facts, zones: Sequence[int], periods: range) -> TextTable:
    amounts, rows = facts.amounts, []
    for zone in zones:
        for period in periods:
            changed, area = amounts.changed[zone, period], amounts.hectares[zone]
            cells = (
                {tr("Zone"): amounts.zones[zone] if period == periods[0] else ""} if zone else {}
            )
            cells[tr("Period")] = period_label(amounts.periods[period])
            cells[changed_heading(facts.study)] = figure(changed)
            cells[tr("Share of ground")] = percent(changed / area if area else 0)
            if amounts.added and amounts.removed:
                counts = {
                    tr("Buildings added"): amounts.added.count,
                    tr("Of which where the class held"): amounts.added.held_count,
                    tr("Footprint added (m²)"): amounts.added.footprint,
                    tr("Buildings removed"): amounts.removed.count,
                    tr("Footprint removed (m²)"): amounts.removed.footprint,
                }
                cells |= {name: number(values[zone, period]) for name, values in counts.items()}
            rows.append(Row(list(cells.values()), bold=period == periods[-1] != periods[0]))
    return TextTable(list(cells), rows, words=2 if zones[0] else 1)


def _by_cluster(facts: Facts, periods: range) -> TextTable:
    study, amounts = facts.study, facts.amounts
    changed = amounts.changed_by_cluster[0, list(periods)]
    labels = [(f"{c.name} ({c.code})", c.colour) for c in study.clusters]
    labels += [(tr("Left out"), "")] if study.left_out[0] else []
    rows = [
        Row([label, *(figure(value) if value else "·" for value in values)], colour=colour)
        for (label, colour), values in zip(labels, changed.T)
    ]
    rows.append(Row([tr("Total"), *map(figure, changed.sum(axis=1))], bold=True))
    return TextTable([tr("Cluster"), *(period_label(amounts.periods[at]) for at in periods)], rows)


def see_tables() -> str:
    return tr("This table is shortened. The exported tables hold every figure.")
