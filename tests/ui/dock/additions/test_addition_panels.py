"""The pages of episodes and of reused clusters, as a planner uses them."""

from dataclasses import replace

import openpyxl
import pytest
from qgis.core import QgsDateTimeRange, QgsProject, QgsVectorLayerTemporalContext
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QTime
from qgis.PyQt.QtTest import QTest

from support.blocks import use
from support.figures import answering, cells, choose, click_row
from support.further import counted, reused_codes, with_reuse
from support.layers import layer_of
from support.projects import wait_until
from support.studies import all_ground, opened, strips, study_of
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.ui.dock.additions.episodes import EpisodesPanel
from urban_fabric.ui.dock.additions.transfer import ReusePanel
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.map.group import DatedLayers
from urban_fabric.ui.viewing import View


@pytest.fixture
def show(tmp_path):
    panels = []

    def make(kind, study, *arguments):
        panel = kind(opened(study, tmp_path), *arguments)
        panel.errors = []
        panel.open.failed.connect(panel.errors.append)
        panels.append(panel)
        panel.resize(380, 420)
        panel.show()
        return panel

    yield make
    for panel in panels:
        detach(panel)
        assert panel.open.viewing.view is View.CLUSTERS
        panel.open.close()
        sip.delete(panel)


def settle(panel):
    wait_until(
        lambda: not any(j.busy for j in (panel.jobs, panel.open.jobs, panel.open.saver.jobs))
    )


def click(panel, button):
    assert button.isVisible()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)
    settle(panel)


def legend(panel):
    return [swatch.label for swatch in panel.open.symbology().swatches if swatch.in_legend]


@pytest.fixture
def project():
    project = QgsProject()
    yield project
    project.clear()


@pytest.fixture
def episodes(show, project):
    study = study_of(counted((10, 20, 30), (11, 22, 33), (30, 50, 50), (5, 5, 5)))
    panel = show(EpisodesPanel, study, project)
    choose(panel.measure, "homes")
    assert not panel.jobs.busy
    click(panel, panel.find)
    return panel


def test_episodes_are_listed_mapped_and_saved_in_the_study(episodes):
    assert cells(episodes.table) == [["1. Rise", "2000", "2020", "2", "2.0"]]
    assert legend(episodes) == ["1. Rise, 2000–2020"]
    assert episodes.on_map.isChecked()
    assert episodes.minimumSizeHint().width() < 340
    assert load_study(episodes.open.path).episode_set.settings.measure == "homes"
    places = []
    episodes.open.viewing.places_wanted.connect(places.append)
    click_row(episodes.table, 0)
    assert from_wkb(places[0]).boundingBox().area() == pytest.approx(20_000)


def test_a_wider_gap_joins_more_neighbours_and_can_be_undone(episodes):
    QTest.keyClick(episodes.delta, Qt.Key.Key_PageUp)
    settle(episodes)
    assert (episodes.delta_text.text(), cells(episodes.table)[0][3]) == ("60%", "3")
    assert episodes.open.symbology().swatch_of[1].sum() == 3
    episodes.open.undo()
    assert (episodes.delta_text.text(), cells(episodes.table)[0][3]) == ("50%", "2")
    episodes.hide()
    episodes.open.undo()
    assert episodes.open.viewing.view is View.CLUSTERS


def test_the_layer_is_added_once_and_follows_the_study(episodes, project):
    for _ in range(2):
        click(episodes, episodes.add)
    (layer,) = project.mapLayers().values()
    assert (layer.featureCount(), layer.renderer().type()) == (2, "categorizedSymbol")
    context, year = QgsVectorLayerTemporalContext(), QDateTime(QDate(2012, 1, 1), QTime(0, 0))
    during = layer.temporalProperties().createFilterString(
        context, QgsDateTimeRange(year, year.addYears(1))
    )
    assert [each["period_end"] for each in layer.getFeatures(during)] == [2020]
    click(episodes, episodes.remove)
    assert layer.featureCount() == 0
    assert episodes.find.isVisible()


def test_the_layer_takes_the_dates_of_a_new_run(episodes, project):
    click(episodes, episodes.add)
    (layer,), path = project.mapLayers().values(), episodes.open.path
    study = study_of(counted((1, 1, 1, 2), (1, 1, 1, 2)), earlier=episodes.open.study)
    save_study(study, path)
    DatedLayers(project, path, study.dates, rewritten=True)
    assert [each["period_end"] for each in layer.getFeatures()] == [2030]
    assert "Rise, 2020–2030" in [each.label() for each in layer.renderer().categories()]
    assert layer.temporalProperties().isActive()


def test_episodes_found_while_the_tree_is_rebuilt_are_kept(episodes):
    episode_set = episodes.result()
    click(episodes, episodes.remove)
    episodes.open.retune(TreeSettings(linkage="single"))
    episodes.open.change(replace(episodes.open.study, episode_set=episode_set))
    settle(episodes)
    assert episodes.result() is episode_set


def test_lines_that_run_into_each_other_are_no_neighbours_if_direction_counts(
    show, project, tmp_path
):
    rows = [("LineString(0 0, 500 0)", 50, 30), ("LineString(1000 0, 500 0)", 55, 35)]
    layer = layer_of("speeds", "LineString", rows, ["a:double", "b:double"])
    uses = [use(layer, Role.SERIES, y, value_field=f) for y, f in ((2000, "a"), (2010, "b"))]
    panel = show(EpisodesPanel, study_of(uses, tree=TreeSettings(measures=("value",))), project)
    click(panel, panel.find)
    assert cells(panel.table) == [["1. Fall", "2000", "2010", "2", "1.0"]]
    with answering(tmp_path / "episodes"):
        click(panel, panel.save)
        wait_until(lambda: not panel.exports.busy)
    sheet = openpyxl.load_workbook(tmp_path / "episodes.xlsx").active
    assert list(sheet.values)[1] == (1, "Fall", 2000, 2010, 2, 1000)
    QTest.keyClick(panel.directed, Qt.Key.Key_Space)
    settle(panel)
    assert cells(panel.table) == []
    assert "no neighbours" in panel.summary.text()


@pytest.fixture
def other():
    return all_ground(strips("C9>C9", "C9>C9", "C9>C3"), clusters=2)


@pytest.fixture
def reuse(show):
    return show(ReusePanel, all_ground(strips("C9>C3", "C1>C1")))


def test_another_studys_clusters_are_mapped_and_compared(reuse, other, tmp_path):
    save_study(other, tmp_path / "<b>Rodez.gpkg")
    with answering(tmp_path / "<b>Rodez.gpkg"):
        click(reuse, reuse.choose)
    assert reuse.summary.text() == "50% of the pieces here fit a cluster of “<b>Rodez”."
    swatches = reuse.open.symbology().overlays["pieces"].swatches
    names = [*(c.name for c in other.clusters), "Unlike any known history"]
    assert [swatch.label for swatch in swatches] == names
    (chart,) = reuse.chart.charts
    written = [each.text for each in chart.lay_out(350, reuse.fontMetrics()).texts]
    assert [text for text in written if "%" in text] == ["0%", "67%", "50%", "33%", "50%", "0%"]
    click(reuse, reuse.on_map)
    assert reuse.open.viewing.view is View.CLUSTERS


def test_a_file_that_is_no_study_is_refused(reuse, tmp_path):
    (tmp_path / "roads.gpkg").write_text("roads")
    with answering(tmp_path / "roads.gpkg"):
        click(reuse, reuse.choose)
    assert ["roads.gpkg" in error.cause for error in reuse.errors] == [True]
    assert reuse.result() is None


def test_clusters_reused_while_a_correction_is_on_its_way_follow_it(reuse, other):
    study = reuse.open.study
    row = study.classes.codes[0].index("C1")
    reuse.open.correct([(0, row), (1, row)], "C9")
    reuse.open.change(with_reuse(study, other))
    reuse.show_on_map()
    settle(reuse)
    assert reused_codes(reuse.open.study) == {"C9>C3": "E.2", "C9>C9": "E.1"}
    reuse.show_on_map()
    assert sorted(reuse.open.symbology().overlays["pieces"].swatch_of[0]) == [0, 1]
