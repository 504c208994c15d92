"""The ways to compare two histories. Tree, pruning and quality know nothing else about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from typing import Any, Protocol

import numpy as np

from ..arrays import Flags, Floats, Ints
from ..classes.codes import MISSING, code_order, unify_codes
from ..classes.dissimilarity import TABLE_2, Dissimilarity
from ..errors import StudyError
from ..words import number, tr
from .distances import Array, Forms, Key
from .limits import MOST_DATES, check_length
from .sdtw import Coded, Sdtw

Items = Any
"""Histories in a list or an array, each as its comparison takes it."""

_DOUBT = 0.2
"""How far, in proportion, another expert's dissimilarities might lie from ours."""


class Comparison(Protocol):
    """Supplies distances, the key of each leaf and its label."""

    def forms(self, items: Items) -> Forms:
        """Check the items, group them into leaves and prepare to measure between them."""

    def label(self, key: Key) -> str:
        """Write a leaf's key for a person."""

    def perturbed(self, random: np.random.Generator) -> Comparison:
        """Give a comparison that would have been as reasonable a choice as this one."""


@dataclass(frozen=True)
class Symbolic:
    """SDTW between sequences of class codes. A leaf's key is its chronology.

    With `timing` λ above 0, matching two slots also costs `λ·|year_i - year_j| / span`, and a
    leaf's key is its whole sequence. Without `years`, the dates are evenly spaced.
    """

    dissimilarity: Dissimilarity = TABLE_2
    timing: float = 0.0
    years: Sequence[float] = ()

    def forms(self, items: Items) -> Forms:
        """Check the sequences, group them into leaves and prepare to measure between them."""
        codes, slots = number_slots(items)
        costs = np.pad(self.dissimilarity.among(codes), (1, 0))
        classes = packed(slots, slots > 0)
        if self.timing:
            lags, span = self._lags(slots.shape[1])
            dates = packed(np.indices(slots.shape, np.int64)[1], slots > 0)
            keys = slots
        else:
            lags, span, dates = np.empty((0, 0)), 1.0, np.zeros_like(classes)
            keys = packed(classes, (np.diff(classes, prepend=0) != 0) & (classes > 0))
        chosen, of_item, leaf_of, firsts = sort_into_leaves(keys, classes)
        words = np.array([MISSING, *codes], object)[keys[firsts]].tolist()
        if self.timing:
            leaves = tuple(map(tuple, words))
        else:
            lengths = np.count_nonzero(keys[firsts], axis=1).tolist()
            leaves = tuple([tuple(row[:length]) for row, length in zip(words, lengths)])
        coded = Coded(classes[chosen], dates[chosen], costs, lags, span)
        return Forms(leaves, leaf_of, of_item, partial(Sdtw, coded))

    def label(self, key: Key) -> str:
        """Write a leaf's key as `C9>C3`."""
        return ">".join(key)

    def perturbed(self, random: np.random.Generator) -> Symbolic:
        """Move each dissimilarity by up to a fifth, keeping two or three significant digits."""
        table = np.array(self.dissimilarity.values, float)
        factors = np.triu(random.uniform(1 - _DOUBT, 1 + _DOUBT, table.shape), 1)
        moved = table * (factors + factors.T)
        if moved.any():
            moved = moved.round(max(1 - int(np.floor(np.log10(table[table > 0].min()))), 0))
        values = tuple(map(tuple, moved.tolist()))
        return replace(self, dissimilarity=replace(self.dissimilarity, values=values))

    def _lags(self, count: int) -> tuple[Floats, float]:
        years = np.array(self.years, float) if len(self.years) else np.arange(float(count))
        if not 0 < self.timing < np.inf:
            raise StudyError(
                tr("The weight of timing is {value}.", value=self.timing),
                tr("Give 0 to ignore timing, or a positive number."),
            )
        if len(years) != count or not (np.diff(years) > 0).all():
            raise StudyError(
                tr("The years do not match the {count} dates of the histories.", count=count),
                tr("Give one year for each date, from the earliest to the latest."),
            )
        span = float(np.ptp(years)) or 1.0
        return self.timing * np.abs(years - years[:, None]) / span, span


def number_slots(sequences: Items) -> tuple[list[str], Ints]:
    """Give the classes in order, and a row per sequence that counts them from 1, with 0 for none.

    A sequence may also be text such as `C9>C9>C3`.
    """
    rows = sequences.tolist() if isinstance(sequences, np.ndarray) else sequences
    rows = [row.split(">") if isinstance(row, str) else row for row in rows]
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    check_length(lengths.max(initial=0), MOST_DATES)
    cells = list(chain.from_iterable(rows))
    values = list(set(cells))
    spellings = unify_codes(values)
    codes = sorted({code for code in spellings if code}, key=code_order)
    ranks = {code: rank for rank, code in enumerate(codes, 1)}
    numbers = {value: ranks[code] if code else 0 for value, code in zip(values, spellings)}
    slots = np.zeros((len(rows), lengths.max(initial=0)), np.int64)
    filled = np.arange(slots.shape[1]) < lengths[:, None]
    slots[filled] = np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    check_filled(slots > 0)
    return codes, slots


def check_filled(present: Flags) -> None:
    """Refuse no histories at all, or one that has nothing at any date."""
    if not len(present):
        raise StudyError(tr("There are no histories to compare."), tr("Give at least one."))
    empty = np.flatnonzero(~present.any(axis=1))
    if len(empty):
        raise StudyError(
            tr("History number {number} is empty at every date.", number=number(empty[0] + 1)),
            tr("Fill it in, or leave it out."),
        )


def packed(slots: Array, kept: Flags) -> Array:
    """Move the kept slots to the start of their rows, and pad with zeros."""
    lengths = kept.sum(axis=1)
    result = np.zeros((len(slots), lengths.max(), *slots.shape[2:]), slots.dtype)
    result[np.arange(result.shape[1]) < lengths[:, None]] = slots[kept]
    return result


def sort_into_leaves(keys: Array, contents: Array) -> tuple[Ints, Ints, Ints, Ints]:
    """Order items by key, then content, whatever order they came in.

    Give an item of each form, the form of each item, the leaf of each form and an item of each leaf.
    """
    order = np.lexsort([*contents.T[::-1], *keys.T[::-1]])
    new_leaf = np.append(True, np.diff(keys[order], axis=0).any(axis=1))
    new_form = np.append(True, np.diff(contents[order], axis=0).any(axis=1)) | new_leaf
    of_item = np.empty(len(order), np.int64)
    of_item[order] = np.cumsum(new_form) - 1
    return order[new_form], of_item, np.cumsum(new_leaf[new_form]) - 1, order[new_leaf]
