import csv
import doctest
from pathlib import Path

import numpy as np
import pytest

from support import naive
from support.sequences import random_sequences
from urban_fabric.core.classes.dissimilarity import TABLE_2, equal
from urban_fabric.core.clustering import api, cluster_sequences, distance_matrix
from urban_fabric.core.common.errors import StudyError

MANUAL = Path(__file__).resolve().parents[3] / "docs" / "python.md"


def test_the_examples_run():
    for result in (doctest.testmod(api), doctest.testfile(str(MANUAL), False, encoding="utf-8")):
        assert result.attempted
        assert not result.failed


def test_codes_are_read_as_people_type_them():
    tree = cluster_sequences([["C9", "C3"], ["c9", " C3"], ["C9", None, "", np.nan, "c 3"]])
    assert tree.leaves == (("C9", "C3"),)


def test_an_array_of_numbers_with_gaps_works_as_codes():
    sequences = np.array([[112.0, np.nan, 211.0], [112.0, 112.0, 112.0]])
    assert distance_matrix(sequences, {112: {"211": 2.5}})[0, 1] == 2.5


def test_other_codes_match_in_any_letter_case():
    tree = cluster_sequences([["Wood", "town"], ["wood", "Town"]], None, {"WOOD": {"town": 1}})
    assert tree.leaves == (("Wood", "Town"),)


@pytest.mark.parametrize(
    "table",
    [
        {"a": {"b": 1, "c": 2}, "b": {"c": 3}},
        {"a": {"a": 0, "b": 1, "c": 2}, "b": {"a": 1, "c": 3}, "c": {"a": 2, "b": 3}},
        (["c", "b", "a"], np.array([[0, 3, 2], [3, 0, 1], [2, 1, 0]])),
    ],
)
def test_a_dissimilarity_may_be_given_in_plain_forms(table):
    assert distance_matrix([["a"], ["b"], ["c"]], table).tolist() == [
        [0, 1, 2],
        [1, 0, 3],
        [2, 3, 0],
    ]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"sequences": []}, "no histories"),
        ({"sequences": [["C1"], ["-", None]]}, "number 2 is empty"),
        ({"sequences": [112, 211]}, "not sequences"),
        ({"sequences": [["C1"], ["C12"]]}, "lacks the class C12"),
        ({"weights": [1]}, "2 histories but 1 weights"),
        ({"weights": [1, 0]}, "number 2 has the weight 0"),
        ({"weights": [np.nan, 1]}, "number 1 has the weight nan"),
        ({"weights": ["a", 1]}, "not all usable"),
        ({"weights": [10**400, 1]}, "not all usable"),
        ({"linkage": "ward"}, "no linkage called ward"),
        ({"timing": -1}, "weight of timing"),
        ({"timing": 1, "years": [2000]}, "years do not match"),
        ({"timing": 1, "years": [2000, 1990]}, "years do not match"),
        ({"dissimilarity": {"C1": {"C2": 1}, "C2": {"C1": 2}}}, "row C1, column C2"),
        ({"dissimilarity": {"C1": {"C2": 1, "C3": 1}}}, "row C2, column C3"),
    ],
)
def test_wrong_input_is_refused_with_its_cause(arguments, message):
    with pytest.raises(StudyError, match=message):
        cluster_sequences(**{"sequences": [["C1", "C1"], ["C1", "C2"]], **arguments})


def test_a_large_table_of_whole_numbers_is_halved_and_stays_exact():
    sequences = random_sequences(0, 5001)
    table = distance_matrix(sequences)
    assert table.dtype == np.float32
    assert table[-1, :50].tolist() == [
        naive.sdtw(sequences[-1], s, TABLE_2) for s in sequences[:50]
    ]


def test_the_mvad_careers_cluster(shared_data):
    with (shared_data / "mvad" / "mvad.csv").open() as file:
        rows = list(csv.reader(file))[1:]
    careers, weights = [row[14:] for row in rows], [float(row[1]) for row in rows]
    table = equal({state for career in careers for state in career})
    tree = cluster_sequences(careers, weights, table)
    assert set(tree.leaves) == set(map(naive.chronology, careers))
    assert (len(tree.cut(4)), len(set(tree.cut(4)))) == (712, 4)
    members = [tree.items_under(child) for child in tree.children(tree.root)]
    expected = naive.between_clusters(distance_matrix(careers, table), np.array(weights), *members)
    assert tree.height(tree.root) == pytest.approx(expected)
