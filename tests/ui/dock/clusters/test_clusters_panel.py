"""Clicking through the list of clusters and their charts."""

from dataclasses import replace

import pytest
from qgis.gui import QgsCompoundColorWidget
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QEvent, QPointF, Qt
from qgis.PyQt.QtGui import QColor, QContextMenuEvent, QHelpEvent, QMouseEvent, QTextDocument
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QLineEdit, QMenu, QToolTip

from support.charts import (
    click,
    click_row,
    find_mark,
    heard,
    long_series_study,
    rest,
    show,
    titled,
    when_modal,
    wordy_study,
)
from support.projects import wait_until
from support.studies import opened, sample_study
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.i18n import percent, writing_in
from urban_fabric.core.study.settings import Weighting
from urban_fabric.core.study.typology import Edit
from urban_fabric.ui.dock.cluster_actions import add_cluster_actions
from urban_fabric.ui.dock.clusters import panel as panel_module
from urban_fabric.ui.dock.clusters.panel import ClustersPanel
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.viewing import View


@pytest.fixture
def panel(request, tmp_path):
    study = opened(getattr(request, "param", sample_study)(), tmp_path)
    failures, panel = heard(study.failed), show(ClustersPanel(study))
    yield panel
    detach(panel)
    panel.close()
    study.close()
    assert failures == []


def column(panel, number, role=Qt.ItemDataRole.DisplayRole):
    model = panel.table.model()
    return [model.index(row, number).data(role) for row in range(1, model.rowCount())]


def titles(panel):
    return [chart.title for chart in panel.charts.charts]


def actions(panel, node):
    menu = QMenu(panel)
    add_cluster_actions(menu, panel.open, node)
    return {action.text(): action for action in menu.actions()}


def type_over(editor, text):
    editor.selectAll()
    QTest.keyClick(editor, Qt.Key.Key_Delete)
    QTest.keyClicks(editor, text)
    QTest.keyClick(editor, Qt.Key.Key_Return)
    QTest.qWait(1)


def shown_text(html):
    document = QTextDocument()
    document.setHtml(html)
    return document.toPlainText()


def test_the_list_follows_the_cut_and_the_kind_of_share(panel):
    for count, by in (3, Weighting.PATHS), (7, Weighting.HECTARES):
        panel.open.prune(cut_into(panel.open.study.tree, count))
        panel.open.viewing.share_by(by)
        study = panel.open.study
        assert column(panel, 0) == [cluster.name for cluster in study.clusters]
        assert column(panel, 2) == [percent(study.share(n, by)) for n in study.typology.pruning]
        assert column(panel, 1) == [study.main_period(n) for n in study.typology.pruning]


def test_a_click_shows_a_clusters_charts_and_the_first_row_the_flows(panel):
    assert titles(panel) == ["Flows between classes"]
    click_row(panel.table, 1)
    study, cluster = panel.open.study, panel.open.study.clusters[0]
    assert (panel.open.viewing.chosen, panel.heading.text()) == (cluster.node, cluster.name)
    wait_until(lambda: "Most typical history" in titles(panel))
    assert titles(panel) == [
        *("Size", "Most typical history", "Commonest chronologies", "Classes by date"),
        *("When changes happen", "Mean density", "Mean building size"),
    ]
    strip = titled(panel.charts.charts, "Most typical history")
    history = study.histories.sequences.index(tuple(s.labels[-1] for s in strip.classes))
    assert history == max(
        study.histories_under(cluster.node), key=study.histories.hectares.__getitem__
    )
    QTest.keyClick(panel.table, Qt.Key.Key_Up)
    assert (panel.open.viewing.chosen, titles(panel)) == (None, ["Flows between classes"])


def test_a_branch_chosen_in_the_tree_is_described_though_it_has_no_row(panel):
    root = panel.open.study.tree.root
    panel.open.viewing.choose(root)
    assert not panel.table.selectionModel().hasSelection()
    assert (panel.open.viewing.chosen, titles(panel)[0]) == (root, "Size")
    assert "Hide on the map" not in actions(panel, root)


def test_a_large_study_is_charted_in_the_background(panel, monkeypatch):
    monkeypatch.setattr(panel_module, "_AT_ONCE", 0)
    click_row(panel.table, 2)
    assert titles(panel) == []
    rest(panel)
    assert titles(panel)[0] == "Size"


def test_a_name_is_rewritten_in_place_and_comes_back_when_emptied(panel):
    automatic = column(panel, 0)[0]
    for typed, kept, shown in (
        (automatic, "", automatic),
        (" <i>Suburbs</i>  & co ", "<i>Suburbs</i> & co", "<i>Suburbs</i> & co"),
        ("", "", automatic),
    ):
        point = click_row(panel.table, 1)
        QTest.mouseDClick(panel.table.viewport(), Qt.MouseButton.LeftButton, pos=point)
        editor = next(e for e in panel.table.findChildren(QLineEdit) if e.isVisible())
        if typed == automatic:
            QTest.keyClick(editor, Qt.Key.Key_Return)
            QTest.qWait(1)
        else:
            type_over(editor, typed)
        assert panel.open.study.typology.edit(panel.open.viewing.chosen).name == kept
        assert column(panel, 0)[0] == panel.heading.text() == shown
        assert shown_text(column(panel, 0, Qt.ItemDataRole.ToolTipRole)[0]).startswith(shown)


def test_unticking_hides_and_undo_shows_again(panel):
    click_row(panel.table, 2, x=9)
    assert [cluster.hidden for cluster in panel.open.study.clusters[:3]] == [False, True, False]
    panel.open.undo()
    assert column(panel, 0, Qt.ItemDataRole.CheckStateRole)[1] == Qt.CheckState.Checked


def test_the_menu_renames_recolours_hides_and_resets(panel):
    node = panel.open.study.typology.pruning[1]

    def choose_teal(dialog):
        (chooser,) = (c for c in dialog.children() if c.inherits("QgsCompoundColorWidget"))
        sip.cast(chooser, QgsCompoundColorWidget).setColor(QColor("#008080"))
        dialog.accept()

    when_modal(lambda dialog: type_over(dialog.findChild(QLineEdit), "Old town"))
    actions(panel, node)["Rename…"].trigger()
    when_modal(choose_teal)
    actions(panel, node)["Change the colour…"].trigger()
    when_modal(lambda dialog: dialog.reject())
    actions(panel, node)["Change the colour…"].trigger()
    actions(panel, node)["Hide on the map"].trigger()
    assert panel.open.study.typology.edit(node) == Edit("Old town", "#008080", hidden=True)
    actions(panel, node)["Back to the automatic name and colour"].trigger()
    actions(panel, node)["Show on the map"].trigger()
    assert panel.open.study.typology.edits == {}


def test_a_right_click_opens_the_menu_whose_last_action_is_the_focus_view(panel):
    def click_last(menu):
        middle = menu.actionGeometry(menu.actions()[-1]).center()
        QTest.mouseClick(menu, Qt.MouseButton.LeftButton, pos=middle)

    point = panel.table.visualRect(panel.table.model().index(2, 0)).center()
    when_modal(click_last)
    event = QContextMenuEvent(QContextMenuEvent.Reason.Mouse, point)
    QApplication.sendEvent(panel.table.viewport(), event)
    assert (panel.open.viewing.view, panel.open.viewing.chosen) == (
        View.FOCUS,
        panel.open.study.clusters[1].node,
    )


def test_a_cluster_is_zoomed_to_selected_and_lit(panel):
    zooms, selections = (
        heard(panel.open.viewing.zoom_wanted),
        heard(panel.open.viewing.selection_wanted),
    )
    point, node = click_row(panel.table, 1), panel.open.study.typology.pruning[0]
    QTest.qWait(1)
    click(panel.zoom_button)
    click(panel.select_button)
    actions(panel, node)["Zoom to its blocks"].trigger()
    actions(panel, node)["Select its blocks"].trigger()
    assert zooms == selections == [(node,), (node,)]
    none = Qt.MouseButton.NoButton
    move = QMouseEvent(QEvent.Type.MouseMove, QPointF(point), none, none, Qt.KeyboardModifier(0))
    QApplication.sendEvent(panel.table.viewport(), move)
    assert panel.open.viewing.hovered == node
    QApplication.sendEvent(panel.table.viewport(), QEvent(QEvent.Type.Leave))
    assert panel.open.viewing.hovered is None


def test_what_the_shares_are_of_is_said_and_an_old_menu_edits_nothing(panel):
    assert panel.scope.text().endswith("that changed.")
    old = actions(panel, panel.open.study.typology.pruning[0])
    panel.open.retune(replace(panel.open.tree_settings, only_changed=False))
    rest(panel)
    assert panel.scope.text().endswith("changed or not.")
    old["Hide on the map"].trigger()
    assert panel.open.study.typology.edits == {}


def test_a_drag_a_hidden_panel_and_a_detached_one_do_no_work(panel):
    tree, before = panel.open.study.tree, column(panel, 0)
    panel.open.prune(cut_into(tree, 2), dragging=True)
    assert column(panel, 0) == before
    panel.hide()
    panel.open.settle()
    assert column(panel, 0) == before
    panel.show()
    assert len(column(panel, 0)) == 2
    detach(panel)
    panel.open.prune(cut_into(tree, 3))
    assert len(column(panel, 0)) == 2


@pytest.mark.parametrize("panel", [wordy_study], indirect=True)
def test_a_mark_explains_itself_in_the_users_own_words(panel):
    point = find_mark(panel.charts, lambda shape: "<b&" in shape.tip)
    QApplication.sendEvent(panel.charts.viewport(), QHelpEvent(QEvent.Type.ToolTip, point, point))
    assert shown_text(QToolTip.text()) == panel.charts.shape_at(point).tip.replace("\xa0", " ")
    QToolTip.hideText()


@pytest.mark.parametrize("panel", [wordy_study, long_series_study], indirect=True)
def test_long_names_never_widen_the_dock(panel):
    with writing_in("fr"):
        click_row(panel.table, 1)
        rest(panel)
        assert panel.minimumSizeHint().width() < 380 == panel.width()
        assert panel.charts.height() > 150


def test_the_cluster_chosen_in_the_tree_is_in_sight_when_the_list_opens(tmp_path):
    study = opened(sample_study().pruned(cut_into(sample_study().tree, 12)), tmp_path)
    study.viewing.choose(study.study.typology.pruning[-1])
    panel = show(ClustersPanel(study))
    QTest.qWait(50)
    row = panel.table.visualRect(panel.table.currentIndex())
    assert panel.table.verticalScrollBar().maximum() > 0
    assert panel.table.viewport().rect().contains(row)
    detach(panel)
    panel.close()
    study.close()
