"""`urbanfabric:fromtopography`: a study from roads, railways, water and buildings."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from qgis.core import QgsVectorLayer

from ...core.classes.building_kinds import KIND_OF_WORD
from ...core.common.errors import StudyError
from ...core.common.i18n import tr, tr_noop
from ...core.formats.year_names import SUBLAYER_MARK, read_years, year_in_name
from ...core.inputs.choices import BlockSettings, LayerChoice, Role, Undated
from ...core.inputs.layer_config import UNDATED_LABELS, find_field, with_expressions
from ...core.inputs.sources.openstreetmap import with_tags
from . import parameters as declare
from .parameters import Parameter, Source
from .run import Run
from .studies import Input, StudyAlgorithm, area_parameters, history_parameters, study_years

if TYPE_CHECKING:
    from ...core.study.settings import Settings

_ROLES = {
    "NETWORKS": Role.NETWORK,
    "WATER": Role.WATER,
    "BUILDINGS": Role.BUILDINGS,
    "BLOCKS": Role.BLOCKS,
}


class FromTopography(StudyAlgorithm):
    identifier = "fromtopography"
    title = tr_noop("Study from roads and buildings")
    help = tr_noop(
        "Draws the blocks of each date from roads, railways and water, classes them by their "
        "buildings, and clusters their histories. The study is one GeoPackage, which the "
        "plugin's panel can open.\n"
        "A layer's date is the one in “Dates of the layers”, written as roads=1956, "
        "old roads=1928. Otherwise a layer that has the start field belongs to every date, "
        "filtered by that field and the end field. Otherwise the year in its name is its date, "
        "and a layer with none belongs to every date.\n"
        "“Dates of the study” are years such as 1956, 1976, 2008. If it is empty, they are the "
        "layers' own.\n"
        "Ready-made blocks with no class, such as cadastral ones, can replace the roads. "
        "Buildings alone are enough."
    )

    def declare_inputs(self) -> list[Parameter]:
        return [
            declare.layers("NETWORKS", tr("Roads and railways"), Source.TypeVectorLine),
            declare.layers("WATER", tr("Water"), Source.TypeVectorAnyGeometry),
            declare.layers("BUILDINGS", tr("Buildings"), Source.TypeVectorPolygon),
            declare.layers(
                "BLOCKS", tr("Ready-made blocks, in place of roads"), Source.TypeVectorPolygon
            ),
            *area_parameters(),
            declare.text("DATES", tr("Dates of the study")),
            declare.text("LAYER_DATES", tr("Dates of the layers")),
            declare.text("START_FIELD", tr("Start field")),
            declare.text("END_FIELD", tr("End field")),
            *declare.advanced(
                declare.switch(
                    "BUILT_UP_EDGE", tr("Cut blocks at the edge of built-up ground"), True
                ),
                declare.amount(
                    "CLEARANCE",
                    tr("Built-up ground around a building, in metres"),
                    BlockSettings.clearance,
                ),
                declare.amount(
                    "OPEN_WIDTH",
                    tr("Narrowest open ground, in metres"),
                    BlockSettings.open_width,
                    5,
                ),
                declare.text("KIND_FIELD", tr("Field of building uses")),
                declare.pairs(
                    "KIND_VALUES", tr("Its values"), (tr("Value"), "house, flats, activity, annex")
                ),
                declare.choice(
                    "UNDATED", tr("Undated features"), [*map(tr, UNDATED_LABELS.values())]
                ),
                declare.amount("GAP", tr("Widest gap to close, in metres"), BlockSettings.gap),
                declare.text("LEAVE_OUT", tr("Expression for the ways to leave out")),
                declare.text("TUNNELS", tr("Expression for tunnels")),
                declare.file("MODEL", tr("Model"), declare.PMML),
                declare.pairs(
                    "MODEL_FIELDS", tr("Fields to match"), (tr("In the model"), tr("Measure"))
                ),
            ),
            *history_parameters(),
        ]

    def read_inputs(self, run: Run) -> list[Input]:
        inputs = [
            (layer, LayerChoice(role, run.name_of(layer), layer.id()))
            for name, role in _ROLES.items()
            for layer in run.layers(name)
        ]
        layers = [layer for layer, _ in inputs]
        given = _given_dates(run, inputs)
        starts = _shared_field(layers, run.text("START_FIELD"))
        ends = _shared_field(layers, run.text("END_FIELD"))
        choices = [
            replace(choice, date=given[index])
            if given.get(index)
            else _dated(choice, starts[index], ends[index], by_name=index not in given)
            for index, (_, choice) in enumerate(inputs)
        ]
        uses, values = _shared_field(layers, run.text("KIND_FIELD")), _kind_values(run)
        choices = [
            replace(c, kind_field=use, kind_values=values) if c.role is Role.BUILDINGS else c
            for c, use in zip(choices, uses)
        ]
        fields = {layer.id(): layer.fields().names() for layer in layers}
        choices = with_expressions(choices, fields, run.text("LEAVE_OUT"), run.text("TUNNELS"))
        return list(zip(layers, choices))

    def complete(self, settings: Settings, run: Run) -> Settings:
        blocks = replace(
            settings.blocks,
            dates=study_years(run),
            gap=run.amount("GAP") or 0.0,
            undated=run.option("UNDATED", list(Undated)),
            built_up_edge=run.switch("BUILT_UP_EDGE"),
            clearance=run.amount("CLEARANCE") or 0.0,
            open_width=run.amount("OPEN_WIDTH") or BlockSettings.open_width,
        )
        return replace(
            settings,
            blocks=blocks,
            model=run.file("MODEL"),
            model_fields=run.pairs("MODEL_FIELDS"),
        )


def _kind_values(run: Run) -> tuple[tuple[str, str], ...]:
    values = tuple((value, word.lower()) for value, word in run.pairs("KIND_VALUES").items())
    for _, word in values:
        if word and word not in KIND_OF_WORD:
            raise StudyError(
                tr("“{text}” is not a kind of building.", text=word),
                tr("Choose among: {names}.", names=", ".join(KIND_OF_WORD)),
            )
    return values


def _dated(choice: LayerChoice, start: str, end: str, by_name: bool) -> LayerChoice:
    remedy = tr("Give its date in “Dates of the layers” (LAYER_DATES), or rename it.")
    date = year_in_name(choice.name, remedy) if by_name and not start else None
    return replace(choice, date=date, start_field=start, end_field="" if date else end)


def _shared_field(layers: list[QgsVectorLayer], name: str) -> list[str]:
    """Find a field in each layer that has it. A name that none has is a slip, and is refused."""
    found = [find_field(with_tags(layer.fields().names()), name) for layer in layers]
    if name and not any(found):
        raise StudyError(
            tr("No layer has a field “{field}”.", field=name),
            tr("Check its spelling in the attribute table."),
        )
    return found


def _given_dates(run: Run, inputs: list[Input]) -> dict[int, int | None]:
    """Read LAYER_DATES, by the layers' positions. None says that a name's year does not count."""
    text = run.text("LAYER_DATES")
    if "=" in text:
        # A name may hold commas, but a year cannot.
        *pieces, rest = re.split(r"=([^,]*),?", text)
        pairs = [*zip(pieces[::2], pieces[1::2])]
        if rest.strip():
            raise StudyError(tr("“{text}” has no equals sign.", text=rest.strip()), _form())
        return {_position(name.strip(), inputs): _one_year(year) for name, year in pairs}
    items = text.split(",") if text else []
    if items and len(items) != len(inputs):
        raise StudyError(
            tr("LAYER_DATES does not have one date for each layer."),
            tr(
                "Write name=year, or give the years in this order: {names}.",
                names=", ".join(choice.name for _, choice in inputs),
            ),
        )
    return {index: _one_year(item) for index, item in enumerate(items) if item.strip()}


def _one_year(text: str) -> int | None:
    years = read_years(text)
    if len(years) > 1:
        raise StudyError(tr("“{text}” is not a year.", text=text), _form())
    return years[0] if years else None


def _position(name: str, inputs: list[Input]) -> int:
    matches = [
        index
        for index, (_, choice) in enumerate(inputs)
        if name.casefold()
        in map(str.casefold, (choice.layer_id, choice.name, *choice.name.split(SUBLAYER_MARK)))
    ]
    if len(matches) != 1:
        raise StudyError(
            tr("“{name}” in LAYER_DATES does not name exactly one layer.", name=name),
            tr("Choose among: {names}.", names=", ".join(choice.name for _, choice in inputs)),
        )
    return matches[0]


def _form() -> str:
    return tr("Write LAYER_DATES as name=year, name=year.")
