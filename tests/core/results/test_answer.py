"""Each kind of sentence of the brief, on a study where it is true and on one where it is not."""

from dataclasses import replace

import pytest

from support.blocks import line, polygons, roads, square_area
from support.layers import box, layer_of
from support.studies import all_ground, malta_study, strips, study_of
from support.zones import zones_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.results.blind_spots import blind_spots
from urban_fabric.core.results.change_kinds import (
    change_kinds,
    close_up,
    describe_change,
    describe_kind,
)
from urban_fabric.core.results.first_page import answer
from urban_fabric.core.results.territory import Territory


def plain(words):
    return " ".join(words.split())


def said(study, zones=None, zone=0):
    page = answer(replace(Territory.of(study, zones), zone=zone))
    return plain(" ".join([*(" ".join(figure) for figure in page.figures), *page.paragraphs]))


def limits(study):
    return plain(" ".join(blind_spots(Territory.of(study))))


def growing(*hectares, more=(), **choices):
    """Make fields of 1 ha, of which so many become houses in each decade, beside an old town."""
    count = len(hectares)
    rows = [
        ">".join(["C9"] * (period + 1) + ["C3"] * (count - period))
        for period, area in enumerate(hectares)
        for _ in range(area)
    ]
    return study_of(strips(">".join(["C1"] * (count + 1)), *rows, *more, **choices))


def houses(*years, dates):
    """Make a row of houses 100 m apart, dated by a field."""
    rows = [(box(50 + 100 * at, 50, 70 + 100 * at, 70), year) for at, year in enumerate(years)]
    built = polygons(Role.BUILDINGS, *rows, fields=["year:integer"], start_field="year")
    return study_of([square_area(100 * len(years)), built], dates)


@pytest.mark.parametrize(
    ("hectares", "true"),
    [
        ((2, 6), "has risen, from 0.20 ha a year in 2000–2010 to 0.60 ha in 2010–2020"),
        ((6, 2), "has slowed, from 0.60 ha a year in 2000–2010 to 0.20 ha in 2010–2020"),
        ((9, 10), "has held about steady: 0.90 ha a year in 2000–2010, and 1.0 ha in 2010–2020"),
    ],
)
def test_the_pace_rises_slows_or_holds_and_does_only_one_of_these(hectares, true):
    text = said(growing(*hectares))
    assert true in text
    assert sum(word in text for word in ("risen", "slowed", "steady")) == 1
    assert "doubt" not in text


def test_a_longer_period_that_took_more_land_is_not_a_faster_one():
    assert "slowed" in said(growing(2, 4, dates=(2000, 2010, 2050)))


def test_one_period_has_a_pace_but_no_trend():
    text = said(growing(3))
    assert "3.0 ha of open land became built-up, or 75% of all the land" in text
    assert "0.30 ha a year on average" in text
    assert "pace has" not in text


def test_an_earlier_peak_is_told_only_if_it_was_higher():
    assert "It had reached 0.60 ha a year in 2000–2010" in said(growing(6, 2, 3))
    assert "had reached" not in said(growing(2, 6, 3))


def test_single_years_are_pooled_before_they_are_compared():
    text = said(growing(*[2, 1] * 5, dates=range(2010, 2021)))
    assert "1.6 ha a year in 2010–2015, and 1.4 ha in 2015–2020" in text


def test_no_pace_is_drawn_from_a_period_that_looks_like_a_new_mapping():
    study = growing(1, 30, 2)
    text = said(study)
    assert (
        "33.0 ha of open land becoming built-up, but 30.0 ha of that are in doubt, "
        "in 2010–2020: the maps then change 15 times as fast" in text
    )
    assert "Leaving 2010–2020 aside, land was taken at 0.15 ha a year" in text
    assert "3.0 ha a year" not in text
    assert "really changed in 2010–2020" in limits(study)


def test_a_boom_that_lasts_is_not_taken_for_a_new_mapping():
    study = growing(1, 15, 15, 2)
    assert "doubt" not in said(study)
    assert "really changed" not in limits(study)


def test_changes_that_undo_each_other_look_like_a_new_mapping():
    text = said(growing(4, more=["C3>C9"] * 3))
    assert "86% of the changes are matched by the reverse change" in text
    assert "No pace can be drawn" in text
    assert "a year" not in text


def test_a_survey_that_loses_much_of_the_town_is_in_doubt():
    assert "3.0 ha of built-up ground vanish by 20" in said(growing(4, more=["C8>C9"] * 3))


def test_no_pace_is_drawn_from_a_date_that_maps_only_part_of_the_ground():
    layers = strips(*["C9>C3>C3"] * 3, *["C9>C9>C3"] * 2, *["C9>C9>C9"] * 5)
    last = layers[-1][0]
    last.dataProvider().deleteFeatures([each.id() for each in last.getFeatures()][-4:])
    text = said(study_of([*layers, polygons(Role.AREA, box(0, 0, 1000, 100))]))
    assert "in doubt, in 2010–2020: the data of 2020 leave out 4.0 ha" in text
    assert "0.30 ha a year in 2000–2010" in text
    assert "slowed" not in text


def test_no_pace_is_drawn_from_years_that_the_dates_do_not_reach():
    years = (1990, 2001, 2004, 2007, 2011, 2012)
    short, whole = (said(houses(*years, last, dates=(2000, 2010, 2020))) for last in (2013, 2020))
    assert "in 2010–2020: the data date no building after 2013" in short
    assert "a year in 2010–2020" not in short
    assert "a year in 2010–2020" in whole
    assert ("In 2020, built-up" in short, "In 2020, built-up" in whole) == (False, True)
    assert "doubt" not in whole


def test_years_before_the_first_known_date_do_not_make_the_pace_rise():
    text = said(houses(2008, 2012, 2015, 2018, 2020, dates=(2000, 2010, 2020)))
    assert "the data date no building before 2008" in text
    assert "risen" not in text


def test_plots_dated_by_fields_give_no_pace_after_their_last_change():
    rows = [(box(0, 0, 100, 100), "C9", 1900, 2005), (box(0, 0, 100, 100), "C3", 2005, None)]
    fields = {"class_field": "use", "start_field": "start", "end_field": "end"}
    plots = polygons(Role.LABELLED, *rows, fields=["use:string", "start:int", "end:int"], **fields)
    study = study_of([plots], (2000, 2010, 2020))
    assert "the data date no change after 2010" in said(study)
    assert "slowed" not in said(study)
    assert ("each plot" in limits(study), "each plot" in limits(growing(3))) == (True, False)


def test_parcels_whose_years_stop_early_give_no_pace_for_the_last_period():
    rows = [(box(at, 0, at + 50, 50), 1990 + at // 10) for at in range(0, 250, 60)]
    parcels = polygons(Role.PARCELS, *rows, fields=["year:integer"], start_field="year")
    assert "no building after 2014" in said(study_of([parcels], (1990, 2005, 2020)))
    assert "doubt" not in said(study_of([parcels], (1990, 2005, 2014)))


def test_undated_and_released_ground_are_told_only_where_there_is_some():
    dated, undated = (houses(1990, 2005, 2010, year, dates=(2000, 2010)) for year in (1990, None))
    assert "built at an unknown date, so more may have been taken" in said(undated)
    assert "1 building in the data has no date" in limits(undated)
    assert "unknown" not in said(dated)
    assert "no date" not in limits(dated)
    assert "ceasing" not in said(dated)
    assert "1.0 ha ceasing to be built-up" in said(growing(12, more=["C8>C9"]))


def test_buildings_are_counted_only_where_the_data_have_some():
    assert "2 buildings were added, of which 0" in said(
        houses(1990, 2005, 2010, dates=(2000, 2010))
    )
    assert "buildings" not in said(growing(3))


def test_where_the_land_lay_adds_up():
    study = study_of(strips("C1>C1", "C9>C3", "C9>C9", "C9>C9", *["C9>C3"] * 3))
    assert "0% lay inside the town, 25% at its edge and 75% away from it" in said(study)


def test_no_land_taken_has_no_pace_and_no_shares():
    text = said(study_of(strips("C3>C2", "C9>C9")))
    assert "no open land that became built-up" in text
    assert not any(words in text for words in ("a year", "inside", "pace"))


def test_classes_that_say_nothing_of_building_give_change_and_no_land_take():
    study = study_of(strips("wood>park>park", "wood>wood>mall", "wood>wood>mall", "lake>lake>lake"))
    text = said(study)
    assert "a change of use on 3.0 ha, or 75% of the land" in text
    assert "The period with the most change was 2010–2020, with 2.0 ha." in text
    assert not any(words in text for words in ("taken", "a year", "twice"))
    assert "cannot tell how much land was taken" in limits(study)


def test_streets_alone_speak_of_blocks_and_of_no_building():
    grid = [
        line(*ends) for at in range(100, 600, 100) for ends in ((at, 0, at, 600), (0, at, 600, at))
    ]
    study = study_of(
        [square_area(600), roads(line(0, 5, 600, 595), date=1900), roads(*grid, date=1950)]
    )
    assert "36 street blocks in 1950, against 2 in 1900" in said(study)
    assert "larger on 0 ha" in said(study)
    assert "changed back" not in said(study)
    assert "The data hold no buildings" in limits(study)


def test_the_limits_tell_separate_surveys_from_one_dated_layer():
    one, several = limits(houses(1990, 2005, 2010, dates=(2000, 2010))), limits(growing(3))
    for words in ("What was demolished is invisible", "around buildings", "from its buildings"):
        assert (words in one, words in several) == (True, False)
    for words in ("Each date has its own map", "maps of land use"):
        assert (words in one, words in several) == (False, True)


def test_a_zone_has_its_own_figures_and_is_set_against_the_whole():
    study = growing(2, 6, more=["C9>C9>C9"])
    rows = (
        (box(0, 0, 400, 100), "West"),
        (box(400, 0, 901, 100), "Middle"),
        (box(0, 0, 100.7, 100), "Speck"),
    )
    zones = zones_of(layer_of("zones", "Polygon", rows, ["name:string"]), study)
    speck, west = (said(study, zones, 1 + zones.names.index(name)) for name in ("Speck", "West"))
    assert "3.0 ha of open land became built-up" in west
    assert "West holds 40% of the whole territory, and 38% of the 8.0 ha taken in it" in west
    assert ("slowed" in west, "risen" in said(study)) == (True, True)
    assert "territory" not in said(study, zones)
    assert "too little to speak of a pace" in speck
    assert "a year on average" not in speck


def test_a_kind_of_change_has_its_size_its_years_and_a_close_up_around_them():
    territory = Territory.of(growing(0, 3, 3, 0, 0, 0, more=["C8>C8>C8>C8>C8>C8>C2"] * 2))
    fields, works = change_kinds(territory)
    told = [plain(" ".join(describe_kind(territory, kind, SILENT))) for kind in (fields, works)]
    assert told[0] == "6.0 ha, or 75% of all that changed. Most of it dates from 2010–2030."
    assert told[1].endswith("All of it dates from years that are in doubt.")
    assert plain(describe_change(territory)).endswith(
        "8.0 ha changed in all, 2.0 ha of it in years that are in doubt."
    )
    assert plain(describe_change(Territory.of(growing(3)))) == "In all, 3.0 ha changed."
    view = close_up(territory, works)
    assert (view.before, view.after, round(view.x) % 1000) == (5, 6, 800)


def test_a_cluster_that_mostly_held_is_not_called_a_change():
    study = all_ground(strips(*["C9>C9"] * 5, "C9>C3", "C1>C1"), clusters=1)
    (kind,) = change_kinds(Territory.of(study))
    assert (kind.name, kind.size) == (f"Changes within “{study.clusters[0].name}”", 1)


def test_maltas_middle_period_gives_no_pace(shared_data):
    text = said(malta_study(shared_data))
    assert "in doubt, in 2012–2018" in text
    assert "from 3.2 ha a year in 2006–2012 to 4.2 ha in 2018–2024" in text
