"""The controls that give blocks a class. They read as a sentence: which blocks, when, what."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from ....core.classes.codes import code_order
from ....core.common.i18n import tr, trn
from ....core.study.corrections import same_blocks
from ...charts.chart import class_swatch
from ...open_study import OpenStudy
from ...plain_text import plain_tip
from ..setup.controls import ElidedBox, narrow
from ..study_panel import colour_icon

CLICKED, SELECTED = range(2)
ONE_DATE, EVERY_DATE = range(2)


class CorrectionBar(QWidget):
    """Acts on the clicked block or on the selected ones, whichever the planner chose last."""

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self.open = open
        self.target, self.scope, self.classes = (narrow(ElidedBox()) for _ in range(3))
        self.target.setToolTip(tr("Click a block, or select several with QGIS's tools."))
        self.scope.addItems(["", tr("at all its dates")])
        self.scope.setToolTip(
            plain_tip(
                tr("“At all its dates” goes as far as the block is neither split nor merged.")
            )
        )
        self.classes.setMaxVisibleItems(20)
        self.classes.setAccessibleName(tr("Class"))
        self.correct_button = QPushButton(tr("Correct"))
        self.correct_button.setToolTip(tr("Give this class, and update the tree"))
        self.restore_button = QPushButton(tr("Take back"))
        self.restore_button.setToolTip(tr("Go back to the class before any correction"))
        self.correct_button.clicked.connect(lambda: self._apply(self.classes.currentData()))
        self.restore_button.clicked.connect(lambda: self._apply(None))
        self.target.activated.connect(self._enable)
        self.scope.activated.connect(self._enable)
        self._seen: tuple[tuple[int, int] | None, tuple[int, ...]] = (None, ())
        self._offered: list[str] = []
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(3)
        for widgets in (
            (self.target, self.scope),
            (self.classes, self.correct_button, self.restore_button),
        ):
            line = QHBoxLayout()
            for widget in widgets:
                line.addWidget(widget, int(isinstance(widget, QComboBox)))
            layout.addLayout(line)

    def refresh(self) -> None:
        self._offer_classes()
        block, selected = self.open.viewing.block, self.open.viewing.selected
        if (block, selected) != self._seen or not self.target.count():
            wanted = SELECTED if selected and block == self._seen[0] else CLICKED
            self._seen = (block, selected)
            self.target.clear()
            if block:
                self.target.addItem(tr("This block"), CLICKED)
            if selected:
                text = trn(len(selected), "{n} selected block", "{n} selected blocks")
                self.target.addItem(text, SELECTED)
            if not block and not selected:
                self.target.addItem(tr("No block chosen"))
            self.target.setCurrentIndex(max(self.target.findData(wanted), 0))
            if block and wanted == CLICKED:
                self.propose(self.open.study.classes.codes[block[0]][block[1]])
        self._enable()

    def propose(self, code: str) -> None:
        """Make a class the one that Correct would give to the clicked block."""
        self.target.setCurrentIndex(self.target.findData(CLICKED))
        self._enable()
        if code in self._offered:
            self.classes.setCurrentIndex(self._offered.index(code))

    def _offer_classes(self) -> None:
        """List the classes that the tree can compare."""
        study = self.open.study
        codes = set(study.nomenclature.classes)
        offered = sorted(codes.difference(study.dissimilarity.lacking(codes)), key=code_order)
        if offered != self._offered:
            self._offered = offered
            self.classes.clear()
            for index, code in enumerate(offered):
                swatch = class_swatch(study, code)
                self.classes.addItem(colour_icon(str(swatch.colour)), swatch.name, code)
                self.classes.setItemData(index, plain_tip(swatch.name), Qt.ItemDataRole.ToolTipRole)
            metrics, names = self.fontMetrics(), map(self.classes.itemText, range(len(offered)))
            widest, em = max(map(metrics.horizontalAdvance, names), default=0), metrics.height()
            self.classes.view().setMinimumWidth(min(widest, 24 * em) + 5 * em)

    def _chosen(self) -> tuple[int, tuple[int, ...]]:
        if self.target.currentData() == CLICKED and self.open.viewing.block:
            return self.open.viewing.block[0], self.open.viewing.block[1:]
        return self.open.viewing.survey, self.open.viewing.selected

    def _blocks(self) -> list[tuple[int, int]]:
        survey, rows = self._chosen()
        if self.scope.currentIndex() == EVERY_DATE:
            return same_blocks(self.open.study, survey, rows)
        return [(survey, row) for row in rows]

    def _enable(self) -> None:
        study, (survey, rows) = self.open.study, self._chosen()
        self.scope.setItemText(ONE_DATE, tr("in {date}", date=study.dates[survey]))
        for control in (self.target, self.scope, self.classes, self.correct_button):
            control.setEnabled(bool(rows))
        corrected = {(c.date, c.row) for c in study.classes.corrections}
        blocks = self._blocks() if corrected and rows else ()
        self.restore_button.setEnabled(any((study.dates[s], row) in corrected for s, row in blocks))

    def _apply(self, code: str | None) -> None:
        self.open.correct(self._blocks(), code, self.scope.currentIndex() == EVERY_DATE)
