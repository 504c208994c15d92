"""The year in a field's value, however it is stored."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress

_LATEST = 2200
# What spreadsheets and databases show for an empty date.
_PLACEHOLDERS = re.compile(r"9999|.*/9999|1899-12-3[01]|3[01]/12/1899|12/3[01]/1899")
_MONTH = "(?:0[0-9]|1[0-2])"
_YEAR = re.compile(
    rf"(?<![0-9])(?:([12][0-9]{{3}})(?:{_MONTH}(?:[0-3][0-9](?:[0-9]{{6}})?)?)?"
    rf"|[0-3]?[0-9]{_MONTH}([12][0-9]{{3}}))(?![0-9])"
)
_SHORT_DATE = re.compile(r"(?!0+\W0+\W0+)[0-9]{1,2}([/.-])\w{1,4}\1[0-9]{2}(?![0-9])")
_MILLISECONDS = re.compile(r"-[0-9]{10,14}|[0-9]{11,13}")
_GROUPED = re.compile(r"^([12])[\s,.'’]([0-9]{3})$")
_WHOLE = re.compile(r"-?[0-9]{1,4}")


def year_of(value: object) -> int | None:
    """Read 1956, 1956.0, 19560503, "03/05/1956", "c. 1956" or an ISO date; None if there is none.

    Placeholders such as 0 and 9999 are no year. Small whole numbers are, for dates such as 1 to 5.
    """
    text = _as_text(value)
    if _MILLISECONDS.fullmatch(text):
        year = (datetime(1970, 1, 1) + timedelta(milliseconds=max(int(text), -6e13))).year
    elif _WHOLE.fullmatch(text):
        year = int(text)
    else:
        found = _YEAR.search(text)
        year = int(found[1] or found[2]) if found and not _PLACEHOLDERS.match(text) else 0
    return year if 0 < year <= _LATEST else None


def years_of(
    values: Sequence[object], layer: str, field: str, calendar: bool, progress: Progress
) -> Floats:
    """Read a column as years, with NaN for none. Refuses dates whose century is left to guess.

    Among `calendar` years, as opposed to steps such as 1 to 5, a number under 100 is none.
    """
    distinct, earliest = set(values), 100 if calendar else 1
    read = {value: year_of(value) or 0 for value in progress.each(distinct, len(distinct))}
    years = {value: year for value, year in read.items() if year >= earliest}
    unread = sorted(_as_text(value) for value in distinct - set(years))
    doubtful = [text for text in unread if _SHORT_DATE.match(text)]
    # Where no value is a year, digits other than a placeholder's show that the field is wrong.
    if not years:
        doubtful += [t for t in unread if re.search("[2-8]", t) and not _PLACEHOLDERS.match(t)]
    if doubtful:
        raise StudyError(
            tr(
                "The field “{field}” of the layer “{layer}” holds “{value}”: its year is unclear.",
                field=field,
                layer=layer,
                value=doubtful[0],
            ),
            tr("Choose a field of dates, or of years written with four digits."),
        )
    return np.array([years.get(value) for value in values], dtype=float)


def _as_text(value: object) -> str:
    text = "" if value is None else _GROUPED.sub(r"\1\2", str(value).strip())
    return re.sub(r"^(-?[0-9]+)[.,]0+$", r"\1", text)
