"""Distances and trees."""

import csv
import importlib
import multiprocessing
import os
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from measure import Row, against, duration, once_compiled, timed, within

from support.sequences import random_dissimilarity, random_sequences
from urban_fabric.core.classes.dissimilarity import TABLE_2, equal
from urban_fabric.core.clustering import (
    Symbolic,
    build_tree,
    cluster_sequences,
    distance_matrix,
    series_distance_matrix,
)
from urban_fabric.core.clustering.linkage import link
from urban_fabric.core.clustering.quality import assess, silhouette_curve
from urban_fabric.core.clustering.stability import stability
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.progress import SILENT

MVAD = Path(__file__).resolve().parents[3] / "shared" / "data" / "mvad" / "mvad.csv"
CORINE = [str(code) for code in range(100, 144)]


def rows():
    for group in (short_sequences, long_sequences, linkage, series, other_shapes, judging):
        yield from group()
    yield from fresh_processes()


def short_sequences():
    import peers

    for shape, stay in (("random", 0.0), ("slowly changing", 0.6)):
        sequences = random_sequences(0, 10_000, stay=stay)
        work = f"10,000 {shape} sequences of 6 dates"
        ours, table = once_compiled(lambda s=sequences: distance_matrix(s))
        tanat, expected = timed(peers.tanat_dtw(sequences, TABLE_2))
        assert (table == expected).all()
        del table
        yield against(f"SDTW table, {work}", ours, "TanaT", tanat, 25)
        if not stay:
            sequenzo, _ = timed(peers.sequenzo_matching(sequences, TABLE_2))
            yield against("The same", ours, "Sequenzo's optimal matching", sequenzo, 10)
        ours, tree = once_compiled(lambda s=sequences: cluster_sequences(s))
        linking, merges = timed(lambda e=expected: peers.average_linkage(e))
        # Ties let two right trees differ, so only their total heights are compared.
        assert np.isclose(tree.linkage[:, 2].sum(), merges[:, 2].sum(), rtol=0.02)
        yield against(f"Tree of {work}", ours, "TanaT, fastcluster", tanat + linking, 60)


def long_sequences():
    import peers

    if not MVAD.exists():
        return
    with MVAD.open() as file:
        sequences = [row[14:] for row in csv.reader(file)][1:]
    costs = equal(sorted({state for row in sequences for state in row}))
    ours, table = once_compiled(lambda: distance_matrix(sequences, costs))
    tanat, expected = timed(peers.tanat_dtw(sequences, costs))
    assert (table == expected).all()
    yield against("SDTW table, mvad: 712 sequences of 72 dates", ours, "TanaT", tanat, 5)


def linkage():
    import fastcluster
    from scipy.spatial.distance import pdist, squareform

    for count in (10_000, 20_000):
        condensed = pdist(np.random.default_rng(0).normal(size=(count, 6)))
        table = squareform(condensed.astype(np.float32))
        ours, found = timed(
            lambda t=table: link(t.__getitem__, np.ones(len(t)), "average", SILENT), 6
        )
        del table
        run = partial(fastcluster.linkage, method="average", preserve_input=False)
        runs = [timed(partial(run, condensed.copy())) for _ in range(6)]
        peer, expected = min(seconds for seconds, _ in runs), runs[0][1]
        assert np.allclose(found[:, 2], expected[:, 2], rtol=1e-4)
        yield against(f"Average linkage, {count:,} items", ours, "fastcluster", peer, 4)


def series():
    from dtaidistance import dtw

    for count, length, goal in ((10_000, 8, 15), (1000, 100, 2)):
        values = np.random.default_rng(0).normal(size=(count, length)).cumsum(axis=1)
        ours, table = once_compiled(lambda v=values: series_distance_matrix(v))
        peer, expected = timed(lambda v=values: dtw.distance_matrix_fast(v, compact=True))
        for other in range(1, 200):
            steps = len(dtw.warping_path(values[0], values[other], use_c=True))
            assert np.isclose(table[0, other], expected[other - 1] / steps)
        del table, expected
        yield against(f"DTW table, {count:,} series of {length}", ours, "dtaidistance", peer, goal)


def other_shapes():
    years = (1956, 1966, 1976, 1989, 2002, 2008)
    shapes = {
        "30 dates": (30, 0.85, Symbolic()),
        "44 classes": (6, 0.6, Symbolic(random_dissimilarity(0, CORINE, 0))),
        "a dissimilarity in hundredths": (6, 0.6, Symbolic(random_dissimilarity(0, decimals=2))),
        "a dissimilarity of 15 decimals": (6, 0.6, Symbolic(random_dissimilarity(0))),
        "timing": (6, 0.6, Symbolic(TABLE_2, 1.5, years)),
    }
    for name, (dates, stay, comparison) in shapes.items():
        codes = comparison.dissimilarity.codes
        sequences = random_sequences(0, 10_000, (dates, dates), codes, stay)
        seconds, _ = timed(lambda s=sequences, c=comparison: build_tree(s, None, c), 2)
        yield within(f"Tree of 10,000 sequences, {name}", seconds)


def judging():
    sequences = random_sequences(0, 10_000, stay=0.6)
    tree = cluster_sequences(sequences)
    given = cut_into(tree, 8), sequences, Symbolic()
    works = {
        "Silhouette curve": lambda: silhouette_curve(tree, *given[1:]),
        "Silhouettes, prototypes and cophenetic correlation": lambda: assess(tree, *given),
        "Stability": lambda: stability(tree, *given),
    }
    for name, work in works.items():
        yield within(f"{name}, 10,000 sequences", timed(work)[0])


def fresh_processes():
    import peers

    yield within("First study of the sample town", in_new_process(first_study), 5)
    seconds, peak, _ = in_new_process(first_tree, 60_000)
    ours = f"{duration(seconds)}, {peak:.1f} GB"
    met = seconds < 60 and peak < 12
    yield Row("Tree of 60,000 sequences, compiling included", ours, goal="60 s, 12 GB", met=met)
    yield within(
        "Tree of 10,000 sequences, compiling included", in_new_process(first_tree, 10_000)[0]
    )

    sequences = random_sequences(0, 3000)
    seconds, _, merges = in_new_process(first_tree, 3000, False)
    assert (merges == cluster_sequences(sequences).linkage).all()
    table = peers.tanat_dtw(sequences, TABLE_2)
    peer, _ = timed(lambda: peers.average_linkage(table()))
    yield against("Tree of 3,000 sequences without numba", seconds, "TanaT, fastcluster", peer, 1)
    for count in (10_000, 30_000):
        seconds, _, _ = in_new_process(first_tree, count, False)
        yield within(f"Tree of {count:,} sequences without numba", seconds)


def in_new_process(work, *arguments):
    """Do some work as after installing: with numba not yet imported and no kernel compiled."""
    spawn = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder:
        empty_cache = mock.patch.dict(os.environ, NUMBA_CACHE_DIR=folder)
        with empty_cache, ProcessPoolExecutor(1, spawn) as pool:
            return pool.submit(work, *arguments).result()


def first_study():
    """Give the seconds for importing the stages and running the sample town."""
    from qgis.core import QgsApplication

    from urban_fabric.core.sample import sample_town, write_town

    first_study.application = QgsApplication([], False)
    QgsApplication.initQgis()
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder, "town.gpkg"))
        write_town(sample_town(), path)
        return timed(lambda: importlib.import_module("whole_study").run_ours(path))[0]


def first_tree(count, numba=True):
    """Give the seconds, the peak gigabytes and the merges."""
    if not numba:
        sys.modules["numba"] = None
    sequences = random_sequences(0, count)
    seconds, tree = timed(lambda: cluster_sequences(sequences))
    # Unlike getrusage, this peak leaves out the process that started us.
    status = dict(line.split(":", 1) for line in Path("/proc/self/status").read_text().splitlines())
    return seconds, int(status["VmHWM"].split()[0]) * 1024 / 1e9, tree.linkage
