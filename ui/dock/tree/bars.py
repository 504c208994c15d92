"""The rows of controls around the tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qgis.PyQt.QtCore import QSignalBlocker, QSize, Qt
from qgis.PyQt.QtGui import QResizeEvent
from qgis.PyQt.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QGridLayout,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from ....core.common.i18n import tr
from ....core.study.settings import Weighting
from ....core.study.wording import describe_scope
from ...open_study import MAX_CLUSTERS, OpenStudy
from ...plain_text import plain_tip
from ..study_panel import tool_button
from .curve import SilhouettePlot
from .options import SHARES, fill_choices
from .view import TreeView


class CutBar(QWidget):
    """The number of clusters, the way back to the suggested ones, and the analyst's switch."""

    def __init__(self, view: TreeView) -> None:
        super().__init__()
        self._open = open = view.open
        self.count = QSpinBox(minimum=1, keyboardTracking=False)
        self.count.valueChanged.connect(view.cut_into)
        label = QLabel(tr("Clusters"))
        label.setBuddy(self.count)
        self.suggestion = QToolButton(text=tr("Back to the suggestion"))
        self.suggestion.clicked.connect(open.suggest)
        self.analyst = tool_button("mActionOptions", tr("Show the analyst’s controls"))
        self.analyst.setCheckable(True)
        self.analyst.setChecked(open.viewing.is_analyst)
        self.analyst.toggled.connect(open.viewing.show_analyst_controls)
        layout = _row(self, 4)
        for widget in (label, self.count, self.suggestion):
            layout.addWidget(widget)
        layout.addStretch()
        layout.addWidget(self.analyst)
        open.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        study = self._open.study
        count = len(study.typology.members)
        with QSignalBlocker(self.count):
            self.count.setMaximum(max(min(len(study.tree.leaves), MAX_CLUSTERS), count))
            self.count.setValue(count)
        self.suggestion.setVisible(not study.is_as_suggested)


class AnalystBar(QWidget):
    """How distinct each cut is, the method's options, and what is left out of the tree."""

    def __init__(self, view: TreeView, options: QMenu) -> None:
        super().__init__()
        self._open = view.open
        self.plot, self.switches = SilhouettePlot(view.open), Switches(view.open)
        self.plot.picked.connect(view.cut_into)
        self.options = _menu_button(options, tr("Dissimilarity, linkage, stability and more"))
        self.options.setText(tr("Method"))
        layout = QGridLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.plot, 0, 0)
        layout.addWidget(self.options, 0, 1)
        layout.addWidget(self.switches, 1, 0, 1, 2)
        layout.setColumnStretch(0, 1)
        self.setHidden(not view.open.viewing.is_analyst)
        view.open.viewing.is_analyst_changed.connect(self._follow)

    def _follow(self) -> None:
        self.setHidden(not self._open.viewing.is_analyst)


class Switches(QWidget):
    """What is left out of the tree. They stand side by side if there is room."""

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self._open = open
        self.only_changed = QCheckBox(tr("Only ground that changed"))
        self.no_networks = QCheckBox(tr("Leave out roads and water"))
        self._layout = _row(self, 0)
        self._layout.setSizeConstraint(QBoxLayout.SizeConstraint.SetNoConstraint)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        for box in (self.only_changed, self.no_networks):
            self._layout.addWidget(box)
            box.clicked.connect(self._retune)
        self._layout.addStretch()
        open.changed.connect(self._follow)
        open.jobs.busy_changed.connect(self._follow, Qt.ConnectionType.QueuedConnection)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        spare = self.width() - sum(box.sizeHint().width() for box in self.findChildren(QCheckBox))
        ways = QBoxLayout.Direction
        self._layout.setDirection(ways.LeftToRight if spare >= 0 else ways.TopToBottom)
        self._layout.setSpacing(min(max(spare, 0), 12))

    def _follow(self) -> None:
        settings, study = self._open.tree_settings, self._open.study
        classes = study.nomenclature.classes
        has_networks = any(classes[code].is_network for code in study.clustering.encoded.codes)
        self.only_changed.setChecked(settings.only_changed)
        self.no_networks.setChecked(settings.leave_out_networks)
        self.no_networks.setEnabled(has_networks or settings.leave_out_networks)

    def _retune(self) -> None:
        wanted = replace(
            self._open.tree_settings,
            only_changed=self.only_changed.isChecked(),
            leave_out_networks=self.no_networks.isChecked(),
        )
        self._open.retune(wanted)


class Corner(QWidget):
    """Zoom and the kind of share, at the right of the tree's ruler."""

    def __init__(self, view: TreeView) -> None:
        super().__init__(view)
        self._view, open = view, view.open
        self.zoom_in = self._tool(
            "mActionZoomIn", tr("Unfold more (Ctrl +)"), lambda: view.zoom_by(2)
        )
        self.zoom_out = self._tool("mActionZoomOut", tr("Fold (Ctrl −)"), lambda: view.zoom_by(0.5))
        self.whole = self._tool("mActionZoomFullExtent", tr("Whole tree (Ctrl 0)"), view.show_whole)
        menu = QMenu(self)
        menu.aboutToShow.connect(
            lambda: fill_choices(menu, SHARES, open.viewing.shares_by, open.viewing.share_by)
        )
        self.shares = _menu_button(menu, tr("What the shares count"))
        tip = tr("A piece is ground that lies in the same blocks at every date, whatever its size.")
        self.shares.setToolTip(plain_tip(tip))
        layout = _row(self, 0)
        for widget in (self.zoom_in, self.zoom_out, self.whole, self.shares):
            layout.addWidget(widget)
        view.laid_out.connect(self._follow)
        open.viewing.shares_by_changed.connect(self._follow)
        open.viewing.is_analyst_changed.connect(self._follow)
        self._follow()

    def _tool(self, icon: str, tip: str, action: Callable[[], None]) -> QToolButton:
        tool = tool_button(icon, tip)
        tool.setIconSize(QSize(1, 1) * self.fontMetrics().height())
        tool.clicked.connect(lambda: action())
        return tool

    def _follow(self) -> None:
        view, clustering = self._view, self._view.open.study.clustering
        self.zoom_in.setEnabled(bool(view.zoom < view.scene.deepest_zoom))
        self.zoom_out.setEnabled(bool(view.zoom > 1))
        self.whole.setEnabled(bool(view.zoom > 1))
        has_area = bool(clustering.node_hectares[-1] > 0)
        self.shares.setEnabled(has_area)
        self.shares.setVisible(view.open.viewing.is_analyst)
        self.shares.setText(
            tr(SHARES[view.open.viewing.shares_by if has_area else Weighting.PATHS])
        )
        self.resize(self.sizeHint().width(), view.ruler_height - 1)
        self.move(view.viewport().geometry().right() + 1 - self.width(), view.frameWidth())


class StatusLine(QLabel):
    """One line, so that the tree never moves: a passing hint, or else what is left out."""

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self._open, self._hint, self._usual = open, "", ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        open.rebuilt.connect(self._follow)
        open.viewing.shares_by_changed.connect(self._follow)
        self._follow()

    def hint(self, text: str) -> None:
        self._hint = text
        whole = text or self._usual
        self.setText(
            self.fontMetrics().elidedText(whole, Qt.TextElideMode.ElideRight, self.width())
        )

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.hint(self._hint)

    def _follow(self) -> None:
        self._usual = describe_scope(self._open.study, self._open.viewing.shares_by)
        self.setToolTip(plain_tip(self._usual))
        self.hint("")


def _row(owner: QWidget, spacing: int) -> QHBoxLayout:
    layout = QHBoxLayout(owner)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(spacing)
    return layout


def _menu_button(menu: QMenu, tip: str) -> QToolButton:
    tool = QToolButton(autoRaise=True, toolTip=tip, accessibleName=tip)
    tool.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    tool.setMenu(menu)
    return tool
