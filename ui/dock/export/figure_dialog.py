"""The choices for a map or a chart, beside a preview."""

from __future__ import annotations

from dataclasses import replace

from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QSpinBox,
    QWidget,
)

from ....core.common.i18n import tr, tr_noop, writing_in
from ...lifetime import detach
from ...open_study import OpenStudy
from ...report.backdrops import backdrop_of
from ...report.content import Figure
from ...report.document import report_figures
from ...report.figures import UNDATED_SUBJECTS, FigureOptions, Subject, default_dates, default_title
from ...report.page import Backdrop
from ...task import Jobs
from ...viewing import View
from .canvas import as_background, as_on_screen, view_extent
from .dialogs import Answer, ExportDialog, choice, select
from .preview import Preview

_SUBJECTS = {
    Subject.CLUSTERS: tr_noop("Kinds of change"),
    Subject.WHEN: tr_noop("Where and when the ground changed"),
    Subject.LAND_TAKE: tr_noop("Where land was taken"),
    Subject.CLASSES: tr_noop("Classes by date"),
    Subject.FOCUS: tr_noop("One cluster, by its two branches"),
    Subject.FOCUS_CLASSES: tr_noop("One cluster, by class"),
    Subject.TREE: tr_noop("The tree of histories"),
}
_OF_VIEWS = {
    View.FOCUS: Subject.FOCUS,
    View.CLASSES: Subject.CLASSES,
    View.WHEN: Subject.WHEN,
    View.LAND_TAKE: Subject.LAND_TAKE,
}
_ON_A_NODE = (Subject.FOCUS, Subject.FOCUS_CLASSES, Subject.TREE)


def current_map(opened: OpenStudy, canvas: QgsMapCanvas, language: str) -> FigureOptions:
    """Give the view, date, extent and layers that are on screen."""
    with writing_in(language):
        titles = {View.SILHOUETTES: tr("How typical each block is"), View.OTHER: tr("Map")}
        symbology = opened.symbology()
    return FigureOptions(
        _OF_VIEWS.get(opened.viewing.view, Subject.CLUSTERS),
        opened.viewing.chosen,
        symbology=symbology,
        dates=(opened.study.dates[opened.viewing.survey],),
        title=titles.get(opened.viewing.view, ""),
        extent=view_extent(canvas, opened.study),
        backdrop=as_on_screen(canvas),
    )


class FigureDialog(ExportDialog):
    """Its subjects are the map on screen, the usual maps, and every other figure of the report."""

    def __init__(
        self, opened: OpenStudy, canvas: QgsMapCanvas, start: FigureOptions, parent: QWidget | None
    ) -> None:
        super().__init__(opened.study, Answer, parent)
        self.setWindowTitle(tr("Map or chart"))
        study, self._shares_by = opened.study, opened.viewing.shares_by
        codes = map(self.language.itemData, range(self.language.count()))
        self._on_screen = {code: current_map(opened, canvas, code) for code in codes}
        self._view, self._backdrop = view_extent(canvas, study), as_background(canvas)
        self._saved_backdrop = backdrop_of(study.report)
        self._dates_chosen = False
        subjects = {tr(_SUBJECTS[each]): each for each in self._subjects()}
        self.subject = choice({tr("The current map"): None, **subjects})
        self.subject.setMaxVisibleItems(25)
        self.node = choice({})
        for node in dict.fromkeys(
            [study.tree.root, *study.typology.members, opened.viewing.chosen]
        ):
            if node is not None:
                self.node.addItem(
                    tr("Whole study") if node == study.tree.root else study.name(node), node
                )
        select(self.node, opened.viewing.chosen)
        self.dates = QListWidget(flow=QListWidget.Flow.LeftToRight, isWrapping=True, spacing=1)
        self.dates.setResizeMode(QListWidget.ResizeMode.Adjust)
        self.dates.setMaximumHeight(5 * self.fontMetrics().height())
        for date in study.dates:
            QListWidgetItem(str(date), self.dates).setCheckState(Qt.CheckState.Unchecked)
        self.frames = QCheckBox(tr("A frame for each date"))
        self.title = QLineEdit()
        self.paper.addItem(tr("None: to paste in a text (16 cm)"), None)
        if start.alone:
            select(self.paper, None)
        self.wide = choice({tr("As suits the area"): None, tr("Upright"): False, tr("Wide"): True})
        select(self.wide, start.wide)
        self.dpi = QSpinBox(minimum=72, maximum=600, singleStep=50, suffix=" dpi", value=start.dpi)
        self.in_view = QCheckBox(tr("Only the current view"))
        self.background = QCheckBox(tr("Over the project's visible layers"))
        self.greyscale = QCheckBox(tr("Greys and patterns"), checked=start.greyscale)
        self.preview, self.jobs = Preview(study, self), Jobs(self)
        self._lay_out()
        self._connect()
        self._follow_subject()
        self.jobs.start(tr("Preview"), lambda part: report_figures(study, part), self._offer)

    def options(self) -> FigureOptions:
        chosen, is_alone = self.subject.currentData(), self.paper.currentData() is None
        if chosen is None:
            options = self._on_screen[self.language.currentData()]
        elif isinstance(chosen, Subject):
            options = FigureOptions(
                chosen,
                self.node.currentData() if chosen in _ON_A_NODE else None,
                extent=self._view if _is_on(self.in_view) else None,
                backdrop=self._behind(),
                shares_by=self._shares_by,
            )
        else:
            options = FigureOptions(Subject.FROM_REPORT, rank=chosen, backdrop=self._saved_backdrop)
        frames = _is_on(self.frames)
        return replace(
            options,
            dates=self._ticked() if self._dates_chosen else () if frames else options.dates,
            frames=frames,
            title=self.title.text() or options.title,
            alone=is_alone,
            wide=self.wide.currentData(),
            dpi=self.dpi.value(),
            greyscale=_is_on(self.greyscale),
        )

    def done(self, result: int) -> None:
        detach(self.preview)
        self.jobs.abandon()
        super().done(result)

    def _subjects(self) -> list[Subject]:
        lacking = [] if self.study.land_take else [Subject.LAND_TAKE]
        if not self.study.classes.known:
            lacking += [Subject.WHEN, Subject.CLASSES, Subject.FOCUS_CLASSES]
        return [subject for subject in _SUBJECTS if subject not in lacking]

    def _offer(self, figures: list[Figure]) -> None:
        for rank, figure in enumerate(figures):
            if self.subject.findText(figure.title) < 0:
                self.subject.addItem(figure.title, rank)
        self.subject.view().setMinimumWidth(self.subject.view().sizeHintForColumn(0))

    def _behind(self) -> Backdrop:
        backdrop = self._backdrop if _is_on(self.background) else Backdrop()
        return replace(backdrop, names=self._saved_backdrop.names)

    def _lay_out(self) -> None:
        form, row = QFormLayout(), QHBoxLayout()
        form.addRow(tr("Show"), self.subject)
        form.addRow(tr("Cluster"), self.node)
        form.addRow(tr("Dates"), self.dates)
        form.addRow("", self.frames)
        form.addRow(tr("Paper"), self.paper)
        form.addRow(tr("Orientation"), self.wide)
        form.addRow(tr("Title"), self.title)
        form.addRow(tr("Sources"), self.sources)
        form.addRow(tr("Language"), self.language)
        form.addRow(tr("Resolution"), self.dpi)
        for box in (self.in_view, self.background, self.greyscale):
            form.addRow("", box)
        row.addLayout(form)
        row.addWidget(self.preview, 1)
        self.column.insertLayout(0, row)

    def _connect(self) -> None:
        self.subject.currentIndexChanged.connect(self._follow_subject)
        self.node.currentIndexChanged.connect(self._follow_subject)
        self.frames.toggled.connect(self._follow_subject)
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
        self.frames.setEnabled(self.options().subject not in UNDATED_SUBJECTS)
        if not self._dates_chosen:
            options, states = self.options(), Qt.CheckState
            proposed = options.dates or default_dates(self.study, options)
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
        chosen, has_page = self.subject.currentData(), self.paper.currentData() is not None
        is_map = isinstance(chosen, Subject) and chosen is not Subject.TREE
        self.node.setEnabled(chosen in _ON_A_NODE)
        self.dates.setEnabled(self.frames.isEnabled())
        self.in_view.setEnabled(is_map and self._view is not None)
        self.greyscale.setEnabled(not isinstance(chosen, int))
        self.background.setEnabled(
            is_map and bool(self._backdrop.below) and not _is_on(self.greyscale)
        )
        self.wide.setEnabled(has_page)
        self.title.setEnabled(has_page)
        self.buttons[Answer.COPY].setEnabled(not _is_on(self.frames))
        study, options = replace(self.study, report=self.settings()), self.options()
        with writing_in(study.report.language):
            self.title.setPlaceholderText(default_title(self.study, options))
        self.preview.show_figure(study, options)

    def _ticked(self) -> tuple[int, ...]:
        states = (self.dates.item(row).checkState() for row in range(self.dates.count()))
        return tuple(
            d for d, state in zip(self.study.dates, states) if state == Qt.CheckState.Checked
        )


def _is_on(switch: QCheckBox) -> bool:
    return bool(switch.isEnabled() and switch.isChecked())
