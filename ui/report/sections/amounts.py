"""Flows between classes, the transition table, and how much changed when and where."""

from __future__ import annotations

from collections.abc import Callable, Iterator

import numpy as np

from ....core.classes.codes import MISSING
from ....core.common.i18n import number, percent, tr
from ....core.results.amounts import count_transitions, period_label
from ....core.results.doubtful_periods import doubtful_periods
from ....core.results.tables import changed_heading
from ....core.results.zones import MIN_HECTARES
from ....core.study.study import Study
from ....core.study.wording import no_class_name
from ...charts.catalogue import study_charts
from ..content import Element, Figure, Heading, Paragraph, Voice
from ..drawings import chart_figure
from ..facts import Facts
from ..grids import Row, TextTable, figure

_MAX_CROSSED, _MAX_LISTED, _MAX_PERIODS = 12, 20, 25
_MAX_ZONES = 200

_Column = tuple[np.ndarray, Callable[[float], str]]
"""Values, as zones by periods, and how each is written."""


def write_amounts(facts: Facts) -> Iterator[Element]:
    study, amounts = facts.study, facts.territory.amounts
    if not facts.kinds:
        return
    count = len(amounts.periods)
    periods = range(count) if count <= _MAX_PERIODS else range(count - 1, count)
    yield Heading(tr("How much, when and where"), 1)
    if facts.has_ground and (study.histories.series is None or facts.territory.take):
        yield from _by_period(facts, periods)
        yield Heading(tr("{figures}, by cluster", figures=changed_heading(study)))
        yield _by_cluster(facts, periods)
        if len(periods) > 1:
            twice = tr("Ground that changes twice counts in both periods, but once in the total.")
            yield Paragraph(twice, Voice.NOTE)
    if facts.has_ground and facts.territory.zones:
        yield from _zones(facts)
    yield from map(chart_figure, study_charts(study))
    if study.classes.known:
        yield from _transitions(facts)
        if facts.territory.take or study.histories.series is not None:  # Or the brief has them.
            title = tr("Classes by date")
            yield Figure(title, facts.first_and_last().band, (110, 170), title)


def class_label(study: Study, code: str) -> str:
    """Give a class's code and name."""
    if code == MISSING:
        return no_class_name(study)
    name = study.nomenclature.classes[code].name
    return code if name == code else f"{code} {name}"


def _transitions(facts: Facts) -> Iterator[Element]:
    """Cross a few classes in a table, and list the largest changes among many."""
    study = facts.study
    span = {"first": study.dates[0], "last": study.dates[-1]}
    found = count_transitions(study, (study.dates[0], study.dates[-1]))
    values, write = (found.hectares, figure) if facts.has_ground else (found.paths, number)
    unit = tr("Hectares") if facts.has_ground else tr("Lines")
    labels = [class_label(study, code) for code in found.codes]
    sources, targets = (np.flatnonzero(values.sum(axis=axis)).tolist() for axis in (1, 0))
    yield Heading(tr("From class to class, {first}–{last}", **span))
    if len(targets) > _MAX_CROSSED:
        moved = values * (1 - np.eye(len(values)))
        cells = np.argsort(-moved, axis=None, kind="stable")[: np.count_nonzero(moved)]
        rows = [
            Row([*(labels[at] for at in divmod(cell, len(moved))), write(moved.flat[cell])])
            for cell in cells[:_MAX_LISTED]
        ]
        if len(cells) > len(rows):
            rows.append(Row([tr("Other changes"), "", write(moved.flat[cells[len(rows) :]].sum())]))
        rows.append(Row([tr("Total"), "", write(moved.sum())], bold=True))
        yield TextTable([tr("Class before"), tr("Class after"), unit], rows, words=2)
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
    codes = (
        no_class_name(study) if found.codes[at] == MISSING else found.codes[at] for at in targets
    )
    yield Paragraph(
        tr(
            "{unit}, by class in {first} (rows) and in {last} (columns). "
            "Shaded cells have the same class at both dates.",
            unit=unit,
            **span,
        ),
        introduces=True,
    )
    yield TextTable([tr("Class"), *codes, tr("Total")], rows)


def _by_period(facts: Facts, periods: range) -> Iterator[Element]:
    amounts, doubts = facts.territory.amounts, doubtful_periods(facts.territory)
    labels = [period_label(amounts.periods[at]) for at in periods]
    labels = [
        tr("{period}, in doubt", period=x) if at in doubts else x for at, x in zip(periods, labels)
    ]
    for title, columns in _columns(facts).items():
        rows = [
            Row(
                [label, *(write(values[0, at]) for values, write in columns.values())],
                bold=at == periods[-1] != periods[0],
            )
            for at, label in zip(periods, labels)
        ]
        table = TextTable([tr("Period"), *columns], rows).without_empty_columns()
        if len(table.headings) > 1:
            yield from (Heading(title), table)
    if len(periods) < len(amounts.periods):
        yield see_tables()


def _columns(facts: Facts) -> dict[str, dict[str, _Column]]:
    """Give each table's columns, by its title and their headings."""
    amounts, take = facts.territory.amounts, facts.territory.take
    tables: dict[str, dict[str, _Column]] = {}
    if take:
        years = np.diff(amounts.periods)[:, 0]
        sound = [at not in doubtful_periods(facts.territory) for at in range(len(years))]
        sound[-1] = all(sound)
        areas = {
            tr("Taken"): take.taken,
            tr("A year"): np.where(sound, take.taken / years, np.nan),
            tr("Inside the town"): take.infill,
            tr("At its edge"): take.extension,
            tr("Away from it"): take.outlying,
            tr("No longer built-up"): take.released,
            tr("Built-up at the end"): take.built_up,
        }
        tables[tr("Land take, in hectares")] = {name: (own, _or_dot) for name, own in areas.items()}
    else:
        share = amounts.changed / np.maximum(amounts.land, MIN_HECTARES)[:, None]
        tables[tr("Change by period")] = {
            changed_heading(facts.study): (amounts.changed, figure),
            tr("Share of the land"): (share, percent),
        }
    if amounts.added and amounts.removed:
        counts: dict[str, np.ndarray] = {tr("Buildings added"): amounts.added.count}
        if take and take.on_new_ground and take.by_densification:
            new, denser = take.on_new_ground, take.by_densification
            counts[tr("Of which on built-up ground")] = denser.buildings
            if new.dwellings is not None and denser.dwellings is not None:
                counts[tr("Dwellings added")] = new.dwellings + denser.dwellings
        counts[tr("Footprint added (m²)")] = amounts.added.footprint
        counts[tr("Buildings removed")] = amounts.removed.count
        counts[tr("Footprint removed (m²)")] = amounts.removed.footprint
        tables[tr("Buildings")] = {name: (own, number) for name, own in counts.items()}
    return tables


def _zones(facts: Facts) -> Iterator[Element]:
    """Give each zone's figures for the whole span, and then its change by cluster."""
    territory, amounts = facts.territory, facts.territory.amounts
    main = territory.take.taken if territory.take else amounts.changed
    busiest = 1 + np.argsort(-main[1:, -1], kind="stable")
    zones = sorted(busiest[:_MAX_ZONES].tolist())
    title, columns = next(iter(_columns(facts).items()))
    yield Heading(
        tr("{figures}, by zone", figures=title if territory.take else changed_heading(facts.study))
    )
    if len(zones) < len(busiest):
        counts = {"count": len(zones), "total": number(len(busiest))}
        yield Paragraph(
            tr("These are the {count} zones of {total} that changed most.", **counts),
            introduces=True,
        )
    rows = [
        Row([amounts.zones[zone], *(write(values[zone, -1]) for values, write in columns.values())])
        for zone in zones
    ]
    yield TextTable([tr("Zone"), *columns], rows).without_empty_columns()
    if 1 < len(facts.kinds) <= _MAX_CROSSED:
        clusters = [facts.study.clusters.index(kind.cluster) for kind in facts.kinds]
        changed = amounts.changed_by_cluster[:, -1, clusters]
        rows = [
            Row([amounts.zones[z], *map(_or_dot, changed[z])]) for z in zones if changed[z].any()
        ]
        yield Heading(tr("Hectares by zone and cluster"))
        names = (kind.cluster.name for kind in facts.kinds)
        yield TextTable([tr("Zone"), *names], rows).without_empty_columns()


def _or_dot(area: float) -> str:
    return figure(area) if area >= MIN_HECTARES else "·"


def _by_cluster(facts: Facts, periods: range) -> TextTable:
    study, amounts = facts.study, facts.territory.amounts
    changed = amounts.changed_by_cluster[0, list(periods)]
    labels = [*((c.name, c.colour) for c in study.clusters), (tr("Left out"), "")]
    rows = [
        Row([label, *map(_or_dot, values)], colour=colour)
        for (label, colour), values in zip(labels, changed.T)
        if values.max() >= MIN_HECTARES
    ]
    rows.append(Row([tr("Total"), *map(figure, changed.sum(axis=1))], bold=True))
    headings = [tr("Cluster"), *(period_label(amounts.periods[at]) for at in periods)]
    return TextTable(headings, rows).without_empty_columns()


def see_tables() -> Paragraph:
    words = tr("This table is shortened. The exported tables hold every figure.")
    return Paragraph(words, Voice.NOTE)
