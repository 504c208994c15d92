"""A layer as it is now, in a form that a worker may read while the user goes on editing."""

from __future__ import annotations

from dataclasses import dataclass

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsExpressionContext,
    QgsFields,
    QgsMapLayer,
    QgsRasterLayer,
    QgsRectangle,
    QgsVectorLayerFeatureSource,
)

from ..common.errors import StudyError
from ..common.i18n import tr
from .arrow_reader import Stored, stored_as
from .choices import LayerChoice
from .rasters import RasterFile, raster_file


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One use of a layer, with its filter, its selection and its unsaved edits."""

    choice: LayerChoice
    layer_id: str
    source: QgsVectorLayerFeatureSource
    fields: QgsFields
    keys: tuple[int, ...]
    """The fields that only number the features."""
    count: int
    extent: QgsRectangle
    selection: tuple[int, ...] | None
    crs: QgsCoordinateReferenceSystem
    transform_context: QgsCoordinateTransformContext
    expression_context: QgsExpressionContext
    stored: Stored | None
    raster: RasterFile | None = None
    """Set for a raster, which has no `source` and no `fields`."""


def take_snapshot(
    layer: QgsMapLayer, choice: LayerChoice, transform_context: QgsCoordinateTransformContext
) -> Snapshot:
    """Take hold of a layer without reading it. Call this on the thread that owns the layer."""
    name = choice.name
    if not layer.isValid():
        raise StudyError(
            tr("The layer “{layer}” cannot be read.", layer=name),
            tr("Its file may have moved: repair its data source in the Layers panel."),
        )
    if not layer.isSpatial():
        raise StudyError(
            tr("The layer “{layer}” is a table with no geometry.", layer=name),
            tr("Join it to a layer of its places, and choose that layer."),
        )
    if not layer.crs().isValid():
        raise StudyError(
            tr("The layer “{layer}” has no coordinate reference system (CRS).", layer=name),
            tr("Set the one that it was drawn in: right-click the layer, then Layer CRS."),
        )
    transforms = QgsCoordinateTransformContext(transform_context)
    if isinstance(layer, QgsRasterLayer):
        place = layer.extent(), None, layer.crs(), transforms, QgsExpressionContext()
        file = raster_file(layer, name)
        return Snapshot(choice, layer.id(), None, QgsFields(), (), 1, *place, None, file)
    if choice.selected_only and not layer.selectedFeatureCount():
        raise nothing_selected(name)
    return Snapshot(
        choice,
        layer.id(),
        QgsVectorLayerFeatureSource(layer),
        layer.fields(),
        tuple(layer.primaryKeyAttributes()),
        layer.featureCount(),
        layer.extent(),
        tuple(layer.selectedFeatureIds()) if choice.selected_only else None,
        layer.crs(),
        transforms,
        layer.createExpressionContext(),
        None if choice.selected_only else stored_as(layer),
    )


def nothing_selected(layer: str) -> StudyError:
    """Say that a layer's selection was asked for, and is empty."""
    return StudyError(
        tr("Nothing is selected in the layer “{layer}”.", layer=layer),
        tr("Select some of its features, or use the whole layer."),
    )
