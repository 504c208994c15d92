"""The years in a field, however they are stored. One form is decided for the whole field."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress
from ..formats.moments import are_day_numbers, of_day_number

_LATEST = 2200
# What spreadsheets and databases show for an empty date.
_PLACEHOLDERS = re.compile(r"9999|.*/9999|1899-12-3[01]|3[01]/12/1899|12/3[01]/1899")
_NO_NUMBER = re.compile(r"-?(?:0+|1|9+|9999[0-9]{4})")
_MONTH, _DAY = "(?:0[0-9]|1[0-2])", "[0-3][0-9]"
_YEAR = re.compile(
    rf"(?<![0-9])(?:([12][0-9]{{3}})(?:{_MONTH}(?:{_DAY}(?:[0-2][0-9](?:[0-5][0-9]){{1,2}})?)?)?"
    rf"|(?:[0-3]?[0-9]{_MONTH}|(?:0?[1-9]|1[0-2]){_DAY})([12][0-9]{{3}}))(?![0-9])"
)
_LATER = re.compile(r"(?i)(?:apr[eè]s|after|post|nach|>(?!=))[\W_]*[0-9]{4}$")
# New Year's midnight east of Greenwich, as exports in UTC write it.
_NEW_YEARS_EVE = re.compile(r"[0-9]{4}-12-31T(?:1[1-9]|2[0-3]):[03]0:00(?:\.0+)?Z")
_SHORT_DATE = re.compile(r"(?!0+\W0+\W0+)[0-9]{1,2}([/.-])\w{1,4}\1[0-9]{2}(?![0-9])")
_GROUPED = re.compile(r"^([12])[\s,.'’]([0-9]{3})$")
_WHOLE = re.compile(r"-?[0-9]+")
_MAX_SECONDS = 3e10
"""Nine centuries in seconds, but under a year in milliseconds."""
_MIN_TICKS = 1e8
_EAST_OF_GREENWICH = timedelta(hours=13)
_MOST = 0.9


def year_of(value: object) -> int | None:
    """Read 1956, 1956.0, 19560503, "03/05/1956", "c. 1956" or an ISO date; None if there is none.

    Placeholders such as 0 and 9999 are no year. Small whole numbers are, for dates such as 1 to 5.
    """
    text = _as_text(value)
    if _WHOLE.fullmatch(text) and (len(text) <= 4 or text[0] == "-"):
        year = int(text[:5])
    else:
        found = _YEAR.search(text)
        year = int(found[1] or found[2]) if found and not _PLACEHOLDERS.match(text) else 0
        year += bool(year and (_LATER.match(text) or _NEW_YEARS_EVE.match(text)))
    return year if 0 < year <= _LATEST else None


def read_year_column(values: Sequence[object]) -> list[int | None]:
    """Read a field as written dates or else, if its numbers are not, as a count of time.

    That is Excel's day numbers, or seconds or milliseconds since 1970.
    """
    counts = Counter(values)
    years = {value: year_of(value) for value in counts}
    texts = {value: re.sub(r"^([0-9]{5})\.[0-9]+$", r"\1", _as_text(value)) for value in counts}
    numbers = {
        value: int(text)
        for value, text in texts.items()
        if len(text) < 16 and _WHOLE.fullmatch(text) and not _NO_NUMBER.fullmatch(text)
    }
    if sum(years[value] is not None for value in numbers) < _MOST * len(numbers):
        sizes = np.abs(np.array(list(numbers.values()), float))
        if are_day_numbers(list(numbers.values())):
            years |= {value: of_day_number(days).year for value, days in numbers.items()}
        elif np.median(sizes) > _MIN_TICKS:
            unit = 1000 if np.median(sizes) > _MAX_SECONDS else 1
            # Zero is 1 January 1970, unless it is so common that it means no date.
            if counts[0] <= max(1, len(values) // 50):
                numbers[0] = 0
            years |= {value: _since_1970(ticks / unit) for value, ticks in numbers.items()}
    return [years[value] for value in values]


def years_of(
    values: Sequence[object], layer: str, field: str, calendar: bool, progress: Progress
) -> Floats:
    """Read a column as years, with NaN for none. Refuses dates whose century is left to guess.

    Among `calendar` years, as opposed to steps such as 1 to 5, a number under 100 is none.
    """
    progress.check()
    read, earliest = dict(zip(values, read_year_column(values))), 100 if calendar else 1
    years = {value: year for value, year in read.items() if year and year >= earliest}
    unread = sorted(_as_text(value) for value in read.keys() - years.keys())
    doubtful = [text for text in unread if _SHORT_DATE.match(text)]
    # Where most values are no year, digits other than a placeholder's show that the field is wrong.
    odd = [text for text in unread if re.search("[2-8]", text) and not _PLACEHOLDERS.match(text)]
    doubtful += odd if len(odd) > len(years) else []
    if doubtful:
        raise StudyError(
            tr(
                "The field “{field}” of the layer “{layer}” holds “{value}”: its year is unclear.",
                field=field,
                layer=layer,
                value=doubtful[0][:60],
            ),
            tr("Choose a field of dates, or of years written with four digits."),
        )
    return np.array([years.get(value) for value in values], dtype=float)


def _since_1970(seconds: float) -> int | None:
    """A whole minute late on New Year's Eve, in UTC, is midnight somewhere further east."""
    if abs(seconds) > _MAX_SECONDS:
        return None
    moment = datetime(1970, 1, 1) + timedelta(seconds=seconds)
    return (moment if moment.second else moment + _EAST_OF_GREENWICH).year


def _as_text(value: object) -> str:
    text = "" if value is None else _GROUPED.sub(r"\1\2", str(value).strip())
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", text)


def majority_year(years: Floats) -> Floats:
    """Give the year that over half of the features have, if any: it is likely a placeholder."""
    found, counts = np.unique(years, return_counts=True)
    return found[2 * counts > len(years)]
