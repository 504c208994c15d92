import numpy as np
import pytest

from support import naive
from support.sequences import random_dissimilarity, random_sequences
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering import distance_matrix

pytestmark = pytest.mark.usefixtures("either_way")
YEARS = (1956, 1966, 1976, 1989, 2002, 2008)


def test_a_delay_costs_nothing_and_a_lasting_difference_costs_at_each_date():
    table = distance_matrix(["C9>C9>C3", "C9>C3>C3", "C3>C3>C3", "C9>C9>C9"])
    assert (table[0, 1], table[2, 3]) == (0, 12)


@pytest.mark.parametrize("decimals", [0, 1, 4, 15])
def test_it_equals_the_recurrence_on_unequal_lengths(decimals):
    sequences = random_sequences(decimals, 40, (1, 9), stay=0.4)
    sequences += sequences[:3]
    table = random_dissimilarity(1, decimals=decimals)
    expected = naive.matrix(sequences, naive.sdtw, table)
    np.testing.assert_allclose(distance_matrix(sequences, table), expected, rtol=1e-13)


@pytest.mark.parametrize("length", [63, 64])
def test_the_largest_sums_do_not_overflow(length):
    assert distance_matrix([["C1"] * length, ["C9"] * length, ["C9"]])[0].tolist() == [
        0,
        4 * length,
        4 * length,
    ]


def test_long_sequences_that_start_alike_equal_the_recurrence():
    start = random_sequences(0, 1, (30, 30))[0]
    sequences = [start[:cut] + end for cut in (20, 30) for end in random_sequences(1, 4, (1, 12))]
    sequences += [start, start[:25], start[:24], start[:23]]
    assert (distance_matrix(sequences) == naive.matrix(sequences, naive.sdtw, TABLE_2)).all()


@pytest.mark.parametrize("lengths", [(2, 7), (10, 16)])
def test_many_columns_and_blocks_equal_the_recurrence(lengths):
    sequences = random_sequences(2, 1500, lengths)
    table = distance_matrix(sequences)
    assert (table == table.T).all()
    for a, b in np.random.default_rng(0).integers(1500, size=(200, 2)):
        assert table[a, b] == naive.sdtw(sequences[a], sequences[b], TABLE_2)


@pytest.mark.parametrize("timing", [0, 0.5, 3, np.pi])
def test_gaps_are_skipped_and_timing_follows_the_real_years(timing):
    sequences = random_sequences(3, 30, codes=("C1", "C3", "C9", "-"))
    found = distance_matrix(sequences, timing=timing, years=YEARS)
    expected = naive.matrix(sequences, naive.sdtw, TABLE_2, timing, YEARS)
    np.testing.assert_allclose(found, expected, rtol=1e-13)


def test_tenths_add_up_exactly():
    table = {"a": {"b": 0.1, "c": 0.2, "d": 0.3}, "b": {"c": 1, "d": 1}, "c": {"d": 1}}
    found = distance_matrix([["a"], ["b", "c"], ["d"]], table)
    assert found[0, 1] == found[0, 2] == 0.3
