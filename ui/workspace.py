"""The project's studies: running, opening and closing them, and which one the dock shows."""

from __future__ import annotations

from functools import partial
from pathlib import Path

from qgis.core import QgsProject
from qgis.gui import QgsMapCanvas
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal

from ..core.common.errors import StudyError
from ..core.common.i18n import tr
from ..core.inputs.snapshot import take_snapshot
from ..core.pipeline import make_study
from ..core.store import load_study
from ..core.store.merging import Overtaken
from ..core.study.lost_work import lost_work
from ..core.study.settings import Settings
from ..core.study.study import Study
from .lifetime import detach, listen, on_detach
from .map.layers import as_known, is_newcomer, mark_current, studies_in, was_current
from .map.study_map import StudyMap
from .open_study import OpenStudy
from .task import Jobs


class Workspace(QObject):
    """A study belongs to the project for as long as one of its layers does."""

    current_changed = pyqtSignal()
    listed = pyqtSignal()
    """`paths` changed."""
    ran = pyqtSignal()
    failed = pyqtSignal(object)

    def __init__(self, project: QgsProject, canvas: QgsMapCanvas, parent: QObject) -> None:
        super().__init__(parent)
        self.project, self.canvas = project, canvas
        self.paths: list[Path] = []
        self.current: OpenStudy | None = None
        self.running: Path | None = None
        """The file that a run is about to replace, which must not be edited meanwhile."""
        self.jobs = Jobs(self)
        self._opened: dict[Path, tuple[OpenStudy, StudyMap]] = {}
        self._unreadable: set[Path] = set()
        self._stale: set[Path] = set()
        """The studies that another program has changed, and that must be read again."""
        self._scan_soon = QTimer(self)
        self._scan_soon.setSingleShot(True)
        self._scan_soon.timeout.connect(self._scan)
        self.jobs.failed.connect(self.failed)
        self.jobs.busy_changed.connect(self._follow_jobs)
        for signal, slot in (
            (project.layersAdded, self._notice_layers),
            (project.layersRemoved, self._notice_layers),
            (project.cleared, self._close_all),
            (project.writeMapLayer, self._finish_styles),
        ):
            listen(self, signal, slot)
        on_detach(self, self._finish_styles)
        on_detach(self, self._close_all)
        self._scan_soon.start(0)

    @property
    def map(self) -> StudyMap | None:
        return self._opened[self.current.path][1] if self.current else None

    @property
    def is_editable(self) -> bool:
        return self.current is not None and self.current.path != self.running

    def run(self, settings: Settings, file: str) -> None:
        """Compute and save a study in the background, and then show it."""
        path, context = as_known(Path(file), self.paths), self.project.transformContext()
        try:
            snapshots = [
                take_snapshot(self.project.mapLayer(choice.layer_id), choice, context)
                for choice in settings.blocks.layers
            ]
        except StudyError as error:
            self.failed.emit(error)
            return
        earlier = None
        if path in self._opened:
            self._opened[path][0].close()
            earlier = self._opened[path][0].study

        def show(study: Study) -> None:
            self._adopt(study, path, rewritten=True)
            self.ran.emit()
            if lost := lost_work(earlier, study) if earlier else []:
                self.failed.emit(
                    StudyError(tr("The run could not keep all your work."), " ".join(lost))
                )

        self.running = path
        self.jobs.start(
            tr("Running the study"),
            lambda progress: make_study(snapshots, settings, path, progress, earlier),
            show,
        )

    def open(self, path: Path, rewritten: bool = False) -> None:
        """Show a study, reading its file in the background unless it is open already."""
        path = as_known(path, self.paths)
        if path in self._opened and not rewritten:
            self._make_current(self._opened[path][0])
        elif not self.running:
            self._unreadable.add(path)
            self.jobs.start(
                tr("Opening the study"),
                lambda progress: load_study(path, progress),
                lambda study: self._adopt(study, path, rewritten),
            )

    def _adopt(self, study: Study, path: Path, rewritten: bool) -> None:
        self._close(path)
        opened = OpenStudy(study, path, self)
        opened.failed.connect(partial(self._report, path))
        shown = StudyMap(opened, self.project, self.canvas, rewritten)
        self._opened[path] = (opened, shown)
        self._unreadable.discard(path)
        self._stale.discard(path)
        shown.style_loaded.connect(self._notice_layers)
        self._make_current(opened)
        shown.zoom_to_study(is_new=rewritten)
        self._scan()

    def _report(self, path: Path, error: StudyError) -> None:
        self.failed.emit(error)
        if isinstance(error, Overtaken):
            self._stale.add(path)
            self._scan_soon.start(0)

    def _make_current(self, study: OpenStudy | None) -> None:
        self.current = study
        if study:
            for path, layers in studies_in(self.project).items():
                for layer in layers:
                    mark_current(layer, path == study.path)
        self.current_changed.emit()

    def _close(self, path: Path) -> None:
        if path in self._opened:
            study, shown = self._opened[path]
            if study is self.current:
                self._make_current(None)
            del self._opened[path]
            detach(shown)
            study.close()
            study.deleteLater()

    def _close_all(self) -> None:
        self.jobs.abandon()
        self._unreadable.clear()
        for path in list(self._opened):
            self._close(path)

    def _finish_styles(self) -> None:
        for _, shown in self._opened.values():
            shown.styling.finish()

    def _follow_jobs(self, busy: bool) -> None:
        if not busy:
            self.running = None
            self._scan_soon.start(0)

    def _notice_layers(self) -> None:
        self._scan_soon.start(0)

    def _scan(self) -> None:
        """Follow the project: a study may have come with it or from Processing, or have gone."""
        found = studies_in(self.project)
        for path in set(self._opened) - set(found):
            self._close(path)
        if self.paths != list(found):
            self.paths = list(found)
            self.listed.emit()
        if self.jobs.busy:
            return
        readable = [path for path in found if path not in self._unreadable]
        arrived = [p for p in readable if p in self._stale or any(map(is_newcomer, found[p]))]
        if arrived:
            self.open(arrived[0], rewritten=True)
        elif readable and self.current is None:
            self.open(max(readable, key=lambda path: any(map(was_current, found[path]))))
