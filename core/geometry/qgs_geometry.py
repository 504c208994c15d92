"""Helpers for one `QgsGeometry` at a time."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from qgis.core import QgsGeometry, QgsGeometryEngine, QgsWkbTypes

from ..common.arrays import Floats

HECTARE = 10_000
"""In m²."""


def from_wkb(wkb: bytes) -> QgsGeometry:
    """Make a geometry of this thread's own."""
    geometry = QgsGeometry()
    geometry.fromWkb(wkb)
    return geometry


def to_wkb(geometry: QgsGeometry) -> bytes:
    """Give the form in which geometries pass between threads and stages."""
    return geometry.asWkb().data()


def single_parts(geometry: QgsGeometry) -> list[QgsGeometry]:
    """Take a geometry apart, nested collections too, leaving out what is empty."""
    if geometry.isEmpty():
        return []
    if not geometry.isMultipart():
        return [geometry]
    return [single for part in geometry.asGeometryCollection() for single in single_parts(part)]


def polygons_only(geometry: QgsGeometry) -> QgsGeometry:
    """Drop the points and lines that an overlay or a repair leaves. The result may be empty."""
    polygon = QgsWkbTypes.GeometryType.PolygonGeometry
    if geometry.type() == polygon:
        return geometry
    return QgsGeometry.collectGeometry([p for p in single_parts(geometry) if p.type() == polygon])


def prepared(geometry: QgsGeometry) -> QgsGeometryEngine:
    """Index a geometry for many tests, which take `other.constGet()`. Keep `geometry` alive."""
    engine = QgsGeometry.createGeometryEngine(geometry.constGet())
    engine.prepareGeometry()
    return engine


def boxes_of(geometries: Iterable[QgsGeometry]) -> Floats:
    """Give a row of xmin, ymin, xmax, ymax for each geometry."""
    boxes = (geometry.boundingBox() for geometry in geometries)
    rows = [(box.xMinimum(), box.yMinimum(), box.xMaximum(), box.yMaximum()) for box in boxes]
    return np.array(rows, dtype=float).reshape(-1, 4)
