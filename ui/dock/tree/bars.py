"""The rows of controls around the tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from qgis.PyQt.QtCore import QSignalBlocker, QSize, Qt
from qgis.PyQt.QtGui import QResizeEvent
from qgis.PyQt.QtWidgets import (
    QBoxLayout,
    QCheckBox,
    QHBoxLayout,
    QLabel,
    QMenu,
    QSizePolicy,
    QSpinBox,
    QToolButton,
    QWidget,
)

from ....core.common.i18n import hectares, percent, tr
from ...icons import theme_icon
from ...open_study import MAX_CLUSTERS, OpenStudy
from ...plain_text import plain_tip
from ..study_panel import tool_button
from .curve import SilhouettePlot
from .options import SHARES, fill_choices
from .view import TreeView


class CutBar(QWidget):
    """The number of clusters, the help in choosing it, and the options."""

    def __init__(self, view: TreeView, options: QMenu) -> None:
        super().__init__()
        self._view, open = view, view.open
        self.count = QSpinBox(minimum=1, keyboardTracking=False)
        self.count.valueChanged.connect(view.cut_into)
        label = QLabel(tr("Clusters"))
        label.setBuddy(self.count)
        self.plot = SilhouettePlot(open)
        self.plot.picked.connect(view.cut_into)
        self.suggestion = QToolButton()
        tip = tr("The fewest clusters, from 4 to 10, that are nearly as distinct as the best cut.")
        self.suggestion.setToolTip(plain_tip(tip))
        self.suggestion.clicked.connect(
            lambda: view.cut_into(open.study.clustering.suggested_count)
        )
        self.options = _menu_button(options, tr("Dissimilarity, linkage, stability and more"))
        self.options.setIcon(theme_icon("mActionOptions"))
        layout = _row(self, 4)
        for widget in (label, self.count, self.suggestion):
            layout.addWidget(widget)
        layout.addWidget(self.plot, 1)
        layout.addStretch()
        layout.addWidget(self.options)
        open.changed.connect(self._follow)
        self._follow()

    def _follow(self) -> None:
        study = self._view.open.study
        count, suggested = len(study.typology.pruning), study.clustering.suggested_count
        with QSignalBlocker(self.count):
            self.count.setMaximum(max(min(len(study.tree.leaves), MAX_CLUSTERS), count))
            self.count.setValue(count)
        self.suggestion.setText(tr("Suggested: {count}", count=suggested))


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
        menu.aboutToShow.connect(lambda: fill_choices(menu, SHARES, open.shares_by, open.share_by))
        self.shares = _menu_button(menu, tr("What the shares count"))
        tip = tr(
            "A path is a piece of ground followed through the dates. A traffic island counts as "
            "much as a field: click to count hectares instead."
        )
        self.shares.setToolTip(plain_tip(tip))
        layout = _row(self, 0)
        for widget in (self.zoom_in, self.zoom_out, self.whole, self.shares):
            layout.addWidget(widget)
        view.laid_out.connect(self._follow)
        open.looked.connect(self._follow)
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
        self.shares.setText(tr(SHARES[view.open.shares_by] if has_area else "% of paths"))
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
        study = self._open.study
        paths, area = study.left_out
        if paths:
            share = percent(paths / sum(study.histories.paths))
            self._usual = tr(
                "Left out, in grey: {share} of paths, {area}", share=share, area=hectares(area)
            )
        elif len(study.tree.leaves) > 1:
            self._usual = tr("Drag the red cut, or click a branch.")
        else:
            self._usual = tr("All the ground has the same history.")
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
