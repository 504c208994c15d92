"""The choices for a figure or a report, beside a preview of its first page."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from enum import Enum

from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QVBoxLayout,
    QWidget,
)

from ....core.common.i18n import LANGUAGES, language, tr, tr_noop, writing_in
from ...open_study import OpenStudy
from ...report.credits import sources_of, study_name
from ...report.document import ReportOptions
from ...report.figures import FigureOptions, Subject, default_dates, default_title
from ...report.page import Backdrop, Paper
from .canvas import as_background, view_extent
from .preview import Preview

_SUBJECTS = {
    Subject.CLUSTERS: tr_noop("All the clusters"),
    Subject.FOCUS: tr_noop("One cluster, by its two branches"),
    Subject.FOCUS_CLASSES: tr_noop("One cluster, by class"),
    Subject.CLASSES: tr_noop("All the classes"),
    Subject.TREE: tr_noop("The tree"),
}
_ON_A_NODE = (Subject.FOCUS, Subject.FOCUS_CLASSES, Subject.TREE)


class Answer(Enum):
    """Which button closed a dialog."""

    SAVE = tr_noop("Save…")
    COPY = tr_noop("Copy")
    DESIGN = tr_noop("Open in the layout designer")


class _ExportDialog(QDialog):
    """The choices that figures and reports share."""

    def __init__(
        self,
        opened: OpenStudy,
        start: FigureOptions | ReportOptions,
        outcomes: Iterable[Answer],
        parent: QWidget | None,
    ) -> None:
        super().__init__(parent)
        self.outcome = Answer.SAVE
        self.title, self.sources = QLineEdit(), QLineEdit(start.sources)
        self.sources.setPlaceholderText(sources_of(opened.study))
        self.language = _choice({name: code for code, name in LANGUAGES.items()})
        _select(self.language, start.language or language())
        self.paper = _choice({paper.label: paper for paper in Paper})
        _select(self.paper, start.paper)
        self.form, self.row = QFormLayout(), QHBoxLayout()
        box, roles = QDialogButtonBox(), QDialogButtonBox.ButtonRole
        self.buttons = {each: box.addButton(tr(each.value), roles.AcceptRole) for each in outcomes}
        box.addButton(tr("Cancel"), roles.RejectRole)
        box.clicked.connect(self._close_by)
        self.buttons[Answer.SAVE].setDefault(True)
        self.buttons[Answer.DESIGN].setToolTip(
            tr("Its maps show a copy of the study as it is now, saved beside the study.")
        )
        self.row.addLayout(self.form)
        column = QVBoxLayout(self)
        column.addLayout(self.row)
        column.addWidget(box)

    def _add_common_rows(self) -> None:
        self.form.addRow(tr("Title"), self.title)
        self.form.addRow(tr("Sources"), self.sources)
        self.form.addRow(tr("Language"), self.language)
        self.form.addRow(tr("Paper"), self.paper)

    def _close_by(self, button: QWidget) -> None:
        for outcome, its_button in self.buttons.items():
            if button is its_button:
                self.outcome = outcome
                self.accept()
                return
        self.reject()


class ReportDialog(_ExportDialog):
    def __init__(self, opened: OpenStudy, start: ReportOptions, parent: QWidget | None) -> None:
        super().__init__(opened, start, (Answer.SAVE, Answer.DESIGN), parent)
        self.setWindowTitle(tr("Report"))
        self.title.setText(start.title)
        self.title.setPlaceholderText(study_name(opened.study, opened.path))
        self._add_common_rows()
        self.setMinimumWidth(60 * self.fontMetrics().averageCharWidth())

    def options(self) -> ReportOptions:
        paper, code = self.paper.currentData(), self.language.currentData()
        return ReportOptions(code, paper, self.title.text(), self.sources.text())


class FigureDialog(_ExportDialog):
    """It shows the study as it was when the dialog opened."""

    def __init__(
        self, opened: OpenStudy, canvas: QgsMapCanvas, start: FigureOptions, parent: QWidget | None
    ) -> None:
        super().__init__(opened, start, Answer, parent)
        self.setWindowTitle(tr("Frames") if start.frames else tr("Figure"))
        self.study = study = opened.study
        self._start = start
        self._view, self._backdrop = view_extent(canvas, study), as_background(canvas)
        self._dates_chosen = False
        self.subject = _choice({tr(_SUBJECTS[each]): each for each in self._subjects()})
        _select(self.subject, start.subject)
        nodes = dict.fromkeys([study.tree.root, *study.typology.pruning, start.node])
        self.node = _choice({self._node_label(node): node for node in nodes if node is not None})
        _select(self.node, start.node)
        self.dates = QListWidget(flow=QListWidget.Flow.LeftToRight, isWrapping=True, spacing=1)
        self.dates.setResizeMode(QListWidget.ResizeMode.Adjust)
        for date in study.dates:
            QListWidgetItem(str(date), self.dates).setCheckState(Qt.CheckState.Unchecked)
        self.wide = _choice({tr("As suits the area"): None, tr("Upright"): False, tr("Wide"): True})
        _select(self.wide, start.wide)
        self.dpi = QSpinBox(minimum=72, maximum=600, singleStep=50, suffix=" dpi", value=start.dpi)
        self.in_view = QCheckBox(tr("Only the current view"))
        self.background = QCheckBox(tr("Over the project's visible layers"))
        self.greyscale = QCheckBox(tr("Greys and patterns"), checked=start.greyscale)
        self.preview = Preview(study, opened.path, self)
        self._lay_out()
        self._connect()
        self._follow_subject()

    def options(self) -> FigureOptions:
        subject = self.subject.currentData()
        return replace(
            self._start,
            subject=subject,
            node=self.node.currentData() if subject in _ON_A_NODE else None,
            dates=self._ticked() if self._dates_chosen else (),
            title=self.title.text(),
            sources=self.sources.text(),
            paper=self.paper.currentData(),
            wide=self.wide.currentData(),
            dpi=self.dpi.value(),
            greyscale=self.greyscale.isChecked(),
            extent=self._view if _is_on(self.in_view) else None,
            backdrop=self._backdrop if _is_on(self.background) else Backdrop(),
            language=self.language.currentData(),
        )

    def done(self, result: int) -> None:
        self.preview.detach()
        super().done(result)

    def _subjects(self) -> list[Subject]:
        lacking = [Subject.TREE] if self._start.frames else []
        if not self.study.classes.known:
            lacking += [Subject.CLASSES, Subject.FOCUS_CLASSES]
        return [subject for subject in Subject if subject not in lacking]

    def _node_label(self, node: int) -> str:
        name = tr("Whole study") if node == self.study.tree.root else self.study.name(node)
        return f"{name} ({self.study.tree.code(node)})"

    def _lay_out(self) -> None:
        self.form.addRow(tr("Show"), self.subject)
        self.form.addRow(tr("Cluster"), self.node)
        self.form.addRow(tr("Dates"), self.dates)
        self._add_common_rows()
        self.form.addRow(tr("Orientation"), self.wide)
        self.form.addRow(tr("Resolution"), self.dpi)
        for box in (self.in_view, self.background, self.greyscale):
            self.form.addRow(box)
        self.row.addWidget(self.preview, 1)
        self.buttons[Answer.COPY].setVisible(not self._start.frames)

    def _connect(self) -> None:
        self.subject.currentIndexChanged.connect(self._follow_subject)
        self.node.currentIndexChanged.connect(self._follow_subject)
        self.dates.itemChanged.connect(self._follow_dates)
        for box in (self.language, self.paper, self.wide):
            box.currentIndexChanged.connect(self._refresh)
        for line in (self.title, self.sources):
            line.textChanged.connect(self._refresh)
        for switch in (self.in_view, self.background, self.greyscale):
            switch.toggled.connect(self._refresh)

    def _follow_subject(self) -> None:
        """Propose the subject's telling dates, until the planner ticks others."""
        focus = self.subject.currentData() in (Subject.FOCUS, Subject.FOCUS_CLASSES)
        if focus and self.sender() is not self.node and not self.node.currentIndex():
            self.node.setCurrentIndex(min(1, self.node.count() - 1))
        if not self._dates_chosen:
            proposed, states = default_dates(self.study, self.options()), Qt.CheckState
            self.dates.blockSignals(True)
            for row, date in enumerate(self.study.dates):
                state = states.Checked if date in proposed else states.Unchecked
                self.dates.item(row).setCheckState(state)
            self.dates.blockSignals(False)
        self._refresh()

    def _follow_dates(self) -> None:
        self._dates_chosen = bool(self._ticked())
        self._follow_subject()

    def _refresh(self) -> None:
        subject = self.subject.currentData()
        is_map = subject is not Subject.TREE
        self.node.setEnabled(subject in _ON_A_NODE)
        self.dates.setEnabled(is_map)
        self.in_view.setEnabled(is_map and self._view is not None)
        self.background.setEnabled(
            is_map and bool(self._backdrop.below) and not self.greyscale.isChecked()
        )
        options = self.options()
        with writing_in(options.language):
            self.title.setPlaceholderText(default_title(self.study, options))
        self.preview.show_figure(options)

    def _ticked(self) -> tuple[int, ...]:
        states = (self.dates.item(row).checkState() for row in range(self.dates.count()))
        return tuple(
            d for d, state in zip(self.study.dates, states) if state == Qt.CheckState.Checked
        )


def _choice(values: dict[str, object]) -> QComboBox:
    box = QComboBox()
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setMinimumContentsLength(26)
    for label, value in values.items():
        box.addItem(label, value)
    return box


def _select(box: QComboBox, value: object) -> None:
    box.setCurrentIndex(next((i for i in range(box.count()) if box.itemData(i) == value), 0))


def _is_on(switch: QCheckBox) -> bool:
    return bool(switch.isEnabled() and switch.isChecked())
