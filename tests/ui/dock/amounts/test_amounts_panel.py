"""The amounts page and the table exports, as a planner uses them."""

import openpyxl
import pytest
from qgis.core import QgsProject
from qgis.PyQt import sip
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QAbstractItemModelTester, QTest
from qgis.PyQt.QtWidgets import QMenu

from support.figures import answering, cells, choose, click_heading
from support.layers import box, layer_of
from support.projects import wait_until
from support.pruner import choose_in
from support.studies import opened, published_study, sample_study, strips, study_of
from support.zones import bands_over
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.i18n import hectares, number
from urban_fabric.core.results.amounts import count_amounts
from urban_fabric.core.results.land_take_totals import count_land_take
from urban_fabric.ui.dock.amounts.export import add_table_actions
from urban_fabric.ui.dock.amounts.panel import AmountsPanel
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.task import Jobs


@pytest.fixture
def panel_of(tmp_path):
    panels = []

    def show(study):
        study = opened(study, tmp_path)
        panel = AmountsPanel(study)
        panel.study, panel.errors = study, []
        study.failed.connect(panel.errors.append)
        panels.append(panel)
        panel.resize(380, 450)
        panel.show()
        return settled(panel)

    yield show
    for panel in panels:
        detach(panel)
        panel.study.close()
        sip.delete(panel)
    QgsProject.instance().clear()


@pytest.fixture
def panel(panel_of):
    return panel_of(study_of(strips("C9>C9>C9", "C9>C3>C3", "C9>C3>C1", "C9>C9>C3")))


def settled(panel):
    wait_until(lambda: not panel.busy)
    return panel


def pick_zones(panel, layer):
    QgsProject.instance().addMapLayer(layer)
    assert panel.zones.layers.currentText() == "None: the whole study"
    choose(panel.zones.layers, layer.name())
    settled(panel)
    return layer


def test_land_take_comes_first_with_its_buildings(panel_of):
    panel, take = panel_of(sample_study()), count_land_take(sample_study())
    parts = take.taken, take.infill, take.extension, take.outlying, take.released
    assert cells(panel.table)[0] == ["Whole study", *(number(part[0, -1], 1) for part in parts)]
    assert hectares(take.taken[0, -1]) in panel.summary.text()
    assert not panel.note.isVisible()
    choose(panel.view, "Buildings added")
    new, denser = (int(cell.replace(",", "")) for cell in cells(panel.table)[0][1:])
    assert new + denser == count_amounts(sample_study()).added.count[0, -1]
    assert new > denser > 0


def test_hectares_of_whole_blocks_are_not_called_land_take(panel_of):
    assert panel_of(published_study()).note.isVisible()


def test_ticking_the_built_up_classes_gives_land_take(panel_of):
    panel = panel_of(study_of(strips("town>town", "field>town", "field>field")))
    assert "changed class" in panel.summary.text()
    choose_in(panel.artificial.menu(), "town")
    wait_until(lambda: "building took 1.0" in panel.summary.text())
    assert panel.view.currentText() == "Land take"


def test_the_whole_study_is_shown_period_by_period(panel):
    choose(panel.view, "Change by period")
    assert cells(panel.table) == [
        ["Whole study", "3.0", "75%"],
        ["2000–2010", "2.0", "50%"],
        ["2010–2020", "2.0", "50%"],
    ]
    assert panel.minimumSizeHint().width() < 300


def test_zones_are_named_by_the_likeliest_field_and_sorted_by_a_click(panel):
    QAbstractItemModelTester(panel.table.model(), panel)
    pick_zones(panel, bands_over(panel.study.study, "<b>A", "B"))
    assert panel.study.zones.names == ("<b>A", "B")
    assert [row[:2] for row in cells(panel.table)[3:]] == [["<b>A", "1.0"], ["B", "2.0"]]
    assert "&lt;b&gt;" in panel.table.model().index(1, 0).data(Qt.ItemDataRole.ToolTipRole)
    click_heading(panel.table, 1)
    assert [row[0] for row in cells(panel.table)][3:] == ["B", "<b>A"]


def test_zones_follow_their_layer_and_go_with_it(panel):
    QgsProject.instance().addMapLayer(layer_of("Other", "Polygon", [box(0, 0, 50, 50)]))
    layer = pick_zones(panel, bands_over(panel.study.study, "A", "B"))
    layer.startEditing()
    layer.changeAttributeValue(1, 1, "C")
    assert settled(panel).study.zones.names == ("B", "C")
    layer.commitChanges()
    layer.setSubsetString("name = 'B'")
    assert cells(settled(panel).table)[-1][0] == "Outside the zones"
    QgsProject.instance().removeMapLayer(layer)
    assert settled(panel).study.zones is None
    assert panel.zones.layers.currentLayer() is None
    assert len(cells(panel.table)) == 3


def test_zones_of_another_place_are_refused_and_the_whole_study_stays(panel):
    pick_zones(panel, layer_of("Far", "Polygon", [box(9000, 0, 9100, 50)]))
    assert ["Far" in error.cause for error in panel.errors] == [True]
    assert panel.table.isEnabled()


def test_clusters_follow_a_cut_made_while_the_page_was_hidden(panel):
    choose(panel.view, "Hectares by cluster")
    panel.hide()
    panel.study.prune(cut_into(panel.study.study.tree, 2))
    assert not panel.busy
    panel.show()
    clusters = panel.study.study.clusters
    expected = [[each.name, number(each.hectares, 1)] for each in clusters]
    assert [row[:2] for row in cells(settled(panel).table)[1:-1]] == expected


def test_buildings_are_counted_and_saved(panel_of, tmp_path):
    panel = panel_of(sample_study())
    pick_zones(panel, bands_over(sample_study(), "A", "B"))
    removed = count_amounts(sample_study()).removed
    choose(panel.view, "Buildings removed")
    assert cells(panel.table)[0][1:3] == [
        number(removed.count[0, -1]),
        number(removed.footprint[0, -1]),
    ]
    with answering(tmp_path / "figures"):
        QTest.mouseClick(panel.save, Qt.MouseButton.LeftButton)
    wait_until(lambda: not panel.exports.busy)
    sheet = openpyxl.load_workbook(tmp_path / "figures.xlsx")["Amounts"]
    assert {cell.value for cell in sheet["A"]} == {"Zone", "Whole study", "A", "B"}


def test_every_entry_of_the_menu_writes_one_file(panel, tmp_path):
    menu, jobs, written = QMenu(panel), Jobs(panel), []
    add_table_actions(menu, panel.study, jobs, written.append)
    actions = [a for m in (menu, *menu.findChildren(QMenu)) for a in m.actions() if not a.menu()]
    for index, action in enumerate(actions):
        with answering(tmp_path / f"export{index}"):
            action.trigger()
        wait_until(lambda: not jobs.busy)
    assert sorted(written) == sorted(tmp_path.glob("export*"))
    assert [path.suffix for path in written] == [
        ".xlsx",
        *[".csv"] * 7,
        ".gpkg",
        ".graphml",
        ".csv",
    ]
