"""The sliver rule: does a disc fit in a polygon? By Bonnesen's inequality, then by erosion."""

from __future__ import annotations

import math
from itertools import product
from typing import Any

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ..common.arrays import Flags
from ..common.progress import Progress
from ..common.ragged import batches
from .geometry_array import POINTS_AT_ONCE
from .measurement import areas, lengths, oriented
from .polygon_array import PolygonArray
from .qgs_geometry import from_wkb, single_parts
from .robust_overlay import crop
from .wkb import read_shapes

PRECISION = 0.001
"""In metres: what is narrower is rounding error, and a disc that fails by less does fit."""

_SHRUNK_AT_ONCE = 16 * 5000
"""The bytes of 5,000 vertices. A heavier polygon is searched tile by tile."""
_TILES = 6
_FEW_VERTICES = 10


def hold_discs(patches: PolygonArray, width: float, progress: Progress) -> Flags:
    """Tell in which patches a disc of this width fits. The others are slivers."""
    radius = max(width / 2 - PRECISION, PRECISION)
    hold = patches.areas >= math.pi * radius**2
    doubtful, weights = hold.copy(), patches.weights()
    light = np.flatnonzero(hold & (weights <= _SHRUNK_AT_ONCE))
    for batch in batches(weights[light], 16 * POINTS_AT_ONCE):
        parts, rows, _ = read_shapes(patches.wkb[light[batch]].tolist(), progress)
        roomy = _is_roomy(areas(oriented(parts)), lengths(parts), np.diff(parts.firsts) - 1, radius)
        doubtful[light[batch][rows[roomy]]] = False
    hold[doubtful] = [_holds(from_wkb(wkb), radius, progress) for wkb in patches.wkb[doubtful]]
    return hold


def _is_roomy(area: Any, perimeter: Any, holes: Any, radius: float) -> Any:
    """Tell, of one polygon or many, whether these figures alone show that the disc fits."""
    # Ground within r of the outline is at most r·perimeter + πr²(holes - 1): Bonnesen's inequality.
    disc = math.pi * radius**2
    return (area >= disc) & (area > radius * perimeter + disc * (holes - 1))


def _holds(geometry: QgsGeometry, radius: float, progress: Progress) -> bool:
    progress.check()
    area = geometry.area()
    if area < math.pi * radius**2:
        return False
    if geometry.isMultipart():
        return any(_holds(part, radius, progress) for part in geometry.asGeometryCollection())
    polygon = geometry.constGet()
    if _is_roomy(area, polygon.perimeter(), polygon.numInteriorRings(), radius):
        return True
    box = geometry.boundingBox()
    side = max(box.width(), box.height()) / _TILES
    if geometry.wkbSize() > _SHRUNK_AT_ONCE and side > 2 * radius + 1:
        corners = product(
            *(low + side * np.arange(_TILES) for low in (box.xMinimum(), box.yMinimum()))
        )
        tiles = (QgsRectangle(x, y, x + side, y + side).buffered(radius + 1) for x, y in corners)
        return any(_holds(crop(geometry, tile), radius, progress) for tile in tiles)
    if not geometry.buffer(-radius, 8).isEmpty():
        return True
    if polygon.nCoordinates() >= _FEW_VERTICES:
        return False
    # GEOS can take the shrunk outline of a ring of few vertices for an artefact, and drop it.
    # With more vertices it keeps artefacts too, so each remnant's clearance is measured.
    remnants = single_parts(geometry.densifyByCount(3).buffer(-radius, 8))
    outline = QgsGeometry(polygon.boundary())
    return any(part.pointOnSurface().distance(outline) >= 0.99 * radius for part in remnants)
