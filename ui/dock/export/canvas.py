"""What QGIS's map shows, as the extent and the backdrop of a figure."""

from __future__ import annotations

from qgis.core import (
    QgsCoordinateTransform,
    QgsCsException,
    QgsMapLayer,
    QgsProject,
    QgsRectangle,
)
from qgis.gui import QgsMapCanvas

from ....core.common.arrays import Extent
from ....core.common.layer_properties import STUDY_PROPERTY
from ....core.study.study import Study
from ....core.symbology.extent import extent_of
from ...report.credits import layer_credit
from ...report.maps import crs_of
from ...report.page import Backdrop

_SEE_THROUGH = 0.7


def view_extent(canvas: QgsMapCanvas, study: Study) -> Extent | None:
    """Give the part of the view that has blocks, or None if that is all of them or nothing."""
    source = canvas.mapSettings().destinationCrs()
    transform = QgsCoordinateTransform(source, crs_of(study), QgsProject.instance())
    try:
        view = transform.transformBoundingBox(canvas.extent())
    except QgsCsException:
        return None
    whole = QgsRectangle(*extent_of(study))
    if view.contains(whole) or view.intersect(whole).isEmpty():
        return None
    return (view.xMinimum(), view.yMinimum(), view.xMaximum(), view.yMaximum())


def as_on_screen(canvas: QgsMapCanvas) -> Backdrop:
    """Keep the other visible layers above and below the blocks, as they are."""
    layers = canvas.layers()
    at = max((index for index, layer in enumerate(layers) if _is_blocks(layer)), default=None)
    if at is None:
        return _backdrop([], layers, 1.0)
    return _backdrop(layers[:at], layers[at:], layers[at].opacity())


def as_background(canvas: QgsMapCanvas) -> Backdrop:
    """Put the other visible layers under blocks that let them show through."""
    backdrop = _backdrop([], canvas.layers(), _SEE_THROUGH)
    return backdrop if backdrop.below else Backdrop()


def _backdrop(above: list[QgsMapLayer], below: list[QgsMapLayer], opacity: float) -> Backdrop:
    above, below = ([layer for layer in side if not _is_blocks(layer)] for side in (above, below))
    ids = (tuple(layer.id() for layer in side) for side in (above, below))
    return Backdrop(next(ids), next(ids), tuple(map(layer_credit, [*above, *below])), opacity)


def _is_blocks(layer: QgsMapLayer) -> bool:
    return bool(layer.customProperty(STUDY_PROPERTY))
