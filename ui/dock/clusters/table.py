"""The list of clusters."""

from __future__ import annotations

from qgis.PyQt.QtCore import QEvent, QModelIndex, QPoint, QRect, QSize, Qt
from qgis.PyQt.QtGui import QMouseEvent
from qgis.PyQt.QtWidgets import QAbstractItemView, QMenu, QStyle, QTableView

from ...open_study import OpenStudy
from ..cluster_actions import add_cluster_actions
from ..study_panel import as_list
from .model import NAME, ClusterModel

_MAX_LINES = 3


class ClusterTable(QTableView):
    """Choosing a row chooses its cluster, and pointing at it lights its blocks."""

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self.open = open
        self.clusters = ClusterModel(open, self)
        self._following = False
        self.setModel(self.clusters)
        as_list(self, NAME)
        self.setMouseTracking(True)
        self.setIconSize(QSize(1, 1) * self.fontMetrics().height())
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(triggers.DoubleClicked | triggers.EditKeyPressed)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.customContextMenuRequested.connect(self._show_menu)
        self.selectionModel().selectionChanged.connect(self._choose)
        # Long names wrap, so heights follow the width and the names.
        resized = self.horizontalHeader().sectionResized
        resized.connect(self.resizeRowsToContents, Qt.ConnectionType.QueuedConnection)
        self.clusters.dataChanged.connect(self.resizeRowsToContents)
        self.clusters.modelReset.connect(self.resizeRowsToContents)
        self.verticalScrollBar().rangeChanged.connect(self._keep_chosen_in_sight)

    def refresh(self) -> None:
        """Follow the study and its chosen node, which may be a branch that has no row."""
        self._following = True
        self.clusters.refresh()
        nodes = [row.node for row in self.clusters.rows]
        chosen = self.open.viewing.chosen
        chosen = None if chosen is None else self.open.study.typology.lead(chosen)
        if chosen not in nodes:
            self.selectionModel().clear()
        elif not self.selectionModel().isRowSelected(nodes.index(chosen), QModelIndex()):
            self.setCurrentIndex(self.clusters.index(nodes.index(chosen), NAME))
        self._following = False

    def content_height(self) -> int:
        header = self.horizontalHeader().sizeHint().height()
        return int(self.verticalHeader().length() + header + 2 * self.frameWidth())

    def sizeHintForRow(self, row: int) -> int:
        """Make room for a wrapped name. Qt's own guess leaves too little for the tick and icon."""
        metrics, tick = self.fontMetrics(), QStyle.PixelMetric.PM_IndicatorWidth
        margins = 6 * (self.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1)
        taken = self.style().pixelMetric(tick) + self.iconSize().width() + margins + 4
        room = QRect(0, 0, self.columnWidth(NAME) - taken, 0)
        text = metrics.boundingRect(room, Qt.TextFlag.TextWordWrap, self.clusters.rows[row].name)
        lines = min(round(text.height() / metrics.lineSpacing()), _MAX_LINES)
        return int(lines * (metrics.lineSpacing() + 1) + 4)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self.open.viewing.hover(self._node(self.indexAt(event.pos())))

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self.open.viewing.hover(None)
        return bool(super().viewportEvent(event))

    def _keep_chosen_in_sight(self) -> None:
        for row in self.selectionModel().selectedRows():
            self.scrollTo(row)

    def _node(self, index: QModelIndex) -> int | None:
        return self.clusters.rows[index.row()].node if index.isValid() else None

    def _choose(self) -> None:
        if not self._following:
            rows = self.selectionModel().selectedRows()
            self.open.viewing.choose(self._node(rows[0]) if rows else None)

    def _show_menu(self, position: QPoint) -> None:
        node = self._node(self.indexAt(position))
        if node is not None:
            menu = QMenu(self)
            add_cluster_actions(menu, self.open, node)
            menu.exec(self.viewport().mapToGlobal(position))
            menu.deleteLater()
