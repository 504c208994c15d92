"""Polygons as WKB with their area, and as arrays of edges."""

from __future__ import annotations

import struct
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from qgis.core import QgsGeometry

from ..arrays import Ints
from ..geometry import polygons_only, to_wkb
from ..progress import Progress

Points = NDArray[np.complex128]

HEAVY = 16 * 500
"""The bytes of 500 vertices. A heavier shape is cropped before it is worked on."""


class Shape(NamedTuple):
    """Some ground, which threads can share."""

    wkb: bytes
    area: float

    @classmethod
    def of(cls, geometry: QgsGeometry) -> Shape:
        """Keep a geometry's polygons, without the lines and points that an overlay leaves."""
        area = geometry.area()
        return cls(to_wkb(polygons_only(geometry)), area) if area > 0 else NOTHING


NOTHING = Shape(b"", 0.0)

_LINE, _POLYGON = 2, 3
_HEADER = struct.Struct("<xII")
_COUNT = struct.Struct("<I")


@dataclass(frozen=True, eq=False)
class Vertices:
    """The vertices of several geometries end to end, as `x + iy`."""

    points: Points
    owners: Ints
    """The geometry of each ring or line."""
    sizes: Ints
    """How many vertices each ring or line has."""

    @classmethod
    def of(cls, geometries: Sequence[bytes], progress: Progress) -> Vertices:
        """Read the 2-D WKB of polygons or lines. QGIS would make an object of every vertex."""
        owners, strings = [], []
        for owner, wkb in enumerate(geometries):
            progress.check()
            for string in _strings(wkb):
                owners.append(owner)
                strings.append(string)
        sizes = np.fromiter(map(len, strings), np.int64, len(strings)) // 16
        return cls(np.frombuffer(b"".join(strings), "<c16"), np.array(owners, np.int64), sizes)

    @property
    def starts(self) -> Ints:
        """Where each ring or line begins."""
        return np.cumsum(self.sizes) - self.sizes

    def edges(self) -> tuple[Points, Points]:
        """Give the start of each edge that has a length, and the step to its end."""
        steps = np.diff(self.points)
        steps[self.starts[1:] - 1] = 0
        return self.points[:-1][steps != 0], steps[steps != 0]


def _strings(wkb: bytes) -> Iterator[bytes]:
    """Yield the coordinates of each ring or line. A collection's parts follow its header."""
    at = 0
    while at + _HEADER.size <= len(wkb):
        kind, count = _HEADER.unpack_from(wkb, at)
        at += _HEADER.size - (_COUNT.size if kind == _LINE else 0)
        for _ in range(count if kind == _POLYGON else kind == _LINE):
            start = at + _COUNT.size
            at = start + 16 * _COUNT.unpack_from(wkb, at)[0]
            if at > start:
                yield wkb[start:at]
