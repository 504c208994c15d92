import numpy as np
import pytest

from support.sequences import planted_town, random_sequences
from urban_fabric.core.clustering import Numeric, Symbolic, build_tree
from urban_fabric.core.clustering.stability import SOLID, stability
from urban_fabric.core.clustering.tree import clusters_of_items, cut_into


def agreement(items, weights, k, comparison=None):
    comparison = comparison or Symbolic()
    tree = build_tree(items, weights, comparison)
    pruning = cut_into(tree, k)
    return stability(tree, pruning, items, comparison, rounds=10), clusters_of_items(tree, pruning)


@pytest.mark.parametrize("unit", [1, 0.37, 1e30])
def test_planted_clusters_are_solid_in_paths_hectares_or_huge_counts(unit):
    sequences, kinds = planted_town(0)
    found, clusters = agreement(sequences, np.full(len(kinds), unit), 12)
    mains = {np.bincount(clusters[kinds == kind]).argmax() for kind in set(kinds)}
    assert len(mains) == 6
    assert found[list(mains)].min() >= SOLID


@pytest.mark.parametrize("unit", [1, 0.37, 1e30])
def test_clusters_of_noise_are_fragile(unit):
    assert agreement(random_sequences(0, 300), np.full(300, unit), 6)[0].max() < SOLID


def test_a_cluster_of_one_path_is_fragile():
    found, _ = agreement([["C1"], ["C9"]], [500, 1], 2)
    assert found[1] < SOLID <= found[0]


def test_numeric_groups_are_solid():
    series = np.random.default_rng(0).normal(size=(60, 5)) + np.repeat([0, 10], 30)[:, None]
    assert agreement(series, None, 2, Numeric())[0].tolist() == [1, 1]


def test_the_order_of_items_changes_nothing():
    sequences, _ = planted_town(1, 150)
    assert (agreement(sequences, None, 9)[0] == agreement(sequences[::-1], None, 9)[0]).all()
