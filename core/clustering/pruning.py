"""Prunings: sets of nodes that cover each leaf once, and so are the clusters."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from ..arrays import Flags, Ints
from ..errors import StudyError
from ..words import tr

if TYPE_CHECKING:
    from .tree import Tree

Pruning = tuple[int, ...]
"""Nodes in display order."""


def cut_into(tree: Tree, k: int) -> Pruning:
    """Undo the highest merges until there are exactly `k` clusters, or every leaf if fewer."""
    if k < 1:
        raise StudyError(
            tr("A tree cannot be cut into {count} clusters.", count=k),
            tr("Ask for one cluster or more."),
        )
    lowest_undone = max(tree.root + 2 - k, len(tree.leaves))
    return highest_of(tree, np.arange(tree.root + 1) < lowest_undone)


def highest_of(tree: Tree, whole: Flags) -> Pruning:
    """Give the highest nodes that may stay whole. All below such a node must be flagged too."""
    highest = whole & ~whole[tree.parents]
    highest[tree.root] = whole[tree.root]
    return _in_display_order(tree, np.flatnonzero(highest))


def split(tree: Tree, pruning: Pruning, node: int) -> Pruning:
    """Make clusters of a node's children, opening the cluster that holds it as far as needed."""
    for child in tree.children(node):
        pruning = merge(tree, pruning, child)
    return pruning


def merge(tree: Tree, pruning: Pruning, node: int) -> Pruning:
    """Make one cluster of a node, whether it lies above clusters or inside one."""
    nodes = np.array(pruning, np.int64)
    first, stop = np.searchsorted(tree.spans[nodes, 0], tree.span(node), "left").tolist()
    if first == len(pruning) or tree.span(pruning[first])[0] > tree.span(node)[0]:
        first -= 1
    # A node is numbered after everything below it, so the walk up ends at the cluster around it.
    pieces, above = [node], node
    while above < pruning[first]:
        child, above = above, int(tree.parents[above])
        pieces += [sibling for sibling in tree.children(above) if sibling != child]
    return pruning[:first] + _in_display_order(tree, np.array(pieces)) + pruning[stop:]


def clusters_of_leaves(tree: Tree, pruning: Pruning) -> Ints:
    """Give each leaf's cluster, as an index in the pruning."""
    spans = tree.spans[np.array(pruning, np.int64)]
    in_order = np.repeat(np.arange(len(pruning), dtype=np.int64), spans[:, 1] - spans[:, 0])
    return in_order[tree.spans[: len(tree.leaves), 0]]


def clusters_of_items(tree: Tree, pruning: Pruning) -> Ints:
    """Give each item's cluster, as an index in the pruning."""
    return clusters_of_leaves(tree, pruning)[tree.leaf_of]


def _in_display_order(tree: Tree, nodes: Ints) -> Pruning:
    return tuple(nodes[np.argsort(tree.spans[nodes, 0])].tolist())
