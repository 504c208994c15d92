import datetime
import doctest
import math
import random
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from openpyxl.utils.datetime import CALENDAR_MAC_1904

from support.fuzz import damaged_rows
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.formats.series import read_series_table

WIDE = "district,2006,2012,2018\n007,1200.5,1300,1400\nSébazac,20,,40\n"
LONG = "district,year,people\n007,2006,1200.5\n007,2012,1300\n007,2018,1400\n"
LONG += "Sébazac,2018,40\nSébazac,2006,20\n"
VARIANTS = {
    "wide": WIDE,
    "French": "Population, 2006\n\n;2006;2012;2018\n"
    "007;1 200,5;1 300;1400\nSébazac;20;nd;40\nSource : Insee",
    "named columns": "code,area_km2,pop_2018,pop_2006,pop_2012\n"
    "007,3,1400,1200.5,1300\nSébazac,4,40,20,NA",
    "index and total": ",code,2006,2012,2018\n"
    "0,007,1200.5,1300,1400\n1,Sébazac,20,-,40\n,Total,1,2,3",
    "names last": "pop2006,pop2012,pop2018,name\n1200.5,1300,1400,007\n20,,40,Sébazac",
    "long": LONG,
    "long with a title": "Exported,2024-01-01\n" + LONG.replace("Sébazac,2006", " SÉBAZAC,2006"),
    "long, dates unnamed": LONG.replace("year", "census")
    .replace(",20", ",15/03/20", 3)
    .replace(",2018,40", ",15/03/2018,40")
    .replace(",2006,20", ",15/03/2006,20"),
    "long, value first": "\n".join(",".join(line.split(",")[::-1]) for line in LONG.splitlines()),
    "long, rows numbered": "\n".join(
        f"{i or 'fid'},{line}"
        for i, line in enumerate(LONG.replace("people", "value").splitlines())
    ),
}


def read(folder, text):
    (folder / "series.csv").write_text(text, encoding="utf-8")
    return read_series_table(folder / "series.csv")


def check(table):
    assert (table.keys, table.dates) == (("007", "Sébazac"), (2006, 2012, 2018))
    np.testing.assert_equal(table.values, [[1200.5, 1300, 1400], [20, math.nan, 40]])


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, name):
    check(read(tmp_path, VARIANTS[name]))


def test_the_manuals_example_runs(tmp_path, monkeypatch):
    page = Path(__file__).parents[3] / "docs" / "classes.md"
    section = page.read_text(encoding="utf-8").partition("## Tables of series")[2]
    (tmp_path / "districts.csv").write_text(section.split("```")[1].removeprefix("csv\n"))
    monkeypatch.chdir(tmp_path)
    result = doctest.testfile(str(page), False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_numeric_names_are_told_from_values_that_repeat(tmp_path):
    rows = "".join(f"\n{code},{year},{code * year % 3}" for year in (1, 2) for code in range(900))
    table = read(tmp_path, "code,year,schools" + rows)
    assert (len(table.keys), table.values[1].tolist()) == (900, [1, 2])


def test_a_workbook_with_dates_for_headers(tmp_path):
    book, path = openpyxl.Workbook(), tmp_path / "series.xlsx"
    book.active.append(["district", *(datetime.date(year, 1, 1) for year in (2006, 2012, 2018))])
    book.active.append(["007", 1200.5, "1.300,0", "1.400"])
    book.active.append(["Sébazac", 20, None, 40])
    book.save(path)
    check(read_series_table(path))
    book.epoch = CALENDAR_MAC_1904
    book.save(path)
    with pytest.raises(StudyError, match="1904"):
        read_series_table(path)


@pytest.mark.parametrize(
    "dates",
    [
        ("8:15", "10:00", "17:45"),
        ("t1", "t2", "t10"),
        ("2020-02", "2020-11", "2021-01"),
        ("2020 Q4", "T1 2021", "2021-Q2"),
        ("févr. 2020", "Apr 2020", "1 août 2020"),
        ("02/01/2020", "01/02/2020", "13/02/2020"),
        ("01/02/2020", "02/01/2020", "02/13/2020"),
        ("2020-01-01 08:00", "2020-01-01T09:30:00", "2020/01/02"),
    ],
)
def test_dates_finer_than_years_are_put_in_order(tmp_path, dates):
    a, b, c = dates
    for text in (f"link,{c},{a},{b}\nx,3,1,2", f"link,time,speed\nx,{c},3\nx,{a},1\nx,{b},2"):
        table = read(tmp_path, text)
        assert (table.dates, table.labels, table.values.tolist()) == ((1, 2, 3), dates, [[1, 2, 3]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (WIDE.replace("1300", "many"), "“many” in cell C2 is not a number"),
        (WIDE.replace("Sébazac", "007"), "two values for 2006, in cell B2 and cell B3"),
        (WIDE.replace("Sébazac", ""), "no name in cell A3"),
        ("k,pop2006,pop2012,jobs2006\na,1,2,3", "two values for jobs2006"),
        (WIDE.replace("1200.5", "1200,5"), "Row 2 has more cells"),
        (WIDE.replace("Séb", '"Séb'), "row 3 is never closed"),
        (LONG + "007,2006,5", "cell C2 and cell C7"),
        (LONG.replace("2012", "later"), "“later” in cell B3 is not a date"),
        ("k,date,v\na,01/02/2020,1\na,02/01/2020,2", "which is the day"),
        ("k,year,people,jobs\na,2006,1,2\na,2012,3,4", "people, jobs"),
        ('k,2006,2012\na,"1,234",5', "cell B2 may have decimals or thousands"),
        ("name,colour,size\na,red,1", "No table of series"),
    ],
    ids=lambda value: value[:12],
)
def test_a_faulty_file_is_refused_by_its_cell(tmp_path, text, message):
    with pytest.raises(StudyError, match=rf"“series.csv”.*\n?.*{message}"):
        read(tmp_path, text)


def test_damaged_tables_are_read_or_explained(tmp_path):
    rng, outcomes = random.Random(0), set()
    for text in [*VARIANTS.values()] * 50:
        rows = damaged_rows(damaged_rows([line.split(",") for line in text.split("\n")], rng), rng)
        try:
            table = read(tmp_path, "\n".join(map(",".join, rows)))
            outcomes.add(table.values.shape == (len(table.keys), len(table.dates)))
        except StudyError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_french_excels_default_csv_is_read(tmp_path):
    text = "Quartier;Année;Population\r\n" + "".join(
        f"{name};{year};{value}\r\n"
        for name, year, value in (
            *(("Pré Carré", 1990, "1\xa0280,5"), ("Pré\xa0Carré", "1\xa0999", "12\xa0000")),
            *(("Église", 1990, "7,25"), ("Église", 1999, "8")),
        )
    )
    (tmp_path / "t.csv").write_bytes(text.encode("cp1252"))
    table = read_series_table(tmp_path / "t.csv")
    assert (table.keys, table.dates) == (("Pré Carré", "Église"), (1990, 1999))
    assert table.values.tolist() == [[1280.5, 12000], [7.25, 8]]


def test_excels_day_numbers_are_dates(tmp_path):
    (tmp_path / "t.csv").write_text("name,date,value\na,32874,1\na,36526,2\nb,32874,3\nb,36526,4\n")
    assert read_series_table(tmp_path / "t.csv").dates == (1990, 2000)
