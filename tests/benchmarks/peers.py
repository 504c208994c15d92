"""The other libraries' distances and trees. Preparing their input is never part of their time."""

import contextlib
import io
import tempfile
from itertools import product

import fastcluster
import numpy as np
import pandas as pd
from scipy.spatial.distance import squareform


def quietly(work, *arguments, **options):
    with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()):
        return work(*arguments, **options)


def tanat_dtw(sequences, dissimilarity):
    """Give a function that computes TanaT's DTW table with our costs, already compiled."""
    import tanat
    from tanat.metric.entity import HammingEntityMetric
    from tanat.metric.sequence import DTWSequenceMetric

    cells = zip(product(dissimilarity.codes, repeat=2), np.ravel(dissimilarity.values))
    costs = {(a, b): float(value) for (a, b), value in cells if a != b}
    metric = DTWSequenceMetric(HammingEntityMetric("code", costs))
    folder = tempfile.TemporaryDirectory()
    tanat.set_workspace(folder.name)

    def pool_of(rows):
        events = [(i, date, code) for i, row in enumerate(rows) for date, code in enumerate(row)]
        frame = pd.DataFrame(events, columns=["id", "date", "code"]).astype({"code": "category"})
        return quietly(tanat.build_events, frame, id_column="id", time_column="date")

    quietly(metric.compute_matrix, pool_of(sequences[:50]))
    pool = pool_of(sequences)

    def compute(keep_alive=folder):
        return quietly(metric.compute_matrix, pool).to_numpy()

    return compute


def average_linkage(table):
    return fastcluster.linkage(squareform(table, checks=False), "average", preserve_input=False)


def sequenzo_matching(sequences, dissimilarity):
    """Give a function that computes Sequenzo's optimal matching with our costs."""
    from sequenzo import SequenceData, get_distance_matrix

    dates = [str(date) for date in range(len(sequences[0]))]
    frame = pd.DataFrame(sequences, columns=dates).reset_index()
    data = quietly(SequenceData, frame, dates, list(dissimilarity.codes), id_col="index")
    costs = np.array(dissimilarity.values, float)
    return lambda: quietly(get_distance_matrix, data, "OM", sm=costs, indel=float(costs.max()) / 2)
