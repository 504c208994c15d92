"""From layers to a pruned tree, and again after something has changed."""

import json
from dataclasses import asdict, replace

import numpy as np
import pytest

from support.blocks import polygons
from support.layers import box
from support.studies import (
    all_ground,
    malta_study,
    published_study,
    sample_study,
    strips,
    study_of,
)
from urban_fabric.core.clustering.pruning import split
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.study.corrections import correct, same_blocks
from urban_fabric.core.study.data_check import caveats, describe_findings
from urban_fabric.core.study.doubts import list_doubts
from urban_fabric.core.study.settings import Settings, TreeSettings, Weighting
from urban_fabric.core.study.typology import Edit, edit_cluster
from urban_fabric.core.study.wording import describe_scope

TOWN = ("C9>C9>C3", "C9>C3>C3", "C9>C9>C9", "C1>C1>C1", "C10>C10>C10", "C11>C11>C11", "C8>C9>C2")


def retuned(study, **settings):
    tree = replace(study.settings.tree, **settings)
    return recluster(study, tree, study.classes.corrections, SILENT)


def corrected(study, blocks, code):
    corrections = correct(study, study.classes.corrections, blocks, code)
    return recluster(study, study.settings.tree, corrections, SILENT)


def named(study, sequence, edit):
    node = cluster_of(study, sequence).node
    return replace(study, typology=edit_cluster(study.typology, node, edit))


def cluster_of(study, sequence):
    return study.clusters[study.cluster_of_history[study.clustering.texts.index(sequence)]]


def test_on_malta_split_blocks_are_in_several_clusters(shared_data):
    study = malta_study(shared_data)
    clusters = [set(study.cluster_of_history[row.indices]) for row in study.histories.of_block[0]]
    assert 1 < sum(len(each) > 1 for each in clusters) < len(clusters)
    assert study.nomenclature.key == "corine"


def test_a_block_has_the_leaves_of_the_paths_through_it():
    study = sample_study()
    leaves = study.clustering.leaf_of_history[study.histories.of_path]
    for survey in range(len(study.dates)):
        for row in range(len(study.blocks.surveys[survey].blocks)):
            through = set(leaves[study.evolution.paths[:, survey] == row]) - {-1}
            assert set(study.clustering.leaves_of_block(survey, row)) == through


def test_the_switches_leave_out_what_they_say_and_report_it():
    study = all_ground(strips(*TOWN))
    assert study.left_out == (0, 0)
    changed = retuned(study, only_changed=True)
    assert changed.tree.leaves == (("C8", "C9", "C2"), ("C9", "C3"))
    assert changed.left_out == (4, pytest.approx(4, rel=0.01))
    assert retuned(study, leave_out_networks=True).left_out[0] == 2


def test_a_study_where_nothing_changed_says_so():
    study = study_of(strips("C1>C1", "C3>C3"))
    assert describe_scope(study, Weighting.HECTARES) == "Nothing changed from 2000 to 2010."
    assert sorted(c.name for c in study.clusters) == [
        "Dense town fabric, unchanged",
        "Houses, unchanged",
    ]


def test_a_class_that_the_dissimilarity_lacks_names_its_layer():
    with pytest.raises(StudyError, match=r"“labelled 2010” has classes .* C12\. Correct"):
        study_of(strips("C1>C1", "C3>C12", "C9>C2"))


def test_unknown_classes_are_equally_unlike_and_the_check_says_so():
    study = study_of(strips("wood>town", "wood>wood", "field>town"))
    assert study.tree.linkage[0, 2] == 1
    assert any("equally unlike" in line for line in describe_findings(study))


def test_the_tree_holds_the_ground_that_changed_by_its_hectares():
    study = sample_study()
    changed = study.histories.hectares[study.clustering.encoded.changed]
    assert study.tree.weights == pytest.approx(changed, abs=0.011)
    assert retuned(study, weighting=Weighting.PATHS).tree.weights.min() == 1


def test_measures_can_be_compared_in_place_of_classes():
    study = retuned(sample_study(), measures=("density",))
    assert study.histories.series.shape[1:] == (6, 1)
    assert "Built share: medium, rising fast" in [cluster.name for cluster in study.clusters]
    with pytest.raises(StudyError, match="no measure called “height”"):
        retuned(study, measures=("height",))


def test_a_rerun_redoes_only_the_stages_whose_inputs_changed():
    layers = strips(*TOWN)
    first = study_of(layers)
    same = study_of(layers, earlier=first)
    assert (same.blocks, same.evolution, same.clustering) == (
        first.blocks,
        first.evolution,
        first.clustering,
    )
    relinked = study_of(layers, earlier=first, tolerance=20)
    assert relinked.blocks is first.blocks
    assert relinked.evolution is not first.evolution
    relinked = study_of(layers, earlier=first, tree=TreeSettings(linkage="single"))
    assert relinked.histories is first.histories
    assert relinked.tree is not first.tree


def test_a_correction_changes_the_tree_but_not_the_proposal_and_can_be_taken_back():
    study = study_of(strips(*TOWN))
    row = study.classes.codes[1].index("C1")
    changed = corrected(study, [(1, row)], "C6")
    assert ("C1", "C6", "C1") in changed.tree.leaves
    assert changed.classes.proposed == study.classes.proposed
    assert changed.evolution is study.evolution
    assert corrected(changed, [(1, row)], None).tree.leaves == study.tree.leaves


def test_a_block_is_the_same_until_it_splits():
    whole, halves = (
        [(box(0, 0, 200, 100), "C9")],
        [(box(x, 0, x + 100, 100), "C3") for x in (0, 100)],
    )
    layers = [
        polygons(Role.LABELLED, *rows, fields=["kind:string"], date=date, class_field="kind")
        for date, rows in enumerate((whole, whole, halves, halves), 2000)
    ]
    study = study_of(layers)
    assert same_blocks(study, 1, [0]) == [(0, 0), (1, 0)]
    assert same_blocks(study, 3, [1]) == [(2, 1), (3, 1)]


def test_a_correction_finds_its_block_after_a_rerun_and_waits_while_there_is_none():
    study = study_of(strips("C9>C9", "C1>C1", "C3>C3"))
    study = corrected(study, [(1, study.classes.codes[1].index("C3"))], "C5")
    longer = study_of(strips("C9>C9", "C1>C1", "C3>C3", "C2>C2"), earlier=study)
    assert "C3>C5" in longer.clustering.texts
    shorter = study_of(strips("C9>C9", "C1>C1"), earlier=longer)
    assert [correction.row for correction in shorter.classes.corrections] == [-1]
    assert "C3>C5" in study_of(strips("C9>C9", "C1>C1", "C3>C3"), earlier=shorter).clustering.texts


def test_a_flip_is_the_first_doubt_until_it_is_corrected():
    study = study_of(strips(*TOWN, "C3>C5>C3"))
    (doubt,) = list_doubts(study)
    assert (doubt.survey, doubt.likely, study.classes.codes[1][doubt.row]) == (1, "C3", "C5")
    assert list_doubts(corrected(study, [(1, doubt.row)], "C3")) == []


def test_names_and_colours_follow_their_clusters_into_a_new_tree():
    study = named(all_ground(strips(*TOWN), clusters=6), "C9>C3>C3", Edit("Sprawl", "#123456"))
    old_centre = cluster_of(study, "C1>C1>C1").colour
    again = all_ground(strips(*TOWN, "C2>C2>C2", "C9>C9>C3"), earlier=study)
    sprawl = cluster_of(again, "C9>C9>C3")
    assert (sprawl.name, sprawl.colour) == ("Sprawl", "#123456")
    assert cluster_of(again, "C1>C1>C1").colour == old_centre
    assert [cluster.name for cluster in again.clusters].count("Sprawl") == 1


def test_a_pruning_shaped_by_hand_survives_a_correction():
    study = published_study()
    study = study.pruned(cut_into(study.tree, 3))
    lowest = min(node for node in study.typology.pruning if study.tree.children(node))
    study = study.pruned(split(study.tree, study.typology.pruning, lowest))
    again = corrected(study, [(5, study.classes.codes[5].index("C3"))], "C5")
    before, after = (np.array([c.paths for c in each.clusters]) for each in (study, again))
    assert np.abs(before - after).sum() <= 2


def test_a_town_with_one_history_has_one_cluster():
    (cluster,) = study_of(strips("C9>C3", "C9>C3")).clusters
    assert (cluster.code, cluster.paths) == ("E", 2)


def test_settings_survive_json():
    settings = replace(
        sample_study().settings,
        tree=TreeSettings(
            dissimilarity=sample_study().dissimilarity, pairs=((("C1",), ("C2", "C3"), True),)
        ),
    )
    assert Settings.from_dict(json.loads(json.dumps(asdict(settings)))) == settings


def test_ground_that_only_some_dates_cover_is_reported():
    (small, _), (_, large) = strips("C9>C9"), strips("C3>C3", "C3>C3", "C3>C3")
    assert caveats(study_of([small, large]))[-1].startswith("2.0\xa0ha that only some dates cover")
    assert caveats(study_of(strips("C9>C3", "C9>C9"))) == []
