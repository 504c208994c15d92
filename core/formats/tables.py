"""Tables as CSV or XLSX files, in which users' text stays text."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate
from numbers import Integral, Real
from pathlib import Path

from ..common.errors import StudyError
from ..common.files import replacing, replacing_all
from ..common.i18n import language, number, tr
from ..common.progress import SILENT, Progress
from .xlsx import MAX_COLUMNS, MAX_ROWS, Cell, write_workbook

_LONGEST_NAME = 31
# Also just after a separator, where Excel in the other language would start a new cell.
_FORMULA_START = re.compile(r"(?:^|(?<=[,;\t\r\n]))(?=[=+\-@].)|^(?=\s+[=+\-@])", re.DOTALL)


@dataclass(frozen=True)
class Table:
    """Named columns, and rows of text and numbers. None and NaN leave a cell empty."""

    name: str
    columns: Sequence[str]
    rows: Iterable[Sequence[object]]


def write_tables(
    tables: Sequence[Table], path: str | Path, progress: Progress = SILENT
) -> list[Path]:
    """Write a workbook with a sheet for each table if the path ends in .xlsx, and else CSV.

    Several tables in CSV go to `<stem>_<name>.csv`. A CSV file follows the language being written,
    as Excel expects: French has semicolons and decimal commas. Gives the files written.
    """
    target = Path(path)
    names = _distinct_names(table.name for table in tables)
    grids = [[table.columns, *table.rows] for table in tables]
    ends = list(accumulate(map(len, grids), initial=0))
    sheets = {
        name: _cells(grid, progress, start / ends[-1], end / ends[-1])
        for name, grid, start, end in zip(names, grids, ends, ends[1:])
    }
    if target.suffix.lower() == ".xlsx":
        for table, grid in zip(tables, grids):
            _check_fits(table, len(grid))
        with replacing(target) as draft:
            write_workbook(sheets, draft)
        return [target]
    files = [target.with_name(f"{target.stem}_{name}.csv") for name in names]
    files = [target] if len(tables) == 1 else files
    with replacing_all(files) as drafts:
        for draft, rows in zip(drafts, sheets.values()):
            _write_csv(rows, draft)
    return files


def _distinct_names(names: Iterable[str]) -> list[str]:
    """Make names that suit both a sheet and a file on Windows."""
    distinct: dict[str, str] = {}
    for name in names:
        stem = re.sub(r'[\x00-\x1f\[\]:*?/\\<>|"]', "_", name)[:_LONGEST_NAME].strip("' ") or "_"
        candidate, copy = stem, 1
        while candidate.casefold() in distinct:
            copy += 1
            candidate = f"{stem[: _LONGEST_NAME - 4]}_{copy}"
        distinct[candidate.casefold()] = candidate
    return list(distinct.values())


def _cells(
    grid: list[Sequence[object]], progress: Progress, start: float, end: float
) -> Iterator[list[Cell]]:
    for row in progress.part(start, end).each(grid, len(grid)):
        yield [_cell(value) for value in row]


def _cell(value: object) -> Cell:
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, (int, Integral)):
        return int(value)
    if isinstance(value, (float, Real)):
        return float(value) if math.isfinite(value) else None
    return str(value)


def _check_fits(table: Table, rows: int) -> None:
    if rows > MAX_ROWS or len(table.columns) > MAX_COLUMNS:
        raise StudyError(
            tr(
                "The table “{name}” does not fit in a sheet of {rows} rows and {columns} columns.",
                name=table.name,
                rows=number(MAX_ROWS),
                columns=number(MAX_COLUMNS),
            ),
            tr("Export it as CSV."),
        )


def _write_csv(rows: Iterable[list[Cell]], path: Path) -> None:
    separator, mark = (";", ",") if language() == "fr" else (",", ".")

    def written(cell: Cell) -> object:
        if isinstance(cell, float):
            return str(cell).removesuffix(".0").replace(".", mark)
        return _FORMULA_START.sub("'", cell) if isinstance(cell, str) else cell

    # Without the byte-order mark, Excel garbles accents.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file, delimiter=separator).writerows(map(written, row) for row in rows)
