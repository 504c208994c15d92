"""The sliver rule: does a disc of some width fit in a patch of ground?"""

from __future__ import annotations

import math
from itertools import product

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ..arrays import Flags
from ..geometry import from_wkb
from ..progress import Progress
from .patches import Patches
from .robust import crop

PRECISION = 0.001
"""In metres: what is narrower is rounding error, and a disc that fails by less does fit."""

_SHRUNK_AT_ONCE = 16 * 5000
"""The bytes of 5,000 vertices. A heavier polygon is searched tile by tile."""
_TILES = 6


def hold_discs(patches: Patches, width: float, progress: Progress) -> Flags:
    """Tell in which patches a disc of this width fits. The others are slivers."""
    radius = max(width / 2 - PRECISION, PRECISION)
    hold = patches.areas >= math.pi * radius**2
    hold[hold] = [_holds(from_wkb(wkb), radius, progress) for wkb in patches.wkb[hold]]
    return hold


def _holds(geometry: QgsGeometry, radius: float, progress: Progress) -> bool:
    progress.check()
    disc, area = math.pi * radius**2, geometry.area()
    if area < disc:
        return False
    if geometry.isMultipart():
        return any(_holds(part, radius, progress) for part in geometry.asGeometryCollection())
    # Ground within r of the outline is at most r·perimeter + πr²(holes - 1): Bonnesen's inequality.
    polygon = geometry.constGet()
    if area > radius * polygon.perimeter() + disc * (polygon.numInteriorRings() - 1):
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
    # GEOS can take the shrunk outline of a ring of few vertices for an artefact, and drop it.
    return polygon.nCoordinates() < 10 and geometry.poleOfInaccessibility(radius / 50)[1] >= radius
