"""Predicates in PMML's logic of three values, ordered so that `and` is min and `or` is max."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import reduce

import numpy as np

from ...common.arrays import Ints
from .columns import Column, constant, is_missing
from .element import Element
from .functions import COMPARISONS
from .grammar import PREDICATES
from .scope import Formula, Rows, Scope

FALSE, UNKNOWN, TRUE = np.int8(0), np.int8(1), np.int8(2)

Predicate = Callable[[Rows, Ints], Column]
"""Gives FALSE, UNKNOWN or TRUE for each of the chosen rows."""

_COMBINATIONS: dict[str, Callable[[Column, Column], Column]] = {
    "and": np.minimum,
    "or": np.maximum,
    "xor": lambda a, b: np.where((a == UNKNOWN) | (b == UNKNOWN), UNKNOWN, (a != b) * TRUE),
    "surrogate": lambda a, b: np.where(a == UNKNOWN, b, a),
}
_ARRAY_ITEM = re.compile(r'"((?:\\"|[^"])*)"|(\S+)')


def predicate_of(holder: Element, scope: Scope) -> Predicate:
    """Compile the predicate of a node, a rule or a segment."""
    scope.document.progress.check()
    return _predicate(holder.one(*PREDICATES), scope)


def _predicate(element: Element, scope: Scope) -> Predicate:
    if element.tag == "SimplePredicate":
        return _simple(element, scope.field(element))
    if element.tag == "SimpleSetPredicate":
        return _membership(element, scope.field(element))
    if element.tag == "CompoundPredicate":
        combine = _COMBINATIONS[element.choice("booleanOperator", _COMBINATIONS)]
        parts = [_predicate(child, scope) for child in element.children]
        if not parts:
            raise element.damaged("SimplePredicate")
        return lambda rows, at: reduce(combine, (part(rows, at) for part in parts))
    truth = TRUE if element.tag == "True" else FALSE
    return lambda _rows, at: np.full(len(at), truth)


def _simple(element: Element, field: Formula) -> Predicate:
    operator = element.choice("operator", (*COMPARISONS, "isMissing", "isNotMissing"))
    if operator not in COMPARISONS:
        wanted = operator == "isMissing"
        return lambda rows, at: (is_missing(field.compute(rows)[at]) == wanted) * TRUE
    compare, value = COMPARISONS[operator], constant(element, element["value"], field.data_type)
    return _unknown_if_missing(field, lambda column: compare(column, value))


def _membership(element: Element, field: Formula) -> Predicate:
    outside = element.choice("booleanOperator", ("isIn", "isNotIn")) == "isNotIn"
    items = _ARRAY_ITEM.findall(element.one("Array").text)
    texts = [quoted.replace('\\"', '"') or bare for quoted, bare in items]
    values = np.array([constant(element, text, field.data_type) for text in [*texts, None]])
    return _unknown_if_missing(field, lambda column: np.isin(column, values, invert=outside))


def _unknown_if_missing(field: Formula, test: Callable[[Column], Column]) -> Predicate:
    def predicate(rows: Rows, at: Ints) -> Column:
        column = field.compute(rows)[at]
        return np.where(is_missing(column), UNKNOWN, test(column) * TRUE)

    return predicate
