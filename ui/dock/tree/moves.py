"""What a click or a key does to a branch, and how a branch is described."""

from __future__ import annotations

from html import escape

from ....core.clustering.pruning import merge, split
from ....core.clustering.tree import Pruning
from ....core.common.i18n import percent, tr, trn
from ....core.study.cluster_names import significant
from ....core.study.settings import Weighting
from ....core.study.study import Study
from ....core.study.validation import stability_word
from ....core.study.wording import write_size
from ...dendrogram.chronology import tell_leaf
from .scene import Scene

_LONGEST_LINE = 240


def toggled(scene: Scene, node: int) -> Pruning:
    """Merge a branch that is above the cut, split any other, and set a leaf apart."""
    tree = scene.study.tree
    whole = scene.cluster_of(node) is None or not tree.children(node)
    return (merge if whole else split)(tree, scene.pruning, node)


def name_toggle(scene: Scene, node: int) -> str:
    """Say what `toggled` would do, or nothing if it would do nothing."""
    if scene.cluster_of(node) is None:
        return tr("Merge into one cluster")
    if scene.study.tree.children(node):
        return tr("Split in two")
    return "" if node in scene.pruning else tr("Make it a cluster")


def describe(scene: Scene, node: int, shares_by: Weighting) -> str:
    """Write a branch's tooltip."""
    study, tree = scene.study, scene.study.tree
    start, stop = tree.span(node)
    size = write_size(study.clustering.node_paths[node], study.clustering.node_hectares[node])
    story = tell_leaf(study, scene.main_leaf(node))
    lines = [study.name(node), f"{percent(study.share(node, shares_by))} · {size}"]
    if tree.children(node):
        lines += [
            trn(stop - start, "{n} chronology", "{n} chronologies"),
            tr("Commonest: {story}", story=story),
            tr("Its halves are {value} apart", value=significant(tree.height(node))),
        ]
    else:
        lines.append(story)
    lines += [_stability_line(study, node), tree.code(node)]
    name, *rest = (escape(_clipped(line)) for line in lines if line)
    return f"<b>{name}</b><br>" + "<br>".join(rest)


def _stability_line(study: Study, node: int) -> str:
    word = stability_word(study, node)
    return word and tr(
        "Stability: {word}, {agreement} agreement",
        word=word,
        agreement=percent(study.typology.stability[node]),
    )


def _clipped(line: str) -> str:
    return line if len(line) <= _LONGEST_LINE else line[:_LONGEST_LINE] + "…"
