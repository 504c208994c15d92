"""What every benchmark reports, and how it is timed."""

import gc
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Row:
    """One line of the table. `met` is None where there is no goal."""

    work: str
    ours: str
    peer: str = ""
    result: str = ""
    goal: str = ""
    met: object = None


def timed(work, repeat=1):
    """Give the best time in seconds over `repeat` runs, and the last result."""
    best, result = float("inf"), None
    for _ in range(repeat):
        result = None
        gc.collect()
        start = time.perf_counter()
        result = work()
        best = min(best, time.perf_counter() - start)
    return best, result


def once_compiled(work):
    """Time one run, as a peer's is, after another that has compiled the kernels."""
    work()
    return timed(work)


def duration(seconds):
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def against(work, ours, peer_name, peer, goal):
    """Compare two times of one run with a goal for their ratio."""
    ratio = peer / ours
    peer_time = f"{peer_name}: {duration(peer)}"
    return Row(work, duration(ours), peer_time, f"{ratio:.1f}×", f"{goal}×", ratio >= goal)


def within(work, ours, limit=None):
    """Report a time, against a limit in seconds if there is one."""
    if limit is None:
        return Row(work, duration(ours))
    return Row(work, duration(ours), goal=duration(limit), met=ours <= limit)
