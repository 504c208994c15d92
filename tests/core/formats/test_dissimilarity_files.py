import random
import zipfile

import openpyxl
import pytest
from qgis.core import QgsCoordinateTransformContext, QgsVectorFileWriter

from support.fuzz import damaged_bytes, damaged_rows
from support.layers import layer_of
from urban_fabric.core.classes.dissimilarity import TABLE_2, Dissimilarity
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.formats import cells
from urban_fabric.core.formats.dissimilarity import read_dissimilarity, write_dissimilarity

CLEAN = ",C1,C2,C3\nC1,0,1.5,3\nC2,1.5,0,2.125\nC3,3,2.125,0\n"
FRENCH = CLEAN.replace(",", ";").replace(".", ",")
VALUES = [[0, 1.5, 3], [1.5, 0, 2.125], [3, 2.125, 0]]
VARIANTS = {
    "clean": CLEAN,
    "semicolons and decimal commas": FRENCH,
    "tabs": FRENCH.replace(";", "\t"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title and note": "Écarts, 2016, version 2\nC1;dense\n\n" + FRENCH + "\nSource;2016\n",
    "separator line": "sep=;\n" + FRENCH,
    "empty rows and columns": "".join(f";;{line};;\n;;;\n" for line in FRENCH.splitlines()),
    "lower triangle": "class,C1,C2,C3\nC1,0\nC2,1.5,0\nC3,3,2.125,0",
    "upper triangle": ",C1,C2,C3\nC1,-,1.5,3\nC2,,x,2.125\nC3,,,",
    "triangle of zeros": ",C1,C2,C3\nC1,0,1.5,3\nC2,0,0,2.125\nC3,0,0,0",
    "no diagonal": ",C1,C2\nC2,1.5\nC3,3,2.125",
    "rows in another order": ",C1,C2,C3\nC3,3,2.125,0\nC1,0,1.5,3\nC2,1.5,0,2.125",
    "case and spaces": ', c1 ,"C2", C3\n C1, 0 ,1.5, 3\nc2,1.5,0,2.125\nc3\xa0,3,2.125,0',
    "no corner": CLEAN[1:],
    "names beside codes": "id,code,name,C1,C2,C3\n"
    "1,C1,a,0,1.5,3\n2,C2,b,1.5,0,2.125\n3,C3,c,3,2.125,0",
    "total row": CLEAN + "Total,4.5,3.625,5.125",
}


def read(folder, content, name="table.csv"):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_dissimilarity(folder / name)


def workbook(folder, *sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for rows in sheets:
        sheet = book.create_sheet()
        for row in rows:
            sheet.append(row)
    book.save(folder / "table.xlsx")
    return folder / "table.xlsx"


@pytest.mark.parametrize("name", VARIANTS)
def test_a_file_as_people_save_it_gives_the_clean_result(tmp_path, name):
    assert read(tmp_path, VARIANTS[name]) == Dissimilarity.from_table(["C1", "C2", "C3"], VALUES)


@pytest.mark.parametrize("codes", [[111, 112, 211], [0, 1, 2], [3, 2, 1], ["a", "b", "Field4x"]])
@pytest.mark.parametrize("above", [[], [["Title"], []]])
@pytest.mark.parametrize("corner", [None, "class"])
def test_a_workbook_is_read_from_the_sheet_that_has_the_table(tmp_path, codes, above, corner):
    rows = [*above, [corner, *codes], *([code, *row] for code, row in zip(codes, VALUES))]
    path = workbook(tmp_path, [["Read me"]], rows)
    assert read_dissimilarity(path) == Dissimilarity.from_table(codes, VALUES)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("C3,3,", "C3,4,"), r"3 in cell D2 \(row C1, column C3\), but 4 in cell B4"),
        ("Title\n" + CLEAN.replace("1.5", "-1.5"), "-1.5 in cell C3"),
        (",a,b\na\nb,-1", "-1 in cell B3"),
        (CLEAN.replace("2.125", ""), "no value in cell D3"),
        (CLEAN.replace("C3,3,", "C3,,"), "no value in cell B4"),
        (CLEAN.replace("2.125", "0"), "0 in cell D3"),
        (CLEAN.replace("C1,0", "C1,1"), "1 in cell B2"),
        (CLEAN.replace("2.125", "far"), "“far” in cell D3 is not a number"),
        (CLEAN.replace("C3,3", "C33,3"), "C33, in cell A4, is on one side"),
        (CLEAN[: CLEAN.index("C3,3")], "C3, in cell D1, is on one side"),
        (CLEAN + "c1,0,1.5,3", "both cell A2 and cell A5"),
        ("C1,C2,C3\n0,1,3\n1,0,2\n3,2,0", "No table of classes"),
        ("", "No table of classes"),
        (CLEAN.replace("C2", "Cœur").encode("cp1252"), "not in UTF-8"),
        (CLEAN.encode("utf-16"), "not in UTF-8"),
        ('"' + "x" * 200_000, "not a table"),
    ],
    ids=lambda value: str(value)[:12],
)
def test_a_faulty_file_is_refused_by_its_cell(tmp_path, content, message):
    with pytest.raises(StudyError, match=rf"“table.csv”.*{message}"):
        read(tmp_path, content)


def test_a_libreoffice_workbook(tmp_path):
    codes, path = ["C1", "C2", "C3"], str(tmp_path / "table.ods")
    rows = [(None, code, *row) for code, row in zip(codes, VALUES)]
    layer = layer_of("table", "None", rows, ["class:string", *(f"{c}:double" for c in codes)])
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "ODS"
    QgsVectorFileWriter.writeAsVectorFormatV3(layer, path, QgsCoordinateTransformContext(), options)
    assert read_dissimilarity(path) == Dissimilarity.from_table(codes, VALUES)


def test_a_title_in_another_encoding_does_no_harm(tmp_path):
    assert read(tmp_path, ("Dissimilarités\n" + FRENCH).encode("cp1252")) == read(tmp_path, CLEAN)


@pytest.mark.parametrize("above", [[], [[], ["Title"]]])
def test_cells_of_a_workbook_are_named_as_excel_names_them(tmp_path, above):
    path = workbook(tmp_path, [*above, ["class", "a", "b"], ["a", 0, 1], [], ["b", 2, 0]])
    with pytest.raises(StudyError, match=f"cell C{len(above) + 2}.*cell B{len(above) + 4}"):
        read_dissimilarity(path)


@pytest.mark.parametrize("suffix", [".csv", ".xlsx"])
@pytest.mark.parametrize("language", ["en", "fr"])
def test_what_is_exported_is_imported_unchanged(tmp_path, suffix, language):
    odd = Dissimilarity.from_table(
        ["=1+1", "Shops, offices; <b>", "é"],
        [[0, 1.234, 1 / 3], [1.234, 0, 1e-5], [1 / 3, 1e-5, 0]],
    )
    for table in (TABLE_2, odd, TABLE_2.only(["C1"])):
        with writing_in(language):
            write_dissimilarity(table, tmp_path / f"table{suffix}")
        assert read_dissimilarity(tmp_path / f"table{suffix}") == table


def test_too_many_classes_are_refused(tmp_path):
    codes = [f"z{number}" for number in range(1500)]
    with pytest.raises(StudyError, match="1,500 different classes"):
        read(tmp_path, ",".join(["", *codes]) + "".join(f"\n{code},1" for code in codes))


def test_a_workbook_that_unpacks_too_large_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(cells, "MAX_UNPACKED_MEGABYTES", 1)
    with zipfile.ZipFile(workbook(tmp_path, [[1]]), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", " " * 2_000_000)
    with pytest.raises(StudyError, match="1 MB unpacked"):
        read_dissimilarity(tmp_path / "table.xlsx")


def outcome(folder, content, name="table.csv"):
    try:
        found = read(folder, content, name)
    except StudyError:
        return "refused"
    assert found.codes and Dissimilarity.from_table(found.codes, found.values) == found
    return "read"


def test_damaged_tables_are_read_or_explained(tmp_path):
    rng, outcomes = random.Random(0), set()
    for text in [*VARIANTS.values()] * 30:
        rows = damaged_rows(damaged_rows([line.split(",") for line in text.split("\n")], rng), rng)
        outcomes.add(outcome(tmp_path, "\n".join(map(",".join, rows))))
        outcomes.add(outcome(tmp_path, damaged_bytes(text.encode(), rng)))
    assert outcomes == {"read", "refused"}


def test_damaged_workbooks_are_read_or_explained(tmp_path):
    write_dissimilarity(TABLE_2, tmp_path / "whole.xlsx")
    rng, content = random.Random(0), (tmp_path / "whole.xlsx").read_bytes()
    outcomes = {outcome(tmp_path, damaged_bytes(content, rng), "table.xlsx") for _ in range(100)}
    assert outcomes == {"read", "refused"}
