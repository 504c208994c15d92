import json
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from support import naive
from support.sequences import chain_tree, random_dissimilarity, random_sequences
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering import Tree, cluster_sequences, distance_matrix

FEW = ("C1", "C3", "C5", "C9", "C10")


def weighted(seed, count):
    sequences = random_sequences(seed, count, (3, 6), FEW, stay=0.6)
    return sequences, np.random.default_rng(seed).integers(1, 5, count)


def test_sequences_at_distance_zero_share_a_leaf_named_by_their_chronology():
    tree = cluster_sequences(["C10>C10>C10", "C9>C9>C3", "C9>->C3", "C9>C3>C3", "C2>C9>C2"])
    assert tree.leaves == (("C2", "C9", "C2"), ("C9", "C3"), ("C10",))
    assert tree.leaf_of.tolist() == [2, 1, 1, 1, 0]


def test_with_timing_only_identical_sequences_share_a_leaf():
    tree = cluster_sequences(["C9>C9>C3", "C9>->C3", "C9>C3>C3", "C9>C9>C3"], timing=1)
    assert tree.leaves == (("C9", "-", "C3"), ("C9", "C3", "C3"), ("C9", "C9", "C3"))


@pytest.mark.parametrize("linkage", ["average", "single", "complete"])
@pytest.mark.parametrize("seed", range(3))
def test_every_merge_is_a_cheapest_one_despite_ties(seed, linkage):
    sequences, weights = weighted(seed, 35)
    distances = naive.matrix(sequences, naive.sdtw, TABLE_2)
    tree = cluster_sequences(sequences, weights, linkage=linkage)
    assert len(tree.leaves) < len(sequences)
    alive = set(range(len(tree.leaves)))

    def cost(a, b):
        members = tree.items_under(a), tree.items_under(b)
        return naive.between_clusters(distances, weights, *members, linkage)

    for node in range(len(tree.leaves), tree.root + 1):
        assert tree.height(node) == pytest.approx(cost(*tree.children(node)))
        assert tree.height(node) == pytest.approx(min(cost(*p) for p in combinations(alive, 2)))
        alive = alive - set(tree.children(node)) | {node}


@pytest.mark.parametrize("seed", range(3))
def test_ties_go_to_the_previous_element_and_then_the_lowest_leaf(seed):
    sequences = {naive.chronology(s) for s in random_sequences(seed, 300, (2, 4))}
    tree = cluster_sequences(sequences)
    merges = range(len(tree.leaves), tree.root + 1)
    found = {frozenset(tree.leaves_under(node).tolist()) for node in merges}
    assert found == naive.chain(distance_matrix(tree.leaves), np.ones(len(sequences)))


@pytest.mark.parametrize("linkage", ["average", "single"])
@pytest.mark.parametrize("seed", range(3))
def test_it_equals_scipy_on_one_row_per_path(seed, linkage):
    # Sequences one class apart tie under any dissimilarity, so these lie further from each other.
    sequences = random_sequences(seed, 100)
    sequences += [s[: i % 6 + 1] + s[i % 6 :] for i, s in enumerate(sequences[:25] * 2)]
    weights = np.random.default_rng(seed).integers(1, 5, 150)
    table = random_dissimilarity(seed)
    tree = cluster_sequences(sequences, weights, table, linkage=linkage)
    paths = np.repeat(np.arange(150), weights)
    distances = distance_matrix(sequences, table)[np.ix_(paths, paths)]
    expected = hierarchy.cophenet(hierarchy.linkage(squareform(distances), linkage))
    leaves = tree.leaf_of[paths]
    found = squareform(hierarchy.cophenet(tree.linkage))[np.ix_(leaves, leaves)]
    np.testing.assert_allclose(squareform(found), expected, rtol=1e-10)
    assert hierarchy.is_valid_linkage(tree.linkage)
    assert hierarchy.is_monotonic(tree.linkage)


@pytest.mark.parametrize("table", [TABLE_2, random_dissimilarity(0)])
def test_order_threads_and_numba_change_nothing(table, run_kernels, monkeypatch):
    sequences = random_sequences(4, 1300, stay=0.5) * 2
    weights = np.random.default_rng(0).uniform(0.01, 9, len(sequences)).round(2)
    run_kernels("plain")
    first = cluster_sequences(sequences, weights, table)
    run_kernels("compiled")
    monkeypatch.setattr("os.cpu_count", lambda: 5)
    order = np.random.default_rng(1).permutation(len(sequences))
    second = cluster_sequences([sequences[i] for i in order], weights[order], table)
    assert first.leaves == second.leaves
    assert (first.linkage == second.linkage).all()
    assert [first.cut(40)[i] for i in order[:50]] == second.cut(40)[:50]


def test_the_first_child_is_the_heavier_or_else_holds_the_first_leaf():
    sequences = [["C9"], ["C1"], ["C1"]]
    assert cluster_sequences(sequences, [5, 1, 1]).cut(2) == ["E.1", "E.2", "E.2"]
    assert cluster_sequences(sequences, [0.1 + 0.2, 0.15, 0.15]).cut(2) == ["E.2", "E.1", "E.1"]


def test_path_counts_may_pass_64_bits():
    tree = cluster_sequences([["C1"], ["C2"], ["C9"]], [1, 10**40, 3])
    assert tree.cut(3) == ["E.1.2", "E.1.1", "E.2"]
    assert tree.totals(tree.weights)[:3].tolist() == [1, 1e40, 3]


def test_nodes_agree_about_one_another():
    sequences, weights = weighted(5, 60)
    tree = cluster_sequences(sequences, weights)
    totals = tree.totals(np.column_stack([weights, weights * 2]))
    for node in range(tree.root + 1):
        assert tree.node(tree.code(node)) == node
        assert set(tree.leaf_of[tree.items_under(node)]) == set(tree.leaves_under(node))
        assert totals[node].tolist() == [f * weights[tree.items_under(node)].sum() for f in (1, 2)]
        if children := tree.children(node):
            assert [tree.parent(child) for child in children] == [node, node]
            assert [tree.code(child) for child in children] == [
                f"{tree.code(node)}.{step}" for step in (1, 2)
            ]
            (start, middle), (again, stop) = map(tree.span, children)
            assert (start, stop, middle) == (*tree.span(node), again)
    assert tree.parent(tree.root) is None


@pytest.mark.parametrize("code", ["", "F", "E.3", "E.1.1", "E."])
def test_an_unknown_code_is_a_key_error(code):
    with pytest.raises(KeyError):
        cluster_sequences([["C1"], ["C2"]]).node(code)


def test_a_tree_is_rebuilt_from_its_four_fields_as_json():
    tree = cluster_sequences(*weighted(6, 40))
    fields = [tree.leaves, tree.linkage.tolist(), tree.leaf_of.tolist(), tree.weights.tolist()]
    assert Tree(*json.loads(json.dumps(fields))).cut(7) == tree.cut(7)


def test_one_leaf_is_a_tree():
    tree = cluster_sequences([["C9", "C9"], ["C9"]])
    assert (tree.root, tree.children(0), tree.span(0), tree.height(0)) == (0, (), (0, 1), 0)
    assert (tree.linkage.shape, tree.cut(3), tree.totals([1, 2])) == ((0, 4), ["E", "E"], [3])


def test_a_chain_of_20000_leaves_overflows_no_stack():
    tree = chain_tree(20_000)
    assert tree.code(0) == "E" + ".1" * 19_999
    assert tree.node(tree.code(0)) == 0
    assert tree.order.tolist() == list(range(20_000))
    assert len(set(tree.cut(50))) == 50
