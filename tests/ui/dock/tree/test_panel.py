from dataclasses import replace

import pytest
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAbstractButton, QApplication

from support.projects import wait_until
from support.pruner import LEFT, PLAIN, choose_in
from support.studies import malta_study, olemps_study, sample_study, strips, study_of
from urban_fabric.core.clustering.pruning import split
from urban_fabric.core.clustering.quality import cut_by_inconsistency
from urban_fabric.core.clustering.stability import stability
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.i18n import hectares, writing_in
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.study.settings import TreeSettings, Weighting
from urban_fabric.ui.dock.tree.inconsistency import list_cuts


def tick(box):
    QTest.mouseClick(box, LEFT, PLAIN, QPoint(8, box.height() // 2))


def test_a_typed_number_cuts_once_it_is_entered(pruner):
    box = pruner.panel.cut.count
    box.selectAll()
    QTest.keyClicks(box, "12")
    assert len(pruner.pruning) == 4
    QTest.keyClick(box, Qt.Key.Key_Return)
    assert pruner.pruning == cut_into(pruner.tree, 12)
    pruner.open.undo()
    assert (box.value(), pruner.open.can_undo) == (4, False)


def test_the_suggestion_and_the_silhouette_plot_cut_the_tree(pruner):
    bar, plot = pruner.panel.cut, pruner.panel.analyst.plot
    QTest.mouseClick(plot, LEFT, PLAIN, plot.points()[13].toPoint())
    assert pruner.pruning == cut_into(pruner.tree, 13)
    QTest.mouseClick(bar.suggestion, LEFT)
    assert pruner.pruning == cut_into(pruner.tree, pruner.open.study.clustering.suggested_count)
    assert not bar.suggestion.isVisible()


def test_the_analysts_controls_are_behind_one_switch(pruner_with):
    panel = pruner_with(sample_study(), is_analyst=False).panel
    for shown in False, True, False:
        if panel.cut.analyst.isChecked() != shown:
            QTest.mouseClick(panel.cut.analyst, LEFT)
        assert (panel.analyst.isVisible(), panel.corner.shares.isVisible()) == (shown, shown)


def test_clusters_are_grouped_and_ungrouped_from_the_tree_with_undo(pruner_with):
    pruner = pruner_with(study_of(strips("C9>C3", "C9>C3", "C9>C8", "C3>C2")), is_analyst=False)
    before = pruner.open.study.clusters
    houses, flats = (next(c for c in before if c.name.endswith(w)) for w in ("houses", "flats"))
    pruner.right_click(pruner.label(flats.node), "Group with", houses.name)
    after = {cluster.node: cluster for cluster in pruner.open.study.clusters}
    assert (after[houses.node].colour, round(after[houses.node].hectares)) == (houses.colour, 3)
    assert pruner.panel.cut.count.value() == len(after) == 2
    pruner.right_click(pruner.label(houses.node), "Ungroup")
    assert pruner.open.study.clusters == before
    pruner.open.undo()
    assert len(pruner.open.study.clusters) == 2


def test_the_switches_leave_ground_out_report_it_and_can_be_undone(pruner):
    switches = pruner.panel.analyst.switches
    tick(switches.no_networks)
    pruner.wait()
    assert not {("C10",), ("C11",)} & set(pruner.tree.leaves)
    tick(switches.only_changed)
    pruner.wait()
    assert min(map(len, pruner.tree.leaves)) == 2
    assert pruner.panel.status.text().endswith(" pieces that changed.")
    pruner.open.viewing.share_by(Weighting.HECTARES)
    changed = hectares(pruner.open.study.clustering.node_hectares[-1])
    assert pruner.panel.status.text() == f"Shares are of the {changed} that changed."
    pruner.open.undo()
    assert (switches.only_changed.isChecked(), switches.no_networks.isChecked()) == (False, True)


def test_a_switch_that_would_leave_nothing_goes_back_and_says_why(pruner_with):
    pruner = pruner_with(study_of(strips("C10>C10", "C11>C11")))
    assert pruner.panel.status.text() == "Nothing changed from 2000 to 2010."
    tick(pruner.panel.analyst.switches.no_networks)
    pruner.wait()
    assert [error.cause for error in pruner.errors] == ["Nothing is left without roads and water."]
    assert not pruner.panel.analyst.switches.no_networks.isChecked()


def test_a_switch_goes_back_when_its_tree_is_given_up(pruner):
    tick(pruner.panel.analyst.switches.only_changed)
    pruner.open.jobs.abandon()
    pruner.wait()
    assert not pruner.panel.analyst.switches.only_changed.isChecked()


def test_shares_linkage_and_weighting_change_in_place(pruner):
    shares, picture = pruner.panel.corner.shares, pruner.port.grab().toImage()
    assert "A piece is ground" in shares.toolTip()
    choose_in(shares.menu(), "% of hectares")
    assert (pruner.open.viewing.shares_by, shares.text()) == (Weighting.HECTARES, "% of hectares")
    assert pruner.port.grab().toImage() != picture
    pruner.option("How branches join", "By their largest difference (complete linkage)")
    pruner.option("Weighting", "Each hectare counts alike")
    pruner.wait()
    settings = pruner.open.study.settings.tree
    assert (settings.linkage, settings.weighting) == ("complete", Weighting.HECTARES)


def test_all_paths_have_no_hectares_to_weigh_by(pruner_with):
    study = study_of(strips("C3>C3", "C9>C3"), tree=TreeSettings(paths=PathRule.ALL_PATHS))
    menu = pruner_with(study).panel.options
    menu.aboutToShow.emit()
    assert [a.text() for a in menu.actions() if not a.isEnabled()] == ["Weighting"]


def test_the_context_menu_splits_zooms_and_selects(pruner):
    before, wanted = pruner.pruning, []
    pruner.open.viewing.zoom_wanted.connect(wanted.append)
    pruner.open.viewing.selection_wanted.connect(wanted.append)
    pruner.right_click(pruner.label(before[1]), "Zoom to its blocks")
    pruner.right_click(pruner.label(before[2]), "Select its blocks")
    pruner.right_click(pruner.label(before[0]), "Split in two")
    assert wanted == list(before[1:3])
    assert pruner.pruning == split(pruner.tree, before, before[0])


def test_each_threshold_offered_gives_the_clusters_that_it_promises(pruner):
    cuts, choices = list_cuts(pruner.tree), pruner.option("Cut at the natural gaps…").choices
    assert len(pruner.pruning) == 4 and choices.count() == len(cuts) > 2
    for row, (count, threshold) in enumerate(cuts.items()):
        point = choices.visualItemRect(choices.item(row)).center()
        QTest.mouseClick(choices.viewport(), LEFT, PLAIN, point)
        assert pruner.pruning == cut_by_inconsistency(pruner.tree, threshold)
        assert len(pruner.pruning) == count


def test_stability_is_kept_for_the_clusters_checked_while_pruning_goes_on(pruner):
    study, checked = pruner.open.study, pruner.pruning
    dialog = pruner.option("How far to trust it…")
    assert dialog.stability.text() == "Not checked yet"
    QTest.mouseClick(dialog.check_button, LEFT)
    pruner.press("Plus")
    wait_until(lambda: not pruner.panel.check.busy and pruner.open.assessment)
    expected = stability(study.tree, checked, study.items, study.comparison)
    assert pruner.open.study.typology.stability == dict(zip(checked, expected))
    assert len(pruner.pruning) == 5
    assert dialog.stability.text().endswith("Not checked: 2")
    assert dialog.cophenetic.text() == f"{pruner.open.assessment.cophenetic:.2f}"


def test_solid_and_fragile_clusters_look_different(pruner):
    study, pictures = pruner.open.study, []
    for known in ({}, {pruner.pruning[0]: 0.9}, {pruner.pruning[0]: 0.4}):
        pruner.open.change(replace(study, typology=replace(study.typology, stability=known)))
        pictures.append(pruner.port.grab().toImage())
    assert pictures[0] != pictures[1] != pictures[2] != pictures[0]
    assert "uncertain, 40%" in pruner.view.tip_at(pruner.label(pruner.pruning[0]))


def test_stability_of_a_former_tree_is_dropped(pruner):
    tick(pruner.panel.analyst.switches.only_changed)
    pruner.wait()
    pruner.option("Check stability")
    pruner.open.undo()
    assert not pruner.panel.check.busy
    QTest.qWait(100)
    assert pruner.open.study.typology.stability == {}


def test_timing_and_measures_can_be_compared_in_place(pruner):
    dialog, dates = pruner.option("What to compare…"), pruner.open.study.dates
    assert not dialog.apply_button.isEnabled()
    QTest.keyClick(dialog.compare.kind, Qt.Key.Key_Down)
    QTest.mouseClick(dialog.apply_button, LEFT)
    pruner.wait()
    assert set(map(len, pruner.tree.leaves)) == {len(dates)}
    QTest.keyClick(dialog.compare.kind, Qt.Key.Key_Down)
    QTest.mouseClick(dialog.apply_button, LEFT)
    pruner.wait()
    assert len(pruner.open.study.settings.tree.measures) == 1
    assert "Number of buildings: " in pruner.view.tip_at(pruner.label(pruner.pruning[0]))
    pruner.port.repaint()
    pruner.open.undo()
    assert dialog.compare.kind.currentText() == "What changed, and when"


def test_the_study_lives_on_after_its_panel_goes_in_the_middle_of_things(pruner):
    for item in ("Dissimilarity…", "What to compare…", "How far to trust it…", "Check stability"):
        pruner.option(item)
    tick(pruner.panel.analyst.switches.only_changed)
    pruner.close_panel()
    pruner.wait()
    pruner.open.prune(cut_into(pruner.tree, 2))
    pruner.open.viewing.hover(0)
    pruner.open.viewing.choose(0)
    assert pruner.open.study.settings.tree.only_changed
    assert pruner.open.study.typology.stability == {}


@pytest.mark.parametrize("language", ["en", "fr"])
def test_the_controls_fit_a_narrow_dock_and_leave_most_of_it_to_the_tree(pruner_with, language):
    with writing_in(language):
        panel = pruner_with(sample_study()).panel
        QApplication.processEvents()
    assert (panel.width(), panel.height()) == (380, 450)
    assert panel.view.height() > 0.7 * panel.height()
    for control in panel.findChildren(QAbstractButton):
        assert not control.isVisible() or control.width() >= control.sizeHint().width()
    assert panel.corner.x() > panel.view.frame.tips


@pytest.mark.parametrize("make", [olemps_study, malta_study])
def test_real_places_open_with_every_cluster_named_and_in_sight(pruner_with, shared_data, make):
    pruner = pruner_with(make(shared_data), is_analyst=False)
    assert pruner.view.verticalScrollBar().maximum() == 0
    for cluster in pruner.open.study.clusters:
        point = QPoint(pruner.port.width() - 2, pruner.label(cluster.node).y())
        assert pruner.pixel(point) == cluster.colour
