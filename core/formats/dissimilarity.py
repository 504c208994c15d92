"""A dissimilarity in a spreadsheet: class codes along the top and down the side."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from ..classes.codes import class_code, code_key
from ..classes.dissimilarity import Dissimilarity, check_class_count
from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from .cells import Place, Worksheet, cell_name, check_cell_count, read_sheets
from .reading import reading
from .tables import Table, write_tables
from .typed_numbers import is_number

MAX_MEGABYTES = 25

_FIRST_ROWS, _FIRST_COLUMNS, _SEARCHED_LABELS = 50, 50, 2000
"""Where the table's corner is looked for."""
_DIAGONAL_MARKS = ("x", "X", "×", "\\", "/", "*")

_Places = dict[str, Place]
"""The row and column of each class's label, by the key of its code."""


def read_dissimilarity(path: str | Path) -> Dissimilarity:
    """Read the first sheet that has such a table, which may be one triangle only."""
    with reading(path, MAX_MEGABYTES) as file:
        for sheet in read_sheets(file):
            if corner := _find_corner(sheet):
                return _read_table(sheet, *corner)
        raise StudyError(
            tr("No table of classes was found."),
            tr("Put the same class codes along the top row and down the first column."),
        )


def write_dissimilarity(dissimilarity: Dissimilarity, path: str | Path) -> None:
    """Write XLSX or CSV, as the path's suffix says."""
    rows = [(code, *row) for code, row in zip(dissimilarity.codes, dissimilarity.values)]
    write_tables([Table("dissimilarity", ("class", *dissimilarity.codes), rows)], path)


def _find_corner(sheet: Worksheet) -> tuple[int, int] | None:
    """Find the row and the column that have the most labels in common."""
    filled = [row for row, cells in enumerate(sheet.rows) if any(cells)][:_SEARCHED_LABELS]
    tops = {
        row: set(map(code_key, sheet.rows[row][:_SEARCHED_LABELS])) for row in filled[:_FIRST_ROWS]
    }
    best, corner = 0, None
    for column in range(_FIRST_COLUMNS):
        last_rows = {code_key(sheet.text(row, column)): row for row in filled}
        last_rows.pop("", None)
        for row, keys in tops.items():
            shared = {key for key in keys if last_rows.get(key, -1) > row}
            crossing = sheet.text(row, column)
            # A symmetric table's values also match across and down, but cross at a number.
            is_values = is_number(crossing) and code_key(crossing) not in shared
            if len(shared) > best and shared != {code_key(crossing)} and not is_values:
                best, corner = len(shared), (row, column)
    return corner


def _read_table(sheet: Worksheet, top: int, side: int) -> Dissimilarity:
    header, keys_at = sheet.rows[top], partial(_keys_at, sheet)
    down = keys_at(
        (row, side) for row in range(top + 1, len(sheet.rows)) if sheet.rows[row] != header
    )
    across = keys_at((top, column) for column in range(len(header)) if column != side)
    # R's write.table leaves out the corner, so each label stands left of its column.
    shift = int(code_key(sheet.text(top, side)) in {*down.values()} - {*across.values()})
    if shift:
        across = keys_at((top, column) for column in range(side, len(header)))
    common = {*down.values()} & {*across.values()}
    check_class_count(len(common))
    check_cell_count(len(down) * len(across))

    def is_class(key: str, cells: Iterable[Place]) -> bool:
        """Take a label on one side only for a remark, unless most of its cells are numbers."""
        if key in common or key == "total":
            return key in common
        numbers = [is_number(sheet.text(row, column + shift)) for row, column in cells]
        return 2 * sum(numbers) > len(numbers)

    across = {
        (row, column): key
        for (row, column), key in across.items()
        if (column >= side or key in common) and is_class(key, ((r, column) for r, _ in down))
    }
    down = {
        (row, column): key
        for (row, column), key in down.items()
        if is_class(key, ((row, c) for _, c in across))
    }
    rows, columns = _by_key(sheet, down), _by_key(sheet, across)
    _check_sides_agree(sheet, rows, columns, shift)
    return _assemble(sheet, rows, columns, shift)


def _keys_at(sheet: Worksheet, places: Iterable[Place]) -> dict[Place, str]:
    return {place: key for place in places if (key := code_key(sheet.text(*place)))}


def _check_sides_agree(sheet: Worksheet, rows: _Places, columns: _Places, shift: int) -> None:
    """Only a triangle without its diagonal has a class on one side alone: one on each side."""
    lone_rows = [place for key, place in rows.items() if key not in columns]
    lone_columns = [place for key, place in columns.items() if key not in rows]
    if len(lone_rows) == len(lone_columns) == 1:
        crossing = sheet.text(lone_rows[0][0], lone_columns[0][1] + shift)
        if re.search("[1-9]", crossing):
            return
    if lone_rows or lone_columns:
        place = [*lone_rows, *lone_columns][0]
        raise StudyError(
            tr(
                "The class {code}, in {cell}, is on one side of the table only.",
                code=sheet.label(*place),
                cell=cell_name(*place),
            ),
            tr("Put the same class codes along the top row and down the first column."),
        )


def _by_key(sheet: Worksheet, keys: dict[Place, str]) -> _Places:
    labels: _Places = {}
    for place, key in keys.items():
        if key in labels:
            raise StudyError(
                tr(
                    "The class {code} is in both {cell} and {other}.",
                    code=sheet.text(*place),
                    cell=cell_name(*labels[key]),
                    other=cell_name(*place),
                ),
                tr("Give it one row and one column for each class."),
            )
        labels[key] = place
    return labels


def _assemble(sheet: Worksheet, rows: _Places, columns: _Places, shift: int) -> Dissimilarity:
    labels = {**columns, **{key: place for key, place in rows.items() if key not in columns}}
    keys, codes = list(labels), [class_code(sheet.label(*place)) for place in labels.values()]
    cells = {
        (i, j): (rows[a][0], columns[b][1] + shift)
        for i, a in enumerate(keys)
        for j, b in enumerate(keys)
        if a in rows and b in columns
    }
    typed = {
        (i, j): place
        for (i, j), place in cells.items()
        if i != j or sheet.text(*place) not in _DIAGONAL_MARKS
    }
    given = np.full((len(keys), len(keys)), np.nan)
    given[[i for i, _ in typed], [j for _, j in typed]] = sheet.numbers(list(typed.values()))
    table = _completed(given)

    def name_cell(i: int, j: int) -> str:
        is_mirrored = not np.isnan(table[i, j]) and table[i, j] != given[i, j]
        if is_mirrored or (i, j) not in cells:
            i, j = j, i
        pair = tr("row {row}, column {column}", row=codes[i], column=codes[j])
        return f"{cell_name(*cells[i, j])} ({pair})" if (i, j) in cells else pair

    return Dissimilarity.from_table(codes, table, name_cell)


def _completed(given: Floats) -> Floats:
    """Fill an empty diagonal, and mirror a triangle whose other half is empty or all zeros."""
    table = given.copy()
    np.fill_diagonal(table, np.nan_to_num(given.diagonal()))
    filled = ~np.isnan(table) & (table != 0)
    pairs = np.count_nonzero(filled | filled.T)
    both_ways = np.count_nonzero(filled & filled.T)
    if 2 * both_ways > pairs:
        return table
    empty = np.isnan(table) if both_ways else ~filled & (filled.T | np.isnan(table))
    return np.where(empty, table.T, table)
