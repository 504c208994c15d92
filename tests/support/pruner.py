"""Clicks, drags and types in the tree panel as a user would."""

from dataclasses import replace

import numpy as np
import pytest
from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt
from qgis.PyQt.QtGui import QContextMenuEvent, QMouseEvent, QWheelEvent
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from support.projects import wait_until
from support.studies import opened, published_study
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.study.typology import Typology
from urban_fabric.ui.dock.tree.panel import TreePanel
from urban_fabric.ui.lifetime import detach

LEFT, NO_BUTTON = Qt.MouseButton.LeftButton, Qt.MouseButton.NoButton
PLAIN, CTRL = Qt.KeyboardModifier.NoModifier, Qt.KeyboardModifier.ControlModifier


def as_chain(study):
    """Give a study the deepest possible tree, in which each merge adds one leaf."""
    count = len(study.tree.leaves)
    steps = np.arange(1, count)
    below = np.append(0, count + steps[:-1] - 1)
    tree = replace(study.tree, linkage=np.column_stack([steps, below, steps / 1000, steps + 1]))
    clustering = replace(study.clustering, tree=tree)
    return replace(study, clustering=clustering).read_as(Typology(cut_into(tree, 4)))


def drag(widget, *points, release=True):
    """Press at the first point and move through the others; QTest's own moves hold no button."""
    QTest.mousePress(widget, LEFT, PLAIN, points[0])
    for point in points[1:]:
        move(widget, point, LEFT)
    if release:
        QTest.mouseRelease(widget, LEFT, PLAIN, points[-1])


def move(widget, point, held=NO_BUTTON):
    event = QMouseEvent(QEvent.Type.MouseMove, QPointF(point), NO_BUTTON, held, PLAIN)
    QApplication.sendEvent(widget, event)


def choose_in(menu, *texts):
    """Open a menu if need be, and pick an item of it or of a submenu."""
    if not menu.isVisible():
        menu.popup(QPoint())
    for text in texts:
        (action,) = [action for action in menu.actions() if action.text() == text]
        assert action.isEnabled()
        menu.setActiveAction(action)
        QTest.keyClick(menu, Qt.Key.Key_Return)
        menu = action.menu()


class Pruner:
    """Someone in front of a tree panel of a dock's size."""

    def __init__(self, study, folder, is_analyst):
        self.open = opened(study, folder)
        self.open.viewing.is_analyst = is_analyst
        self.errors = []
        self.open.failed.connect(self.errors.append)
        self.panel = TreePanel(self.open)
        font = self.panel.font()
        font.setPixelSize(12)
        self.panel.setFont(font)
        self.panel.resize(380, 450)
        self.panel.show()
        self.view, self.port = self.panel.view, self.panel.view.viewport()
        QApplication.processEvents()

    def close_panel(self):
        if self.panel:
            detach(self.panel)
            self.panel.deleteLater()
            self.panel = None
            QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def leave(self):
        self.close_panel()
        self.open.close()

    def wait(self):
        wait_until(lambda: not self.open.jobs.busy)
        QApplication.processEvents()

    @property
    def tree(self):
        return self.open.study.tree

    @property
    def pruning(self):
        return self.open.study.typology.pruning

    def fork(self, node):
        return self.view.frame.point(node).toPoint()

    def label(self, node):
        """Find a cluster's name, or a leaf's chronology."""
        frame = self.view.frame
        y = frame.box(node, 0).top() + frame.line / 2
        return QPoint(round(frame.tips) + 60, round(y))

    def on_ruler(self, x):
        return QPoint(round(x), self.view.ruler_height // 2)

    def click(self, point):
        QTest.mouseClick(self.port, LEFT, PLAIN, point)

    def press(self, *keys, held=PLAIN):
        for key in keys:
            QTest.keyClick(self.view, getattr(Qt.Key, f"Key_{key}"), held)

    def wheel(self, point, notches, held=PLAIN):
        place, turn = QPointF(point), QPoint(0, 120 * notches)
        phase = Qt.ScrollPhase.NoScrollPhase
        event = QWheelEvent(place, place, QPoint(), turn, NO_BUTTON, held, phase, False)
        QApplication.sendEvent(self.port, event)

    def right_click(self, point, *texts):
        reason = QContextMenuEvent.Reason.Mouse
        event = QContextMenuEvent(reason, point, self.port.mapToGlobal(point))
        QApplication.sendEvent(self.port, event)
        choose_in(QApplication.activePopupWidget(), *texts)

    def option(self, *texts):
        """Pick in the options menu, and give the window that is then shown, if any."""
        choose_in(self.panel.options, *texts)
        return self.dialog

    @property
    def dialog(self):
        return next((d for d in self.panel.options.dialogs.values() if d.isVisible()), None)

    def pixel(self, point):
        return self.port.grab().toImage().pixelColor(point).name()


@pytest.fixture
def pruner_with(tmp_path_factory):
    pruners = []

    def seat(study, is_analyst=True):
        pruners.append(Pruner(study, tmp_path_factory.mktemp("tree"), is_analyst))
        return pruners[-1]

    yield seat
    for pruner in pruners:
        pruner.leave()


@pytest.fixture
def pruner(pruner_with):
    """The sample town's published tree, cut into four, before an analyst."""
    study = published_study()
    return pruner_with(study.pruned(cut_into(study.tree, 4)))
