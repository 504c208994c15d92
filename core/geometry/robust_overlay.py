"""Intersections that can be trusted.

Where two outlines share an edge but for rounding, an overlay leaves a hairline. Given one, GEOS
can return a whole face that lies in only one of the two polygons, and report no error.
"""

from __future__ import annotations

from qgis.core import QgsGeometry, QgsRectangle

from .qgs_geometry import polygons_only, prepared, single_parts

_HAIR = 1e-6
"""In metres."""

_PLAINLY_RIGHT = 0.8
"""An intersection that is this share of both polygons is not worth checking."""


def solid(geometry: QgsGeometry) -> QgsGeometry:
    """Keep the polygons of an overlay, without its points, lines and hairlines."""
    parts = [part for part in single_parts(geometry) if part.area() > _HAIR * part.length()]
    return parts[0] if len(parts) == 1 else QgsGeometry.collectGeometry(parts)


def checked(shared: QgsGeometry, one: QgsGeometry, other: QgsGeometry) -> QgsGeometry:
    """Give the solid part of `one.intersection(other)`, redone if it failed or strays outside."""
    if shared.area() > _PLAINLY_RIGHT * max(one.area(), other.area()):
        return solid(shared) if shared.isMultipart() else shared
    if not shared.lastError():
        shared = solid(shared)
        points = [part.pointOnSurface() for part in single_parts(shared)]
        if not points or all(_covers(each, points) for each in (one, other)):
            return shared
    one, other = (polygons_only(each.makeValid()).buffer(-10 * _HAIR, 1) for each in (one, other))
    return solid(one.intersection(other))


def crop(geometry: QgsGeometry, box: QgsRectangle) -> QgsGeometry:
    """Keep what lies in a box. `QgsGeometry.clipped` is quicker, but hairlines mislead it."""
    frame = QgsGeometry.fromRect(box)
    return checked(geometry.intersection(frame), geometry, frame)


def _covers(geometry: QgsGeometry, points: list[QgsGeometry]) -> bool:
    engine = prepared(geometry)
    return all(engine.intersects(point.constGet()) for point in points)
