"""What any model gives for a batch of rows."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Floats, Ints
from .columns import Column
from .element import Element
from .scope import Document, Rows


@dataclass(frozen=True, eq=False)
class Scores:
    """A prediction for each row."""

    values: Floats
    """The index of a class, or a regression's number; NaN where there is no prediction."""
    shares: Callable[[], Floats]
    """Gives each class's probability, a column each. Most ensembles never ask."""
    entities: Callable[[], Column] | None = None
    """Gives the id, as text, of the node or rule that decided."""


Scorer = Callable[[Rows], Scores]


def classifies(model: Element) -> bool:
    """Tell a model that gives classes from one that gives numbers."""
    return model.choice("functionName", ("classification", "regression")) == "classification"


def from_shares(shares: Floats) -> Scores:
    """Predict the likeliest class, and none where the probabilities are missing or all zero."""
    padded = np.column_stack([np.zeros(len(shares)), shares])
    best = padded.argmax(axis=1)
    values = np.where((best == 0) | np.isnan(padded).any(axis=1), np.nan, best - 1)
    return Scores(values, lambda: shares)


def from_numbers(values: Floats) -> Scores:
    """Give a regression's results."""
    return Scores(values, lambda: np.zeros((len(values), 0)))


def normalised(table: Floats) -> Floats:
    """Scale each row to a sum of 1."""
    return table / table.sum(axis=1, keepdims=True)


class Outcome:
    """The prediction of a tree's node or of a rule."""

    __slots__ = ("confidences", "counts", "identifier", "value")

    def __init__(
        self, element: Element, document: Document, is_class: bool, attribute: str = "score"
    ) -> None:
        self.identifier = element.get("id", "")
        self.counts: dict[int, float] = {}
        self.confidences: dict[int, float] = {}
        if not is_class:
            self.value = element.number(attribute, np.nan)
            return
        parts = element.all("ScoreDistribution")
        amount = "probability" if all(p.get("probability") for p in parts) else "recordCount"
        for part in parts:
            index = document.class_index(part["value"])
            self.counts[index] = part.number(amount)
            if "confidence" in part.attributes:
                self.confidences[index] = part.number("confidence")
        if attribute in element.attributes:
            self.value = document.class_index(element[attribute])
        else:
            self.value = max(self.counts, key=self.counts.__getitem__, default=np.nan)

    def spread(self, classes: int, confidences: bool = False) -> Floats:
        """Give a count or a confidence for each class; with neither, all goes to the score."""
        amounts = (confidences and self.confidences) or self.counts
        row = np.zeros(classes)
        row[list(amounts)] = list(amounts.values())
        if not row.any() and 0 <= self.value < classes:
            row[int(self.value)] = 1
        return row / row.sum() if confidences and not self.confidences else row


def from_outcomes(outcomes: Sequence[Outcome], chosen: Ints, classes: int) -> Scores:
    """Give each row the outcome chosen for it, or none for -1."""

    def shares() -> Floats:
        table = [*(outcome.spread(classes) for outcome in outcomes), np.full(classes, np.nan)]
        return normalised(np.array(table))[chosen]

    return Scores(
        np.array([*(outcome.value for outcome in outcomes), np.nan])[chosen],
        shares,
        lambda: np.array([*(outcome.identifier for outcome in outcomes), ""])[chosen],
    )
