"""Distances between leaves, from those between the forms that they hold."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats
from ..progress import Progress
from .distances import Array, Forms, square
from .limits import fits

_LARGEST_TABLE = 1 << 29


class LeafRows:
    """Gives a leaf's distance to every leaf: the weighted mean over their forms, or the extreme."""

    def __init__(self, forms: Forms, weights: Floats, method: str, progress: Progress) -> None:
        self._method = method
        self._progress = progress
        self._count = count = len(forms.leaves)
        starts = np.searchsorted(forms.leaf_of, np.arange(count + 1))
        # Each leaf's first form comes first, so that most of a row needs no more work.
        others = np.delete(np.arange(len(forms)), starts[:-1])
        self._columns = np.append(starts[:-1], others)
        self._other_starts = (starts - np.arange(count + 1)).tolist()
        self._other_leaves = forms.leaf_of[others]
        self._shares = weights[others] / np.bincount(forms.leaf_of, weights)[self._other_leaves]
        self._shared, self._group = np.unique(self._other_leaves, return_inverse=True)
        self._group_starts = np.searchsorted(self._other_leaves, self._shared)

        self._distances = distances = forms.against(self._columns, len(forms))
        self.scale = distances.scale
        size = len(forms) ** 2 * distances.dtype.itemsize
        self._table = None
        if size <= _LARGEST_TABLE and fits(2 * size):
            self._table = square(distances, self._columns, progress)

    def __call__(self, leaf: int) -> Array:
        """Give the row of one leaf, at the distances' scale."""
        start, stop = self._other_starts[leaf : leaf + 2]
        if start == stop:
            row = self._rows([leaf])[0] if self._table is None else self._table[leaf]
        else:
            rows = self._rows([leaf, *range(self._count + start, self._count + stop)])
            row = self._over_rows(rows, self._shares[start:stop])
        return self._over_columns(row) if len(self._shared) else row

    def _rows(self, places: list[int]) -> Array:
        if self._table is None:
            return self._distances.rows(self._columns[places], self._progress)
        return self._table[places]

    def _over_rows(self, rows: Array, shares: Floats) -> Array:
        if self._method != "average":
            return rows.min(axis=0) if self._method == "single" else rows.max(axis=0)
        first = rows[0].astype(float)
        return first + ((rows[1:] - first) * shares[:, None]).sum(axis=0)

    def _over_columns(self, row: Array) -> Array:
        result, others = row[: self._count].astype(float), row[self._count :]
        if self._method == "average":
            moves = (others - result[self._other_leaves]) * self._shares
            result[self._shared] += np.bincount(self._group, moves)
        else:
            extreme = np.minimum if self._method == "single" else np.maximum
            rest = extreme.reduceat(others, self._group_starts)
            result[self._shared] = extreme(result[self._shared], rest)
        return result
