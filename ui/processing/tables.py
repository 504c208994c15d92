"""`urbanfabric:tables`: a saved study as tables, and in the forms that other programs read."""

from __future__ import annotations

from typing import Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingParameterFileDestination,
)

from ...core.progress import Progress
from ...core.words import later, tr
from . import parameters as declare
from .algorithm import Algorithm
from .arguments import Arguments


class Tables(Algorithm):
    identifier = "tables"
    title = later("Tables of a study")
    help = later(
        "Writes a study’s clusters, sequences, blocks, transitions and amounts of change as one "
        "workbook, or as a CSV file each.\n"
        "With a layer of zones, such as communes, the amounts are also given zone by zone."
    )

    def initAlgorithm(self, _configuration: dict[str, Any] | None = None) -> None:
        output = QgsProcessingParameterFileDestination
        others = (
            ("PIECES", tr("Pieces of ground"), "GeoPackage (*.gpkg)"),
            ("GRAPH", tr("Graph of the blocks"), "GraphML (*.graphml)"),
            ("TRAMINER", tr("Sequences for TraMineR"), "CSV (*.csv)"),
        )
        for parameter in (
            declare.study("STUDY", tr("Study")),
            *declare.zones(),
            output("OUTPUT", tr("Tables"), "Excel (*.xlsx);;CSV (*.csv)"),
            *(output(*each, optional=True, createByDefault=False) for each in others),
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
        from ...core.formats.tables import write_tables
        from ...core.study.exports import write_graph, write_pieces, write_wide
        from ...core.study.store import load_study
        from ...core.study.tables import study_tables
        from ...core.study.zones import read_zones

        given = Arguments(self, parameters, context)
        study = load_study(given.file("STUDY"), progress.part(0, 0.1, tr("Opening the study")))
        field, part = given.text("ZONE_FIELD"), progress.part(0.1, 0.2)
        zones = read_zones(self._zones, field, study, part) if self._zones else None
        results = {"OUTPUT": self.parameterAsFileOutput(parameters, "OUTPUT", context)}
        part = progress.part(0.2, 0.6, tr("Tables"))
        for file in write_tables(study_tables(study, zones), results["OUTPUT"], part):
            feedback.pushInfo(str(file))
        writers = {"PIECES": write_pieces, "GRAPH": write_graph, "TRAMINER": write_wide}
        for name, part in progress.part(0.6, 1).parts(list(writers)):
            if path := self.parameterAsFileOutput(parameters, name, context):
                writers[name](study, path, part)
                results[name] = path
        return results
