"""Every study that a release has saved opens whole. The files in tests/formats never change."""

import doctest
import shutil
from dataclasses import replace
from pathlib import Path

import pytest
from qgis.core import QgsVectorLayer

from support.studies import inputs_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import make_study, recluster
from urban_fabric.core.results.land_take_totals import count_land_take
from urban_fabric.core.sample import sample_town, town_layers, write_town
from urban_fabric.core.store import load_study, update_study
from urban_fabric.core.store.schema import FORMAT
from urban_fabric.core.study.data_check import describe_findings


def copied(number, folder):
    return Path(shutil.copy(Path(__file__).parent / "formats" / f"{number}.gpkg", folder))


@pytest.fixture(params=range(1, FORMAT + 1))
def path(request, tmp_path):
    return copied(request.param, tmp_path)


def test_format_2_opens_with_all_the_planners_work(tmp_path):
    study = load_study(copied(2, tmp_path))
    assert [len(survey.blocks) for survey in study.blocks.surveys] == [86, 137, 162]
    assert [(c.name, len(c.nodes), round(c.hectares, 1)) for c in study.clusters] == [
        ("Étalement", 2, 51.2),
        ("Business to flats", 1, 4.7),
        ("New business and facilities", 2, 4.1),
        ("Other changes", 2, 1.4),
    ]
    assert study.typology.edit(study.clusters[0].node).comment == "À suivre."
    assert (study.report.author, study.report.language) == ("Agence", "fr")
    assert [(c.date, c.code) for c in study.classes.corrections] == [(2008, "C8")]
    assert (len(study.blocks.stock), (study.blocks.stock.corrected >= 0).sum()) == (1079, 1)
    assert count_land_take(study).taken[0] == pytest.approx([33.4, 26.6, 60], abs=0.05)


def test_format_1_run_again_takes_the_new_defaults_and_keeps_its_names_and_corrections(tmp_path):
    path = copied(1, tmp_path)
    write_town(sample_town(blocks=100), tmp_path / "town.gpkg")
    uses = [u for u in town_layers(tmp_path / "town.gpkg") if u[1].date in (None, 1956, 1989, 2008)]
    snapshots, new = inputs_of(uses)
    make_study(snapshots, replace(load_study(path).settings, blocks=new.blocks), path, SILENT)
    study = load_study(path)
    assert study.land_take and study.settings.tree.only_changed
    assert "Étalement" in [cluster.name for cluster in study.clusters]
    assert {(c.date, c.code) for c in study.classes.corrections} == {(2008, "C8")}


def test_format_1_opens_unchanged_with_all_the_planners_work(tmp_path):
    path = copied(1, tmp_path)
    before, study = path.read_bytes(), load_study(path)
    assert path.read_bytes() == before
    assert study.dates == (1956, 1989, 2008)
    assert [len(survey.blocks) for survey in study.blocks.surveys] == [81, 125, 144]
    assert [(c.code, c.paths) for c in study.clusters] == [
        ("E.1.1", 53),
        ("E.1.2", 52),
        ("E.2.1.1", 10),
        ("E.2.1.2", 6),
        ("E.2.2", 14),
    ]
    first, second = study.clusters[:2]
    assert (first.name, first.colour, first.hidden) == ("Étalement", "#123456", False)
    assert second.hidden
    assert study.typology.stability == {first.node: 0.875}
    assert [(c.date, c.code) for c in study.classes.corrections] == [(2008, "C8")]
    assert study.dissimilarity.among(["C1", "C2"])[0, 1] == 1.5
    assert study.settings.tree.pairs == ((("C9", "C3"), ("C9", "C5"), True),)
    assert (study.settings.tolerance, study.settings.tree.leave_out_networks) == (12, True)
    assert len(study.episode_set.episodes) == 11
    assert study.reuse.reference.name == "Other town"
    assert (study.blocks.building_changes.footprint > 0).sum() == 471
    assert any("under 12 m" in line for line in describe_findings(study))
    layer = QgsVectorLayer(f"{path}|layername=blocks_2008")
    assert (layer.featureCount(), layer.renderer().type()) == (144, "categorizedSymbol")


def test_the_manuals_graph_comes_from_a_saved_study(path, monkeypatch):
    monkeypatch.chdir(path.rename(path.with_name("town.gpkg")).parent)
    page = Path(__file__).parents[1] / "docs" / "format.md"
    result = doctest.testfile(str(page), False, encoding="utf-8")
    assert result.attempted
    assert not result.failed


def test_work_on_a_saved_study_can_go_on(path):
    saved = load_study(path)
    study = recluster(saved, saved.settings.tree, (), SILENT)
    assert "Étalement" in [cluster.name for cluster in study.clusters]
    update_study(study.pruned(cut_into(study.tree, 2)), saved, path)
    assert len(load_study(path).clusters) == 2
