"""The figures that tell buildings from parcels, ponds and contour lines, whatever their names."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeatureRequest,
    QgsGeometry,
    QgsRectangle,
    QgsVectorLayerFeatureSource,
)

from ...common.arrays import Floats
from ...common.progress import Progress
from ...common.ragged import sums
from ...geometry.measurement import areas, lengths, oriented
from ...geometry.qgs_geometry import to_wkb
from ...geometry.wkb import read_shapes
from ..crs import moved

_DEGREE = 111_320.0
_QUADRATS = 7
_REACH = 4
"""A quadrat reaches this many times the usual feature's size around one."""
_MAX_NEIGHBOURS = 300
_MIN_NEIGHBOURS = 3
_MAX_TRIED = 12


def measure_shapes(
    polygons: Sequence[QgsGeometry], crs: QgsCoordinateReferenceSystem, progress: Progress
) -> tuple[Floats, float]:
    """Give each polygon's area in m², and their median squareness.

    Squareness is the mean resultant length of four times the edges' bearings, weighted by length.
    """
    parts, rows, _ = read_shapes(list(map(to_wkb, polygons)), progress)
    if not len(parts):
        return np.zeros(len(polygons)), 0.0
    earth, context = QgsCoordinateReferenceSystem("EPSG:4326"), QgsCoordinateTransformContext()
    if crs.isValid() and np.isfinite(spots := moved(parts.points, crs, earth, context)).all():
        narrowing = np.cos(np.radians(np.median(spots.imag)))
        metres = _DEGREE * (narrowing * spots.real + 1j * spots.imag)
        parts = replace(parts, points=metres)
    edges = parts.tips() - parts.points
    resultants = abs(parts.sum(abs(edges) * np.exp(4j * np.angle(edges))))
    squareness = np.median(resultants / np.maximum(lengths(parts), 1e-9))
    return sums(rows, areas(oriented(parts)), len(polygons)), float(squareness)


def contact(
    source: QgsVectorLayerFeatureSource, sample: Sequence[QgsGeometry], progress: Progress
) -> float:
    """Give the median, over a few quadrats, of how closely a layer's features lie together.

    For polygons that is the share of the ground that they cover. For lines it is the share
    that meet another.
    """
    sample = [each for each in sample if not each.isEmpty()]
    if not sample:
        return 0.0
    of_lines = sample[0].constGet().dimension() == 1
    size = float(np.median([g.length() if of_lines else g.area() ** 0.5 for g in sample]))
    shares = []
    for seed in progress.each(sample[:: len(sample) // _QUADRATS + 1], _QUADRATS):
        quadrat = QgsGeometry(seed.vertexAt(0)).boundingBox().buffered(_REACH * size)
        request = QgsFeatureRequest(quadrat).setNoAttributes().setLimit(_MAX_NEIGHBOURS)
        near = [feature.geometry() for feature in source.getFeatures(request)]
        shares.append(_meeting(near, size / 50, progress) if of_lines else _covering(near, quadrat))
    return float(np.median(shares))


def _meeting(lines: Sequence[QgsGeometry], gap: float, progress: Progress) -> float:
    def meets(line: QgsGeometry) -> bool:
        end = QgsGeometry(line.vertexAt(0))
        return any(other is not line and other.distance(end) <= gap for other in lines)

    tried = progress.each(lines[:_MAX_TRIED], _MAX_TRIED)
    return float(np.mean(list(map(meets, tried)) or [False]))


def _covering(polygons: Sequence[QgsGeometry], quadrat: QgsRectangle) -> float:
    """A layer may end within the quadrat, so enough polygons are held against their own hull."""
    parts = [part for each in polygons if not (part := each.clipped(quadrat)).isEmpty()]
    ground = quadrat.area()
    if len(parts) >= _MIN_NEIGHBOURS:
        ground = QgsGeometry.collectGeometry([p.convexHull() for p in parts]).convexHull().area()
    return min(sum(part.area() for part in parts) / max(ground, 1e-30), 1.0)
