"""Lists of polygons as two columns, which cost the garbage collector nothing."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..common.arrays import Flags, Floats, Ints, NDArray
from ..common.ragged import owners, run_starts
from .geometry_array import GeometryArray, Points
from .measurement import areas
from .wkb import read_shapes, write_polygons


@dataclass(frozen=True, eq=False)
class PolygonArray:
    """Patches of ground, each a polygon or multi-polygon. One with no area has no bytes."""

    wkb: NDArray[np.object_]
    areas: Floats

    @classmethod
    def empty(cls, count: int) -> PolygonArray:
        """Make patches of no ground, to be filled in."""
        return cls(np.full(count, b"", object), np.zeros(count))

    @classmethod
    def of(cls, polygons: GeometryArray) -> PolygonArray:
        """Write oriented polygons."""
        return cls(np.array(write_polygons(polygons), object), areas(polygons))

    @classmethod
    def joined(cls, lists: Sequence[PolygonArray]) -> PolygonArray:
        """Put lists end to end."""
        return cls(
            np.concatenate([each.wkb for each in lists]),
            np.concatenate([each.areas for each in lists]),
        )

    def __len__(self) -> int:
        return len(self.areas)

    def __getitem__(self, rows: Ints | Flags | slice) -> PolygonArray:
        return PolygonArray(self.wkb[rows], self.areas[rows])

    def __setitem__(self, rows: Ints | Flags, other: PolygonArray) -> None:
        self.wkb[rows], self.areas[rows] = other.wkb, other.areas

    def weights(self) -> Ints:
        """Give the size of each in bytes, which is 16 for each vertex."""
        return np.fromiter(map(len, self.wkb), np.int64, len(self))

    def rings(self) -> GeometryArray:
        """Give the vertices of the patches, none of which may be empty."""
        parts, rows, _ = read_shapes(self.wkb.tolist())
        return parts.grouped(run_starts(rows))


def edges_of(rings: GeometryArray) -> tuple[Points, Points, Ints]:
    """Give the two ends and the shape of each edge that has a length."""
    tips = rings.tips()
    real = tips != rings.points
    return rings.points[real], tips[real], owners(rings.sizes)[real]
