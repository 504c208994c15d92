"""What a model does with missing, invalid and outlying inputs, as its `MiningSchema` says."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...common.arrays import Flags
from ..codes import code_key
from .columns import (
    DATA_TYPES,
    TEXT,
    Column,
    as_number,
    as_text,
    blank,
    cast,
    constant,
    is_missing,
    within,
)
from .element import Element
from .scope import Document, Formula, Rows, Scope

_INVALID_TREATMENTS = ("returnInvalid", "asIs", "asMissing", "asValue")


def input_scope(document: Document, model: Element) -> Scope:
    """Define the data dictionary's fields, treated as the outermost model asks."""
    scope = Scope(document)
    schema = {entry["name"]: entry for entry in model.inside("MiningSchema")}
    for name, data_field in document.data_fields.items():
        entry = schema.get(name) or Element("MiningField", {"name": name}, data_field.line)
        if not is_target(entry):
            scope.define(name, partial(_input, document, data_field, entry))
    return scope


def schema_scope(outer: Scope, entries: list[Element]) -> Scope:
    """Treat fields that already exist, as a model inside an ensemble may ask."""
    scope = outer.inner()
    for entry in entries:
        if "missingValueReplacement" in entry.attributes or entry.get("outliers", "asIs") != "asIs":
            scope.define(entry["name"], partial(_treated_again, outer, entry))
    return scope


def is_target(entry: Element) -> bool:
    """Tell whether a `MiningField` is what the model predicts."""
    return entry.get("usageType") in ("predicted", "target")


def listed_values(data_field: Element, quality: str = "valid") -> list[str]:
    """List the values that a `DataField` calls valid, invalid or missing."""
    return [v["value"] for v in data_field.all("Value") if v.get("property", "valid") == quality]


def order_of(field: Element) -> tuple[str, ...]:
    """List an ordinal field's values, from the least."""
    return tuple(map(as_text, listed_values(field))) if field.get("optype") == "ordinal" else ()


def _input(document: Document, data_field: Element, entry: Element) -> Formula:
    name = data_field["name"]
    usual = "double" if data_field.get("optype") == "continuous" else TEXT
    data_type = document.inputs[name] = data_field.choice("dataType", DATA_TYPES, usual)
    treatment = entry.choice("invalidValueTreatment", _INVALID_TREATMENTS, "returnInvalid")
    stand_in = constant(entry, entry.get("invalidValueReplacement"), data_type)
    absent = listed_values(data_field, "missing")
    is_invalid = _validity(data_field, data_type)
    spellings = {code_key(value): as_text(value) for value in listed_values(data_field)}
    exact = set(map(as_text, listed_values(data_field)))

    def compute(rows: Rows) -> Column:
        given = rows.inputs[name]
        column = np.where(_is_among(given, absent), blank(data_type), cast(given, data_type))
        if data_type == TEXT:
            column = _respelled(column, exact, spellings)
        invalid = is_invalid(column) & ~is_missing(column)
        if treatment == "returnInvalid":
            rows.invalid |= invalid
        elif treatment != "asIs" or "invalidValueReplacement" in entry.attributes:
            column = np.where(invalid, stand_in, column)
        return column

    order = order_of(data_field) if data_type == TEXT else ()
    return _treated(Formula(data_type, compute, order), entry)


def _respelled(column: Column, exact: set[str], spellings: dict[str, str]) -> Column:
    """Take `private` for the model's `Private`."""
    distinct, places = np.unique(column, return_inverse=True)
    texts = [
        text if text in exact or not code_key(text) else spellings.get(code_key(text), text)
        for text in distinct.tolist()
    ]
    return np.array(texts)[places]


def _is_among(column: Column, texts: list[str], data_type: str = "double") -> Flags:
    if column.dtype.kind == "U":
        return np.isin(column, np.array([as_text(text) for text in texts], dtype=str))
    return np.isin(column, cast(np.array([as_number(text) for text in texts]), data_type))


def _validity(data_field: Element, data_type: str) -> Callable[[Column], Flags]:
    valid, invalid = listed_values(data_field), listed_values(data_field, "invalid")
    intervals = [within(interval, data_type) for interval in data_field.all("Interval")]

    def is_invalid(column: Column) -> Flags:
        flags = _is_among(column, invalid, data_type)
        if valid or intervals:
            allowed = _is_among(column, valid, data_type)
            for is_inside in intervals:
                allowed |= is_inside(column)
            flags |= ~allowed
        return flags if data_type == TEXT else flags | np.isinf(column)

    return is_invalid


def _treated_again(outer: Scope, entry: Element) -> Formula:
    return _treated(outer.field(entry, "name"), entry)


def _treated(source: Formula, entry: Element) -> Formula:
    data_type = source.data_type
    outliers = entry.choice("outliers", ("asIs", "asMissingValues", "asExtremeValues"), "asIs")
    low, high = entry.number("lowValue", -math.inf), entry.number("highValue", math.inf)
    stand_in = constant(entry, entry.get("missingValueReplacement"), data_type)
    required = entry.get("missingValueTreatment") in ("returnInvalid", "x-returnInvalid")

    def compute(rows: Rows) -> Column:
        column = source.compute(rows)
        if outliers != "asIs" and data_type != TEXT:
            clipped = column.clip(low, high)
            keep = (clipped == column) | (outliers == "asExtremeValues")
            column = np.where(keep, clipped, np.nan)
        missing = is_missing(column)
        if required:
            rows.invalid |= missing
        return np.where(missing, stand_in, column)

    return Formula(data_type, compute, source.order)
