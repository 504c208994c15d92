"""Which charts describe a cluster or a study, and what they say. A worker may make them."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

import numpy as np

from ...core.classes.codes import MISSING
from ...core.common.arrays import Floats, Ints
from ...core.common.i18n import hectares, percent, tr, trn
from ...core.results import profiles
from ...core.results.amounts import land_hectares
from ...core.results.profiles import Group
from ...core.study.cluster_names import is_share, measure_label
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.study.wording import write_pieces, write_size
from .bars import PeriodBars, StackedBars
from .chart import Chart, LegendEntry, class_swatch
from .flows import FlowChart
from .lines import LineChart, LineSeries
from .lists import KeyFigures
from .sheet import Ink
from .strips import ChronologyStrips, HistoryStrip

_MAX_CHRONOLOGIES = 5
_MAX_CLASSES = 11
_MAX_FLOW_DATES = 12
_MAX_LINES = 12
NEUTRAL_COLOUR = "#0072b2"
"""For what is no cluster, and so has no colour of its own."""


def cluster_charts(
    study: Study, node: int, prototype: int | None, by: Weighting | None = None
) -> list[Chart]:
    """Describe any node. `prototype` is a history's index; shares follow the tree unless `by`."""
    by = by or study.settings.tree.weighting
    group = profiles.weigh(study, study.histories_under(node), by)
    colour = study.typology.colour(node) if node in study.typology.pruning else NEUTRAL_COLOUR
    charts: list[Chart] = [_size(study, node)]
    if study.histories.series is None:
        charts += _strips(study, group, prototype)
    else:
        charts += spread_charts(study, group, colour, prototype)
    if study.clustering.encoded.codes:
        charts.append(_classes_by_date(study, group))
    if study.histories.series is None:
        charts += _changes_by_period(study, group, colour)
    return [*charts, *_built_form(study, node, colour)]


def study_charts(study: Study) -> list[Chart]:
    """Describe the whole study: the clusters' measures if it compares any, and flows of classes."""
    return [*_medians(study), *_flows(study)]


def spread_charts(
    study: Study, group: Group, colour: str, prototype: int | None
) -> Iterator[Chart]:
    """Chart each compared measure over some histories: its median, its spread and one of them."""
    for name, series in _compared(study):
        low, median, high = profiles.spread(series, group)
        lines, band, notes = [LineSeries(LegendEntry(colour, tr("Median")), median)], None, []
        if (low < high).any():
            band = (low, high)
            notes.append(tr("The line is the median, and the band holds the middle 80%."))
            notes.append(_unit(group))
        if prototype is not None and len(group.histories) > 1:
            typical = LegendEntry(Ink.TEXT, tr("Most typical history"))
            lines.append(LineSeries(typical, series[prototype], dashed=True))
            notes.append(tr("Dashes show the most typical history."))
        if not np.isnan(median).all():
            caption, title = " ".join(notes), measure_label(name)
            yield LineChart(
                title, caption, study.dates, tuple(lines), band, is_share(study.blocks, name)
            )


def _compared(study: Study) -> Iterator[tuple[str, Floats]]:
    if study.histories.series is not None:
        yield from zip(study.settings.tree.measures, np.moveaxis(study.histories.series, 2, 0))


def _unit(group: Group) -> str:
    if group.by is Weighting.HECTARES:
        return tr("Shares are of hectares.")
    return tr("Shares are of pieces of ground, whatever their size.")


def _size(study: Study, node: int) -> Chart:
    clustering, last = study.clustering, len(study.dates) - 1
    nodes, blocks = list(study.typology.nodes_of(node)), len(study.rows_under(node, last))
    size = write_size(clustering.node_paths[nodes].sum(), clustering.node_hectares[nodes].sum())
    figures = [
        (
            size,
            tr("{share} of all clusters", share=percent(study.share(nodes, Weighting.HECTARES))),
        ),
        (trn(blocks, "{n} block", "{n} blocks"), tr("in {date}", date=study.dates[last])),
    ]
    return KeyFigures(tr("Size"), "", tuple(figures))


def _strips(study: Study, group: Group, prototype: int | None) -> Iterator[Chart]:
    swatch = partial(class_swatch, study)
    if prototype is not None:
        classes = tuple(map(swatch, study.histories.sequences[prototype]))
        yield HistoryStrip(tr("Most typical history"), "", study.dates, classes)
    commonest = profiles.commonest_chronologies(study, group, _MAX_CHRONOLOGIES)
    strips = tuple((tuple(map(swatch, codes)), share) for codes, share in commonest)
    notes = [tr("Classes in their order, whatever the dates."), _unit(group)]
    rest = 1 - sum(share for _, share in commonest)
    if rest > 1e-9:
        notes.append(tr("Others make up {share}.", share=percent(rest)))
    yield ChronologyStrips(tr("Commonest chronologies"), " ".join(notes), strips)


def _main_classes(study: Study, shares: Floats) -> tuple[tuple[LegendEntry, ...], Ints]:
    """Choose the classes that keep their colour, and give each column of `shares` its swatch."""
    codes, largest = (*study.clustering.encoded.codes, MISSING), shares.max(axis=0)
    present = np.argsort(-largest, kind="stable")[: np.count_nonzero(largest)]
    kept = np.sort(present if len(present) <= _MAX_CLASSES + 1 else present[:_MAX_CLASSES])
    swatches = [class_swatch(study, codes[column]) for column in kept]
    if len(kept) < len(present):
        others = len(present) - len(kept)
        swatches.append(LegendEntry(Ink.EDGE, trn(others, "{n} other class", "{n} other classes")))
    kind_of = np.full(len(codes), len(swatches) - 1)
    kind_of[kept] = np.arange(len(kept))
    return tuple(swatches), kind_of


def _classes_by_date(study: Study, group: Group) -> Chart:
    shares = profiles.class_shares(study, group)
    swatches, kind_of = _main_classes(study, shares)
    merged = np.array([np.bincount(kind_of, row) for row in shares], float)
    return StackedBars(tr("Classes by date"), _unit(group), study.dates, swatches, merged)


def _changes_by_period(study: Study, group: Group, colour: str) -> Iterator[Chart]:
    shares = profiles.change_shares(study, group)
    if shares.any():
        caption = tr("The share that changes class between two dates.") + " " + _unit(group)
        yield PeriodBars(tr("When changes happen"), caption, study.dates, shares, colour)


def _built_form(study: Study, node: int, colour: str) -> Iterator[Chart]:
    kinds = (
        ("density", tr("Mean density"), tr("The share of these blocks that buildings cover.")),
        ("size_mean", tr("Mean building size"), tr("Footprint in m², over these blocks.")),
    )
    for (name, title, caption), values in zip(kinds, profiles.built_form(study, node) or ()):
        if np.nansum(values) > 0 and name not in study.settings.tree.measures:
            lines, share = (
                (LineSeries(LegendEntry(colour, title), values),),
                is_share(study.blocks, name),
            )
            yield LineChart(title, caption, study.dates, lines, as_percent=share, from_zero=True)


def _medians(study: Study) -> Iterator[Chart]:
    by = study.settings.tree.weighting
    for name, series in _compared(study):
        largest = sorted(study.clusters, key=lambda c: -study.share(c.nodes, by))[:_MAX_LINES]
        lines = []
        for cluster in largest:
            group = profiles.weigh(study, study.histories_under(cluster.node), by)
            median = profiles.spread(series, group)[1]
            lines.append(LineSeries(LegendEntry(cluster.colour, cluster.name), median))
        caption = tr("The median of each cluster.")
        if len(largest) < len(study.typology.members):
            caption = tr("The medians of the {count} largest clusters.", count=len(largest))
        title, share = measure_label(name), is_share(study.blocks, name)
        yield LineChart(title, caption, study.dates, tuple(lines), as_percent=share, legend=True)


def _flows(study: Study) -> Iterator[Chart]:
    """Draw the ground that changed alone, since the rest would leave its ribbons as hairs."""
    if not study.clustering.encoded.codes:
        return
    changing = profiles.changing_class(study)
    whole = profiles.weigh(study, np.arange(len(study.histories.paths)), Weighting.HECTARES)
    share = float(whole.shares[changing].sum())
    if not share:
        yield _classes_by_date(study, whole)
        return
    group = profiles.weigh(study, changing, whole.by)
    count = min(len(study.dates), _MAX_FLOW_DATES)
    surveys = np.linspace(0, len(study.dates) - 1, count).round().astype(np.int64)
    swatches, kind_of = _main_classes(study, profiles.class_shares(study, group)[surveys])
    amounts = profiles.class_flows(study, group, surveys, kind_of) * group.total
    write = hectares if group.by is Weighting.HECTARES else write_pieces
    caption = tr(
        "Only what changes class at some date is drawn: {amount}, or {share} of the study. "
        "A strong ribbon is a change, in the colour of the new class.",
        amount=write(group.total),
        share=percent(
            group.total / land_hectares(study) if group.by is Weighting.HECTARES else share
        ),
    )
    dates = tuple(study.dates[survey] for survey in surveys)
    yield FlowChart(tr("Flows between classes"), caption, dates, swatches, amounts, write)
