"""A figure's first page, drawn in the background as its options change."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from qgis.PyQt.QtCore import QRect, QSize, Qt, QTimer
from qgis.PyQt.QtGui import QImage, QPainter, QPaintEvent, QPalette
from qgis.PyQt.QtWidgets import QSizePolicy, QWidget

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.common.progress import Progress
from ....core.study.study import Study
from ...report.draft import Draft, with_images
from ...report.figures import FigureOptions, compose_figure
from ...report.writing import page_image
from ...task import Jobs
from ...threads import spare_pool_thread

_DPI = 130
_PAUSE_MS = 150


class Preview(QWidget):
    def __init__(self, study: Study, study_path: Path, parent: QWidget) -> None:
        super().__init__(parent)
        self.image = QImage()
        self._study, self._path = study, study_path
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

    def show_figure(self, options: FigureOptions) -> None:
        self._options = replace(options, dpi=_DPI)
        self._pause.start()

    def detach(self) -> None:
        self._pause.stop()
        self._jobs.abandon()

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
        study, path, options = self._study, self._path, self._options

        def first_page(progress: Progress) -> Draft:
            draft = compose_figure(study, path, options, progress)
            return with_images(replace(draft, pages=draft.pages[:1]), progress, always=True)

        self._jobs.start(tr("Preview"), first_page, self._show)

    def _show(self, draft: Draft) -> None:
        self.image = page_image(draft, draft.pages[0])
        self.update()

    def _show_error(self, error: StudyError) -> None:
        self.image, self._message = QImage(), f"{error.cause} {error.remedy}"
        self.update()
