"""A study on the map of a project that has a past, on a drive that goes by another name."""

import sys
from pathlib import Path

import pytest
from qgis.core import (
    QgsDateTimeRange,
    QgsExpressionContext,
    QgsLayerTreeModel,
    QgsProject,
    QgsTemporalNavigationObject,
)
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QDateTime

from support.projects import wait_until
from support.studies import strips, study_of
from urban_fabric.core.store import save_study
from urban_fabric.core.study.typology import Edit
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.messages import _how_to_install
from urban_fabric.ui.workspace import Workspace


@pytest.fixture
def workspace(tmp_path):
    save_study(study_of(strips("C9>C3", "C1>C1")), tmp_path / "share" / "study.gpkg")
    workspace = Workspace(QgsProject(), QgsMapCanvas(), None)
    yield workspace
    detach(workspace)


def show(workspace, path):
    workspace.open(path)
    wait_until(lambda: workspace.current and workspace.map.is_settled and workspace.paths)
    return list(workspace.map.layers.nodes().values())


def test_a_range_that_the_controller_left_behind_hides_no_date(workspace, tmp_path):
    controller, now = QgsTemporalNavigationObject(workspace.canvas), QDateTime.currentDateTime()
    workspace.canvas.setTemporalController(controller)
    for _ in range(2):
        workspace.canvas.setTemporalRange(QgsDateTimeRange(now, now.addSecs(3600)))
        nodes = show(workspace, tmp_path / "share" / "study.gpkg")
        assert not workspace.canvas.mapSettings().isTemporal()
        assert [node.itemVisibilityChecked() for node in nodes] == [False, True]


def test_layers_keep_the_name_of_their_drive_so_that_the_project_can_move(workspace, tmp_path):
    drive = tmp_path / "drive"
    drive.symlink_to(tmp_path / "share")
    nodes = show(workspace, drive / "study.gpkg")
    assert {Path(node.layer().source()).parent for node in nodes} == {drive}
    opened = workspace.current
    workspace.open(tmp_path / "share" / "study.gpkg")
    assert (workspace.current, workspace.jobs.busy) == (opened, False)


def test_a_name_is_not_run_as_an_expression_by_a_layouts_legend(workspace, tmp_path):
    node = show(workspace, tmp_path / "share" / "study.gpkg")[-1]
    opened = workspace.current
    opened.edit(opened.study.clusters[0].node, Edit("[% 6*7 %]"))
    wait_until(lambda: workspace.map.is_settled and not opened.saver.jobs.busy)
    model = QgsLayerTreeModel(workspace.project.layerTreeRoot())
    labels = [each.evaluateLabel(QgsExpressionContext()) for each in model.layerLegendNodes(node)]
    assert "[% 6*7 %]" in [label.replace("\u2060", "") for label in labels]


@pytest.mark.parametrize("python", ["python", "bin/python3"])
def test_on_macos_the_command_names_the_python_that_is_there(python, tmp_path, monkeypatch):
    (tmp_path / "bin").mkdir()
    (tmp_path / python).touch()
    for name, value in (
        ("platform", "darwin"),
        ("prefix", tmp_path),
        ("executable", tmp_path / "QGIS"),
    ):
        monkeypatch.setattr(sys, name, str(value))
    assert f'"{tmp_path / python}" -m pip install' in _how_to_install("numba")
