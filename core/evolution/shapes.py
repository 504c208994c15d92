"""Polygons as WKB with their area, and as arrays of edges."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from qgis.core import QgsGeometry

from ..arrays import Ints
from ..blocks.bulk.runs import owners, run_starts
from ..blocks.bulk.shapes import Points, Shapes
from ..blocks.bulk.wkb import read_shapes
from ..geometry import polygons_only, to_wkb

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


def rings_of(shapes: Sequence[Shape]) -> Shapes:
    """Give the rings of each shape, none of which is empty, as arrays."""
    parts, rows, _ = read_shapes([shape.wkb for shape in shapes])
    return parts.grouped(run_starts(rows))


def edges_of(rings: Shapes) -> tuple[Points, Points, Ints]:
    """Give the two ends and the shape of each edge that has a length."""
    tips = rings.tips()
    real = tips != rings.points
    return rings.points[real], tips[real], owners(rings.sizes)[real]
