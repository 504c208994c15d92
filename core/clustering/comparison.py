"""The ways to compare two histories. Tree, pruning and quality know nothing else about them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

import numpy as np

from ..classes.codes import MISSING, code_order
from ..classes.dissimilarity import TABLE_2, Dissimilarity
from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import number, tr
from .distances import Key, UniqueSequences
from .dtw import Dtw
from .sdtw import Coded, Sdtw
from .slots import Items, chronologies, number_series, number_slots, packed, sort_into_leaves

_DOUBT = 0.2
"""How far, in proportion, another expert's dissimilarities might lie from ours."""


class Comparison(Protocol):
    """Supplies distances, the key of each leaf and its label."""

    def forms(self, items: Items) -> UniqueSequences:
        """Check the items, group them into leaves and prepare to measure between them."""

    def label(self, key: Key) -> str:
        """Write a leaf's key for a person."""

    def perturbed(self, chance: np.random.Generator) -> Comparison:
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

    def forms(self, items: Items) -> UniqueSequences:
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
            keys = chronologies(classes)
        chosen, of_item, leaf_of, firsts = sort_into_leaves(keys, classes)
        words = np.array([MISSING, *codes], object)[keys[firsts]].tolist()
        if self.timing:
            leaves = tuple(map(tuple, words))
        else:
            lengths = np.count_nonzero(keys[firsts], axis=1).tolist()
            leaves = tuple([tuple(row[:length]) for row, length in zip(words, lengths)])
        coded = Coded(classes[chosen], dates[chosen], costs, lags, span)
        return UniqueSequences(leaves, leaf_of, of_item, partial(Sdtw, coded))

    def label(self, key: Key) -> str:
        """Write a leaf's key as `C9>C3`."""
        return ">".join(key)

    def perturbed(self, chance: np.random.Generator) -> Symbolic:
        """Move each dissimilarity by up to a fifth, keeping two or three significant digits."""
        codes = tuple(sorted(self.dissimilarity.codes, key=code_order))
        table = self.dissimilarity.among(codes)
        factors = np.triu(chance.uniform(1 - _DOUBT, 1 + _DOUBT, table.shape), 1)
        moved = table * (factors + factors.T)
        if moved.any():
            moved = moved.round(max(1 - int(np.floor(np.log10(table[table > 0].min()))), 0))
        return replace(self, dissimilarity=Dissimilarity(codes, tuple(map(tuple, moved.tolist()))))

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


@dataclass(frozen=True)
class Numeric:
    """DTW between series of numbers, or of several measures per date, with NaN for a gap.

    Several measures are standardised, so that each counts alike. A leaf's key is its series with
    repeats collapsed. With a `window`, matched values lie at most so many places apart, plus the
    difference in length, and the key keeps its repeats.
    """

    window: int | None = None

    def forms(self, items: Items) -> UniqueSequences:
        """Check the series, group them into leaves and prepare to measure between them."""
        if self.window is not None and not (self.window >= 0 and self.window % 1 == 0):
            raise StudyError(
                tr("The warping window is {value}.", value=self.window),
                tr("Give a whole number of dates, 0 or more."),
            )
        values, present = number_series(items)
        series, lengths = packed(values, present), present.sum(axis=1, dtype=np.int64)
        named = np.arange(series.shape[1]) < lengths[:, None]
        if self.window is None:
            named[:, 1:] &= np.diff(series, axis=1).any(axis=2)
        keys, key_lengths = packed(series, named), named.sum(axis=1)
        chosen, of_item, leaf_of, firsts = sort_into_leaves(
            np.column_stack([keys.reshape(len(keys), -1), key_lengths]),
            np.column_stack([series.reshape(len(keys), -1), lengths]),
        )
        rows = (keys[item, : key_lengths[item]] for item in firsts)
        if series.shape[2] == 1:
            leaves = tuple(tuple(row.ravel().tolist()) for row in rows)
        else:
            leaves = tuple(tuple(map(tuple, row.tolist())) for row in rows)
            ordered = np.sort(values[present], axis=0)
            series /= np.where(ordered[0] < ordered[-1], ordered.std(axis=0), 1)
        against = partial(Dtw, series[chosen], lengths[chosen], self.window)
        return UniqueSequences(leaves, leaf_of, of_item, against)

    def label(self, key: Key) -> str:
        """Write a leaf's key as `0.1>0.25`, with a slash between the measures of a date."""
        return ">".join("/".join(map(_short, np.atleast_1d(date))) for date in key)

    def perturbed(self, chance: np.random.Generator) -> Numeric:
        """Give this very comparison, which rests on nobody's judgement."""
        return self


def _short(value: float) -> str:
    """Write three significant digits, or the whole part if that is longer."""
    digits = np.format_float_positional(value, 3, fractional=False, trim="-")
    return number(value, len(digits.partition(".")[2]))
