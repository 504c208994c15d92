import numpy as np
import pytest

from support.sequences import planted_town
from urban_fabric.core.clustering import Numeric, Symbolic, cluster_sequences
from urban_fabric.core.clustering.transfer import UNLIKE, assign
from urban_fabric.core.clustering.tree import clusters_of_items, cut_into


@pytest.mark.parametrize("seed", range(3))
def test_a_typology_learnt_on_one_town_finds_the_kinds_of_another(seed):
    known, kinds = planted_town(seed)
    tree = cluster_sequences(known)
    clusters = clusters_of_items(tree, cut_into(tree, 12))
    names = np.array([np.bincount(kinds[clusters == c]).argmax() for c in range(12)])
    new, planted = planted_town(seed + 100)
    found = assign(known, None, clusters, new, Symbolic())
    assert np.mean((found != UNLIKE) & (names[found] == planted)) >= 0.9


def test_a_history_unlike_any_known_one_is_not_forced_into_a_cluster():
    known, kinds = planted_town(0)
    new = [["C11"] * 6, ["C9", "C9", "C3"], ["C10", "C6"] * 3]
    assert assign(known, None, kinds, new, Symbolic()).tolist() == [UNLIKE, 2, UNLIKE]


def test_clusters_of_one_history_each_still_take_near_ones():
    new = [["C1", "C1", "C2"], ["C3", "C3", "C3"]]
    assert assign([["C1"] * 3, ["C9"] * 3], None, [4, 7], new, Symbolic()).tolist() == [4, UNLIKE]


@pytest.mark.parametrize(("weights", "winner"), [([1, 2], 1), ([2, 1], 0)])
def test_equally_near_histories_vote_by_weight(weights, winner):
    assert assign([[0.0], [2.0]], weights, [0, 1], [[1.0]], Numeric()).tolist() == [winner]


def test_nothing_new_gives_nothing():
    assert assign([["C1"]], None, [0], [], Symbolic()).tolist() == []
