"""Neighbours that change together, and another study's clusters, where the planner asked."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ....core.common.i18n import number, tr
from ....core.study.episodes import describe_episodes, direction_word
from ....core.study.transfer import describe_reuse
from ....core.symbology.additions import episode_colours, paint_episodes, paint_reused
from ....core.symbology.swatches import Symbology
from ...charts.shares import reused_chart
from ..content import Element, Figure, Heading, Paragraph
from ..drawings import chart_figure
from ..facts import Facts
from ..grids import Row, TextTable, figure
from ..map_layers import layers_of
from ..map_panels import MapView
from .amounts import see_tables

_MAX_MAPS, _MAX_EPISODES, _CLUSTERS_A_BAND = 6, 25, 12
_MIN_MAP_HEIGHT = 115.0


def write_episodes(facts: Facts) -> Iterator[Element]:
    study, episode_set = facts.study, facts.study.episode_set
    if episode_set is None:
        return
    title = tr("Neighbours that change together")
    yield Heading(title, 1)
    yield Paragraph(
        describe_episodes(episode_set, study.blocks), introduces=bool(episode_set.episodes)
    )
    if not episode_set.episodes:
        return
    words = tr("Each map shows what moved with its neighbours since the date before.")
    yield Paragraph(words, introduces=True)
    phases = [phase for each in episode_set.episodes for phase in each.phases]
    sizes = np.bincount([each.survey for each in phases], [len(each.rows) for each in phases])
    busiest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MAX_MAPS)]
    yield _maps(facts, title, paint_episodes(study, episode_set), sorted(busiest.tolist()))
    rows: list[Row] = []
    for each, colour in zip(episode_set.episodes[:_MAX_EPISODES], episode_colours(episode_set)):
        label = f"{len(rows) + 1}. {direction_word(each.direction)}"
        size = figure(each.hectares) if facts.has_ground else number(each.metres)
        cells = [label, str(each.start), str(each.end), number(each.objects), size]
        rows.append(Row(cells, colour=colour))
    units = (tr("Blocks"), tr("Hectares")) if facts.has_ground else (tr("Lines"), tr("Length (m)"))
    yield Heading(tr("Episodes"))
    yield TextTable([tr("Episode"), tr("Start"), tr("End"), *units], rows)
    if len(rows) < len(episode_set.episodes):
        yield see_tables()


def write_reused(facts: Facts) -> Iterator[Element]:
    study, reuse = facts.study, facts.study.reuse
    if reuse is None:
        return
    title = tr("Read with another study’s clusters")
    yield Heading(title, 1)
    yield Paragraph(describe_reuse(study, reuse, facts.by), introduces=True)
    yield _maps(facts, title, paint_reused(study, reuse), [len(study.dates) - 1])
    chart = reused_chart(study, reuse, facts.by)
    for start in range(0, len(chart.clusters), _CLUSTERS_A_BAND):
        shown = slice(start, start + _CLUSTERS_A_BAND)
        part = chart_figure(
            replace(chart, clusters=chart.clusters[shown], shares=chart.shares[:, shown])
        )
        yield replace(part, caption="") if start else part


def _maps(facts: Facts, title: str, symbology: Symbology, surveys: Sequence[int]) -> Figure:
    study = facts.study
    views = (MapView(layers_of(study, symbology, at), at, str(study.dates[at])) for at in surveys)
    return Figure(title, facts.panel(*views).band, (_MIN_MAP_HEIGHT, 400))
