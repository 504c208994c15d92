"""The overview maps, the pruned tree, and how far its clusters can be trusted."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf, isnan

import numpy as np

from ....core.clustering.stability import SOLID
from ....core.common.i18n import number, percent, tr
from ....core.common.progress import Progress
from ....core.study.settings import Weighting
from ....core.study.validation import stability_figure, stability_word
from ....core.symbology.views import paint_classes
from ..drawings import shares_note, tree_band, tree_height
from ..facts import Facts
from ..flow import Flow
from ..grids import Row, TextTable, figure
from ..typeset import BODY, SMALL, text_width
from .summary import left_out_sentence

_MAX_MAPS = 6
_FEW_CLUSTERS = 10
_NAME_ROOM, _TWO_LINES = 0.4, 9.0
"""The share of the tree's width that a name gets, and the height that lets a long one wrap."""
_WHOLE_PAGE, _TRUST_HEIGHT = 200.0, 52.0


def write_maps(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    count = len(study.dates)
    surveys = tuple(np.linspace(0, count - 1, min(count, _MAX_MAPS)).round().astype(int).tolist())
    flow.chapter(tr("Overview maps"))
    flow.heading(tr("Kinds of change"))
    flow.introduce(
        tr(
            "Each colour is a cluster: places that went through much the same history. "
            "A colour tells the whole history, not the state at one date."
        )
    )
    flow.fill(facts.plate(facts.clusters_painting, surveys).band, _WHOLE_PAGE)
    if study.classes.known:
        flow.heading(tr("Classes by date"))
        flow.fill(facts.plate(paint_classes(study), surveys).band, _WHOLE_PAGE if count > 2 else 90)


def write_tree(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    flow.chapter(tr("The tree of histories"))
    flow.introduce(
        tr("Histories that are alike share a branch, and each end is a cluster.")
        + f" {shares_note(study, facts.by)}"
    )
    points = BODY.points if len(study.clusters) <= _FEW_CLUSTERS else SMALL.points
    wanted = tree_height(study, points=points)
    if (
        max(text_width(c.name, SMALL.sized(points)) for c in study.clusters)
        > _NAME_ROOM * flow.width
    ):
        wanted = max(wanted, len(study.clusters) * _TWO_LINES)
    flow.fill(
        lambda width, room: tree_band(
            study, (width, min(wanted, room - _TRUST_HEIGHT)), facts.by, points=points
        ),
        min(wanted + _TRUST_HEIGHT, _WHOLE_PAGE),
    )
    flow.heading(tr("How far to trust the clusters"))
    flow.bullets(_quality(facts))
    flow.heading(tr("The clusters in figures"))
    flow.introduce(left_out_sentence(facts))
    flow.table(_clusters_table(facts), whole_up_to=inf)


def _clusters_table(facts: Facts) -> TextTable:
    study, rows = facts.study, []
    for cluster in study.clusters:
        word = stability_word(study, cluster.node)
        cells = {tr("Code"): cluster.code, tr("Name"): cluster.name}
        if facts.has_ground:
            cells[tr("Hectares")] = figure(cluster.hectares)
            cells[tr("Share of ground")] = percent(study.share(cluster.node, Weighting.HECTARES))
        cells[tr("Paths")] = number(cluster.paths)
        cells[tr("Share of paths")] = percent(study.share(cluster.node, Weighting.PATHS))
        if len(study.typology.pruning) > 1:
            cells[tr("Silhouette")] = number(facts.silhouette(cluster.node), 2)
        if study.typology.stability:
            told = f"{word} {stability_figure(study, cluster.node)}" if word else "–"
            cells[tr("Stability")] = told
        rows.append(Row(list(cells.values()), colour=cluster.colour))
    return TextTable(list(cells), rows, words=2)


def _quality(facts: Facts) -> Iterator[str]:
    study, cophenetic = facts.study, facts.assessment.cophenetic
    if len(study.typology.pruning) > 1:
        yield tr(
            "The mean silhouette is {value}. It is near 1 where histories are much closer to their "
            "own cluster than to any other, and near 0 or below where they could be in another.",
            value=number(facts.silhouette(study.tree.root), 2),
        )
    if not isnan(cophenetic):
        yield tr(
            "The cophenetic correlation is {value}. At 1, the tree would reflect every distance "
            "between histories exactly.",
            value=number(cophenetic, 2),
        )
    measured = [study.typology.stability.get(node) for node in study.typology.pruning]
    if None in measured:
        yield tr(
            "Stability was not measured for every cluster. Check it in the Tree tab to add it."
        )
    else:
        yield tr(
            "Solid clusters: {solid} of {count}. A cluster is solid if it comes back, with a mean "
            "agreement of {least} or more, in trees built again from paths drawn at random.",
            solid=sum(value >= SOLID for value in measured if value is not None),
            count=len(measured),
            least=number(SOLID, 2),
        )
    yield tr(
        "A path follows one piece of ground, or one place, through its blocks from the first date "
        "to the last. Its history is what those blocks were."
    )
