"""A window on the tree that follows the open study, and can be zoomed and scrolled."""

from __future__ import annotations

import numpy as np
from qgis.PyQt.QtCore import QEvent, QPointF, QRectF, QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QPainter, QPaintEvent, QResizeEvent, QWheelEvent
from qgis.PyQt.QtWidgets import QAbstractScrollArea, QWidget

from ....core.common.arrays import Ints
from ...dendrogram.branches import Frame
from ...open_study import OpenStudy
from .painting import Look, TreePainter
from .scene import Scene

_ZOOM_PER_NOTCH = 1.5


class TreeCanvas(QAbstractScrollArea):
    """Zooming in unfolds wedges into more lines; text and lines keep their size."""

    laid_out = pyqtSignal()

    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self.open = open
        self.zoom = 1.0
        self.armed: int | None = None
        self.dragged_cut: float | None = None
        self._pivot: float | None = None
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.scene = self._new_scene()
        open.changed.connect(self._lay_out)
        open.rebuilt.connect(self._start_afresh)
        viewing = open.viewing
        viewing.block_changed.connect(self._follow_block)
        for signal in (
            viewing.hovered_changed,
            viewing.chosen_changed,
            viewing.shares_by_changed,
            viewing.is_analyst_changed,
        ):
            signal.connect(self.viewport().update)

    @property
    def scrolled(self) -> int:
        return int(self.verticalScrollBar().value())

    @property
    def frame(self) -> Frame:
        return self.scene.frame(self.scrolled)

    @property
    def ruler_height(self) -> int:
        return round(1.5 * self.fontMetrics().height())

    @property
    def lit(self) -> Ints:
        """The leaves of the block that was clicked on the map."""
        block = self.open.viewing.block
        return (
            self.scene.study.clustering.leaves_of_block(*block) if block else np.zeros(0, np.int64)
        )

    def zoom_by(self, factor: float, y: float | None = None) -> None:
        """Zoom around a height in the window; by default the chosen branch or the middle."""
        area, chosen = self.scene.area, self.open.viewing.chosen
        if y is None:
            y = area.center().y() if chosen is None else self._y_of(chosen)
        self.zoom = min(max(self.zoom * factor, 1), self.scene.deepest_zoom)
        self.pivot_on(min(max(y, area.top()), area.bottom()))
        self._lay_out()

    def show_whole(self) -> None:
        self.zoom_by(0)

    def pivot_on(self, y: float) -> None:
        """Keep what is at this height in place through the next change of layout."""
        self._pivot = y

    def reveal(self, node: int) -> None:
        """Scroll a node to the middle, unless it is in sight."""
        y, area, line = self._y_of(node), self.scene.area, self.scene.line
        if not area.top() + line <= y <= area.bottom() - line / 2:
            self.verticalScrollBar().setValue(round(self.scrolled + y - area.center().y()))

    def sizeHint(self) -> QSize:
        return QSize(20, 20) * self.fontMetrics().height()

    def minimumSizeHint(self) -> QSize:
        return QSize(14, 6) * self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        open, scene = self.open, self.scene
        cut = scene.cut if self.dragged_cut is None else self.dragged_cut
        attention = self.lit, open.viewing.chosen, open.viewing.hovered, self.armed
        look = Look(self.scrolled, open.viewing.shares_by, cut, *attention, open.viewing.is_analyst)
        with QPainter(self.viewport()) as painter:
            TreePainter(painter, self.palette(), scene, look).paint()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._lay_out()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._lay_out()

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.zoom_by(_ZOOM_PER_NOTCH ** (event.angleDelta().y() / 120), event.position().y())
        else:
            super().wheelEvent(event)

    def _y_of(self, node: int) -> float:
        return self.frame.y(self.scene.layout.drawn_for(node))

    def _new_scene(self) -> Scene:
        area = QRectF(self.viewport().rect())
        area.setTopLeft(QPointF(0, self.ruler_height))
        return Scene(self.open.study, area, self.width(), self.fontMetrics().height(), self.zoom)

    def _lay_out(self) -> None:
        before, frame, y, self._pivot = self.scene, self.frame, self._pivot, None
        scene = self.scene = self._new_scene()
        scroll, self.armed = 0.0, None
        if scene.study.tree is before.study.tree and (y is not None or self.scrolled):
            y = before.area.center().y() if y is None else y
            ends = before.layout.ends
            end = int(ends[np.abs(frame.origin + frame.line * before.layout.y[ends] - y).argmin()])
            scroll = scene.frame(0).y(scene.layout.drawn_for(before.main_leaf(end))) - frame.y(end)
        bar, room = self.verticalScrollBar(), int(scene.area.height())
        bar.setPageStep(room)
        bar.setSingleStep(scene.line)
        bar.setRange(0, max(scene.height - room, 0))
        bar.setValue(round(scroll))
        self.viewport().update()
        self.laid_out.emit()

    def _start_afresh(self) -> None:
        self.zoom = 1.0
        self._lay_out()

    def _follow_block(self) -> None:
        if len(self.lit):
            self.reveal(int(self.lit[0]))
        self.viewport().update()
