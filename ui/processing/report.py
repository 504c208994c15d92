"""`urbanfabric:report`: a saved study as a report, in PDF or ODT."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from qgis.core import QgsProcessingParameterEnum

from ...core.common.i18n import LANGUAGES, tr, tr_noop
from ..report.page import Paper
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter
from .run import Run


class Report(Algorithm):
    """Composes the report in the background, and has the main thread write it."""

    identifier = "report"
    title = tr_noop("Report on a study")
    help = tr_noop(
        "Writes a study as a brief of up to four pages, and an annex with the tree, the clusters, "
        "the tables and the method. An .odt file can be changed in Word or LibreOffice.\n\n"
        "What is left unset here is as it was last saved in the study. With zones, such as "
        "communes, a brief for each can be written beside the report."
    )

    def declare(self) -> list[Parameter]:
        return [
            declare.study("STUDY", tr("Study")),
            declare.switch("ANNEX", tr("With the annex"), True),
            _optional("LANGUAGE", tr("Language"), list(LANGUAGES.values())),
            _optional("PAPER", tr("Paper"), [paper.label for paper in Paper]),
            *declare.zones(),
            declare.switch("EACH_ZONE", tr("Also a brief for each zone")),
            *declare.advanced(
                declare.text("TITLE", tr("Title")), declare.text("SOURCES", tr("Sources"))
            ),
            declare.output(tr("Report"), "PDF (*.pdf);;OpenDocument (*.odt)"),
        ]

    def gather(self, run: Run) -> None:
        self._zones = run.zones()

    def compute(self, run: Run) -> Outputs:
        from ...core.results.zones import read_zones
        from ..report.document import ReportOptions, export_report

        progress, target = run.progress, Path(run.output())
        study = run.study("STUDY", progress.part(0, 0.1))
        field, part = run.text("ZONE_FIELD"), progress.part(0.1, 0.2)
        zones = read_zones(self._zones, field, study, part) if self._zones else None
        saved = study.report
        settings = replace(
            saved,
            place=run.text("TITLE") or saved.place,
            sources=run.text("SOURCES") or saved.sources,
            language=run.option("LANGUAGE", list(LANGUAGES))
            if run.text("LANGUAGE")
            else saved.language,
            paper=run.option("PAPER", list(Paper)).name if run.text("PAPER") else saved.paper,
        )
        options = ReportOptions(run.switch("ANNEX"), run.switch("EACH_ZONE"), zones)
        files = export_report(
            replace(study, report=settings), target, options, progress.part(0.2, 1)
        )
        for file in files[1:]:
            run.feedback.pushInfo(str(file))
        return {"OUTPUT": str(target)}


def _optional(name: str, label: str, options: list[str]) -> Parameter:
    return QgsProcessingParameterEnum(name, label, options, optional=True)
