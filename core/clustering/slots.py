"""Histories as people give them, checked and laid out as arrays with a slot per date."""

from __future__ import annotations

from itertools import chain
from typing import Any

import numpy as np

from ..classes.codes import code_order, unify_codes
from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import number, tr
from .distances import Array
from .limits import MAX_DATES, MAX_VALUES, check_length, check_memory

Items = Any
"""Histories in a list, an array or a data frame, each as its comparison takes it."""

_LARGEST_VALUE = 1e20
"""Beyond this lie the values that stand for "no data", and no measure."""
_COPIES = 8


def as_list(items: Items) -> list[Any]:
    """List the histories. Looping over a data frame would give its column names."""
    return np.asarray(items).tolist() if hasattr(items, "__array__") else list(items)


def number_slots(sequences: Items) -> tuple[list[str], Ints]:
    """Give the classes in order, and a row per sequence that counts them from 1, with 0 for none.

    A sequence may also be text such as `C9>C9>C3`.
    """
    rows = [row.split(">") if isinstance(row, str) else row for row in as_list(sequences)]
    if not all(hasattr(row, "__len__") for row in rows):
        raise StudyError(
            tr("Some histories are not sequences of classes."),
            tr("Give each history as a list of class codes."),
        )
    lengths = np.fromiter(map(len, rows), np.int64, len(rows))
    check_length(lengths.max(initial=0), MAX_DATES)
    cells = list(chain.from_iterable(rows))
    values = list(set(cells))
    spellings = unify_codes(values)
    codes = sorted({code for code in spellings if code}, key=code_order)
    ranks = {code: rank for rank, code in enumerate(codes, 1)}
    numbers = {value: ranks[code] if code else 0 for value, code in zip(values, spellings)}
    slots = np.zeros((len(rows), lengths.max(initial=0)), np.int64)
    filled = np.arange(slots.shape[1]) < lengths[:, None]
    slots[filled] = np.fromiter(map(numbers.__getitem__, cells), np.int64, len(cells))
    _check_filled(slots > 0)
    return codes, slots


def number_series(series: Items) -> tuple[Floats, Flags]:
    """Give an array of series by dates by measures, and the dates at which each has any value.

    At such a date, a missing measure is interpolated along its series, or is the mean of all
    series where its own never has it.
    """
    rows: list[Floats] = []
    for index, item in enumerate(as_list(series)):
        try:
            row = np.array(item, float)
            row = row[:, None] if row.ndim == 1 else row
            usable = row.ndim == 2 and row.shape[1] == (rows[0] if rows else row).shape[1]
        except (ValueError, TypeError):
            usable = False
        if not usable or (np.abs(row) > _LARGEST_VALUE).any():
            raise StudyError(
                tr("History number {number} is not a series of numbers.", number=number(index + 1)),
                tr("Give each date a finite number for each measure, or leave it empty."),
            )
        rows.append(row)
    longest, measures = max((row.shape for row in rows), default=(0, 0))
    check_length(longest, MAX_VALUES)
    check_memory(_COPIES * 8 * len(rows) * longest * measures, len(rows))
    values = np.full((len(rows), longest, measures), np.nan)
    for padded, row in zip(values, rows):
        # Adding zero turns -0.0 into 0.0, which is the same key.
        padded[: len(row)] = row + 0.0
    known = ~np.isnan(values)
    present = known.any(axis=2)
    _check_filled(present)
    means = [np.sort(v[k]).sum() / max(k.sum(), 1) for v, k in zip(values.T, known.T)]
    for item, measure in np.argwhere((known != present[:, :, None]).any(axis=1)):
        line, dates = values[item, :, measure], np.flatnonzero(known[item, :, measure])
        line[:] = np.interp(range(longest), dates, line[dates]) if len(dates) else means[measure]
    return values, present


def _check_filled(present: Flags) -> None:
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


def chronologies(classes: Ints) -> Ints:
    """Drop the repeats from `packed` rows of classes, so that C9>C9>C3 becomes C9>C3."""
    return packed(classes, (np.diff(classes, prepend=0) != 0) & (classes > 0))


def sort_into_leaves(keys: Array, contents: Array) -> tuple[Ints, Ints, Ints, Ints]:
    """Order items by key, then content, whatever order they came in.

    Give an item per form, the form of each item, the leaf of each form and an item per leaf.
    """
    order = np.lexsort([*contents.T[::-1], *keys.T[::-1]])
    new_leaf = np.append(True, np.diff(keys[order], axis=0).any(axis=1))
    new_form = np.append(True, np.diff(contents[order], axis=0).any(axis=1)) | new_leaf
    of_item = np.empty(len(order), np.int64)
    of_item[order] = np.cumsum(new_form) - 1
    return order[new_form], of_item, np.cumsum(new_leaf[new_form]) - 1, order[new_leaf]
