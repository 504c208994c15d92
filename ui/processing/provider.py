"""The `urbanfabric` provider."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..icons import plugin_icon
from .classify import Classify

ALGORITHMS: tuple[type, ...] = (Classify,)


class Provider(QgsProcessingProvider):
    def id(self) -> str:
        return "urbanfabric"

    def name(self) -> str:
        return "Urban Fabric Evolution"

    def icon(self) -> QIcon:
        return plugin_icon()

    def loadAlgorithms(self) -> None:
        for algorithm in ALGORITHMS:
            self.addAlgorithm(algorithm())
