"""What can be said of a study's layers before any is read."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from ..classes.codes import listed
from ..common.errors import StudyError
from ..common.i18n import tr
from .choices import BlockSettings, LayerChoice, Role

MAX_DATES = 200
DATES_AT_ONCE = 3
"""How many dates are worked on together, however many cores there are, to bound the memory."""
READY_MADE = (Role.BLOCKS, Role.LABELLED)
READY_CLASSED = (Role.LABELLED, Role.PARCELS, Role.SERIES)
"""The roles of the layers that need no model."""
GROUND = (Role.NETWORK, Role.BLOCKS, *READY_CLASSED)
"""The roles of the layers that blocks can be made from."""


def study_dates(settings: BlockSettings) -> tuple[int, ...]:
    """Give the dates in order, or refuse layers that cannot make a study of them.

    The answer is empty only for a long table of series, which holds its own dates.
    """
    ground = [choice for choice in settings.layers if choice.role in ground_roles(settings.layers)]
    _check_roles(ground)
    own = {c.date for c in settings.layers if c.date is not None and c.role is not Role.AREA}
    dates = tuple(sorted(set(settings.dates) or own))
    if any(c.role is Role.SERIES and c.date is None for c in ground):
        return tuple(sorted(set(settings.dates)))
    check_date_count(dates, ground)
    buildings = [choice for choice in settings.layers if choice.role is Role.BUILDINGS]
    for date in dates:
        if ground != buildings and not any(belongs(choice, date) for choice in ground):
            raise StudyError(
                tr("No layer gives the roads or the blocks of {date}.", date=date),
                tr("Add one for that date, let a layer serve at every date, or drop the date."),
                tr("Layers given: {layers}.", layers=names_of(ground)),
            )
        if buildings and not any(belongs(choice, date) for choice in buildings):
            raise StudyError(
                tr(
                    "No layer gives the buildings of {date}, though other dates have some.",
                    date=date,
                ),
                tr("Add one for that date, let a layer serve at every date, or drop the date."),
                tr("Layers given: {layers}.", layers=names_of(buildings)),
            )
    return dates


def ground_roles(choices: Iterable[LayerChoice]) -> tuple[Role, ...]:
    """Give the roles that blocks are made from. Buildings serve if nothing else does."""
    return GROUND if any(choice.role in GROUND for choice in choices) else (Role.BUILDINGS,)


def check_date_count(dates: Sequence[int], ground: Sequence[LayerChoice]) -> None:
    """Refuse too few dates to show a change, or more than a study can hold."""
    layers = names_of(ground)
    if not dates:
        raise StudyError(
            tr("No date is given for {layers}.", layers=layers),
            tr("Give each layer its year, or list at least two years to study."),
        )
    if len(dates) == 1:
        raise StudyError(
            tr("There is only one date, {date}, for {layers}.", date=dates[0], layers=layers),
            tr("Add the layers of another date, or list at least two years to study."),
        )
    if len(dates) > MAX_DATES:
        raise StudyError(
            tr("There are {count} dates for {layers}.", count=len(dates), layers=layers),
            tr("List at most {most} dates to study.", most=MAX_DATES),
        )


def belongs(choice: LayerChoice, date: int) -> bool:
    """Tell whether a layer serves at a date."""
    return choice.date in (None, date)


def names_of(choices: Iterable[LayerChoice]) -> str:
    """List layers for a message."""
    return listed([tr("“{layer}”", layer=name) for name in sorted({c.name for c in choices})])


def _check_roles(ground: Sequence[LayerChoice]) -> None:
    roles = {choice.role for choice in ground}
    if not roles:
        raise StudyError(
            tr("There is no layer to make blocks from."),
            tr("Choose at least one layer of buildings, of roads, or of ready-made blocks."),
        )
    if len(roles) > 1 and roles != {Role.NETWORK, Role.BLOCKS}:
        raise StudyError(
            tr("{layers} are of kinds that one study cannot mix.", layers=names_of(ground)),
            tr("Use either roads and plain blocks, or blocks with classes, or series of numbers."),
        )
    for choice in ground:
        if choice.role is Role.LABELLED and not choice.class_field:
            raise StudyError(
                tr("No class field is chosen for the layer “{layer}”.", layer=choice.name),
                tr("Choose the field that holds each block's class."),
            )
        if choice.role is Role.PARCELS and not choice.start_field:
            raise StudyError(
                tr("No field gives the years of construction of “{layer}”.", layer=choice.name),
                tr("Click its cell in the Date column."),
            )
        dated = choice.date is not None or choice.start_field
        if choice.role is Role.SERIES and not (choice.value_field and dated):
            raise StudyError(
                tr(
                    "The values of the layer “{layer}” have no field or no date.", layer=choice.name
                ),
                tr("Choose a field for each date, or one field of values and one of dates."),
            )
