import numpy as np
import pytest

from support import naive
from support.sequences import marked_pairs, random_dissimilarity
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering.teaching import teach, unmet
from urban_fabric.core.common.errors import StudyError


def changes(taught):
    rows, columns = np.nonzero(np.triu(np.subtract(taught.values, TABLE_2.values)))
    return {(TABLE_2.codes[a], TABLE_2.codes[b]) for a, b in zip(rows, columns)}


@pytest.mark.parametrize("seed", range(4))
def test_30_pairs_are_respected_and_help_with_unseen_ones(seed):
    pairs = marked_pairs(seed, 430, random_dissimilarity(seed))
    shown, unseen = pairs[:30], pairs[30:]
    taught = teach(TABLE_2, shown)
    alike, different = (
        [naive.sdtw(a, b, taught) for a, b, mark in shown if mark == kind] for kind in (True, False)
    )
    assert max(alike) < min(different)
    assert len(unmet(taught, unseen)) < len(unmet(TABLE_2, unseen))


def test_a_table_that_respects_the_pairs_stays_as_it_is():
    assert teach(TABLE_2, marked_pairs(0, 30, TABLE_2)) is TABLE_2
    assert teach(TABLE_2, []) is TABLE_2


def test_only_the_cells_concerned_move_and_they_meet_half_way():
    taught = teach(TABLE_2, [(["C3"], ["c9"], True), (["C1"], ["C4"], False)])
    assert changes(taught) == {("C3", "C9"), ("C1", "C4")}
    assert 2.5 < taught.among(["C3", "C9"])[0, 1] < 3 < taught.among(["C1", "C4"])[0, 1] < 3.5


@pytest.mark.parametrize(("other", "alike"), [("C9", True), ("C5", False)])
def test_marks_of_one_kind_teach_too(other, alike):
    pairs = [(["C3"] * 6, ["C3"] * 2 + [other] * 4, alike)]
    taught = teach(TABLE_2, pairs)
    assert changes(taught) == {("C3", other)}
    assert (unmet(TABLE_2, pairs), unmet(taught, pairs)) == ([0], [])


def test_pairs_that_no_table_can_respect_are_told_and_spoil_nothing():
    sound = [(["C3"], ["C9"], True), (["C1"], ["C4"], False)]
    pairs = [*sound, (["C9", "C9", "C3"], ["C9", "-", "C3"], False)]
    assert teach(TABLE_2, pairs).among(["C3", "C9"])[0, 1] < 3
    assert unmet(teach(TABLE_2, pairs), pairs) == [2]
    assert teach(TABLE_2, [(["C3"], ["C9"], True), (["C3"], ["C9"], False)]) is TABLE_2


def test_the_order_of_pairs_changes_nothing():
    pairs = marked_pairs(5, 30, random_dissimilarity(5))
    assert teach(TABLE_2, pairs) == teach(TABLE_2, [(b, a, mark) for a, b, mark in pairs[::-1]])


def test_an_unknown_class_is_named():
    with pytest.raises(StudyError, match="C77"):
        teach(TABLE_2, [(["C3"], ["C77"], True)])
