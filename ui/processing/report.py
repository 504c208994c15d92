"""`urbanfabric:report`: a saved study as a PDF report."""

from __future__ import annotations

from pathlib import Path

from ...core.common.i18n import LANGUAGES, language, tr, tr_noop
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
        "Writes a study as one PDF: a summary, maps, the tree, a page for each cluster, the "
        "amounts of change, and the method and data. It shows the clusters and names that were "
        "last saved in the study.\n\n"
        "With a layer of zones, such as communes, the amounts are also given zone by zone."
    )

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
        from ..report.document import ReportOptions, export_report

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
        export_report(study, path, target, options, progress.part(0.2, 1))
        return {"OUTPUT": str(target)}
