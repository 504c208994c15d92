"""Derived fields, and the expressions that they are made of."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial, reduce

import numpy as np

from .columns import (
    DATA_TYPES,
    TEXT,
    Column,
    blank,
    constant,
    is_missing,
    stated_type,
    within,
)
from .element import Element
from .functions import FUNCTIONS, RANKING
from .grammar import EXPRESSIONS
from .inputs import order_of
from .scope import Formula, Rows, Scope


def derived_scope(outer: Scope, elements: list[Element]) -> Scope:
    """Define the `DerivedField`s among these elements."""
    scope = outer.inner()
    for element in elements:
        if element.tag == "DerivedField":
            scope.define(element["name"], partial(derived_field, element, scope))
    return scope


def derived_field(element: Element, scope: Scope) -> Formula:
    """Compile the expression that an element holds. A row that uses it invalid has no class."""
    formula = in_stated_type(element, _expression(element.one(*EXPRESSIONS), scope))
    if formula.data_type == TEXT:
        return replace(formula, order=order_of(element) or formula.order)

    def compute(rows: Rows) -> Column:
        column = formula.compute(rows)
        rows.fault(np.isinf(column))
        return np.trunc(column) if formula.data_type == "integer" else column

    return Formula(formula.data_type, compute)


def in_stated_type(element: Element, formula: Formula) -> Formula:
    """Convert to the element's `dataType`, if it has one."""
    return formula.to(element.choice("dataType", DATA_TYPES, formula.data_type))


def _expression(element: Element, scope: Scope) -> Formula:
    scope.document.count_expression()
    return _COMPILERS[element.tag](element, scope)


def _mapping_missing(element: Element, sources: list[Formula], result: Formula) -> Formula:
    """Give `mapMissingTo`, or else no value, wherever a source is missing."""
    stand_in = constant(element, element.get("mapMissingTo"), result.data_type)

    def compute(rows: Rows) -> Column:
        missing = np.any([is_missing(source.compute(rows)) for source in sources], axis=0)
        return np.where(missing, stand_in, result.compute(rows))

    return replace(result, compute=compute)


def _constant(element: Element, _scope: Scope) -> Formula:
    text = None if element.get("missing") == "true" else element.text
    data_type = stated_type(element, [text])
    value = constant(element, text, data_type)
    return Formula(data_type, lambda rows: np.broadcast_to(value, rows.count))


def _field_ref(element: Element, scope: Scope) -> Formula:
    source = scope.field(element)
    return _mapping_missing(element, [source], source)


def _norm_discrete(element: Element, scope: Scope) -> Formula:
    source = scope.field(element)
    value = constant(element, element["value"], source.data_type)
    result = Formula("double", lambda rows: (source.compute(rows) == value).astype(float))
    return _mapping_missing(element, [source], result)


def _norm_continuous(element: Element, scope: Scope) -> Formula:
    source = scope.field(element).numeric()
    points = sorted((point.number("orig"), point.number("norm")) for point in element.children)
    if len(points) < 2:
        raise element.damaged("LinearNorm")
    x, y = np.array(points).T
    outliers = element.choice("outliers", ("asIs", "asMissingValues", "asExtremeValues"), "asIs")

    def compute(rows: Rows) -> Column:
        column = source.compute(rows)
        if outliers != "asIs":
            outside = np.nan if outliers == "asMissingValues" else None
            return np.interp(column, x, y, left=outside, right=outside)
        i = (np.searchsorted(x, column) - 1).clip(0, len(x) - 2)
        return y[i] + (column - x[i]) / (x[i + 1] - x[i]) * (y[i + 1] - y[i])

    return _mapping_missing(element, [source], Formula("double", compute))


def _lookup(
    element: Element,
    sources: list[Formula],
    cases: list[tuple[Callable[..., Column], str]],
) -> Formula:
    """Give the value of the first case that holds for the sources, or else `defaultValue`."""
    texts = [element.get("defaultValue"), *(text for _, text in cases)]
    data_type = stated_type(element, [*texts, element.get("mapMissingTo")])
    values = np.array([constant(element, text, data_type) for text in texts])

    def compute(rows: Rows) -> Column:
        columns = [source.compute(rows) for source in sources]
        chosen = np.zeros(rows.count, dtype=int)
        for index, (holds, _) in enumerate(cases, start=1):
            rows.progress.check()
            chosen[(chosen == 0) & holds(*columns)] = index
        return values[chosen]

    return _mapping_missing(element, sources, Formula(data_type, compute))


def _discretize(element: Element, scope: Scope) -> Formula:
    source = scope.field(element).numeric()
    bins = [(within(b.one("Interval"), source.data_type), b["binValue"]) for b in element.children]
    return _lookup(element, [source], list(bins))


def _map_values(element: Element, scope: Scope) -> Formula:
    pairs = element.all("FieldColumnPair")
    if not pairs:
        raise element.damaged("FieldColumnPair")
    sources = [scope.field(pair) for pair in pairs]

    def cell(row: Element, column: str) -> str:
        return row.one(column.rpartition(":")[2]).text

    def case(row: Element) -> tuple[Callable[..., Column], str]:
        keys = [constant(row, cell(row, p["column"]), s.data_type) for p, s in zip(pairs, sources)]
        return (
            lambda *columns: np.all([column == key for column, key in zip(columns, keys)], axis=0),
            cell(row, element["outputColumn"]),
        )

    return _lookup(element, sources, [case(row) for row in element.inside("InlineTable")])


def _apply(element: Element, scope: Scope) -> Formula:
    arguments = [_expression(child, scope) for child in element.children]
    if definition := scope.document.functions.get(element["function"]):
        return _call(element, definition, arguments, scope)
    name = element.choice("function", (*FUNCTIONS, "if"))
    if name == "if":
        return _if(element, arguments)
    function = FUNCTIONS[name]
    if not function.fewest <= len(arguments) <= function.most:
        raise element.damaged(f'function="{name}"')
    if name in RANKING and (order := max((argument.order for argument in arguments), key=len)):
        arguments = [argument.ranked(order) for argument in arguments]
    takes = function.takes or _common_type(arguments)
    arguments = [argument.to(takes) for argument in arguments]
    if_missing = constant(element, element.get("mapMissingTo"), function.gives)
    settle = _settling(element, function.gives)

    def compute(rows: Rows) -> Column:
        rows.progress.check()
        columns = [argument.compute(rows) for argument in arguments]
        result = function.call(*columns)
        missing = reduce(np.logical_or, map(is_missing, columns))
        if function.gives != TEXT:
            result = np.where(np.isnan(result) & ~missing, math.inf, result)
            if takes != TEXT:
                result[reduce(np.logical_or, map(np.isinf, columns))] = math.inf
        if not function.minds_missing or "mapMissingTo" in element.attributes:
            result = np.where(missing, if_missing, result)
        return settle(result)

    return Formula(function.gives, compute)


def _if(element: Element, arguments: list[Formula]) -> Formula:
    if len(arguments) not in (2, 3):
        raise element.damaged('function="if"')
    condition, data_type = arguments[0].numeric(), _common_type(arguments[1:])
    branches = [argument.to(data_type) for argument in arguments[1:]]
    if_missing = constant(element, element.get("mapMissingTo"), data_type)
    settle = _settling(element, data_type)

    def compute(rows: Rows) -> Column:
        test = condition.compute(rows)
        taken = zip((np.abs(test) > 0, test == 0), branches)
        then, otherwise = [*(rows.only(at, b.compute) for at, b in taken), blank(data_type)][:2]
        rows.fault(np.isinf(test))
        return settle(np.where(np.isnan(test), if_missing, np.where(test != 0, then, otherwise)))

    return Formula(data_type, compute)


def _call(element: Element, definition: Element, arguments: list[Formula], scope: Scope) -> Formula:
    parameters = definition.all("ParameterField")
    if len(parameters) != len(arguments):
        raise element.damaged(f'function="{definition["name"]}"')
    inner = scope.inner()
    for parameter, argument in zip(parameters, arguments):
        inner.define(parameter["name"], partial(in_stated_type, parameter, argument))
    result = in_stated_type(definition, _expression(definition.one(*EXPRESSIONS), inner))
    if "mapMissingTo" in element.attributes:
        sources = [inner.field(parameter, "name") for parameter in parameters]
        result = _mapping_missing(element, sources, result)
    settle = _settling(element, result.data_type)
    return Formula(result.data_type, lambda rows: settle(result.compute(rows)))


def _settling(element: Element, data_type: str) -> Callable[[Column], Column]:
    """Compile what an `Apply` does with a result that is invalid or missing."""
    options = ("returnInvalid", "asIs", "asMissing")
    forgives = element.choice("invalidValueTreatment", options, "returnInvalid") == "asMissing"
    default = constant(element, element.get("defaultValue"), data_type)

    def settle(column: Column) -> Column:
        if forgives and data_type != TEXT:
            column = np.where(np.isinf(column), np.nan, column)
        return np.where(is_missing(column), default, column)

    return settle


def _common_type(arguments: list[Formula]) -> str:
    types = {argument.data_type for argument in arguments}
    return TEXT if TEXT in types else "float" if "float" in types else "double"


_COMPILERS: dict[str, Callable[[Element, Scope], Formula]] = {
    "Constant": _constant,
    "FieldRef": _field_ref,
    "Apply": _apply,
    "NormContinuous": _norm_continuous,
    "NormDiscrete": _norm_discrete,
    "Discretize": _discretize,
    "MapValues": _map_values,
}
