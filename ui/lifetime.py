"""Letting go of QGIS or a study. Qt deletes an object later, and until then it must be still."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from qgis.PyQt.QtCore import QObject, QTimer, pyqtBoundSignal

from .task import Jobs


class _LastStep(QObject):
    def __init__(self, owner: QObject, step: Callable[[], object]) -> None:
        super().__init__(owner)
        self.step: Callable[[], object] | None = step


def on_detach(owner: QObject, step: Callable[[], object]) -> None:
    """Have a step taken once, when `owner` or one of its ancestors is detached."""
    _LastStep(owner, step)


def listen(owner: QObject, signal: pyqtBoundSignal, slot: Callable[..., object]) -> None:
    """Connect to a signal of something that outlives `owner`, until that is detached."""
    signal.connect(slot)
    on_detach(owner, partial(signal.disconnect, slot))


def detach(root: QObject) -> None:
    """Take the last steps of an object and its descendants, then stop their jobs and timers."""
    for last in root.findChildren(_LastStep):
        step, last.step = last.step, None
        if step:
            step()
    for jobs in root.findChildren(Jobs):
        jobs.abandon()
    for timer in root.findChildren(QTimer):
        timer.stop()
