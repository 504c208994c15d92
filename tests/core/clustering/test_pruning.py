import numpy as np
import pytest

from support.sequences import chain_tree, random_sequences
from urban_fabric.core.clustering import cluster_sequences
from urban_fabric.core.clustering.pruning import merge, split
from urban_fabric.core.clustering.tree import clusters_of_items, clusters_of_leaves, cut_into
from urban_fabric.core.common.errors import StudyError

TREE = cluster_sequences(random_sequences(0, 80, (2, 4), stay=0.5))


def covers_in_order(tree, pruning):
    return [leaf for node in pruning for leaf in tree.leaves_under(node)] == tree.order.tolist()


def codes(pruning):
    return [TREE.code(node) for node in pruning]


def test_a_cut_gives_exactly_k_clusters_despite_ties():
    assert len(set(TREE.linkage[:, 2])) < len(TREE.linkage)
    for k in range(1, len(TREE.leaves) + 3):
        pruning = cut_into(TREE, k)
        assert len(pruning) == min(k, len(TREE.leaves))
        assert covers_in_order(TREE, pruning)


def test_no_clusters_is_refused():
    with pytest.raises(StudyError, match="cannot be cut into 0"):
        TREE.cut(0)


def test_splitting_deep_in_a_cluster_opens_only_the_way_there():
    pruning = split(TREE, cut_into(TREE, 2), TREE.node("E.1.2"))
    assert codes(pruning) == ["E.1.1", "E.1.2.1", "E.1.2.2", "E.2"]
    assert codes(merge(TREE, pruning, TREE.node("E.1"))) == ["E.1", "E.2"]


def test_a_leaf_does_not_split():
    assert split(TREE, cut_into(TREE, 3), 0) == cut_into(TREE, 3)


def test_any_run_of_splits_and_merges_leaves_a_pruning():
    pruning = cut_into(TREE, 5)
    for step, node in enumerate(np.random.default_rng(0).integers(TREE.root + 1, size=400)):
        pruning = (split if step % 2 else merge)(TREE, pruning, node)
        assert set(TREE.children(node) if step % 2 else [node]) <= set(pruning)
        assert covers_in_order(TREE, pruning)


def test_leaves_and_items_know_their_cluster():
    pruning = cut_into(TREE, 9)
    for index, node in enumerate(pruning):
        assert (clusters_of_leaves(TREE, pruning)[TREE.leaves_under(node)] == index).all()
        assert (clusters_of_items(TREE, pruning)[TREE.items_under(node)] == index).all()


def test_the_bottom_of_a_long_chain_can_be_split():
    tree = chain_tree(20_000)
    assert split(tree, (tree.root,), 20_000) == tuple(range(20_000))
