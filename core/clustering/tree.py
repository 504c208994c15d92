"""The tree of histories: how it is built, and how its nodes are found and named."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import SILENT, Progress
from .comparison import Comparison
from .distances import Array, Key
from .leaves import LeafRows
from .limits import check_count, check_memory
from .linkage import LINKAGES, link, usual_memory
from .slots import Items
from .weights import checked_weights, sum_by

ROOT_CODE = "E"
_ROUNDING = 1e-12

Pruning = tuple[int, ...]
"""Nodes that cover each leaf once, in display order. They are the clusters."""


@dataclass(frozen=True, eq=False, repr=False)
class Tree:
    """A dendrogram. Nodes are numbered as in scipy: the leaves, then the merges by height."""

    leaves: tuple[Key, ...]
    """The key of each leaf: under SDTW, a chronology as a tuple of class codes."""
    linkage: Floats
    """scipy's linkage matrix over `leaves`."""
    leaf_of: Ints
    """The leaf of each item."""
    weights: Floats
    """The weight of each item."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "linkage", np.asarray(self.linkage, float).reshape(-1, 4))
        object.__setattr__(self, "leaf_of", np.asarray(self.leaf_of, np.int64))
        object.__setattr__(self, "weights", np.asarray(self.weights, float))

    def __repr__(self) -> str:
        return f"<Tree of {len(self.leaf_of)} items in {len(self.leaves)} leaves>"

    @property
    def root(self) -> int:
        """The last node, so there are `root + 1`."""
        return 2 * len(self.leaves) - 2

    def children(self, node: int) -> tuple[int, ...]:
        """Give `.1`, the heavier child or else the one with the first leaf, and then `.2`."""
        return self._children[node]

    def parent(self, node: int) -> int | None:
        """Give the node above, or None for the root."""
        return None if node == self.root else int(self.parents[node])

    def height(self, node: int) -> float:
        """Give the distance at which a node's children merge; 0 for a leaf."""
        return float(self.heights[node])

    def code(self, node: int) -> str:
        """Write the way from the root to a node, as `E.1.2`."""
        steps, above = [], int(node)
        while above not in self._codes:
            child, above = above, int(self.parents[above])
            steps.append(".1" if self._children[above][0] == child else ".2")
        return self._codes.setdefault(int(node), self._codes[above] + "".join(reversed(steps)))

    def node(self, code: str) -> int:
        """Find the node that has a code, or raise `KeyError`."""
        start, *steps = code.strip().upper().split(".")
        if start != ROOT_CODE:
            raise KeyError(code)
        node = self.root
        for step in steps:
            if step not in ("1", "2") or not self._children[node]:
                raise KeyError(code)
            node = self._children[node][step == "2"]
        return node

    def span(self, node: int) -> tuple[int, int]:
        """Give where a node's leaves start and stop in `order`."""
        start, stop = self.spans[node].tolist()
        return start, stop

    def leaves_under(self, node: int) -> Ints:
        """Give a node's leaves, in display order."""
        return self.order[slice(*self.span(node))]

    def items_under(self, node: int) -> Ints:
        """Give a node's items, in the display order of their leaves."""
        items, starts = self._items_in_order
        return items[slice(*starts[self.spans[node]])]

    def totals(self, value_per_item: ArrayLike) -> Floats:
        """Add up a number, or a row of numbers, over the items of every node."""
        values = np.asarray(value_per_item, float)
        per_leaf = np.zeros((len(self.leaves), *values.shape[1:]))
        np.add.at(per_leaf, self.leaf_of, values)
        return self._upwards(per_leaf)

    def cut(self, k: int) -> list[str]:
        """Cut into `k` clusters, or every leaf if fewer, and give each item's cluster code."""
        pruning = cut_into(self, k)
        codes = [self.code(node) for node in pruning]
        return [codes[cluster] for cluster in clusters_of_items(self, pruning).tolist()]

    @cached_property
    def order(self) -> Ints:
        """The leaves in display order: under each node, those of `.1` come first."""
        return np.argsort(self.spans[: len(self.leaves), 0])

    @cached_property
    def heights(self) -> Floats:
        """The height of every node."""
        return np.append(np.zeros(len(self.leaves)), self.linkage[:, 2])

    @cached_property
    def parents(self) -> Ints:
        """The parent of every node; -1 for the root."""
        parents = np.full(self.root + 1, -1, np.int64)
        parents[self._pairs] = np.arange(len(self.leaves), self.root + 1)[:, None]
        return parents

    @cached_property
    def spans(self) -> Ints:
        """The `span` of every node, a row each."""
        sizes = self._upwards(np.ones(len(self.leaves), np.int64)).tolist()
        starts = [0] * len(sizes)
        for node in range(self.root, len(self.leaves) - 1, -1):
            first, second = self._children[node]
            starts[first], starts[second] = starts[node], starts[node] + sizes[first]
        return np.column_stack([starts, np.add(starts, sizes)]).astype(np.int64)

    @cached_property
    def _pairs(self) -> Ints:
        return self.linkage[:, :2].astype(np.int64)

    @cached_property
    def _children(self) -> list[tuple[int, ...]]:
        weights = self._upwards(sum_by(self.leaf_of, self.weights))[self._pairs]
        lowest = list(range(len(self.leaves)))
        for a, b in zip(*self._pairs.T.tolist()):
            lowest.append(min(lowest[a], lowest[b]))
        tied = np.isclose(weights[:, 0], weights[:, 1], _ROUNDING, 0)
        swap = np.where(tied, np.diff(np.array(lowest)[self._pairs]).T < 0, np.diff(weights).T > 0)
        pairs = np.where(swap.T, self._pairs[:, ::-1], self._pairs)
        return [()] * len(self.leaves) + list(zip(*pairs.T.tolist()))

    @cached_property
    def _codes(self) -> dict[int, str]:
        return {self.root: ROOT_CODE}

    @cached_property
    def _items_in_order(self) -> tuple[Ints, Ints]:
        places = self.spans[self.leaf_of, 0]
        return np.argsort(places, kind="stable"), np.append(0, np.cumsum(np.bincount(places)))

    def _upwards(self, per_leaf: Array) -> Array:
        sums = per_leaf.tolist() if per_leaf.ndim == 1 else list(per_leaf)
        for a, b in zip(*self._pairs.T.tolist()):
            sums.append(sums[a] + sums[b])
        return np.array(sums)


def build_tree(
    items: Items,
    weights: ArrayLike | None,
    comparison: Comparison,
    linkage: str = "average",
    progress: Progress = SILENT,
) -> Tree:
    """Cluster weighted items, as plain linkage would cluster one row per unit of weight.

    Items at distance 0 share a leaf. Their order never changes the tree.
    """
    if linkage not in LINKAGES:
        raise StudyError(
            tr("There is no linkage called {name}.", name=linkage),
            tr("Choose one of these: {names}.", names=", ".join(LINKAGES)),
        )
    forms = comparison.forms(items)
    checked = checked_weights(weights, len(forms.of_item))
    check_count(len(forms))
    check_memory(usual_memory(len(forms.leaves)), len(forms))
    form_weights = sum_by(forms.of_item, checked)
    rows = LeafRows(forms, form_weights, linkage, progress.part(0, 0.4))
    leaf_weights = sum_by(forms.leaf_of, form_weights)
    matrix = link(rows, leaf_weights, linkage, progress.part(0.4 if rows.tabled else 0, 1))
    matrix[:, 2] /= rows.scale
    return Tree(forms.leaves, matrix, forms.leaf_of[forms.of_item], checked)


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
    return in_display_order(tree, np.flatnonzero(highest))


def clusters_of_leaves(tree: Tree, pruning: Pruning) -> Ints:
    """Give each leaf's cluster, as an index in the pruning."""
    spans = tree.spans[np.array(pruning, np.int64)]
    in_order = np.repeat(np.arange(len(pruning), dtype=np.int64), spans[:, 1] - spans[:, 0])
    return in_order[tree.spans[: len(tree.leaves), 0]]


def clusters_of_items(tree: Tree, pruning: Pruning) -> Ints:
    """Give each item's cluster, as an index in the pruning."""
    return clusters_of_leaves(tree, pruning)[tree.leaf_of]


def in_display_order(tree: Tree, nodes: Ints) -> Pruning:
    """Order nodes as their leaves lie in the dendrogram."""
    return tuple(nodes[np.argsort(tree.spans[nodes, 0])].tolist())
