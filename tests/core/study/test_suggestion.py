"""The first typology: its kinds, their names, and grouping them otherwise."""

import re
from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest

from support.studies import all_ground, malta_study, olemps_study, sample_study, strips, study_of
from urban_fabric.core.classes.flows import MAX_NAME, flow_of
from urban_fabric.core.classes.nomenclature import recognise
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.settings import Weighting
from urban_fabric.core.study.typology import Edit, edit_cluster, grouped, ungrouped
from urban_fabric.core.study.validation import typical_history


def hectares(study):
    return {cluster.name: round(cluster.hectares) for cluster in study.clusters}


def test_each_kind_is_one_cluster_and_rare_ones_are_gathered_last():
    town = ["C9>C3>C3"] * 30 + ["C9>C9>C3"] * 20 + ["C9>C9>C8"] * 9 + ["C3>C3>C2"] * 4
    study = study_of(strips(*town, "C8>C8>C9", "C9>C9>C11", *["C9>C9>C9"] * 50))
    assert hectares(study) == {
        "Fields to houses": 50,
        "New business and facilities": 9,
        "Houses to flats": 4,
        "Other changes": 2,
    }
    assert study.clusters[-1].name == "Other changes"


def test_on_olemps_houses_and_business_differ_and_no_cluster_is_of_unchanged_ground(shared_data):
    study = olemps_study(shared_data)
    found = hectares(study)
    assert 4 <= len(found) <= 8
    assert found["Fields to houses"] > 3 * found["New business and facilities"] > 30
    assert study.clustering.encoded.changed[study.clustering.members].all()


def test_on_malta_urban_sprawl_is_a_cluster(shared_data):
    assert 100 < hectares(malta_study(shared_data))["Urban sprawl"] < 200


@pytest.mark.parametrize("language", ["en", "fr"])
@pytest.mark.parametrize("codes", [["C1"], ["G1"], ["111", "243", "523"], ["11100", "21000"]])
def test_every_flow_has_a_short_whole_name(language, codes):
    with writing_in(language):
        nomenclature = recognise(codes)
        names = {
            flow_of(nomenclature, *pair).name for pair in permutations(nomenclature.classes, 2)
        }
    assert len(names) > 5
    assert [n for n in names if len(n) > MAX_NAME or re.search(r"…| or | ou ", n)] == []


@pytest.mark.parametrize("count", [1, 3, 8, 99])
def test_any_cut_has_distinct_short_names(count):
    names = [c.name for c in sample_study().pruned(cut_into(sample_study().tree, count)).clusters]
    assert len(set(names)) == len(names)
    assert max(map(len, names)) <= MAX_NAME


@pytest.mark.parametrize(
    ("sequences", "name"),
    [
        (["C9>C9"] * 4 + ["C9>C3"] * 4, "Ground that partly changed"),
        (["C9>C1", "C9>C2", "C9>C3", "C9>C8"], "New building of several kinds"),
        (["C9>C3"] * 3 + ["C9>C8"] * 2, "Mostly fields to houses"),
        (["C3>C9>C3"], "Changed, then changed back"),
    ],
)
def test_a_name_tells_no_story_that_little_ground_shares(sequences, name):
    study = all_ground(strips(*sequences))
    assert study.name(study.tree.root) == name


def test_the_main_period_holds_most_of_the_change():
    study = study_of(strips(*["C9>C9>C3>C3"] * 8, "C9>C3>C3>C3", "C9>C9>C9>C3"))
    assert study.main_period(study.tree.root) == "2010–2020"


def test_the_typical_history_is_one_that_much_ground_had():
    study = all_ground(strips(*["C9>C9"] * 13, "->C9", "C9>C3", "C1>C1"), clusters=2)
    largest = max(study.clusters, key=lambda cluster: cluster.hectares)
    assert study.histories.sequences[typical_history(study, largest.node)] == ("C9", "C9")


def test_a_group_is_one_cluster_through_a_correction_until_it_is_undone():
    study = study_of(strips(*["C9>C3"] * 5, *["C9>C2"] * 3, *["C9>C8"] * 2, "C1>C1"))
    nodes = [c.node for c in study.clusters if "houses" in c.name or "flats" in c.name]
    typology = edit_cluster(
        grouped(study.clustering, study.typology, nodes), nodes[0], Edit("Homes")
    )
    joined = replace(study, typology=typology)
    assert hectares(joined) == {"Homes": 8, "New business and facilities": 2}
    assert sum(joined.share(c.nodes, Weighting.HECTARES) for c in joined.clusters) == pytest.approx(
        1
    )
    assert np.bincount(joined.cluster_of_history + 1).tolist() in ([1, 2, 1], [1, 1, 2])
    row = study.classes.codes[1].index("C1")
    again = recluster(joined, study.settings.tree, correct(study, (), [(1, row)], "C8"), SILENT)
    assert hectares(again)["Homes"] == 8
    assert len(joined.read_as(ungrouped(typology, nodes[1])).clusters) == 3
