"""Kills, cancels and full disks, dealt to real writes. Run as a script, it prints what went wrong.

Each trial is a fork of this process, which has QGIS loaded already. A disk fills through a limit on
file sizes and, with `mount` as the second argument, also for real: the folders are small disks.
"""

import json
import os
import resource
import shutil
import signal
import sqlite3
import subprocess
import sys
import tempfile
import time
import traceback
from collections import Counter
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
from qgis.core import QgsApplication, QgsVectorLayer

from support.writes import STUDY, content_of, make_writes
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.files import drafting
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.store import load_study

DISK_BYTES = 16_000_000
FILE_EVENTS = ("open", "os.mkdir", "os.rename", "os.remove", "sqlite3.connect")


class Watcher(Listener):
    """Counts a write's checks and file operations, and strikes at one of them."""

    def __init__(self, root, fault="", at=-1):
        self.root, self.fault, self.at = str(root), fault, at
        self.checks = self.operations = 0
        self.stages, self.complaints = {}, []

    def report(self, stage, fraction):
        self.stages.setdefault(stage, self.checks)

    def is_cancelled(self):
        self.checks += 1
        if self.fault == "kill at check" and self.checks > self.at:
            os.kill(os.getpid(), signal.SIGKILL)
        return self.fault == "cancel at check" and self.checks > self.at

    def audit(self, event, arguments):
        if event == "shutil.rmtree":
            self.expect_closed(arguments[0])
        if event in FILE_EVENTS and str(arguments[0]).startswith(self.root):
            self.operations += 1
            if self.fault == "kill at operation" and self.operations > self.at:
                os.kill(os.getpid(), signal.SIGKILL)
            for path in arguments[: {"os.rename": 2, "os.remove": 1}.get(event, 0)]:
                self.expect_closed(path)

    def expect_closed(self, path):
        """Windows neither renames nor deletes a file that is open."""
        for descriptor in Path("/proc/self/fd").iterdir():
            with suppress(OSError):
                if (held := descriptor.readlink()).is_relative_to(path):
                    self.complaints.append(f"{held.name} is still open")


class Bench:
    """The user's folder and the temporary one, and the trials of one write in them."""

    def __init__(self, root, mounts):
        self.root, self.mounts = root, mounts
        self.disks = {"user": root / "disque é", "temporary": root / "temp é"}
        for disk in self.disks.values():
            disk.mkdir()
            if mounts:
                mount = ["mount", "-t", "tmpfs", "-o", f"size={DISK_BYTES}", "tmpfs", disk]
                subprocess.run(mount, check=True)
        self.folder = self.disks["user"] / "Mes études"
        self.temporary = self.disks["temporary"] / "drafts"
        self.temporary.mkdir()
        tempfile.tempdir = str(self.temporary)

    def try_all(self, write):
        """Give, for each kind of fault, how many trials it stopped and the complaints."""
        self.write, self.start = write, self.root / "start"
        shutil.rmtree(self.start, ignore_errors=True)
        self.start.mkdir()
        in_fork(lambda: write.prepare(self.start))
        self.before, self.after = content_of(self.start), None
        whole = self.attempt("")
        assert whole["ending"] == "done", whole
        self.after = content_of(self.folder)
        assert self.after != self.before
        checks = {*whole["stages"], *spread(whole["checks"] - 1, write.trials)}
        size = sum(file.stat().st_size for file in self.folder.iterdir())
        largest = max(file.stat().st_size for file in self.folder.iterdir())
        # The last bytes are written as a file closes, where faults most often go unreported.
        rooms = [*spread(size - 4096, write.trials - 1), size - 10_000]
        sizes = {max(size, 1000) for size in spread(largest - 1, write.trials)}
        plans = {
            "cancel": {"cancel at check": checks},
            "kill": {
                "kill at check": checks,
                "kill at operation": spread(whole["operations"] - 1, write.trials * 2),
                "kill at byte": sizes,
            },
            "full disk": {"limit": sizes} | dict.fromkeys(self.disks if self.mounts else (), rooms),
        }
        return {kind: self.judge_all(plan) for kind, plan in plans.items()}

    def judge_all(self, plan):
        endings, complaints = Counter(), []
        for fault, moments in plan.items():
            for at in sorted(moments):
                result = self.attempt(fault, max(at, 0))
                endings[result["ending"]] += 1
                complaints += (f"{fault} {at}: {text}" for text in self.judge(result))
        return {"endings": endings, "complaints": complaints}

    def attempt(self, fault, at=-1):
        shutil.rmtree(self.folder, ignore_errors=True)
        shutil.copytree(self.start, self.folder)
        ballast = self.disks.get(fault, self.root) / "ballast"
        if fault in self.disks:
            ballast.write_bytes(bytes(shutil.disk_usage(ballast.parent).free - at))
        result = in_fork(lambda: self.suffer(Watcher(self.root, fault, at)))
        ballast.unlink(missing_ok=True)
        return result

    def suffer(self, watcher):
        if watcher.fault in ("limit", "kill at byte"):
            ending = signal.SIG_IGN if watcher.fault == "limit" else signal.SIG_DFL
            signal.signal(signal.SIGXFSZ, ending)
            resource.setrlimit(resource.RLIMIT_FSIZE, (watcher.at, watcher.at))
        sys.addaudithook(watcher.audit)
        ending = "done"
        try:
            self.write.run(self.folder, Progress(watcher))
        except (Cancelled, StudyError) as error:
            ending = "cancelled" if isinstance(error, Cancelled) else "refused"
            if ending == "refused" and "disk has room" not in error.remedy:
                watcher.complaints.append(f"misleading message: {error}")
            watcher.expect_closed(self.temporary if self.write.is_held else self.root)
        return vars(watcher) | {"ending": ending, "stages": list(watcher.stages.values())}

    def judge(self, result):
        yield from result["complaints"]
        killed = result["ending"] == "killed"
        # A limit on sizes also keeps SQLite from undoing its work, until the next opening.
        if killed or result.get("fault") == "limit":
            yield from in_fork(self.come_back)["complaints"]
        if left := [file.name for file in self.temporary.iterdir()]:
            yield f"litter in the temporary folder: {left}"
            shutil.rmtree(self.temporary)
            self.temporary.mkdir()
        names = {file.name for file in self.folder.iterdir()}
        if left := names - {*self.before, *self.after}:
            yield f"litter in the user's folder: {left}"
        found = content_of(self.folder)
        expected = self.after if result["ending"] == "done" else self.before
        for name in {*self.before, *self.after}:
            allowed = (self.before, self.after) if killed else (expected,)
            if found.get(name) not in [state.get(name) for state in allowed]:
                yield f"{name} is not whole after a write that was {result['ending']}"

    def come_back(self):
        """Do what follows a crash: QGIS opens the study, then the plugin does, and writes."""
        complaints, path = [], self.folder / STUDY
        if path.exists():
            layer = QgsVectorLayer(f"{path}|layername=blocks_2000")
            shown = [feature["class"] for feature in layer.getFeatures()]
            del layer
            if shown != list(load_study(path, SILENT).classes.codes[0]):
                complaints.append(f"QGIS shows {len(shown)} blocks that are not the study's")
            with closing(sqlite3.connect(path)) as database:
                if database.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                    complaints.append("the study is damaged")
        with drafting("next"):
            return {"complaints": complaints}


def spread(last, count):
    return set(np.linspace(0, last, count).astype(int).tolist())


def start_qgis_to_fork():
    """Start QGIS, and wait until Qt's threads sleep: a lock that one holds stays shut in a fork."""
    os.environ["QT_BEARER_POLL_TIMEOUT"] = "-1"  # Or one of them wakes every ten seconds.
    application = QgsApplication([], True)
    application.initQgis()
    calm = 0
    while calm < 5:
        time.sleep(0.02)
        calm = calm + 1 if all(state == "S" for state in states_of_other_threads()) else 0
    return application


def states_of_other_threads():
    for thread in Path("/proc/self/task").iterdir():
        if int(thread.name) != os.getpid():
            with suppress(OSError):
                yield (thread / "stat").read_text().rpartition(")")[2].split()[0]


def in_fork(work):
    """Give what `work` returns in a process of its own, or how that ended."""
    reading, writing = os.pipe()
    if not (child := os.fork()):
        signal.alarm(120)
        try:
            result = work()
        except BaseException:
            result = {"ending": "failed", "complaints": [traceback.format_exc()]}
        os.write(writing, json.dumps(result).encode())
        os._exit(0)
    os.close(writing)
    with os.fdopen(reading) as pipe:
        answer = pipe.read()
    status = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    if -status in (signal.SIGKILL, signal.SIGXFSZ):
        return {"ending": "killed", "complaints": []}
    return {"ending": "failed", "complaints": [f"exit {status}"]} if status else json.loads(answer)


if __name__ == "__main__":
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    application = start_qgis_to_fork()
    (scratch := Path(sys.argv[1], "inputs")).mkdir()
    writes = make_writes(scratch)
    bench = Bench(Path(sys.argv[1]), sys.argv[2] == "mount")
    print(json.dumps({name: bench.try_all(writes[name]) for name in sys.argv[3:]}), flush=True)
    os._exit(0)
