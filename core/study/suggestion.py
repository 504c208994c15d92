"""The first typology: the tree pruned into the kinds of change that a planner would name."""

from __future__ import annotations

import heapq

import numpy as np

from ..classes.nomenclature import Nomenclature
from ..clustering.tree import Pruning, Tree, cut_into, in_display_order
from ..common.arrays import Floats
from .clustering import Clustering
from .history_flows import flows_of
from .settings import TreeSettings
from .typology import Typology, grouped

MAX_KINDS = 8
MIN_SHARE = 0.02
"""A kind with less of the changed ground is among the other changes."""
_LAND_TAKE_PRIORITY = 3
"""Where there are too many kinds, a hectare that takes land counts this many times."""
_MAX_NODES = 24
"""So many lines fit the dock."""
_MAX_MISPLACED = 0.001


def suggest_typology(
    clustering: Clustering, nomenclature: Nomenclature, settings: TreeSettings
) -> Typology:
    """Split the most mixed node until each is of one flow, and group those of a flow.

    Flows do not speak for measures, timing or unchanged ground, nor where most of the change is
    too varied to name. The tree is then cut where its silhouette suggests.
    """
    tree, members = clustering.tree, clustering.members
    cut = Typology(cut_into(tree, clustering.suggested_count))
    if settings.measures or settings.timing or not clustering.encoded.changed[members].all():
        return cut
    flows = flows_of(clustering, nomenclature)
    shares = flows.shares(members, tree.weights)
    rank = shares * [_LAND_TAKE_PRIORITY if flow.takes_land else 1 for flow in flows.flows]
    kinds = [k for k in np.argsort(-rank, kind="stable").tolist() if shares[k] >= MIN_SHARE]
    if len(kinds) < np.count_nonzero(shares) or len(kinds) > MAX_KINDS:
        kinds = kinds[: MAX_KINDS - 1]
    column = np.full(len(shares), len(kinds))
    column[kinds] = np.arange(len(kinds))
    weights = np.eye(len(kinds) + 1)[column[flows.of_history[members]]] * tree.weights[:, None]
    totals = tree.totals(weights) / tree.weights.sum()
    pruning = _pure_nodes(tree, totals)
    nodes = np.array(pruning)
    kind = totals[nodes].argmax(axis=1)
    sizes = np.bincount(kind, totals[nodes].sum(axis=1), len(kinds) + 1)
    kind[sizes[kind] < MIN_SHARE] = len(kinds)
    if totals[nodes[kind == len(kinds)]].sum() > 0.5:
        return cut
    typology = Typology(pruning)
    for each in np.unique(kind).tolist():
        typology = grouped(clustering, typology, nodes[kind == each].tolist(), each == len(kinds))
    return typology


def _pure_nodes(tree: Tree, totals: Floats) -> Pruning:
    """Prune greedily by misclassification, then undo the splits that parted nothing."""
    misplaced = (totals.sum(axis=1) - totals.max(axis=1)).round(12)
    waiting = [(-misplaced[tree.root], tree.root)]
    while len(waiting) < _MAX_NODES and -sum(each for each, _ in waiting) > _MAX_MISPLACED:
        if not tree.children(waiting[0][1]):
            break
        for child in tree.children(heapq.heappop(waiting)[1]):
            heapq.heappush(waiting, (-misplaced[child], child))
    kind = {node: int(totals[node].argmax()) for _, node in waiting}
    for node in sorted({int(tree.parents[n]) for n in _ancestry(tree, kind)} - {-1}):
        first, second = tree.children(node)
        if first in kind and kind[first] == kind.get(second):
            kind[node] = kind.pop(first)
            del kind[second]
    return in_display_order(tree, np.array(list(kind)))


def _ancestry(tree: Tree, nodes: dict[int, int]) -> set[int]:
    found: set[int] = set()
    for node in nodes:
        while node >= 0 and node not in found:
            found.add(node)
            node = int(tree.parents[node])
    return found
