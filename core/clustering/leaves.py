"""Distances between leaves, from those between the forms that they hold."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats
from ..common.progress import Progress
from .distances import COSTLY, Array, UniqueSequences, square
from .limits import fits
from .linkage import LINKAGES, usual_memory

_LARGEST_TABLE = 1 << 28
_LARGEST_COSTLY_TABLE = 1 << 31
_ROWS_AT_ONCE = 32


class LeafRows:
    """Gives a leaf's distance to every leaf: the weighted mean over their forms, or the extreme."""

    def __init__(
        self, forms: UniqueSequences, weights: Floats, method: str, progress: Progress
    ) -> None:
        self._extreme = LINKAGES[method]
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

        self._distances = distances = forms.against(self._columns, len(forms), progress)
        self.scale = distances.scale
        size = len(forms) ** 2 * distances.dtype.itemsize
        largest = _LARGEST_COSTLY_TABLE if distances.cells > COSTLY else _LARGEST_TABLE
        self.tabled = size <= largest and fits(size + usual_memory(count))
        if self.tabled:
            self._table = square(distances, self._columns, progress)

    def __call__(self, leaf: int) -> Array:
        """Give the row of one leaf, at the distances' scale."""
        row = self._rows(leaf, leaf + 1)[0]
        start, stop = self._other_starts[leaf : leaf + 2]
        if start < stop:
            row = self._over_rows(row, start, stop)
        return self._over_columns(row) if len(self._shared) else row

    def _rows(self, start: int, stop: int) -> Array:
        if self.tabled:
            return self._table[start:stop]
        return self._distances.rows(self._columns[start:stop])

    def _over_rows(self, first: Array, start: int, stop: int) -> Array:
        """Take in a leaf's other forms, as moves from its first, so that equal values stay so."""
        base = first.astype(float)
        result = base.copy()
        for begin in range(start, stop, _ROWS_AT_ONCE):
            end = min(begin + _ROWS_AT_ONCE, stop)
            rows = self._rows(self._count + begin, self._count + end)
            for row, share in zip(rows, self._shares[begin:end]):
                if self._extreme:
                    self._extreme(result, row, out=result)
                else:
                    result += (row - base) * share
        return result

    def _over_columns(self, row: Array) -> Array:
        result, others = row[: self._count].astype(float), row[self._count :]
        if self._extreme:
            rest = self._extreme.reduceat(others, self._group_starts)
            result[self._shared] = self._extreme(result[self._shared], rest)
        else:
            moves = (others - result[self._other_leaves]) * self._shares
            result[self._shared] += np.bincount(self._group, moves)
        return result
