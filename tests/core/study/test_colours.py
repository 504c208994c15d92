"""Colours stay put while the planner prunes, and can be told apart."""

from dataclasses import replace

import numpy as np
from qgis.PyQt.QtGui import QColor

from support.studies import made_up_study, sample_study
from urban_fabric.core.clustering.pruning import merge, split
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.palette import PALETTE, contrast
from urban_fabric.core.study.typology import Edit, edit_cluster


def colours(study):
    return {cluster.node: cluster.colour for cluster in study.clusters}


def hue_gap(first, second):
    gap = abs(QColor(first).hslHueF() - QColor(second).hslHueF())
    return min(gap, 1 - gap)


def test_a_split_gives_shades_and_leaves_the_others_alone():
    study, random = made_up_study(300), np.random.default_rng(1)
    for _ in range(25):
        before = colours(study)
        node = random.choice([node for node in before if study.tree.children(node)])
        study = study.pruned(split(study.tree, study.typology.pruning, node))
        after = colours(study)
        assert all(after[other] == before[other] for other in before if other != node)
        assert all(hue_gap(after[c], before[node]) < 0.06 for c in study.tree.children(node))
        assert len(set(after.values())) == len(after)


def test_a_cluster_that_comes_back_has_its_colour_again():
    study = sample_study()
    merged = study.pruned(merge(study.tree, study.typology.pruning, study.tree.root))
    assert colours(merged.pruned(study.typology.pruning)) == colours(study)


def test_only_clusters_that_hardly_changed_are_pale():
    for count in range(1, 15):
        study = sample_study().pruned(cut_into(sample_study().tree, count))
        for cluster in study.clusters:
            pale = QColor(cluster.colour).lightnessF() > 0.72
            assert pale == (study.clustering.node_unchanged[cluster.node] >= 0.9)


def test_branches_take_shades_of_a_chosen_colour():
    study = made_up_study(300)
    node, whole = study.typology.pruning[0], study.typology.pruning
    study = study.pruned(split(study.tree, whole, node)).pruned(whole)
    typology = edit_cluster(study.clustering, study.typology, node, Edit(colour="#8000ff"))
    study = replace(study, typology=typology).pruned(split(study.tree, whole, node))
    assert all(hue_gap(colours(study)[c], "#8000ff") < 0.06 for c in study.tree.children(node))


def test_the_palette_stays_distinct_for_colour_blind_readers():
    apart = contrast(PALETTE, PALETTE) + np.eye(len(PALETTE))
    assert apart.min() > 0.07
    assert contrast(["#d62728"], ["#2ca02c"])[0, 0] < 0.06  # The classic red and green.
