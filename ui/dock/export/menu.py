"""The menu of the dock's Export button."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from qgis.gui import QgisInterface
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtGui import QImage
from qgis.PyQt.QtWidgets import QApplication, QMenu, QMessageBox, QWidget

from ....core.common.i18n import language, tr
from ....core.common.progress import Progress
from ....core.study.carry_over import carry_typology
from ....core.study.report_settings import ReportSettings
from ....core.study.study import Study
from ....core.study.typology import edit_cluster
from ...open_study import OpenStudy
from ...report.designer import add_to_project, freeze_study
from ...report.document import ReportOptions, compose_report, export_report, zone_files
from ...report.draft import Draft
from ...report.figures import (
    FigureOptions,
    compose_figure,
    default_dates,
    export_figure,
    figure_image,
)
from ...report.writing import numbered_files
from ...task import Jobs
from ..amounts.export import add_table_actions
from ..asking import ask_file, asking
from .dialogs import Answer
from .figure_dialog import FigureDialog, current_map
from .report_dialog import ReportDialog


class ExportMenu(QMenu):
    exported = pyqtSignal(str)
    """Carries the path of the file, or of the first of several."""

    def __init__(self, open: OpenStudy, iface: QgisInterface, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.jobs = Jobs(self)
        self._open, self._iface = open, iface
        self._figure = FigureOptions()
        self._add(tr("Report…"), self.ask_report)
        self._add(tr("Map or chart…"), self.ask_figure)
        self._add(tr("Copy the current map"), self.copy_map)
        tables = self.addMenu(tr("Tables and data"))
        add_table_actions(tables, open, self.jobs, lambda path: self.exported.emit(str(path)))
        self.jobs.busy_changed.connect(self._allow)

    def ask_report(self) -> None:
        dialog = ReportDialog(self._open.study, self.parentWidget())
        untouched = dialog.settings()
        with asking(dialog) as accepted:
            # What was typed is kept even if no report is wanted now.
            if accepted or dialog.settings() != untouched:
                self._keep_settings(dialog.settings())
            self._keep_comments(dialog.study, dialog.written_comments())
            outcome = dialog.outcome
            options = ReportOptions(
                dialog.annex.isChecked(), dialog.each_zone.isChecked(), self._open.zones
            )
        study = self._open.study
        if accepted and outcome is Answer.DESIGN:
            self._design(partial(compose_report, study, options))
        elif accepted and (
            target := ask_file(self.parentWidget(), self._open.path, tr("Report"), ("pdf", "odt"))
        ):
            zones = study.report.zones.names if options.each_zone and study.report.zones else ()
            self._write(
                partial(export_report, study, target, options), target, zone_files(target, zones)
            )

    def ask_figure(self) -> None:
        dialog = FigureDialog(
            self._open, self._iface.mapCanvas(), self._figure, self.parentWidget()
        )
        with asking(dialog) as accepted:
            if not accepted:
                return
            study, options = replace(dialog.study, report=dialog.settings()), dialog.options()
            outcome = dialog.outcome
        self._figure = replace(options, symbology=None)
        self._keep_settings(study.report)
        if outcome is Answer.COPY:
            self._copy(study, options)
        elif outcome is Answer.DESIGN:
            self._design(partial(compose_figure, study, options))
        elif target := ask_file(
            self.parentWidget(), self._open.path, tr("Figure"), ("png", "pdf", "svg")
        ):
            count = len(options.dates or default_dates(study, options)) if options.frames else 1
            self._write(
                partial(export_figure, study, target, options),
                target,
                numbered_files(target, count),
            )

    def copy_map(self) -> None:
        study = self._open.study
        options = current_map(
            self._open, self._iface.mapCanvas(), study.report.language or language()
        )
        self._copy(study, replace(options, alone=True))

    def _add(self, text: str, slot: Callable[[], None]) -> None:
        self.addAction(text).triggered.connect(lambda: slot())

    def _allow(self, busy: bool) -> None:
        """One export at a time, since a second would silently cancel the first."""
        for action in self.actions():
            action.setEnabled(not busy)

    def _keep_settings(self, settings: ReportSettings) -> None:
        """Zones may have been read while a dialog was open."""
        self._open.set_report(replace(settings, zones=self._open.study.report.zones))

    def _keep_comments(self, shown: Study, comments: dict[int, str]) -> None:
        """Save them as one step of undo, on the tree that the dialog showed."""
        base = self._open.study if self._open.study.tree is shown.tree else shown
        typology = base.typology
        for node, comment in comments.items():
            typology = edit_cluster(typology, node, replace(typology.edit(node), comment=comment))
        if typology.edits == base.typology.edits:
            return
        study, now = replace(base, typology=typology), self._open.study
        if now.tree is not shown.tree:
            carried = carry_typology(study, now.clustering, now.nomenclature, now.settings.tree)
            study = replace(now, typology=carried)
        self._open.change(study)

    def _write(
        self, export: Callable[[Progress], list[Path]], target: Path, others: Sequence[Path]
    ) -> None:
        """Ask first about the other files, which the file dialog knew nothing of."""
        if taken := next((each for each in others if each != target and each.exists()), None):
            question = f"{tr('“{file}” already exists.', file=taken.name)} {tr('Replace it?')}"
            answer = QMessageBox.question(self.parentWidget(), tr("Save as"), question)
            if answer != QMessageBox.StandardButton.Yes:
                return
        title = tr("Writing “{file}”", file=target.name)
        self.jobs.start(title, export, lambda files: self.exported.emit(str(files[0])))

    def _copy(self, study: Study, options: FigureOptions) -> None:
        def finish(image: QImage) -> None:
            QApplication.clipboard().setImage(image)
            self._iface.messageBar().pushSuccess("", tr("The figure is on the clipboard."))

        self.jobs.start(tr("Drawing the maps"), partial(figure_image, study, options), finish)

    def _design(self, compose: Callable[[Progress], Draft]) -> None:
        path = self._open.path

        def prepare(progress: Progress) -> tuple[Draft, Path | None]:
            draft = compose(progress.part(0, 0.5))
            return draft, freeze_study(draft, path, progress.part(0.5, 1))

        def finish(prepared: tuple[Draft, Path | None]) -> None:
            self._iface.openLayoutDesigner(add_to_project(*prepared))

        self.jobs.start(tr("Preparing the layout"), prepare, finish)
