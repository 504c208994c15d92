import numpy as np
import pytest
from qgis.PyQt.QtCore import QEvent, QPoint, Qt
from qgis.PyQt.QtGui import QFocusEvent, QKeyEvent, QTextDocumentFragment
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from support.pruner import CTRL, LEFT, PLAIN, as_chain, drag, move
from support.studies import made_up_study, strips, study_of
from urban_fabric.core.clustering.pruning import merge, split
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.study.typology import Edit
from urban_fabric.ui.open_study import MAX_CLUSTERS


def lowest_fork(pruner):
    return min(node for node in pruner.pruning if pruner.tree.children(node))


def test_dragging_the_cut_passes_through_every_count_and_is_one_step_of_undo(pruner):
    before, counts = pruner.pruning, set()
    pruner.open.changed.connect(lambda: counts.add(len(pruner.pruning)))
    y, leaves = pruner.label(before[1]).y(), len(pruner.tree.leaves)
    across = [QPoint(x, y) for x in range(round(pruner.view.frame.tips) + 5)]
    drag(pruner.port, QPoint(round(pruner.view.scene.cut), y), *across)
    assert counts == set(range(1, leaves + 1))
    assert pruner.pruning == cut_into(pruner.tree, leaves)
    pruner.open.undo()
    assert (pruner.pruning, pruner.open.can_undo) == (before, False)


def test_a_click_on_the_ruler_moves_the_cut_there(pruner):
    pruner.click(pruner.on_ruler(3))
    assert (pruner.pruning, pruner.open.is_dragging) == ((pruner.tree.root,), False)


def test_a_click_on_the_cut_itself_changes_nothing(pruner):
    y = pruner.label(pruner.pruning[0]).y() + pruner.view.scene.line
    pruner.click(QPoint(round(pruner.view.scene.cut), y))
    assert not pruner.open.can_undo


def test_a_drag_ends_when_the_focus_is_lost(pruner):
    drag(pruner.port, pruner.on_ruler(60), pruner.on_ruler(3), release=False)
    assert pruner.open.is_dragging
    QApplication.sendEvent(pruner.view, QFocusEvent(QEvent.Type.FocusOut))
    move(pruner.port, pruner.on_ruler(100))
    assert (len(pruner.pruning), pruner.open.is_dragging) == (1, False)
    QTest.mouseRelease(pruner.port, LEFT)


def test_a_click_splits_just_that_branch_and_another_merges_it(pruner):
    before, node = pruner.pruning, lowest_fork(pruner)
    pruner.click(pruner.fork(node))
    assert pruner.pruning == split(pruner.tree, before, node) != cut_into(pruner.tree, 5)
    pruner.click(pruner.fork(node))
    assert pruner.pruning == before


def test_every_fork_can_be_clicked_even_where_heights_tie(pruner_with):
    view = pruner_with(made_up_study(300)).view
    for node in view.scene.layout.nodes.tolist():
        point = view.frame.point(node).toPoint() - QPoint(1, 0)
        assert view.target(point).node == node


def test_the_whole_area_of_a_branch_can_be_clicked(pruner):
    before, half = pruner.pruning, pruner.tree.children(pruner.tree.root)[0]
    frame = pruner.view.frame
    x = (frame.stem(half) + frame.x[half]) / 2
    pruner.click(QPoint(round(x), round(frame.box(half, 0).top()) + 3))
    assert pruner.pruning == merge(pruner.tree, before, half) != before


def test_a_double_click_on_a_branch_splits_it_once(pruner):
    point = pruner.fork(lowest_fork(pruner))
    pruner.click(point)
    QTest.mouseDClick(pruner.port, LEFT, PLAIN, point)
    QTest.mouseRelease(pruner.port, LEFT, PLAIN, point)
    assert len(pruner.pruning) == 5


def test_a_click_on_a_name_only_chooses_and_a_double_click_zooms_the_map(pruner):
    before, zoomed = pruner.pruning, []
    pruner.open.viewing.zoom_wanted.connect(zoomed.append)
    pruner.click(pruner.label(before[2]))
    QTest.mouseDClick(pruner.port, LEFT, PLAIN, pruner.label(before[2]))
    assert (pruner.pruning, pruner.open.viewing.chosen, zoomed) == (before, before[2], [before[2]])


def test_hovering_tells_the_map_and_says_what_a_click_would_do(pruner):
    node, usual = lowest_fork(pruner), pruner.panel.status.text()
    move(pruner.port, pruner.fork(node))
    assert (pruner.open.viewing.hovered, pruner.panel.status.text()) == (
        node,
        "Click: split in two",
    )
    move(pruner.port, pruner.fork(pruner.tree.root))
    assert pruner.panel.status.text() == "Click: merge into one cluster"
    QApplication.sendEvent(pruner.port, QEvent(QEvent.Type.Leave))
    assert (pruner.open.viewing.hovered, pruner.panel.status.text()) == (None, usual)


def test_names_lie_on_their_clusters_colour_unless_hidden(pruner):
    def colour_by(node):
        return pruner.pixel(QPoint(pruner.port.width() - 2, pruner.label(node).y()))

    clusters = pruner.open.study.clusters
    assert [colour_by(c.node) for c in clusters] == [c.colour for c in clusters]
    pruner.open.edit(clusters[0].node, Edit(hidden=True))
    assert colour_by(clusters[0].node) != clusters[0].colour


def test_a_name_stays_text_in_the_tooltip(pruner):
    node, name = pruner.pruning[0], "<img src=x> R&D <b>"
    pruner.open.edit(node, Edit(name))
    tip = QTextDocumentFragment.fromHtml(pruner.view.tip_at(pruner.label(node))).toPlainText()
    assert tip.splitlines()[0] == name
    assert tip.splitlines()[-1] == pruner.tree.code(node)


def test_a_clicked_block_lights_its_leaves_and_scrolls_to_them(pruner_with):
    pruner = pruner_with(made_up_study(300))
    pruner.view.zoom_by(1000, 0)
    leaf = int(pruner.tree.order[200])
    (row,) = pruner.open.study.rows_under(leaf, 0).tolist()
    pruner.open.viewing.pick((0, row))
    point = QPoint(pruner.port.width() - 2, pruner.fork(leaf).y())
    assert pruner.port.rect().contains(point)
    lit = pruner.pixel(point)
    pruner.open.viewing.pick(None)
    assert pruner.pixel(point) == pruner.pixel(point + QPoint(0, 1)) != lit


def test_the_keyboard_walks_splits_and_merges(pruner):
    before = pruner.pruning
    pruner.press("Down", "Down", "Down", "Up")
    assert pruner.open.viewing.chosen == before[1]
    pruner.press("Up", "Up", "Return")
    assert pruner.pruning == split(pruner.tree, before, before[0])
    pruner.press("Right")
    assert pruner.open.viewing.chosen == pruner.pruning[0]
    pruner.press("Left", "Space")
    assert pruner.pruning == before
    pruner.press("Plus", "Plus", "Minus", "Escape")
    assert (pruner.pruning, pruner.open.viewing.chosen) == (cut_into(pruner.tree, 5), None)


def test_the_tree_claims_its_own_keys_from_qgis_and_leaves_undo_to_the_dock(pruner):
    def is_claimed(key):
        event = QKeyEvent(QEvent.Type.ShortcutOverride, key, CTRL)
        event.ignore()
        pruner.view.event(event)
        return event.isAccepted()

    assert (is_claimed(Qt.Key.Key_Plus), is_claimed(Qt.Key.Key_Z)) == (True, False)


def test_zooming_unfolds_wedges_around_the_pointer_and_dragging_pans(pruner_with):
    pruner = pruner_with(made_up_study(300))
    view, pruning = pruner.view, pruner.pruning
    ends = view.scene.layout.ends
    end = int(ends[len(ends) // 2])
    point, leaf = pruner.label(end), view.scene.main_leaf(end)
    assert view.verticalScrollBar().maximum() == 0
    for _ in range(12):
        pruner.wheel(point, 1, CTRL)
        QApplication.processEvents()
    assert len(view.scene.layout.ends) == 300
    assert view.target(point).node == leaf
    scrolled = view.scrolled
    drag(pruner.port, point, point + QPoint(0, 50))
    assert (view.scrolled, pruner.pruning) == (scrolled - 50, pruning)
    pruner.wheel(point, -1)
    assert view.scrolled > scrolled - 50
    pruner.press("0", held=CTRL)
    assert view.scene.layout.ends.tolist() == ends.tolist()


def test_no_click_or_drag_makes_more_clusters_than_a_map_can_show(pruner_with):
    pruner = pruner_with(as_chain(made_up_study(300)))
    pruner.view.zoom_by(1000, 0)
    deepest = int(pruner.tree.order[0])
    pruner.view.reveal(deepest)
    point = pruner.fork(deepest) - QPoint(1, 0)
    move(pruner.port, point)
    pruner.click(point)
    assert len(pruner.pruning) == 4
    assert str(MAX_CLUSTERS) in pruner.panel.status.text()
    drag(pruner.port, pruner.on_ruler(20), pruner.on_ruler(370))
    assert len(pruner.pruning) == MAX_CLUSTERS


def test_a_tree_of_one_leaf_bears_everything(pruner_with):
    pruner = pruner_with(study_of(strips("C9>C3", "C9>C3")))
    pruner.click(pruner.fork(0))
    pruner.press("Down", "Left", "Right", "Up", "Return", "Plus", "Minus")
    drag(pruner.port, pruner.on_ruler(20), pruner.on_ruler(300))
    QTest.mouseClick(pruner.panel.analyst.plot, LEFT)
    assert (pruner.pruning, pruner.open.can_undo) == ((0,), False)
    name = QPoint(pruner.port.width() - 2, pruner.label(0).y())
    pruner.open.viewing.choose(None)
    assert pruner.pixel(name) == pruner.open.study.clusters[0].colour


@pytest.mark.parametrize("shape", [lambda study: study, as_chain])
def test_random_use_always_leaves_a_pruning_that_covers_each_leaf_once(pruner_with, shape):
    pruner, random = pruner_with(shape(made_up_study(300))), np.random.default_rng(1)
    keys = ["Up", "Down", "Left", "Right", "Return", "Plus", "Minus"]

    def somewhere():
        return QPoint(*random.integers(1, (200, pruner.port.height())).tolist())

    acts = [
        lambda: pruner.click(somewhere()),
        lambda: move(pruner.port, somewhere()),
        lambda: drag(pruner.port, somewhere(), somewhere()),
        lambda: pruner.wheel(somewhere(), int(random.integers(-3, 4)), CTRL),
        lambda: pruner.press(random.choice(keys)),
        lambda: pruner.open.viewing.pick((0, int(random.integers(300)))),
        lambda: pruner.open.viewing.choose(int(random.integers(599))),
        lambda: pruner.panel.resize(*random.integers(50, 600, 2).tolist()),
        lambda: pruner.view.tip_at(somewhere()),
        pruner.open.undo,
    ]
    for index in random.integers(len(acts), size=150):
        acts[index]()
        pruner.port.repaint()
        covered = np.concatenate([pruner.tree.leaves_under(node) for node in pruner.pruning])
        assert covered.tolist() == pruner.tree.order.tolist()
