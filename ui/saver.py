"""Keeps a study's file up to date in the background."""

from __future__ import annotations

from pathlib import Path
from threading import Lock

from qgis.PyQt.QtCore import QObject, pyqtSignal

from ..core.common.errors import StudyError
from ..core.common.i18n import tr
from ..core.common.progress import SILENT, Progress
from ..core.store import update_study
from ..core.store.merging import Overtaken
from ..core.study.study import Study
from .task import Jobs


class Saver(QObject):
    """Writes one version at a time, and skips those that a later one has overtaken."""

    saved = pyqtSignal()
    merged = pyqtSignal(object, object)
    """Carries a version, and that version with the work that another program had saved."""
    failed = pyqtSignal(object)

    def __init__(self, study: Study, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.in_file = study
        self._wanted = study
        self._path = path
        self._writing = Lock()
        self._is_overtaken = False
        self.jobs = Jobs(self)
        self.jobs.failed.connect(self.failed)

    def save(self, study: Study) -> None:
        self._wanted = study
        if not self.jobs.busy and study is not self.in_file:
            self.jobs.start(tr("Saving the study"), self._write, self._written)

    def flush(self, study: Study) -> None:
        """Finish saving before the project closes or the plugin unloads."""
        self._wanted = study
        self.jobs.abandon()
        try:
            self._write(SILENT)
        except StudyError as error:
            self.failed.emit(error)

    def _write(self, progress: Progress) -> Study:
        with self._writing:
            study = written = self._wanted
            if study is not self.in_file and not self._is_overtaken:
                try:
                    written = update_study(study, self.in_file, self._path, progress)
                except Overtaken:
                    self._is_overtaken = True
                    raise
            self.in_file = study
            return written

    def _written(self, written: Study) -> None:
        self.saved.emit()
        if written is not self.in_file:
            self.merged.emit(self.in_file, written)
        self.save(self._wanted)
