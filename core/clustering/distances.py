"""What a comparison hands to the tree, and how its distances are read a few rows at a time."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from ..common.arrays import Ints, NDArray
from ..common.progress import Progress

R = TypeVar("R")
Array = NDArray[Any]
Key = tuple[Any, ...]

_PAIRS_AT_ONCE = 1 << 20
_CELLS_AT_ONCE = 1 << 29
COSTLY = 300
"""Above so many `cells`, looking a distance up beats computing it again."""


class Distances(Protocol):
    """The distances from any form to some chosen forms, the columns."""

    count: int
    """How many columns there are."""
    dtype: np.dtype[Any]
    scale: float
    """What a distance of 1 is held as. Whole numbers keep ties exact and rows narrow."""
    cells: float
    """The work for one pair, as cells of a warping grid times the bytes in each."""
    compiled: bool

    def rows(self, forms: Ints, first: int = 0) -> Array:
        """Give a row per form, from the column `first` on."""


@dataclass(frozen=True, eq=False)
class UniqueSequences:
    """Items with those that no distance tells apart counted once, in an order of their own.

    C9>C9>C3 and C9>C3>C3 are two forms of one leaf: they are at distance 0 from each other, but
    not equally far from C3. The forms of a leaf are consecutive.
    """

    leaves: tuple[Key, ...]
    leaf_of: Ints
    """The leaf of each form."""
    of_item: Ints
    """The form of each item."""
    against: Callable[[Ints, int, Progress], Distances]
    """Takes the columns' forms, about how many rows will be read, and who may cancel."""

    def __len__(self) -> int:
        return len(self.leaf_of)


def in_tiles(columns: Ints, most: int, multiple: int) -> Ints:
    """Deal columns into equal rows of about `most`, filling the last with copies."""
    tiles = -(-len(columns) // max(most, multiple))
    width = -(-len(columns) // (tiles * multiple)) * multiple
    return np.pad(columns, (0, -len(columns) % width), "edge").reshape(-1, width)


def in_blocks(
    distances: Distances, count: int, work: Callable[[slice], R], progress: Progress
) -> list[R]:
    """Map `work` over slices of `count` rows, each small enough to stay in the cache."""
    pairs = min(_PAIRS_AT_ONCE, _CELLS_AT_ONCE / distances.cells)
    step = max(int(pairs / distances.count), 8)
    blocks = [slice(start, min(start + step, count)) for start in range(0, count, step)]
    if distances.compiled:
        return progress.in_threads(work, blocks)
    # Threads that run short numpy calls only queue for the interpreter.
    return [work(block) for block in progress.each(blocks, len(blocks))]


def square(
    distances: Distances, forms: Ints, progress: Progress, dtype: DTypeLike | None = None
) -> Array:
    """Give all the distances among the columns `forms`: as held, or in a `dtype` at scale 1."""
    count = len(forms)
    table = np.empty((count, count), distances.dtype if dtype is None else dtype)
    mirror = distances.cells > COSTLY

    def fill(block: slice) -> None:
        first = block.start if mirror else 0
        part = table[block, first:]
        part[:] = distances.rows(forms[block], first)
        if dtype is not None and distances.scale != 1:
            part /= distances.scale
        if mirror:
            table[block.stop :, block] = table[block, block.stop :].T

    in_blocks(distances, count, fill, progress)
    return table
