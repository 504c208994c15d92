"""A table of numeric series: a column for each date, or a row for each key and date."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import SILENT, Progress
from .cells import Place, Worksheet, cell_name, check_cell_count, read_sheets
from .moments import Moment, moment_of, read_moments
from .reading import reading
from .typed_numbers import is_gap, is_number
from .year_names import fold

MAX_MEGABYTES = 100

_SAMPLE_ROWS = 500
_DATE_NAMES = re.compile(
    r"\b(dates?|years?|annees?|an|time|temps|periode?|heure|hour|mois|month)\b"
)
_VALUE_NAMES = re.compile(r"\b(values?|valeurs?)\b")


@dataclass(frozen=True, eq=False)
class SeriesTable:
    """A series for each key, in the file's order, with the dates in order of time."""

    keys: tuple[str, ...]
    dates: tuple[int, ...]
    """Years, if each date is in a year of its own; else 1, 2, 3 and so on."""
    values: Floats
    """A row for each key and a column for each date, NaN in gaps."""
    labels: tuple[str, ...] = ()
    """The dates as the file writes them."""


@dataclass(frozen=True)
class _Layout:
    """The cells of each value, of its key and of its date."""

    keys: list[Place]
    dates: list[Place]
    values: list[Place]


def read_series_table(path: str | Path, progress: Progress = SILENT) -> SeriesTable:
    """Read the first sheet that has such a table. Titles, notes and a total row are left out."""
    with reading(path, MAX_MEGABYTES) as file:
        for sheet in read_sheets(file, progress.part(0, 0.5)):
            top = _header_row(sheet)
            layout = None if top is None else _wide(sheet, top) or _long(sheet, top, progress)
            if layout and layout.values:
                return _assemble(sheet, layout, progress.part(0.5, 1))
        raise StudyError(
            tr("No table of series was found."),
            tr(
                "Give it a column of names and a column for each date, "
                "or three columns: name, date and value."
            ),
        )


def _header_row(sheet: Worksheet) -> int | None:
    """Find the first row that is about as full as most, which a title is not."""
    counts = [sum(map(bool, cells)) for cells in islice(sheet.rows, _SAMPLE_ROWS)]
    usual = Counter(count for count in counts if count > 1).most_common(1)
    for row, count in enumerate(counts):
        # The corner above the names may be empty.
        if usual and count + (not sheet.text(row, 0)) >= max(usual[0][0] - 1, 3):
            return row
    return None


def _body(sheet: Worksheet, top: int, key: int, columns: list[int]) -> list[int]:
    """List the rows that hold values, down to the last that has a number."""
    rows = [
        row
        for row in range(top + 1, len(sheet.rows))
        if not all(is_gap(sheet.text(row, column)) for column in columns)
        and sheet.rows[row] != sheet.rows[top]
        and sheet.text(row, key).casefold() != "total"
    ]
    while rows and not any(is_number(sheet.text(rows[-1], column)) for column in columns):
        rows.pop()
    for row in rows:
        if any(map(is_number, sheet.rows[row][len(sheet.rows[top]) :])):
            raise StudyError(
                tr("Row {row} has more cells than the header.", row=row + 1),
                tr("Open it in a spreadsheet, and save it as XLSX or “CSV UTF-8”."),
            )
    return rows


def _sample(sheet: Worksheet, top: int, column: int) -> list[str]:
    texts = (sheet.text(row, column) for row in range(top + 1, len(sheet.rows)))
    return list(islice((text for text in texts if not is_gap(text)), _SAMPLE_ROWS))


def _mostly(test: Callable[[str], bool], texts: list[str]) -> bool:
    return 2 * sum(map(test, texts)) >= len(texts)


def _has_year(text: str) -> bool:
    return bool((moment_of(text) or Moment()).year)


def _wide(sheet: Worksheet, top: int) -> _Layout | None:
    header = sheet.rows[top]
    samples = [_sample(sheet, top, column) for column in range(len(header))]
    used = [column for column, name in enumerate(header) if name or samples[column]]
    # name_2020 holds text, and a leading code_2020 names the series: neither is a date.
    shapes = {column: re.sub("[0-9]", "", header[column]) for column in used}
    date_shapes = {shapes[column] for column in used[1:] if _mostly(is_number, samples[column])}
    moments = {c: m for c in used if shapes[c] in date_shapes and (m := moment_of(header[c]))}
    # Beside years, neither is area_km2.
    dates = [column for column, moment in moments.items() if moment.year] or list(moments)
    names = [
        column
        for column in used
        if column not in dates
        and samples[column]
        and (header[column] or not _mostly(is_number, samples[column]))
    ]
    if len(dates) < 2 or (used[0] in dates and not names):
        return None
    leading = [column for column in names if column < dates[0]] or names or used
    key = min(leading, key=lambda column: len(samples[column]) - len(set(samples[column])))
    values = [(row, column) for row in _body(sheet, top, key, dates) for column in dates]
    return _Layout([(row, key) for row, _ in values], [(top, c) for _, c in values], values)


def _long(sheet: Worksheet, top: int, progress: Progress) -> _Layout | None:
    names = {c: fold(name).replace("_", " ") for c, name in enumerate(sheet.rows[top]) if name}
    samples = {c: texts for c in names if (texts := _sample(sheet, top, c))}
    dates = [column for column in samples if _DATE_NAMES.search(names[column])]
    dates = dates or [column for column in samples if _mostly(_has_year, samples[column])]
    if not dates or any(map(is_number, names.values())):
        return None

    full_rows = [r for r in range(top + 1, len(sheet.rows)) if sum(map(bool, sheet.rows[r])) > 1]

    @cache
    def count(*columns: int) -> int:
        progress.check()
        return len({tuple(sheet.text(row, column) for column in columns) for row in full_rows})

    date = min(dates, key=lambda column: (count(column) == 1, count(column)))
    named = [column for column in samples if _VALUE_NAMES.search(names[column]) and column != date]
    # The names of series repeat, and with the date they tell the rows apart.
    keys = [c for c in samples if c not in (date, *named) and count(c) <= 0.8 * len(full_rows)]
    if not keys:
        return None
    key = max(keys, key=lambda column: count(column, date))
    numeric = [
        c for c in named or samples if c not in (date, key) and _mostly(is_number, samples[c])
    ]
    measures = [column for column in numeric if count(key, column) > count(key)] or numeric
    if len(measures) > 1:
        raise StudyError(
            tr(
                "Several columns could hold the values: {names}.",
                names=", ".join(sheet.text(top, column) for column in measures),
            ),
            tr("Name one of them “value”, or remove the others."),
        )
    if not measures:
        return None
    rows = _body(sheet, top, key, measures)
    return _Layout(*([(row, column) for row in rows] for column in (key, date, *measures)))


def _assemble(sheet: Worksheet, layout: _Layout, progress: Progress) -> SeriesTable:
    moments = _moments(sheet, layout.dates)
    labels = {moment: text for text, moment in reversed(moments.items())}
    columns = {moment: column for column, moment in enumerate(sorted(labels))}
    rows: dict[str, int] = {}
    keys: list[str] = []
    cells: dict[Place, Place] = {}
    places = zip(layout.keys, layout.dates, layout.values)
    for key_at, date_at, value_at in progress.each(places, len(layout.values)):
        key, date = sheet.label(*key_at), sheet.text(*date_at)
        if not key:
            raise StudyError(
                tr("A series has no name in {cell}.", cell=cell_name(*key_at)),
                tr("Name every row, or remove it."),
            )
        row = rows.setdefault(key.casefold(), len(rows))
        if row == len(keys):
            keys.append(key)
        first = cells.setdefault((row, columns[moments[date]]), value_at)
        if first != value_at:
            raise _twice(key, date, first, value_at)
    check_cell_count(len(keys) * len(columns))
    values = np.full((len(keys), len(columns)), np.nan)
    values[tuple(np.array(list(cells)).T)] = sheet.numbers(layout.values, progress)
    years = [moment.year for moment in columns]
    dates = years if all(years) and len(set(years)) == len(years) else range(1, len(years) + 1)
    return SeriesTable(tuple(keys), tuple(dates), values, tuple(labels[m] for m in columns))


def _moments(sheet: Worksheet, places: list[Place]) -> dict[str, Moment]:
    firsts = {sheet.text(*place): place for place in reversed(places)}
    for text, place in firsts.items():
        if moment_of(text) is None:
            raise StudyError(
                tr("“{text}” in {cell} is not a date.", text=text[:60], cell=cell_name(*place)),
                tr("Write dates with the year first: 2006-03-01."),
            )
    return dict(zip(firsts, read_moments(list(firsts))))


def _twice(key: str, date: str, first: Place, second: Place) -> StudyError:
    return StudyError(
        tr(
            "“{key}” has two values for {date}, in {cell} and {other}.",
            key=key,
            date=date,
            cell=cell_name(*first),
            other=cell_name(*second),
        ),
        tr("Keep one value for each name and date."),
    )
