from dataclasses import replace
from pathlib import Path

import pytest
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QComboBox, QLabel, QMessageBox, QScrollArea

from support.layers import box, layer_of
from support.panel import LEFT, Planner
from support.pmml import document, model, split
from support.projects import malta_layers, wait_until
from support.rasters import raster
from urban_fabric.core.blocks.measuring.measures import MEASURES
from urban_fabric.core.classes.dissimilarity import TABLE_2
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.formats.pmml import read_model
from urban_fabric.core.formats.year_names import this_year
from urban_fabric.core.inputs.choices import Undated
from urban_fabric.core.inputs.snapshot import take_snapshot
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.store import load_study
from urban_fabric.core.study.settings import Settings, TreeSettings, Weighting
from urban_fabric.ui.dock.setup.kinds import KindsDialog
from urban_fabric.ui.dock.setup.table import DATE, ROLE
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.sample import load_sample


def choose(combo, text):
    assert combo.isVisible()
    combo.setCurrentIndex(0)
    for _ in range(combo.findText(text)):
        QTest.keyClick(combo, Qt.Key.Key_Down)
    assert combo.currentText() == text


def choose_file(choice, path):
    choice.setFilePath(str(path))
    wait_until(lambda: not choice.jobs.busy)


def answer(button):
    QTimer.singleShot(0, lambda: QApplication.activeModalWidget().button(button).click())


@pytest.fixture
def advanced(planner):
    assert not planner.panel.advanced.gap.isVisible()
    planner.panel.advanced.setCollapsed(False)
    return planner.panel.advanced


def test_the_panels_defaults_are_the_pipelines(planner):
    settings, _ = planner.run()
    assert replace(settings, blocks=replace(settings.blocks, layers=(), dates=())) == Settings()


def test_timing_and_measures_are_choices_of_what_to_compare(planner):
    compare = planner.panel.compare
    choose(compare.kind, "What changed, and when")
    assert planner.run()[0].tree == TreeSettings(timing=4)
    choose(compare.kind, "Measures")
    assert not compare.timing.isVisible()
    compare.measures.toggleItemCheckState(1)
    assert planner.run()[0].tree == TreeSettings(measures=("density", "buildings"))
    compare.measures.deselectAllOptions()
    assert "No measure is chosen" in planner.notice


def test_typed_dates_that_leave_a_layer_out_say_so(planner):
    planner.project.addMapLayer(layer_of("buildings 1976", "Polygon", []))
    planner.wait()
    planner.type(planner.panel.dates, "1956, 2008")
    assert "“buildings 1976” is left out" in planner.notice
    planner.type(planner.panel.dates, "1956, 1999")
    assert "buildings of 1999" in planner.notice
    planner.type(planner.panel.dates, "")
    assert planner.panel.dates.text() == "1956, 1976, 2008"


def test_advanced_settings_reach_the_run(planner, advanced):
    assert not advanced.undated.isVisible()
    planner.pick("buildings 1956", DATE, "Start date from a field", "when")
    planner.type(planner.panel.dates, "1956, 2008")
    choose(advanced.undated, "Always there")
    choose(advanced.paths, "Every chain of linked blocks")
    choose(advanced.leave_out, "Footpaths, steps and cycle paths")
    planner.type(advanced.gap.lineEdit(), "2")
    planner.type(advanced.tolerance.lineEdit(), "15")
    advanced.tunnels.setExpression("HIGHWAY = 'subway'")
    QTest.keyClick(advanced.selected_area, Qt.Key.Key_Space)
    settings, _ = planner.run()
    rail, roads, *_, area = settings.blocks.layers
    assert (settings.blocks.gap, settings.blocks.undated) == (2, Undated.ALWAYS)
    assert (settings.tolerance, settings.tree.paths) == (15, PathRule.ALL_PATHS)
    assert ("footway" in roads.leave_out, roads.tunnels) == (True, "HIGHWAY = 'subway'")
    assert (rail.leave_out, rail.tunnels, area.selected_only) == ("", "", True)


@pytest.mark.parametrize(
    ("text", "cause"), [("highway = ", "cannot be read"), ("kind = 'a'", "has the fields of")]
)
def test_a_wrong_expression_stops_the_run(planner, advanced, text, cause):
    choose(advanced.leave_out, "By an expression")
    advanced.expression.setExpression(text)
    assert cause in planner.notice
    assert not planner.panel.run_button.isEnabled()


def test_a_models_fields_are_matched_to_measures(planner, advanced, tmp_path):
    (tmp_path / "m.pmml").write_text(document(model("TreeModel", split("x", 0.2))))
    choose(advanced.model.rules, "A model of my own")
    choose_file(advanced.model.file, tmp_path / "m.pmml")
    assert "field “x” has no measure" in planner.notice
    QApplication.processEvents()
    choose(advanced.model.matches.findChild(QComboBox), MEASURES["density"])
    settings, _ = planner.run()
    assert (settings.model, settings.model_fields) == (str(tmp_path / "m.pmml"), {"x": "density"})


def test_a_dissimilarity_file_is_read_or_refused_before_the_run(planner, advanced, tmp_path):
    choose_file(advanced.dissimilarity, tmp_path / "absent.csv")
    assert "absent.csv" in planner.notice
    assert not planner.panel.run_button.isEnabled()
    (tmp_path / "d.csv").write_text(",C3,C9\nC3,0,7\nC9,7,0\n")
    choose_file(advanced.dissimilarity, tmp_path / "d.csv")
    assert planner.run()[0].tree.dissimilarity.values == ((0, 7), (7, 0))
    (tmp_path / "d.csv").write_text(",C3,C9\nC3,0,8\nC9,8,0\n")
    wait_until(lambda: (table := advanced.dissimilarity.content) and table.values[0][1] == 8)


def test_the_default_file_is_a_new_one_until_it_is_this_studys(planner, tmp_path):
    (tmp_path / "Study 1956-2008.gpkg").touch()
    _, path = planner.run()
    assert path == str(tmp_path / "Study 1956-2008 (2).gpkg")
    Path(path).touch()
    assert planner.run()[1] == path
    assert "Run updates" in planner.notice
    planner.project.removeAllMapLayers()
    planner.project.addMapLayers(
        [layer_of(f"blocks {year}", "Polygon", [], ["class:string"]) for year in (1956, 2008)]
    )
    planner.wait()
    assert planner.run()[1] == str(tmp_path / "Study 1956-2008 (3).gpkg")


def test_another_file_is_replaced_only_with_consent(planner, tmp_path):
    (tmp_path / "other.gpkg").touch()
    planner.type(planner.panel.output.name, "other")
    assert "“other.gpkg” already exists" in planner.notice
    answer(QMessageBox.StandardButton.No)
    QTest.mouseClick(planner.panel.run_button, LEFT)
    assert planner.runs == []
    answer(QMessageBox.StandardButton.Yes)
    assert planner.run()[1] == str(tmp_path / "other.gpkg")


def test_a_studys_settings_come_back_unchanged_in_another_project(
    planner, advanced, planner_with, tmp_path
):
    planner.pick("rail", ROLE, "Not used")
    planner.pick("buildings 1956", DATE, "Start date from a field", "when")
    planner.type(planner.panel.dates, "1900, 2008")
    choose(advanced.leave_out, "Service ways and tracks")
    settings, _ = planner.run()
    tree = TreeSettings(
        PathRule.ALL_PATHS, TABLE_2, 1.5, (), None, "single", Weighting.HECTARES, True, True
    )
    settings = replace(settings, tolerance=12.5, tree=tree)

    other = planner_with(*(layer.clone() for layer in planner.project.mapLayers().values()))
    (tmp_path / "saved.gpkg").touch()
    other.panel.show_settings(settings, str(tmp_path / "saved.gpkg"))
    again, path = other.run()
    ids = {layer.name(): key for key, layer in other.project.mapLayers().items()}
    layers = {replace(choice, layer_id=ids[choice.name]) for choice in settings.blocks.layers}
    assert set(again.blocks.layers) == layers
    assert replace(again, blocks=replace(again.blocks, layers=settings.blocks.layers)) == settings
    assert path == str(tmp_path / "saved.gpkg")

    other.panel.advanced.setCollapsed(False)
    QTest.keyClick(other.panel.advanced.default_table, Qt.Key.Key_Space)
    assert other.run()[0].tree.dissimilarity is None


def test_a_tree_changed_in_place_is_kept_beside_the_users_pending_changes(planner, advanced):
    _, path = planner.run()
    planner.pick("rail", ROLE, "Not used")
    choose(advanced.paths, "Every chain of linked blocks")
    tree = TreeSettings(dissimilarity=TABLE_2, timing=2, linkage="single", only_changed=True)
    planner.panel.follow_study(Settings(tree=tree), Path(path))
    planner.panel.follow_study(Settings(), Path(path).with_name("another.gpkg"))
    assert planner.run()[0].tree == replace(tree, paths=PathRule.ALL_PATHS)
    assert planner.table["rail"] == ("Not used",)


def test_a_studys_missing_layers_are_named(planner):
    settings, path = planner.run()
    planner.project.removeMapLayer(planner.project.mapLayersByName("rail")[0])
    planner.project.mapLayersByName("roads")[0].setName("renamed")
    planner.panel.show_settings(settings, path)
    assert planner.table["renamed"] == ("Roads, rail", "All dates")
    assert "not here: rail." in planner.notice


def test_a_study_of_other_layers_leaves_the_table_alone(planner, planner_with):
    other = planner_with(layer_of("voies", "LineString", []))
    other.panel.show_settings(*planner.run())
    assert other.table == {"voies": ("Roads, rail", "All dates")}
    assert "not here: buildings 1956" in other.notice


def test_a_detached_panel_no_longer_follows_the_project(tmp_path):
    planner = Planner([layer_of("roads", "LineString", [])], tmp_path)
    detach(planner.panel)
    planner.project.addMapLayer(layer_of("lake", "Polygon", [box(0, 0, 1, 1)]))
    planner.project.mapLayersByName("roads")[0].setSubsetString("1 = 1")
    assert planner.panel.proposal.is_settled
    assert "lake" not in planner.table
    planner.panel.close()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_nothing_is_clipped_in_a_narrow_dock(planner_with, shared_data, language):
    with writing_in(language):
        panel = planner_with(*malta_layers(shared_data)).panel
        panel.advanced.setCollapsed(False)
        QApplication.processEvents()
    assert (panel.width(), panel.height()) == (380, 520)
    assert not panel.findChild(QScrollArea).horizontalScrollBar().isVisible()
    labels = [x for x in panel.findChildren(QLabel) if x.isVisible() and not x.wordWrap()]
    assert [x.text() for x in labels if x.width() < x.sizeHint().width()] == []


def test_what_the_panel_asks_for_runs_and_can_be_run_again(planner_with):
    planner = planner_with()
    load_sample(planner.project)
    planner.wait()

    def study():
        settings, path = planner.run()
        context, layers = planner.project.transformContext(), planner.project.mapLayers()
        snapshots = [take_snapshot(layers[c.layer_id], c, context) for c in settings.blocks.layers]
        return make_study(snapshots, settings, path, SILENT), path

    first, path = study()
    planner.panel.show_settings(load_study(path).settings, path)
    choose(planner.panel.compare.kind, "Measures")
    planner.panel.compare.measures.selectAllOptions()
    second, again = study()
    assert again == path
    known = {
        name
        for name, values in first.blocks.surveys[-1].measures.items()
        if (values == values).any()
    }
    assert set(second.settings.tree.measures) == {*known, "open_space"}


def dated_houses(*fields, more=()):
    rows = [
        (box(20 * n, 0, 20 * n + 10, 10), 1960 + 5 * n, *(get(n) for get in more))
        for n in range(12)
    ]
    return layer_of("houses", "Polygon", rows, ["year_built:integer", *fields])


def test_buildings_alone_are_counted_at_each_date_and_can_be_run(planner_with):
    planner = planner_with(dated_houses())
    planner.type(planner.panel.dates, "1959, 1960, 2015")
    assert "Buildings: 0 in 1959, 1 in 1960, 12 in 2015." in planner.panel.outlook.text()
    assert len(planner.run()[0].blocks.layers) == 1


def test_old_buildings_beside_a_recent_survey_raise_no_doubt_about_its_date(planner_with):
    rows = [box(0, 50, 10, 60), box(20, 50, 30, 60)]
    early = layer_of("buildings 2000", "Polygon", rows[:1])
    planner = planner_with(dated_houses(), early, layer_of("buildings 2020", "Polygon", rows))
    planner.type(planner.panel.dates, "2000, 2020")
    assert len(planner.run()[0].blocks.layers) == 3
    assert "nothing built after" not in planner.notice


def test_a_period_is_one_click_and_a_date_beyond_the_data_is_pointed_out(planner_with):
    planner = planner_with(dated_houses())
    french, latest, proposed = planner.panel.dates_choice.periods.menu().actions()
    french.trigger()
    assert planner.run()[0].blocks.dates == (2010, 2020)
    assert "nothing built after 2015, so 2020" in planner.notice
    latest.trigger()
    assert planner.run()[0].blocks.dates == (this_year() - 11, this_year() - 1)
    proposed.trigger()
    assert planner.run()[0].blocks.dates[-1] == 2015


def test_an_end_field_that_empties_the_town_is_dropped_in_one_click(planner_with):
    planner = planner_with(dated_houses("done:integer", more=[lambda n: 1961 + 5 * n]))
    planner.pick("houses", DATE, "End date from a field", "done")
    assert "“done” is probably no date of demolition" in planner.notice
    QTest.mouseClick(planner.panel.notice.mend, LEFT)
    assert planner.run()[0].blocks.layers[0].end_field == ""
    assert not planner.panel.notice.mend.isVisible()


def test_a_fields_values_are_matched_to_kinds_of_building(planner_with):
    planner = planner_with(dated_houses("cat:string", more=[lambda n: "W" if n % 4 else "F"]))
    assert "from shape alone for 100%" in planner.panel.outlook.text()
    planner.panel.outlook.linkActivated.emit("#")
    dialog = planner.panel.findChild(KindsDialog)
    choose(dialog.field, "cat")
    dialog.values.cellWidget(0, 2).setCurrentText("Flats")
    dialog.accept()
    assert "from the data for 75%" in planner.panel.outlook.text()
    (choice,) = planner.run()[0].blocks.layers
    assert (choice.kind_field, choice.kind_values) == ("cat", (("W", "flats"),))


def test_the_edge_and_the_rules_reach_the_run_and_come_back(planner, advanced):
    planner.type(advanced.clearance.lineEdit(), "20")
    planner.type(advanced.open_width.lineEdit(), "60")
    QTest.keyClick(advanced.edge, Qt.Key.Key_Space)
    assert not advanced.clearance.isVisible()
    choose(advanced.model.rules, "GeOpenSim’s rules")
    settings, path = planner.run()
    blocks = settings.blocks
    assert (blocks.built_up_edge, blocks.clearance, blocks.open_width) == (False, 20, 60)
    assert read_model(settings.model).name == "GeOpenSim"
    elsewhere = "C:\\plugins\\urban_fabric\\resources\\models\\geopensim.pmml"
    planner.panel.show_settings(replace(settings, model=elsewhere), path)
    assert planner.run()[0] == settings


def test_the_model_that_a_study_names_is_read_only_once_it_is_chosen(planner, advanced, tmp_path):
    file = tmp_path / "theirs.pmml"
    file.write_text(document(model("TreeModel", split("x", 0.2))))
    settings, path = planner.run()
    planner.panel.show_settings(
        replace(settings, model=str(file), model_fields={"x": "area"}), path
    )
    assert not (advanced.model.file.jobs.busy or advanced.model.file.content)
    assert "“theirs.pmml”" in planner.notice
    assert not planner.panel.run_button.isEnabled()
    choose_file(advanced.model.file, file)
    planner.panel.show_settings(*planner.run())
    assert planner.run()[0].model_fields == {"x": "area"}


def test_a_study_of_format_1_is_run_again_with_the_new_defaults(planner):
    settings, path = planner.run()
    tree = TreeSettings(weighting=Weighting.PATHS, only_changed=False)
    old = replace(settings, tree=tree, from_format_1=True)
    planner.panel.show_settings(old, path)
    planner.panel.follow_study(old, Path(path))
    assert planner.run()[0] == settings


def test_a_new_project_starts_from_the_defaults(planner, advanced, tmp_path):
    layers = [layer.clone() for layer in planner.project.mapLayers().values()]
    planner.type(advanced.tolerance.lineEdit(), "15")
    planner.type(planner.panel.dates, "1956, 2008")
    choose(planner.panel.compare.kind, "Measures")
    planner.run()
    planner.type(planner.panel.output.name, "mine")
    planner.project.clear()
    planner.project.setPresetHomePath(str(tmp_path))
    planner.project.addMapLayers(layers)
    planner.wait()
    settings, path = planner.run()
    assert replace(settings, blocks=replace(settings.blocks, layers=(), dates=())) == Settings()
    assert Path(path).name == "Study 1956-2008.gpkg"


def test_with_no_usable_layer_the_panel_says_why_and_where_to_find_data(planner_with):
    planner = planner_with(
        layer_of("<b>trees", "Point", ["Point(0 0)"]),
        layer_of("contours", "LineString", ["LineString(0 0, 9 9)"]),
    )
    text = planner.panel.needs.text()
    assert planner.panel.needs.isVisible()
    for part in ("&lt;b&gt;trees", "no lines, polygons or cells", "a theme that", "BD TOPO"):
        assert part in text


def test_rasters_are_proposed_and_need_no_tolerance(planner_with, tmp_path):
    maps = [raster(tmp_path / f"cover_{year}.tif", [[1, 2]]) for year in (2000, 2020)]
    planner = planner_with(*maps)
    planner.panel.advanced.setCollapsed(False)
    assert planner.table["cover_2000"] == ("Land use", "2000", "band 1")
    assert not planner.panel.advanced.tolerance.isVisible()
    assert planner.run()[0].blocks.dates == (2000, 2020)
