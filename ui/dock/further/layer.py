"""The study's episodes as a layer of the project."""

from __future__ import annotations

from pathlib import Path

from qgis.core import QgsProject, QgsProviderRegistry, QgsVectorLayer
from qgis.PyQt.QtCore import QObject

from ....core.marks import STUDY_PROPERTY
from ....core.study.store.further import EPISODES
from ....core.style.further import date_episodes
from ....core.words import tr
from ...open_study import OpenStudy


class EpisodesLayer(QObject):
    """The layer reads the study's file, so it is drawn again whenever that is saved."""

    def __init__(self, opened: OpenStudy, project: QgsProject, parent: QObject) -> None:
        super().__init__(parent)
        self._open, self._project = opened, project
        self._wanted, self._drawn = False, opened.saver.in_file.fronts
        opened.saver.saved.connect(self._follow_file)

    def find(self) -> QgsVectorLayer | None:
        for layer in self._project.mapLayers().values():
            parts = QgsProviderRegistry.instance().decodeUri(layer.providerType(), layer.source())
            if parts.get("layerName") == EPISODES and self._is_own_file(parts["path"]):
                return layer
        return None

    def add(self) -> None:
        """Show the layer, as soon as the file holds the episodes and their style."""
        self._wanted = True
        self._follow_file()

    def _is_own_file(self, path: str) -> bool:
        return Path(path).resolve() == self._open.path.resolve()

    def _follow_file(self) -> None:
        saved, layer = self._open.saver.in_file.fronts, self.find()
        if layer is not None and saved is not self._drawn:
            layer.reload()
            layer.triggerRepaint()
        self._drawn = saved
        if self._wanted and saved is self._open.study.fronts:
            self._wanted = False
            root = self._project.layerTreeRoot()
            if layer is None:
                layer = QgsVectorLayer(f"{self._open.path}|layername={EPISODES}", tr("Episodes"))
                layer.setCustomProperty(STUDY_PROPERTY, True)
                date_episodes(layer)
                self._project.addMapLayer(layer, False)
            node = root.findLayer(layer) or root.insertLayer(0, layer)
            node.setItemVisibilityCheckedParentRecursive(True)
