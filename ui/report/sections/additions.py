"""Neighbours that change together, and another study's clusters, where the planner asked."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ....core.common.i18n import number, tr
from ....core.common.progress import Progress
from ....core.study.episodes import describe_episodes, direction_word
from ....core.study.transfer import describe_reuse
from ....core.symbology.additions import episode_colours, paint_episodes, paint_reused
from ...charts.shares import reused_chart
from ..drawings import chart_band
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable, figure
from .amounts import see_tables

_MAX_MAPS, _MAX_EPISODES, _CLUSTERS_A_BAND = 6, 25, 3
_MIN_MAP_HEIGHT = 115.0


def write_episodes(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study, episode_set = facts.study, facts.study.episode_set
    if episode_set is None:
        return
    flow.chapter(tr("Neighbours that change together"))
    if not episode_set.episodes:
        flow.paragraph(describe_episodes(episode_set, study.blocks))
        return
    flow.introduce(describe_episodes(episode_set, study.blocks))
    flow.introduce(tr("Each map shows what moved with its neighbours since the date before."))
    phases = [phase for each in episode_set.episodes for phase in each.phases]
    sizes = np.bincount([each.survey for each in phases], [len(each.rows) for each in phases])
    busiest = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MAX_MAPS)]
    plate = facts.plate(paint_episodes(study, episode_set), tuple(sorted(busiest.tolist())))
    flow.fill(plate.band, _MIN_MAP_HEIGHT)
    rows: list[Row] = []
    for each, colour in zip(episode_set.episodes[:_MAX_EPISODES], episode_colours(episode_set)):
        label = f"{len(rows) + 1}. {direction_word(each.direction)}"
        size = figure(each.hectares) if facts.has_ground else number(each.metres)
        cells = [label, str(each.start), str(each.end), number(each.objects), size]
        rows.append(Row(cells, colour=colour))
    units = (tr("Blocks"), tr("Hectares")) if facts.has_ground else (tr("Lines"), tr("Length (m)"))
    flow.heading(tr("Episodes"))
    flow.table(TextTable([tr("Episode"), tr("Start"), tr("End"), *units], rows))
    if len(rows) < len(episode_set.episodes):
        flow.note(see_tables())


def write_reused(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study, reuse = facts.study, facts.study.reuse
    if reuse is None:
        return
    flow.chapter(tr("Read with another study’s clusters"))
    flow.introduce(describe_reuse(study, reuse, facts.by))
    plate = facts.plate(paint_reused(study, reuse), (len(study.dates) - 1,))
    flow.fill(plate.band, _MIN_MAP_HEIGHT)
    chart = reused_chart(study, reuse, facts.by)
    flow.heading(chart.title)
    for start in range(0, len(chart.clusters), _CLUSTERS_A_BAND):
        shown = slice(start, start + _CLUSTERS_A_BAND)
        part = replace(chart, clusters=chart.clusters[shown], shares=chart.shares[:, shown])
        flow.add(chart_band(part, flow.width, titled=False), gap=0)
