"""Weighted agglomerative clustering by the nearest-neighbour chain.

No table of the distances between clusters is held. A leaf's row is asked for when the chain first
reaches it, and only the clusters on the chain or already merged keep one.
"""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .distances import Array
from .kernels import Kernel, greater, lanes
from .limits import check_memory

LINKAGES = {"average": None, "single": np.minimum, "complete": np.maximum}
"""Each linkage, with the extreme that it takes in place of the weighted mean."""

_DOUBLE_PRECISION_UP_TO = 2048
_PLAIN_SECONDS_PER_PAIR = 2.5e-9
_FAR = 1e30
"""The distance to oneself and to what is gone. Unlike infinity, it can be averaged."""


def link(
    row_of: Callable[[int], Array], weights: Floats, method: str, progress: Progress
) -> Floats:
    """Give scipy's linkage matrix for leaves whose distances `row_of` supplies, each row once.

    On a tie the chain keeps its previous element, or else takes the lowest leaf.
    """
    count = len(weights)
    clusters = _Clusters(row_of, weights, method, progress)
    chain: list[int] = []
    merges = []
    for _ in progress.each(range(count - 1), count - 1):
        # A cluster goes by its lowest leaf, so there is always a cluster 0 to start from.
        chain = chain or [0]
        while True:
            row, nearest = clusters.search(chain[-1])
            height = row.item(nearest)
            if len(chain) > 1 and row.item(chain[-2]) <= height:
                break
            chain.append(nearest)
        low, high = sorted((chain.pop(), chain.pop()))
        clusters.merge(low, high)
        merges.append((low, high, height))
    return _as_scipy(merges, count)


def usual_memory(count: int) -> int:
    """Give the bytes that `link` is likely to need for so many leaves."""
    return 4 * count * _usual_rows(count)


class _Clusters:
    """Rows of distances to every cluster, in a pool of slots that are used again.

    A free slot belongs to a spare cluster at the end of each row, which is always gone.
    """

    def __init__(
        self, row_of: Callable[[int], Array], weights: Floats, method: str, progress: Progress
    ) -> None:
        self._row_of = row_of
        self._weights = weights.tolist()
        self._extreme = LINKAGES[method]
        self._count = count = len(weights)
        dtype = np.dtype(np.float64 if count <= _DOUBLE_PRECISION_UP_TO else np.float32)
        self._pool = np.empty((_usual_rows(count), count + 1), dtype)
        self._gone = np.zeros(count + 1, dtype)
        self._gone[count] = _FAR
        self._owners = np.full(count, count, np.int64)
        self._slots: dict[int, int] = {}
        self._free: list[int] = []
        self._top = 0
        start = f"void({dtype}[:,::1], i8[::1], {dtype}[::1], i8, i8, i8"
        seconds = _PLAIN_SECONDS_PER_PAIR * count**2
        self._admit = _admit.compiled(f"{start})", seconds, progress) or _admit.plain
        self._join = _join.compiled(f"{start}, i8, i8, {dtype})", seconds, progress) or _join.plain

    def search(self, cluster: int) -> tuple[Array, int]:
        """Give a cluster's distances to all the others, and the nearest of them."""
        slot = self._slots.get(cluster)
        if slot is None:
            slot = self._slots[cluster] = self._free.pop() if self._free else self._new_slot()
            self._pool[slot, :-1] = self._row_of(cluster)
            self._admit(self._pool, self._owners, self._gone, self._top, cluster, slot)
        row = self._pool[slot]
        nearest = int(row.argmin())
        # Wiping a row now and then is cheaper than wiping a column at each merge.
        if self._gone.item(nearest):
            nearest = int(np.maximum(row, self._gone, out=row).argmin())
        return row, nearest

    def merge(self, low: int, high: int) -> None:
        """Join two clusters under the lower one's number."""
        weights, slots, pool = self._weights, self._slots, self._pool
        heavy, light = (low, high) if weights[low] >= weights[high] else (high, low)
        kept, freed = slots.pop(heavy), slots.pop(light)
        total = weights[low] + weights[high]
        share = 0.0 if self._extreme else weights[light] / total
        if self._extreme:
            self._extreme(pool[kept], pool[freed], out=pool[kept])
        self._join(pool, self._owners, self._gone, self._top, low, high, kept, freed, share)
        weights[low], slots[low] = total, kept
        self._free.append(freed)

    def _new_slot(self) -> int:
        old, slot = self._pool, self._top
        if slot == len(old):
            rows = min(slot * 3 // 2, self._count)
            check_memory(rows * old[0].nbytes, self._count)
            self._pool = np.empty((rows, self._count + 1), old.dtype)
            self._pool[:slot] = old
        self._pool[slot, -1] = _FAR
        self._top += 1
        return slot


@Kernel
def _admit(pool: Array, owners: Ints, gone: Array, top: int, leaf: int, slot: int) -> None:
    """Bring a leaf's row up to date from the other rows, which know their distances to it."""
    row = pool[slot]
    owners[slot] = leaf
    row[leaf] = gone[-1]
    for (k,) in lanes(top):
        row[owners[k]] = pool[k, leaf]
    for (k,) in lanes(len(row)):
        row[k] = greater(row[k], gone[k])


@Kernel
def _join(
    pool: Array,
    owners: Ints,
    gone: Array,
    top: int,
    low: int,
    high: int,
    kept: int,
    freed: int,
    share: float,
) -> None:
    """Move one row towards another by a share, in the form that keeps equal distances equal."""
    row, other, far = pool[kept], pool[freed], gone[-1]
    for (k,) in lanes(len(row)):
        row[k] += share * (other[k] - row[k])
    row[low] = row[high] = gone[high] = far
    owners[kept], owners[freed] = low, len(owners)
    for (k,) in lanes(top):
        pool[k, low] = row[owners[k]]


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
