"""`urbanfabric:report`: a saved study as a PDF report."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingParameterFileDestination,
)
from qgis.PyQt.QtCore import QCoreApplication, QThread

from ...core.errors import Cancelled, StudyError
from ...core.progress import Progress
from ...core.words import LANGUAGES, language, later, tr
from ..report.page import Paper
from . import parameters as declare
from .algorithm import Algorithm
from .arguments import Arguments

_BEFORE_WRITING = 0.8


class Report(Algorithm):
    """Composes the report in the background, and has the main thread write it."""

    identifier = "report"
    title = later("Report on a study")
    help = later(
        "Writes a study as one PDF: a summary, maps, the tree, a page for each cluster, the "
        "amounts of change, and the method and data. It shows the clusters and names that were "
        "last saved in the study.\n\n"
        "With a layer of zones, such as communes, the amounts are also given zone by zone."
    )

    _write: Callable[[], None] | None = None

    def initAlgorithm(self, _configuration: dict[str, Any] | None = None) -> None:
        languages = declare.choice("LANGUAGE", tr("Language"), list(LANGUAGES.values()))
        languages.setDefaultValue(list(LANGUAGES).index(language()))
        for parameter in (
            declare.study("STUDY", tr("Study")),
            languages,
            declare.choice("PAPER", tr("Paper"), [paper.label for paper in Paper]),
            *declare.zones(),
            *declare.advanced(
                declare.text("TITLE", tr("Title")), declare.text("SOURCES", tr("Sources"))
            ),
            QgsProcessingParameterFileDestination("OUTPUT", tr("Report"), "PDF (*.pdf)"),
        ):
            self.addParameter(parameter)

    def gather(self, parameters: dict[str, Any], context: QgsProcessingContext) -> None:
        self._zones = Arguments(self, parameters, context).zones()

    def compute(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> dict[str, Any]:
        from ...core.study.store import load_study
        from ...core.study.zones import read_zones
        from ..report.document import ReportOptions, prepare_report
        from ..report.writing import write_now

        given = Arguments(self, parameters, context)
        path = Path(given.file("STUDY"))
        target = Path(self.parameterAsFileOutput(parameters, "OUTPUT", context))
        study = load_study(path, progress.part(0, 0.1, tr("Opening the study")))
        zones = None
        if self._zones:
            zones = read_zones(
                self._zones, given.text("ZONE_FIELD"), study, progress.part(0.1, 0.2)
            )
        options = ReportOptions(
            given.option("LANGUAGE", list(LANGUAGES)),
            given.option("PAPER", list(Paper)),
            given.text("TITLE"),
            given.text("SOURCES"),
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
    ) -> dict[str, Any]:
        try:
            self._finish()
        except Cancelled:
            feedback.pushInfo(tr("Cancelled."))
        except StudyError as error:
            feedback.reportError(str(error), True)
        return {}

    def _finish(self) -> None:
        write, self._write = self._write, None
        if write:
            write()
