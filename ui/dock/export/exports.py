"""Running an export: its work in the background, then page after page on the main thread."""

from __future__ import annotations

from collections.abc import Callable

from qgis.PyQt.QtCore import QObject, QTimer

from ....core.common.i18n import tr
from ...report.writing import Steps
from ...task import Jobs, explain


class Exports(Jobs):
    """Jobs that stay busy, and can be cancelled, until their last page is written."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._writing: tuple[Steps, Callable[[], None]] | None = None
        # The pause lets a click on Cancel through between two pages.
        self._timer = QTimer(self, singleShot=True, interval=10)
        self._timer.timeout.connect(self._step)

    @property
    def busy(self) -> bool:
        return super().busy or self._writing is not None

    def write(self, steps: Steps, then: Callable[[], None]) -> None:
        """Take a writer's steps as the interface allows, and call `then` after the last."""
        self._writing = (steps, then)
        self.busy_changed.emit(True)
        self.progressed.emit(tr("Writing the pages"), 0.0)
        self._timer.start()

    def cancel(self) -> None:
        super().cancel()
        self._stop()

    def abandon(self) -> None:
        super().abandon()
        self._stop()

    def _step(self) -> None:
        if self._writing is None:
            return
        steps, then = self._writing
        try:
            fraction = next(steps, None)
        except Exception as error:
            self._stop()
            self.failed.emit(explain(error))
            return
        if fraction is None:
            self._stop()
            then()
        else:
            self.progressed.emit(tr("Writing the pages"), fraction)
            self._timer.start()

    def _stop(self) -> None:
        writing, self._writing = self._writing, None
        if writing:
            writing[0].close()
            self.busy_changed.emit(False)
