import pytest

from urban_fabric.core.classes.dissimilarity import TABLE_2, Dissimilarity
from urban_fabric.core.classes.nomenclature import recognise
from urban_fabric.core.classes.presets import PRESETS
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.i18n import writing_in


@pytest.mark.parametrize(
    ("codes", "key", "networks"),
    [
        (["C3", "c9", "C10", "C11", None, "-"], "fabric", ["C10", "C11"]),
        (["112", "122", "323", "523"], "corine", ["122", "523"]),
        (["1.1.2", "5.1.1"], "corine", ["5.1.1"]),
        (["11100", "12220", "20000", "50000"], "urban_atlas", ["12220", "50000"]),
        (["Forest", "C3"], "own", []),
        (["1", "2", "3"], "own", []),
    ],
)
def test_a_nomenclature_is_recognised_from_its_codes(codes, key, networks):
    nomenclature, used = recognise(codes), [code for code in codes if code not in (None, "-")]
    assert nomenclature.key == key
    assert [code for code in used if nomenclature.classes[code].is_network] == networks
    assert nomenclature.dissimilarity.lacking(used) == []


@pytest.mark.parametrize("preset", PRESETS, ids=lambda preset: preset.key)
def test_presets_have_valid_dissimilarities(preset):
    codes = [row[0] for row in preset.classes]
    assert Dissimilarity.from_table(codes, preset.dissimilarity.values) == preset.dissimilarity
    assert preset.networks <= set(codes)


@pytest.mark.parametrize(
    ("codes", "from_the_first"),
    [
        (["111", "112", "121", "211"], [0, 1, 2, 3]),
        (["11210", "11220", "11100", "12100", "31000"], [0, 1, 2, 3, 4]),
        (["20000", "21000", "11100"], [0, 1, 4]),
    ],
)
def test_dissimilarity_counts_the_levels_that_part_two_codes(codes, from_the_first):
    assert recognise(codes).dissimilarity.among(codes)[0].tolist() == from_the_first


def test_a_stray_class_is_shown_but_has_no_dissimilarity():
    nomenclature = recognise(["C3", "C9", "C12"])
    assert (nomenclature.dissimilarity, nomenclature.classes["C12"].name) == (TABLE_2, "C12")


def test_own_classes_are_equally_apart_in_distinct_colours():
    codes = [f"zone {number}" for number in range(200)]
    nomenclature = recognise(codes)
    assert nomenclature == recognise(reversed(codes))
    assert len({each.colour for each in nomenclature.classes.values()}) == 200
    assert set(nomenclature.dissimilarity.among(codes).flat) == {0, 1}


def test_a_field_of_identifiers_is_refused():
    with pytest.raises(StudyError, match="25,000 different classes"):
        recognise(map(str, range(25_000)))


def test_names_follow_the_language():
    assert recognise(["C9"]).classes["C9"].short_name == "open land"
    with writing_in("fr"):
        assert recognise(["112"]).classes["112"].name == "Tissu urbain discontinu"
