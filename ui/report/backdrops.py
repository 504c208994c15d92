"""The project's own layers on a printed map. Only the main thread may touch them."""

from __future__ import annotations

from collections.abc import Sequence

from qgis.core import (
    QgsMapLayer,
    QgsNullSymbolRenderer,
    QgsPalLayerSettings,
    QgsProject,
    QgsTextFormat,
    QgsVectorLayer,
    QgsVectorLayerSimpleLabeling,
    QgsWkbTypes,
)
from qgis.PyQt.QtGui import QColor

from ...core.study.report_settings import ReportSettings
from .credits import layer_credit
from .page import BLACK, Backdrop
from .typeset import plain_font

_VEIL = 0.55
"""The opacity of the pale ground over a background."""
_NAME_POINTS = 8


def project_layers(ids: Sequence[str]) -> list[QgsMapLayer]:
    """Find those of the project's layers that are still there."""
    return [layer for layer in map(QgsProject.instance().mapLayer, ids) if layer is not None]


def backdrop_of(settings: ReportSettings) -> Backdrop:
    """Give the background and the place names that the planner chose, if the project has them."""
    below = tuple(layer.id() for layer in project_layers([settings.background]))
    credits = tuple(map(layer_credit, project_layers([*below, settings.names_layer])))
    names = settings.names_layer, settings.names_field
    return Backdrop((), below, credits, _VEIL if below else 1.0, names)


def names_layer(backdrop: Backdrop) -> QgsVectorLayer | None:
    """Copy the layer of place names, with its names as labels and no symbols."""
    source, field = QgsProject.instance().mapLayer(backdrop.names[0]), backdrop.names[1]
    if not isinstance(source, QgsVectorLayer) or source.fields().lookupField(field) < 0:
        return None
    text_format = QgsTextFormat.fromQFont(plain_font(bold=True))
    text_format.setSize(_NAME_POINTS)
    text_format.setColor(QColor(BLACK))
    text_format.buffer().setEnabled(True)
    text_format.buffer().setSize(0.6)
    labels = QgsPalLayerSettings()
    labels.fieldName = field
    labels.setFormat(text_format)
    if source.geometryType() == QgsWkbTypes.GeometryType.LineGeometry:
        labels.placement = QgsPalLayerSettings.Placement.Curved
        labels.lineSettings().setMergeLines(True)
    layer = source.clone()
    layer.setRenderer(QgsNullSymbolRenderer())
    layer.setScaleBasedVisibility(False)
    layer.setLabeling(QgsVectorLayerSimpleLabeling(labels))
    layer.setLabelsEnabled(True)
    return layer
