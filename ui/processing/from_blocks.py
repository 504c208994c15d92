"""`urbanfabric:fromblocks`: a study from polygons that already have a class."""

from __future__ import annotations

from ...core.common.errors import StudyError
from ...core.common.i18n import tr, tr_noop
from ...core.formats.year_names import read_years, sure_year, year_in_name, years_by_part
from ...core.inputs.choices import LayerChoice, Role
from . import parameters as declare
from .parameters import Parameter, Source
from .run import Run
from .studies import Input, StudyAlgorithm, area_parameters, history_parameters


class FromBlocks(StudyAlgorithm):
    identifier = "fromblocks"
    title = tr_noop("Study from classed blocks")
    help = tr_noop(
        "Follows polygons that already have a class, such as CORINE Land Cover or Urban Atlas, "
        "from date to date, and clusters their histories. The study is one GeoPackage, which the "
        "plugin's panel can open.\n"
        "Give one layer for each date, with one class field for them all or one for each, "
        "separated by commas. Or give one layer and several class fields: a column for each "
        "date.\n"
        "“Dates” are years in the order of the layers, or of the fields. If it is empty, each "
        "takes the year in its name."
    )

    def declare_inputs(self) -> list[Parameter]:
        fields = declare.text("CLASS_FIELDS", tr("Class fields"))
        fields.setDefaultValue("class")
        return [
            declare.layers(
                "BLOCKS", tr("Classed blocks"), Source.TypeVectorPolygon, optional=False
            ),
            fields,
            declare.text("DATES", tr("Dates")),
            *area_parameters(),
            *history_parameters(),
        ]

    def read_inputs(self, run: Run) -> list[Input]:
        layers, fields = run.layers("BLOCKS"), run.items("CLASS_FIELDS")
        names = [run.name_of(layer) for layer in layers]
        is_table = len(layers) == 1 and len(fields) > 1
        if is_table:
            layers *= len(fields)
        elif len(fields) == 1:
            fields *= len(layers)
        elif len(fields) != len(layers):
            raise StudyError(
                tr("The class fields do not match the layers."),
                tr(
                    "Give one field for them all, or one each in this order: {names}.",
                    names=", ".join(names),
                ),
            )
        dates = dates_in_order(run, fields if is_table else [*map(_dated_name, names, fields)])
        return [
            (
                layer,
                LayerChoice(Role.LABELLED, run.name_of(layer), layer.id(), date, class_field=field),
            )
            for layer, field, date in zip(layers, fields, dates)
        ]


def _dated_name(layer: str, field: str) -> str:
    """Let a field such as CODE_18 date a layer whose own name has no year."""
    return field if sure_year(field) and not years_by_part(layer) else layer


def dates_in_order(run: Run, names: list[str]) -> list[int]:
    """Give each of some layers or fields its year: from DATES, or else from its name."""
    remedy = tr("Give “Dates” a year for each, in this order: {names}.", names=", ".join(names))
    dates = list(read_years(run.text("DATES")))
    if not dates:
        for name in names:
            if (year := year_in_name(name, remedy)) is None:
                raise StudyError(tr("The name “{name}” holds no year.", name=name), remedy)
            dates.append(year)
    if len(dates) != len(names):
        raise StudyError(tr("There are too many or too few dates."), remedy)
    return dates
