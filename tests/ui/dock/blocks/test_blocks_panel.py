"""Clicking through a block's lineage, corrections and the data check."""

from dataclasses import replace

import numpy as np
import pytest
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtTest import QTest

from support.charts import (
    click,
    click_row,
    divided_study,
    find_mark,
    heard,
    long_series_study,
    rest,
    show,
    titled,
    words,
)
from support.studies import opened, sample_study, strips, study_of
from urban_fabric.core.classes.building_kinds import BuildingKind
from urban_fabric.core.store import load_study
from urban_fabric.core.study.classification import Correction
from urban_fabric.core.study.data_check import check_lines
from urban_fabric.ui.dock.blocks.check import CheckPanel
from urban_fabric.ui.dock.blocks.panel import BlocksPanel
from urban_fabric.ui.lifetime import detach


@pytest.fixture
def panel_of(tmp_path):
    made = []

    def make(study, kind=BlocksPanel):
        study = opened(study, tmp_path)
        made.extend([heard(study.failed), show(kind(study))])
        return made[1]

    yield make
    failures, panel = made
    detach(panel)
    panel.close()
    panel.open.close()
    assert failures == []


def pick(panel, survey, code):
    panel.open.viewing.pick((survey, panel.open.study.classes.codes[survey].index(code)))
    QTest.qWait(1)


def correct(panel, code):
    panel.bar.classes.setCurrentIndex(panel.bar.classes.findData(code))
    click(panel.bar.correct_button)
    rest(panel)


def corrected(panel):
    return [(c.date, c.code) for c in panel.open.study.classes.corrections]


def rows(view):
    model = view.model()
    return [[model.index(row, c).data() for c in (0, 1)] for row in range(model.rowCount())]


def open_corrections(panel):
    bar = panel.tabs.tabBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.tabRect(1).center())


def test_with_no_block_the_panel_offers_to_pick_one(panel_of):
    panel = panel_of(sample_study())
    asked = heard(panel.open.viewing.pick_wanted)
    click(panel.pick_button)
    assert asked == [()]
    assert "Pick a block" in panel.charts.message
    assert not panel.bar.correct_button.isEnabled()


def test_a_block_shows_its_lineage_clusters_and_measures(panel_of):
    panel = panel_of(sample_study())
    places, study = heard(panel.open.viewing.places_wanted), panel.open.study
    pick(panel, 5, "C3")
    survey, row = study.blocks.surveys[5], panel.open.viewing.block[1]
    assert panel.heading.text() == f"Block {survey.blocks[row]} in {survey.date}"
    assert [chart.title for chart in panel.charts.charts] == ["Lineage", "Its clusters", "Measures"]
    values = dict(titled(panel.charts.charts, "Measures").values)
    assert values["Number of buildings"] == str(int(survey.measures["buildings"][row]))
    names = [c.name for c in study.clusters if row in study.rows_under(c.node, 5)]
    assert [s.name for s in titled(panel.charts.charts, "Its clusters").swatches] == names
    click(panel.zoom_button)
    assert places == [(study.blocks.outlines[survey.blocks[row]],)]


def test_a_click_in_the_lineage_goes_to_that_block_and_date(panel_of):
    panel = panel_of(divided_study())
    pick(panel, 0, "C9")
    point = find_mark(panel.charts, lambda shape: shape.key and "C3" in shape.tip)
    QTest.mouseClick(panel.charts.viewport(), Qt.MouseButton.LeftButton, pos=point)
    survey, row = panel.open.viewing.block
    assert (panel.open.viewing.survey, survey, panel.open.study.classes.codes[2][row]) == (
        2,
        2,
        "C3",
    )


def test_a_class_is_corrected_at_one_date_and_taken_back(panel_of):
    panel = panel_of(divided_study())
    pick(panel, 1, "C9")
    assert (panel.bar.classes.currentData(), panel.bar.scope.currentText()) == ("C9", "in 2000")
    assert not panel.bar.restore_button.isEnabled()
    correct(panel, "C8")
    assert ("C9", "C8", "C3", "C2") in panel.open.study.histories.sequences
    assert "Corrected, from C9 open land." in words(titled(panel.charts.charts, "Lineage"))
    assert rows(panel.corrections)[0][0] == "2000"
    assert panel.tabs.tabText(1) == "Corrections (1)"
    click(panel.bar.restore_button)
    rest(panel)
    assert corrected(panel) == rows(panel.corrections) == []
    panel.open.undo()
    assert len(rows(panel.corrections)) == 1


def test_all_its_dates_stop_where_the_block_is_split(panel_of):
    panel = panel_of(divided_study())
    pick(panel, 0, "C9")
    QTest.keyClick(panel.bar.scope, Qt.Key.Key_Down)
    correct(panel, "C8")
    assert corrected(panel) == [(1990, "C8"), (2000, "C8")]
    assert all(each.every_date for each in panel.open.study.classes.corrections)


def test_the_last_of_a_click_and_a_selection_is_what_is_corrected(panel_of):
    panel = panel_of(divided_study())
    pick(panel, 0, "C9")
    panel.open.viewing.show_survey(2)
    panel.open.viewing.select((0, 1, 2))
    assert panel.bar.target.currentText() == "3 selected blocks"
    correct(panel, "C4")
    assert corrected(panel) == [(2010, "C4")] * 3
    pick(panel, 3, "C2")
    assert panel.bar.target.currentText() == "This block"
    correct(panel, "C5")
    assert corrected(panel)[3:] == [(2020, "C5")]


def test_a_clicked_building_takes_another_kind_and_its_block_follows(panel_of):
    panel = panel_of(sample_study())
    study, stock = panel.open.study, panel.open.study.blocks.stock
    alone = (study.blocks.surveys[5].measures["buildings"] == 1) & (
        np.array(study.classes.codes[5]) == "C8"
    )
    row = int(alone.argmax())
    panel.open.viewing.pick((5, row), int(stock.housing[5][row].indices[0]))
    assert panel.reason.text().startswith("C8 Business and facilities: 1 business building")
    panel.building.kinds.activated.emit(BuildingKind.FLATS)
    rest(panel)
    assert panel.building.kinds.currentText() == "Flats"
    assert "1 block of flats" in panel.reason.text()
    assert panel.open.study.classes.codes[5][row] != "C8"
    panel.open.undo()
    assert panel.open.study is study


def test_a_block_that_flips_is_shown_with_its_likely_class_ready(panel_of):
    panel = panel_of(study_of(strips("C9>C3>C3", "C3>C2>C3")))
    places = heard(panel.open.viewing.places_wanted)
    assert rows(panel.doubts) == [["2010", "1.0\xa0ha · C3 houses → C2 flats → C3 houses"]]
    panel.open.viewing.select((0, 1))
    click_row(panel.doubts, 0)
    assert (panel.open.viewing.survey, len(places), panel.bar.classes.currentData()) == (1, 1, "C3")
    click(panel.bar.correct_button)
    rest(panel)
    assert (corrected(panel), rows(panel.doubts)) == ([(2010, "C3")], [])


def test_corrections_are_listed_shown_and_removed_even_while_they_wait(panel_of):
    study = divided_study()
    waiting = Correction(1950, -1, study.blocks.outlines[0], "112")
    panel = panel_of(replace(study, classes=replace(study.classes, corrections=(waiting,))))
    places = heard(panel.open.viewing.places_wanted)
    pick(panel, 3, "C2")
    correct(panel, "C3")
    open_corrections(panel)
    assert rows(panel.corrections) == [
        ["1950", "Block not found: 112"],
        ["2020", "C3 houses, in place of C2 flats"],
    ]
    for left in [(2020, "C3")], []:
        click_row(panel.corrections, 0)
        click(panel.remove_button)
        rest(panel)
        panel.open.saver.flush(panel.open.study)
        saved = load_study(panel.open.path).classes.corrections
        assert corrected(panel) == [(c.date, c.code) for c in saved] == left
    assert places[0] == (waiting.outline,)


def test_a_plain_series_has_a_line_and_nothing_to_correct(panel_of):
    panel = panel_of(long_series_study())
    panel.open.viewing.pick((3, 1))
    assert [chart.title for chart in panel.charts.charts] == ["Value", "Its clusters", "Measures"]
    assert not panel.bar.isVisible()


def test_the_data_check_lists_every_line_and_shows_those_with_a_place(panel_of):
    panel = panel_of(sample_study(), CheckPanel)
    places, lines = heard(panel.open.viewing.places_wanted), check_lines(panel.open.study)
    items = map(panel.list.item, range(panel.list.count()))
    listed = [item for item in items if not item.font().bold()]
    assert [item.text() for item in listed] == [line.text for line in lines]
    for item, line in zip(listed, lines):
        click_row(panel.list, panel.list.row(item))
        if line.places and line.date:
            assert panel.open.study.dates[panel.open.viewing.survey] == line.date
    assert places == [(line.places,) for line in lines if line.places] != []


def test_the_list_of_classes_is_wide_enough_for_their_names(panel_of):
    classes = panel_of(sample_study()).bar.classes
    names = map(classes.itemText, range(classes.count()))
    widest = max(map(classes.fontMetrics().horizontalAdvance, names))
    assert classes.view().minimumWidth() > widest + 3 * classes.iconSize().width()
