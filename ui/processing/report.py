"""`urbanfabric:report`: a saved study as a PDF report."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
)
from qgis.PyQt.QtCore import QCoreApplication, QThread

from ...core.common.errors import Cancelled, StudyError
from ...core.common.i18n import LANGUAGES, language, tr, tr_noop
from ..report.page import Paper
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter
from .run import Run

_BEFORE_WRITING = 0.8


class Report(Algorithm):
    """Composes the report in the background, and has the main thread write it."""

    identifier = "report"
    title = tr_noop("Report on a study")
    help = tr_noop(
        "Writes a study as one PDF: a summary, maps, the tree, a page for each cluster, the "
        "amounts of change, and the method and data. It shows the clusters and names that were "
        "last saved in the study.\n\n"
        "With a layer of zones, such as communes, the amounts are also given zone by zone."
    )

    _write: Callable[[], None] | None = None

    def declare(self) -> list[Parameter]:
        languages = declare.choice("LANGUAGE", tr("Language"), list(LANGUAGES.values()))
        languages.setDefaultValue(list(LANGUAGES).index(language()))
        return [
            declare.study("STUDY", tr("Study")),
            languages,
            declare.choice("PAPER", tr("Paper"), [paper.label for paper in Paper]),
            *declare.zones(),
            *declare.advanced(
                declare.text("TITLE", tr("Title")), declare.text("SOURCES", tr("Sources"))
            ),
            declare.output(tr("Report"), "PDF (*.pdf)"),
        ]

    def gather(self, run: Run) -> None:
        self._zones = run.zones()

    def compute(self, run: Run) -> Outputs:
        from ...core.results.zones import read_zones
        from ..report.document import ReportOptions, prepare_report
        from ..report.writing import write_now

        progress, path, target = run.progress, Path(run.file("STUDY")), Path(run.output())
        study = run.study("STUDY", progress.part(0, 0.1))
        field, part = run.text("ZONE_FIELD"), progress.part(0.1, 0.2)
        zones = read_zones(self._zones, field, study, part) if self._zones else None
        options = ReportOptions(
            run.option("LANGUAGE", list(LANGUAGES)),
            run.option("PAPER", list(Paper)),
            run.text("TITLE"),
            run.text("SOURCES"),
            zones,
        )
        part = progress.part(0.2, _BEFORE_WRITING)
        draft = prepare_report(study, path, target, options, part)
        self._write = partial(write_now, draft, target, progress.part(_BEFORE_WRITING, 1))
        # A script learns of a failure only if it happens here, so write at once where that is safe.
        if QThread.currentThread() == QCoreApplication.instance().thread():
            self._finish()
        return {"OUTPUT": str(target)}

    def postProcessAlgorithm(
        self, context: QgsProcessingContext, feedback: QgsProcessingFeedback
    ) -> Outputs:
        # Processing counts the run a success by now, so at least it is given no file to offer.
        try:
            self._finish()
            return {}
        except Cancelled:
            feedback.pushInfo(tr("Cancelled."))
        except StudyError as error:
            feedback.reportError(str(error), True)
        return {"OUTPUT": None}

    def _finish(self) -> None:
        write, self._write = self._write, None
        if write:
            write()
