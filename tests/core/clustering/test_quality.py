import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from support.sequences import chain_tree, random_dissimilarity, random_sequences
from urban_fabric.core.clustering import Symbolic, build_tree, distance_matrix, quality
from urban_fabric.core.clustering.quality import (
    assess,
    cut_by_inconsistency,
    inconsistency,
    silhouette_curve,
    suggest_count,
)
from urban_fabric.core.clustering.tree import clusters_of_items, clusters_of_leaves, cut_into

SEQUENCES = random_sequences(0, 90, (2, 6), stay=0.7)
SEQUENCES += SEQUENCES[:5]
WEIGHTS = np.random.default_rng(0).integers(1, 4, len(SEQUENCES))
COMPARISON = Symbolic(random_dissimilarity(0, decimals=1))
TREE = build_tree(SEQUENCES, WEIGHTS, COMPARISON)
DISTANCES = distance_matrix(SEQUENCES, COMPARISON.dissimilarity)
PATHS = np.repeat(np.arange(len(SEQUENCES)), WEIGHTS)
BETWEEN_PATHS = DISTANCES[np.ix_(PATHS, PATHS)]


def scikit_silhouettes(k):
    labels = clusters_of_items(TREE, cut_into(TREE, k))[PATHS]
    return silhouette_samples(BETWEEN_PATHS, labels, metric="precomputed")


@pytest.mark.parametrize("k", [2, 7, 50, 1000])
def test_silhouettes_equal_scikit_learns_on_one_row_per_path(k):
    found = assess(TREE, cut_into(TREE, k), SEQUENCES, COMPARISON).silhouettes
    np.testing.assert_allclose(found[PATHS], scikit_silhouettes(k), atol=1e-12)


def test_the_curve_is_the_mean_silhouette_of_each_cut():
    expected = {k: scikit_silhouettes(k).mean() for k in range(2, 21)}
    assert silhouette_curve(TREE, SEQUENCES, COMPARISON) == pytest.approx(expected)


def test_the_curve_of_a_large_study_is_close_to_the_exact_one(monkeypatch):
    sequences = random_sequences(1, 3000, stay=0.6)
    weights = np.random.default_rng(0).zipf(2, 3000)
    tree = build_tree(sequences, weights, Symbolic())
    estimate = silhouette_curve(tree, sequences, Symbolic())
    monkeypatch.setattr(quality, "_MAX_ROWS_PLOTTED", 3000)
    assert estimate == pytest.approx(silhouette_curve(tree, sequences, Symbolic()), abs=0.005)


def test_the_unit_of_area_does_not_change_silhouettes():
    trees = [build_tree(SEQUENCES, WEIGHTS * unit, COMPARISON) for unit in (1 / 64, 1 / 2)]
    small, large = (silhouette_curve(tree, SEQUENCES, COMPARISON) for tree in trees)
    assert small == pytest.approx(large)


def test_the_suggestion_is_the_fewest_clusters_that_are_nearly_best():
    curve = {2: 0.9, 3: 0.9, 4: 0.5, 5: 0.6, 6: 0.66, 7: 0.7, 8: 0.69, 11: 0.99}
    assert suggest_count(curve, 50) == 6
    assert suggest_count({2: 0.9, 3: 0.1}, 3) == 3
    assert suggest_count({}, 1) == 1


def test_a_prototype_is_its_clusters_weighted_medoid():
    pruning = cut_into(TREE, 8)
    for node, item in zip(pruning, assess(TREE, pruning, SEQUENCES, COMPARISON).prototypes):
        members = TREE.items_under(node)
        sums = DISTANCES[:, members] @ WEIGHTS[members]
        assert item in members
        assert sums[item] == pytest.approx(sums[members].min())


def test_the_cophenetic_correlation_equals_scipys_on_one_row_per_path():
    leaves = TREE.leaf_of[PATHS]
    heights = squareform(hierarchy.cophenet(TREE.linkage))[np.ix_(leaves, leaves)]
    expected = np.corrcoef(squareform(heights), squareform(BETWEEN_PATHS))[0, 1]
    assert assess(TREE, (TREE.root,), SEQUENCES, COMPARISON).cophenetic == pytest.approx(expected)

    tree = build_tree(TREE.leaves, None, COMPARISON)
    distances = squareform(distance_matrix(tree.leaves, COMPARISON.dissimilarity))
    found = assess(tree, cut_into(tree, 3), TREE.leaves, COMPARISON).cophenetic
    assert found == pytest.approx(hierarchy.cophenet(tree.linkage, distances)[0])


@pytest.mark.parametrize("threshold", [0, 0.5, 0.8, 1.0, 1.1, 1.2])
def test_inconsistency_and_its_cut_equal_scipys(threshold):
    merges = inconsistency(TREE)[len(TREE.leaves) :]
    assert (merges == hierarchy.inconsistent(TREE.linkage)[:, 3]).all()
    found = clusters_of_leaves(TREE, cut_by_inconsistency(TREE, threshold))
    assert adjusted_rand_score(found, hierarchy.fcluster(TREE.linkage, threshold)) == 1


def test_a_long_chain_is_cut_by_inconsistency():
    assert len(cut_by_inconsistency(chain_tree(20_000), 0.5)) == 19_999


def test_one_leaf_has_a_prototype_but_no_curve_or_correlation():
    sequences = [["C9", "C3", "C3"], ["C9", "C9", "C3"]]
    tree = build_tree(sequences, [1, 2], Symbolic())
    found = assess(tree, (0,), sequences, Symbolic())
    assert (found.silhouettes.tolist(), found.prototypes.tolist()) == ([0, 0], [1])
    assert np.isnan(found.cophenetic)
    assert silhouette_curve(tree, sequences, Symbolic()) == {}
    assert cut_by_inconsistency(tree, 1) == (0,)
