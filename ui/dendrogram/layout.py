"""Which nodes are drawn, and on which line. The root is at the left and the leaves at the right.

Each line ends in a leaf or in a wedge that stands for a folded branch, so the cost of painting
follows the size of the window and not that of the tree.
"""

from __future__ import annotations

from collections.abc import Container
from dataclasses import dataclass

import numpy as np

from ...core.clustering.tree import Pruning, Tree, clusters_of_leaves
from ...core.common.arrays import Flags, Floats, Ints

ABOVE_CUT = -1


@dataclass(frozen=True, eq=False)
class Layout:
    """Positions count lines from the top. `y`, `top`, `bottom` and `cluster` are by node."""

    tree: Tree
    nodes: Ints
    """The nodes that are drawn, children before parents."""
    ends: Ints
    """The leaves and folded branches, from top to bottom."""
    unfolded: Flags
    y: Floats
    top: Floats
    bottom: Floats
    cluster: Ints
    """An index in the pruning, or `ABOVE_CUT`."""

    @property
    def root(self) -> int:
        return int(self.nodes[-1])

    @property
    def lines(self) -> int:
        return int(self.bottom[self.root])

    def end_holding(self, place: int) -> int:
        """Find the leaf or wedge at a place in the tree's order of leaves."""
        starts = self.tree.spans[self.ends, 0]
        return int(self.ends[np.searchsorted(starts, place, "right") - 1])

    def drawn_for(self, node: int) -> int:
        """Give the node itself if it is drawn, or else the wedge that it is folded into."""
        return max(node, self.end_holding(self.tree.span(node)[0]))

    def holding(self, line: float) -> Ints:
        """List the nodes whose lines include this one, from the lowest to the root."""
        return self.nodes[(self.top[self.nodes] <= line) & (line < self.bottom[self.nodes])]


def unfolding_order(tree: Tree, weights: Floats) -> Ints:
    """Rank the merges so that heavy, varied branches unfold first, and none before its parent."""
    merges = np.arange(tree.root, len(tree.leaves) - 1, -1)
    return merges[np.argsort(-(weights * tree.heights)[merges], kind="stable")]


def lay_out(
    tree: Tree,
    pruning: Pruning,
    order: Ints,
    count: int,
    titled: Container[int] = (),
    root: int | None = None,
) -> Layout:
    """Show every cluster, then unfold merges in `order` until there are `count` ends.

    The nodes of the pruning that are `titled` start with a line left free for their name.
    """
    root = tree.root if root is None else root
    starts, stops = tree.spans.T
    in_order = clusters_of_leaves(tree, pruning)[tree.order]
    cluster = np.where(in_order[starts] == in_order[stops - 1], in_order[starts], ABOVE_CUT)
    inside = (starts >= starts[root]) & (stops <= stops[root])
    unfolded = inside & (cluster == ABOVE_CUT)
    spare = max(count - 1 - np.count_nonzero(unfolded), 0)
    unfolded[order[(inside & ~unfolded)[order]][:spare]] = True
    nodes = np.append(np.flatnonzero(unfolded[tree.parents[:root]]), root)
    ends = nodes[~unfolded[nodes]]
    ends = ends[np.argsort(starts[ends])]
    has_title = np.array([node in titled for node in pruning], np.int64)
    titles = has_title[cluster[ends]] * (np.diff(cluster[ends], prepend=ABOVE_CUT) != 0)
    lines = np.arange(len(ends)) + np.cumsum(titles)
    y, top, bottom = np.full((3, tree.root + 1), np.nan)
    top[nodes] = lines[np.searchsorted(starts[ends], starts[nodes])]
    bottom[nodes] = lines[np.searchsorted(starts[ends], stops[nodes]) - 1] + 1
    whole = np.append(np.flatnonzero(unfolded & (cluster == ABOVE_CUT)), pruning)
    top[whole] -= has_title[in_order[starts[whole]]]
    middles = dict(zip(ends.tolist(), (lines + 0.5).tolist()))
    for node in np.flatnonzero(unfolded).tolist():
        first, second = tree.children(node)
        middles[node] = (middles[first] + middles[second]) / 2
    y[list(middles)] = list(middles.values())
    return Layout(tree, nodes, ends, unfolded, y, top, bottom, cluster)


def spread_heights(
    tree: Tree, merges: Ints, width: float, gaps: Floats, power: float = 1.0
) -> Floats:
    """Give each node's distance from the root, which is the first of `merges`.

    It follows the height, but `merges`, from the highest down, stay about `gaps` apart: ties are
    everywhere, and a cut must fit between them. A `power` under 1 widens the low branches.
    """
    highest = tree.heights[merges[0]] if len(merges) else 0
    across = width * (1 - (tree.heights / (highest or 1)) ** power)
    if len(merges):
        steps, last = np.cumsum(gaps) - gaps, merges[-1]
        spaced = np.maximum.accumulate(across[merges] - steps) + steps
        across[:last] = np.interp(across[:last], (across[last], width), (spaced[-1], width))
        across[merges] = spaced
        across = np.maximum.accumulate(across[::-1])[::-1]
        across *= min(1, width / (across[last] + gaps[-1]))
    across[: len(tree.leaves)] = width
    return across


def level_of(tree: Tree, pruning: Pruning) -> int:
    """Find the straight cut, as its number of clusters, that crosses most of these clusters."""
    nodes = np.array(pruning)
    parents = np.where(nodes == tree.root, tree.root + 1, tree.parents[nodes])
    crossed = (nodes < parents[:, None]) & (parents[:, None] <= parents)
    return int(tree.root + 2 - parents[np.lexsort([parents, crossed.sum(axis=1)])[-1]])
