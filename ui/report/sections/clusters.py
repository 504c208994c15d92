"""A map of all the clusters, and a closer look at those that weigh."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ....core.common.i18n import percent, tr
from ....core.results.change_kinds import ChangeKind, write_amount
from ....core.study.validation import typical_history
from ...charts.bars import PeriodBars, StackedBars
from ...charts.catalogue import cluster_charts
from ...charts.chart import Chart
from ...charts.lines import LineChart
from ...charts.lists import KeyFigures
from ...charts.strips import ChronologyStrips
from ..content import Columns, Element, Figure, Heading, Paragraph
from ..drawings import chart_figure
from ..facts import Facts
from ..ground_maps import cluster_map, clusters_map
from ..map_panels import MapView

_MIN_SHARE, _MIN_AREA = 0.05, 1.0
"""Of the change, and in hectares. Smaller clusters have their line in the tables."""
_ALL = 0.97
_BESIDE_THE_MAP = 3


def write_clusters(facts: Facts) -> Iterator[Element]:
    study = facts.study
    if not facts.kinds:
        return
    yield Heading(tr("Cluster by cluster"), 1)
    if study.histories.series is None:  # Otherwise the brief has this map.
        words = tr("A colour tells the whole history of its ground, not the state at one date.")
        yield Paragraph(words, introduces=True)
        yield Figure(
            tr("Where each cluster lies"), facts.map_of(clusters_map(study)).band, (130, 400)
        )
    for kind in (each for each in facts.kinds if not each.is_exception):
        if (
            kind.share >= _MIN_SHARE
            and kind.size >= _MIN_AREA
            and kind.cluster.node != study.typology.others
        ):
            yield from _cluster(facts, kind)


def _cluster(facts: Facts, kind: ChangeKind) -> Iterator[Element]:
    study, cluster = facts.study, kind.cluster
    assessment = facts.assessment if study.settings.tree.measures else None
    typical = typical_history(study, cluster.node, assessment)
    found = cluster_charts(study, cluster.node, typical, facts.by)
    charts = [chart_figure(chart, cluster.name, 7.5) for chart in found if _tells(facts, chart)]
    size = {"size": write_amount(study, kind.size), "share": percent(kind.share)}
    title = tr("{name}: {value}", name=cluster.name, value=tr("Where it lies"))
    where = Figure(
        title,
        facts.panel(MapView(cluster_map(study, cluster.node), None)).band,
        (0, 98),
        tr("Where it lies"),
    )
    yield Heading(cluster.name, colour=cluster.colour)
    yield Paragraph(tr("{size}, or {share} of all that changed.", **size), introduces=True)
    yield Columns([where], charts[:_BESIDE_THE_MAP])
    for at in range(_BESIDE_THE_MAP, len(charts), 2):
        yield Columns(charts[at : at + 1], charts[at + 1 : at + 2])


def _tells(facts: Facts, chart: Chart) -> bool:
    """Leave out a chart that has one bar at 100%, or that repeats another."""
    if isinstance(chart, PeriodBars):
        return bool(np.count_nonzero(chart.shares > 1 - _ALL) > 1)
    if isinstance(chart, ChronologyStrips):
        return chart.strips[0][1] < _ALL
    if isinstance(chart, (StackedBars, LineChart)):
        return facts.study.histories.series is not None and isinstance(chart, LineChart)
    return not isinstance(chart, KeyFigures)
