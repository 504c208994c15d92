"""The fields that a part of a model can see, and the rows that they are computed for.

A field is compiled when something first refers to it, so a model asks only for the inputs that it
uses. Fields are then computed in the order in which they were compiled, each after those it needs.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

import numpy as np

from ...common.arrays import Flags, Ints
from ...common.i18n import number, tr
from ...common.progress import Progress
from ..dissimilarity import check_class_count
from .columns import TEXT, Column, as_text, cast
from .element import Element, too_large

T = TypeVar("T")

MAX_FIELDS = 5000
MAX_EXPRESSIONS = 100_000


class Rows:
    """One batch of rows being scored, with what has been computed for them."""

    def __init__(self, inputs: Mapping[str, Column], count: int, progress: Progress) -> None:
        self.inputs = inputs
        self.count = count
        self.progress = progress
        self.invalid = np.zeros(count, dtype=bool)
        """The rows whose inputs the model declines to score."""
        self.faults: Flags | None = None
        """The rows, if any, for which what is being computed rests on an invalid result."""
        self._known: dict[object, tuple[Any, Flags | None]] = {}

    def fault(self, flags: Flags | None) -> None:
        """Note an invalid result, such as a division by zero."""
        if flags is not None and flags.any():
            self.faults = flags if self.faults is None else self.faults | flags

    def only(self, at: Ints | Flags, compute: Callable[[Rows], T]) -> T:
        """Compute what only some rows use, so that an invalid result spoils no other."""
        result, faults = self._apart(compute)
        if faults is not None:
            used = np.zeros(self.count, dtype=bool)
            used[at] = True
            self.fault(faults & used)
        return result

    def once(self, compute: Callable[[Rows], T]) -> T:
        """Call a function of these rows, or recall what it gave."""
        if compute not in self._known:
            self.progress.check()
            self._known[compute] = self._apart(compute)
        result, faults = self._known[compute]
        self.fault(faults)
        return result

    def _apart(self, compute: Callable[[Rows], T]) -> tuple[T, Flags | None]:
        outer, self.faults = self.faults, None
        result = compute(self)
        inner, self.faults = self.faults, outer
        return result, inner


@dataclass(frozen=True)
class Formula:
    """How to compute a column, and its PMML data type."""

    data_type: str
    compute: Callable[[Rows], Column]
    order: tuple[str, ...] = ()
    """The values of an ordinal text, from the least."""

    def to(self, data_type: str) -> Formula:
        """Convert to another type."""
        if data_type == self.data_type:
            return self
        return Formula(data_type, lambda rows: cast(self.compute(rows), data_type))

    def numeric(self) -> Formula:
        """Read text as numbers, and leave numbers as they are."""
        return self.to("double") if self.data_type == TEXT else self

    def ranked(self, order: tuple[str, ...]) -> Formula:
        """Read ordinal text as its place in an order; any other text is missing."""
        ranks, text = {value: float(rank) for rank, value in enumerate(order)}, self.to(TEXT)

        def compute(rows: Rows) -> Column:
            distinct, places = np.unique(text.compute(rows), return_inverse=True)
            return np.array([ranks.get(value, np.nan) for value in distinct.tolist()])[places]

        return Formula("double", compute)


@dataclass
class Document:
    """What the whole of a model gathers while it is compiled."""

    data_fields: dict[str, Element]
    functions: dict[str, Element]
    progress: Progress
    inputs: dict[str, str] = field(default_factory=dict)
    """The data type of each input that is used."""
    fields: list[Formula] = field(default_factory=list)
    classes: dict[str, int] = field(default_factory=dict)
    """Each class's column among the probabilities. On a tie, the first wins."""
    expressions: int = 0
    _ranks: dict[Formula, Formula] = field(default_factory=dict)

    def class_index(self, label: str) -> int:
        """Number a class, the same way throughout the model."""
        index = self.classes.setdefault(as_text(label), len(self.classes))
        check_class_count(len(self.classes))
        return index

    def keep(self, formula: Formula) -> Formula:
        """Make a formula into a field, which is computed once."""
        if len(self.fields) == MAX_FIELDS:
            raise too_large(tr("{count} fields", count=number(MAX_FIELDS)))
        self.fields.append(replace(formula, compute=lambda rows: rows.once(formula.compute)))
        return self.fields[-1]

    def ranks_of(self, ordinal: Formula) -> Formula:
        """Give an ordinal field's ranks, as a field."""
        if ordinal not in self._ranks:
            self._ranks[ordinal] = self.keep(ordinal.ranked(ordinal.order))
        return self._ranks[ordinal]

    def count_expression(self) -> None:
        """Stop functions that call one another from growing without end."""
        self.progress.check()
        self.expressions += 1
        if self.expressions > MAX_EXPRESSIONS:
            raise too_large(tr("{count} operations", count=number(MAX_EXPRESSIONS)))


class Scope:
    """Names of fields, which hide those of the enclosing scope."""

    def __init__(self, document: Document, parent: Scope | None = None) -> None:
        self.document = document
        self._parent = parent
        self._recipes: dict[str, Callable[[], Formula]] = {}
        self._fields: dict[str, Formula] = {}

    def inner(self) -> Scope:
        """Open a scope inside this one."""
        return Scope(self.document, self)

    def define(self, name: str, recipe: Callable[[], Formula]) -> None:
        """Say how to compile a field, should it be used."""
        self._recipes[name] = recipe
        self._fields.pop(name, None)

    def field(self, element: Element, attribute: str = "field") -> Formula:
        """Give the field that an element's attribute names."""
        name = element[attribute]
        scope: Scope | None = self
        while scope:
            if name in scope._recipes:
                # While it is compiled, a field is out of its own sight, so no cycle can form.
                scope._fields[name] = self.document.keep(scope._recipes.pop(name)())
            if name in scope._fields:
                return scope._fields[name]
            scope = scope._parent
        raise element.damaged(f'{attribute}="{name}"')
