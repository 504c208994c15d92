"""Ends a test run that hangs, and prints where each of its threads stood.

It watches from another process, since a deadlock in Qt or QGIS stops Python's threads too.
"""

import faulthandler
import os
import re
import select
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager

_HARNESS = re.compile(r"_pytest|pluggy|runpy|pytest/__main__")
_NATIVE_FRAMES = 12


@contextmanager
def watched(seconds):
    """Yield a function to call with the name of each step, which then has so many seconds."""
    with tempfile.TemporaryFile() as stacks:
        faulthandler.register(signal.SIGUSR1, stacks)
        command = [sys.executable, __file__, str(os.getpid()), str(seconds), str(stacks.fileno())]
        with subprocess.Popen(
            command, bufsize=0, stdin=subprocess.PIPE, pass_fds=[stacks.fileno()]
        ) as watcher:
            try:
                yield lambda name: watcher.stdin.write(f"{name}\n".encode())
            finally:
                faulthandler.unregister(signal.SIGUSR1)


def watch(process, seconds, stacks):
    name = ""
    while select.select([0], [], [], seconds)[0]:
        if not (news := os.read(0, 65536)):
            return
        name = news.decode(errors="replace").splitlines()[-1]
    os.kill(process, signal.SIGUSR1)
    time.sleep(1)
    python = os.pread(stacks, 10**6, 0).decode().splitlines()
    lines = [*native_stacks(process), *(line for line in python if not _HARNESS.search(line))]
    print("", *lines, f"{name} has hung for {seconds:g} s.", sep="\n", file=sys.stderr, flush=True)
    os.kill(process, signal.SIGKILL)


def native_stacks(process):
    """Give a line of C and C++ functions for each thread, the main one last, if gdb is there."""
    if not shutil.which("gdb"):
        return []
    command = ["gdb", "-p", str(process), "-batch", "-ex", f"thread apply all bt {_NATIVE_FRAMES}"]
    threads = subprocess.run(command, capture_output=True, text=True).stdout.split("\nThread ")[1:]
    frames = (re.findall(r"^#\d+ +(?:0x\w+ in )?([\w:~]+)", each, re.M) for each in threads)
    return list(dict.fromkeys(" < ".join(names) for names in frames))


if __name__ == "__main__":
    watch(int(sys.argv[1]), float(sys.argv[2]), int(sys.argv[3]))
