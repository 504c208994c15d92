"""The progress-and-cancel object that every stage takes, and the thread pool that honours it."""

from __future__ import annotations

import hashlib
import os
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextvars import copy_context
from dataclasses import dataclass, replace
from typing import TypeVar

from .errors import Cancelled

T = TypeVar("T")
R = TypeVar("R")

# A busy Python loop in a worker starves Python on the GUI thread; a short, regular rest cures it.
# Hashing these bytes frees the GIL for half a millisecond, where Windows would sleep for fifteen.
_WORK_SECONDS = 0.005
_REST = bytes(400_000)
_THREAD_NAME = "urban-fabric"
_PATIENCE_SECONDS = 0.05


class Listener:
    """Whoever waits for the work. This one listens to nothing and never cancels."""

    shares_gui = False
    rested_at = 0.0

    def report(self, stage: str, fraction: float) -> None:
        """Hear what is being done, and how much of the whole is finished."""

    def is_cancelled(self) -> bool:
        """Tell whether the work should stop."""
        return False


@dataclass(frozen=True)
class Progress:
    """A slice of the whole work. Any call raises `Cancelled` once the user has asked to stop."""

    listener: Listener
    stage: str = ""
    start: float = 0.0
    end: float = 1.0
    reports: bool = True

    def part(self, start: float, end: float, stage: str = "") -> Progress:
        """Begin the slice between two fractions of this one, under a new stage name if given."""
        part = replace(self, stage=stage or self.stage, start=self._at(start), end=self._at(end))
        part.done(0)
        return part

    def parts(self, items: Sequence[T]) -> Iterator[tuple[T, Progress]]:
        """Yield each item with an equal slice of this one."""
        for index, item in enumerate(items):
            yield item, self.part(index / len(items), (index + 1) / len(items))

    def quiet(self) -> Progress:
        """Give one that only checks, for inner steps whose fractions would move the bar back."""
        return replace(self, reports=False)

    def done(self, fraction: float) -> None:
        """Report the finished fraction of this slice."""
        if self.reports:
            self.listener.report(self.stage, self._at(fraction))
        self.check()

    def check(self) -> None:
        """Stop if cancelled, and let the GUI breathe. Cheap enough for any loop, in any thread."""
        listener = self.listener
        if listener.is_cancelled():
            raise Cancelled
        if listener.shares_gui and time.perf_counter() - listener.rested_at > _WORK_SECONDS:
            hashlib.blake2b(_REST)
            listener.rested_at = time.perf_counter()

    def each(self, items: Iterable[T], total: int) -> Iterator[T]:
        """Yield about `total` items, checking at each and reporting at each hundredth."""
        step = max(total // 100, 1)
        for index, item in enumerate(items):
            if index % step:
                self.check()
            else:
                self.done(min(index / max(total, 1), 1))
            yield item

    def in_threads(self, work: Callable[[T], R], chunks: Sequence[T], most: int = 0) -> list[R]:
        """Map `work` over chunks on a thread pool, in order. Long chunks call `check` too.

        `most` limits the threads, for chunks that each need much memory.
        """
        if len(chunks) < 2:
            return [work(chunk) for chunk in self.each(chunks, 1)]
        pool = ThreadPoolExecutor(min(thread_count(), most or len(chunks)), _THREAD_NAME)
        try:
            futures = [pool.submit(copy_context().run, work, chunk) for chunk in chunks]
            return [future.result() for future in self.each(futures, len(futures))]
        finally:
            pool.shutdown(cancel_futures=True)

    def wait_for(self, work: Callable[[], R]) -> R:
        """Do work that cannot be interrupted, such as GEOS's. A cancel leaves it to end alone."""
        return self.result_of(start_thread(work))

    def result_of(self, future: Future[R]) -> R:
        """Wait for what `start_thread` began, but no longer than until a cancel."""
        while not wait([future], _PATIENCE_SECONDS).done:
            self.check()
        return future.result()

    def _at(self, fraction: float) -> float:
        return self.start + (self.end - self.start) * fraction


def start_thread(work: Callable[[], R]) -> Future[R]:
    """Begin work on a thread of its own, which nobody has to wait for."""
    pool = ThreadPoolExecutor(1, _THREAD_NAME)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    return future


def has_threads() -> bool:
    """Tell whether a thread of ours still runs, as one may after its work was cancelled."""
    return any(thread.name.startswith(_THREAD_NAME) for thread in threading.enumerate())


def thread_count() -> int:
    """Count the threads that a stage may use."""
    return os.cpu_count() or 1


SILENT = Progress(Listener())
