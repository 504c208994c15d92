"""A window beside the dock, that leaves the tree and the map in use."""

from __future__ import annotations

from collections.abc import Callable

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QKeySequence, QShowEvent
from qgis.PyQt.QtWidgets import QDialog, QPushButton, QShortcut, QWidget

from ..lifetime import on_detach
from ..open_study import OpenStudy


class StudyDialog(QDialog):
    """Changes apply at once and can be undone, so there is nothing to confirm."""

    def __init__(self, open: OpenStudy, title: str, parent: QWidget) -> None:
        super().__init__(parent)
        self.open = open
        self.setWindowTitle(title)
        self.setWindowFlag(Qt.WindowType.WindowContextHelpButtonHint, False)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Undo), self, open.undo)
        QShortcut(QKeySequence(QKeySequence.StandardKey.Redo), self, open.redo)
        on_detach(self, self.close)
        open.settled.connect(self._follow_if_shown)
        # Queued, since a job is over a moment before its result is in the study.
        open.jobs.busy_changed.connect(self._follow_if_shown, Qt.ConnectionType.QueuedConnection)

    def follow(self) -> None:
        """Show the study as it is now."""

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()
        super().showEvent(event)

    def _follow_if_shown(self) -> None:
        if self.isVisible():
            self.follow()


def button(text: str, action: Callable[[], object]) -> QPushButton:
    """Make a button that Enter, typed in another control, does not press."""
    made = QPushButton(text)
    made.setAutoDefault(False)
    made.clicked.connect(lambda: action())
    return made
