"""Editing a pruning: splitting a cluster, or making one of a branch."""

from __future__ import annotations

import numpy as np

from .tree import Pruning, Tree, in_display_order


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
    return pruning[:first] + in_display_order(tree, np.array(pieces)) + pruning[stop:]
