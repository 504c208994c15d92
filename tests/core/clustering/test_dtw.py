import json

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from support import naive
from urban_fabric.core.clustering import Numeric, cluster_series, dtw, series_distance_matrix
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.i18n import writing_in


def ragged(seed, count, longest=9, ties=False):
    random = np.random.default_rng(seed)
    series = [random.normal(size=n) for n in random.integers(1, longest + 1, count)]
    return [s.round() for s in series] if ties else series


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("window", [None, 0, 1, 3, 100])
@pytest.mark.parametrize("ties", [False, True])
def test_it_equals_the_recurrence_on_unequal_lengths(window, ties):
    series = ragged(0, 20, ties=ties)
    assert (series_distance_matrix(series, window) == naive.matrix(series, naive.dtw, window)).all()


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("window", [None, 0, 2])
def test_many_columns_and_blocks_equal_the_recurrence(window):
    series = np.random.default_rng(0).normal(size=(420, 8))
    table = series_distance_matrix(series, window)
    for a, b in np.random.default_rng(0).integers(420, size=(100, 2)):
        assert table[a, b] == naive.dtw(series[a], series[b], window)


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("cells", [1, 2000, 30_000])
def test_stopping_to_hear_a_cancel_changes_nothing(cells, monkeypatch):
    series = ragged(1, 40, 20)
    expected = series_distance_matrix(series, 4)
    monkeypatch.setattr(dtw, "_CELLS_BETWEEN_CHECKS", cells)
    monkeypatch.setattr(dtw, "_TILE_CELLS", 1)
    assert (series_distance_matrix(series, 4) == expected).all()


@pytest.mark.usefixtures("either_way")
def test_several_measures_are_standardised():
    series = np.random.default_rng(2).normal(size=(12, 5, 3)) * [1, 1000, 0] + [0, 5, 0.1]
    standard = series[..., :2] / series[..., :2].std(axis=(0, 1))
    np.testing.assert_allclose(series_distance_matrix(series), naive.matrix(standard, naive.dtw))


def test_gaps_are_skipped():
    table = series_distance_matrix([[1, None, 4], [np.nan, 1, 4], [1, 4], [1, 1, 7]])
    assert table[:, 3].tolist() == [1, 1, 1, 0]


def test_a_gap_in_one_measure_is_filled_from_its_own_series_or_else_the_mean():
    gap = np.nan
    tree = cluster_series([[[0, 2], [1, gap], [2, 6]], [[5, gap], [gap, gap], [6, gap]]])
    assert tree.leaves == (((0, 2), (1, 4), (2, 6)), ((5, 4), (6, 4)))


def test_series_share_a_leaf_exactly_when_they_are_at_distance_zero():
    series = [[0, 0, 1], [-0.0, 1, 1], [0, 1, 0], [0, 1], [0]]
    assert cluster_series(series).leaf_of.tolist() == [1, 1, 2, 1, 0]
    assert len(cluster_series(series, window=0).leaves) == 5


def test_the_tree_equals_scipys_whatever_the_order():
    series = ragged(3, 60)
    tree = cluster_series(series)
    expected = hierarchy.linkage(squareform(series_distance_matrix(tree.leaves)), "average")
    np.testing.assert_allclose(tree.linkage, expected)
    assert (cluster_series(series[::-1]).linkage == tree.linkage).all()
    assert json.loads(json.dumps(tree.leaves)) == [list(key) for key in tree.leaves]


def test_labels_are_short_and_follow_the_language():
    assert Numeric().label((0.0, 0.12345, 12345.6)) == "0>0.123>12,346"
    with writing_in("fr"):
        assert Numeric().label(((0.5, 3.0), (0.25, 4.0))) == "0,5/3>0,25/4"


@pytest.mark.parametrize("wrong", [["a"], [np.inf], [-3.4e38], [[1, 2]], 3, [[1], [2, 3]]])
def test_what_is_no_series_is_refused_by_its_number(wrong):
    with pytest.raises(StudyError, match="number 2 is not a series"):
        series_distance_matrix([[1, 2], wrong])


@pytest.mark.parametrize("window", [-1, 0.5])
def test_a_window_is_a_count(window):
    with pytest.raises(StudyError, match="warping window"):
        series_distance_matrix([[1, 2]], window)
