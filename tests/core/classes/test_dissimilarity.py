import pytest

from urban_fabric.core.classes.dissimilarity import TABLE_2, Dissimilarity, equal
from urban_fabric.core.common.errors import StudyError


def test_classes_are_found_in_any_case_and_order():
    assert TABLE_2.among(["c9", " C3", "C1"]).tolist() == [[0, 4, 4], [4, 0, 3], [4, 3, 0]]


def test_lacking_classes_are_named():
    assert TABLE_2.lacking(["C1", "C12", "X", "C12"]) == ["C12", "X"]
    with pytest.raises(StudyError, match="lacks 2 classes: C12, X"):
        TABLE_2.among(["C1", "C12", "X"])


def test_an_edit_stays_symmetric_and_leaves_the_original():
    edited = TABLE_2.with_value("C3", "c1", 0.5)
    assert edited.only(["C1", "C3"]) == Dissimilarity(("C1", "C3"), ((0, 0.5), (0.5, 0)))
    assert TABLE_2.values[0][2] == 3
    with pytest.raises(StudyError, match="row C1, column C3"):
        TABLE_2.with_value("C3", "C1", 0)


@pytest.mark.parametrize(
    ("codes", "values", "message"),
    [
        ("ab", [[0, 1], [2, 0]], "1 in row a, column b, but 2 in row b, column a"),
        ("ab", [[0, -1], [-1, 0]], "-1 in row a, column b"),
        ("ab", [[0, 1], [1, 3]], "3 in row b, column b"),
        ("ab", [[0, 1], [None, 0]], "no value in row b, column a"),
        ("ab", [[0, 1e300], [1e300, 0]], "a million"),
        ("ab", [[0, 1], [1]], "not a square table"),
        ("aA", [[0, 1], [1, 0]], "A is twice"),
        ("a-", [[0, 1], [1, 0]], "has no code"),
    ],
)
def test_a_faulty_table_is_refused_by_its_cell(codes, values, message):
    with pytest.raises(StudyError, match=message):
        Dissimilarity.from_table(codes, values)


def test_rounding_noise_is_not_lopsidedness():
    table = Dissimilarity.from_table("ab", [[0, 0.1 + 0.2], [0.3, 0]])
    assert table.values == ((0, 0.3), (0.3, 0))


def test_equal_dissimilarities():
    assert equal("aba") == Dissimilarity(("a", "b"), ((0, 1), (1, 0)))
