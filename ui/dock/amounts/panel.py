"""The page that answers "how much, when and where?"."""

from __future__ import annotations

from qgis.PyQt.QtWidgets import QGridLayout, QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.results.amounts import NOT_LAND_TAKE, Amounts, count_amounts, period_label, periods_of
from ....core.results.tables import AMOUNT_TABLES
from ....core.study.study import Study
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ...task import Jobs
from ..progress_row import ProgressRow
from ..setup.controls import combo_box
from ..study_panel import StudyPanel, tool_button
from . import views
from .export import export_file, tables_writer
from .figures import FigureTable
from .zones import ZoneChoice


class AmountsPanel(StudyPanel):
    """A table by zone, whose rows unfold into periods or clusters."""

    def __init__(self, opened: OpenStudy, parent: QWidget | None = None) -> None:
        self.zones = ZoneChoice(opened)
        super().__init__(opened, parent, opened.settled, self.zones.changed)
        self._shown: tuple[Study, Amounts] | None = None
        self.exports, self.progress = Jobs(self), ProgressRow()
        self.summary, self.note = plain_label(), plain_label(tr(NOT_LAND_TAKE))
        self.view = combo_box([tr("Change by period"), tr("Hectares by cluster")])
        if opened.study.blocks.building_changes:
            self.view.addItems([tr("Buildings added"), tr("Buildings removed")])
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

    def detach(self) -> None:
        super().detach()
        self.zones.detach()
        self.exports.abandon()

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
            self.jobs.start(title, lambda _: (study, count_amounts(study, zones)), self._take)

    def _take(self, shown: tuple[Study, Amounts]) -> None:
        self._shown = shown
        self.summary.setText(views.summary(*shown))
        self.note.setVisible(bool(shown[0].classes.known))
        self._enable(True)
        self._fill()

    def _enable(self, enabled: bool) -> None:
        self.table.setEnabled(enabled)
        self.save.setEnabled(enabled)

    def _fill(self) -> None:
        view = self.view.currentIndex()
        self.period.setVisible(view == 1 and self.period.count() > 1)
        if self._shown is None:
            return
        study, amounts = self._shown
        if tally := (None, None, amounts.added, amounts.removed)[view]:
            figures = views.buildings(amounts, tally)
        elif view:
            figures = views.clusters(study, amounts, self.period.currentIndex())
        else:
            figures = views.overview(study, amounts)
        self.table.show_figures(figures)

    def _export(self) -> None:
        write = tables_writer(self.open, *AMOUNT_TABLES)
        export_file(self, self.open, self.exports, tr("Amounts"), "xlsx", write)
