"""Numbers as people type them: 1,280.5 or 1 280,5 or 12 %."""

from __future__ import annotations

import math
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import SILENT, Progress

_GAPS = {"", "-", "–", "—", ".", "..", "...", "…", ":", "?"}
_GAPS |= {"na", "n/a", "#n/a", "n.a.", "nd", "n.d.", "nan", "null", "none"}
_NUMBER = re.compile(
    r"""(?P<sign>[+-]?)(?=[.,]?[0-9])
    (?P<whole>[1-9][0-9]{0,2}(?P<group>[ ',.])[0-9]{3}(?:(?P=group)[0-9]{3})*|[0-9]*)
    (?:(?!(?P=group))(?P<mark>[.,])(?P<fraction>[0-9]*))?
    (?P<exponent>[eE][+-]?[0-9]{1,3})?[ ]?(?P<percent>%?)""",
    re.VERBOSE,
)
_IN_DOUBT = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3} ?%?")
_PLAIN = str.maketrans("\u00a0\u202f\u2009’−–", "   '--")


class _Reading(NamedTuple):
    value: float
    """For a number in doubt, with its mark taken to part thousands."""
    decimal_mark: str = ""
    group_mark: str = ""
    doubtful_mark: str = ""


def is_gap(text: str) -> bool:
    """Tell whether a cell is empty, or says that it has no value."""
    return text.strip().casefold() in _GAPS


def is_number(text: str) -> bool:
    """Tell whether a cell holds a number, whichever its decimal mark."""
    return not is_gap(text) and _read(text) is not None


def read_numbers(
    texts: Sequence[str],
    name_cell: Callable[[int], str],
    usual_mark: str = ".",
    progress: Progress = SILENT,
) -> Floats:
    """Read cells that were typed together, with NaN for gaps.

    1,234 may be about one or over a thousand. The other cells settle it where they can, else
    the file's `usual_mark` for decimals. If doubt remains, the cell is refused by name.
    """
    readings = {}
    for index, text in enumerate(texts):
        if text not in readings:
            progress.check()
            reading = _read(text)
            if reading is None:
                raise StudyError(
                    tr(
                        "“{text}” in {cell} is not a number.", text=text[:60], cell=name_cell(index)
                    ),
                    tr("Type a number there, without a unit, or leave it empty."),
                )
            readings[text] = reading
    decimal = {reading.decimal_mark for reading in readings.values()}
    clustering = {reading.group_mark for reading in readings.values()}
    values = {}
    for text, (value, _, _, mark) in readings.items():
        is_decimal = bool(mark) and _is_decimal(mark, decimal, clustering, usual_mark)
        if is_decimal is None:
            raise StudyError(
                tr(
                    "“{text}” in {cell} may have decimals or thousands.",
                    text=text,
                    cell=name_cell(texts.index(text)),
                ),
                tr("Write thousands without a separator, or add a zero after the decimals."),
            )
        values[text] = value / 1000 if is_decimal else value
    return np.array([values[text] for text in texts], dtype=float)


def _is_decimal(mark: str, decimal: set[str], clustering: set[str], usual: str) -> bool | None:
    if (mark in decimal) != (mark in clustering):
        return mark in decimal
    other_is_decimal = ("," if mark == "." else ".") in decimal
    if (mark == usual or " " in clustering) != other_is_decimal:
        return not other_is_decimal
    return None


def _read(text: str) -> _Reading | None:
    if is_gap(text):
        return _Reading(math.nan)
    text = text.translate(_PLAIN).strip()
    match = _NUMBER.fullmatch(text)
    if not match:
        return None
    parts = match.groupdict("")
    whole = parts["whole"].replace(parts["group"], "")
    value = float(f"{parts['sign']}{whole}.{parts['fraction']}{parts['exponent']}")
    if parts["percent"]:
        value /= 100
    if math.isinf(value):
        return None
    if doubt := _IN_DOUBT.fullmatch(text):
        return _Reading(value, doubtful_mark=doubt[1])
    if parts["exponent"] and not parts["mark"] and parts["group"] in (".", ","):
        return _read(re.sub("(?=[eE])", "0", text))
    return _Reading(value, parts["mark"], parts["group"])
