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
from .study import Study
from .typology import Typology, start_typology

_MATCH = 0.6
"""The weighted Jaccard index from which two nodes are one cluster."""


def carry_typology(
    earlier: Study, clustering: Clustering, nomenclature: Nomenclature, count: int | None = None
) -> Typology:
    """Prune a new tree into `count` clusters or, with None, as much like `earlier` as it allows."""
    old, tree = earlier.typology, clustering.tree
    matches = _match(earlier.clustering, clustering, {*old.pruning, *old.edits})
    if count is None and matches:
        pruning = _similar_pruning(earlier, tree, matches)
    else:
        pruning = cut_into(tree, count or clustering.suggested_count)
    edits = {matches[node]: edit for node, edit in old.edits.items() if node in matches}
    kept = {new: old.colours[node] for node, new in matches.items() if node in old.colours}
    return replace(start_typology(clustering, nomenclature, pruning, kept), edits=edits)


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
    if not old.edits and old.pruning == cut_into(earlier.tree, len(old.pruning)):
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
