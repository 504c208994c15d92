"""Weighted agglomerative clustering by the nearest-neighbour chain.

No table of the distances between clusters is held. A leaf's row is asked for when the chain first
reaches it, and only the clusters on the chain or already merged keep one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..arrays import Floats
from ..progress import Progress
from .distances import Array
from .limits import check_memory

LINKAGES = {"average": None, "single": np.minimum, "complete": np.maximum}
"""Each linkage, with the extreme that it takes in place of the weighted mean."""

_DOUBLE_PRECISION_UP_TO = 2048
_FAR = 1e30
"""The distance to oneself and to what is gone. Unlike infinity, it can be averaged."""


def link(
    row_of: Callable[[int], Array], weights: Floats, method: str, progress: Progress
) -> Floats:
    """Give scipy's linkage matrix for leaves whose distances `row_of` supplies, each row once.

    On a tie the chain keeps its previous element, or else takes the lowest leaf.
    """
    count = len(weights)
    clusters = _Clusters(row_of, weights, method)
    chain: list[int] = []
    merges = []
    for _ in progress.each(range(count - 1), count - 1):
        # A cluster goes by its lowest leaf, so there is always a cluster 0 to start from.
        chain = chain or [0]
        while True:
            row = clusters.row(chain[-1])
            nearest = int(row.argmin())
            if len(chain) > 1 and row[chain[-2]] <= row[nearest]:
                break
            chain.append(nearest)
        height = float(row[chain[-2]])
        low, high = sorted((chain.pop(), chain.pop()))
        clusters.merge(low, high)
        merges.append((low, high, height))
    return _as_scipy(merges, count)


def usual_memory(count: int) -> int:
    """Give the bytes that `link` is likely to need for so many leaves."""
    return 4 * count * _usual_rows(count)


class _Clusters:
    """Rows of distances to every cluster, in slots that are used again."""

    def __init__(self, row_of: Callable[[int], Array], weights: Floats, method: str) -> None:
        self._row_of = row_of
        self._weights = weights.tolist()
        self._extreme = LINKAGES[method]
        self._count = count = len(weights)
        dtype = np.float64 if count <= _DOUBLE_PRECISION_UP_TO else np.float32
        self._pool = np.empty((_usual_rows(count), count + 1), dtype)
        self._gone = np.zeros(count + 1, dtype)
        self._gone[count] = _FAR
        self._owners = np.full(count, count)
        self._slots: dict[int, int] = {}
        self._free: list[int] = []
        self._top = 0

    def row(self, cluster: int) -> Array:
        slot = self._slots.get(cluster)
        if slot is not None:
            return self._pool[slot]
        slot = self._free.pop() if self._free else self._top
        self._top = top = max(self._top, slot + 1)
        if top > len(self._pool):
            self._grow()
        row = self._pool[slot]
        row[:-1] = self._row_of(cluster)
        row[self._owners[:top]] = self._pool[:top, cluster]
        row[cluster] = _FAR
        np.maximum(row, self._gone, out=row)
        self._slots[cluster], self._owners[slot] = slot, cluster
        return row

    def merge(self, low: int, high: int) -> None:
        weights, slots = self._weights, self._slots
        heavy, light = (low, high) if weights[low] >= weights[high] else (high, low)
        kept, freed = slots.pop(heavy), slots.pop(light)
        row, other = self._pool[kept], self._pool[freed]
        total = weights[low] + weights[high]
        if self._extreme:
            self._extreme(row, other, out=row)
        else:
            other -= row
            other *= weights[light] / total
            row += other
        row[low] = row[high] = self._gone[high] = _FAR
        weights[low], slots[low] = total, kept
        self._owners[kept], self._owners[freed] = low, self._count
        self._free.append(freed)
        top = self._top
        self._pool[:top, low] = row[self._owners[:top]]
        self._pool[:top, high] = _FAR

    def _grow(self) -> None:
        old = self._pool
        rows = min(len(old) * 3 // 2, self._count)
        check_memory(rows * old[0].nbytes, self._count)
        self._pool = np.empty((rows, self._count + 1), old.dtype)
        self._pool[: len(old)] = old


def _usual_rows(count: int) -> int:
    """Allow for the clusters alive at once: an eighth of the leaves, on most data."""
    return count // 5 + 64


def _as_scipy(merges: list[tuple[int, int, float]], count: int) -> Floats:
    """Number the merges by height, with none lower than its children after rounding."""
    nodes, sizes, heights = list(range(count)), [1] * count, [0.0] * count
    rows = []
    for node, (low, high, height) in enumerate(merges, count):
        heights[low] = max(height, heights[low], heights[high])
        sizes[low] += sizes[high]
        rows.append((nodes[low], nodes[high], heights[low], sizes[low]))
        nodes[low] = node
    matrix = np.array(rows, float).reshape(-1, 4)
    order = np.argsort(matrix[:, 2], kind="stable")
    renumbered = np.append(np.arange(count), count + np.argsort(order))
    matrix[:, :2] = np.sort(renumbered[matrix[:, :2].astype(int)], axis=1)
    return matrix[order]
