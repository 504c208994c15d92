"""Columns of values: floats with NaN where missing, or text with "" where missing.

Booleans are 1 and 0. Among floats, infinity marks an invalid result, such as a division by zero.
"""

from __future__ import annotations

import math
import re
from collections.abc import Callable
from typing import Any, Union

import numpy as np

from ...common.arrays import Flags, NDArray
from .element import Element

Column = NDArray[Any]
Value = Union[float, str]

TEXT = "string"
DATA_TYPES = (TEXT, "double", "float", "integer", "boolean")
LONGEST_TEXT = 255

_BOOLEANS = {"true": 1.0, "false": 0.0}


def is_missing(column: Column) -> Flags:
    """Flag the rows that have no value."""
    return column == "" if column.dtype.kind == "U" else np.isnan(column)


def blank(data_type: str) -> Value:
    """Give what stands for a missing value of this type."""
    return "" if data_type == TEXT else math.nan


def cast(column: Column, data_type: str) -> Column:
    """Convert a column. A `float` is rounded to 32 bits, as it was when the model was trained."""
    if (column.dtype.kind == "U") != (data_type == TEXT):
        distinct, places = np.unique(column, return_inverse=True)
        convert = as_text if data_type == TEXT else as_number
        column = np.array([convert(value) for value in distinct.tolist()])[places]
    return column.astype(np.float32).astype(float) if data_type == "float" else column


def as_text(value: object) -> str:
    """Write a value as text, and a whole number without decimals, so that 1 and "1.0" match."""
    if value is None or value != value:
        return ""
    text = str(value).strip()[:LONGEST_TEXT]
    return re.sub(r"^(-?[0-9]+)\.0+$", r"\1", text)


def as_number(text: str) -> float:
    """Read a number: NaN if the text is blank, infinity if it is no number."""
    try:
        return float(text or "nan")
    except ValueError:
        return _BOOLEANS.get(text.strip().lower(), math.inf)


def constant(element: Element, text: str | None, data_type: str) -> Value:
    """Read a value that the model states, in the type of the field that it goes with."""
    if data_type == TEXT:
        return as_text(text)
    value = as_number((text or "").strip())
    if math.isinf(value) and "inf" not in (text or "").lower():
        raise element.damaged(f'"{text}"')
    return float(np.float32(value)) if data_type == "float" else value


def stated_type(element: Element, texts: list[str | None]) -> str:
    """Give an element's type; where it states none, numbers if all its values read as such."""
    numeric = not any(math.isinf(as_number(text)) for text in texts if text)
    return element.choice("dataType", DATA_TYPES, "double" if numeric else TEXT)


def within(interval: Element, data_type: str) -> Callable[[Column], Flags]:
    """Compile an `Interval` into a function that flags the values inside it."""
    if data_type == TEXT:
        raise interval.damaged("dataType")
    closure = interval.choice("closure", ("openOpen", "openClosed", "closedOpen", "closedClosed"))
    margins = interval.number("leftMargin", -math.inf), interval.number("rightMargin", math.inf)
    left, right = cast(np.array(margins), data_type)
    above = np.greater_equal if closure.startswith("closed") else np.greater
    below = np.less_equal if closure.endswith("Closed") else np.less
    return lambda column: above(column, left) & below(column, right)
