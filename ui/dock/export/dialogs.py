"""What the dialogs of the report and of figures share."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import replace
from enum import Enum

from qgis.PyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QLineEdit,
    QVBoxLayout,
    QWidget,
)

from ....core.common.i18n import LANGUAGES, language, tr, tr_noop
from ....core.study.report_settings import ReportSettings
from ....core.study.study import Study
from ...report.credits import sources_of
from ...report.page import Paper


class Answer(Enum):
    """Which button closed a dialog."""

    SAVE = tr_noop("Save…")
    COPY = tr_noop("Copy")
    DESIGN = tr_noop("Open in the layout designer")


class ExportDialog(QDialog):
    """It shows the study as it was when it opened, and lays its own widgets out in `column`."""

    def __init__(self, study: Study, outcomes: Iterable[Answer], parent: QWidget | None) -> None:
        super().__init__(parent)
        self.outcome, self.study = Answer.SAVE, study
        self.sources = QLineEdit(study.report.sources)
        self.sources.setPlaceholderText(sources_of(study) or tr("Who made the data"))
        self.language = choice({name: code for code, name in LANGUAGES.items()})
        select(self.language, study.report.language or language())
        self.paper = choice({paper.label: paper for paper in Paper})
        select(self.paper, Paper.named(study.report.paper))
        box, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.buttons = {each: box.addButton(tr(each.value), roles.AcceptRole) for each in outcomes}
        box.addButton(tr("Cancel"), roles.RejectRole)
        box.clicked.connect(self._close_by)
        self.buttons[Answer.SAVE].setDefault(True)
        self.buttons[Answer.DESIGN].setToolTip(
            tr("Its maps show a copy of the study as it is now, saved beside the study.")
        )
        self.column = QVBoxLayout(self)
        self.column.addWidget(box)

    def settings(self) -> ReportSettings:
        """Give what is saved in the study."""
        saved, paper = self.study.report, self.paper.currentData()
        return replace(
            saved,
            sources=self.sources.text().strip(),
            language=self.language.currentData(),
            paper=saved.paper if paper is None else paper.name,
        )

    def _close_by(self, button: QWidget) -> None:
        for outcome, its_button in self.buttons.items():
            if button is its_button:
                self.outcome = outcome
                self.accept()
                return
        self.reject()


def choice(values: Mapping[str, object]) -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(30)
    for label, value in values.items():
        box.addItem(label, value)
    return box


def select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == value), 0))
