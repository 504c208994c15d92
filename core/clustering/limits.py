"""What is too large to start: the stated limits, and the memory of this computer."""

from __future__ import annotations

import ctypes
import os
import sys

import numpy as np

from ..common.errors import StudyError
from ..common.i18n import number, tr

MAX_HISTORIES = 100_000
MAX_DATES = 500
"""In a sequence of classes."""
MAX_VALUES = 10_000
"""In a series of numbers."""

_USABLE_SHARE = 0.75
_ALWAYS_FITS = 1 << 26


def check_count(count: int) -> None:
    """Refuse more distinct histories than one tree holds."""
    if count > MAX_HISTORIES:
        raise StudyError(
            tr(
                "There are {count} distinct histories, and a tree holds at most {most}.",
                count=number(count),
                most=number(MAX_HISTORIES),
            ),
            _make_it_smaller(),
        )


def check_length(length: int, most: int) -> None:
    """Refuse a history of more than `most` dates."""
    if length > most:
        raise StudyError(
            tr(
                "A history has {count} dates, and at most {most} can be compared.",
                count=number(length),
                most=number(most),
            ),
            tr("Keep fewer dates, or group them into longer periods."),
        )


def check_memory(size: float, count: int) -> None:
    """Refuse work on `count` histories if it needs more bytes than the system will give."""
    if not fits(size):
        raise StudyError(
            tr(
                "Comparing {count} histories needs about {size} GB of memory, more than is free.",
                count=number(count),
                size=number(size / 1e9, 1),
            ),
            _make_it_smaller(),
        )


def fits(size: float) -> bool:
    """Tell whether so many bytes can be had without swapping the rest of the computer out."""
    if size < _ALWAYS_FITS:
        return True
    if size > _USABLE_SHARE * installed_memory():
        return False
    try:
        # Reserving costs nothing, and fails under a quota or when Windows has promised the rest.
        np.empty(int(size), np.uint8)
    except MemoryError:
        return False
    return True


def installed_memory() -> int:
    """Give the computer's memory in bytes."""
    if sys.platform == "win32":
        # MEMORYSTATUSEX is eight 64-bit words: its own size, then the physical memory.
        status = (ctypes.c_uint64 * 8)(64)
        ctypes.windll.kernel32.GlobalMemoryStatusEx(status)
        return status[1]
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")


def _make_it_smaller() -> str:
    return tr("Use a smaller study area, fewer dates or fewer classes.")
