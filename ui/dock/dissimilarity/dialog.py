"""The dissimilarity's window: the grid, its files, and teaching."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from qgis.PyQt.QtCore import QSize
from qgis.PyQt.QtWidgets import QCheckBox, QFileDialog, QHBoxLayout, QVBoxLayout, QWidget

from ....core.classes.codes import code_key, code_order
from ....core.classes.dissimilarity import Dissimilarity
from ....core.classes.nomenclature import LandClass
from ....core.common.errors import StudyError
from ....core.common.i18n import number, tr, trn
from ....core.common.palette import LEFT_OUT
from ....core.formats.dissimilarity import read_dissimilarity, write_dissimilarity
from ....core.formats.typed_numbers import read_numbers
from ...open_study import OpenStudy
from ...task import Jobs
from ..asking import ask_file
from ..setup.notice import Notice
from ..study_dialog import StudyDialog, button
from .grid import MatrixView
from .teach import TaughtTable, TeachBox, present_table


class DissimilarityDialog(StudyDialog):
    def __init__(self, open: OpenStudy, parent: QWidget) -> None:
        super().__init__(open, tr("Dissimilarity"), parent)
        self.files = Jobs(self)
        self._shown: tuple[object, ...] = ()
        self.grid, self.notice, self.teaching = MatrixView(), Notice(), TeachBox(open)
        self.all_classes = QCheckBox(tr("Also show the classes that this study lacks"))
        self.reset = button(tr("Reset"), lambda: self._use(None))
        self.load = button(tr("Import…"), self._ask_import)
        self.save = button(tr("Export…"), self._ask_export)
        self.teach = button(tr("Teach…"), self._show_teaching)
        self.teach.setCheckable(True)
        self.take = button(tr("Accept"), self.teaching.accept)
        self.drop = button(tr("Reject"), self.teaching.reject)
        self._arrange()
        self.teaching.proposal_changed.connect(self.follow)
        self.all_classes.toggled.connect(self.follow)
        self.grid.table.typed.connect(self._set_value)
        for failed in (self.files.failed, self.teaching.jobs.failed):
            failed.connect(self.notice.show_error)
        self.finished.connect(self.teaching.reject)
        self.follow()
        self._resize_to(self.sizeHint() + QSize(0, 2 * self.fontMetrics().height()))

    def follow(self) -> None:
        if self.open.study.settings.tree.measures or self.open.tree_settings.measures:
            self.hide()
            return
        self.teaching.follow()
        table, proposal = present_table(self.open), self.teaching.proposal
        offered = proposal.table if proposal and proposal.table != table else None
        classes = self._classes(table, offered)
        self.reset.setEnabled(self.open.tree_settings.dissimilarity is not None)
        for control in (self.reset, self.load, self.save):
            control.setVisible(offered is None)
        for control in (self.take, self.drop):
            control.setVisible(offered is not None)
        if self._shown != (table, proposal, classes):
            self._shown, codes = (table, proposal, classes), [land.code for land in classes]
            self.grid.show_table(
                classes, table.among(codes), offered.among(codes) if offered else None
            )
            self._explain(proposal)

    def show_pairs(self) -> None:
        if not self.teach.isChecked():
            self.teach.click()

    def import_file(self, path: str) -> None:
        used = sorted(self.open.study.classes.known, key=code_order)

        def take(table: Dissimilarity) -> None:
            try:
                table.among(used)
            except StudyError as error:
                self.notice.show_error(error)
            else:
                self._use(table)

        self.files.start(tr("Dissimilarity"), lambda _: read_dissimilarity(path), take)

    def export_file(self, path: str) -> None:
        table, done = present_table(self.open), tr("Saved as {file}", file=path)
        self.files.start(
            tr("Dissimilarity"),
            lambda _: write_dissimilarity(table, path),
            lambda _: self.notice.show_hint(done),
        )

    def _arrange(self) -> None:
        self.teaching.hide()
        column = QVBoxLayout()
        column.addWidget(self.grid, 1)
        column.addWidget(self.all_classes)
        column.addWidget(self.notice)
        beside = QHBoxLayout()
        beside.addLayout(column, 1)
        beside.addWidget(self.teaching)
        buttons = QHBoxLayout()
        for control in (self.reset, self.load, self.save, self.take, self.drop):
            buttons.addWidget(control)
        buttons.addStretch()
        buttons.addWidget(self.teach)
        buttons.addWidget(button(tr("Close"), self.close))
        layout = QVBoxLayout(self)
        layout.addLayout(beside, 1)
        layout.addLayout(buttons)

    def _show_teaching(self) -> None:
        """Make room for teaching beside the grid, or take it back."""
        shown, size = self.teach.isChecked(), self.size()
        self.teaching.setVisible(shown)
        self._resize_to(size + QSize(self.teaching.sizeHint().width() * (1 if shown else -1), 0))

    def _resize_to(self, size: QSize) -> None:
        self.layout().activate()
        self.resize(size.boundedTo(0.9 * self.screen().availableSize()))

    def _classes(self, table: Dissimilarity, offered: Dissimilarity | None) -> list[LandClass]:
        """List the classes that a proposal touches, or else those in use, or on request all."""
        study = self.open.study
        known = {code_key(code): land for code, land in study.nomenclature.classes.items()}
        used = set(map(code_key, study.classes.known))
        codes, has_others = list(table.codes), 1 < len(used) < len(table.codes)
        self.all_classes.setVisible(has_others and not offered)
        if offered:
            codes = [c for c, old, new in zip(codes, table.values, offered.values) if old != new]
        elif has_others and not self.all_classes.isChecked():
            codes = [code for code in codes if code_key(code) in used]
        return [
            known.get(code_key(code)) or LandClass(code, code, code, LEFT_OUT) for code in codes
        ]

    def _use(self, table: Dissimilarity | None) -> None:
        self.open.retune(replace(self.open.tree_settings, dissimilarity=table))
        self.follow()

    def _set_value(self, first: str, second: str, text: str) -> None:
        cell = tr("row {row}, column {column}", row=first, column=second)
        decimal_mark = number(0.5, 1)[1]
        try:
            (value,) = read_numbers([text], lambda _: cell, decimal_mark)
            table = present_table(self.open).with_value(first, second, value)
        except StudyError as error:
            self.notice.show_error(error)
        else:
            self._use(table)

    def _explain(self, proposal: TaughtTable | None) -> None:
        if proposal is None:
            self.notice.show_hint(
                tr("The higher the number, the more two classes differ. Type in a cell to edit it.")
            )
            return
        moved = int((np.array(proposal.table.values) != proposal.start.values).sum()) // 2
        text = trn(
            moved,
            "{n} value would change: blue is closer, orange is further apart.",
            "{n} values would change: blue is closer, orange is further apart.",
        )
        if proposal.unmet:
            warning = trn(
                len(proposal.unmet),
                "{n} flagged pair cannot be respected along with the others.",
                "{n} flagged pairs cannot be respected along with the others.",
            )
            self.notice.show_warnings([text, warning] if moved else [warning])
        else:
            self.notice.show_hint(text if moved else tr("The table already respects your pairs."))

    def _ask_import(self) -> None:
        folder, kinds = str(self.open.path.parent), "CSV, XLSX (*.csv *.xlsx)"
        path, _ = QFileDialog.getOpenFileName(self, tr("Dissimilarity"), folder, kinds)
        if path:
            self.import_file(path)

    def _ask_export(self) -> None:
        if path := ask_file(self, self.open.path, tr("Dissimilarity"), ("xlsx", "csv")):
            self.export_file(str(path))
