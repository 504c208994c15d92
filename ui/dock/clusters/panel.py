"""The clusters, and under them the charts of the chosen one."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QResizeEvent
from qgis.PyQt.QtWidgets import QHBoxLayout, QMenu, QSplitter, QToolButton, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.common.progress import Progress
from ....core.study.validation import typical_history
from ....core.study.wording import describe_scope
from ...charts.catalogue import cluster_charts, study_charts
from ...charts.chart import Chart
from ...charts.view import ChartView
from ...open_study import OpenStudy
from ...plain_text import plain_label, plain_tip
from ..cluster_actions import add_cluster_actions
from ..study_panel import StudyPanel, heading_label, tool_button
from .table import ClusterTable

_LIST_SHARE = 0.38
"""Of the panel's height, at most, until the planner moves the divider."""
_AT_ONCE = 150_000
"""With fewer values than this, charts take less time than a task would to start."""


class ClustersPanel(StudyPanel):
    """With no cluster chosen, the charts are those of the whole study."""

    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        followed = open.viewing.chosen_changed, open.viewing.shares_by_changed
        super().__init__(open, parent, open.settled, open.assessed, *followed)
        self.table = ClusterTable(open)
        self.heading = heading_label()
        self.scope = plain_label()
        self.scope.setIndent(self.heading.indent())
        self.charts = ChartView()
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.zoom_button = tool_button("mActionZoomToLayer", tr("Zoom to its blocks"))
        self.zoom_button.clicked.connect(lambda: open.viewing.zoom_wanted.emit(open.viewing.chosen))
        self.select_button = tool_button("mActionSelectRectangle", tr("Select its blocks"))
        self.select_button.clicked.connect(
            lambda: open.viewing.selection_wanted.emit(open.viewing.chosen)
        )
        self.menu_button = tool_button("mActionEditTable", tr("Rename, recolour, group or hide"))
        self.menu_button.setMenu(self.menu)
        self.menu_button.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self._subject: tuple[object, ...] = ()
        self._divided_by_hand = False
        self._splitter = QSplitter(Qt.Orientation.Vertical)
        self._splitter.splitterMoved.connect(self._keep_divider)
        self.table.verticalHeader().sectionResized.connect(self._divide)
        self._arrange()

    def refresh(self) -> None:
        self.table.refresh()
        study, node = self.open.study, self.open.viewing.chosen
        self.scope.setText(describe_scope(study, self.open.viewing.shares_by))
        if node is not None:
            metrics, side = self.heading.fontMetrics(), Qt.TextElideMode.ElideMiddle
            self.heading.setText(metrics.elidedText(study.name(node), side, 42 * metrics.height()))
            self.heading.setToolTip(plain_tip(study.name(node)))
        for widget in (self.heading, self.zoom_button, self.select_button, self.menu_button):
            widget.setVisible(node is not None)
        self._divide()
        self._make_charts()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._divide()

    def _arrange(self) -> None:
        line = QHBoxLayout()
        line.setSpacing(0)
        line.addWidget(self.heading, 1)
        for button in (self.zoom_button, self.select_button, self.menu_button):
            line.addWidget(button)
        details = QWidget()
        column = QVBoxLayout(details)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(2)
        column.addWidget(self.scope)
        column.addLayout(line)
        column.addWidget(self.charts, 1)
        self._splitter.addWidget(self.table)
        self._splitter.addWidget(details)
        self._splitter.setChildrenCollapsible(False)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self._splitter)

    def _divide(self) -> None:
        if not self._divided_by_hand:
            height = min(self.table.content_height(), int(_LIST_SHARE * self.height()))
            self._splitter.setSizes([height, self.height() - self._splitter.handleWidth() - height])

    def _keep_divider(self) -> None:
        self._divided_by_hand = True

    def _make_charts(self) -> None:
        study, node, by = self.open.study, self.open.viewing.chosen, self.open.viewing.shares_by
        prototype = self._prototype()
        subject = (study, node, prototype, by)
        if subject == self._subject:
            return
        another, self._subject = self._subject[1:2] != (node,), subject

        def make(_: Progress | None = None) -> list[Chart]:
            return (
                study_charts(study) if node is None else cluster_charts(study, node, prototype, by)
            )

        self.jobs.abandon()
        values = study.histories.series
        if (study.clustering.encoded.classes if values is None else values).size < _AT_ONCE:
            self._show_charts(make())
        else:
            if another:
                self.charts.show_charts((), tr("Drawing the charts") + "…")
            self.jobs.start(tr("Drawing the charts"), make, self._show_charts)

    def _show_charts(self, charts: list[Chart]) -> None:
        hint = tr("Choose a cluster in the list to see what it is made of.")
        self.charts.show_charts(charts, hint if self.open.viewing.chosen is None else "")

    def _prototype(self) -> int | None:
        """Give the chosen cluster's most typical history, or ask for it to be found."""
        study, node = self.open.study, self.open.viewing.chosen
        if node is None:
            return None
        if study.settings.tree.measures:
            self.open.assess()
        return typical_history(study, node, self.open.assessment)

    def _fill_menu(self) -> None:
        self.menu.clear()
        if self.open.viewing.chosen is not None:
            add_cluster_actions(self.menu, self.open, self.open.viewing.chosen)
