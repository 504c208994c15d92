"""Symbolic dynamic time warping: one sequence against many others, which lie in vector lanes."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .distances import Array, in_tiles
from .kernels import Kernel, aligned, choose, lanes, lesser, uncompiled_seconds
from .limits import check_memory

_KEPT_ROWS = 24
"""How many rows of the grid are kept for the next sequence, which often starts the same way."""
_TILE_BYTES = 2048
_PLAIN_TILE_BYTES = 16_384
_CELLS_BETWEEN_CHECKS = 100_000
_VECTOR_BYTES = 256
_SIGNATURE = (
    "void(i8[:,::1], i8[:,::1], i8[::1], i8[::1], {0}[:,:,:,::1], {0}[:,:,:,::1], u2[:,::1],"
    " i8[:,::1], i8[:,::1], {0}[:,::1], i8, i8, {0}[:,:,::1])"
)


@dataclass(frozen=True, eq=False)
class Coded:
    """Sequences as rows of numbers with their gaps closed, and what it costs to match two slots."""

    classes: Ints
    """Counted from 1; zeros pad each row."""
    dates: Ints
    costs: Floats
    """Between classes."""
    lags: Floats
    """Between dates; empty unless timing counts."""
    span: float = 1.0
    """A likely denominator of the lags."""


def sdtw_seconds(rows: int, columns: int, length: float, itemsize: int = 1) -> float:
    """Guess how long a table of distances takes without numba."""
    return uncompiled_seconds(2.5 * rows * length**2, columns * itemsize)


class Sdtw:
    """`D(i,j) = d(a_i,b_j) + min(D(i-1,j-1), D(i-1,j), D(i,j-1))`, as `Distances`."""

    def __init__(self, coded: Coded, columns: Ints, row_count: int, progress: Progress) -> None:
        self._coded = coded
        self._lengths = np.count_nonzero(coded.classes, axis=1).astype(np.int64)
        longest = coded.classes.shape[1]
        self.count = len(columns)
        self.scale, self.dtype = _narrowest(coded)
        size = self.dtype.itemsize
        self.cells = float(longest**2 * size)
        seconds = sdtw_seconds(row_count, self.count, self._lengths.mean(), size)
        compiled = _warp.compiled(_SIGNATURE.format(self.dtype.name), seconds, progress)
        self._progress = progress
        self.compiled = compiled is not None
        self._run = compiled or _warp.plain

        widest = _TILE_BYTES if compiled else _PLAIN_TILE_BYTES
        tiled = in_tiles(columns, widest // size, _VECTOR_BYTES // size)
        self._width = tiled.shape[1]
        symbols = len(coded.costs) + len(coded.lags)
        check_memory(tiled.size * longest * symbols * size, self.count)
        self._costs = self._profile(coded.costs, coded.classes[tiled])
        self._lags = self._profile(coded.lags, coded.dates[tiled])
        ends = self._lengths[tiled]
        self._ends = ends.astype(np.uint16)
        self._end_range = np.column_stack([ends.min(axis=1), ends.max(axis=1)])
        self._cells = _cell_places(longest)
        self._wall = np.inf if self.dtype.kind == "f" else np.iinfo(self.dtype).max

    def rows(self, forms: Ints, first: int = 0) -> Array:
        """Give a row per form, from the column `first` on."""
        classes, dates = self._coded.classes[forms], self._coded.dates[forms]
        lengths = self._lengths[forms]
        shared = np.zeros(len(forms), np.int64)
        if len(forms) > 1:
            same = (classes[1:] == classes[:-1]) & (dates[1:] == dates[:-1])
            shared[1:] = np.logical_and.accumulate(same[:, :_KEPT_ROWS], axis=1).sum(axis=1)
        tile, lane = divmod(first, self._width)
        grid = aligned((self._cells[-2:, -1].max() + 1, self._width), self.dtype)
        grid[0], grid[1] = 0, self._wall
        out = np.empty((len(forms), len(self._ends) - tile, self._width), self.dtype)
        columns = self._costs[tile:], self._lags[tile:], self._ends[tile:], self._end_range[tile:]
        given = classes, dates, lengths, shared, *columns, self._cells, grid
        turns, step = out.size // self._width, max(_CELLS_BETWEEN_CHECKS // self._cells.size, 1)
        for start in range(0, turns, step):
            self._progress.check()
            self._run(*given, start, min(start + step, turns), out)
        return out.reshape(len(forms), -1)[:, lane : lane + self.count - first]

    def _profile(self, table: Floats, symbols: Ints) -> Array:
        """Look costs up ahead, by tile, row symbol, slot and lane, so that lanes need no gather."""
        held = (table if self.dtype.kind == "f" else np.rint(table * self.scale)).astype(self.dtype)
        profile = aligned((len(symbols), len(table), *symbols.shape[:0:-1]), self.dtype)
        if len(table):
            for tile, part in zip(profile, symbols):
                held.take(part.T, axis=1, out=tile, mode="clip")
        return profile


def _cell_places(longest: int) -> Ints:
    """Say where each cell of the bordered grid is held: 0 for the corner, 1 for all the border.

    Past the kept rows, two rows take turns. Looking places up also stops the compiler from
    concluding that neighbouring cells overlap, and giving up on vectors.
    """
    rows = np.arange(longest, dtype=np.int64)
    rows = np.where(rows < _KEPT_ROWS, rows, _KEPT_ROWS + rows % 2)
    places = np.pad(2 + rows[:, None] * longest + np.arange(longest), (1, 0), constant_values=1)
    places[0, 0] = 0
    return places


def _narrowest(coded: Coded) -> tuple[float, np.dtype]:
    """Find a scale that makes every cost whole, and the narrowest type that no sum overflows."""
    values = np.concatenate([coded.costs.ravel(), coded.lags.ravel()])
    largest = coded.classes.shape[1] * (coded.costs.max() + coded.lags.max(initial=0))
    for base in sorted({1.0, coded.span}):
        for scale in base * np.array([1, 2, 4, 10, 20, 100, 1000, 10_000, 1_000_000]):
            scaled = values * scale
            if largest * scale < 2**32 - 1 and np.allclose(scaled, np.rint(scaled), 1e-14, 0):
                return float(scale), np.min_scalar_type(round(largest * scale))
    return 1.0, np.dtype(np.float64)


@Kernel
def _warp(
    classes: Ints,
    dates: Ints,
    lengths: Ints,
    shared: Ints,
    costs: Array,
    lags: Array,
    ends: Array,
    end_range: Ints,
    cells: Ints,
    grid: Array,
    start: int,
    stop: int,
    out: Array,
) -> None:
    """Warp each row against each tile of columns, from turn `start` to `stop`."""
    rows, _, width = out.shape
    timed = lags.shape[1] > 0
    for turn in range(start, stop):
        tile, row = turn // rows, turn % rows
        shortest, longest = end_range[tile, 0], end_range[tile, 1]
        for i in range(shared[row], lengths[row]):
            kind, date = classes[row, i], dates[row, i]
            for j in range(longest):
                both, up = grid[cells[i, j]], grid[cells[i, j + 1]]
                left, here = grid[cells[i + 1, j]], grid[cells[i + 1, j + 1]]
                for (k,) in lanes(width):
                    here[k] = costs[tile, kind, j, k] + lesser(lesser(both[k], up[k]), left[k])
                if timed:
                    for (k,) in lanes(width):
                        here[k] += lags[tile, date, j, k]
        last, result = cells[lengths[row]], out[row, tile]
        for (k,) in lanes(width):
            result[k] = grid[last[longest], k]
        for j in range(shortest, longest):
            for (k,) in lanes(width):
                result[k] = choose(ends[tile, k] == j, grid[last[j], k], result[k])
