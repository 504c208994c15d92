"""A whole study, from layers in a GeoPackage to a saved tree.

The peer is `geopandas_study.py`. Each run has a process of its own, for its peak of memory.
"""

import resource
import tempfile
import threading
import time
from collections import Counter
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


def ours(path):
    seconds, study = timed(lambda: run_ours(path))
    built = [s.measures["density"] @ s.measures["area"] for s in study.blocks.surveys]
    hectares = dict(zip(study.histories.sequences, study.histories.hectares))
    return seconds, ([Counter(codes) for codes in study.classes.codes], built, hectares)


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
    seconds, (blocks, hectares) = timed(
        lambda: run_study(path, DATES, model, table, output, stopped)
    )
    built = [frame["density"] @ frame["area"] for frame in blocks]
    return seconds - sum(idle), ([Counter(frame["class"]) for frame in blocks], built, hectares)


def differing(one, other):
    """Give the share of two tallies that they do not have in common."""
    return sum(abs(one.get(k, 0) - other.get(k, 0)) for k in {*one, *other}) / sum(one.values()) / 2


def check_agreement(mine, theirs):
    assert max(map(differing, mine[0], theirs[0])) < 0.005
    assert np.allclose(mine[1], theirs[1], rtol=1e-4)
    assert differing(mine[2], theirs[2]) < 0.01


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
        for anew, how, goal in (False, "a tenth changing", 3), (True, "each surveyed anew", 2):
            apart(draw, path, BLOCKS, anew)
            (seconds, mine), memory = apart(ours, path)
            (peer_seconds, theirs), peer_memory = apart(peer, path)
            check_agreement(mine, theirs)
            work = f"{BLOCKS:,} blocks and 300,000 buildings at six dates, {how}"
            yield against(work, seconds, "momepy and geopandas", peer_seconds, goal)
            peaks = f"{memory / GB:.1f} GB", f"{peer_memory / GB:.1f} GB"
            yield Row("Its peak memory", *peaks, goal="2 GB", met=memory < 2 * GB)
        (stall, deaf), _ = apart(waits, path)
        yield within("Its longest stall of another thread", stall, 0.2)
        yield within("Its longest time without hearing a cancel", deaf, 1)
        yield within("Finding that none of its layers has changed", apart(rerun, path)[0])
    work = "Blocks at two dates with a polygon of a million vertices that touches 25,000 others"
    yield within(work, apart(vast_polygon)[0])
