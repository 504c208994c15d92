"""The `urbanfabric` provider."""

from __future__ import annotations

from qgis.core import QgsProcessingProvider
from qgis.PyQt.QtGui import QIcon

from ..icons import plugin_icon
from .classify import Classify
from .episodes import ReuseClusters, SeriesEpisodes, StudyEpisodes
from .from_blocks import FromBlocks
from .from_layers import FromLayers
from .from_series import FromSeries
from .from_topography import FromTopography
from .report import Report
from .tables import Tables
from .validation import Stability, Teach

ALGORITHMS: tuple[type, ...] = (
    FromLayers,
    FromTopography,
    FromBlocks,
    FromSeries,
    Classify,
    Report,
    Tables,
    StudyEpisodes,
    SeriesEpisodes,
    Stability,
    Teach,
    ReuseClusters,
)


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
