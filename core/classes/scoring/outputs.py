"""What is done with a model's scores: its `Targets`, and the `Output` that later segments read."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import numpy as np

from ...common.arrays import Floats
from .columns import TEXT, Column
from .element import Element
from .expressions import derived_field, in_stated_type
from .scope import Document, Formula, Rows, Scope
from .scores import Scorer, Scores, classifies, from_numbers

_ROUNDINGS: dict[str, Callable[[Floats], Floats]] = {
    "": lambda values: values,
    "round": lambda values: np.floor(values + 0.5),
    "ceiling": np.ceil,
    "floor": np.floor,
}
_FEATURES = ("predictedValue", "probability", "entityId", "transformedValue", "decision")


def with_targets(model: Element, score: Scorer, document: Document) -> Scorer:
    """Rescale a regression, and fall back on the default or the priors where there is no score."""
    if not model.inside("Targets"):
        return score
    target = model.one("Targets").one("Target")
    return _with_priors(target, score, document) if classifies(model) else _rescaled(target, score)


def define_outputs(model: Element, score: Scorer, inner: Scope, outer: Scope) -> None:
    """Make a segment's output fields known in `outer`; they are computed from `inner`."""
    scope = inner.inner()
    for output in model.inside("Output"):
        scope.define(output["name"], partial(_output, output, score, classifies(model), scope))
        outer.define(output["name"], partial(scope.field, output, "name"))


def _output(output: Element, score: Scorer, is_class: bool, scope: Scope) -> Formula:
    if "segmentId" in output.attributes:
        raise output.unsupported("segmentId")
    feature = output.choice("feature", _FEATURES, "predictedValue")
    if feature in ("transformedValue", "decision"):
        return derived_field(output, scope)
    if feature == "probability" and not is_class:
        raise output.damaged('feature="probability"')
    classes = scope.document.classes
    wanted = scope.document.class_index(output["value"]) if output.get("value") else None

    def compute(rows: Rows) -> Column:
        scores = rows.once(score)
        if feature == "entityId":
            return scores.entities() if scores.entities else np.full(rows.count, "")
        if not is_class:
            return scores.values
        best = np.nan_to_num(scores.values, nan=-1).astype(int)
        if feature == "predictedValue":
            return np.array([*classes, ""])[best]
        shares = np.column_stack([scores.shares(), np.full(rows.count, np.nan)])
        return shares[np.arange(rows.count), best if wanted is None else wanted]

    is_text = feature == "entityId" or (feature == "predictedValue" and is_class)
    return in_stated_type(output, Formula(TEXT if is_text else "double", compute))


def _rescaled(target: Element, score: Scorer) -> Scorer:
    low, high = target.number("min", -math.inf), target.number("max", math.inf)
    factor, shift = target.number("rescaleFactor", 1), target.number("rescaleConstant", 0)
    rounding = _ROUNDINGS[target.choice("castInteger", _ROUNDINGS, "")]
    default = target.children[0].number("defaultValue", math.nan) if target.children else math.nan

    def rescaled(rows: Rows) -> Scores:
        values = rounding(score(rows).values.clip(low, high) * factor + shift)
        return from_numbers(np.where(np.isnan(values), default, values))

    return rescaled


def _with_priors(target: Element, score: Scorer, document: Document) -> Scorer:
    priors = {
        document.class_index(value["value"]): value.number("priorProbability")
        for value in target.children
        if "priorProbability" in value.attributes
    }
    if not priors:
        return score

    def with_priors(rows: Rows) -> Scores:
        scores, prior = score(rows), np.zeros(len(document.classes))
        prior[list(priors)] = list(priors.values())
        missing = np.isnan(scores.values)
        return Scores(
            np.where(missing, prior.argmax(), scores.values),
            lambda: np.where(missing[:, None], prior, scores.shares()),
            scores.entities,
        )

    return with_priors
