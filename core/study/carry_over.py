"""Carrying a pruning, its names and its colours over to a new tree."""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..classes.codes import MISSING
from ..classes.nomenclature import Nomenclature
from ..clustering.tree import Pruning, Tree, cut_into
from .clustering import Clustering
from .settings import TreeSettings
from .study import Study
from .suggestion import suggest_typology
from .typology import Typology, coloured, grouped

_MATCH = 0.6
"""The weighted Jaccard index from which two nodes are one cluster."""


def carry_typology(
    earlier: Study,
    clustering: Clustering,
    nomenclature: Nomenclature,
    settings: TreeSettings,
    count: int | None = None,
) -> Typology:
    """Prune a new tree into `count` clusters or, with None, as much like `earlier` as it allows.

    A typology that was merely suggested is suggested anew, if its names then find their clusters.
    """
    old, tree = earlier.typology, clustering.tree
    matches = _match(earlier.clustering, clustering, {*old.pruning, *old.edits})
    new = (
        Typology(cut_into(tree, count))
        if count
        else suggest_typology(clustering, nomenclature, settings)
    )
    named = {matches[node] for node in old.edits if node in matches and node in old.pruning}
    if count is None and matches and (_was_shaped(earlier) or not named <= set(new.pruning)):
        new = Typology(_similar_pruning(earlier, tree, matches))
        for lead, nodes in old.members.items():
            if found := [matches[node] for node in nodes if matches.get(node) in new.pruning]:
                new = grouped(clustering, new, found, lead == old.others, matches.get(lead))
    edits = {new.lead(matches[node]): edit for node, edit in old.edits.items() if node in matches}
    kept = {to: old.colours[n] for n, to in matches.items() if n in old.colours and n != old.others}
    kept = {} if earlier.settings.from_format_1 else kept
    return coloured(clustering, nomenclature, replace(new, colours=kept, edits=edits))


def _was_shaped(study: Study) -> bool:
    """Tell whether the planner pruned or grouped. A format 1 study was first cut by silhouette."""
    if study.is_as_suggested:
        return False
    return not study.settings.from_format_1 or study.typology.pruning != cut_into(
        study.tree, study.clustering.suggested_count
    )


def _match(old: Clustering, new: Clustering, nodes: Iterable[int]) -> dict[int, int]:
    """Pair old nodes with new ones, best first, by the stories that both trees hold."""
    numbers: dict[Hashable, int] = {}
    old_keys, new_keys = (
        np.array([numbers.setdefault(key, len(numbers)) for key in _stories(each)])
        for each in (old, new)
    )
    shared = new.tree.weights * np.isin(new_keys, old_keys)
    sizes, found = new.tree.totals(shared), []
    for node in nodes:
        inside = np.zeros(len(numbers), bool)
        inside[old_keys[old.tree.items_under(node)]] = True
        common = new.tree.totals(shared * inside[new_keys])
        size = common[new.tree.root]
        if size > 0:
            jaccard = common / (sizes + size - common)
            found.append((float(jaccard.max()), node, int(jaccard.argmax())))
    matches: dict[int, int] = {}
    for score, node, best in sorted(found, reverse=True):
        if score >= _MATCH and best not in matches.values():
            matches[node] = best
    return matches


def _stories(clustering: Clustering) -> list[Hashable]:
    histories = clustering.histories
    if histories.series is not None:
        return [series.round(9).tobytes() for series in histories.series[clustering.members]]
    return [
        tuple(code for code, _ in groupby(c for c in histories.sequences[m] if c != MISSING))
        for m in clustering.members.tolist()
    ]


def _similar_pruning(earlier: Study, tree: Tree, matches: dict[int, int]) -> Pruning:
    """Keep the clusters that still match if the planner shaped or named them, else their number."""
    old = earlier.typology
    level = cut_into(tree, len(old.pruning))
    if not old.edits and not old.groups and old.pruning == cut_into(earlier.tree, len(old.pruning)):
        return level
    kept = {matches[node] for node in old.pruning if node in matches}
    above: set[int] = set()
    for node in kept:
        parent = tree.parent(node)
        while parent is not None and parent not in above:
            above.add(parent)
            parent = tree.parent(parent)
    pruning, waiting = [], [tree.root]
    while waiting:
        node = waiting.pop()
        if node in above:
            waiting.extend(reversed(tree.children(node)))
        else:
            pruning.append(node)
    return tuple(pruning) if len(old.pruning) / 2 <= len(pruning) <= 2 * len(old.pruning) else level
