"""Inner loops that are written once, and run either under numba or as plain numpy.

A kernel's innermost loop is `for (k,) in lanes(n)`. Compiled, `k` is each index in turn and the
loop becomes vector instructions; uncompiled, `k` is one slice and the body acts on whole rows. Both
do the same arithmetic in the same order, so their results are equal to the last bit.
"""

from __future__ import annotations

import logging
import math
from collections.abc import Callable
from concurrent.futures import Future
from functools import cache
from importlib import import_module
from types import FunctionType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from ..common.arrays import NDArray
from ..common.progress import Progress, start_thread

Loop = Callable[..., None]
_COMPILING_SECONDS = 0.2
_IMPORTING_SECONDS = 0.8

lesser = np.minimum
greater = np.maximum
choose = np.where

_CACHE_LINE = 64
_TOO_LARGE = np.float32(1e9)
_log = logging.getLogger(__name__)


def lanes(count: int) -> tuple[Any, ...]:
    """Stand in for `np.ndindex`, which older numbas vectorise where they fail with `range`."""
    return ((slice(count),),)


def stretch(start: int, stop: int) -> tuple[Any, ...]:
    """Stand in for `range` in an outer loop whose turns do not depend on one another."""
    return (slice(start, stop),)


def unless(barred: Any, count: Any) -> Any:
    """Give a count, or where it is barred one too large to be least. This beats `np.where`."""
    return count + _TOO_LARGE * barred


def aligned(shape: tuple[int, ...], dtype: DTypeLike) -> NDArray[Any]:
    """Give an empty array that starts on a cache line, so that no vector straddles two."""
    size = math.prod(shape) * np.dtype(dtype).itemsize
    memory = np.empty(size + _CACHE_LINE, np.uint8)
    start = -memory.ctypes.data % _CACHE_LINE
    return memory[start : start + size].view(dtype).reshape(shape)


def uncompiled_seconds(steps: float, bytes_per_step: float) -> float:
    """Guess how long numpy takes over so many whole-row operations."""
    return steps * (7e-7 + 5e-11 * bytes_per_step)


class Kernel:
    """A loop that is compiled once the time spent on it uncompiled would have paid for that."""

    def __init__(self, plain: Loop) -> None:
        self.plain = plain
        self._versions: dict[str, Future[Loop | None]] = {}
        self._spent = 0.0

    def compiled(self, signature: str, seconds: float, progress: Progress) -> Loop | None:
        """Give the compiled loop for a job of `seconds` uncompiled, or None to run it plain."""
        if signature not in self._versions:
            self._spent += seconds
            importing = 0 if working_numba.cache_info().currsize else _IMPORTING_SECONDS
            if self._spent < _COMPILING_SECONDS + importing:
                return None
            self._spent = 0.0
            # The compiler cannot be stopped, so it has a thread of its own that a cancel leaves.
            self._versions[signature] = start_thread(lambda: _compile(self.plain, signature))
        return progress.result_of(self._versions[signature])


@cache
def working_numba() -> ModuleType | None:
    """Import numba, which most installations lack and which a newer numpy breaks in any way."""
    try:
        numba = import_module("numba")
        return None if numba.config.DISABLE_JIT else numba
    except Exception as error:
        _log.info("numba is not usable: %r", error)
        return None


def _compile(plain: Loop, signature: str) -> Loop | None:
    numba = working_numba()
    if numba is None:
        return None
    # numba's cache imports the module that it was made from, and our package may be renamed.
    scope: dict[str, Any] = {"__name__": "builtins", "np": np}
    scope.update(lanes=np.ndindex, stretch=range, lesser=min, greater=max)
    for keep_on_disk in (True, False):
        try:
            scope.update(choose=numba.njit(_choose_one), unless=numba.njit(_unless_one))
            jit = numba.njit(signature, nogil=True, cache=keep_on_disk, error_model="numpy")
            return jit(FunctionType(plain.__code__, scope))
        except Exception as error:
            _log.info("numba could not compile %s: %r", plain.__name__, error)
    return None


def _choose_one(condition: bool, this: float, that: float) -> float:
    return this if condition else that


def _unless_one(barred: bool, count: np.float32) -> np.float32:
    return _TOO_LARGE if barred else count
