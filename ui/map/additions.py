"""A study's episodes and reused clusters as layers of the project."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProject, QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QObject

from ...core.common.i18n import tr
from ...core.common.layer_properties import STUDY_PROPERTY
from ...core.store.additions import EPISODES, REUSED
from ...core.symbology.additions import date_episodes
from ..open_study import OpenStudy
from .layers import reopen_layer


def further_layers(project: QgsProject, path: Path, table: str) -> list[QgsVectorLayer]:
    """Find the layers that we added for one table of a study."""
    found = []
    for layer in project.mapLayers().values():
        if layer.customProperty(STUDY_PROPERTY):
            parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
            if parts.get("layerName") == table and Path(parts["path"]).resolve() == path.resolve():
                found.append(layer)
    return found


def reopen_further_layers(project: QgsProject, path: Path) -> None:
    """Follow a new run, whose dates, CRS and reused clusters may be others."""
    for table in (EPISODES, REUSED):
        for layer in further_layers(project, path, table):
            reopen_layer(layer)
            layer.loadDefaultStyle()
            if table == EPISODES:
                date_episodes(layer)


class EpisodesLayer(QObject):
    """The layer reads the study's file, so it is drawn again whenever that is saved."""

    def __init__(self, opened: OpenStudy, project: QgsProject, parent: QObject) -> None:
        super().__init__(parent)
        self._open, self._project = opened, project
        self._wanted, self._drawn = False, opened.saver.in_file.episode_set
        opened.saver.saved.connect(self._follow_file)

    def add(self) -> None:
        """Show the layer, as soon as the file holds the episodes and their style."""
        self._wanted = True
        self._follow_file()

    def _follow_file(self) -> None:
        saved = self._open.saver.in_file.episode_set
        layers = further_layers(self._project, self._open.path, EPISODES)
        if saved is not self._drawn:
            self._drawn = saved
            for layer in layers:
                layer.reload()
                layer.triggerRepaint()
        if self._wanted and saved is self._open.study.episode_set:
            self._wanted = False
            root, layer = self._project.layerTreeRoot(), layers[0] if layers else self._new_layer()
            node = root.findLayer(layer) or root.insertLayer(0, layer)
            node.setExpanded(True)
            node.setItemVisibilityCheckedParentRecursive(True)

    def _new_layer(self) -> QgsVectorLayer:
        layer = QgsVectorLayer(f"{self._open.path}|layername={EPISODES}", tr("Episodes"))
        layer.setCustomProperty(STUDY_PROPERTY, True)
        date_episodes(layer)
        self._project.addMapLayer(layer, False)
        return layer
