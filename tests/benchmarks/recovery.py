"""Finding planted kinds of history.

Each of 20 generated towns has 600 paths of six kinds, with changes at random dates and 5% of the
labels wrong. Every distance is followed by the same average linkage.
"""

import numpy as np
from measure import Row
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score

from support import naive
from support.sequences import KINDS, marked_pairs, planted_town, random_dissimilarity
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering import Symbolic, cluster_sequences
from urban_fabric.core.clustering.quality import silhouette_curve, suggest_count
from urban_fabric.core.clustering.teaching import teach, unmet
from urban_fabric.core.clustering.transfer import UNLIKE, assign
from urban_fabric.core.clustering.tree import clusters_of_items, cut_into

SEEDS = range(20)
COUNTS = (len(KINDS), 2 * len(KINDS))
OTHERS = {
    "optimal matching": (naive.optimal_matching, TABLE_2, 2),
    "Hamming": (naive.hamming,),
}


def rows():
    towns = [planted_town(seed) for seed in SEEDS]
    trees = [cluster_sequences(sequences) for sequences, _ in towns]
    others = {name: [other_tree(s, *how) for s, _ in towns] for name, how in OTHERS.items()}
    for k in COUNTS:
        ours = rand_index(towns, [tree.cut(k) for tree in trees])
        for name, linkages in others.items():
            cuts = [hierarchy.cut_tree(linkage, k).ravel() for linkage in linkages]
            peer = f"{name}: {rand_index(towns, cuts)}"
            yield Row(f"Adjusted Rand index, {k} clusters", ours, peer)

    counts = [suggested(tree, sequences) for tree, (sequences, _) in zip(trees, towns)]
    cuts = [tree.cut(k) for tree, k in zip(trees, counts)]
    yield Row("Adjusted Rand index, the suggested cut", rand_index(towns, cuts))

    shares = [reused(*given) for given in zip(trees, counts, towns, [*towns[1:], towns[0]])]
    yield Row("Agreement of a reused typology", spread(shares), goal="0.90", met=min(shares) >= 0.9)

    before, after = np.transpose([taught(seed) for seed in SEEDS])
    peer = f"before: {spread(before)}"
    better = f"better for {np.sum(after > before)} of {len(SEEDS)}"
    yield Row("Unseen pairs respected after teaching with 30", spread(after), peer, better)


def other_tree(sequences, *distance):
    distinct = {sequence: index for index, sequence in enumerate(set(sequences))}
    paths = [distinct[sequence] for sequence in sequences]
    table = naive.matrix(distinct, *distance)[np.ix_(paths, paths)]
    return hierarchy.linkage(squareform(table), "average")


def suggested(tree, sequences):
    return suggest_count(silhouette_curve(tree, sequences, Symbolic()), len(tree.leaves))


def reused(tree, count, known, new):
    """Name each cluster after its commonest kind, and see how often the name fits elsewhere."""
    clusters = clusters_of_items(tree, cut_into(tree, count))
    names = np.array([np.bincount(known[1][clusters == c]).argmax() for c in range(count)])
    found = assign(known[0], None, clusters, new[0], Symbolic())
    return np.mean((found != UNLIKE) & (names[found] == new[1]))


def taught(seed):
    pairs = marked_pairs(seed, 430, random_dissimilarity(seed))
    return [1 - len(unmet(t, pairs[30:])) / 400 for t in (TABLE_2, teach(TABLE_2, pairs[:30]))]


def rand_index(towns, cuts):
    return spread([adjusted_rand_score(kinds, cut) for (_, kinds), cut in zip(towns, cuts)])


def spread(values):
    return f"{np.mean(values):.2f} ({min(values):.2f} to {max(values):.2f})"
