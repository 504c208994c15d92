"""Carrying a pruning, its names and its colours over to a new tree."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

import numpy as np

from ..classes.codes import MISSING
from ..classes.nomenclature import Nomenclature
from ..clustering.tree import Pruning, Tree, cut_into
from ..common.arrays import Floats
from .clustering import Clustering
from .settings import TreeSettings
from .study import Study
from .suggestion import suggest_typology
from .typology import Typology, coloured, grouped

_MATCH = 0.6
"""The weighted Jaccard index from which two nodes are one cluster."""
_LOOSE_MATCH = 0.3
"""The same where the method has changed, and a cluster may have become several."""


def carry_typology(
    earlier: Study,
    clustering: Clustering,
    nomenclature: Nomenclature,
    settings: TreeSettings,
    count: int | None = None,
) -> Typology:
    """Prune a new tree into `count` clusters or, with None, as much like `earlier` as it allows.

    A typology that was merely suggested is suggested anew, if its names then find their clusters.
    So is one of format 1, whose tree was mostly of unchanged ground.
    """
    old, tree, is_old = earlier.typology, clustering.tree, earlier.settings.from_format_1
    is_renewed = is_old and settings.only_changed and not earlier.settings.tree.only_changed
    overlap = _Overlap(earlier.clustering, clustering)
    if count:
        new = Typology(cut_into(tree, count))
    else:
        new = suggest_typology(clustering, nomenclature, settings)
    named = {lead: nodes for lead, nodes in old.members.items() if lead in old.edits}
    matches = overlap.nodes({*old.pruning, *old.edits})
    is_kept = earlier.is_as_suggested and len(overlap.clusters(named, new, _MATCH)) == len(named)
    if count is None and matches and not (is_kept or is_renewed):
        new = Typology(_similar_pruning(earlier, tree, matches))
        for lead, nodes in old.members.items():
            if found := [matches[node] for node in nodes if matches.get(node) in new.pruning]:
                new = grouped(clustering, new, found, lead == old.others, matches.get(lead))
    heirs = overlap.clusters(named, new, _LOOSE_MATCH if is_renewed else _MATCH)
    others = {n: new.lead(matches[n]) for n in old.edits if n in matches and n not in heirs}
    edits = {to: old.edits[node] for node, to in (*others.items(), *heirs.items())}
    kept = {to: old.colours[n] for n, to in matches.items() if n in old.colours and n != old.others}
    new = replace(new, colours={} if is_renewed else kept, edits=edits)
    return coloured(clustering, nomenclature, new)


class _Overlap:
    """Compares parts of two trees by the stories that both hold, weighted as in the new one."""

    def __init__(self, old: Clustering, new: Clustering) -> None:
        numbers: dict[Hashable, int] = {}
        self._old_keys, self._new_keys = (
            np.array([numbers.setdefault(key, len(numbers)) for key in _stories(each)])
            for each in (old, new)
        )
        self._old, self._new = old.tree, new.tree
        self._shared = new.tree.weights * np.isin(self._new_keys, self._old_keys)
        self._sizes = new.tree.totals(self._shared)

    def nodes(self, nodes: Iterable[int]) -> dict[int, int]:
        """Pair old nodes with any new ones."""
        found = []
        for node in nodes:
            common = self._common((node,))
            jaccard = _jaccard(common, self._sizes, common[-1])
            found.append((float(jaccard.max()), node, int(jaccard.argmax())))
        return _paired(found, _MATCH)

    def clusters(
        self, old: Mapping[int, Sequence[int]], new: Typology, least: float
    ) -> dict[int, int]:
        """Pair the leads of some old clusters with those of a new typology."""
        found = []
        for lead, nodes in old.items():
            common = self._common(nodes)
            for other, own in new.members.items():
                shared, size = (np.take(totals, own).sum() for totals in (common, self._sizes))
                found.append((float(_jaccard(shared, size, common[-1])), lead, other))
        return _paired(found, least)

    def _common(self, nodes: Sequence[int]) -> Floats:
        items = np.concatenate([self._old.items_under(node) for node in nodes])
        return self._new.totals(self._shared * np.isin(self._new_keys, self._old_keys[items]))


def _jaccard(common: Floats, sizes: Floats, size: float) -> Floats:
    return common / np.maximum(sizes + size - common, 1e-12)


def _paired(scored: Iterable[tuple[float, int, int]], least: float) -> dict[int, int]:
    """Match greedily, the best score first."""
    pairs: dict[int, int] = {}
    for score, old, new in sorted(scored, reverse=True):
        if score >= least and old not in pairs and new not in pairs.values():
            pairs[old] = new
    return pairs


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
