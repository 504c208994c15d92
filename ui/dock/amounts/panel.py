"""The page that answers "how much, when and where?"."""

from __future__ import annotations

from qgis.PyQt.QtCore import QSignalBlocker
from qgis.PyQt.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.results.amounts import NOT_LAND_TAKE, period_label, periods_of
from ....core.results.tables import AMOUNT_TABLES
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ...task import Jobs
from ..progress_row import ProgressRow
from ..setup.controls import combo_box
from ..study_panel import StudyPanel, tool_button
from .artificial import ArtificialClasses
from .export import export_file, tables_writer
from .figures import FigureTable
from .views import Totals, by_cluster_title
from .zones import ZoneChoice


class AmountsPanel(StudyPanel):
    """A table by zone, whose rows unfold into periods or clusters."""

    def __init__(self, opened: OpenStudy, parent: QWidget | None = None) -> None:
        self.zones = ZoneChoice(opened)
        super().__init__(opened, parent, opened.settled, self.zones.changed)
        self._shown: Totals | None = None
        self.exports, self.progress = Jobs(self), ProgressRow()
        self.summary, self.note = plain_label(), plain_label(tr(NOT_LAND_TAKE))
        self.view, self.artificial = combo_box([]), ArtificialClasses(opened)
        self.period = combo_box([period_label(each) for each in periods_of(opened.study)])
        self.period.setCurrentIndex(self.period.count() - 1)
        self.period.setAccessibleName(tr("Period"))
        self.period.hide()
        self.save = tool_button("mActionFileSaveAs", tr("Save these figures as a workbook"))
        self.table = FigureTable()
        self._lay_out()
        self.exports.failed.connect(opened.failed)
        for jobs in (self.zones.jobs, self.exports):
            self.progress.watch(jobs)
        for combo in (self.view, self.period):
            combo.currentIndexChanged.connect(self._fill)
        self.save.clicked.connect(self._export)

    @property
    def busy(self) -> bool:
        return self.jobs.busy or self.zones.busy

    def _lay_out(self) -> None:
        label, choices, grid = QLabel(tr("Show")), QHBoxLayout(), QGridLayout()
        label.setBuddy(self.view)
        choices.addWidget(self.view, 3)
        choices.addWidget(self.period, 2)
        choices.addWidget(self.save)
        grid.addWidget(self.zones.label, 0, 0)
        grid.addWidget(self.zones, 0, 1)
        grid.addWidget(label, 1, 0)
        grid.addLayout(choices, 1, 1)
        grid.setColumnStretch(1, 1)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 6, 4, 4)
        layout.addWidget(self.summary)
        layout.addWidget(self.artificial)
        layout.addLayout(grid)
        layout.addWidget(self.progress)
        layout.addWidget(self.table, 1)
        layout.addWidget(self.note)

    def refresh(self) -> None:
        study, zones = self.open.study, self.open.zones
        if study.is_of_lines:
            self.summary.setText(tr("This study is of lines, so it has no hectares to count."))
            for widget in (self.zones, self.view, self.save, self.table):
                widget.setEnabled(False)
            self.note.hide()
        elif self.zones.busy:
            self.jobs.abandon()
            self._enable(False)
        else:
            title = tr("Adding up the amounts")
            self.jobs.start(title, lambda _: Totals.of(study, zones), self._take)

    def _take(self, totals: Totals) -> None:
        before, self._shown = self._shown, totals
        self.summary.setText(totals.summary())
        self.note.setVisible(bool(totals.study.classes.model and not totals.land_take))
        titles = list(totals.tables(0))
        if before is None or titles != list(before.tables(0)):
            with QSignalBlocker(self.view):
                self.view.clear()
                self.view.addItems(titles)
        self._enable(True)
        self._fill()

    def _enable(self, enabled: bool) -> None:
        self.table.setEnabled(enabled)
        self.save.setEnabled(enabled)

    def _fill(self) -> None:
        title = self.view.currentText()
        self.period.setVisible(title == by_cluster_title() and self.period.count() > 1)
        if self._shown:
            self.table.show_figures(self._shown.tables(self.period.currentIndex())[title]())

    def _export(self) -> None:
        write = tables_writer(self.open, *AMOUNT_TABLES)
        export_file(self, self.open, self.exports, tr("Amounts"), "xlsx", write)
