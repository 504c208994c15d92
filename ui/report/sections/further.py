"""Neighbours that change together, and another study's clusters, where the planner asked."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ....core.progress import Progress
from ....core.study.fronts import describe_fronts, direction_word
from ....core.study.reuse import describe_reuse
from ....core.style.further import episode_colours, paint_episodes, paint_reused
from ....core.words import number, tr
from ...charts.shares import reused_chart
from ..drawings import chart_band
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable, figure
from .amounts import see_tables

_MOST_MAPS, _MOST_EPISODES, _CLUSTERS_A_BAND = 6, 25, 3
_LEAST_MAP_HEIGHT = 115.0


def write_episodes(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study, fronts = facts.study, facts.study.fronts
    if fronts is None:
        return
    flow.chapter(tr("Neighbours that change together"))
    if not fronts.episodes:
        flow.paragraph(describe_fronts(fronts, study.blocks))
        return
    flow.introduce(describe_fronts(fronts, study.blocks))
    flow.introduce(tr("Each map shows what moved with its neighbours since the date before."))
    phases = [phase for each in fronts.episodes for phase in each.phases]
    sizes = np.bincount([each.survey for each in phases], [len(each.rows) for each in phases])
    busiest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MOST_MAPS)]
    plate = facts.plate(paint_episodes(study, fronts), tuple(sorted(busiest.tolist())))
    flow.fill(plate.band, _LEAST_MAP_HEIGHT)
    rows: list[Row] = []
    for each, colour in zip(fronts.episodes[:_MOST_EPISODES], episode_colours(fronts)):
        label = f"{len(rows) + 1}. {direction_word(each.direction)}"
        size = figure(each.hectares) if facts.has_ground else number(each.metres)
        cells = [label, str(each.start), str(each.end), number(each.objects), size]
        rows.append(Row(cells, colour=colour))
    units = (tr("Blocks"), tr("Hectares")) if facts.has_ground else (tr("Lines"), tr("Length (m)"))
    flow.heading(tr("Episodes"))
    flow.table(TextTable([tr("Episode"), tr("Start"), tr("End"), *units], rows))
    if len(rows) < len(fronts.episodes):
        flow.note(see_tables())


def write_reused(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study, reuse = facts.study, facts.study.reuse
    if reuse is None:
        return
    flow.chapter(tr("Read with another study’s clusters"))
    flow.introduce(describe_reuse(study, reuse, facts.by))
    plate = facts.plate(paint_reused(study, reuse), (len(study.dates) - 1,))
    flow.fill(plate.band, _LEAST_MAP_HEIGHT)
    chart = reused_chart(study, reuse, facts.by)
    flow.heading(chart.title)
    for start in range(0, len(chart.clusters), _CLUSTERS_A_BAND):
        shown = slice(start, start + _CLUSTERS_A_BAND)
        part = replace(chart, clusters=chart.clusters[shown], shares=chart.shares[:, shown])
        flow.add(chart_band(part, flow.width, titled=False), gap=0)
