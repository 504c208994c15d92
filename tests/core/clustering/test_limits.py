import numpy as np
import pytest

from support.sequences import marked_pairs, random_dissimilarity, random_sequences
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.clustering import (
    Symbolic,
    cluster_sequences,
    cluster_series,
    distance_matrix,
    leaves,
    limits,
    linkage,
)
from urban_fabric.core.clustering.quality import assess, silhouette_curve
from urban_fabric.core.clustering.stability import stability
from urban_fabric.core.clustering.teaching import teach
from urban_fabric.core.clustering.transfer import assign
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import SILENT, Listener, Progress

SEQUENCES = random_sequences(0, 400, stay=0.6)
TREE = cluster_sequences(SEQUENCES)
JUDGED = TREE, cut_into(TREE, 5), SEQUENCES, Symbolic()
WORK = {
    "table": lambda progress: distance_matrix(SEQUENCES, progress=progress),
    "tree": lambda progress: cluster_sequences(SEQUENCES, progress=progress),
    "series": lambda progress: cluster_series(np.eye(20), progress=progress),
    "curve": lambda progress: silhouette_curve(TREE, SEQUENCES, Symbolic(), progress),
    "assess": lambda progress: assess(*JUDGED, progress),
    "stability": lambda progress: stability(*JUDGED, "average", progress, rounds=2),
    "assign": lambda progress: assign(SEQUENCES, None, [0] * 400, SEQUENCES, Symbolic(), progress),
    "teach": lambda progress: teach(
        TABLE_2, marked_pairs(0, 30, random_dissimilarity(0)), progress
    ),
}


class Watcher(Listener):
    def __init__(self, patience=np.inf):
        self.patience = patience
        self.fractions = []

    def report(self, stage, fraction):
        self.fractions.append(fraction)

    def is_cancelled(self):
        self.patience -= 1
        return self.patience < 0


@pytest.mark.parametrize("name", WORK)
def test_long_work_reports_in_order_and_hears_a_cancel(name):
    watcher = Watcher()
    WORK[name](Progress(watcher))
    assert watcher.fractions
    assert (np.diff([0, *watcher.fractions, 1]) > -1e-9).all()
    with pytest.raises(Cancelled):
        WORK[name](Progress(Watcher(patience=1)))


def test_too_many_histories_or_dates_are_refused():
    with pytest.raises(StudyError, match="100,001 distinct histories"):
        cluster_sequences(
            np.char.add("C", (np.indices([11] * 5) + 1).reshape(5, -1).T[:100_001].astype(str))
        )
    with pytest.raises(StudyError, match="501 dates"):
        cluster_sequences([["C1"] * 501])
    with pytest.raises(StudyError, match="10,001 dates"):
        cluster_series([np.zeros(10_001)])


@pytest.mark.parametrize("work", [cluster_sequences, distance_matrix])
def test_work_that_will_not_fit_is_refused_before_it_starts(work, monkeypatch):
    monkeypatch.setattr(limits, "installed_memory", lambda: 100_000_000)
    watcher = Watcher()
    with pytest.raises(StudyError, match=r"12,000 histories needs about 0\.\d GB.*smaller study"):
        work(random_sequences(0, 12_000), progress=Progress(watcher))
    assert not watcher.fractions


def test_memory_that_the_system_will_not_promise_does_not_fit(monkeypatch):
    assert limits.fits(1e8)
    monkeypatch.setattr(limits, "installed_memory", lambda: 2**70)
    assert not limits.fits(2**60)


@pytest.mark.parametrize("method", linkage.LINKAGES)
def test_a_tree_is_the_same_with_no_room_for_a_table(method, monkeypatch):
    expected = cluster_sequences(SEQUENCES, linkage=method).linkage
    monkeypatch.setattr(leaves, "_LARGEST_TABLE", 0)
    assert (cluster_sequences(SEQUENCES, linkage=method).linkage == expected).all()


@pytest.mark.usefixtures("either_way")
def test_a_chain_through_every_leaf_finds_room_as_it_grows():
    places = np.cumsum(np.arange(2500.0, 0, -1))
    merges = linkage.link(lambda leaf: abs(places - places[leaf]), np.ones(2500), "single", SILENT)
    assert merges[:, 2].tolist() == list(range(1, 2500))
