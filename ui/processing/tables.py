"""`urbanfabric:tables`: a saved study as tables, and in the forms that other programs read."""

from __future__ import annotations

from pathlib import Path

from ...core.common.i18n import tr, tr_noop
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter
from .run import Run


class Tables(Algorithm):
    identifier = "tables"
    title = tr_noop("Tables of a study")
    help = tr_noop(
        "Writes a study’s clusters, sequences, blocks, transitions and amounts of change as one "
        "workbook, or as a CSV file each.\n"
        "With a layer of zones, such as communes, the amounts are also given zone by zone."
    )

    def declare(self) -> list[Parameter]:
        return [
            declare.study("STUDY", tr("Study")),
            *declare.zones(),
            declare.output(tr("Tables"), "Excel (*.xlsx);;CSV (*.csv)"),
            declare.extra_output("PIECES", tr("Pieces of ground"), declare.GEOPACKAGE),
            declare.extra_output("GRAPH", tr("Graph of the blocks"), "GraphML (*.graphml)"),
            declare.extra_output("TRAMINER", tr("Sequences for TraMineR"), "CSV (*.csv)"),
        ]

    def gather(self, run: Run) -> None:
        self._zones = run.zones()

    def compute(self, run: Run) -> Outputs:
        from ...core.common.files import refuse_study, together
        from ...core.formats.tables import write_tables
        from ...core.results.exports import write_graph, write_pieces, write_wide
        from ...core.results.tables import study_tables
        from ...core.results.zones import read_zones

        progress = run.progress
        study = run.study("STUDY", progress.part(0, 0.1))
        field, part = run.text("ZONE_FIELD"), progress.part(0.1, 0.2)
        zones = read_zones(self._zones, field, study, part) if self._zones else None
        results = {"OUTPUT": run.output()}
        refuse_study(Path(results["OUTPUT"]))  # As CSV, the tables would go beside it.
        writers = {"PIECES": write_pieces, "GRAPH": write_graph, "TRAMINER": write_wide}
        with together():
            part = progress.part(0.2, 0.6, tr("Tables"))
            files = write_tables(study_tables(study, zones), results["OUTPUT"], part)
            for name, part in progress.part(0.6, 1).parts(list(writers)):
                if path := run.output(name):
                    writers[name](study, path, part)
                    results[name] = path
        for file in files:
            run.feedback.pushInfo(str(file))
        return results
