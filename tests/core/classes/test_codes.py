import itertools

import numpy as np
import pytest

from urban_fabric.core.classes.codes import class_code, code_order, unify_codes


@pytest.mark.parametrize("value", [112, 112.0, "112", "112.0", " 112,0 ", np.float32(112)])
def test_a_whole_number_is_one_class_however_it_is_stored(value):
    assert class_code(value) == "112"


@pytest.mark.parametrize("value", [None, float("nan"), "", " \xa0", "-", "–", "NULL"])
def test_values_that_name_no_class(value):
    assert class_code(value) is None


@pytest.mark.parametrize("code", ["NA", "0", "01", "1.10", "1.1.2", "Forest", "Shops, offices"])
def test_other_codes_are_left_alone(code):
    assert class_code(code) == code


def test_fabric_codes_are_tidied():
    assert [class_code(code) for code in ("c3", " C3", "C 3\n", "\ufeffC3")] == ["C3"] * 4


def test_a_code_cannot_be_mistaken_for_two_dates_of_a_sequence():
    code = class_code("Density >50%")
    assert ">".join([code, "C3"]).split(">") == ["Density ›50%", "C3"]
    assert class_code(code) == code


def test_spellings_are_unified_whatever_their_order():
    for values in itertools.permutations(["FOREST", "FOREST", "Forest", " forest"]):
        assert unify_codes(values) == ["Forest"] * 4


def test_the_commonest_spelling_wins_and_gaps_stay():
    assert unify_codes(["ua", "UA", None, "U A", "UA"]) == ["UA", "UA", None, "UA", "UA"]


def test_codes_sort_by_their_numbers():
    assert sorted(["C10", "C2", "112", "21", "C"], key=code_order) == [
        "21",
        "112",
        "C",
        "C2",
        "C10",
    ]
