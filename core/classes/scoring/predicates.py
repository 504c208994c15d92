"""Predicates in PMML's logic of three values, ordered so that `and` is min and `or` is max."""

from __future__ import annotations

import re
from collections.abc import Callable

import numpy as np

from ...common.arrays import Ints
from .columns import Column, constant, is_missing
from .element import Element
from .functions import COMPARISONS, RANKING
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
_UNDECIDED: dict[str, Callable[[Column], Column]] = {
    "and": lambda truth: truth != FALSE,
    "or": lambda truth: truth != TRUE,
    "xor": lambda truth: truth != UNKNOWN,
    "surrogate": lambda truth: truth == UNKNOWN,
}
_ARRAY_ITEM = re.compile(r'"((?:\\"|[^"])*)"|(\S+)')


def predicate_of(holder: Element, scope: Scope) -> Predicate:
    """Compile the predicate of a node, a rule or a segment."""
    scope.document.progress.check()
    return _predicate(holder.one(*PREDICATES), scope)


def _predicate(element: Element, scope: Scope) -> Predicate:
    if element.tag == "SimplePredicate":
        return _simple(element, scope.field(element), scope)
    if element.tag == "SimpleSetPredicate":
        return _membership(element, scope.field(element))
    if element.tag == "CompoundPredicate":
        return _compound(element, [_predicate(child, scope) for child in element.children])
    truth = TRUE if element.tag == "True" else FALSE
    return lambda _rows, at: np.full(len(at), truth)


def _compound(element: Element, parts: list[Predicate]) -> Predicate:
    operator = element.choice("booleanOperator", _COMBINATIONS)
    if not parts:
        raise element.damaged("SimplePredicate")

    def predicate(rows: Rows, at: Ints) -> Column:
        truth = parts[0](rows, at)
        for part in parts[1:]:
            asked = _UNDECIDED[operator](truth)
            truth[asked] = _COMBINATIONS[operator](truth[asked], part(rows, at[asked]))
        return truth

    return predicate


def _simple(element: Element, field: Formula, scope: Scope) -> Predicate:
    operator = element.choice("operator", (*COMPARISONS, "isMissing", "isNotMissing"))
    if operator not in COMPARISONS:
        wanted = operator == "isMissing"
        return lambda rows, at: (is_missing(rows.only(at, field.compute)[at]) == wanted) * TRUE
    compare, value = COMPARISONS[operator], constant(element, element["value"], field.data_type)
    if field.order and operator in RANKING:
        if value not in field.order:
            raise element.damaged(f'value="{value}"')
        field, value = scope.document.ranks_of(field), field.order.index(value)
    return _unknown_if_missing(field, lambda column: compare(column, value))


def _membership(element: Element, field: Formula) -> Predicate:
    outside = element.choice("booleanOperator", ("isIn", "isNotIn")) == "isNotIn"
    items = _ARRAY_ITEM.findall(element.one("Array").text)
    texts = [quoted.replace('\\"', '"') or bare for quoted, bare in items]
    values = np.array([constant(element, text, field.data_type) for text in [*texts, None]])
    return _unknown_if_missing(field, lambda column: np.isin(column, values, invert=outside))


def _unknown_if_missing(field: Formula, test: Callable[[Column], Column]) -> Predicate:
    def predicate(rows: Rows, at: Ints) -> Column:
        column = rows.only(at, field.compute)[at]
        return np.where(is_missing(column), UNKNOWN, test(column) * TRUE)

    return predicate
