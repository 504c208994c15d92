"""Flows between classes, the transition table, and how much changed when and where."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ....core.classes.codes import MISSING
from ....core.common.i18n import hectares, number, percent, tr
from ....core.common.progress import Progress
from ....core.results.amounts import NOT_LAND_TAKE, count_transitions, period_label
from ....core.results.tables import changed_heading, cluster_labels
from ....core.results.zones import MIN_HECTARES
from ....core.study.study import Study
from ...charts.catalogue import study_charts
from ..drawings import chart_band
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable, figure
from ..typeset import SMALL
from .summary import one_survey_sentence

_MAX_CROSSED, _MAX_LISTED, _MAX_PERIODS = 12, 20, 25
_MAX_ZONES, _MAX_ZONE_ROWS = 200, 240


def write_flows(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("The whole study through time"))
    for chart in study_charts(study):
        flow.heading(chart.title)
        flow.add(chart_band(chart, flow.width, titled=False, points=SMALL.points))
    if study.classes.known:
        _write_transitions(facts, flow)


def write_amounts(facts: Facts, flow: Flow, _progress: Progress) -> None:
    if not facts.has_ground:
        return
    study, count = facts.study, len(facts.amounts.periods)
    periods = range(count) if count <= _MAX_PERIODS else range(count - 1, count)
    flow.chapter(tr("How much, when and where"))
    if study.classes.known:
        flow.introduce(tr(NOT_LAND_TAKE))
    flow.heading(tr("Change by period"))
    flow.table(_by_period(facts, [0], periods))
    twice = tr("Ground that changes twice counts in both periods, but once in the total.")
    flow.note(
        twice if len(periods) > 1 else "",
        see_tables() if len(periods) < count else "",
        one_survey_sentence(study),
    )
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
    """Cross a few classes in a table, and list the largest changes among many."""
    study = facts.study
    span = {"first": study.dates[0], "last": study.dates[-1]}
    found = count_transitions(study, (study.dates[0], study.dates[-1]))
    values, write = (found.hectares, figure) if facts.has_ground else (found.paths, number)
    unit = tr("Hectares") if facts.has_ground else tr("Paths")
    labels = [class_label(study, code) for code in found.codes]
    sources, targets = (np.flatnonzero(values.sum(axis=axis)).tolist() for axis in (1, 0))
    flow.heading(tr("From class to class, {first}–{last}", **span))
    if len(targets) > _MAX_CROSSED:
        moved = values * (1 - np.eye(len(values)))
        cells = np.argsort(-moved, axis=None, kind="stable")[: np.count_nonzero(moved)]
        rows = [
            Row([*(labels[at] for at in divmod(cell, len(moved))), write(moved.flat[cell])])
            for cell in cells[:_MAX_LISTED]
        ]
        if len(cells) > len(rows):
            rows.append(Row([tr("Other changes"), "", write(moved.flat[cells[len(rows) :]].sum())]))
        rows.append(Row([tr("Same class at both dates"), "", write(values.trace())]))
        rows.append(Row([tr("Total"), "", write(values.sum())], bold=True))
        flow.table(TextTable([tr("Class before"), tr("Class after"), unit], rows, words=2))
        return
    rows = [
        Row(
            [
                labels[at],
                *(write(v) if v else "·" for v in values[at, targets]),
                write(values[at].sum()),
            ],
            marked=targets.index(at) + 1 if at in targets else None,
        )
        for at in sources
    ]
    sums = [*values.sum(axis=0)[targets], values.sum()]
    rows.append(Row([tr("Total"), *map(write, sums)], bold=True))
    codes = (tr("No class") if found.codes[at] == MISSING else found.codes[at] for at in targets)
    flow.introduce(
        tr(
            "{unit}, by class in {first} (rows) and in {last} (columns). "
            "Shaded cells have the same class at both dates.",
            unit=unit,
            **span,
        )
    )
    flow.table(TextTable([tr("Class"), *codes, tr("Total")], rows))


def _write_zones(facts: Facts, flow: Flow, periods: range) -> None:
    amounts = facts.amounts
    busiest = 1 + np.argsort(-amounts.changed[1:, -1], kind="stable")
    zones = sorted(busiest[:_MAX_ZONES].tolist())
    shown = periods if len(zones) * len(periods) <= _MAX_ZONE_ROWS else periods[-1:]
    flow.heading(tr("Change by zone"))
    if len(zones) < len(busiest):
        counts = {"count": len(zones), "total": number(len(busiest))}
        flow.introduce(tr("These are the {count} zones of {total} that changed most.", **counts))
    flow.table(_by_period(facts, zones, shown))
    if len(zones) < len(busiest) or shown != periods:
        flow.note(see_tables())
    flow.heading(tr("Hectares by zone and cluster"))
    flow.table(_by_zone_and_cluster(facts, zones))


def _by_zone_and_cluster(facts: Facts, zones: Sequence[int]) -> TextTable:
    """Give a few clusters a column each, and list many, the largest first."""
    names, ground = facts.amounts.zones, facts.amounts.by_cluster
    labels = [code or name for code, name in cluster_labels(facts.study)]
    clusters = np.flatnonzero(ground[0])
    if len(clusters) <= _MAX_CROSSED:
        rows = [Row([names[zone], *map(_or_dot, ground[zone, clusters])]) for zone in zones]
        return TextTable([tr("Zone"), *(labels[at] for at in clusters)], rows)
    rows = []
    for zone in zones:
        order = np.argsort(-ground[zone], kind="stable")
        held = (
            f"{labels[at]}\u00a0({hectares(ground[zone, at])})"
            for at in order
            if ground[zone, at] >= MIN_HECTARES
        )
        rows.append(Row([names[zone], ", ".join(held)]))
    return TextTable([tr("Zone"), tr("Clusters")], rows, words=2)


def _or_dot(area: float) -> str:
    return figure(area) if area >= MIN_HECTARES else "·"


def _by_period(facts: Facts, zones: Sequence[int], periods: range) -> TextTable:
    amounts, rows = facts.amounts, []
    for zone in zones:
        for period in periods:
            changed, area = amounts.changed[zone, period], amounts.hectares[zone]
            cells = {tr("Zone"): amounts.zones[zone]} if zone else {}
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
        Row([label, *map(_or_dot, values)], colour=colour)
        for (label, colour), values in zip(labels, changed.T)
    ]
    rows.append(Row([tr("Total"), *map(figure, changed.sum(axis=1))], bold=True))
    return TextTable([tr("Cluster"), *(period_label(amounts.periods[at]) for at in periods)], rows)


def see_tables() -> str:
    return tr("This table is shortened. The exported tables hold every figure.")
