"""How episodes and reused clusters look."""

from __future__ import annotations

from dataclasses import replace
from itertools import product

import numpy as np
from qgis.core import Qgis, QgsVectorLayer

from ..blocks.result import Blocks
from ..common.i18n import tr
from ..common.palette import shade
from ..study.episodes import DIRECTIONS, EpisodeSet, direction_word
from ..study.reference import Reuse
from ..study.study import Study
from .renderers import Symbols, as_qml, make_renderer
from .stripes import paint_backdrop
from .swatches import Swatch, Symbology, paint_rows

_COLOURS = {
    1: ("#d55e00", "#882255", "#e69f00", "#cc79a7", "#f3cfa4"),
    -1: ("#0072b2", "#009e73", "#b9d7f2"),
}
"""Warm for rises and cool for falls: the largest episodes, then all the others."""


def episode_colours(episode_set: EpisodeSet) -> list[str]:
    """Give each episode's colour."""
    waiting = {direction: iter(colours) for direction, colours in _COLOURS.items()}
    return [next(waiting[e.direction], _COLOURS[e.direction][-1]) for e in episode_set.episodes]


def paint_episodes(study: Study, episode_set: EpisodeSet) -> Symbology:
    """Fill, at each date, the blocks that moved with their neighbours since the date before."""
    others = {1: tr("Smaller rises"), -1: tr("Smaller falls")}
    swatches, numbers = [Swatch("", (), in_legend=False)], {}
    swatch_of = [np.zeros(len(survey.blocks), np.int64) for survey in study.blocks.surveys]
    for place, (each, colour) in enumerate(
        zip(episode_set.episodes, episode_colours(episode_set)), 1
    ):
        if colour not in numbers:
            numbers[colour] = len(swatches)
            label = f"{place}. {direction_word(each.direction)}, {each.start}–{each.end}"
            is_shared = colour == _COLOURS[each.direction][-1]
            swatches.append(Swatch(others[each.direction] if is_shared else label, (colour,)))
        for phase in each.phases:
            swatch_of[phase.survey][phase.rows] = numbers[colour]
    return paint_rows(study, swatches, swatch_of)


def episodes_style(blocks: Blocks) -> str:
    """Shade the layer of episodes darker with each period."""
    periods = list(zip(blocks.dates, blocks.dates[1:]))
    levels = np.linspace(0.28, 0.8, len(periods))[::-1]
    swatches, keys = [], []
    for direction, ((start, end), level) in product(DIRECTIONS, zip(periods, levels)):
        colour = shade(_COLOURS[direction][0], level)
        swatches.append(Swatch(f"{direction_word(direction)}, {start}–{end}", (colour,)))
        keys.append(f"{DIRECTIONS[direction]} {end}")
    return _style("direction || ' ' || period_end", keys, swatches, blocks)


def date_episodes(layer: QgsVectorLayer) -> None:
    """Have the temporal controller show each period in turn. A default style cannot do this."""
    timing = layer.temporalProperties()
    timing.setMode(Qgis.VectorTemporalMode.FeatureDateTimeStartAndEndFromExpressions)
    timing.setStartExpression("make_datetime(period_start, 1, 1, 0, 0, 0)")
    timing.setEndExpression("make_datetime(period_end - 1, 12, 31, 0, 0, 0)")
    timing.setIsActive(True)


def paint_reused(study: Study, reuse: Reuse) -> Symbology:
    """Fill each piece of ground with its cluster of the other study."""
    cluster = reuse.of_history[study.histories.of_path]
    paths, count = np.flatnonzero(cluster >= 0), len(study.dates)
    swatches = tuple(_reused_swatches(reuse))
    pieces = Symbology("fid", swatches, (paths + 1,) * count, (cluster[paths],) * count)
    return replace(paint_backdrop(study), overlays={"pieces": pieces})


def reused_style(blocks: Blocks, reuse: Reuse) -> str:
    """Style the layer of pieces by the other study's clusters."""
    codes = [code for code, _, _ in reuse.labels]
    return _style("cluster", codes, _reused_swatches(reuse), blocks)


def _reused_swatches(reuse: Reuse) -> list[Swatch]:
    return [Swatch(name, (colour,)) for _, name, colour in reuse.labels]


def _style(field: str, keys: list[str], swatches: list[Swatch], blocks: Blocks) -> str:
    symbology = Symbology(
        field, tuple(swatches), (np.array(keys, object),), (np.arange(len(keys)),)
    )
    return as_qml(make_renderer(symbology, 0, Symbols(blocks))[0])
