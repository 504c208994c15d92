"""All that is said of one layer: a row of the set-up table, or an input of an algorithm."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from qgis.core import QgsExpression, QgsFeatureRequest, QgsMapLayer

from ..common.errors import StudyError
from ..common.i18n import tr, tr_noop
from ..formats.year_names import sure_year
from .choices import LayerChoice, Role, Undated
from .plan import READY_MADE

WAYS = (Role.NETWORK, Role.WATER)
ROLE_LABELS = {
    Role.NETWORK: (tr_noop("Roads, rail"), tr_noop("Roads or railways")),
    Role.WATER: (tr_noop("Water"), tr_noop("Rivers, canals or lakes")),
    Role.BUILDINGS: (tr_noop("Buildings"), tr_noop("Buildings")),
    Role.BLOCKS: (tr_noop("Blocks"), tr_noop("Ready-made blocks, in place of roads")),
    Role.LABELLED: (tr_noop("Land use"), tr_noop("Land use, land cover or blocks with a class")),
    Role.PARCELS: (tr_noop("Year built"), tr_noop("Parcels or cells with a year of construction")),
    Role.SERIES: (tr_noop("Numbers"), tr_noop("Places with a number for each date")),
    Role.AREA: (tr_noop("Study area"), tr_noop("Study area")),
    None: (tr_noop("Not used"), tr_noop("Not used")),
}
"""What a cell says, and what the menu says."""
UNDATED_LABELS = {
    Undated.NEIGHBOURS: tr_noop("Dated like their neighbours"),
    Undated.ALWAYS: tr_noop("Always there"),
    Undated.LAST_DATE: tr_noop("Only at the last date"),
    Undated.LEFT_OUT: tr_noop("Left out"),
}


@dataclass(frozen=True)
class LayerConfig:
    """How a layer enters a study. With no role, it does not."""

    role: Role | None = None
    dates: tuple[int, ...] = ()
    """Empty for every date, one for the layer's own, or one for each of several `fields`."""
    start_field: str = ""
    end_field: str = ""
    fields: tuple[str, ...] = ()
    """The field of the classes or the values, or one such field for each date."""
    key_field: str = ""
    remark: str = ""
    """Why a guess is worth a second look, or why the layer was left aside."""
    also: tuple[Role, ...] = ()
    """The further roles of a layer that mixes themes, in which no field dates it."""
    kind_field: str = ""
    kind_values: tuple[tuple[str, str], ...] = ()


def roles_of(use: LayerConfig) -> str:
    return " + ".join(tr(ROLE_LABELS[role][1]) for role in (use.role, *use.also))


def layer_choices(
    use: LayerConfig, name: str, layer_id: str, credit: str = ""
) -> list[LayerChoice]:
    """Spell a use out as the pipeline takes it: a choice for each column of a table by dates."""
    if use.role is None:
        return []
    choice = LayerChoice(
        use.role,
        name,
        layer_id,
        start_field=use.start_field,
        end_field=use.end_field,
        key_field=use.key_field,
        credit=credit,
        kind_field=use.kind_field,
        kind_values=use.kind_values,
    )
    series = use.role is Role.SERIES
    own = [
        replace(
            choice,
            date=date,
            class_field="" if series else field,
            value_field=field if series else "",
        )
        for date, field in zip(use.dates or (None,), use.fields or ("",))
    ]
    return [*own, *(LayerChoice(r, name, layer_id, own[0].date, credit=credit) for r in use.also)]


def use_of(choices: Sequence[LayerChoice]) -> LayerConfig:
    """Undo `layer_choices`."""
    first = min(choices, key=lambda choice: choice.role is Role.WATER)
    also = tuple(choice.role for choice in choices if choice.role is not first.role)
    choices = [choice for choice in choices if choice.role is first.role]
    return LayerConfig(
        first.role,
        tuple(choice.date for choice in choices if choice.date),
        first.start_field,
        first.end_field,
        tuple(name for choice in choices if (name := choice.class_field or choice.value_field)),
        first.key_field,
        also=also,
        kind_field=first.kind_field,
        kind_values=first.kind_values,
    )


def check_one_layer_a_date(choices: Sequence[LayerChoice]) -> None:
    """Refuse two layers of blocks at one date, which is how a misleading name shows."""
    dated: dict[int, LayerChoice] = {}
    for choice in choices:
        if choice.date is not None and choice.role in READY_MADE:
            first = dated.setdefault(choice.date, choice)
            if first is not choice:
                raise StudyError(
                    tr(
                        "“{one}” and “{other}” are both of {date}.",
                        one=first.name,
                        other=choice.name,
                        date=choice.date,
                    ),
                    tr("Correct a date, leave one of them out, or merge them into one layer."),
                )


def credit_of(layer: QgsMapLayer) -> str:
    """Give the rights that a layer's metadata state, for a report to credit."""
    return "; ".join(layer.metadata().rights())


def find_field(fields: Sequence[str], name: str) -> str:
    """Give a field's own spelling of a name written in any case, or nothing if it is absent."""
    matches = (field for field in fields if field.casefold() == name.casefold())
    return name if name in fields else next(matches, "")


def with_expressions(
    choices: Sequence[LayerChoice],
    fields: Mapping[str, Sequence[str]],
    leave_out: str,
    tunnels: str,
) -> list[LayerChoice]:
    """Give each expression to the ways and waters that have its fields (by layer id)."""
    own = [fields[choice.layer_id] if choice.role in WAYS else None for choice in choices]
    return [
        replace(choice, leave_out=left_out, tunnels=underground)
        for choice, left_out, underground in zip(
            choices, _share(leave_out, own), _share(tunnels, own)
        )
    ]


def series_dates(fields: Sequence[str]) -> tuple[int, ...]:
    """Date the columns of a series by their names or, without a year each, as 1, 2, 3..."""
    years = tuple(year for field in fields if (year := sure_year(field)))
    return years if len(set(years)) == len(fields) else tuple(range(1, len(fields) + 1))


def _share(text: str, fields: Sequence[Sequence[str] | None]) -> list[str]:
    if not text.strip():
        return [""] * len(fields)
    expression = QgsExpression(text)
    if expression.hasParserError():
        raise StudyError(
            tr("The expression {expression} cannot be read.", expression=text),
            tr("Correct it in the expression builder."),
            expression.parserErrorString().strip(),
        )
    needed = expression.referencedColumns() - {QgsFeatureRequest.ALL_ATTRIBUTES}
    shared = [
        text if own is not None and all(find_field(own, name) for name in needed) else ""
        for own in fields
    ]
    if not any(shared):
        raise StudyError(
            tr("No road, railway or water layer has the fields of {expression}.", expression=text),
            tr("Check the field names, and put text in single quotes."),
        )
    return shared
