"""PMML's built-in functions, over whole columns."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import reduce

import numpy as np

from .columns import LONGEST_TEXT, TEXT, Column, is_missing

COMPARISONS: dict[str, Callable[..., Column]] = {
    "equal": lambda a, b: a == b,
    "notEqual": lambda a, b: a != b,
    "lessThan": lambda a, b: a < b,
    "lessOrEqual": lambda a, b: a <= b,
    "greaterThan": lambda a, b: a > b,
    "greaterOrEqual": lambda a, b: a >= b,
}
RANKING = COMPARISONS.keys() - {"equal", "notEqual"}


@dataclass(frozen=True)
class Function:
    """A function, with how many arguments it takes and of what type."""

    call: Callable[..., Column]
    fewest: int = 1
    most: float = 1
    takes: str = "double"
    """Empty for a function that takes numbers or text, so long as all are alike."""
    gives: str = "double"
    minds_missing: bool = False
    """Whether it gives a result although an argument is missing."""


def _summary(summarise: Callable[..., Column]) -> Function:
    def call(*columns: Column) -> Column:
        return np.ma.filled(summarise(np.ma.masked_invalid(columns), axis=0), np.nan)

    return Function(call, 1, math.inf, minds_missing=True)


def _is_in(column: Column, *options: Column) -> Column:
    return reduce(np.logical_or, (column == option for option in options))


def _join(*columns: Column) -> Column:
    return reduce(lambda a, b: np.char.add(a, b).astype(f"U{LONGEST_TEXT}"), columns)


_OF_ONE_NUMBER: dict[str, Callable[..., Column]] = {
    "log10": np.log10,
    "ln": np.log,
    "ln1p": np.log1p,
    "exp": np.exp,
    "expm1": np.expm1,
    "sqrt": np.sqrt,
    "abs": np.abs,
    "floor": np.floor,
    "ceil": np.ceil,
    "round": lambda x: np.floor(x + 0.5),
    "rint": np.rint,
    "sin": np.sin,
    "cos": np.cos,
    "tan": np.tan,
    "tanh": np.tanh,
    "not": np.logical_not,
}
_OF_TWO_NUMBERS: dict[str, Callable[..., Column]] = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "pow": np.power,
    "modulo": np.mod,
    "hypot": np.hypot,
    "threshold": np.greater,
}

FUNCTIONS = {
    **{name: Function(call) for name, call in _OF_ONE_NUMBER.items()},
    **{name: Function(call, 2, 2) for name, call in _OF_TWO_NUMBERS.items()},
    **{name: Function(call, 2, 2, takes="") for name, call in COMPARISONS.items()},
    "min": _summary(np.ma.min),
    "max": _summary(np.ma.max),
    "sum": _summary(np.ma.sum),
    "avg": _summary(np.ma.mean),
    "median": _summary(np.ma.median),
    "product": _summary(np.ma.prod),
    "and": Function(lambda *columns: np.all(columns, axis=0), 2, math.inf),
    "or": Function(lambda *columns: np.any(columns, axis=0), 2, math.inf),
    "isIn": Function(_is_in, 2, math.inf, takes=""),
    "isNotIn": Function(lambda *columns: ~_is_in(*columns), 2, math.inf, takes=""),
    "isMissing": Function(is_missing, takes="", minds_missing=True),
    "isNotMissing": Function(lambda column: ~is_missing(column), takes="", minds_missing=True),
    "uppercase": Function(np.char.upper, takes=TEXT, gives=TEXT),
    "lowercase": Function(np.char.lower, takes=TEXT, gives=TEXT),
    "trimBlanks": Function(np.char.strip, takes=TEXT, gives=TEXT),
    "concat": Function(_join, 2, math.inf, takes=TEXT, gives=TEXT),
}
