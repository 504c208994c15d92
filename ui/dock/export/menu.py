"""The menu of the dock's Export button."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

from qgis.gui import QgisInterface
from qgis.PyQt import sip
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QApplication, QDialog, QFileDialog, QMenu, QMessageBox, QWidget

from ....core.common.i18n import language, tr, writing_in
from ....core.common.progress import Progress
from ....core.study.study import Study
from ...open_study import OpenStudy, View
from ...report.designer import add_to_project, freeze_study
from ...report.document import ReportOptions, compose_report, prepare_report
from ...report.draft import Draft
from ...report.figures import FigureOptions, Subject, compose_figure, prepare_figure
from ...report.writing import files_of, page_image, write
from ..amounts.export import add_table_actions
from .canvas import as_on_screen, view_extent
from .dialogs import Answer, FigureDialog, ReportDialog
from .exports import Exports

_SUBJECTS = {View.FOCUS: Subject.FOCUS, View.CLASSES: Subject.CLASSES}


class ExportMenu(QMenu):
    """Its one-step entries keep the paper, language and sources last chosen in a dialog."""

    exported = pyqtSignal(str)
    """Carries the path of the file, or of the first of several."""

    def __init__(self, open: OpenStudy, iface: QgisInterface, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.jobs = Exports(self)
        self._open, self._iface = open, iface
        self._figure, self._report = FigureOptions(), ReportOptions()
        self._add(tr("Report (PDF)…"), self.save_report)
        self._add(tr("Report with options…"), self.ask_report)
        self.addSeparator()
        self._add(tr("Current map as PNG…"), partial(self.save_map, "png"))
        self._add(tr("Current map as PDF…"), partial(self.save_map, "pdf"))
        self._add(tr("Copy the current map"), self.copy_map)
        self.addSeparator()
        self._add(tr("Figure with options…"), partial(self.ask_figure, frames=False))
        self._add(tr("A frame for each date…"), partial(self.ask_figure, frames=True))
        self.addSeparator()
        add_table_actions(self, open, self.jobs, lambda path: self.exported.emit(str(path)))
        self.jobs.busy_changed.connect(self._allow)

    def detach(self) -> None:
        self.jobs.abandon()

    def save_report(self) -> None:
        options = replace(self._report, zones=self._open.zones)
        if target := self._ask_file(tr("Report"), ("pdf",)):
            self._write(
                partial(prepare_report, self._open.study, self._open.path, target, options), target
            )

    def ask_report(self) -> None:
        dialog = ReportDialog(self._open, self._report, self.parentWidget())
        with _asking(dialog) as accepted:
            if not accepted:
                return
            self._report, outcome = dialog.options(), dialog.outcome
        self._share(self._report)
        if outcome is Answer.SAVE:
            self.save_report()
        else:
            options = replace(self._report, zones=self._open.zones)
            self._design(partial(compose_report, self._open.study, self._open.path, options))

    def save_map(self, suffix: str) -> None:
        name = f"{tr('Map')} {self._open.study.dates[self._open.survey]}"
        self._save_figure(self._open.study, self._current_map(), name, (suffix,))

    def copy_map(self) -> None:
        self._copy(self._open.study, self._current_map())

    def ask_figure(self, frames: bool) -> None:
        start = replace(self._as_looked_at(self._figure), frames=frames)
        dialog = FigureDialog(self._open, self._iface.mapCanvas(), start, self.parentWidget())
        with _asking(dialog) as accepted:
            if not accepted:
                return
            study, options = dialog.study, dialog.options()
            outcome, title = dialog.outcome, dialog.windowTitle()
        self._figure = FigureOptions(
            wide=options.wide, dpi=options.dpi, greyscale=options.greyscale
        )
        self._share(options)
        if outcome is Answer.SAVE:
            suffixes = ("png", "pdf", "svg") if frames else ("pdf", "png", "svg")
            self._save_figure(study, options, title, suffixes)
        elif outcome is Answer.COPY:
            self._copy(study, options)
        else:
            self._design(partial(compose_figure, study, self._open.path, options))

    def _add(self, text: str, slot: Callable[[], None]) -> None:
        self.addAction(text).triggered.connect(lambda: slot())

    def _allow(self, busy: bool) -> None:
        """One export at a time, since a second would silently cancel the first."""
        for action in self.actions():
            action.setEnabled(not busy)

    def _share(self, chosen: FigureOptions | ReportOptions) -> None:
        common = {name: getattr(chosen, name) for name in ("paper", "language", "sources")}
        self._figure, self._report = (
            replace(self._figure, **common),
            replace(self._report, **common),
        )

    def _as_looked_at(self, options: FigureOptions) -> FigureOptions:
        subject = _SUBJECTS.get(self._open.view, Subject.CLUSTERS)
        return replace(
            options, subject=subject, node=self._open.chosen, shares_by=self._open.shares_by
        )

    def _current_map(self) -> FigureOptions:
        opened, canvas = self._open, self._iface.mapCanvas()
        with writing_in(self._figure.language or language()):
            titles = {View.SILHOUETTES: tr("How typical each block is"), View.OTHER: tr("Map")}
            symbology = opened.symbology()
        return replace(
            self._as_looked_at(self._figure),
            symbology=symbology,
            title=titles.get(opened.view, ""),
            dates=(opened.study.dates[opened.survey],),
            wide=None,
            greyscale=False,
            extent=view_extent(canvas, opened.study),
            backdrop=as_on_screen(canvas),
        )

    def _save_figure(
        self, study: Study, options: FigureOptions, name: str, suffixes: tuple[str, ...]
    ) -> None:
        if target := self._ask_file(name, suffixes):
            self._write(partial(prepare_figure, study, self._open.path, target, options), target)

    def _write(self, prepare: Callable[[Progress], Draft], target: Path) -> None:
        def finish(draft: Draft) -> None:
            files = files_of(draft, target)
            if files == [target] or self._may_replace(files):
                self.jobs.write(write(draft, target), lambda: self.exported.emit(str(files[0])))

        self.jobs.start(tr("Writing “{file}”", file=target.name), prepare, finish)

    def _may_replace(self, frames: list[Path]) -> bool:
        """Ask about numbered files, which the file dialog knew nothing of."""
        taken = next((frame for frame in frames if frame.exists()), None)
        if taken is None:
            return True
        question = f"{tr('“{file}” already exists.', file=taken.name)} {tr('Replace it?')}"
        answer = QMessageBox.question(self.parentWidget(), tr("Frames"), question)
        return bool(answer == QMessageBox.StandardButton.Yes)

    def _copy(self, study: Study, options: FigureOptions) -> None:
        def finish(draft: Draft) -> None:
            QApplication.clipboard().setImage(page_image(draft, draft.pages[0]))
            self._iface.messageBar().pushSuccess("", tr("The figure is on the clipboard."))

        prepare = partial(prepare_figure, study, self._open.path, Path("clipboard.png"), options)
        self.jobs.start(tr("Drawing the maps"), prepare, finish)

    def _design(self, compose: Callable[[Progress], Draft]) -> None:
        path = self._open.path

        def prepare(progress: Progress) -> tuple[Draft, Path | None]:
            draft = compose(progress.part(0, 0.5))
            return draft, freeze_study(draft, path, progress.part(0.5, 1))

        def finish(prepared: tuple[Draft, Path | None]) -> None:
            self._iface.openLayoutDesigner(add_to_project(*prepared))

        self.jobs.start(tr("Preparing the layout"), prepare, finish)

    def _ask_file(self, name: str, suffixes: tuple[str, ...]) -> Path | None:
        """Ask for a file beside the study. A name with no ending takes that of the chosen kind."""
        path, kinds = self._open.path, {f"{s.upper()} (*.{s})": s for s in suffixes}
        proposed = path.with_name(f"{path.stem} - {name}.{suffixes[0]}")
        dialog = QFileDialog(self.parentWidget(), tr("Save as"), str(proposed), ";;".join(kinds))
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffixes[0])
        dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
        with _asking(dialog) as accepted:
            return Path(dialog.selectedFiles()[0]) if accepted else None


@contextmanager
def _asking(dialog: QDialog) -> Iterator[bool]:
    """Tell whether a dialog was accepted, and destroy it before any worker starts on its answer."""
    try:
        yield bool(dialog.exec())
    finally:
        sip.delete(dialog)
