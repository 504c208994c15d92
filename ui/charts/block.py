"""The charts that describe one block."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...core.blocks.measuring.measures import MEASURES
from ...core.common.arrays import Ints
from ...core.common.i18n import hectares, number, percent, tr, tr_noop, trn
from ...core.evolution.graph import Lineage, lineage
from ...core.evolution.result import LinkKind
from ...core.geometry.qgs_geometry import HECTARE
from ...core.results import profiles
from ...core.study.cluster_names import is_share, measure_label, significant
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.study.wording import left_out_name
from .catalogue import NEUTRAL_COLOUR, spread_charts
from .chart import Chart, LegendEntry, class_swatch
from .lineage import LineageChart, LineageNode
from .lists import SwatchList, ValueList
from .sheet import Ink

_MAX_DATES = 8
_MAX_BOXES = 5
_EVENTS = {
    LinkKind.SPLIT: tr_noop("Split: {periods}."),
    LinkKind.MERGE: tr_noop("Merged: {periods}."),
    LinkKind.REDRAW: tr_noop("Redrawn: {periods}."),
}


def block_charts(study: Study, survey: int, row: int) -> list[Chart]:
    """Give a block's lineage, what is compared along it, its clusters and its measures."""
    found, charts = lineage(study.evolution, survey, row), []
    if len(found.paths) and (study.clustering.encoded.codes or not study.blocks.row_by_row):
        charts.append(_lineage(study, found, survey, row))
    histories = study.histories.of_block[survey][row].indices
    if len(histories):
        group = profiles.weigh(study, histories, Weighting.HECTARES)
        charts += spread_charts(study, group, NEUTRAL_COLOUR, None)
    return [*charts, _clusters(study, histories), *_measures(study, survey, row)]


def block_title(study: Study, survey: int, row: int) -> str:
    """Name a block by the number that its layer gives it."""
    block = study.blocks.surveys[survey].blocks[row]
    return tr("Block {number} in {date}", number=block, date=study.dates[survey])


def _lineage(study: Study, found: Lineage, survey: int, row: int) -> Chart:
    """Draw the dates around the block's own."""
    first = max(min(survey - _MAX_DATES // 2, len(study.dates) - _MAX_DATES), 0)
    dates = study.dates[first : first + _MAX_DATES]
    shown = profiles.order_lineage(study, found, survey, _MAX_BOXES)
    columns = []
    for at in range(first, first + len(dates)):
        boxes = [_box(study, at, each) for each in shown[at]]
        if more := len(found.rows[at]) - len(boxes):
            tip = trn(more, "{n} smaller block", "{n} smaller blocks")
            boxes.append(LineageNode(LegendEntry(Ink.PAPER, tip, ("+" + number(more), "…")), tip))
        columns.append(tuple(boxes))
    links = profiles.join_lineage(study, found, shown) - (first, 0, first, 0, 0)
    links = links[(links[:, 0] >= 0) & (links[:, 2] < len(dates))]
    joined = tuple(sorted({((a, b), (c, d)) for a, b, c, d, _ in links.tolist()}))
    caption = " ".join([*_correction(study, survey, row), _events(links, dates)])
    return LineageChart(tr("Lineage"), caption, dates, tuple(columns), joined, (survey, row))


def _correction(study: Study, survey: int, row: int) -> Iterator[str]:
    proposed = study.classes.proposed[survey][row]
    if proposed != study.classes.codes[survey][row]:
        yield tr("Corrected, from {name}.", name=class_swatch(study, proposed).labels[0])


def _events(links: Ints, dates: tuple[int, ...]) -> str:
    notes = []
    for kind, text in _EVENTS.items():
        periods = sorted({(start, end) for start, _, end, _, of in links.tolist() if of == kind})
        if periods:
            notes.append(tr(text, periods=", ".join(f"{dates[a]}–{dates[b]}" for a, b in periods)))
    return " ".join(notes) or tr("Neither split nor merged.")


def _box(study: Study, survey: int, row: int) -> LineageNode:
    swatch = class_swatch(study, study.classes.codes[survey][row])
    area = study.blocks.surveys[survey].measures["area"][row] / HECTARE
    lines = [block_title(study, survey, row), swatch.name, *([hectares(area)] if area > 0 else [])]
    return LineageNode(swatch, "\n".join(lines), (survey, row))


def _clusters(study: Study, histories: Ints) -> Chart:
    indices = np.unique(study.cluster_of_history[histories])
    clusters = study.clusters
    swatches = [LegendEntry(clusters[i].colour, clusters[i].name) for i in indices[indices >= 0]]
    return SwatchList(tr("Its clusters"), "" if swatches else left_out_name(study), tuple(swatches))


def _measures(study: Study, survey: int, row: int) -> Iterator[Chart]:
    measures, values = study.blocks.surveys[survey].measures, []
    for name in dict.fromkeys([*(name for name in MEASURES if name in measures), *measures]):
        value = float(measures[name][row])
        if np.isfinite(value) and (value or name not in ("area", "roundabout", "water")):
            text = number(value) if value % 1 == 0 else significant(value, 3)
            values.append(
                (measure_label(name), percent(value) if is_share(study.blocks, name) else text)
            )
    if values:
        yield ValueList(tr("Measures"), "", tuple(values))
