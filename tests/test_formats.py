"""Every study that a release has saved opens whole. The files in tests/formats never change."""

import doctest
import shutil
from pathlib import Path

import pytest
from qgis.core import QgsVectorLayer

from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.store import load_study, update_study
from urban_fabric.core.store.schema import FORMAT
from urban_fabric.core.study.data_check import describe_findings


@pytest.fixture(params=range(1, FORMAT + 1))
def path(request, tmp_path):
    return Path(shutil.copy(Path(__file__).parent / "formats" / f"{request.param}.gpkg", tmp_path))


def test_a_saved_study_opens_with_all_the_planners_work(path):
    study = load_study(path)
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
