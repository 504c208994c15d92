"""Colours stay put while the planner prunes, and can be told apart."""

import numpy as np
import pytest
from qgis.PyQt.QtGui import QColor

from support.studies import (
    made_up_study,
    malta_study,
    olemps_study,
    published_study,
    sample_study,
    strips,
    study_of,
)
from urban_fabric.core.clustering.pruning import merge, split
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.palette import PALETTE, contrast


def colours(study):
    return {cluster.node: cluster.colour for cluster in study.clusters}


def test_a_split_leaves_the_others_alone_and_repeats_no_colour():
    study, random = made_up_study(300), np.random.default_rng(1)
    study = study.pruned(cut_into(study.tree, 4))
    for _ in range(25):
        before = colours(study)
        node = random.choice([node for node in before if study.tree.children(node)])
        study = study.pruned(split(study.tree, study.typology.pruning, node))
        after = colours(study)
        assert all(after[other] == before[other] for other in before if other != node)
        assert len(set(after.values())) == len(after)


def test_a_cluster_that_comes_back_has_its_colour_again():
    study = sample_study().pruned(cut_into(sample_study().tree, 6))
    merged = study.pruned(merge(study.tree, study.typology.pruning, study.tree.root))
    assert colours(merged.pruned(study.typology.pruning)) == colours(study)


@pytest.mark.parametrize(
    ("sequence", "hues"),
    [
        *((housing, (0, 50)) for housing in ("C9>C3", "C9>C5", "211>112")),
        *((activity, (250, 330)) for activity in ("C9>C8", "C9>C7", "211>121")),
        *((nature, (90, 170)) for nature in ("C8>C9", "211>311", "211>321")),
        *((water, (190, 230)) for water in ("C9>C11", "211>512")),
    ],
)
def test_colours_carry_meaning(sequence, hues):
    (cluster,) = study_of(strips(sequence)).clusters
    assert hues[0] <= QColor(cluster.colour).hue() <= hues[1]


def test_only_clusters_that_hardly_changed_are_pale():
    for count in range(1, 15):
        study = published_study().pruned(cut_into(published_study().tree, count))
        for cluster in study.clusters:
            pale = QColor(cluster.colour).lightnessF() > 0.72
            assert pale == (study.clustering.node_unchanged[cluster.node] >= 0.9)


def assert_distinct(shown):
    assert (contrast(shown, shown) + np.eye(len(shown))).min() > 0.06


def test_the_palette_and_the_samples_clusters_stay_distinct_for_colour_blind_readers():
    assert_distinct(PALETTE)
    assert_distinct(list(colours(sample_study()).values()))
    assert contrast(["#d62728"], ["#2ca02c"])[0, 0] < 0.06  # The classic red and green.


def test_real_clusters_stay_distinct_for_colour_blind_readers(shared_data):
    for study in olemps_study(shared_data), malta_study(shared_data):
        assert_distinct(list(colours(study).values()))
