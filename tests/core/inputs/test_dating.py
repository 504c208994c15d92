from datetime import datetime, timedelta, timezone

import numpy as np
import pytest
from qgis.PyQt.QtCore import QDate, QDateTime, QTime

from support.blocks import build, counts, line, polygons, roads, square_area
from support.layers import box
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role, Undated
from urban_fabric.core.inputs.years import year_of, years_of

ACROSS = line(0, 100, 200, 100)
DATES = 1950, 1956, 1970


@pytest.mark.parametrize(
    "value",
    [
        *(1956, 1956.0, 1956.5, 19560503, 195605, 19560503120000, 195605031200, " 1956 "),
        *("1956,0", "03/05/1956", "3.5.1956", "1956-05-03T00:00:00", "1956/05/03 00:00:00.000"),
        *("c. 1956", "3 mai 1956", "1956..1960", "03051956", "1,956", "1.956", "1\u202f956"),
    ],
)
def test_a_year_is_read_however_it_is_stored(value):
    assert year_of(value) == 1956


@pytest.mark.parametrize(
    "value",
    [
        *(None, "", 0, 0.0, -1, -9999, 9999, 99999999, float("nan"), "unknown", "0000-00-00"),
        *("00/00/00", "9999-12-31", "0001-01-01T00:00:00", "1899-12-30", "30/12/1899", "C19"),
    ],
)
def test_placeholders_are_no_year(value):
    assert year_of(value) is None
    assert np.isnan(years_of([value], "layer", "field", True, SILENT)).all()


@pytest.mark.parametrize("values", [["03/05/56", "1956"], ["XIX-20", "XX-43"], [56, 72]])
def test_dates_whose_year_is_unclear_are_refused(values):
    with pytest.raises(StudyError, match="“built” of the layer “houses”"):
        years_of(values, "houses", "built", True, SILENT)


DAYS = [
    datetime(*day, tzinfo=timezone.utc)
    for day in (
        *((1904, 6, 1), (1930, 5, 3), (1956, 1, 1), (1962, 11, 25), (1970, 1, 1), (1985, 12, 5)),
        (2001, 3, 13),
    )
]


@pytest.mark.parametrize(
    "write",
    [
        lambda day: int(f"{day:%Y%m%d}1200"),
        lambda day: (day - datetime(1899, 12, 30, tzinfo=timezone.utc)).days,
        lambda day: (
            (day - datetime(1899, 12, 30, tzinfo=timezone.utc)).days + 0.5 * (day.year > 1930)
        ),
        lambda day: int(day.timestamp()),
        lambda day: f"{day:%m%d%Y}",
        lambda day: int(f"{day:%m%d%Y}"),
        lambda day: int(f"{day:%d%m%Y}"),
        lambda day: 1000 * day.timestamp(),
        lambda day: 1000 * int(day.timestamp() - 3600),
        lambda day: f"{day - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}",
    ],
)
def test_one_form_of_date_is_decided_for_the_whole_field(write):
    years = years_of([*map(write, DAYS), None], "layer", "field", True, SILENT)
    assert years[:-1].tolist() == [day.year for day in DAYS]


def test_a_common_zero_among_timestamps_is_no_date():
    years = years_of([-431222400000, 984441600000, 0, 0, 0], "layer", "field", True, SILENT)
    assert np.nan_to_num(years).tolist() == [1956, 2001, 0, 0, 0]


def test_what_came_after_a_year_does_not_stand_in_it():
    assert [year_of(text) for text in ("après 1945", "> 1945", "avant 1945")] == [1946, 1946, 1945]


def test_a_year_with_a_thousands_mark_is_no_decimal():
    assert year_of("2,000") == year_of("2.000") == 2000


@pytest.mark.parametrize(
    ("lives", "standing"),
    [
        ([(1956, 1900), (1880, 1900), (None, 1900), (1880, 1960)], [3, 4, 3]),
        ([(1956, 1900), (1880, 1900), (None, None), (1880, 1960)], [2, 3, 2]),
    ],
)
def test_an_end_before_the_start_is_a_placeholder(lives, standing):
    rows = [(box(20 * i + 5, 5, 20 * i + 15, 15), *life) for i, life in enumerate(lives)]
    fields = ["built:integer", "gone:integer"]
    houses = polygons(Role.BUILDINGS, *rows, fields=fields, start_field="built", end_field="gone")
    blocks = build(square_area(), roads(ACROSS), houses, dates=DATES)
    assert [survey.measures["buildings"].sum() for survey in blocks.surveys] == standing


def built_area(*rows, kind="integer", **settings):
    fields = [f"Built:{kind}", f"gone:{kind}"]
    houses = polygons(Role.BUILDINGS, *rows, fields=fields, start_field="BUILT", end_field="gone")
    blocks = build(square_area(), roads(ACROSS), houses, dates=DATES, **settings)
    return [round(s.measures["density"] @ s.measures["area"]) for s in blocks.surveys], blocks


@pytest.mark.parametrize(
    ("kind", "write"),
    [
        ("integer", int),
        ("double", float),
        ("string", "03/05/{}".format),
        ("date", lambda year: QDate(year, 5, 3)),
        ("datetime", lambda year: QDateTime(QDate(year, 12, 31), QTime(23, 30))),
    ],
)
def test_a_building_stands_from_its_start_year_until_its_end_year(kind, write):
    rows = (box(0, 0, 10, 10), write(1956), None), (box(20, 0, 21, 10), write(1900), write(1970))
    areas, blocks = built_area(*rows, kind=kind)
    assert (areas, [f.kind for f in blocks.findings]) == ([10, 110, 100], [Kind.LAST_YEAR])


TERRACE = (
    (box(0, 0, 10, 10), 1956, None),
    (box(10, 0, 11, 10), 0, None),
    (box(11, 0, 31, 10), 1970, None),
    (box(50, 0, 51, 1), 9999, None),
)


@pytest.mark.parametrize(
    ("undated", "expected"),
    [
        (Undated.NEIGHBOURS, [0, 110, 311]),
        (Undated.ALWAYS, [11, 111, 311]),
        (Undated.LAST_DATE, [0, 100, 311]),
        (Undated.LEFT_OUT, [0, 100, 300]),
    ],
)
def test_the_user_chooses_what_undated_means(undated, expected):
    areas, blocks = built_area(*TERRACE, undated=undated)
    assert areas == expected
    assert [(f.count, f.amount) for f in blocks.findings if f.kind is Kind.UNDATED] == [(2, 4)]
    assert counts(blocks, Kind.DATED_BY_NEIGHBOUR) == [2] * (undated is Undated.NEIGHBOURS)
    assert counts(blocks, Kind.ONE_SURVEY) == [4]


def test_roads_are_dated_too():
    rows = (ACROSS, None, None), (line(50, 0, 50, 200), 1956, 1960)
    network = roads(*rows, fields=["a:integer", "b:integer"], start_field="a", end_field="b")
    blocks = build(square_area(), network, dates=DATES)
    assert [len(survey.blocks) for survey in blocks.surveys] == [2, 4, 2]


def test_a_date_field_that_is_empty_throughout_removes_nothing():
    network = roads((ACROSS, None), fields=["a:date"], start_field="a")
    blocks = build(square_area(), network, dates=DATES, undated=Undated.LEFT_OUT)
    assert [len(survey.blocks) for survey in blocks.surveys] == [2, 2, 2]
