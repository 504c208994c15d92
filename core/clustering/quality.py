"""How well a tree and its clusters fit the distances. Nothing here holds a table of them all."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import SILENT, Progress
from .comparison import Comparison
from .distances import Array, UniqueSequences, in_blocks
from .slots import Items
from .tree import Pruning, Tree, clusters_of_items, cut_into, highest_of
from .weights import path_weight, sum_by

_MAX_CLUSTERS_PLOTTED = 20
_FEWEST_ROWS_PLOTTED, _MAX_ROWS_PLOTTED = 300, 2000
_CELLS_PLOTTED = 500_000
_SUGGESTED_COUNTS = range(4, 11)
_NEARLY_AS_GOOD = 0.05


@dataclass(frozen=True, eq=False)
class Assessment:
    """A pruning's quality, as if each unit of weight were a row of its own."""

    silhouettes: Floats
    """Per item, from -1 (nearer another cluster) through 0 (borderline) to 1 (typical)."""
    prototypes: Ints
    """Per cluster, the item of least weighted distance to the others."""
    cophenetic: float
    """The correlation of distances with heights in the tree; NaN where either never varies."""


def silhouette_curve(
    tree: Tree, items: Items, comparison: Comparison, progress: Progress = SILENT
) -> dict[int, float]:
    """Give the weighted mean silhouette of each cut into 2 to 20 clusters.

    Past 2,000 distinct histories, or as few as 300 long ones, the mean is over that many, drawn
    evenly along the tree by weight; each is still measured against all the others.
    """
    finest = cut_into(tree, _MAX_CLUSTERS_PLOTTED)
    if len(finest) < 2:
        return {}
    line = _Line(tree, comparison.forms(items))
    distances = line.forms.against(line.order, min(len(line.order), _MAX_ROWS_PLOTTED), progress)
    affordable = max(int(_CELLS_PLOTTED / distances.cells), _FEWEST_ROWS_PLOTTED)
    rows, shares = _spread_sample(line.shares, min(affordable, _MAX_ROWS_PLOTTED))
    starts = line.starts(finest)

    def add_up(block: slice) -> Floats:
        found = distances.rows(line.order[rows[block]])
        return np.add.reduceat(found * line.shares, starts, axis=1)

    sums = np.concatenate(in_blocks(distances, len(rows), add_up, progress))
    curve = {}
    for k in range(2, len(finest) + 1):
        coarse = line.starts(cut_into(tree, k))
        merged = np.add.reduceat(sums, np.searchsorted(starts, coarse), axis=1)
        curve[k] = float((line.silhouettes(rows, coarse, merged)[0] * shares).sum())
    return curve


def suggest_count(curve: Mapping[int, float], leaf_count: int) -> int:
    """Take the fewest clusters from 4 to 10 whose silhouette is within 0.05 of their best.

    The best overall is no guide, since silhouette keeps rising to the last leaf.
    """
    scores = {k: curve[k] for k in _SUGGESTED_COUNTS if k in curve}
    if not scores:
        return min(leaf_count, _SUGGESTED_COUNTS[0])
    return min(k for k in scores if scores[k] >= max(scores.values()) - _NEARLY_AS_GOOD)


def assess(
    tree: Tree, pruning: Pruning, items: Items, comparison: Comparison, progress: Progress = SILENT
) -> Assessment:
    """Find silhouettes, prototypes and the cophenetic correlation in one pass over all pairs."""
    line = _Line(tree, comparison.forms(items))
    count = len(line.order)
    distances = line.forms.against(line.order, count, progress)
    starts, steps = line.starts(pruning), line.steps()

    def measure(block: slice) -> Floats:
        rows = np.arange(block.start, block.stop)
        found = distances.rows(line.order[block])
        sums = np.add.reduceat(found * line.shares, starts, axis=1)
        moments = [
            _moments(found[r - block.start, r + 1 :], steps[r:], line.shares[r + 1 :]) for r in rows
        ]
        return np.column_stack([*line.silhouettes(rows, starts, sums), moments])

    results = np.concatenate(in_blocks(distances, count, measure, progress))
    places = np.argsort(line.order)[line.forms.of_item]
    pairs = (1 - line.unit) / 2
    return Assessment(
        results[places, 0],
        _prototypes(tree, pruning, results[places, 1], line.forms.of_item),
        _correlation((results[:, 2:] * line.shares[:, None]).sum(axis=0), pairs),
    )


def inconsistency(tree: Tree) -> Floats:
    """Give each node's z-score among its own height and its children's, as scipy at depth 2.

    It is 0 for leaves, and never passes 2/√3, about 1.155.
    """
    from scipy.cluster.hierarchy import inconsistent

    merges = inconsistent(tree.linkage, 2)[:, 3] if len(tree.linkage) else []
    return np.append(np.zeros(len(tree.leaves)), merges)


def cut_by_inconsistency(tree: Tree, threshold: float) -> Pruning:
    """Keep whole the largest branches in which no merge is more inconsistent than `threshold`."""
    whole = (inconsistency(tree) <= threshold).tolist()
    for node in range(tree.root + 1):
        children = tree.children(node)
        whole[node] = not children or (whole[node] and all(whole[child] for child in children))
    return highest_of(tree, np.array(whole))


class _Line:
    """The forms in display order, where each cluster is a stretch, with their shares of weight."""

    def __init__(self, tree: Tree, forms: UniqueSequences) -> None:
        self._tree = tree
        self.forms = forms
        places = np.empty(len(forms), np.int64)
        places[forms.of_item] = tree.spans[tree.leaf_of, 0]
        self.order = np.argsort(places, kind="stable")
        self._places = places[self.order]
        weights = sum_by(forms.of_item, tree.weights)[self.order]
        self.shares = weights / weights.sum()
        self.unit = path_weight(tree.weights) / weights.sum()

    def starts(self, pruning: Pruning) -> Ints:
        return np.searchsorted(self._places, self._tree.spans[list(pruning), 0])

    def steps(self) -> Floats:
        """Give the height at which each form meets the next."""
        tree, steps = self._tree, np.zeros(len(self.order) - 1)
        seconds = [tree.children(node)[1] for node in range(len(tree.leaves), tree.root + 1)]
        steps[self.starts(tuple(seconds)) - 1] = tree.linkage[:, 2]
        return steps

    def silhouettes(self, rows: Ints, starts: Ints, sums: Floats) -> tuple[Floats, Floats]:
        """From rows' weighted sums by cluster, give their silhouettes and sums within their own."""
        sizes = np.add.reduceat(self.shares, starts)
        own = np.searchsorted(starts, rows, "right") - 1
        cell = np.arange(len(rows)), own
        means = sums / sizes
        means[cell] = np.inf
        with np.errstate(invalid="ignore", divide="ignore"):
            inside, outside = sums[cell] / (sizes[own] - self.unit), means.min(axis=1)
            values = (outside - inside) / np.maximum(inside, outside)
        return np.nan_to_num(values), sums[cell]


def _spread_sample(shares: Floats, size: int) -> tuple[Ints, Floats]:
    """Pick rows at even steps of weight, and give the share that each stands for."""
    if len(shares) <= size:
        return np.arange(len(shares)), shares
    marks = (np.arange(size) + 0.5) / size
    rows, hits = np.unique(np.searchsorted(np.cumsum(shares), marks), return_counts=True)
    return rows, hits / size


def _moments(distances: Array, steps: Floats, shares: Floats) -> list[float]:
    """Give the weighted sums of d, d², h, h² and dh from one form to those after it."""
    heights = np.maximum.accumulate(steps)
    by_distance, by_height = distances * shares, heights * shares
    products = (by_distance, distances), (by_height, heights), (by_distance, heights)
    squares, square_heights, mixed = (np.einsum("i,i", *pair) for pair in products)
    return [by_distance.sum(), squares, by_height.sum(), square_heights, mixed]


def _correlation(moments: Floats, pairs: float) -> float:
    with np.errstate(invalid="ignore", divide="ignore"):
        d, dd, h, hh, dh = moments / pairs
    if not min(dd - d * d - 1e-12 * dd, hh - h * h - 1e-12 * hh) > 0:
        return float("nan")
    return float(np.clip((dh - d * h) / np.sqrt((dd - d * d) * (hh - h * h)), -1, 1))


def _prototypes(tree: Tree, pruning: Pruning, sums: Floats, form_of: Ints) -> Ints:
    """Take each cluster's most central item; among equals the heaviest, then the first form."""
    clusters = clusters_of_items(tree, pruning)
    least = np.full(len(pruning), np.inf)
    np.minimum.at(least, clusters, sums)
    further = sums > least[clusters] * (1 + 1e-12)
    order = np.lexsort([form_of, -tree.weights, further, clusters])
    return order[np.searchsorted(clusters[order], np.arange(len(pruning)))]
