import csv
import math

import numpy as np
import openpyxl
import pytest

from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import Listener, Progress
from urban_fabric.core.formats.tables import Table, write_tables

TEXTS = ["=1+1", "+33", "->C3", "@x", " =A1", "a;=1+1", "a,=1+1", "<b>&amp;", "007", 'é "q"\nz']
NAMES = Table("names", ["=name"], [[text] for text in TEXTS])
FIGURES = Table(
    "figures", ["é", "b", "c"], [[np.int64(-3), np.float32(1.5), None], [2.0, math.nan, "-"]]
)


def test_a_workbook_has_a_sheet_for_each_table_with_text_as_text(tmp_path):
    write_tables([NAMES, FIGURES, Table("empty", ["a"], [])], tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    assert [(cell.value, cell.data_type) for cell in book["names"]["A"]] == [
        (text, "s") for text in ["=name", *TEXTS]
    ]
    assert list(book["figures"].values) == [("é", "b", "c"), (-3, 1.5, None), (2, None, "-")]
    assert list(book["empty"].values) == [("a",)]


def test_names_and_characters_that_a_workbook_forbids_are_mended(tmp_path):
    tables = [Table(name, ["a\x01"], []) for name in ("a/b: [c]", "x" * 40, "X" * 41, "")]
    write_tables(tables, tmp_path / "out.xlsx")
    names = openpyxl.load_workbook(tmp_path / "out.xlsx").sheetnames
    assert names == ["a_b_ _c_", "x" * 31, "X" * 27 + "_2", "_"]


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "é,b,c\r\n-3,1.5,\r\n2,,-\r\n"), ("fr", "é;b;c\r\n-3;1,5;\r\n2;;-\r\n")],
)
def test_csv_is_as_excel_expects_it_in_each_language(tmp_path, language, expected):
    with writing_in(language):
        assert write_tables([FIGURES], tmp_path / "out.csv") == [tmp_path / "out.csv"]
    assert (tmp_path / "out.csv").read_bytes() == expected.encode("utf-8-sig")


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("separator", ",;")
def test_no_cell_of_a_csv_is_a_formula_in_either_excel(tmp_path, language, separator):
    with writing_in(language):
        write_tables([NAMES], tmp_path / "out.csv")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=separator) for cell in row]
    assert "'=1+1" in cells
    assert [cell for cell in cells if cell.strip().startswith(tuple("=+-@"))] == []


def test_several_tables_go_to_several_csv_files(tmp_path):
    written = write_tables([NAMES, FIGURES], tmp_path / "étude.csv")
    assert [path.name for path in written] == ["étude_names.csv", "étude_figures.csv"]
    assert set(tmp_path.iterdir()) == set(written)


@pytest.mark.parametrize(("name", "old"), [("out.xlsx", "out.xlsx"), ("out.csv", "out_first.csv")])
def test_a_cancel_leaves_the_earlier_files_and_nothing_else(tmp_path, name, old):
    class Midway(Listener):
        fraction = 0

        def report(self, stage, fraction):
            self.fraction = fraction

        def is_cancelled(self):
            return self.fraction > 0.7

    (tmp_path / old).write_text("earlier")
    tables = [Table(title, ["a"], [[1]] * 500) for title in ("first", "second")]
    with pytest.raises(Cancelled):
        write_tables(tables, tmp_path / name, Progress(Midway()))
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [(old, "earlier")]


def test_a_table_too_long_for_a_sheet_is_refused(tmp_path):
    with pytest.raises(StudyError, match=r"“blocks” does not fit.*CSV"):
        write_tables([Table("blocks", ["a"], [[1]] * 1_048_576)], tmp_path / "out.xlsx")
