"""The algorithms for stability and for teaching the dissimilarity."""

from dataclasses import replace

import pytest
from qgis.core import QgsProcessingException

from support.algorithms import run
from support.studies import sample_study
from urban_fabric.core.clustering.quality import cut_by_inconsistency
from urban_fabric.core.clustering.teaching import teach, unmet
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.formats.dissimilarity import read_dissimilarity
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.validation import measure_stability
from urban_fabric.ui import open_study

PAIRS = [(("C9", "C3"), ("C9", "C6"), True), (("C9", "C3"), ("C9", "C4"), False)]


@pytest.fixture
def town(tmp_path):
    save_study(sample_study(), tmp_path / "town.gpkg")
    return str(tmp_path / "town.gpkg")


def test_stability_is_saved_and_told_for_each_cluster(town):
    log = run("stability", town, STUDY=town)
    study = load_study(town)
    assert study.typology.pruning == sample_study().typology.pruning
    assert study.typology.stability == pytest.approx(measure_stability(sample_study(), SILENT))
    for cluster in study.clusters:
        word = "reliable" if study.typology.stability[cluster.node] >= 0.75 else "uncertain"
        assert f"{cluster.code} {cluster.name}: {word}" in log
    assert "Cophenetic correlation 0." in log


def test_the_tree_can_be_cut_by_inconsistency_first(town, tmp_path, monkeypatch):
    run("stability", tmp_path / "cut.gpkg", STUDY=town, INCONSISTENCY=1.0)
    study = load_study(tmp_path / "cut.gpkg")
    assert study.typology.pruning == cut_by_inconsistency(study.tree, 1.0)
    assert set(study.typology.stability) == set(study.typology.pruning)
    assert load_study(town).typology.pruning != study.typology.pruning
    monkeypatch.setattr(open_study, "MAX_CLUSTERS", 3)
    with pytest.raises(QgsProcessingException, match="Raise the threshold"):
        run("stability", town, STUDY=town, INCONSISTENCY=0)


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
def test_typed_pairs_give_the_taught_table(town, tmp_path, suffix):
    start, target = sample_study().dissimilarity, tmp_path / f"taught.{suffix}"
    alike, different = [" c9 > c3", "C9 → C6", "", ""], ["C9>C3", "C9>C4"]
    log = run("teach", target, STUDY=town, ALIKE=alike, DIFFERENT=different)
    table = read_dissimilarity(target)
    assert table == teach(start, PAIRS) != start
    assert (unmet(start, PAIRS) != [], unmet(table, PAIRS)) == (True, [])
    assert "C3, C4: " in log


def test_the_pairs_of_the_study_count_unless_typed_ones_overrule_them(tmp_path):
    study, path, target = sample_study(), tmp_path / "marked.gpkg", tmp_path / "taught.csv"
    marked = replace(study.settings.tree, pairs=tuple(PAIRS))
    save_study(replace(study, settings=replace(study.settings, tree=marked)), path)
    run("teach", target, STUDY=str(path))
    assert read_dissimilarity(target) == teach(study.dissimilarity, PAIRS)
    run("teach", target, STUDY=str(path), ALIKE=["C9>C4", "C9>C3"], DIFFERENT=["C9>C3", "C9>C6"])
    assert read_dissimilarity(target) == study.dissimilarity


def test_a_pair_that_no_table_respects_is_named(town, tmp_path):
    log = run("teach", tmp_path / "t.csv", STUDY=town, DIFFERENT=["C9>C3", "C9>C9>C3"])
    assert "does not respect this pair: C9>C3, C9>C9>C3" in log


@pytest.mark.parametrize(
    ("alike", "message"),
    [([], "no pair of histories"), (["C9>C3"], "C9>C3 is alone"), (["C9>C3", "C9>Z"], "Z")],
)
def test_pairs_that_teach_nothing_are_refused(town, tmp_path, alike, message):
    with pytest.raises(QgsProcessingException, match=message):
        run("teach", tmp_path / "t.csv", STUDY=town, ALIKE=alike)
    assert not (tmp_path / "t.csv").exists()
