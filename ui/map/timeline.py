"""Keeps the date shown, the Layers panel and QGIS's temporal controller in step."""

from __future__ import annotations

from bisect import bisect_right

from qgis.core import Qgis, QgsDateTimeRange, QgsLayerTreeNode, QgsTemporalNavigationObject
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QDate, QDateTime, QObject, Qt, QTime

from ..lifetime import listen
from ..open_study import OpenStudy
from .group import DatedLayers


class Timeline(QObject):
    """Each date's layer holds from its year until the next date."""

    def __init__(
        self, study: OpenStudy, layers: DatedLayers, canvas: QgsMapCanvas, parent: QObject
    ) -> None:
        super().__init__(parent)
        self._open, self._layers, self._canvas = study, layers, canvas
        self._root = layers.project.layerTreeRoot()
        self._showing = False
        listen(self, self._root.visibilityChanged, self._follow_panel)
        listen(self, canvas.temporalRangeChanged, self._follow_controller)

    def show(self) -> None:
        """Show the open study's date, moving the controller there if it is on."""
        self._showing = True
        survey = self._open.viewing.survey
        for other, node in self._layers.nodes().items():
            temporal = node.layer().temporalProperties()
            if not temporal.isActive():
                temporal.setMode(Qgis.VectorTemporalMode.FixedTemporalRange)
                temporal.setIsActive(True)
            temporal.setFixedTemporalRange(self._span(other))
        self._drop_stale_range()
        controlled = self._controlled_survey()
        self._layers.show(survey, all_checked=controlled is not None)
        if controlled not in (None, survey):
            self._move_controller(self._span(survey))
        self._showing = False

    def _span(self, survey: int) -> QgsDateTimeRange:
        years = (*self._layers.dates, self._layers.dates[-1] + 1)
        start, end = (
            QDateTime(QDate(year, 1, 1), QTime(0, 0), Qt.TimeSpec.UTC)
            for year in years[survey : survey + 2]
        )
        return QgsDateTimeRange(start, end, True, False)

    def _is_switched_off(self) -> bool:
        controller = self._canvas.temporalController()
        off = QgsTemporalNavigationObject.NavigationMode.NavigationOff
        return (
            isinstance(controller, QgsTemporalNavigationObject)
            and controller.navigationMode() == off
        )

    def _drop_stale_range(self) -> None:
        """A new project leaves the present hour on the canvas, in which no date is drawn."""
        if self._is_switched_off() and self._canvas.mapSettings().isTemporal():
            self._canvas.setTemporalRange(QgsDateTimeRange(QDateTime(), QDateTime()))
            self._canvas.refresh()

    def _controlled_survey(self) -> int | None:
        """Find the latest date in the controller's range, which is the one drawn on top."""
        settings = self._canvas.mapSettings()
        is_dated = settings.isTemporal() and settings.temporalRange().end().isValid()
        if self._is_switched_off() or not is_dated:
            return None
        span = settings.temporalRange()
        last = max(span.end().addSecs(-1), span.begin()).toUTC().date().year()
        return max(bisect_right(self._layers.dates, last) - 1, 0)

    def _move_controller(self, span: QgsDateTimeRange) -> None:
        controller = self._canvas.temporalController()
        if isinstance(controller, QgsTemporalNavigationObject):
            controller.setCurrentFrameNumber(
                controller.findBestFrameNumberForFrameStart(span.begin())
            )
        if self._controlled_survey() != self._open.viewing.survey:
            self._canvas.setTemporalRange(span)
            self._canvas.refresh()

    def _follow_controller(self) -> None:
        if not self._showing:
            survey = self._controlled_survey()
            self._open.viewing.show_survey(self._open.viewing.survey if survey is None else survey)
            self.show()

    def _follow_panel(self, changed: QgsLayerTreeNode) -> None:
        if self._showing or self._controlled_survey() is not None:
            return
        for survey, node in self._layers.nodes().items():
            if node is changed and node.itemVisibilityChecked():
                self._open.viewing.show_survey(survey)
