"""What the algorithms that make a study share: the tree's parameters, and the run itself."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from qgis.core import (
    QgsVectorLayer,
)

from ...core.common.i18n import tr
from ...core.formats.year_names import read_years
from ...core.inputs.choices import BlockSettings, LayerChoice, Role
from ...core.inputs.layer_config import check_one_layer_a_date, credit_of
from . import parameters as declare
from .algorithm import Algorithm, Outputs
from .parameters import Parameter, Source
from .run import Run

if TYPE_CHECKING:
    from ...core.study.settings import Settings

Input = tuple[QgsVectorLayer, LayerChoice]


class StudyAlgorithm(Algorithm):
    """A subclass declares its parameters, and says what each of its layers is for."""

    def declare_inputs(self) -> list[Parameter]:
        """List the parameters that come before those of the tree."""
        raise NotImplementedError

    def read_inputs(self, run: Run) -> list[Input]:
        """Give each use of a layer, but for the study area."""
        raise NotImplementedError

    def complete(self, settings: Settings, run: Run) -> Settings:
        """Add the settings that are the algorithm's own."""
        return settings

    def declare(self) -> list[Parameter]:
        return [*self.declare_inputs(), *_tree_parameters()]

    def gather(self, run: Run) -> None:
        from ...core.inputs.snapshot import take_snapshot

        inputs = self.read_inputs(run)
        check_one_layer_a_date([choice for _, choice in inputs])
        if (area := run.layer("AREA")) is not None:
            choice = LayerChoice(Role.AREA, run.name_of(area), area.id())
            inputs.append((area, replace(choice, selected_only=run.switch("SELECTED_AREA"))))
        inputs = [(layer, replace(choice, credit=credit_of(layer))) for layer, choice in inputs]
        self._settings = self.complete(_read_settings(run, inputs), run)
        transforms = run.context.transformContext()
        self._snapshots = [take_snapshot(layer, choice, transforms) for layer, choice in inputs]

    def compute(self, run: Run) -> Outputs:
        from ...core.evolution.result import PathRule
        from ...core.formats.dissimilarity import read_dissimilarity
        from ...core.pipeline import make_study
        from ...core.store import read_earlier
        from ...core.study.data_check import describe_findings
        from ...core.study.lost_work import lost_work
        from ...core.study.settings import Weighting
        from ..map.layers import load_on_completion

        settings = self._settings
        if table := run.file("DISSIMILARITY"):
            tree = replace(settings.tree, dissimilarity=read_dissimilarity(table))
            settings = replace(settings, tree=tree)
        for choice in settings.blocks.layers:
            if choice.role is not Role.AREA:
                run.feedback.pushInfo(_say_date(choice))
        if (
            settings.tree.weighting is Weighting.HECTARES
            and settings.tree.paths is PathRule.ALL_PATHS
        ):
            run.feedback.pushWarning(
                tr("With all paths, each path counts alike: weighting by hectares is not applied.")
            )
        path = run.output()
        earlier = read_earlier(Path(path), None, run.progress.quiet())
        study = make_study(self._snapshots, settings, path, run.progress, earlier)
        for line in lost_work(earlier, study) if earlier else ():
            run.feedback.pushWarning(line)
        for line in describe_findings(study):
            run.feedback.pushInfo(line)
        load_on_completion(run.context, path, study)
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
    followed = tr("Each piece of ground"), tr("Every chain of linked blocks")
    return [
        declare.switch("LEAVE_OUT_NETWORKS", tr("Leave out roads and water")),
        *declare.advanced(
            declare.file(
                "DISSIMILARITY", tr("Dissimilarity between classes"), "CSV, XLSX (*.csv *.xlsx)"
            ),
            declare.amount("TOLERANCE", tr("Tolerance in metres (automatic if not set)")),
            declare.choice("PATHS", tr("What is followed"), followed),
            declare.text("ARTIFICIAL", tr("Classes that are built-up (for classes of your own)")),
            declare.amount("TIMING", tr("Weight of timing (0 compares only what happened)"), 0),
            declare.text("MEASURES", tr("Measures to compare in place of classes")),
        ),
    ]


def _tree_parameters() -> list[Parameter]:
    linkages = tr("Average"), tr("Single"), tr("Complete")
    return [
        declare.switch("ONLY_CHANGED", tr("Only ground that changed"), True),
        declare.count("CLUSTERS", tr("Number of clusters (suggested if not set)"), 1),
        *declare.advanced(
            declare.count("WINDOW", tr("Most dates between two compared values"), 0),
            declare.choice("LINKAGE", tr("How branches join (linkage)"), linkages),
            declare.choice("WEIGHTING", tr("Weighting"), (tr("Pieces"), tr("Hectares")), 1),
            declare.switch("EQUAL_STRIPES", tr("Stripes of equal width")),
        ),
        declare.output(tr("Study"), declare.GEOPACKAGE),
    ]


def study_years(run: Run) -> tuple[int, ...]:
    """Read DATES where its order does not matter."""
    return tuple(sorted(set(read_years(run.text("DATES")))))


def _read_settings(run: Run, inputs: list[Input]) -> Settings:
    from ...core.clustering.linkage import LINKAGES
    from ...core.evolution.result import PathRule
    from ...core.study.settings import Settings, TreeSettings, Weighting

    tree = TreeSettings(
        paths=run.option("PATHS", list(PathRule)),
        timing=run.amount("TIMING") or 0.0,
        measures=tuple(dict.fromkeys(map(str.lower, run.items("MEASURES")))),
        window=run.count("WINDOW"),
        linkage=run.option("LINKAGE", list(LINKAGES)),
        weighting=run.option("WEIGHTING", list(Weighting)),
        only_changed=run.switch("ONLY_CHANGED"),
        leave_out_networks=run.switch("LEAVE_OUT_NETWORKS"),
        artificial=tuple(run.items("ARTIFICIAL")),
    )
    return Settings(
        BlockSettings(tuple(choice for _, choice in inputs)),
        tolerance=run.amount("TOLERANCE"),
        tree=tree,
        clusters=run.count("CLUSTERS"),
        equal_stripes=run.switch("EQUAL_STRIPES"),
    )


def _say_date(choice: LayerChoice) -> str:
    field = choice.class_field or choice.value_field
    name = f"{choice.name} ({field})" if field else choice.name
    if choice.start_field:
        return tr("{layer}: dated by {field}", layer=name, field=choice.start_field)
    return tr("{layer}: {date}", layer=name, date=choice.date or tr("every date"))
