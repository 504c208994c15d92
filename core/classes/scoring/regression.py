"""Regression and general regression: a sum of terms for each class, then a link function."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, ndtr, softmax

from ...common.arrays import Floats
from ..dissimilarity import check_class_count
from .columns import constant, is_missing
from .element import Element
from .inputs import is_target, listed_values
from .scope import Formula, Rows, Scope
from .scores import Scorer, Scores, classifies, from_numbers, normalised

_Factor = Callable[[Rows], Floats]

_LINKS: dict[str, Callable[[Floats], Floats]] = {
    "none": lambda y: y,
    "identity": lambda y: y,
    "logit": expit,
    "probit": ndtr,
    "cloglog": lambda y: -np.expm1(-np.exp(y)),
    "loglog": lambda y: np.exp(-np.exp(-y)),
    "cauchit": lambda y: 0.5 + np.arctan(y) / np.pi,
    "exp": np.exp,
    "log": np.exp,
    "logc": lambda y: -np.expm1(y),
}
_GENERAL_TYPES = ("regression", "generalLinear", "generalizedLinear")


@dataclass
class _Equation:
    """A sum of terms, each a coefficient times its factors."""

    terms: list[tuple[float, list[_Factor]]] = field(default_factory=list)

    def compute(self, rows: Rows) -> Floats:
        total = np.zeros(rows.count)
        for coefficient, factors in self.terms:
            rows.progress.check()
            total += coefficient * np.prod([factor(rows) for factor in factors], axis=0)
        return total


def compile_regression(model: Element, scope: Scope) -> Scorer:
    """Compile a `RegressionModel`."""
    if not classifies(model):
        equation = _table(model.one("RegressionTable"), scope)
        links = {**_LINKS, "softmax": expit}
        link = links[model.choice("normalizationMethod", links, "none")]
        return lambda rows: from_numbers(link(equation.compute(rows)))
    method = model.choice("normalizationMethod", (*_LINKS, "softmax", "simplemax"), "none")
    tables = model.all("RegressionTable")
    equations = {table["targetCategory"]: _table(table, scope) for table in tables}
    target = _target(model, scope)
    *others, last = (listed_values(target) if target else []) or [""]
    # Weka writes no table for its last class, which is the reference.
    if (
        last
        and method == "softmax"
        and list(equations) == others
        and all(e.terms for e in equations.values())
    ):
        equations[last] = _Equation()
    ordinal = target is not None and target.get("optype") == "ordinal"
    return _classifier(model, scope, equations, method, ordinal)


def compile_general_regression(model: Element, scope: Scope) -> Scorer:
    """Compile a `GeneralRegressionModel`."""
    if not classifies(model):
        kind = model.choice("modelType", _GENERAL_TYPES)
        name = model.choice("linkFunction", _LINKS) if kind == "generalizedLinear" else "none"
        if trials := [key for key in model.attributes if key.startswith("trials")]:
            raise model.unsupported(trials[0])
        equation = _general_equations(model, scope, [""])[""]
        return lambda rows: from_numbers(_LINKS[name](equation.compute(rows)))
    kind = model.choice(
        "modelType", ("multinomialLogistic", "ordinalMultinomial", "generalizedLinear")
    )
    ordinal = kind == "ordinalMultinomial"
    method = "softmax"
    if kind != "multinomialLogistic":
        method = model.choice("cumulativeLink" if ordinal else "linkFunction", _LINKS)
    *others, reference = _categories(model, scope, ordinal)
    equations = {**_general_equations(model, scope, others), reference: _Equation()}
    return _classifier(model, scope, equations, method, ordinal)


def _classifier(
    model: Element, scope: Scope, equations: dict[str, _Equation], method: str, ordinal: bool
) -> Scorer:
    if len(equations) < 2:
        raise model.damaged("targetCategory")
    columns = [scope.document.class_index(label) for label in equations]
    last_takes_the_rest = not list(equations.values())[-1].terms

    def probabilities(y: Floats) -> Floats:
        if method == "softmax":
            return softmax(y, axis=1)
        if method == "simplemax":
            return normalised(y)
        linked = _LINKS[method](y)
        if ordinal:
            return np.diff(linked[:, :-1], axis=1, prepend=0, append=1)
        if last_takes_the_rest:
            linked[:, -1] = 1 - linked[:, :-1].sum(axis=1)
        return linked

    def score(rows: Rows) -> Scores:
        own = probabilities(np.column_stack([each.compute(rows) for each in equations.values()]))
        shares = np.zeros((rows.count, len(scope.document.classes)))
        shares[:, columns] = own
        # Ties go to the first table, and a score that is no probability may be below zero.
        best = np.take(columns, own.argmax(axis=1))
        return Scores(np.where(np.isnan(own).any(axis=1), np.nan, best), lambda: shares)

    return score


def _table(table: Element, scope: Scope) -> _Equation:
    intercept = table.number("intercept", 0)
    equation = _Equation([(intercept, [])] if intercept else [])
    for term in table.children:
        if term.tag == "NumericPredictor":
            factors = [_power(scope.field(term, "name"), term.number("exponent", 1))]
        elif term.tag == "CategoricalPredictor":
            factors = [_indicator(scope.field(term, "name"), term, if_missing=0)]
        else:
            factors = [_power(scope.field(reference), 1) for reference in term.children]
        equation.terms.append((term.number("coefficient"), factors))
    return equation


def _general_equations(model: Element, scope: Scope, labels: list[str]) -> dict[str, _Equation]:
    categorical = {predictor["name"] for predictor in model.inside("FactorList")}
    factors: dict[str, list[_Factor]] = defaultdict(list)
    for cell in model.inside("PPMatrix"):
        if "targetCategory" in cell.attributes:
            raise cell.unsupported("targetCategory")
        source = scope.field(cell, "predictorName")
        factors[cell["parameterName"]].append(
            _indicator(source, cell, if_missing=np.nan)
            if cell["predictorName"] in categorical
            else _power(source, cell.number("value"))
        )
    offset: tuple[float, list[_Factor]] = (model.number("offsetValue", 0), [])
    if "offsetVariable" in model.attributes:
        offset = (1, [_power(scope.field(model, "offsetVariable"), 1)])
    equations = {label: _Equation([offset]) for label in labels}
    for cell in model.inside("ParamMatrix"):
        term = (cell.number("beta"), factors[cell["parameterName"]])
        category = cell.get("targetCategory") if labels != [""] else None
        for label in labels if category is None else {category} & equations.keys():
            equations[label].terms.append(term)
    return equations


def _categories(model: Element, scope: Scope, ordinal: bool) -> list[str]:
    """List the classes, ending with the reference, which has no equation."""
    target = _target(model, scope)
    cells = model.inside("ParamMatrix")
    with_terms = [cell["targetCategory"] for cell in cells if "targetCategory" in cell.attributes]
    labels = list(dict.fromkeys([*(listed_values(target) if target else []), *with_terms]))
    check_class_count(len(labels))
    if ordinal and labels:
        return labels
    without = [label for label in labels if label not in with_terms]
    reference = model.get("targetReferenceCategory", without[-1] if without else None)
    if reference is None:
        raise model.damaged("targetReferenceCategory")
    return [*(label for label in labels if label != reference), reference]


def _target(model: Element, scope: Scope) -> Element | None:
    names = [entry["name"] for entry in model.inside("MiningSchema") if is_target(entry)]
    return scope.document.data_fields.get(names[0]) if names else None


def _power(source: Formula, exponent: float) -> _Factor:
    numeric = source.numeric()
    return lambda rows: numeric.compute(rows) ** exponent


def _indicator(source: Formula, element: Element, if_missing: float) -> _Factor:
    value = constant(element, element["value"], source.data_type)

    def compute(rows: Rows) -> Floats:
        column = source.compute(rows)
        return np.where(is_missing(column), if_missing, column == value)

    return compute
