"""One progress bar, with Cancel, for whichever long job is under way."""

from __future__ import annotations

from qgis.PyQt.QtCore import QTimer
from qgis.PyQt.QtWidgets import QHBoxLayout, QProgressBar, QPushButton, QWidget

from ...core.common.i18n import tr
from ..task import Jobs

_PATIENCE_MS = 250
"""A job that ends sooner never shows the bar, so that the dock does not jump."""


class ProgressRow(QWidget):
    def __init__(self, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._busy: list[Jobs] = []
        self.bar = QProgressBar(maximum=1000)
        self.cancel = QPushButton(tr("Cancel"))
        self.cancel.clicked.connect(self._cancel)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.bar, 1)
        layout.addWidget(self.cancel)
        self._delay = QTimer(self, singleShot=True, interval=_PATIENCE_MS)
        self._delay.timeout.connect(self.show)
        self.hide()

    def watch(self, jobs: Jobs) -> None:
        jobs.busy_changed.connect(self._follow)
        jobs.progressed.connect(self._show_progress)

    def unwatch(self, jobs: Jobs) -> None:
        jobs.busy_changed.disconnect(self._follow)
        jobs.progressed.disconnect(self._show_progress)
        self._list(jobs, busy=False)

    def _follow(self, busy: bool) -> None:
        self._list(self.sender(), busy)

    def _list(self, jobs: Jobs, busy: bool) -> None:
        self._busy = [other for other in self._busy if other is not jobs] + [jobs] * busy
        self.cancel.setEnabled(True)
        if self._busy:
            self._delay.start()
        else:
            self._delay.stop()
            self.hide()

    def _show_progress(self, stage: str, fraction: float) -> None:
        if self.sender() in self._busy[-1:]:
            self.bar.setFormat(stage)
            self.bar.setValue(round(1000 * fraction))

    def _cancel(self) -> None:
        self.cancel.setEnabled(False)
        for jobs in self._busy[-1:]:
            jobs.cancel()
