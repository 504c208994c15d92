"""Which of a layer's fields date it, class it, or tell what its buildings are for."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

import numpy as np

from ...classes.codes import code_order
from ...classes.nomenclature import preset_of
from ...common.arrays import Floats
from ...formats.year_names import short_years, sure_year, years_by_part
from ..building_fields import RECORD_FIELDS, use_fields, use_of_value
from ..choices import LayerChoice, Role
from ..dating import dates_by_record
from ..layer_config import LayerConfig
from . import vocabulary as usual
from .layer_profile import GeometryKind, LayerProfile
from .vocabulary import fields_like, words

_BUILDING_WORKS = 10
"""In years: an end that comes sooner after the start is that of the works."""


def named_start(profile: LayerProfile) -> str:
    return dated_field(profile, usual.START_FIELDS)


def start_field(profile: LayerProfile) -> str:
    """Find the field of years built, by its name or else by its values."""
    others = fields_like(profile.fields, (*usual.OTHER_DATES, *RECORD_FIELDS, *usual.END_FIELDS))
    others += fields_like(profile.fields, usual.YEAR_FIELDS) if profile.sample.key_field else []
    likely = (name for name in profile.sample.like_years_built if name not in others)
    return named_start(profile) or next(likely, "")


def end_field(profile: LayerProfile, start: str) -> str:
    """Find the field of demolitions. One that nearly follows the start dates the works' end."""
    end = dated_field(profile, usual.END_FIELDS)
    if not (start and end):
        return end
    starts, ends = profile.sample.years[start], profile.sample.years[end]
    lives = (ends - starts)[(starts > 0) & (ends > 0)]
    return "" if len(lives) and 0 <= np.median(lives) < _BUILDING_WORKS else end


def dated_field(profile: LayerProfile, patterns: Sequence[str]) -> str:
    """Find a field that is named for dates and has some."""
    fields = fields_like(profile.fields, patterns)
    return next((name for name in fields if len(profile.sample.dated(name))), "")


def edition(profile: LayerProfile) -> tuple[int, ...]:
    """Give the one year that a field such as `millesime` has in every row, if there is one."""
    years = set(profile.sample.dated(dated_field(profile, usual.YEAR_FIELDS)).tolist())
    return tuple(years) if len(years) == 1 else ()


def class_fields(profile: LayerProfile) -> list[str]:
    """List the fields that are named for classes, first those with the codes of a nomenclature.

    One called `code` or `type` counts only in a layer named for land use.
    """
    if profile.shape is GeometryKind.RASTER:
        return list(profile.sample.categories or profile.fields)
    vague = usual.VAGUE_CLASS_FIELDS if usual.LAND_USE.search(words(profile.name)) else ()
    named = fields_like(profile.fields, (*usual.CLASS_FIELDS, *vague))
    return sorted(named, key=lambda name: not _has_known_codes(profile, name))


def classes_by_content(profile: LayerProfile) -> list[str]:
    """List the fields that have known codes or, in a dated map, a few values that repeat."""
    sample = profile.sample
    numbering = fields_like(profile.fields, (*usual.ROW_NUMBERS, *usual.MEASUREMENTS, "id"))
    fields = [
        name
        for name, counts in sample.categories.items()
        if len(counts) > 1 and name not in (*numbering, *sample.years)
    ]
    if coded := [name for name in fields if _has_known_codes(profile, name)]:
        return coded
    amounts = [n for n in profile.numbers if usual.AMOUNTS.search(words(f"{profile.name} {n}"))]
    fields = [name for name in fields if name not in (*sample.names, *amounts)]
    dated = years_by_part(profile.name) or edition(profile) or len(columns_by_date(fields)) > 1
    return fields if dated else []


def stem(name: str) -> str:
    """Give a name without its digits."""
    return "".join(filter(str.isalpha, words(name)))


def columns_by_date(fields: Iterable[str]) -> dict[int, str]:
    """Find the longest run of fields that differ only by a year, such as `pop_1990`, `pop_1999`."""
    runs: dict[str, list[str]] = {}
    for name in fields:
        runs.setdefault(stem(name), []).append(name)

    def dated(names: list[str]) -> dict[int, str]:
        sure = {year: name for name in reversed(names) if (year := sure_year(name))}
        return max(sure, dict(zip(short_years(names), names)), key=len)

    return dict(sorted(max(map(dated, runs.values()), key=len, default={}).items()))


def kind_field(profile: LayerProfile) -> str:
    """Find a field whose values are uses of buildings, where none has a usual name."""
    if use_fields(profile.fields, LayerChoice(Role.BUILDINGS, "")):
        return ""
    told = {name: _told(profile, name) for name in profile.sample.categories}
    best = max(told, key=told.__getitem__, default="")
    return best if told.get(best, 0) > profile.sample.size / 4 else ""


def parcel_use_field(profile: LayerProfile) -> str:
    """Find the field of a parcel's use, among those that have few values."""
    fields = [name for name, counts in profile.sample.categories.items() if len(counts) > 1]
    telling = (name for name in fields if _told(profile, name) > profile.sample.size / 4)
    return next(iter([*fields_like(fields, usual.USE_FIELDS), *telling]), "")


def _told(profile: LayerProfile, name: str) -> int:
    counts = profile.sample.categories[name]
    return sum(count for value, count in counts.items() if not np.isnan(use_of_value(value)))


def _has_known_codes(profile: LayerProfile, name: str) -> bool:
    codes = sorted(profile.sample.categories.get(name, ()), key=code_order)
    return bool(codes) and preset_of(codes) is not None


def start_years(profile: LayerProfile, use: LayerConfig) -> Floats:
    """Give each sampled row's first year, or NaN. A building may be dated by its record."""

    def years(name: str) -> Floats:
        return np.where(profile.sample.years[name] > 0, profile.sample.years[name], np.nan)

    if not use.start_field:
        return np.zeros(profile.sample.size)
    built, record = years(use.start_field), dated_field(profile, RECORD_FIELDS)
    if record and use.role is Role.BUILDINGS:
        return np.fmin(built, dates_by_record(built, years(record)))
    return built
