import numpy as np
import pytest

from urban_fabric.core.clustering import cluster_sequences
from urban_fabric.core.clustering.pruning import merge, split
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.ui.dendrogram.layout import (
    ABOVE_CUT,
    lay_out,
    level_of,
    spread_heights,
    unfolding_order,
)


def random_case(seed):
    """Give a tree full of ties, and a pruning at uneven depths."""
    random = np.random.default_rng(seed)
    rows = random.integers(1, 12, (random.integers(1, 80), 3))
    tree = cluster_sequences([[f"C{c}" for c in row] for row in rows])
    pruning = cut_into(tree, random.integers(1, 6))
    for node in random.integers(0, tree.root + 1, 2).tolist():
        pruning = merge(tree, pruning, node)
    return tree, pruning, unfolding_order(tree, tree.totals(tree.weights))


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("step", [1, 2, 999])
def test_lines_are_those_of_a_plain_walk_down_the_tree(seed, step):
    tree, pruning, order = random_case(seed)
    titled = pruning[step - 1 :: step]
    layout = lay_out(tree, pruning, order, 15, titled)
    lines, drawn = [], []

    def walk(node, cluster):
        top = len(lines)
        drawn.append(node)
        if node in pruning:
            cluster = pruning.index(node)
            lines.extend([None] * (node in titled))
        if layout.unfolded[node]:
            y = np.mean([walk(child, cluster) for child in tree.children(node)])
        else:
            assert cluster != ABOVE_CUT
            lines.append(node)
            y = len(lines) - 0.5
        found = layout.top[node], layout.y[node], layout.bottom[node], layout.cluster[node]
        assert found == (top, y, len(lines), cluster)
        return y

    walk(tree.root, ABOVE_CUT)
    assert layout.nodes.tolist() == sorted(drawn)
    assert layout.ends.tolist() == [node for node in lines if node is not None]
    assert len(layout.ends) == min(max(15, len(pruning)), len(tree.leaves))
    for leaf in range(len(tree.leaves)):
        assert leaf in tree.leaves_under(layout.drawn_for(leaf))


@pytest.mark.parametrize("seed", range(25))
def test_a_cut_fits_between_tied_merges_and_no_child_lies_left_of_its_parent(seed):
    tree, _, _ = random_case(seed)
    merges = np.arange(tree.root, len(tree.leaves) - 1, -1)[:10]
    x = spread_heights(tree, merges, 100, np.full(len(merges), 4.0))
    assert (np.diff(x[merges]) > 2.5).all()
    assert (x[:-1] >= x[tree.parents[:-1]]).all()
    assert (x[: len(tree.leaves)] == 100).all() and x.max() == 100


def test_heavy_branches_unfold_before_light_ones():
    rows = [["C1"], ["C3"], ["C10"], ["C11"]]
    for weights, shown in (([50, 50, 1, 1], {"C1", "C3"}), ([1, 1, 50, 50], {"C10", "C11"})):
        tree = cluster_sequences(rows, weights)
        layout = lay_out(tree, (tree.root,), unfolding_order(tree, tree.totals(weights)), 3)
        assert {tree.leaves[end][0] for end in layout.ends if not tree.children(end)} == shown


def test_the_level_of_a_straight_cut_is_its_count_and_one_deep_split_leaves_it():
    tree, _, _ = random_case(0)
    counts = range(1, len(tree.leaves) + 1)
    assert [level_of(tree, cut_into(tree, count)) for count in counts] == list(counts)
    six = cut_into(tree, 6)
    lowest = min(node for node in six if tree.children(node))
    assert level_of(tree, split(tree, six, lowest)) == 6
