"""Puts in order the dates that head a table's columns or fill one of them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from datetime import date, timedelta
from statistics import median
from typing import NamedTuple

from ..common.errors import StudyError
from ..common.i18n import tr
from .year_names import fold

_LAST_DAY = 60_000
_LATEST_YEAR = 2200
_YEAR = r"(?<![0-9])(?P<year>(?:1[5-9]|2[01])[0-9]{2})"
_TIME = r"(?P<hour>[0-9]{1,2})[:h](?P<minute>[0-9]{2})?(?::(?P<second>[0-9]{2}))?"
_ANY_TIME = rf"(?:[ t_]+{_TIME})?"
_MONTHS = (
    *(
        "jan(?:uary|v|vier)?",
        "feb(?:ruary)?|fev(?:r|rier)?",
        "mar(?:ch|s)?",
        "apr(?:il)?|avr(?:il)?",
    ),
    *("ma[yi]", "june?|juin", "july?|juil(?:let)?", "aug(?:ust)?|aout?", "sept?(?:ember|embre)?"),
    *("oct(?:ober|obre)?", "nov(?:ember|embre)?", "dec(?:ember|embre)?"),
)
_MONTH_NAME = rf"(?<![a-z])(?P<month>{'|'.join(_MONTHS)})\.?"
_DAY_FIRST = rf"(?<![0-9])(?P<day>[0-9]{{1,2}})[-/.](?P<month>[0-9]{{1,2}})[-/.]{_YEAR}{_ANY_TIME}"
_FORMS = [
    re.compile(rf"{form}(?![0-9])")
    for form in (
        _DAY_FIRST,
        rf"{_YEAR}[-/._m]?(?P<month>0[1-9]|1[0-2])(?:[-/._]?(?P<day>[0-3][0-9]){_ANY_TIME})?",
        rf"{_YEAR}[-/.](?P<month>[0-9]{{1,2}})[-/.](?P<day>[0-9]{{1,2}}){_ANY_TIME}",
        rf"(?<![0-9])(?:(?P<day>[0-9]{{1,2}})[- ])?{_MONTH_NAME}[- _]*{_YEAR}{_ANY_TIME}",
        rf"{_MONTH_NAME} (?P<day>[0-9]{{1,2}}),? {_YEAR}{_ANY_TIME}",
        rf"{_YEAR}[- _]?[qts](?P<month>[1-4])",
        rf"(?<![a-z])[qts](?P<month>[1-4])[- _/]{_YEAR}",
        rf"^(?P<month>[0-9]{{1,2}})[-/]{_YEAR}",
        _YEAR,
        rf"^{_TIME}$",
        rf"^{_MONTH_NAME}$",
        r"^[a-z _]*(?P<second>[0-9]{1,9})$",
    )
]


class Moment(NamedTuple):
    """A date's parts, 0 where it has none. A bare step, such as t3, counts in seconds."""

    year: int = 0
    month: int = 0
    day: int = 0
    hour: int = 0
    minute: int = 0
    second: int = 0


def moment_of(text: str) -> Moment | None:
    """Read `2006`, `pop_2006`, `2006-03-01`, `1 mars 2006`, `2006 Q1`, `08:15` or `t3`."""
    text = re.sub(r"^([12]) ([0-9]{3})$", r"\1\2", fold(text[:100]))
    for form in _FORMS:
        if match := form.search(text):
            return Moment(**{part: _count(word) for part, word in match.groupdict("0").items()})
    return None


def read_moments(texts: Sequence[str]) -> list[Moment]:
    """Read dates that `moment_of` can read, telling 01/02/2006 from 02/01/2006 by the others."""
    if all(re.fullmatch("[0-9]{5}", text) for text in texts) and are_day_numbers(
        days := list(map(int, texts))
    ):
        return list(map(of_day_number, days))
    day_first = [moment_of(text) or Moment() for text in texts]
    swappable = [bool(_FORMS[0].search(fold(text))) for text in texts]
    month_first = [
        moment._replace(month=moment.day, day=moment.month) if swap else moment
        for moment, swap in zip(day_first, swappable)
    ]
    possible = [
        moments for moments in (day_first, month_first) if all(m.month <= 12 for m in moments)
    ]
    orders = {tuple(sorted(range(len(texts)), key=moments.__getitem__)) for moments in possible}
    if len(orders) != 1:
        doubts = (text for text, a, b in zip(texts, day_first, month_first) if a != b)
        raise StudyError(
            tr(
                "It is unclear which is the day in dates such as “{text}”.",
                text=next(doubts, texts[0]),
            ),
            tr("Write dates with the year first: 2006-03-01."),
        )
    return possible[0]


def are_day_numbers(numbers: Sequence[int]) -> bool:
    """Tell the numbers that Excel shows for dates which have lost their format."""
    return min(numbers) > 0 and max(numbers) < _LAST_DAY and median(numbers) > _LATEST_YEAR


def of_day_number(days: int) -> Moment:
    """Read one of Excel's day numbers, in which 1 March 1900 is 61."""
    return Moment(*(date(1899, 12, 30) + timedelta(days)).timetuple()[:3])


def _count(word: str) -> int:
    if word.isdigit():
        return int(word)
    return next(month for month, names in enumerate(_MONTHS, 1) if re.fullmatch(names, word))
