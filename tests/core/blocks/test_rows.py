import numpy as np
import pytest

from support.blocks import build, line, outlines, polygons, sizes, square_area, use
from support.layers import box, layer_of
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.inputs.choices import Role

NORTH, SOUTH = box(0, 100, 100, 200), box(0, 0, 300, 100)


def columns(role, kind, rows, field_type):
    layer = layer_of("table", kind, rows, [f"a:{field_type}", f"b:{field_type}"])
    said = "class_field" if role is Role.LABELLED else "value_field"
    return [use(layer, role, date, **{said: field}) for date, field in ((1990, "A"), (2000, "b"))]


def long_table(*rows, key_field="key", date_type="integer"):
    fields = ["key:string", f"year:{date_type}", "n:double"]
    said = {"key_field": key_field, "start_field": "year", "value_field": "n"}
    return polygons(Role.SERIES, *rows, fields=fields, **said)


def values(blocks):
    return np.column_stack([survey.measures["value"] for survey in blocks.surveys])


def test_a_class_column_per_date_is_taken_row_by_row_overlaps_and_all():
    rows = (SOUTH, None, "C3"), (NORTH, "C9", "C3"), (NORTH, "C1", "C1")
    blocks = build(*columns(Role.LABELLED, "Polygon", rows, "string"))
    assert blocks.row_by_row
    assert [s.labels for s in blocks.surveys] == [("C1", "C9"), ("C1", "C3", "C3")]
    assert [s.blocks.tolist() for s in blocks.surveys] == [[0, 1], [0, 1, 2]]


def test_a_row_of_several_parts_stays_one_and_has_its_buildings():
    parts = "MultiPolygon(((0 0,50 0,50 50,0 50,0 0)),((100 0,120 0,120 50,100 50,100 0)))"
    houses = polygons(Role.BUILDINGS, box(5, 5, 15, 15), box(105, 5, 115, 15))
    blocks = build(*columns(Role.LABELLED, "MultiPolygon", [(parts, 1, 2)], "integer"), houses)
    assert (sizes(blocks), blocks.surveys[0].measures["buildings"].tolist()) == ([3500], [2])


def test_rows_are_cut_to_the_study_area():
    rows = (SOUTH, "A", "B"), (NORTH, "A", "A"), (box(200, 100, 300, 200), "B", "B")
    blocks = build(square_area(), *columns(Role.LABELLED, "Polygon", rows, "string"))
    assert sizes(blocks) == [10000, 20000]
    with pytest.raises(StudyError, match="“table” lies in the study area"):
        build(square_area(), *columns(Role.LABELLED, "Polygon", rows[2:], "string"))


def test_a_wide_series_keeps_its_gaps():
    blocks = build(*columns(Role.SERIES, "Polygon", [(SOUTH, 1, None), (NORTH, 3, 4)], "double"))
    np.testing.assert_equal(values(blocks), [[3, 4], [1, np.nan]])
    assert (blocks.row_by_row, blocks.surveys[0].labels, sizes(blocks)) == (True, None, [1e4, 3e4])


def test_numbers_typed_as_text_are_read():
    rows = (NORTH, "1 234,5", "n/a"), (SOUTH, "7", None)
    blocks = build(*columns(Role.SERIES, "Polygon", rows, "string"))
    np.testing.assert_equal(values(blocks), [[1234.5, np.nan], [7, np.nan]])
    with pytest.raises(StudyError, match="“many” in the field “A” of feature 1"):
        build(*columns(Role.SERIES, "Polygon", [(NORTH, "many", "1")], "string"))


def test_lines_keep_their_direction_even_on_top_of_one_another():
    rows = (line(0, 0, 90, 0), 30, 20), (line(90, 0, 0, 0), 50, 40)
    blocks = build(*columns(Role.SERIES, "LineString", rows, "double"))
    starts = [outline.vertexAt(0).x() for outline in outlines(blocks)]
    assert sorted(zip(starts, values(blocks)[:, 0])) == [(0, 30), (90, 50)]
    assert sizes(blocks) == [0, 0]


@pytest.mark.parametrize("key_field", ["KEY", ""])
def test_a_long_table_gives_its_own_dates(key_field):
    rows = (
        (SOUTH, "s", 2010, 5),
        (NORTH, "n", 1990, 1),
        (SOUTH, "s", 1990, 3),
        (NORTH, "n", 2000, 2),
    )
    blocks = build(long_table(*rows, key_field=key_field))
    assert blocks.dates == (1990, 2000, 2010)
    np.testing.assert_equal(values(blocks), [[1, 2, np.nan], [3, np.nan, 5]])
    assert values(build(long_table(*rows), dates=(1990, 2010)))[1].tolist() == [3, 5]


def test_a_place_has_its_latest_outline_even_if_some_rows_have_none():
    rows = (NORTH, "n", 0, 1), (SOUTH, "n", 1, 2), ("", "n", 2, 3)
    blocks = build(long_table(*rows))
    assert (blocks.dates, sizes(blocks), values(blocks).tolist()) == ((0, 1, 2), [3e4], [[1, 2, 3]])


def test_two_values_for_one_place_and_year_are_refused():
    rows = (NORTH, "n", "1990-01-01", 1), (NORTH, "n", "1990-06-01", 2), (NORTH, "n", "2000", 2)
    with pytest.raises(StudyError, match="several values for 1990"):
        build(long_table(*rows, date_type="string"))


def test_a_layer_per_date_is_matched_by_geometry():
    said = {"fields": ["n:double"], "value_field": "n"}
    first = polygons(Role.SERIES, (NORTH, 1), (SOUTH, 2), date=1, **said)
    second = polygons(Role.SERIES, (SOUTH, 4), (NORTH, 3), date=2, **said)
    assert values(build(first, second)).tolist() == [[1, 3], [2, 4]]
