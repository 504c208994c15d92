"""`urbanfabric:fromlayers`: a study from any layers, set up as the panel would propose."""

from __future__ import annotations

from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Any

from qgis.core import QgsMapLayer, QgsProcessingContext, QgsVectorLayer

from ...core.common.errors import StudyError
from ...core.common.i18n import tr, tr_noop
from ...core.formats.year_names import read_years
from ...core.inputs.choices import LayerChoice, Role
from ...core.inputs.layer_config import (
    LayerConfig,
    check_one_layer_a_date,
    layer_choices,
    roles_of,
)
from . import parameters as declare
from .algorithm import Outputs
from .parameters import Parameter, Source
from .run import Run
from .studies import Input, StudyAlgorithm, area_parameters, history_parameters, study_years

if TYPE_CHECKING:
    from ...core.inputs.proposal.advice import Rows
    from ...core.inputs.snapshot import Snapshot


class FromLayers(StudyAlgorithm):
    identifier = "fromlayers"
    title = tr_noop("Study from any layers")
    help = tr_noop(
        "Works out what each layer is for, as the plugin's panel does, and runs that study: from "
        "buildings and streets, parcels with a year of construction, maps or rasters of land "
        "cover, or numbers by date. The log says what was chosen, and why a layer was not used.\n"
        "A file that holds several layers, such as an OpenStreetMap extract, gives them all.\n"
        "“Dates of the study” are years such as 1956, 1976, 2008. If empty, they are proposed."
    )

    def declare_inputs(self) -> list[Parameter]:
        return [
            declare.layers("LAYERS", tr("Layers"), Source.TypeMapLayer, optional=False),
            declare.text("DATES", tr("Dates of the study")),
            *area_parameters(),
            *history_parameters(),
        ]

    def checkParameterValues(
        self, parameters: dict[str, Any], context: QgsProcessingContext
    ) -> tuple[bool, str]:
        """Processing cannot open every archive that holds layers, so those are checked later."""
        stand_in = QgsVectorLayer("None", "", "memory")
        layers = [stand_in] if parameters.get("LAYERS") else None
        return tuple(super().checkParameterValues({**parameters, "LAYERS": layers}, context))

    def read_inputs(self, run: Run) -> list[Input]:
        """Take hold of every layer. What each is for is known only once its rows are read."""
        from ...core.inputs.proposal.layer_profile import GeometryKind, profile_layer
        from ...core.inputs.proposal.sampling import sampler

        area = run.layer("AREA")
        layers = [each for each in run.all_layers("LAYERS") if each is not area]
        self._profiles = [
            replace(profile_layer(layer, _group_of(layer, run)), name=run.name_of(layer))
            for layer in layers
        ]
        usable = [x for x, p in zip(layers, self._profiles) if p.shape is not GeometryKind.OTHER]
        self._samplers = {layer.id(): sampler(layer) for layer in usable}
        self._held = {layer.id(): _hold(layer, run) for layer in usable}
        return []

    def compute(self, run: Run) -> Outputs:
        from ...core.inputs.proposal import advice
        from ...core.inputs.proposal.guess import propose_dates

        typed = study_years(run)
        rows = _dated_in_order(self._propose(run), read_years(run.text("DATES")))
        dates = typed or propose_dates([p for p, _ in rows], {p.layer_id: u for p, u in rows})
        if not dates or any(use.role is Role.LABELLED for _, use in rows):
            advice.check_rows(rows)
        for line in filter(
            None, (advice.describe_counts(rows, dates), advice.describe_kinds(rows))
        ):
            run.feedback.pushInfo(line)
        for caution in advice.cautions(rows, dates):
            run.feedback.pushWarning(caution.text)
        choices = [c for p, use in rows for c in layer_choices(use, p.name, p.layer_id, p.credit)]
        check_one_layer_a_date(choices)
        for choice in choices:
            held = self._held[choice.layer_id]
            if isinstance(held, StudyError):
                raise held
            self._snapshots.append(replace(held, choice=choice))
        layers, tree = tuple(each.choice for each in self._snapshots), self._settings.tree
        if any(choice.role is Role.SERIES for choice in choices):
            tree = replace(tree, measures=("value",))
        blocks = replace(self._settings.blocks, layers=layers, dates=dates)
        self._settings = replace(self._settings, blocks=blocks, tree=tree)
        return super().compute(run)

    def _propose(self, run: Run) -> Rows:
        from ...core.inputs.proposal.advice import why_unused
        from ...core.inputs.proposal.guess import propose

        quiet = run.progress.part(0, 0, tr("Looking at the layers"))
        samples = {key: work(quiet) for key, work in self._samplers.items()}
        profiles = [replace(p, sample=samples.get(p.layer_id, p.sample)) for p in self._profiles]
        uses = propose(profiles)
        if self._snapshots:
            uses |= {key: LayerConfig() for key, use in uses.items() if use.role is Role.AREA}
        rows = [(each, uses[each.layer_id]) for each in profiles if uses[each.layer_id].role]
        reasons = [_say(profile.name, why_unused(profile, profiles)) for profile in profiles]
        for profile, reason in zip(profiles, reasons):
            use = uses[profile.layer_id]
            unused = tr("Not used. {reason}", reason=reason)
            run.feedback.pushInfo(_say(profile.name, roles_of(use)) if use.role else unused)
        if all(use.role is Role.AREA for _, use in rows):
            raise StudyError(
                tr("None of these layers can make a study."),
                tr(
                    "Add buildings or parcels with a year of construction, or buildings, land "
                    "cover or numbers at two dates or more."
                ),
                "\n".join(reasons),
            )
        return rows


def _dated_in_order(rows: Rows, dates: tuple[int, ...]) -> Rows:
    """Share the dates out among maps, or bands, that have none, if there is one for each."""
    maps = [use for _, use in rows if use.role is Role.LABELLED]
    if any(use.dates for use in maps) or sum(len(use.fields) for use in maps) != len(dates):
        return rows
    left = iter(dates)
    return [
        (profile, replace(use, dates=tuple(islice(left, len(use.fields)))) if use in maps else use)
        for profile, use in rows
    ]


def _hold(layer: QgsMapLayer, run: Run) -> Snapshot | StudyError:
    """A layer that cannot be taken is a fault only if it turns out to be needed."""
    from ...core.inputs.snapshot import take_snapshot

    try:
        choice = LayerChoice(Role.AREA, run.name_of(layer))
        return take_snapshot(layer, choice, run.context.transformContext())
    except StudyError as error:
        return error


def _group_of(layer: QgsMapLayer, run: Run) -> str:
    project = run.context.project()
    node = project.layerTreeRoot().findLayer(layer.id()) if project else None
    return "" if node is None else node.parent().name()


def _say(layer: str, text: str) -> str:
    return tr("{layer}: {finding}", layer=layer, finding=text)
