"""A study's dated layers: how they are opened, and how they are recognised in a project."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsDataProvider,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
)

from ...core.study.store.schema import layer_name
from ...core.study.study import Study
from ...core.marks import STUDY_PROPERTY
from ...core.words import tr


def layer_uri(path: str | Path, date: int) -> str:
    return f"{path}|layername={layer_name(date)}"


def open_layer(path: Path, date: int) -> QgsVectorLayer:
    """Open one date's blocks, with no style yet."""
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    layer = QgsVectorLayer(layer_uri(path, date), _title(date), "ogr", options)
    layer.setCustomProperty(STUDY_PROPERTY, True)
    return layer


def reopen_layer(layer: QgsVectorLayer) -> None:
    """Read a layer's file anew after a run, keeping its id and all that the user set on it."""
    layer.setDataSource(layer.source(), layer.name(), "ogr", QgsDataProvider.ProviderOptions())


def load_on_completion(context: QgsProcessingContext, path: str, study: Study) -> None:
    """Have Processing add the dates to the project, where it was asked to load results."""
    if context.project():
        for date in study.dates:
            details = QgsProcessingContext.LayerDetails(_title(date), context.project(), "OUTPUT")
            details.forceName = True
            context.addLayerToLoadOnCompletion(layer_uri(path, date), details)


def studies_in(project: QgsProject) -> dict[Path, dict[str, QgsVectorLayer]]:
    """Find each study's layers, by table. Going by their source lets a project's folder move."""
    studies: dict[Path, dict[str, QgsVectorLayer]] = {}
    for node in project.layerTreeRoot().findLayers():
        layer = node.layer()
        if _is_ours(layer):
            parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
            studies.setdefault(Path(parts["path"]).resolve(), {})[parts["layerName"]] = layer
    return studies


def _is_ours(layer: QgsMapLayer | None) -> bool:
    if not (layer and layer.isValid() and layer.customProperty(STUDY_PROPERTY)):
        return False
    return layer.providerType() == "ogr" and "|layername=blocks_" in layer.source()


def _title(date: int) -> str:
    return tr("Blocks {date}", date=date)
