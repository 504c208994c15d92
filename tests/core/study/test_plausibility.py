from qgis.core import QgsCoordinateTransformContext

from support.blocks import line, polygons, roads, square_area
from support.layers import box
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import BlockSettings, Role
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.pipeline import compute_study
from urban_fabric.core.study.data_check import caveats
from urban_fabric.core.study.plausibility import doubts
from urban_fabric.core.study.settings import Settings


def study(*uses, dates=(), **settings):
    snapshots = [take_snapshot(*each, QgsCoordinateTransformContext()) for each in uses]
    blocks = BlockSettings(tuple(choice for _, choice in uses), dates)
    return compute_study(snapshots, Settings(blocks, **settings), SILENT)


def town(side=200, dates=(1950, 2000), **said):
    rows = [(box(15 * n, 10, 15 * n + 10, 20), 1940 + 4 * n, 1941 + 4 * n) for n in range(12)]
    fields = ["begun:integer", "done:integer"]
    houses = polygons(Role.BUILDINGS, *rows, fields=fields, start_field="begun", **said)
    return study(square_area(side), roads(line(0, 100, 200, 100)), houses, dates=dates)


def cover(date, edge, codes):
    rows = zip((box(0, 0, edge, 5000), box(edge, 0, 200, 5000)), codes)
    return polygons(Role.LABELLED, *rows, fields=["c:string"], date=date, class_field="c")


def test_a_town_that_grows_raises_no_doubt():
    assert doubts(town()) == []


def test_a_town_that_empties_names_the_end_field_before_any_other_caveat():
    emptied = town(dates=(*range(1940, 1988, 4), 2000), end_field="done")
    assert "“done” is probably no date of demolition" in caveats(emptied)[0]


def test_no_change_names_the_start_field():
    (doubt,) = doubts(town(dates=(1990, 2000)))
    assert "“begun” of “buildings”" in doubt


def test_buildings_on_a_speck_of_the_area_are_named():
    (doubt,) = doubts(town(side=2000))
    assert "“buildings” lie on <0.1% of the 400\xa0ha" in doubt


def test_two_maps_with_other_codes_are_named():
    (doubt,) = doubts(study(cover(2000, 100, "ab"), cover(2020, 100, "12")))
    assert "100% of the ground changes class" in doubt
    assert "labelled 2020 (c)" in doubt


def test_more_slivers_than_change_name_the_later_map():
    found = doubts(study(cover(2000, 100, "ab"), cover(2020, 115, "ab"), tolerance=20))
    assert "slivers (7.5\xa0ha)" in found[-1]
    assert "“labelled 2020” lines up" in found[-1]
