"""Strips between the study area's edge and a street or river that a survey draws beside it."""

from __future__ import annotations

import numpy as np
from qgis.core import QgsGeometry

from ..common.arrays import Flags
from ..common.progress import Progress
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import from_wkb, prepared
from ..geometry.slivers import PRECISION, hold_discs

_SAMPLES = 24
_ON_EDGE = 0.25
"""A strip has nearly half of its outline on the edge, and a cut-off corner about a third."""


def are_boundary_slivers(
    patches: PolygonArray, area: bytes, tolerance: float, progress: Progress
) -> Flags:
    """Tell the patches that are thinner than the tolerance and run along the area's edge."""
    strips = ~hold_discs(patches, tolerance, progress)
    if strips.any():
        edge = _outline(area)
        engine = prepared(edge)
        for row in np.flatnonzero(strips):
            progress.check()
            outline = _outline(patches.wkb[row])
            steps = (np.arange(_SAMPLES) + 0.5) * outline.length() / _SAMPLES
            spots = [outline.interpolate(step).buffer(PRECISION, 1) for step in steps.tolist()]
            strips[row] = np.mean([engine.intersects(s.constGet()) for s in spots]) > _ON_EDGE
    return strips


def _outline(wkb: bytes) -> QgsGeometry:
    polygon = from_wkb(wkb)
    return QgsGeometry(polygon.constGet().boundary())
