"""The clicked block's lineage and measures, and the correction of classes."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QHBoxLayout, QSplitter, QTabWidget, QVBoxLayout, QWidget

from ....core.common.i18n import number, tr
from ....core.study.classification import Correction
from ....core.study.doubts import Doubt, list_doubts
from ....core.study.reasons import explain_block
from ....core.study.study import Study
from ...charts.block import block_charts, block_title
from ...charts.chart import class_swatch
from ...charts.view import ChartView
from ...open_study import OpenStudy
from ...plain_text import plain_label, plain_tip
from ..study_panel import StudyPanel, heading_label, tool_button
from .building_kind import BuildingBar
from .correcting import CorrectionBar
from .lists import BlockList, write_correction, write_doubt


class BlocksPanel(StudyPanel):
    """A study of plain series has no class to correct, and shows the block alone."""

    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        viewing = open.viewing
        followed = viewing.survey_changed, viewing.block_changed, viewing.selected_changed
        super().__init__(open, parent, open.settled, open.jobs.busy_changed, *followed)
        self.heading = heading_label()
        self.pick_button = tool_button("mActionIdentify", tr("Pick a block"))
        self.pick_button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.pick_button.setAutoRaise(False)
        self.pick_button.setToolTip(tr("Then click a block on the map"))
        self.pick_button.clicked.connect(lambda: open.viewing.pick_wanted.emit())
        self.zoom_button = tool_button("mActionZoomToSelected", tr("Zoom to this block"))
        self.zoom_button.clicked.connect(self._zoom)
        self.charts = ChartView()
        self.charts.clicked.connect(self._go_to)
        self.bar = CorrectionBar(open)
        self.reason, self.building = plain_label(), BuildingBar(open)
        self.reason.setIndent(self.heading.indent())
        self.doubts = BlockList(tr("No class is in doubt."))
        self.doubts.chosen.connect(self._look_at_doubt)
        self.corrections = BlockList(tr("No class has been corrected."))
        self.corrections.chosen.connect(self._look_at_correction)
        self.remove_button = tool_button("mActionDeleteSelected", tr("Remove this correction"))
        self.remove_button.clicked.connect(self._remove)
        self.tabs = QTabWidget()
        self.tabs.currentChanged.connect(self._offer_removal)
        self._correcting = QWidget()
        self._drawn: tuple[object, ...] = ()
        self._listed: tuple[object, ...] = ()
        self._arrange()

    def refresh(self) -> None:
        study, block = self.open.study, self.open.viewing.block
        if self._drawn != (study, block):
            self._drawn = (study, block)
            self._show_block(study, block)
        self.building.refresh()
        self._correcting.setVisible(bool(study.classes.known))
        if study.classes.known:
            self.bar.refresh()
            if self._listed != (study.classes, study.clustering):
                self._listed = (study.classes, study.clustering)
                self._list_blocks(study)
            self._offer_removal()

    def _arrange(self) -> None:
        line = QHBoxLayout()
        line.setSpacing(2)
        line.addWidget(self.heading, 1)
        line.addWidget(self.zoom_button)
        line.addWidget(self.pick_button)
        self.tabs.setDocumentMode(True)
        self.tabs.addTab(self.doubts, tr("Worth a look"))
        tip = tr("Blocks whose class may be wrong, the largest first")
        self.tabs.setTabToolTip(0, plain_tip(tip))
        self.tabs.addTab(self.corrections, "")
        self.tabs.setCornerWidget(self.remove_button)
        lower = QVBoxLayout(self._correcting)
        lower.addWidget(self.bar)
        lower.addWidget(self.tabs, 1)
        splitter = QSplitter(Qt.Orientation.Vertical)
        splitter.setChildrenCollapsible(False)
        splitter.addWidget(self.charts)
        splitter.addWidget(self._correcting)
        splitter.setSizes([1150, 850])
        layout = QVBoxLayout(self)
        layout.addLayout(line)
        layout.addWidget(self.reason)
        layout.addWidget(self.building)
        layout.addWidget(splitter, 1)
        for each in (lower, layout):
            each.setContentsMargins(0, 0, 0, 0)
            each.setSpacing(3)

    def _show_block(self, study: Study, block: tuple[int, int] | None) -> None:
        self.zoom_button.setVisible(block is not None)
        self.heading.setText(block_title(study, *block) if block else "")
        reason = explain_block(study, *block) if block else ""
        self.reason.setVisible(bool(reason))
        if block:
            name = class_swatch(study, study.classes.codes[block[0]][block[1]]).name
            self.reason.setText(tr("{measure}: {story}", measure=name, story=reason))
            self.charts.show_charts(block_charts(study, *block))
        else:
            hint = tr(
                "Pick a block on the map to see where its ground came from and what it became. "
                "Zoom in and pick a building to correct its kind."
            )
            self.charts.show_charts((), hint)

    def _list_blocks(self, study: Study) -> None:
        newest_first = study.classes.corrections[::-1]
        waiting_first = sorted(newest_first, key=lambda correction: correction.row >= 0)
        self.corrections.show_items(waiting_first, partial(write_correction, study))
        self.tabs.setTabText(1, tr("Corrections ({count})", count=number(len(waiting_first))))

        def show(doubts: list[Doubt]) -> None:
            self.doubts.show_items(doubts, partial(write_doubt, study))

        self.jobs.start(tr("Finding blocks worth a look"), lambda _: list_doubts(study), show)

    def _go_to(self, block: tuple[int, int]) -> None:
        self.open.viewing.show_survey(block[0])
        self.open.viewing.pick(block)

    def _zoom(self) -> None:
        blocks, block = self.open.study.blocks, self.open.viewing.block
        if block:
            self.open.viewing.places_wanted.emit(
                blocks.outlines[blocks.surveys[block[0]].blocks[block[1]]]
            )

    def _look_at_doubt(self, doubt: Doubt) -> None:
        self._go_to((doubt.survey, doubt.row))
        self._zoom()
        self.bar.propose(doubt.likely)

    def _look_at_correction(self, correction: Correction) -> None:
        if correction.row >= 0:
            self._go_to((self.open.study.dates.index(correction.date), correction.row))
        self.open.viewing.places_wanted.emit(correction.outline)
        self._offer_removal()

    def _offer_removal(self) -> None:
        # The tree on its way carries the corrections as they were when it was asked for.
        shown = self.tabs.currentWidget() is self.corrections and not self.open.jobs.busy
        self.remove_button.setEnabled(shown and self.corrections.current is not None)

    def _remove(self) -> None:
        study, correction = self.open.study, self.corrections.current
        if correction.row >= 0:
            self.open.correct([(study.dates.index(correction.date), correction.row)], None)
        else:  # It gives no block its class, so the tree stays as it is.
            kept = tuple(c for c in study.classes.corrections if c is not correction)
            self.open.change(replace(study, classes=replace(study.classes, corrections=kept)))
