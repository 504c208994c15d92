"""A figure's first page, drawn in the background as its options change."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.PyQt.QtCore import QRect, QSize, Qt, QTimer
from qgis.PyQt.QtGui import QImage, QPainter, QPaintEvent, QPalette
from qgis.PyQt.QtWidgets import QSizePolicy, QWidget

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.study.study import Study
from ...report.figures import FigureOptions, figure_image
from ...task import Jobs
from ...threads import spare_pool_thread

_DPI = 130
_PAUSE_MS = 150


class Preview(QWidget):
    def __init__(self, study: Study, parent: QWidget) -> None:
        super().__init__(parent)
        self.image = QImage()
        self._study = study
        self._options = FigureOptions()
        self._message = tr("Drawing the maps")
        self._jobs = Jobs(self)
        self._jobs.failed.connect(self._show_error)
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS)
        self._pause.timeout.connect(self._start)
        self.setAccessibleName(tr("Preview"))
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    @property
    def is_settled(self) -> bool:
        return not (self._pause.isActive() or self._jobs.busy)

    def show_figure(self, study: Study, options: FigureOptions) -> None:
        self._study, self._options = study, replace(options, dpi=_DPI)
        self._pause.start()

    def minimumSizeHint(self) -> QSize:
        return QSize(22, 18) * self.fontMetrics().height()

    def sizeHint(self) -> QSize:
        return QSize(38, 30) * self.fontMetrics().height()

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter = QPainter(self)
        painter.fillRect(self.rect(), self.palette().color(QPalette.ColorRole.Mid))
        room, ratio = self.rect().adjusted(8, 8, -8, -8), self.devicePixelRatioF()
        if self.image.isNull():
            flags = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(room, int(flags), self._message)
            return
        modes = Qt.AspectRatioMode.KeepAspectRatio, Qt.TransformationMode.SmoothTransformation
        with spare_pool_thread():
            fitted = self.image.scaled(room.size() * ratio, *modes)
            page = QRect(room.topLeft(), fitted.size() / ratio)
            page.moveCenter(room.center())
            painter.drawImage(page, fitted)

    def _start(self) -> None:
        draw = partial(figure_image, self._study, self._options)
        self._jobs.start(tr("Preview"), draw, self._show)

    def _show(self, image: QImage) -> None:
        self.image = image
        self.update()

    def _show_error(self, error: StudyError) -> None:
        self.image, self._message = QImage(), f"{error.cause} {error.remedy}"
        self.update()
