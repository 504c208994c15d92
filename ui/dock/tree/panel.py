"""The Tree tab."""

from __future__ import annotations

from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtWidgets import QMenu, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ...lifetime import on_detach
from ...open_study import OpenStudy
from ..cluster_actions import add_cluster_actions
from ..dissimilarity.dialog import DissimilarityDialog
from ..dissimilarity.pairs import main_history, mark_pair
from ..progress_row import ProgressRow
from .bars import AnalystBar, Corner, CutBar, StatusLine
from .moves import name_toggle
from .options import OptionsMenu
from .validation import StabilityCheck
from .view import TreeView


class TreePanel(QWidget):
    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._open = open
        self.view = TreeView(open)
        self.check = StabilityCheck(open, self)
        self.options = OptionsMenu(open, self.check, self)
        self.cut = CutBar(self.view)
        self.analyst = AnalystBar(self.view, self.options)
        self.corner = Corner(self.view)
        self.status = StatusLine(open)
        self.progress = ProgressRow(self)
        self.progress.watch(self.check)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(2, 3, 2, 2)
        layout.setSpacing(2)
        for widget in (self.cut, self.analyst, self.view, self.status, self.progress):
            layout.addWidget(widget, widget is self.view)
        self.setFocusProxy(self.view)
        on_detach(self, self.view.clearFocus)
        on_detach(self, lambda: open.viewing.hover(None))
        self.view.hinted.connect(self.status.hint)
        self.view.menu_wanted.connect(self._show_menu)

    def _show_menu(self, node: int, point: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._open.rebuilt.connect(menu.close)
        if action := name_toggle(self.view.scene, node):
            menu.addAction(action, lambda: self.view.toggle(node))
            menu.addSeparator()
        add_cluster_actions(menu, self._open, node)
        self._add_teaching(menu, node)
        menu.popup(point)

    def _add_teaching(self, menu: QMenu, node: int) -> None:
        """Offer to pair this branch's commonest history with that of the chosen one."""
        study, chosen = self._open.study, self._open.viewing.chosen
        if chosen is None or not self._open.viewing.is_analyst or study.settings.tree.measures:
            return
        first, second = main_history(study, chosen), main_history(study, node)

        def mark(alike: bool) -> None:
            mark_pair(self._open, first, second, alike)
            self.options.show_dialog(DissimilarityDialog).show_pairs()

        if first != second:
            menu.addSeparator()
            teach = menu.addMenu(tr("Teach the dissimilarity"))
            teach.addAction(tr("This is like the outlined branch"), lambda: mark(True))
            teach.addAction(tr("This differs from the outlined branch"), lambda: mark(False))
