"""Discrete oriented polytopes (k-DOPs; Klosowski et al., 1998), to rule out costly overlays.

A shape's slab in a direction is the interval that it covers when projected on that direction.
Two shapes can share a disc only if their slabs share its width in every direction.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from .geometry_array import GeometryArray, Points
from .rtree import overlapping_boxes

_DIRECTIONS = 32
_NORTH = _DIRECTIONS // 2
_ANGLES = np.linspace(0, np.pi, _DIRECTIONS, endpoint=False)


@dataclass(frozen=True, eq=False)
class KDop:
    """The ends of the slabs: directions by shapes."""

    low: Floats
    high: Floats

    @classmethod
    def of(cls, rings: GeometryArray, progress: Progress) -> KDop:
        """Cast the slabs of each shape."""
        x, y = rings.points.real.copy(), rings.points.imag.copy()
        low, high = np.empty((2, _DIRECTIONS, len(rings)))
        for index, angle in enumerate(_ANGLES):
            progress.check()
            along = x * np.cos(angle) + y * np.sin(angle)
            low[index] = np.minimum.reduceat(along, rings.starts)
            high[index] = np.maximum.reduceat(along, rings.starts)
        return cls(low, high)

    def __getitem__(self, chosen: Ints) -> KDop:
        return KDop(self.low[:, chosen], self.high[:, chosen])

    def centres(self) -> Points:
        """Give the Steiner point of each hull, which unlike a box's middle turns with the map."""
        along = np.exp(1j * _ANGLES)[:, None]
        return ((self.low + self.high) * along).mean(axis=0)

    def sharing(self, other: KDop, width: float, progress: Progress) -> tuple[Ints, Ints]:
        """Pair our shapes with the other's where all slabs share `width`, in order.

        A negative width allows a gap.
        """
        ours, theirs = overlapping_boxes(self._boxes(), other._boxes(), -width, progress)
        for direction in range(_DIRECTIONS):
            progress.check()
            low = np.maximum(self.low[direction, ours], other.low[direction, theirs])
            high = np.minimum(self.high[direction, ours], other.high[direction, theirs])
            ours, theirs = ours[high - low >= width], theirs[high - low >= width]
        order = np.lexsort((theirs, ours))
        return ours[order], theirs[order]

    def gaps(self, other: KDop) -> Floats:
        """Give, shape for shape, a close lower bound on the distance between convex hulls."""
        return np.maximum(abs(self.low - other.low), abs(self.high - other.high)).max(axis=0)

    def _boxes(self) -> Floats:
        return np.vstack([self.low[[0, _NORTH]], self.high[[0, _NORTH]]]).T
