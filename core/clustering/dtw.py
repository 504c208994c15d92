"""Dynamic time warping between series of numbers: one against many, a diagonal at a time."""

from __future__ import annotations

import numpy as np

from ..arrays import Floats, Ints
from ..progress import Progress
from .distances import Array, in_tiles
from .kernels import Kernel, choose, lanes, lesser, plain_seconds

_TILE_CELLS = 512
_PLAIN_TILE_CELLS = 16_384
_VECTOR = 32
_CELLS_BETWEEN_CHECKS = 1 << 23
_SIGNATURE = (
    "void(f8[:,:,:,::1], i8[::1], f8[:,:,:,::1], f8[:,::1], i8[:,::1], i8, f8[:,::1],"
    " f8[:,:,::1], f8[:,:,::1], i8, i8, f8[:,:,::1])"
)


class Dtw:
    """The root of the cheapest path's cost over its length, as `Distances`.

    Among equally cheap paths the shortest counts.
    """

    dtype = np.dtype(np.float64)
    scale = 1.0

    def __init__(
        self, series: Floats, lengths: Ints, window: int | None, columns: Ints, row_count: int
    ) -> None:
        self._series = np.ascontiguousarray(series.transpose(0, 2, 1))[..., None]
        self._lengths = lengths
        _, longest, measures = series.shape
        length = float(lengths.mean())
        self._window = longest if window is None else int(min(window, longest))
        self.count = len(columns)
        self.cells = 16.0 * length**2 * measures
        steps = 2 * length * (16 + 3 * measures)
        seconds = plain_seconds(row_count * steps, 4 * length * self.count)
        compiled = _warp.compiled(_SIGNATURE, seconds)
        self.compiled = compiled is not None
        self._run = compiled or _warp.plain

        most = int((_TILE_CELLS if compiled else _PLAIN_TILE_CELLS) / length)
        tiled = in_tiles(columns, most, _VECTOR if compiled else 1)
        # Columns run backwards, so that along a diagonal both series are read in one direction.
        self._columns = np.ascontiguousarray(series[tiled][:, :, ::-1].transpose(0, 3, 2, 1))
        ends = lengths[tiled]
        self._ends = ends.astype(float)
        self._end_range = np.column_stack([ends.min(axis=1), ends.max(axis=1)])
        self._places = np.arange(float(longest))[:, None]

    def rows(self, forms: Ints, progress: Progress, first: int = 0) -> Array:
        """Give a row per form, from the column `first` on."""
        tiles, _, longest, width = self._columns.shape
        skipped, lane = divmod(first, width)
        out = np.zeros((len(forms), tiles - skipped, width))
        costs, steps = np.ones((4, longest + 2, width)), np.ones((3, longest + 2, width))
        # Long series are warped a few diagonals per call, so that a cancel is heard.
        diagonals = max(_CELLS_BETWEEN_CHECKS // (longest * width), 1)
        pairs = max(diagonals // longest, 1)
        row_step = max(pairs // (tiles - skipped), 1)
        for row in range(0, len(forms), row_step):
            chosen = forms[row : row + row_step]
            left = self._series[chosen], self._lengths[chosen]
            for tile in range(skipped, tiles, pairs):
                some = slice(tile, tile + pairs)
                right = self._columns[some], self._ends[some], self._end_range[some]
                part = np.zeros((len(chosen), *right[1].shape))
                step = diagonals if pairs == 1 else 2 * longest
                for start in range(0, 2 * longest, step):
                    progress.check()
                    state = self._places, costs, steps, start, start + step
                    self._run(*left, *right, self._window, *state, part)
                out[row : row + row_step, tile - skipped : tile - skipped + pairs] = part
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
    steps: Floats,
    start: int,
    stop: int,
    out: Floats,
) -> None:
    """Fill the diagonals `i + j` from `start` to `stop`. Cell `i` of each is held at `i + 1`."""
    _, measures, padded, width = columns.shape
    never, gaps = 1e9, costs[3]
    for tile in range(out.shape[1]):
        shortest, longest, end = end_range[tile, 0], end_range[tile, 1], ends[tile]
        for row in range(out.shape[0]):
            length, result = lengths[row], out[row, tile]
            # The band of j - i that any lane may use. Unequal lanes narrow it for themselves.
            least, most = min(shortest - length, 0) - window, max(longest - length, 0) + window
            ragged = window < padded and shortest < longest
            if start == 0:
                for k in lanes(width):
                    costs[1, 0, k] = steps[1, 0, k] = 0.0
                    costs[2, 0, k] = costs[2, 1, k] = np.inf
            for d in range(start, min(stop, length + longest - 1)):
                low = max(0, d - longest + 1, (d - most + 1) // 2)
                high = min(length - 1, d, (d - least) // 2) + 1
                back = padded - 1 - d
                for m in range(measures):
                    u, v = series[row, m], columns[tile, m]
                    for i, j in zip(lanes(low, high), lanes(low + back, high + back)):
                        for one in lanes(1):
                            for k in lanes(width):
                                gap = u[i, one] - v[j, k]
                                gaps[i, k] = gaps[i, k] + gap * gap if m else gap * gap
                if ragged:
                    for i in lanes(low, high):
                        for one in lanes(1):
                            for k in lanes(width):
                                shift, longer = d - 2 * places[i, one], end[k] - length
                                inside = abs(2 * shift - longer) <= abs(longer) + 2 * window
                                gaps[i, k] = choose(inside, gaps[i, k], np.inf)
                cost, cost_1, cost_2 = costs[d % 3], costs[(d + 2) % 3], costs[(d + 1) % 3]
                step, step_1, step_2 = steps[d % 3], steps[(d + 2) % 3], steps[(d + 1) % 3]
                for i, at in zip(lanes(low, high), lanes(low + 1, high + 1)):
                    for k in lanes(width):
                        both, up, left = cost_2[i, k], cost_1[i, k], cost_1[at, k]
                        best = lesser(lesser(both, up), left)
                        fewest = step_2[i, k] + never * (both > best)
                        fewest = lesser(fewest, step_1[i, k] + never * (up > best))
                        fewest = lesser(fewest, step_1[at, k] + never * (left > best))
                        cost[at, k] = best + gaps[i, k]
                        step[at, k] = fewest + 1
                for k in lanes(width):
                    cost[low, k] = cost[high + 1, k] = np.inf
                if d >= length + shortest - 2:
                    for k in lanes(width):
                        found = np.sqrt(cost[length, k]) / step[length, k]
                        result[k] = choose(end[k] == d - length + 2, found, result[k])
