"""The pruned tree, and how far its clusters can be trusted."""

from __future__ import annotations

from collections.abc import Iterator
from math import isnan

from ....core.clustering.stability import SOLID
from ....core.common.i18n import number, percent, tr
from ....core.study.validation import mean_silhouette, stability_figure, stability_word
from ....core.study.wording import describe_scope
from ..content import Bullets, Element, Figure, Heading, Paragraph
from ..drawings import tree_band, tree_height
from ..facts import Facts
from ..grids import Row, TextTable, figure
from ..page import Band
from ..typeset import SMALL, text_width

_NAME_ROOM, _TWO_LINES = 70.0, 9.0
"""The width that a name gets in the tree, and the height that lets a long one wrap."""
_WHOLE_PAGE = 200.0


def write_tree(facts: Facts) -> Iterator[Element]:
    study = facts.study
    if len(study.typology.pruning) < 2 or not study.has_changed:
        return
    wanted = tree_height(study)
    if max(text_width(cluster.name, SMALL) for cluster in study.clusters) > _NAME_ROOM:
        wanted = max(wanted, len(study.typology.pruning) * _TWO_LINES)

    def tree(width: float, room: float) -> Band:
        return tree_band(study, (width, min(wanted, room)), facts.by)

    title = tr("The tree of histories")
    yield Heading(title, 1)
    words = tr(
        "A history is what one place was at each date. Histories that are alike share a branch. A "
        "cluster, or kind of change, is one branch or several."
    )
    yield Paragraph(f"{words} {describe_scope(study, facts.by)}", introduces=True)
    yield Figure(title, tree, (min(wanted, _WHOLE_PAGE), 400))
    yield Heading(tr("The clusters in figures"))
    yield _clusters_table(facts)
    yield Heading(tr("How far to trust the clusters"))
    yield Bullets(list(_quality(facts)))


def _clusters_table(facts: Facts) -> TextTable:
    study, rows = facts.study, []
    for cluster in study.clusters:
        others = len(cluster.nodes) - 1
        cells = {
            tr("Code"): cluster.code + (f" +{others}" if others else ""),
            tr("Name"): cluster.name,
        }
        if study.histories.series is None:
            cells[tr("Main period")] = study.main_period(cluster.node) or "–"
        words = len(cells)
        if facts.has_ground:
            cells[tr("Hectares")] = figure(cluster.hectares)
        else:
            cells[tr("Lines")] = number(cluster.paths)
        cells[tr("Share")] = percent(study.share(cluster.nodes, facts.by))
        cells[tr("Silhouette")] = number(mean_silhouette(study, facts.assessment, cluster.node), 2)
        word = "" if others else stability_word(study, cluster.node)
        cells[tr("Stability")] = f"{word} {stability_figure(study, cluster.node)}" if word else "–"
        rows.append(Row(list(cells.values()), colour=cluster.colour))
    return TextTable(list(cells), rows, words).without_empty_columns()


def _quality(facts: Facts) -> Iterator[str]:
    study, cophenetic = facts.study, facts.assessment.cophenetic
    yield tr(
        "The mean silhouette is {value}. It is near 1 where histories are much closer to their "
        "own cluster than to any other, and near 0 or below where they could be in another.",
        value=number(mean_silhouette(study, facts.assessment, study.tree.root), 2),
    )
    if not isnan(cophenetic):
        yield tr(
            "The cophenetic correlation is {value}. At 1, the tree would reflect every distance "
            "between histories exactly.",
            value=number(cophenetic, 2),
        )
    if set(study.typology.pruning) & set(study.typology.stability):
        yield tr(
            "A branch is reliable if it comes back, with a mean agreement of {least} or more, in "
            "trees built again from places drawn at random.",
            least=number(SOLID, 2),
        )
