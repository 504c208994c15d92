"""What stops a run, what is worth a look before one, and what the sampled rows foretell."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from ...common.errors import StudyError
from ...common.i18n import number, percent, tr
from ..building_fields import RECORD_FIELDS, building_fields, declared
from ..choices import Role
from ..layer_config import LayerConfig, layer_choices
from .fields import dated_field, start_years
from .guess import TOPOGRAPHIC
from .layer_profile import GeometryKind, LayerProfile
from .roles import judge

Rows = Sequence[tuple[LayerProfile, LayerConfig]]
"""The layers in use."""


@dataclass(frozen=True)
class Caution:
    text: str
    action: str = ""
    """The words on the button that mends it, if one can."""
    edits: Mapping[str, LayerConfig] = field(default_factory=dict)
    """What that button makes of some layers, by id."""


def check_rows(rows: Rows) -> None:
    """Refuse a table that is not filled in, in terms of its own columns."""
    for profile, use in rows:
        name = profile.name
        named = (use.start_field, use.end_field, use.key_field, use.kind_field, *use.fields)
        for own in filter(None, named):
            if own not in profile.fields:
                raise StudyError(
                    tr("The layer “{layer}” has no field “{field}”.", layer=name, field=own),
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


def cautions(rows: Rows, dates: Sequence[int]) -> Iterator[Caution]:
    """List what may not be what the user means, the most serious first."""
    yield from _implausible_counts(rows, dates)
    for profile, use in rows:
        if use.remark:
            yield Caution(use.remark)
        if dates and use.dates and not set(use.dates) & set(dates):
            yield Caution(
                tr("“{layer}” is left out: its year is not among the dates.", layer=profile.name)
            )
        is_surveyed = any(o.role is use.role and set(dates[-1:]) & set(o.dates) for _, o in rows)
        is_built = use.role in (Role.BUILDINGS, Role.PARCELS)
        if dates and is_built and use.start_field and not is_surveyed:
            yield from _beyond_the_data(profile, use, dates[-1])
    surveyed = {date for _, use in rows if use.role is Role.NETWORK for date in use.dates}
    if surveyed and (lacking := [str(date) for date in dates if date not in surveyed]):
        yield Caution(tr("No roads or railways are dated {dates}.", dates=", ".join(lacking)))


def describe_counts(rows: Rows, dates: Sequence[int]) -> str:
    """Say how many buildings, or built parcels, the dated layers hold at each date."""
    counted = _counted(rows)
    counted = [(p, use) for p, use in counted if use.dates or use.start_field] or counted
    if not (counted and dates):
        return ""
    exact = all(profile.sample.weight == 1 for profile, _ in counted)
    counts = ", ".join(
        tr("{count} in {date}", count=("" if exact else "≈") + number(count), date=date)
        for date, count in zip(dates, _standing(counted, dates))
    )
    if counted[0][1].role is Role.PARCELS:
        return tr("Built parcels: {counts}.", counts=counts)
    undated = sum(p.sample.weight * np.isnan(start_years(p, use)).sum() for p, use in counted)
    if undated:
        return tr("Buildings: {counts}, and {n} with no date.", counts=counts, n=number(undated))
    return tr("Buildings: {counts}.", counts=counts)


def describe_kinds(rows: Rows) -> str:
    """Say what will tell houses from flats and businesses, and for what share of the built area."""
    told = high = total = 0.0
    for profile, use in _counted(rows):
        if use.role is Role.BUILDINGS:
            choice, sample = layer_choices(use, profile.name, "")[0], profile.sample
            wanted = set(building_fields(profile.fields, choice)) & set(sample.columns)
            columns = {
                name: list(sample.columns[name]) for name in profile.fields if name in wanted
            }
            if use.kind_field and use.kind_field not in wanted:
                return ""
            found, areas = declared(columns, choice, sample.areas), sample.areas * sample.weight
            told += areas[~np.isnan(found.uses)].sum()
            high += areas[np.isnan(found.uses) & (found.heights > 0)].sum()
            total += areas.sum()
    texts = (
        (told, tr("from the data for {share}", share=percent(told / (total or 1)))),
        (high, tr("from shape and height for {share}", share=percent(high / (total or 1)))),
        (
            total - told - high,
            tr("from shape alone for {share}", share=percent(1 - (told + high) / (total or 1))),
        ),
    )
    sources = ", ".join(text for area, text in texts if area > 0.005 * total)
    return tr("Kinds of building: {sources} of the built area.", sources=sources) if total else ""


def why_unused(profile: LayerProfile, others: Sequence[LayerProfile]) -> str:
    """Say why a layer is not proposed."""
    verdict = judge(profile, others)
    if verdict.remark:
        return tr(verdict.remark)
    if profile.shape is GeometryKind.OTHER:
        return tr("It holds no lines, polygons or cells that can be read.")
    if verdict.role is Role.AREA:
        return tr("It could be the study area, but shows no change by itself.")
    if verdict.role:
        return tr("Other layers come nearer to a study.")
    return {
        GeometryKind.RASTER: tr("Its cells are colours or measures, not classes or years."),
        GeometryKind.LINES: tr("Its lines do not look like streets, railways or rivers."),
        GeometryKind.POLYGONS: tr(
            "Its polygons do not look like buildings, and have no class or number with a year."
        ),
    }[profile.shape]


def _counted(rows: Rows) -> Rows:
    return [
        (profile, use)
        for profile, use in rows
        if use.role in (Role.BUILDINGS, Role.PARCELS) and profile.sample.size
        if {use.start_field, use.end_field} <= {"", *profile.sample.years}
    ]


def _standing(counted: Rows, dates: Sequence[int]) -> list[float]:
    counts = np.zeros(len(dates))
    for profile, use in counted:
        sample, when, starts = profile.sample, np.array(dates)[:, None], start_years(profile, use)
        ends = sample.years.get(use.end_field, np.zeros(sample.size))
        gone = (ends > 0) & ~(starts > ends) & (ends <= when)
        there = np.count_nonzero((starts <= when) & ~gone, axis=1)
        counts += sample.weight * there * np.isin(dates, use.dates or dates)
    return list(counts.tolist())


def _implausible_counts(rows: Rows, dates: Sequence[int]) -> Iterator[Caution]:
    counted = _counted(rows)
    if not (counted and dates):
        return
    counts = _standing(counted, dates)
    for profile, use in counted:
        lasting = replace(use, end_field="")
        if 2 * _standing([(profile, use)], dates)[-1] < _standing([(profile, lasting)], dates)[-1]:
            text = tr(
                "Most of “{layer}” would be gone by {date}: “{field}” is probably no date of "
                "demolition.",
                layer=profile.name,
                date=dates[-1],
                field=use.end_field,
            )
            yield Caution(text, tr("Drop the end field"), {profile.layer_id: lasting})
            return
    # Surveys may reach unequally far beyond a study area.
    is_clipped = any(use.role is Role.AREA for _, use in rows)
    if counts[-1] and 2 * counts[-1] < max(counts) and not is_clipped:
        yield Caution(tr("The town would lose most of its buildings: check the layers’ dates."))
    elif len(set(counts)) == 1 and all(use.start_field for _, use in counted):
        yield Caution(
            tr(
                "“{field}” dates nothing between {first} and {last}: check it, and the dates.",
                field=counted[0][1].start_field,
                first=dates[0],
                last=dates[-1],
            )
        )


def _beyond_the_data(profile: LayerProfile, use: LayerConfig, last: int) -> Iterator[Caution]:
    """A building with no year of construction may still be dated by its record."""
    record = dated_field(profile, RECORD_FIELDS) if use.role is Role.BUILDINGS else ""
    years = np.append(profile.sample.dated(use.start_field), profile.sample.dated(record))
    if len(years) and years.max() < last:
        yield Caution(
            tr(
                "“{layer}” knows of nothing built after {year}, so {date} may be incomplete.",
                layer=profile.name,
                year=years.max(),
                date=last,
            )
        )
