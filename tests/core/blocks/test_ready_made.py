import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.blocks import build, counts, line, outlines, polygons, roads, sizes, square_area
from support.layers import box
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.inputs.choices import Role

WEST, EAST = box(0, 0, 100, 100), box(100, 0, 200, 100)


def labelled(date, *rows, fields=("Class:string",)):
    return polygons(Role.LABELLED, *rows, fields=fields, date=date, class_field="class")


def twice(*rows):
    return build(labelled(1, *rows), labelled(2, *rows))


def by_class(blocks, survey=0):
    survey = blocks.surveys[survey]
    return sorted(zip(survey.labels, survey.measures["area"].round().tolist()))


def test_one_class_has_one_code_however_it_is_stored():
    first = labelled(1, (WEST, 112), (EAST, 211), fields=["class:double"])
    blocks = build(first, labelled(2, (WEST, "112"), (EAST, " 121 ")))
    assert [survey.labels for survey in blocks.surveys] == [("112", "211"), ("112", "121")]
    assert (len(blocks.outlines), blocks.row_by_row, blocks.building_changes) == (2, False, None)


@pytest.mark.parametrize(
    ("earlier", "later", "codes"),
    [
        (("1", "2"), ("01", "02"), ("01", "02")),
        (("1.1", "1.2"), ("1,1", "1,2"), ("1.1", "1.2")),
        (("FORET", "PRE"), ("Forêt", "Pré"), ("Forêt", "Pré")),
        (("1.1.2", "2.1.1"), ("112", "211"), ("112", "211")),
        (("011", "11"), ("011", "11"), ("011", "11")),
    ],
)
def test_a_code_that_each_date_spells_its_own_way_is_no_change(earlier, later, codes):
    blocks = build(labelled(1, *zip((WEST, EAST), earlier)), labelled(2, *zip((WEST, EAST), later)))
    assert [survey.labels for survey in blocks.surveys] == [codes, codes]


def test_a_block_with_no_class_is_missing_at_that_date():
    blocks = build(labelled(1, (WEST, "C1"), (EAST, None)), labelled(2, (WEST, "C1"), (EAST, "C3")))
    assert [survey.labels for survey in blocks.surveys] == [("C1",), ("C1", "C3")]
    assert [(f.kind, f.date, f.count) for f in blocks.findings] == [(Kind.NO_CLASS, 1, 1)]


def test_each_part_of_a_feature_is_a_block():
    parts = "MultiPolygon(((0 0,50 0,50 50,0 50,0 0)),((100 0,120 0,120 50,100 50,100 0)))"
    assert by_class(twice((parts, "C3"))) == [("C3", 1000), ("C3", 2500)]


def test_neighbours_of_one_class_stay_apart_and_small_blocks_stay():
    blocks = twice((WEST, "C3"), (EAST, "C3"), (box(0, 100, 5, 105), "C1"))
    assert by_class(blocks) == [("C1", 25), ("C3", 10000), ("C3", 10000)]


def test_blocks_are_cut_to_the_study_area_without_offcuts():
    rows = (box(-50, 0, 100, 100), "A"), (box(199.5, 0, 300, 200), "B"), (box(300, 0, 400, 9), "C")
    assert by_class(build(square_area(), labelled(1, *rows), labelled(2, *rows))) == [("A", 10000)]


def test_an_overlap_that_is_a_sliver_goes_to_the_smaller_block():
    blocks = twice((box(0, 0, 103, 100), "A"), (box(100, 0, 120, 100), "B"))
    assert by_class(blocks) == [("A", 10000), ("B", 2000)]
    assert [(f.kind, f.count, f.amount) for f in blocks.findings] == [(Kind.OVERLAPS, 1, 0.03)] * 2


def test_a_house_drawn_on_its_garden_wins():
    blocks = twice((WEST, "garden"), (box(30, 30, 50, 50), "built"), (EAST, "field"))
    assert by_class(blocks) == [("built", 400), ("field", 10000), ("garden", 9600)]
    assert counts(blocks, Kind.OVERLAPS) == [1, 1]


def test_a_layer_of_two_levels_is_refused_with_the_field_that_parts_them():
    rows = (WEST, "11", "a", 2), (EAST, "21", "b", 2), (box(0, 0, 200, 100), "1", "c", 1)
    fields = ["class:string", "name:string", "level:integer"]
    with pytest.raises(StudyError, match=r"“labelled 1”.* “level” parts them.*\(1, 2\)"):
        build(labelled(1, *rows, fields=fields), labelled(2, (WEST, "11")))


def test_a_feature_saved_twice_is_one_block():
    assert by_class(twice((WEST, "A"), (WEST, "A"))) == [("A", 10000)]


def test_numeric_fields_of_every_date_become_measures():
    first = labelled(
        1, (WEST, "A", 5, 1, 1), fields=["class:string", "POP:integer", "x:double", "area:double"]
    )
    second = labelled(2, (WEST, "A", None, 1), fields=["class:string", "Pop:double", "area:double"])
    measures = [survey.measures for survey in build(first, second).surveys]
    assert set(measures[0]) == set(measures[1]) == {"area", "elongation", "convexity", "pop"}
    np.testing.assert_equal(
        [(m["pop"][0], m["area"][0]) for m in measures], [(5, 1e4), (np.nan, 1e4)]
    )


def test_plain_blocks_need_not_touch_and_are_measured_with_buildings_and_water():
    given = polygons(Role.BLOCKS, WEST, box(120, 0, 220, 100))
    houses = polygons(Role.BUILDINGS, box(10, 10, 30, 20), box(105, 10, 115, 20))
    blocks = build(
        given,
        houses,
        polygons(Role.WATER, box(160, -20, 300, 200)),
        dates=(1, 2),
        built_up_edge=False,
    )
    survey = blocks.surveys[0]
    assert survey.labels is None
    assert survey.measures["density"].tolist() == [0.02, 0]
    assert survey.measures["water"].tolist() == pytest.approx([0, 0.6])


def test_plain_blocks_replace_the_networks_at_their_date():
    given = polygons(Role.BLOCKS, WEST, date=2)
    blocks = build(square_area(), roads(line(50, 0, 50, 200)), given, dates=(1, 2))
    assert (sizes(blocks, 0), sizes(blocks, 1)) == ([10000, 30000], [10000])
    assert set(blocks.surveys[0].measures) == set(blocks.surveys[1].measures)


def test_an_invalid_block_is_repaired():
    blocks = twice(("Polygon((0 0, 100 100, 100 0, 0 100, 0 0))", "A"))
    assert (sizes(blocks), counts(blocks, Kind.REPAIRED)) == ([2500, 2500], [1, 1])


@pytest.mark.parametrize("seed", range(6))
def test_badly_drawn_neighbours_come_out_valid_and_apart(seed):
    random = np.random.default_rng(seed)
    corners = [
        np.array([x, y, x + 60, y + 60]) for x in range(0, 300, 60) for y in range(0, 300, 60)
    ]
    wkts = [box(*(each + random.uniform(-2, 2, 4))) for each in corners]
    found = outlines(twice(*((wkt, "A") for wkt in wkts)))
    drawn = QgsGeometry.unaryUnion([QgsGeometry.fromWkt(wkt) for wkt in wkts]).area()
    assert len(found) == 25
    assert all(block.isGeosValid() for block in found)
    assert sum(block.area() for block in found) == pytest.approx(
        QgsGeometry.unaryUnion(found).area()
    )
    assert sum(block.area() for block in found) == pytest.approx(drawn, rel=1e-3)
