"""Sharing the process with the GUI thread: Qt's pool, Python's collector, and calls across."""

from __future__ import annotations

import gc
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from typing import TypeVar

from qgis.PyQt.QtCore import (
    QCoreApplication,
    QObject,
    QThread,
    QThreadPool,
    QTimer,
    pyqtSignal,
    pyqtSlot,
)

from ..core.common.progress import has_threads

R = TypeVar("R")

_POLL_MS = 250
_workers: set[object] = set()


@contextmanager
def spare_pool_thread() -> Iterator[None]:
    """Let Qt's global pool run one more thread.

    QGIS 3.22 runs tasks on that pool, and Qt scales and converts images on it while PyQt holds the
    GIL. If tasks that wait for the GIL fill the pool, neither ever goes on. So both a task's work
    and the handling of a large image are done in this context.
    """
    pool = QThreadPool.globalInstance()
    pool.releaseThread()
    try:
        yield
    finally:
        pool.reserveThread()


@contextmanager
def collector_paused() -> Iterator[None]:
    """Keep Python's cycle collector off until no worker is left, nor any thread that one began.

    It runs on whichever thread allocates, and would destroy the GUI's Qt objects there.
    """
    token = object()
    _workers.add(token)
    if gc.isenabled():
        gc.disable()
        call_on_gui(_resume_collector)
    try:
        yield
    finally:
        _workers.remove(token)


@contextmanager
def as_worker() -> Iterator[None]:
    """Take both precautions for work that QGIS may or may not have put in a task."""
    if QThread.currentThread() == QCoreApplication.instance().thread():
        yield
        return
    with collector_paused(), spare_pool_thread():
        yield


def call_on_gui(work: Callable[[], R]) -> Future[R]:
    """Have the GUI thread do some work: at once if it is this one, or else when it is free."""
    future: Future[R] = Future()
    _gui().called.emit(work, future)
    return future


def _resume_collector() -> None:
    if _workers or has_threads():
        QTimer.singleShot(_POLL_MS, _resume_collector)
    else:
        gc.collect(0)  # Or the next allocation, on any thread, would set off a collection.
        gc.enable()


class _GuiThread(QObject):
    called = pyqtSignal(object, object)

    def __init__(self) -> None:
        super().__init__()
        self.moveToThread(QCoreApplication.instance().thread())
        self.called.connect(self._call)

    @pyqtSlot(object, object)
    def _call(self, work: Callable[[], R], future: Future[R]) -> None:
        try:
            future.set_result(work())
        except Exception as error:
            future.set_exception(error)


@cache
def _gui() -> _GuiThread:
    return _GuiThread()
