"""Dynamic time warping between series of numbers: one against many, a diagonal at a time."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .distances import Array, in_tiles
from .kernels import Kernel, aligned, choose, lanes, lesser, stretch, uncompiled_seconds, unless

_TILE_CELLS = 2048
_PLAIN_TILE_CELLS = 16_384
_VECTOR = 32
_CELLS_BETWEEN_CHECKS = 1 << 23
_SIGNATURE = (
    "void(f8[:,:,:,::1], i8[::1], f8[:,:,:,::1], f8[:,::1], i8[:,::1], i8, f8[:,::1],"
    " f8[:,:,::1], f4[:,:,::1], i8, i8, f8[:,:,::1])"
)


def dtw_seconds(rows: int, columns: int, length: float) -> float:
    """Guess how long a table of distances takes without numba."""
    return uncompiled_seconds(40 * rows * length, 3 * length * columns)


class Dtw:
    """The root of the cheapest path's cost over its length, as `Distances`.

    Among equally cheap paths the shortest counts.
    """

    dtype = np.dtype(np.float64)
    scale = 1.0

    def __init__(
        self,
        series: Floats,
        lengths: Ints,
        window: int | None,
        columns: Ints,
        row_count: int,
        progress: Progress,
    ) -> None:
        self._series = np.ascontiguousarray(series.transpose(0, 2, 1))[..., None]
        self._lengths = lengths
        _, longest, measures = series.shape
        length = float(lengths.mean())
        self._window = longest if window is None else int(min(window, longest))
        self.count = len(columns)
        self.cells = 16.0 * length**2 * measures
        seconds = dtw_seconds(row_count, self.count, length)
        compiled = _warp.compiled(_SIGNATURE, seconds, progress)
        self._progress = progress
        self.compiled = compiled is not None
        self._run = compiled or _warp.plain

        most = int((_TILE_CELLS if compiled else _PLAIN_TILE_CELLS) / length)
        tiled = in_tiles(columns, most, _VECTOR if compiled else 1)
        # Columns run backwards, so that along a diagonal both series are read in one direction.
        self._columns = aligned((len(tiled), measures, longest, tiled.shape[1]), float)
        self._columns[:] = series[tiled][:, :, ::-1].transpose(0, 3, 2, 1)
        ends = lengths[tiled]
        self._ends = ends.astype(float)
        self._end_range = np.column_stack([ends.min(axis=1), ends.max(axis=1)])
        self._places = np.arange(float(longest))[:, None]

    def rows(self, forms: Ints, first: int = 0) -> Array:
        """Give a row per form, from the column `first` on."""
        _, measures, longest, width = self._columns.shape
        tile, lane = divmod(first, width)
        left = self._series[forms], self._lengths[forms]
        right = self._columns[tile:], self._ends[tile:], self._end_range[tile:]
        grid = aligned((3, longest + 2, width), float), aligned((3, longest + 2, width), np.float32)
        for part in grid:
            part.fill(1)
        out = np.zeros((len(forms), len(self._ends) - tile, width))
        step = max(_CELLS_BETWEEN_CHECKS // (longest * width * measures), 1)
        for start in range(0, out.size // width * 2 * longest, step):
            self._progress.check()
            self._run(*left, *right, self._window, self._places, *grid, start, start + step, out)
        return out.reshape(len(forms), -1)[:, lane : lane + self.count - first]


@Kernel
def _warp(
    series: Floats,
    lengths: Ints,
    columns: Floats,
    ends: Floats,
    end_range: Ints,
    window: int,
    places: Floats,
    costs: Floats,
    steps: Array,
    start: int,
    stop: int,
    out: Floats,
) -> None:
    """Fill diagonals `start` to `stop`, counting `2 * padded` for each row against each tile.

    The last three diagonals of cost and of path length take turns. Cell `i` is held at `i + 1`.
    `only` indexes an axis of length 1, over which numpy spreads a value to all the lanes.
    """
    _, measures, padded, width = columns.shape
    rows = out.shape[0]
    for turn in range(start // (2 * padded), min(stop // (2 * padded) + 1, out.size // width)):
        tile, row, before = turn // rows, turn % rows, turn * 2 * padded
        shortest, longest, end = end_range[tile, 0], end_range[tile, 1], ends[tile]
        u, v, length, result = series[row], columns[tile], lengths[row], out[row, tile]
        # The band of j - i that any lane may use. Lanes of unequal lengths narrow it further.
        least, most = min(shortest - length, 0) - window, max(longest - length, 0) + window
        for d in range(max(start - before, 0), min(stop - before, length + longest - 1)):
            cost, cost_1, cost_2 = costs[d % 3], costs[(d + 2) % 3], costs[(d + 1) % 3]
            step, step_1, step_2 = steps[d % 3], steps[(d + 2) % 3], steps[(d + 1) % 3]
            if d == 0:
                for (k,) in lanes(width):
                    cost_2[0, k] = step_2[0, k] = 0
                    cost_1[0, k] = cost_1[1, k] = np.inf
            low = max(0, d - longest + 1, (d - most + 1) // 2)
            high = min(length - 1, d, (d - least) // 2) + 1
            back = padded - 1 - d
            for i, j, at in zip(
                stretch(low, high), stretch(low + back, high + back), stretch(low + 1, high + 1)
            ):
                # In one loop with the costs, older numbas fear overlaps and use no vectors.
                for (k,) in lanes(width):
                    both, up, left = cost_2[i, k], cost_1[i, k], cost_1[at, k]
                    best = lesser(lesser(both, up), left)
                    fewest = unless(both > best, step_2[i, k])
                    fewest = lesser(fewest, unless(up > best, step_1[i, k]))
                    fewest = lesser(fewest, unless(left > best, step_1[at, k]))
                    step[at, k] = fewest + np.float32(1)
                for only in stretch(0, 1):
                    for (k,) in lanes(width):
                        gap = u[0, i, only] - v[0, j, k]
                        best = lesser(lesser(cost_2[i, k], cost_1[i, k]), cost_1[at, k])
                        cost[at, k] = best + gap * gap
                    for m in range(1, measures):
                        for (k,) in lanes(width):
                            gap = u[m, i, only] - v[m, j, k]
                            cost[at, k] += gap * gap
                    if window < padded and shortest < longest:
                        for (k,) in lanes(width):
                            shift, longer = d - 2 * places[i, only], end[k] - length
                            inside = abs(2 * shift - longer) <= abs(longer) + 2 * window
                            cost[at, k] = choose(inside, cost[at, k], np.inf)
            for (k,) in lanes(width):
                cost[low, k] = cost[high + 1, k] = np.inf
            if d >= length + shortest - 2:
                for (k,) in lanes(width):
                    found = np.sqrt(cost[length, k]) / step[length, k]
                    result[k] = choose(end[k] == d - length + 2, found, result[k])
