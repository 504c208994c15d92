import datetime
import re
from pathlib import Path

import pytest

from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.formats.year_names import read_years, sure_year, year_in_name, years_by_part


@pytest.mark.parametrize(
    ("name", "year"),
    [
        ("roads_1875", 1875),
        ("Bâti1956", 1956),
        ("1700 map", 1700),
        ("roads_1928_wgs84", 1928),
        ("roads_1928_WGS_1984", 1928),
        ("routes_CH1903+_1875", 1875),
        ("voirie 1966 Lambert 2008", 1966),
        ("streets_1950_EPSG2019", 1950),
        ("cadastre 1830 1:2000", 1830),
        ("plan_1830_2000e", 1830),
        ("bdtopo_2008-03-15", 2008),
        ("batiment_20220615", 2022),
        ("town_1956 — roads_1956", 1956),
        ("bdtopo_2022 — batiment", 2022),
        ("clc2012_mt — clc06_MT", 2006),
        ("CLC2024_MT — clc18_mt", 2018),
        ("CLC90", 1990),
        ("U2018_CLC2012_V2020_20u1", 2012),
        ("roads_v2008", 2008),
        ("FR001L1_PARIS_UA2012_revised_v021", 2012),
        ("roads_1974 partie 1 et 3", 1974),
        ("CODE_06", 2006),
    ],
)
def test_a_name_gives_its_year(name, year):
    assert year_in_name(name, "") == year


@pytest.mark.parametrize(
    "name",
    [
        "roads",
        "roads_2056",
        "routes_2154",
        "roads_1699",
        "bati_12174",
        "batiment_12",
        "Natura 2000",
        "roads_ETRS_1989",
        "buffer_2000m",
        f"plan_{datetime.date.today().year + 1}",
    ],
)
def test_other_numbers_are_not_years(name):
    assert year_in_name(name, "") is None


def test_a_name_with_two_years_is_refused_by_name():
    with pytest.raises(StudyError, match=r"roads 1956-1966.*1956, 1966\. Say which\."):
        year_in_name("roads 1956-1966", "Say which.")
    assert sure_year("roads 1956-1966") is None


def test_a_sublayer_settles_its_file():
    assert year_in_name("town 1956-2008 — roads_1966", "") == 1966
    assert years_by_part("roads_1974 — roads_2025") == [(2025,), (1974,)]


def test_typed_years_keep_their_order_whatever_separates_them():
    assert read_years(" 2008,1956; 1966 1976, ") == (2008, 1956, 1966, 1976)
    with pytest.raises(StudyError, match="“56” is not a year"):
        read_years("56, 1966")


def test_a_typed_date_gives_its_year_and_steps_stay_steps():
    assert read_years("1956-05-03, 03/05/1966; 6.1976 1989.0 2002-06") == (
        1956,
        1966,
        1976,
        1989,
        2002,
    )
    assert read_years("1, 3, 2") == (1, 3, 2)
    for doubtful in ("1956-1966", "1956-66", "03/05/56", "6, 12, 18"):
        with pytest.raises(StudyError, match="is not a year"):
            read_years(doubtful)


def test_the_manuals_examples_hold():
    page = (Path(__file__).parents[3] / "docs" / "data.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| `(.+?)` \| (\d{4}|None|In doubt) \|", page, re.MULTILINE)
    assert len(rows) > 5
    assert [sure_year(name) for name, _ in rows] == [
        int(x) if x.isdigit() else None for _, x in rows
    ]
