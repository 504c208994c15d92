"""Inner loops that are written once, and run either under numba or as plain numpy.

A kernel's innermost loop is `for (k,) in lanes(n)`. Compiled, `k` is each index in turn and the loop
becomes vector instructions; uncompiled, `k` is one slice and the body acts on whole rows. Both do
the same arithmetic in the same order, so their results are equal to the last bit.
"""

from __future__ import annotations

import logging
from collections.abc import Callable
from functools import cache
from importlib import import_module
from threading import Lock
from types import FunctionType, ModuleType
from typing import Any

import numpy as np

COMPILING_SECONDS = 1.0
"""About what it takes to import numba and compile a kernel."""

lesser = np.minimum
choose = np.where

_log = logging.getLogger(__name__)


def lanes(count: int) -> tuple[Any, ...]:
    """Stand in for `np.ndindex`, which older numbas vectorise where they fail with `range`."""
    return ((slice(count),),)


def stretch(start: int, stop: int) -> tuple[Any, ...]:
    """Stand in for `range` in an outer loop whose turns do not depend on one another."""
    return (slice(start, stop),)


def plain_seconds(steps: float, bytes_per_step: float) -> float:
    """Guess how long numpy takes over so many whole-row operations."""
    return steps * (7e-7 + 5e-11 * bytes_per_step)


class Kernel:
    """A loop that is compiled once the time spent on it uncompiled would have paid for that."""

    def __init__(self, plain: Callable[..., None]) -> None:
        self.plain = plain
        self._versions: dict[str, Callable[..., None] | None] = {}
        self._spent = 0.0
        self._lock = Lock()

    def compiled(self, signature: str, seconds: float) -> Callable[..., None] | None:
        """Give the compiled loop for a job of `seconds` uncompiled, or None to run it plain."""
        with self._lock:
            if signature not in self._versions:
                self._spent += seconds
                if self._spent < COMPILING_SECONDS:
                    return None
                self._versions[signature] = _compile(self.plain, signature)
                self._spent = 0.0
            return self._versions[signature]


@cache
def working_numba() -> ModuleType | None:
    """Import numba, which most installations lack and which a newer numpy breaks in any way."""
    try:
        numba = import_module("numba")
        return None if numba.config.DISABLE_JIT else numba
    except Exception as error:
        _log.info("numba is not usable: %r", error)
        return None


def _compile(plain: Callable[..., None], signature: str) -> Callable[..., None] | None:
    numba = working_numba()
    if numba is None:
        return None
    # numba's cache imports the module that it was made from, and our package may be renamed.
    scope: dict[str, Any] = {"__name__": "builtins", "np": np}
    scope.update(lanes=np.ndindex, stretch=range, lesser=min, choose=numba.njit(_choose_one))
    for keep_on_disk in (True, False):
        try:
            jit = numba.njit(signature, nogil=True, cache=keep_on_disk, error_model="numpy")
            return jit(FunctionType(plain.__code__, scope))
        except Exception as error:
            _log.info("numba could not compile %s: %r", plain.__name__, error)
    return None


def _choose_one(condition: bool, this: float, that: float) -> float:
    return this if condition else that
