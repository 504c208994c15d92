"""Background jobs: how they end, and that they neither block the GUI nor destroy its objects."""

import gc
import threading
import time

import pytest
from qgis.PyQt.QtCore import QObject

from support.outside import HARNESS, run_python
from support.projects import wait_until
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import Listener, Progress, start_thread
from urban_fabric.ui.task import Jobs, _Task

FULL_POOL = """
import faulthandler, os, threading, time
from qgis.PyQt.QtCore import QRunnable, QThreadPool, Qt
from qgis.PyQt.QtGui import QImage
from support.projects import wait_until
from support.studies import strips, study_of
from urban_fabric.ui.dock.export.preview import Preview
from urban_fabric.ui.manual import Manual
from urban_fabric.ui.task import Jobs

preview, started = Preview(study_of(strips("C9>C3")), None), []
preview.image = QImage(2000, 2000, QImage.Format.Format_RGB32)
pool = QThreadPool.globalInstance()
pool.setMaxThreadCount(2)

def spin(*_):
    started.append(None)
    while True:
        time.sleep(0.001)

class Foreign(QRunnable):
    run = spin

workers = [Jobs(), Jobs()] if sys.argv[1] == "ours" else [Foreign(), Foreign()]
for each in workers:
    each.start("", spin, print) if sys.argv[1] == "ours" else pool.start(each)
wait_until(lambda: len(started) == 2)
faulthandler.dump_traceback_later(30, exit=True)
preview.grab()
Manual(None).grab()
if sys.argv[1] == "ours":
    preview.image.scaledToWidth(900, Qt.TransformationMode.SmoothTransformation)
print("drawn", flush=True)
os._exit(0)
"""


class Heard(Jobs):
    def __init__(self):
        super().__init__()
        self.results, self.errors = [], []
        self.failed.connect(self.errors.append)

    def do(self, work):
        self.start("Working", work, self.results.append)

    def wait(self):
        wait_until(lambda: not self.busy)


@pytest.fixture
def jobs():
    return Heard()


def until_cancelled(progress):
    while True:
        progress.check()


def test_work_is_done_on_another_thread(jobs):
    jobs.do(lambda _: threading.get_ident())
    jobs.wait()
    assert len({*jobs.results, threading.get_ident()}) == 2


def test_a_cancel_is_neither_a_result_nor_a_failure(jobs):
    started = threading.Event()
    jobs.do(lambda progress: started.set() or until_cancelled(progress))
    wait_until(started.is_set)
    jobs.cancel()
    jobs.wait()
    assert (jobs.results, jobs.errors) == ([], [])


def test_a_new_job_replaces_the_last(jobs):
    jobs.do(until_cancelled)
    jobs.do(lambda _: "second")
    jobs.wait()
    assert jobs.results == ["second"]


def test_an_unforeseen_error_is_explained(jobs):
    jobs.do(lambda _: 1 / 0)
    jobs.wait()
    (error,) = jobs.errors
    assert isinstance(error, StudyError)
    assert "ZeroDivisionError" in error.details


@pytest.mark.parametrize("whose", ["ours", "another plugin's"])
def test_images_are_scaled_while_python_tasks_fill_qts_pool(whose):
    assert run_python("-c", HARNESS + FULL_POOL, whose) == "drawn\n"


@pytest.mark.parametrize("outlives_job", [False, True])
def test_no_worker_collects_the_guis_garbage(jobs, outlives_job):
    freed_on, (started, go, done) = [], [threading.Event() for _ in range(3)]

    class Cyclic(QObject):
        def __del__(self):
            freed_on.append(threading.get_ident())

    def allocate():
        started.set()
        go.wait()
        done.lists = [[] for _ in range(200_000)]
        done.set()

    jobs.do(lambda _: start_thread(allocate) if outlives_job else allocate())
    wait_until(lambda: jobs.results if outlives_job else started.is_set())
    garbage = Cyclic()
    garbage.itself = garbage
    del garbage
    go.set()
    done.wait()
    wait_until(gc.isenabled)
    gc.collect()
    assert freed_on == [threading.get_ident()]


def test_resting_for_the_gui_does_not_depend_on_the_systems_timer(monkeypatch):
    listener, slept = Listener(), []
    listener.shares_gui = True
    monkeypatch.setattr(time, "sleep", slept.append)
    Progress(listener).check()
    assert (listener.rested_at > 0, slept) == (True, [])


def test_a_task_that_qgis_never_starts_is_queued_again_and_runs_once(jobs, monkeypatch):
    submit, runs = _Task.submit, []

    def lose(task):
        monkeypatch.undo()
        task.hold()
        submit(task)

    monkeypatch.setattr(_Task, "submit", lose)
    jobs.do(lambda _: runs.append(None) or "done")
    jobs.wait()
    assert (jobs.results, jobs.errors, len(runs)) == (["done"], [], 1)
    wait_until(gc.isenabled)


def test_slow_work_is_not_taken_for_lost(jobs):
    runs = []
    jobs.do(lambda _: runs.append(time.sleep(1.3)))
    jobs.wait()
    assert (len(runs), len(jobs.results)) == (1, 1)
