"""Running work in the background, as a QgsTask that tells cancel from failure."""

from __future__ import annotations

import traceback
from collections.abc import Callable
from contextlib import ExitStack
from threading import Lock
from typing import Any

from qgis.core import Qgis, QgsApplication, QgsMessageLog, QgsTask
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from ..core.common.errors import Cancelled, StudyError
from ..core.common.i18n import tr
from ..core.common.progress import Listener, Progress
from .threads import collector_paused, spare_pool_thread

Work = Callable[[Progress], Any]

# A task that Python forgets is destroyed while it runs, and its owner may go first.
_alive: set[_Task] = set()
_PATIENCE_MS = 1000


class Jobs(QObject):
    """Runs one job at a time in the background. Its signals and callbacks are on the GUI thread."""

    progressed = pyqtSignal(str, float)
    busy_changed = pyqtSignal(bool)
    failed = pyqtSignal(object)
    """Carries a `StudyError`."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._task: _Task | None = None
        self._patience = QTimer(self)
        self._patience.setSingleShot(True)
        self._patience.timeout.connect(self._queue_again)

    @property
    def busy(self) -> bool:
        return self._task is not None

    def start(self, title: str, work: Work, then: Callable[[Any], None]) -> None:
        """Cancel the present job, run `work`, and give its result to `then`."""
        self._drop()
        task = self._task = _Task(title, work, then, self)
        task.advanced.connect(self.progressed)
        _alive.add(task)
        self.busy_changed.emit(True)
        self.progressed.emit(title, 0.0)
        # Added from within another task's `finished`, a task can stay queued for ever.
        QTimer.singleShot(0, task.submit)
        self._patience.start(_PATIENCE_MS)

    def cancel(self) -> None:
        """Ask the job to stop. If it had just finished, its result still arrives."""
        if self._task:
            self._task.cancel()

    def abandon(self) -> None:
        """Stop the job and never hear of it again. Owners call this before they go."""
        if self._task:
            self._drop()
            self.busy_changed.emit(False)

    def _queue_again(self) -> None:
        """Replace a task that has not begun: QGIS can lose one that is added as another ends."""
        task = self._task
        if task and task.work and not task.isCanceled() and task.claim.acquire(blocking=False):
            self.start(task.description(), task.work, task.then)

    def _drop(self) -> None:
        task, self._task = self._task, None
        if task:
            task.owner = None
            task.advanced.disconnect()
            task.cancel()

    def _finish(self, task: _Task, succeeded: bool) -> None:
        self._task = None
        self.busy_changed.emit(False)
        if succeeded:
            task.then(task.result)
        elif task.error:
            self.failed.emit(task.error)


def explain(error: Exception) -> StudyError:
    """Give any exception a cause and a remedy, and log the traceback of an unforeseen one."""
    if isinstance(error, StudyError):
        return error
    if isinstance(error, MemoryError):
        return StudyError(
            tr("The computer ran out of memory."),
            tr("Close other programs, or choose a smaller study area or fewer dates."),
        )
    details = "".join(traceback.format_exception(type(error), error, error.__traceback__))
    QgsMessageLog.logMessage(details, "Urban Fabric Evolution", Qgis.MessageLevel.Critical)
    return StudyError(
        tr("Something went wrong that the plugin did not foresee."),
        tr("Your layers are unchanged. Please send the details to the plugin's maintainers."),
        details,
    )


class _Task(QgsTask):
    advanced = pyqtSignal(str, float)

    def __init__(self, title: str, work: Work, then: Callable[[Any], None], owner: Jobs) -> None:
        flags = QgsTask.Flag.CanCancel | QgsTask.Flag.CancelWithoutPrompt
        # QGIS 3.26 and later would otherwise announce every finished task on the desktop.
        super().__init__(title, flags | getattr(QgsTask.Flag, "Silent", QgsTask.Flag.CanCancel))
        self.work: Work | None = work
        self.then = then
        self.owner: Jobs | None = owner
        self.result: Any = None
        self.error: StudyError | None = None
        self.claim = Lock()
        """Taken for good by the thread that runs the work, or by the owner who withdraws it."""
        self._running = ExitStack()

    def submit(self) -> None:
        if self.isCanceled():
            self.finished(False)
        else:
            self._running.enter_context(collector_paused())
            QgsApplication.taskManager().addTask(self)

    def run(self) -> bool:
        if not self.claim.acquire(blocking=False):
            return False
        try:
            with spare_pool_thread():
                self.result = self.work and self.work(Progress(_TaskListener(self)))
        except Cancelled:
            return False
        except Exception as error:
            self.error = explain(error)
            return False
        return True

    def finished(self, succeeded: bool) -> None:
        _alive.discard(self)
        self._running.close()
        owner, self.owner, self.work = self.owner, None, None
        if owner:
            owner._finish(self, succeeded)
        self.result = None


class _TaskListener(Listener):
    shares_gui = True

    def __init__(self, task: _Task) -> None:
        self.task = task
        self.shown = ("", -1)

    def report(self, stage: str, fraction: float) -> None:
        shown = (stage, int(100 * fraction))
        if shown != self.shown:
            self.shown = shown
            self.task.setProgress(100 * fraction)
            self.task.advanced.emit(stage or self.task.description(), fraction)

    def is_cancelled(self) -> bool:
        return self.task.isCanceled()
