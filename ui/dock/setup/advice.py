"""What stops a run, and what is worth a look before one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.inputs.choices import Role
from ....core.inputs.layer_config import LayerConfig
from ....core.inputs.proposal.guess import TOPOGRAPHIC
from ....core.inputs.proposal.layer_profile import LayerProfile

Rows = Sequence[tuple[LayerProfile, LayerConfig]]
"""The layers in use."""


def check_rows(rows: Rows) -> None:
    """Refuse a table that is not filled in, in terms of its own columns."""
    for profile, use in rows:
        name = profile.name
        named = (use.start_field, use.end_field, use.key_field, *use.fields)
        for field in filter(None, named):
            if field not in profile.fields:
                raise StudyError(
                    tr("The layer “{layer}” has no field “{field}”.", layer=name, field=field),
                    tr("Choose one of its fields."),
                )
        needs_years = use.role is Role.LABELLED or len(use.fields) > 1
        if needs_years and not (use.dates or use.start_field):
            raise StudyError(
                tr("“{layer}” has no date.", layer=name), tr("Click its cell in the Date column.")
            )
    if any(use.role in TOPOGRAPHIC for _, use in rows) and not any(
        use.dates or use.start_field or use.end_field for _, use in rows
    ):
        raise StudyError(
            tr("No layer has a date, so nothing can change."),
            tr("In the Date column, give layers their years, or a field that dates each feature."),
        )


def cautions(rows: Rows, dates: Sequence[int], numeric: bool) -> Iterator[str]:
    """List what may not be what the user means, the most serious first."""
    roles = {use.role for _, use in rows}
    for profile, use in rows:
        if use.remark:
            yield use.remark
        if dates and use.dates and not set(use.dates) & set(dates):
            yield tr("“{layer}” is left out: its year is not among the dates.", layer=profile.name)
    surveyed = {date for _, use in rows if use.role is Role.NETWORK for date in use.dates}
    if surveyed and (lacking := [str(date) for date in dates if date not in surveyed]):
        yield tr("No roads or railways are dated {dates}.", dates=", ".join(lacking))
    if not numeric and not roles & {Role.BUILDINGS, Role.LABELLED}:
        yield tr("Without buildings, classes say little: compare a measure such as block area.")
