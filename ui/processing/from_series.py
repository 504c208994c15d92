"""`urbanfabric:fromseries`: a study from any layer whose features carry a series of numbers."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from qgis.core import QgsVectorLayer

from ...core.common.errors import StudyError
from ...core.common.i18n import tr, tr_noop
from ...core.inputs.choices import Role
from ...core.inputs.layer_config import LayerConfig, layer_choices, series_dates
from . import parameters as declare
from .from_blocks import dates_in_order
from .parameters import Parameter, Source
from .run import Run
from .studies import Input, StudyAlgorithm, study_years

if TYPE_CHECKING:
    from ...core.study.settings import Settings


class FromSeries(StudyAlgorithm):
    identifier = "fromseries"
    title = tr_noop("Study from series of numbers")
    help = tr_noop(
        "Clusters places by how a number changes over time, such as population by district. "
        "Series may have gaps and different lengths. The study is one GeoPackage, which the "
        "plugin's panel can open.\n"
        "For a layer with a column for each date, list these columns in “Value fields”, "
        "separated by commas. Each takes the year in its name, unless “Dates” gives them. "
        "Columns with no year count as 1, 2, 3.\n"
        "For a layer with a row for each place and date, give one value field, the field of the "
        "dates, and the field that names each place. Without it, rows of one shape are one place.\n"
        "If the values are in a spreadsheet, give that and the layer’s field that holds its names."
    )

    def declare_inputs(self) -> list[Parameter]:
        return [
            declare.layer("INPUT", tr("Layer"), Source.TypeVectorAnyGeometry, optional=False),
            declare.text("VALUE_FIELDS", tr("Value fields")),
            declare.text("DATES", tr("Dates")),
            declare.text("DATE_FIELD", tr("Date field, with a row for each date")),
            declare.text("KEY_FIELD", tr("Place field, with a row for each date or a spreadsheet")),
            declare.file("TABLE", tr("Spreadsheet of the values"), "CSV, XLSX (*.csv *.xlsx)"),
        ]

    def read_inputs(self, run: Run) -> list[Input]:
        layer = run.layer("INPUT")
        if run.file("TABLE"):
            return _read_spreadsheet(run, layer)
        fields = run.items("VALUE_FIELDS")
        date, key = run.text("DATE_FIELD"), run.text("KEY_FIELD")
        use = LayerConfig(Role.SERIES, fields=tuple(fields))
        if len(fields) == 1 and date:
            use = replace(use, start_field=date, key_field=key)
        elif len(fields) > 1 and not date and not key:
            given = run.text("DATES")
            dates = dates_in_order(run, fields) if given else series_dates(fields)
            use = replace(use, dates=tuple(dates))
        else:
            raise StudyError(
                tr("These fields of “{layer}” make no series.", layer=run.name_of(layer)),
                tr("Give several value fields, or else one value field and a date field."),
            )
        return [(layer, each) for each in layer_choices(use, run.name_of(layer), layer.id())]

    def complete(self, settings: Settings, run: Run) -> Settings:
        return replace(
            settings,
            blocks=replace(settings.blocks, dates=study_years(run)),
            tree=replace(settings.tree, measures=("value",)),
        )


def _read_spreadsheet(run: Run, places: QgsVectorLayer) -> list[Input]:
    from ...core.classes.codes import listed
    from ...core.formats.series import read_series_table
    from .series_table import join_series

    file = run.file("TABLE")
    table = read_series_table(file, run.progress.part(0, 0))
    layer, strays = join_series(places, run.text("KEY_FIELD"), table, file)
    if strays:
        run.feedback.pushWarning(tr("These names match no place: {names}.", names=listed(strays)))
    use = LayerConfig(Role.SERIES, table.dates, fields=tuple(layer.fields().names()))
    return [(layer, each) for each in layer_choices(use, run.name_of(places), layer.id())]
