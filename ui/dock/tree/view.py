"""Pruning the tree with the mouse and the keyboard."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QContextMenuEvent, QFocusEvent, QKeyEvent, QMouseEvent
from qgis.PyQt.QtWidgets import QApplication, QToolTip, QWidget

from ....core.clustering.tree import Pruning, cut_into
from ....core.common.i18n import number, tr
from ...open_study import MAX_CLUSTERS, OpenStudy
from .canvas import TreeCanvas
from .moves import describe, name_toggle, toggled
from .scene import Part, Scene, Target

Key = Qt.Key


@dataclass
class _Press:
    point: QPoint
    target: Target
    scrolled: int
    moved: bool = False


class TreeView(TreeCanvas):
    """A click on a branch splits or merges it, and one on a label only chooses it."""

    hinted = pyqtSignal(str)
    """What the pointer could do here, or why something was not done."""
    menu_wanted = pyqtSignal(int, QPoint)

    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        super().__init__(open, parent)
        self._press: _Press | None = None
        self._pointed: tuple[Target, Scene] | None = None
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAccessibleName(tr("Tree"))
        self.viewport().setMouseTracking(True)
        open.rebuilt.connect(self._forget_press)

    def prune(self, pruning: Pruning) -> None:
        if len(pruning) > max(MAX_CLUSTERS, len(self.scene.pruning)):
            most = number(MAX_CLUSTERS)
            self.hinted.emit(tr("A map cannot show more than {count} clusters.", count=most))
        else:
            self.open.prune(pruning)

    def cut_into(self, count: int) -> None:
        self.prune(cut_into(self.open.study.tree, max(count, 1)))

    def toggle(self, node: int) -> None:
        """Split or merge a branch, and choose it."""
        self.prune(toggled(self.scene, node))
        self.open.viewing.choose(node)

    def target(self, point: QPoint) -> Target:
        return self.scene.target(QPointF(point), self.scrolled)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() in (Qt.MouseButton.LeftButton, Qt.MouseButton.MiddleButton):
            is_left = event.button() == Qt.MouseButton.LeftButton
            target = self.target(event.pos()) if is_left else Target()
            self._press = _Press(event.pos(), target, self.scrolled, moved=not is_left)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        press, point = self._press, event.pos()
        if press is None:
            self._point_at(self.target(point))
            return
        shift = point - press.point
        slack = 2 if press.target.on_cut else QApplication.startDragDistance()
        press.moved |= shift.manhattanLength() > slack
        if not press.moved:
            return
        self._pointed = None
        if press.target.on_cut:
            self._drag_cut(point.x())
        else:
            self.viewport().setCursor(Qt.CursorShape.ClosedHandCursor)
            self.verticalScrollBar().setValue(press.scrolled - shift.y())

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        press = self._press
        if press is None:
            return
        target, self._press = press.target, None
        if not press.moved and target.part is Part.BRANCH and target.node is not None:
            self.pivot_on(press.point.y())
            self.toggle(target.node)
        elif not press.moved and target.on_cut and press.point.y() < self.ruler_height:
            self._drag_cut(press.point.x())
        elif not press.moved and not target.on_cut:
            self.open.viewing.choose(target.node)
        self._let_go()
        self._point_at(self.target(event.pos()))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a branch, do nothing: the second click would undo the first."""
        target = self.target(event.pos())
        if target.part is Part.LABEL:
            self.open.viewing.zoom_wanted.emit(target.node)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if event.reason() == QContextMenuEvent.Reason.Mouse:
            node, point = self.target(event.pos()).node, event.globalPos()
        else:
            node = (
                self.scene.pruning[0]
                if self.open.viewing.chosen is None
                else self.open.viewing.chosen
            )
            self.reveal(node)
            fork = self.frame.point(self.scene.layout.drawn_for(node))
            point = self.viewport().mapToGlobal(fork.toPoint())
        if node is not None and self._press is None:
            self.menu_wanted.emit(node, point)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        """End a drag whose release will never come."""
        self._let_go()
        super().focusOutEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._point_at(Target())
        elif event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), self.tip_at(event.pos()), self.viewport())
            return True
        return bool(super().viewportEvent(event))

    def tip_at(self, point: QPoint) -> str:
        target = self.target(point)
        if target.node is not None:
            return describe(self.scene, target.node, self.open.viewing.shares_by)
        tip = tr("The further left two branches join, the more they differ.")
        return tip if target.on_cut else ""

    def event(self, event: QEvent) -> bool:
        # QGIS has shortcuts of its own for some of these keys.
        if event.type() == QEvent.Type.ShortcutOverride and self._action_for(event):
            event.accept()
            return True
        return bool(super().event(event))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        action = self._action_for(event)
        if action is None:
            super().keyPressEvent(event)
        elif self._press is None:
            action()

    def _action_for(self, event: QKeyEvent) -> partial[None] | None:
        more, fewer = (Key.Key_Plus, Key.Key_Equal), (Key.Key_Minus,)
        if event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return None
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            actions = {
                more: partial(self.zoom_by, 2),
                fewer: partial(self.zoom_by, 0.5),
                (Key.Key_0,): partial(self.show_whole),
            }
        else:
            count = len(self.open.study.typology.members)
            actions = {
                more: partial(self.cut_into, count + 1),
                fewer: partial(self.cut_into, count - 1),
                (Key.Key_Up, Key.Key_Down, Key.Key_Left, Key.Key_Right): partial(
                    self._walk, event.key()
                ),
                (Key.Key_Return, Key.Key_Enter, Key.Key_Space): partial(self._toggle_chosen),
                (Key.Key_Escape,): partial(self.open.viewing.choose, None),
            }
        return next((action for keys, action in actions.items() if event.key() in keys), None)

    def _toggle_chosen(self) -> None:
        if self.open.viewing.chosen is not None:
            self.toggle(self.open.viewing.chosen)

    def _walk(self, key: int) -> None:
        """Left and right go along the branch; up and down go by clusters, or by lines in one."""
        scene, node = self.scene, self.open.viewing.chosen
        tree, layout = scene.study.tree, scene.layout
        if node is None:
            node = scene.pruning[-1 if key == Key.Key_Up else 0]
        elif key == Key.Key_Left:
            node = tree.parent(layout.drawn_for(node)) or tree.root
        elif key == Key.Key_Right:
            node = layout.drawn_for((*tree.children(node), node)[0])
        else:
            start, stop = tree.span(layout.drawn_for(node))
            place = min(max(start - 1 if key == Key.Key_Up else stop, 0), len(tree.leaves) - 1)
            end = layout.end_holding(place)
            inside = scene.cluster_of(node) not in (None, node)
            node = end if inside else scene.pruning[layout.cluster[end]]
        self.open.viewing.choose(node)
        self.reveal(node)

    def _drag_cut(self, x: float) -> None:
        scene = self.scene
        self.armed, self.dragged_cut = None, min(max(x, 2), scene.x[0])
        self.open.viewing.hover(None)
        count = min(scene.count_at(x), MAX_CLUSTERS)
        self.open.prune(cut_into(scene.study.tree, count), dragging=True)
        self.viewport().update()

    def _let_go(self) -> None:
        self._forget_press()
        if self.open.is_dragging:
            self.open.settle()

    def _forget_press(self) -> None:
        self._press = self.dragged_cut = None
        self.viewport().update()

    def _point_at(self, target: Target) -> None:
        if (target, self.scene) == self._pointed:
            return
        self._pointed = (target, self.scene)
        node, hint, cursor = target.node, "", Qt.CursorShape.ArrowCursor
        action = name_toggle(self.scene, node) if node is not None else ""
        armed = node if target.part is Part.BRANCH and action else None
        if target.on_cut:
            hint, cursor = (
                tr("Drag the cut for more or fewer clusters."),
                Qt.CursorShape.SplitHCursor,
            )
        elif armed is not None:
            hint = tr("Click: {action}", action=action.lower())
            cursor = Qt.CursorShape.PointingHandCursor
        elif node is not None:
            hint = tr("Double-click to zoom the map. Right-click for more.")
        if armed != self.armed:
            self.armed = armed
            self.viewport().update()
        self.viewport().setCursor(cursor)
        self.open.viewing.hover(node)
        self.hinted.emit(hint)
