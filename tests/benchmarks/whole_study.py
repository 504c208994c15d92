"""A whole study, from layers in a GeoPackage to a saved tree.

The peer is `geopandas_study.py`. Each run has a process of its own, for its peak of memory.
"""

import resource
import sys
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context
from pathlib import Path

import numpy as np
from measure import Row, against, timed, within
from qgis.core import QgsApplication, QgsCoordinateTransformContext

from support.blocks import archipelago, build
from urban_fabric.core.classes.nomenclature import recognise
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.formats.pmml import read_model
from urban_fabric.core.inputs.choices import BlockSettings
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.sample import DATES, sample_town, town_layers, write_town
from urban_fabric.core.study.settings import Settings

BLOCKS = 25_000
GB = 2**30


def apart(work, *arguments):
    """Give the result of some work, and the peak memory of the new process that did it."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        return pool.submit(with_qgis, work, *arguments).result()


def with_qgis(work, *arguments):
    with_qgis.application = QgsApplication([], False)
    QgsApplication.initQgis()
    return work(*arguments), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def draw(path, blocks, anew):
    write_town(sample_town(blocks=blocks, resurveyed=anew), path)


def run_ours(path, progress=SILENT):
    layers, context = town_layers(path), QgsCoordinateTransformContext()
    snapshots = [take_snapshot(layer, choice, context) for layer, choice in layers]
    settings = Settings(BlockSettings(tuple(choice for _, choice in layers)))
    with tempfile.TemporaryDirectory() as folder:
        return make_study(snapshots, settings, Path(folder, "study.gpkg"), progress)


def totals(measures):
    """Give a date's footprint and its built-up ground."""
    return measures["density"] @ measures["area"], measures["built_up"] @ measures["area"]


def ours(path, numba=True):
    if not numba:
        sys.modules["numba"] = None
    seconds, study = timed(lambda: run_ours(path))
    return seconds, [totals(survey.measures) for survey in study.blocks.surveys]


def peer(path):
    from geopandas_study import run_study

    idle = []

    @contextmanager
    def stopped():
        start = time.perf_counter()
        yield
        idle.append(time.perf_counter() - start)

    model, table = read_model(""), recognise(["C1"]).dissimilarity
    output = Path(path).with_name("peer.gpkg")
    seconds, (blocks, _) = timed(lambda: run_study(path, DATES, model, table, output, stopped))
    return seconds - sum(idle), [totals(frame) for frame in blocks]


def check_agreement(mine, theirs):
    """The peer draws each date's edge afresh, and so not quite where we do."""
    footprint, built_up = np.abs(np.divide(mine, theirs) - 1).max(axis=0)
    assert footprint < 0.001 and built_up < 0.02, (footprint, built_up)


class Stopwatch(Listener):
    """Notes the longest time for which nothing asked whether to stop."""

    shares_gui = True
    asked, longest = np.inf, 0.0

    def is_cancelled(self):
        now = time.perf_counter()
        self.asked, self.longest = now, max(self.longest, now - self.asked)
        return False


def waits(path):
    """Give the longest that another thread waits for Python, and that a cancel goes unheard."""
    listener, stall = Stopwatch(), 0.0
    worker = threading.Thread(target=run_ours, args=(path, Progress(listener)))
    worker.start()
    while worker.is_alive():
        before = time.perf_counter()
        time.sleep(0.002)
        stall = max(stall, time.perf_counter() - before)
    return stall, listener.longest


def rerun(path):
    layers = town_layers(path)
    earlier = build(*layers)
    seconds, again = timed(lambda: build(*layers, earlier=earlier))
    assert again is earlier
    return seconds


def vast_polygon():
    layers = archipelago(158, 40)
    seconds, blocks = timed(lambda: build(*layers))
    assert [len(survey.blocks) for survey in blocks.surveys] == [158**2 + 1] * 2
    return seconds


def rows():
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "town.gpkg"))
        for anew, how, goal in (False, "a tenth changing", 10), (True, "each surveyed anew", 4):
            apart(draw, path, BLOCKS, anew)
            (seconds, mine), memory = apart(ours, path)
            (peer_seconds, theirs), peer_memory = apart(peer, path)
            check_agreement(mine, theirs)
            work = f"{BLOCKS:,} blocks and 300,000 buildings at six dates, {how}"
            yield against(work, seconds, "momepy and geopandas", peer_seconds, goal)
            yield within("The same without numba", apart(ours, path, False)[0][0])
            peaks = f"{memory / GB:.1f} GB", f"{peer_memory / GB:.1f} GB"
            yield Row("Its peak memory", *peaks, goal="2 GB", met=memory < 2 * GB)
        (stall, deaf), _ = apart(waits, path)
        yield within("Its longest stall of another thread", stall, 0.2)
        yield within("Its longest time without hearing a cancel", deaf, 1)
        yield within("Finding that none of its layers has changed", apart(rerun, path)[0])
    work = "Blocks at two dates with a polygon of a million vertices that touches 25,000 others"
    yield within(work, apart(vast_polygon)[0])
