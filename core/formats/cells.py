"""The cells of a CSV file or a workbook, as text, at the addresses that a spreadsheet shows."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
import zipfile
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from pygments.util import guess_decode
from qgis.core import QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import number, tr
from ..common.progress import SILENT, Progress
from .typed_numbers import is_number, read_numbers

Place = tuple[int, int]
"""A cell's row and column, counted from 0."""

MAX_CELLS = 5_000_000
MAX_COLUMNS = 1999
"""OGR drops a workbook's columns from the 2,000th on."""
MAX_UNPACKED_MEGABYTES = 400

_WORKBOOKS = (".xlsx", ".xlsm", ".ods")
_USUAL_DECIMAL_MARKS = {"\t": "", ";": ",", "|": "", ",": "."}
_SETTINGS = "xl/workbook.xml"
_SAMPLE_ROWS = 200
_POINTS_FOR_THOUSANDS = re.compile(r"\.[0-9]{3}[.,]")
_STORED_DATE = re.compile(r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}")
_UNREADABLE = re.compile("[\x80-\x9f\ufffd]")


@dataclass(frozen=True)
class Worksheet:
    """Trimmed texts, in rows that may be of any length."""

    rows: Sequence[Sequence[str]]
    decimal_mark: str
    """The one that such a file most likely has, if any."""
    is_workbook: bool = False

    def text(self, row: int, column: int) -> str:
        """Give a cell, which is empty beyond the end of its row."""
        cells = self.rows[row]
        return cells[column] if column < len(cells) else ""

    def label(self, row: int, column: int) -> str:
        """Give a cell that must match a name elsewhere, so must have lost no letter."""
        text = self.text(row, column)
        if _UNREADABLE.search(text):
            raise _not_utf8(f"{address(row, column)}: {text[:60]}")
        return unicodedata.normalize("NFC", " ".join(text.split()))

    def numbers(self, places: Sequence[Place], progress: Progress = SILENT) -> Floats:
        """Read the cells at these rows and columns as numbers, with NaN for gaps."""
        texts = [self.text(*place) for place in places]
        if self.is_workbook and not any(map(_POINTS_FOR_THOUSANDS.search, texts)):
            # OGR gives a stored 1.234 as text; a last zero puts it beyond doubt.
            texts = [re.sub(r"^(-?[0-9]+\.[0-9]{3})$", r"\g<1>0", text) for text in texts]
        return read_numbers(
            texts, lambda index: cell_name(*places[index]), self.decimal_mark, progress
        )


def read_sheets(file: Path, progress: Progress = SILENT) -> Iterator[Worksheet]:
    """Yield a workbook's sheets in order, or a CSV file's only one."""
    if file.suffix.lower() in _WORKBOOKS:
        yield from _workbook_sheets(file, progress)
    else:
        yield _csv_sheet(file, progress)


def address(row: int, column: int) -> str:
    """Write a place as a spreadsheet does: row 4, column 27 is AB5."""
    letters, column = "", column + 1
    while column:
        column, letter = divmod(column - 1, 26)
        letters = chr(ord("A") + letter) + letters
    return f"{letters}{row + 1}"


def cell_name(row: int, column: int) -> str:
    """Name a cell in a message."""
    return tr("cell {address}", address=address(row, column))


def check_cell_count(count: int) -> None:
    """Refuse a table before it fills the memory."""
    if count > MAX_CELLS:
        raise _too_large(tr("{count} cells", count=number(MAX_CELLS)))


def _csv_sheet(file: Path, progress: Progress) -> Worksheet:
    text = guess_decode(file.read_bytes())[0].removeprefix("\ufeff")
    if "\x00" in text:
        raise _not_utf8("")

    def rows(separator: str) -> Iterator[list[str]]:
        lines = io.StringIO(text + "\n\n\n", newline=None)
        return csv.reader(lines, delimiter=separator, skipinitialspace=True)

    def numbers_found(separator: str) -> int:
        return sum(
            is_number(cell)
            for row in islice(rows(separator), _SAMPLE_ROWS)
            if len(row) > 1
            for cell in row[:_SAMPLE_ROWS]
        )

    try:
        separator = max(_USUAL_DECIMAL_MARKS, key=numbers_found)
        cells = _gather(rows(separator), text.count("\n"), progress)
    except csv.Error as error:
        raise _unreadable(error) from error
    if cells[-1]:
        raise _unreadable(tr("A quotation mark in row {row} is never closed.", row=len(cells)))
    return Worksheet(cells, _USUAL_DECIMAL_MARKS[separator])


def _workbook_sheets(file: Path, progress: Progress) -> Iterator[Worksheet]:
    counts_from_1904 = re.search(rb'date1904="(1|true)"', _checked_settings(file))
    sheets = QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(file))
    if not sheets:
        raise _unreadable("")
    for sheet in sheets:
        layer = QgsVectorLayer(sheet.uri(), "", "ogr", QgsVectorLayer.LayerOptions(False))
        if len(layer.fields()) > MAX_COLUMNS:
            raise _too_large(tr("{count} columns", count=number(MAX_COLUMNS)))
        rows = _gather(_layer_rows(layer), layer.featureCount(), progress)
        # OGR would give these dates four years early.
        if counts_from_1904 and any(_STORED_DATE.match(cell) for row in rows for cell in row):
            raise StudyError(
                tr("The workbook counts its dates from 1904, which is not supported."),
                tr("Save the sheet as “CSV UTF-8”."),
            )
        yield Worksheet(rows, "", is_workbook=True)


def _checked_settings(file: Path) -> bytes:
    """Check that a zipped workbook is whole and of a sane size, and give Excel's settings in it."""
    try:
        with zipfile.ZipFile(file) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
            if unpacked <= MAX_UNPACKED_MEGABYTES * 1_000_000:
                if damaged := archive.testzip():
                    raise zipfile.BadZipFile(damaged)
                return archive.read(_SETTINGS) if _SETTINGS in archive.namelist() else b""
    except Exception as error:  # zipfile lets through the errors of each of its decompressors
        raise _unreadable(error) from error
    raise _too_large(tr("{count} MB unpacked", count=number(MAX_UNPACKED_MEGABYTES)))


def _layer_rows(layer: QgsVectorLayer) -> Iterator[list[str]]:
    """Yield every row, with the first put back if OGR took it for the names of fields."""
    names = layer.fields().names()
    header = ["" if name == f"Field{place}" else name for place, name in enumerate(names, 1)]
    if any(header):
        # QGIS tells a repeated name apart by a suffix.
        repeats = {f"{name}_1": name for name in header}
        yield [repeats.get(name, name) for name in header]
    for feature in layer.getFeatures():
        yield [_as_text(value) for value in feature.attributes()]


def _as_text(value: object) -> str:
    if isinstance(value, (QDate, QDateTime, QTime)):
        return value.toString(Qt.DateFormat.ISODate)
    if isinstance(value, (str, int)):
        return str(value)
    return str(value).removesuffix(".0") if isinstance(value, float) else ""


def _gather(rows: Iterator[list[str]], total: int, progress: Progress) -> list[list[str]]:
    gathered, count = [], 0
    for row in progress.each(rows, total):
        count += len(row) or 1
        check_cell_count(count)
        # An apostrophe before =, +, - or @ only keeps a spreadsheet from seeing a formula.
        cells = (cell[1:] if cell.startswith(("'=", "'+", "'-", "'@")) else cell for cell in row)
        gathered.append([cell.strip() for cell in cells])
    return gathered


def _too_large(limit: str) -> StudyError:
    return StudyError(
        tr("The table is too large: the limit is {limit}.", limit=limit),
        tr("Copy only the rows and columns that are needed into a new file."),
    )


def _unreadable(details: object) -> StudyError:
    return StudyError(
        tr("This is not a table that can be read."),
        tr("Open it in a spreadsheet, and save it as XLSX or “CSV UTF-8”."),
        str(details),
    )


def _not_utf8(details: str) -> StudyError:
    return StudyError(
        tr("The file's text is not in UTF-8."),
        tr("Open it in a spreadsheet, and save it as XLSX or “CSV UTF-8”."),
        details,
    )
