"""Small geometry helpers that several stages share."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np
from qgis.core import QgsGeometry, QgsGeometryEngine, QgsWkbTypes

from .arrays import Floats, Ints
from .progress import SILENT, Progress

_FAN = 8
_QUERIES_AT_ONCE = 16_384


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


def overlapping_boxes(
    first: Floats, second: Floats, margin: float = 0.0, progress: Progress = SILENT
) -> tuple[Ints, Ints]:
    """Find every pair of boxes, one of each array, that come within `margin` along both axes.

    Gives their rows, with those of `first` ascending. Where QgsSpatialIndex takes one call for
    each box, this walks an R-tree of `second` with thousands of boxes at once.
    """
    if not len(first) or not len(second):
        return np.zeros(0, np.int64), np.zeros(0, np.int64)
    if len(first) * _FAN**2 < len(second):
        others, rows = overlapping_boxes(second, first, margin, progress)
        order = np.argsort(rows, kind="stable")
        return rows[order], others[order]
    levels = _pack(second, progress)
    found = []
    for start in range(0, len(first), _QUERIES_AT_ONCE):
        boxes = first[start : start + _QUERIES_AT_ONCE] + np.array([-1, -1, 1, 1]) * margin
        west, south, east, north = np.ascontiguousarray(boxes.T)[:, :, None]
        rows, nodes = np.arange(len(boxes)), np.zeros(len(boxes), np.int64)
        for children, bounds in reversed(levels):
            progress.check()
            meet = bounds[0].take(nodes, 0) <= east.take(rows, 0)
            meet &= bounds[1].take(nodes, 0) <= north.take(rows, 0)
            meet &= bounds[2].take(nodes, 0) >= west.take(rows, 0)
            meet &= bounds[3].take(nodes, 0) >= south.take(rows, 0)
            hits = np.flatnonzero(meet)
            rows, nodes = rows[hits // _FAN], children.take(nodes, 0).ravel()[hits]
        found.append((rows + start, nodes))
    return np.concatenate([pair[0] for pair in found]), np.concatenate([pair[1] for pair in found])


def _pack(boxes: Floats, progress: Progress) -> list[tuple[Ints, Floats]]:
    """Build a sort-tile-recursive tree, leaves first: each node's children, and their boxes."""
    levels: list[tuple[Ints, Floats]] = []
    sides = boxes.T
    while not levels or sides.shape[1] > 1:
        progress.check()
        count = sides.shape[1]
        nodes = -(-count // _FAN)
        order = np.argsort(sides[0] + sides[2])
        heights, step = sides[1] + sides[3], _FAN * int(np.sqrt(nodes) + 1)
        for start in range(0, count, step):
            column = order[start : start + step]
            column[:] = column[np.argsort(heights[column])]
        bounds = np.full((4, nodes * _FAN), np.nan)
        bounds[:, :count] = sides[:, order]
        bounds = bounds.reshape(4, nodes, _FAN)
        levels.append((np.resize(order, (nodes, _FAN)), bounds))
        sides = np.vstack([np.fmin.reduce(bounds[:2], 2), np.fmax.reduce(bounds[2:], 2)])
    return levels
