"""What the algorithms that make a study share: the tree's parameters, and the run itself."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from qgis.core import (
    QgsProcessingContext,
    QgsProcessingFeedback,
    QgsProcessingParameterFileDestination,
    QgsVectorLayer,
)

from ...core.blocks.choices import BlockSettings, LayerChoice, Role
from ...core.blocks.uses import check_one_layer_a_date, credit_of
from ...core.errors import StudyError
from ...core.progress import Progress
from ...core.words import tr
from . import parameters as declare
from .algorithm import Algorithm
from .arguments import Arguments
from .parameters import Parameter, Source

if TYPE_CHECKING:
    from ...core.study.settings import Settings

Input = tuple[QgsVectorLayer, LayerChoice]


class StudyAlgorithm(Algorithm):
    """A subclass declares its parameters, and says what each of its layers is for."""

    def declare(self) -> list[Parameter]:
        """List the parameters that come before those of the tree."""
        raise NotImplementedError

    def read_inputs(self, arguments: Arguments) -> list[Input]:
        """Give each use of a layer, but for the study area."""
        raise NotImplementedError

    def complete(self, settings: Settings, arguments: Arguments) -> Settings:
        """Add the settings that are the algorithm's own."""
        return settings

    def initAlgorithm(self, configuration: dict[str, Any] | None = None) -> None:
        for parameter in (*self.declare(), *_tree_parameters()):
            self.addParameter(parameter)

    def gather(self, parameters: dict[str, Any], context: QgsProcessingContext) -> None:
        # `processing.run` loses the text of an error raised this early, so `compute` raises it.
        self._error: StudyError | None = None
        try:
            self._take_inputs(Arguments(self, parameters, context), context)
        except StudyError as error:
            self._error = error

    def _take_inputs(self, arguments: Arguments, context: QgsProcessingContext) -> None:
        from ...core.blocks.snapshot import take_snapshot

        inputs = self.read_inputs(arguments)
        check_one_layer_a_date([choice for _, choice in inputs])
        if (area := arguments.layer("AREA")) is not None:
            choice = LayerChoice(Role.AREA, arguments.name_of(area), area.id())
            inputs.append((area, replace(choice, selected_only=arguments.switch("SELECTED_AREA"))))
        inputs = [(layer, replace(choice, credit=credit_of(layer))) for layer, choice in inputs]
        self._settings = self.complete(_read_settings(arguments, inputs), arguments)
        self._dissimilarity = arguments.file("DISSIMILARITY")
        transforms = context.transformContext()
        self._snapshots = [take_snapshot(layer, choice, transforms) for layer, choice in inputs]

    def compute(
        self,
        parameters: dict[str, Any],
        context: QgsProcessingContext,
        feedback: QgsProcessingFeedback,
        progress: Progress,
    ) -> dict[str, Any]:
        from ...core.formats.dissimilarity import read_dissimilarity
        from ...core.study.check import describe_findings
        from ...core.study.pipeline import make_study
        from ..map.layers import load_on_completion

        if self._error:
            raise self._error
        settings = self._settings
        if self._dissimilarity:
            tree = replace(settings.tree, dissimilarity=read_dissimilarity(self._dissimilarity))
            settings = replace(settings, tree=tree)
        for choice in settings.blocks.layers:
            if choice.role is not Role.AREA:
                feedback.pushInfo(_say_date(choice))
        path = self.parameterAsFileOutput(parameters, "OUTPUT", context)
        study = make_study(self._snapshots, settings, path, progress)
        for line in describe_findings(study):
            feedback.pushInfo(line)
        load_on_completion(context, path, study)
        return {"OUTPUT": path}


def area_parameters() -> list[Parameter]:
    """Declare the study area."""
    return [
        declare.layer("AREA", tr("Study area"), Source.TypeVectorPolygon),
        *declare.advanced(
            declare.switch("SELECTED_AREA", tr("Only the selected features of the study area"))
        ),
    ]


def history_parameters() -> list[Parameter]:
    """Declare how blocks are followed from date to date, and how their histories are compared."""
    return [
        declare.switch("LEAVE_OUT_NETWORKS", tr("Leave out roads and water")),
        *declare.advanced(
            declare.file(
                "DISSIMILARITY", tr("Dissimilarity between classes"), "CSV, XLSX (*.csv *.xlsx)"
            ),
            declare.amount("TOLERANCE", tr("Tolerance in metres (automatic if not set)")),
            declare.choice("PATHS", tr("Paths"), (tr("Same ground"), tr("All paths"))),
            declare.amount("TIMING", tr("Weight of timing (0 compares only what happened)"), 0),
            declare.text("MEASURES", tr("Measures to compare in place of classes")),
        ),
    ]


def _tree_parameters() -> list[Parameter]:
    linkages = tr("Average"), tr("Single"), tr("Complete")
    return [
        declare.switch("ONLY_CHANGED", tr("Only ground that changed")),
        declare.count("CLUSTERS", tr("Number of clusters (suggested if not set)"), 1),
        *declare.advanced(
            declare.count("WINDOW", tr("Most dates between two compared values"), 0),
            declare.choice("LINKAGE", tr("Linkage"), linkages),
            declare.choice("WEIGHTING", tr("Weighting"), (tr("Paths"), tr("Hectares"))),
        ),
        QgsProcessingParameterFileDestination("OUTPUT", tr("Study"), "GeoPackage (*.gpkg)"),
    ]


def _read_settings(arguments: Arguments, inputs: list[Input]) -> Settings:
    from ...core.clustering.linkage import LINKAGES
    from ...core.evolution.result import PathRule
    from ...core.study.settings import Settings, TreeSettings, Weighting

    tree = TreeSettings(
        paths=arguments.option("PATHS", list(PathRule)),
        timing=arguments.amount("TIMING") or 0.0,
        measures=tuple(dict.fromkeys(map(str.lower, arguments.items("MEASURES")))),
        window=arguments.count("WINDOW"),
        linkage=arguments.option("LINKAGE", list(LINKAGES)),
        weighting=arguments.option("WEIGHTING", list(Weighting)),
        only_changed=arguments.switch("ONLY_CHANGED"),
        leave_out_networks=arguments.switch("LEAVE_OUT_NETWORKS"),
    )
    return Settings(
        BlockSettings(tuple(choice for _, choice in inputs)),
        tolerance=arguments.amount("TOLERANCE"),
        tree=tree,
        clusters=arguments.count("CLUSTERS"),
    )


def _say_date(choice: LayerChoice) -> str:
    field = choice.class_field or choice.value_field
    name = f"{choice.name} ({field})" if field else choice.name
    if choice.start_field:
        return tr("{layer}: dated by {field}", layer=name, field=choice.start_field)
    return tr("{layer}: {date}", layer=name, date=choice.date or tr("every date"))
