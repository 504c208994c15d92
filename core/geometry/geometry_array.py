"""Many lines or polygons as three arrays: points, ring offsets and shape offsets (GeoArrow)."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..common.arrays import Flags, Floats, Ints, NDArray
from ..common.progress import Progress
from ..common.ragged import batches, offsets, ranges

Points = NDArray[np.complex128]
"""Each point is x + iy, so that vectors add, and turn by multiplication.

numpy sorts complex numbers by their real part and then by their imaginary part. Sorting `a + 1j*b`
is therefore a quick `lexsort` by two columns, and several modules use it as that.
"""

POINTS_AT_ONCE = 60_000
"""Few enough to stay in the processor's cache, and to hear a cancel in time."""


@dataclass(frozen=True, eq=False)
class GeometryArray:
    """A shape is one or more rings. A polygon's are closed, outer first; a line's are open."""

    points: Points
    rings: Ints
    """Where each ring begins in `points`, and where the last one ends."""
    firsts: Ints
    """Where each shape begins in `rings`, and where the last one ends."""

    def __len__(self) -> int:
        return len(self.firsts) - 1

    @cached_property
    def starts(self) -> Ints:
        """Where each shape begins in `points`."""
        return self.rings[self.firsts[:-1]]

    @cached_property
    def sizes(self) -> Ints:
        """How many points each shape has."""
        return np.diff(self.rings[self.firsts])

    def tips(self) -> Points:
        """Give the far end of the edge that leaves each point; a ring's last point is its own."""
        tips, lasts = np.roll(self.points, -1), self.rings[1:] - 1
        tips[lasts] = self.points[lasts]
        return tips

    def take(self, rows: Ints | Flags) -> GeometryArray:
        """Pick some shapes, by row or by flag."""
        begins = self.firsts[:-1][rows]
        counts = self.firsts[1:][rows] - begins
        rings = ranges(begins, counts)
        sizes = self.rings[rings + 1] - self.rings[rings]
        return GeometryArray(
            self.points[ranges(self.rings[rings], sizes)], offsets(sizes), offsets(counts)
        )

    def between(self, rows: slice) -> GeometryArray:
        """View consecutive shapes, without copying their points."""
        firsts = self.firsts[rows.start : rows.stop + 1]
        rings = self.rings[firsts[0] : firsts[-1] + 1]
        return GeometryArray(
            self.points[rings[0] : rings[-1]], rings - rings[0], firsts - firsts[0]
        )

    def grouped(self, starts: Ints) -> GeometryArray:
        """Make one shape of each run of shapes, given where the runs begin."""
        return replace(self, firsts=self.firsts[np.append(starts, len(self))])

    def each_ring(self) -> GeometryArray:
        """Make a shape of each ring."""
        return replace(self, firsts=np.arange(len(self.rings)))

    def sum(self, values: NDArray) -> NDArray:
        """Add up, for each shape, a value given for each point."""
        return np.add.reduceat(values, self.starts)

    def centred(self) -> GeometryArray:
        """Move each shape to begin at the origin, where products of coordinates keep precision."""
        return replace(self, points=self.points - np.repeat(self.points[self.starts], self.sizes))

    def in_pieces(self, work: Callable[[GeometryArray], NDArray], progress: Progress) -> NDArray:
        """Compute a row for each shape, a piece of the layer at a time, on threads."""
        pieces = batches(self.sizes, POINTS_AT_ONCE) or [slice(0, 0)]
        return np.concatenate(progress.in_threads(lambda rows: work(self.between(rows)), pieces))


NO_SHAPES = GeometryArray(np.zeros(0, complex), np.zeros(1, np.int64), np.zeros(1, np.int64))


def joined(lists: Sequence[GeometryArray]) -> GeometryArray:
    """Put lists of shapes end to end."""
    if len(lists) < 2:
        return lists[0] if lists else NO_SHAPES
    return GeometryArray(
        np.concatenate([shapes.points for shapes in lists]),
        offsets(np.concatenate([np.diff(shapes.rings) for shapes in lists])),
        offsets(np.concatenate([np.diff(shapes.firsts) for shapes in lists])),
    )


def cross(first: Points, second: Points) -> Floats:
    """Give the cross product: positive where `second` points to the left of `first`."""
    return first.real * second.imag - first.imag * second.real


def pairs_of(points: Points) -> Floats:
    """View points as rows of x and y."""
    return np.ascontiguousarray(points).view(float).reshape(-1, 2)


def boxes_between(first: Points, second: Points) -> Floats:
    """Give the bounding box of each segment."""
    one, other = pairs_of(first), pairs_of(second)
    return np.hstack([np.minimum(one, other), np.maximum(one, other)])


def nearest_on(points: Points, tails: Points, heads: Points) -> tuple[Floats, Points]:
    """Give how far along a segment each point is, from 0 to 1, and its offset from there."""
    along, offset = heads - tails, points - tails
    squared = along.real**2 + along.imag**2
    share = (offset.real * along.real + offset.imag * along.imag) / np.maximum(squared, 1e-30)
    share = share.clip(0, 1)
    return share, offset - share * along
