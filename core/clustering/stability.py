"""Whether clusters come back when the paths are drawn again and the dissimilarity is nudged."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats
from ..common.progress import SILENT, Progress
from .comparison import Comparison
from .slots import Items, as_list
from .tree import Pruning, Tree, build_tree, clusters_of_items
from .weights import path_weight, sum_by

SOLID = 0.75
"""The mean Jaccard agreement from which a cluster is solid; below it, fragile."""

_FEWEST_DRAWS, _MAX_DRAWS = 300, 1_000_000


def stability(
    tree: Tree,
    pruning: Pruning,
    items: Items,
    comparison: Comparison,
    linkage: str = "average",
    progress: Progress = SILENT,
    rounds: int = 20,
    seed: int = 0,
) -> Floats:
    """Give each cluster's mean Jaccard agreement with its best match in trees built anew.

    Each round draws paths with replacement and perturbs the comparison. Any branch of the new
    tree may be the match, since a pruning's clusters lie at different depths. A cluster agrees by
    0 where nothing of it is drawn.
    """
    listed = as_list(items)
    form_of = comparison.forms(listed).of_item
    examples = np.unique(form_of, return_index=True)[1]
    clusters = clusters_of_items(tree, pruning)[examples]
    weights = sum_by(form_of, tree.weights)
    shares, draws = weights / weights.sum(), _draws(weights)
    chance = np.random.default_rng(seed)
    agreement, seen = np.zeros((2, len(pruning)))
    for index in range(rounds):
        counts = chance.multinomial(draws, shares)
        drawn = np.flatnonzero(counts)
        sample = [listed[item] for item in examples[drawn]]
        part = progress.part(index / rounds, (index + 1) / rounds)
        other = build_tree(sample, counts[drawn], comparison.perturbed(chance), linkage, part)
        for cluster in np.unique(clusters[drawn]):
            progress.check()
            agreement[cluster] += _best_jaccard(other, clusters[drawn] == cluster)
            seen[cluster] += 1
    # The chance of being drawn is known, so luck need not decide whether a rare cluster is solid.
    drawn_at_all = 1 - (1 - np.bincount(clusters, shares)) ** draws
    return drawn_at_all * agreement / np.maximum(seen, 1)


def _draws(weights: Floats) -> int:
    """Count the paths. Among hectares or astronomic counts, a middling history stands for one."""
    if path_weight(weights) and weights.sum() <= _MAX_DRAWS:
        return int(weights.sum())
    return round(np.clip(weights.sum() / np.median(weights), _FEWEST_DRAWS, _MAX_DRAWS))


def _best_jaccard(tree: Tree, members: Flags) -> float:
    shared, sizes = (_under_nodes(tree, w) for w in (tree.weights * members, tree.weights))
    return float((shared / (sizes + shared[tree.root] - shared)).max())


def _under_nodes(tree: Tree, counts: Floats) -> Floats:
    """Do what `Tree.totals` does by a running sum, which is faster, and exact for counts."""
    running = np.append(0, np.cumsum(np.bincount(tree.leaf_of, counts)[tree.order]))
    return running[tree.spans[:, 1]] - running[tree.spans[:, 0]]
