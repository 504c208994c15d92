import threading

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QLineEdit

from support.layers import box, layer_of
from support.panel import LEFT
from support.projects import lausanne_layers, malta_layers, olemps_layers
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.inputs.proposal import sampling
from urban_fabric.core.sample import DATES
from urban_fabric.ui.dock.setup.table import DATE, FIELD, NAME, ROLE
from urban_fabric.ui.sample import load_sample


def said(settings, *names):
    return [tuple(getattr(choice, name) for name in names) for choice in settings.blocks.layers]


def type_in_cell(planner, text):
    planner.type(planner.panel.table.findChildren(QLineEdit)[-1], text)


def test_an_empty_project_offers_the_sample_which_needs_no_change(planner_with):
    planner = planner_with()
    planner.panel.sample_requested.connect(lambda: load_sample(planner.project))
    assert not planner.panel.run_button.isVisible()
    QTest.mouseClick(planner.panel.sample_button, LEFT)
    planner.wait()
    settings, _ = planner.run()
    assert settings.blocks.dates == DATES
    assert set(said(settings, "credit")) == {("Synthetic data",)}
    assert said(settings, "role", "date") == [
        (Role.NETWORK, None),
        *((Role.NETWORK, date) for date in DATES),
        (Role.WATER, None),
        (Role.BUILDINGS, None),
        *((Role.BUILDINGS, date) for date in DATES),
        (Role.AREA, None),
    ]


def test_the_sample_needs_no_change_in_french(planner_with):
    with writing_in("fr"):
        planner = planner_with()
        load_sample(planner.project)
        planner.wait()
        assert len(planner.run()[0].blocks.layers) == 16
        assert planner.table["Voie ferrée"] == ("Routes, rail", "Toutes")


def test_the_sample_and_the_users_layers_never_mix(planner):
    planner.pick("rail", ROLE, "Not used")
    own = planner.run()
    load_sample(planner.project)
    planner.wait()
    settings, path = planner.run()
    assert (len(settings.blocks.layers), planner.table["roads"]) == (16, ("Not used",))
    planner.panel.show_settings(settings, path)
    planner.project.addMapLayer(layer_of("river", "LineString", []))
    planner.wait()
    assert said(planner.run()[0], "name") == [
        said(own[0], "name")[0],
        ("river",),
        *said(own[0], "name")[1:],
    ]


def test_olemps_needs_at_most_its_dates(planner_with, shared_data):
    planner = planner_with(*olemps_layers(shared_data))
    assert len(planner.run()[0].blocks.dates) == 7
    planner.type(planner.panel.dates, "1956 1966, 1976, 1989, 2008, 2002")
    settings, _ = planner.run()
    assert settings.blocks.dates == DATES
    assert said(settings, "name", "start_field")[3] == ("BATIMENT", "DATE_APP")


def test_malta_needs_no_change(planner_with, shared_data):
    settings, _ = planner_with(*malta_layers(shared_data)).run()
    assert said(settings, "date", "class_field") == [
        (2006, "CODE_06"),
        (2012, "CODE_12"),
        (2018, "code_18"),
        (2024, "code_24"),
    ]


def test_lausannes_doubtful_year_is_mended_in_one_pick(planner_with, shared_data):
    planner = planner_with(*lausanne_layers(shared_data))
    assert "its name holds 2025, 1974" in planner.notice
    planner.pick(list(planner.table)[2], DATE, "1974")
    assert "2025" not in planner.notice
    assert planner.run()[0].blocks.dates == (1875, 1928, 1974)


def test_the_table_follows_the_project_and_keeps_the_users_changes(planner):
    project = planner.project
    planner.pick("rail", ROLE, "Rivers, canals or lakes")
    project.addMapLayer(layer_of("buildings 1976", "Polygon", [box(1, 1, 2, 2)]))
    project.mapLayersByName("buildings 2008")[0].setName("buildings 2002")
    project.mapLayersByName("rail")[0].setName("railway")
    project.removeMapLayer(project.mapLayersByName("town")[0])
    planner.wait()
    assert planner.table == {
        "railway": ("Water", "All dates"),
        "roads": ("Roads, rail", "All dates"),
        **{f"buildings {year}": ("Buildings", str(year)) for year in (1956, 1976, 2002)},
    }
    assert planner.panel.dates.text() == "1956, 1976, 2002"
    QTest.mouseClick(planner.panel.reset_button, LEFT)
    assert planner.table["railway"][0] == "Roads, rail"
    project.clear()
    planner.wait()
    assert planner.panel.sample_button.isVisible()


def test_layers_of_a_study_are_not_listed(planner):
    blocks = layer_of("blocks_1956", "Polygon", [(box(0, 0, 9, 9), "C1")], ["class:string"])
    blocks.setCustomProperty("urban_fabric/study", "study.gpkg")
    planner.project.addMapLayer(blocks)
    planner.wait()
    assert "blocks_1956" not in planner.table


def test_rows_are_never_read_on_the_gui_thread(planner_with, monkeypatch):
    threads, spread = [], sampling._spread

    def watched(*arguments):
        threads.append(threading.current_thread())
        return spread(*arguments)

    monkeypatch.setattr(sampling, "_spread", watched)
    assert planner_with(layer_of("town", "Polygon", [box(0, 0, 9, 9)])).table["town"][0] == (
        "Study area"
    )
    assert len(threads) == 1
    assert threads[0] is not threading.main_thread()


def test_a_year_can_be_typed_and_a_slip_is_explained(planner):
    planner.pick("buildings 2008", DATE, "Type a year…")
    type_in_cell(planner, "89")
    assert "“89” is not a year" in planner.notice
    planner.pick("buildings 2008", DATE, "Type a year…")
    type_in_cell(planner, "1989")
    assert planner.run()[0].blocks.dates == (1956, 1989)


def test_any_field_can_date_a_layer_and_gives_dates_to_study(planner):
    planner.pick("buildings 2008", ROLE, "Not used")
    planner.pick("buildings 1956", DATE, "Start date from a field", "when")
    assert planner.table["buildings 1956"] == ("Buildings", "when")
    assert not planner.panel.run_button.isEnabled()
    assert "list at least two years" in planner.notice
    planner.type(planner.panel.dates, "1890, 1910")
    assert (None, "when") in said(planner.run()[0], "date", "start_field")


def test_a_role_goes_to_all_the_selected_rows(planner):
    planner.click("rail", NAME)
    planner.click("roads", NAME, Qt.KeyboardModifier.ControlModifier)
    planner.pick("roads", ROLE, "Not used")
    assert planner.table["rail"] == planner.table["roads"] == ("Not used",)
    assert {role for (role,) in said(planner.run()[0], "role")} == {Role.BUILDINGS, Role.AREA}


def test_the_keyboard_opens_a_cells_menu(planner):
    planner.click("rail", NAME)
    QTest.keyClick(planner.panel.table, Qt.Key.Key_Right)
    QTest.keyClick(planner.panel.table, Qt.Key.Key_Space)
    planner.pick_in_menu("Not used")
    assert planner.table["rail"] == ("Not used",)


def test_a_new_study_area_replaces_the_old(planner):
    planner.pick("buildings 2008", ROLE, "Study area")
    assert planner.table["town"] == ("Not used",)


def test_columns_with_no_year_are_given_their_dates(planner_with):
    table = layer_of("map", "Polygon", [(box(0, 0, 9, 9), "a", "b")], ["was:string", "is:string"])
    planner = planner_with(table)
    planner.pick("map", ROLE, "Land use, land cover or blocks with a class")
    planner.pick("map", FIELD, "was")
    planner.pick("map", FIELD, "One field for each date", "is")
    assert "“map” has no date" in planner.notice
    planner.pick("map", DATE, "Type the years…")
    type_in_cell(planner, "1950, 2000")
    assert said(planner.run()[0], "date", "class_field") == [(1950, "was"), (2000, "is")]


def test_two_classed_layers_of_one_date_are_named(planner_with):
    planner = planner_with(
        *(layer_of(f"{name} 1956", "Polygon", [], ["class:string"]) for name in ("old", "new"))
    )
    assert "“new 1956” and “old 1956” are both of 1956" in planner.notice


def test_series_are_compared_on_their_values(planner_with):
    fields = ["pop_1990:integer", "pop_1999:integer"]
    planner = planner_with(layer_of("districts", "Polygon", [(box(0, 0, 9, 9), 1, 2)], fields))
    settings, _ = planner.run()
    assert said(settings, "date", "value_field") == [(1990, "pop_1990"), (1999, "pop_1999")]
    assert settings.tree.measures == ("value",)
    assert not planner.panel.compare.kind.isVisible()
