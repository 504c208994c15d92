"""A study's dated layers: how they are opened, and how they are recognised in a project."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable
from pathlib import Path

from qgis.core import (
    QgsDataProvider,
    QgsMapLayer,
    QgsProcessingContext,
    QgsProcessingLayerPostProcessorInterface,
    QgsProject,
    QgsProviderRegistry,
    QgsVectorLayer,
)
from qgis.PyQt import sip

from ...core.common.i18n import tr
from ...core.common.layer_properties import STUDY_PROPERTY
from ...core.store.schema import layer_name
from ...core.study.study import Study

_CURRENT_PROPERTY = "urban_fabric/current"
# Processing owns these, but only a reference from Python keeps their Python side alive.
_stylers: list[_DefaultStyle] = []


def layer_uri(path: str | Path, date: int) -> str:
    return f"{path}|layername={layer_name(date)}"


def open_table(path: Path, table: str, title: str) -> QgsVectorLayer:
    """Open one of a study's layers, with no style yet."""
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    layer = QgsVectorLayer(f"{path}|layername={table}", title, "ogr", options)
    layer.setCustomProperty(STUDY_PROPERTY, True)
    return layer


def open_layer(path: Path, date: int) -> QgsVectorLayer:
    """Open one date's blocks."""
    layer = open_table(path, layer_name(date), _title(date))
    mark_current(layer, True)
    return layer


def reopen_layer(layer: QgsVectorLayer) -> None:
    """Read a layer's file anew after a run, keeping its id and all that the user set on it."""
    layer.setDataSource(layer.source(), layer.name(), "ogr", QgsDataProvider.ProviderOptions())


def load_on_completion(context: QgsProcessingContext, path: str, study: Study) -> None:
    """Have Processing add the dates to the project, where it was asked to load results."""
    for date in study.dates:
        load_result(context, layer_uri(path, date), _title(date))


def load_result(
    context: QgsProcessingContext,
    uri: str,
    title: str,
    finish: Callable[[QgsVectorLayer], None] = lambda _: None,
) -> None:
    """Have Processing add one styled layer, and then give it to `finish`."""
    _stylers[:] = [styler for styler in _stylers if not sip.isdeleted(styler)]
    if context.project():
        details = QgsProcessingContext.LayerDetails(title, context.project(), "OUTPUT")
        details.forceName = True
        _stylers.append(_DefaultStyle(finish))
        details.setPostProcessor(_stylers[-1])
        context.addLayerToLoadOnCompletion(uri, details)


class _DefaultStyle(QgsProcessingLayerPostProcessorInterface):
    """Processing opens its results without the style that their file holds."""

    def __init__(self, finish: Callable[[QgsVectorLayer], None]) -> None:
        super().__init__()
        self._finish = finish

    def postProcessLayer(self, layer: QgsMapLayer, *_: object) -> None:
        layer.removeCustomProperty(_CURRENT_PROPERTY)  # If it was in the project, it is new again.
        layer.loadDefaultStyle()
        self._finish(layer)


def studies_in(project: QgsProject) -> dict[Path, list[QgsVectorLayer]]:
    """Find each study's layers. Going by their source lets a project's folder move."""
    studies: dict[Path, list[QgsVectorLayer]] = {}
    for node in project.layerTreeRoot().findLayers():
        if _is_ours(node.layer()):
            path = as_known(Path(_source(node.layer())["path"]), studies)
            studies.setdefault(path, []).append(node.layer())
    return studies


def as_known(path: Path, known: Iterable[Path]) -> Path:
    """Give a file the name that it is known by, or else its own.

    Resolving would turn a mapped drive into a network path, which QGIS saves as absolute.
    """
    real, own = path.resolve(), Path(os.path.normpath(path.absolute()))
    return next((other for other in known if other.resolve() == real), own)


def table_of(layer: QgsVectorLayer) -> str:
    return _source(layer)["layerName"]


def mark_current(layer: QgsVectorLayer, is_current: bool) -> None:
    """Have the project remember whether the dock shows this layer's study."""
    layer.setCustomProperty(_CURRENT_PROPERTY, int(is_current))


def was_current(layer: QgsVectorLayer) -> bool:
    return bool(int(layer.customProperty(_CURRENT_PROPERTY, 0)))


def is_newcomer(layer: QgsVectorLayer) -> bool:
    """Tell a layer that Processing or the user has just added from one that the dock has seen."""
    return _CURRENT_PROPERTY not in layer.customPropertyKeys()


def _source(layer: QgsVectorLayer) -> dict[str, str]:
    return dict(QgsProviderRegistry.instance().decodeUri("ogr", layer.source()))


def _is_ours(layer: QgsMapLayer | None) -> bool:
    if not (layer and layer.isValid() and layer.customProperty(STUDY_PROPERTY)):
        return False
    return layer.providerType() == "ogr" and "|layername=blocks_" in layer.source()


def _title(date: int) -> str:
    return tr("Blocks {date}", date=date)
