"""Proposes how to use some layers, from their names, geometry, fields and first rows."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ...common.i18n import tr
from ...formats.year_names import SUBLAYER_MARK, sure_year, years_by_part
from ..choices import Role
from ..layer_config import LayerConfig
from . import vocabulary as usual
from .layer_profile import GeometryKind, LayerProfile
from .vocabulary import fields_like, words

TOPOGRAPHIC = (Role.NETWORK, Role.WATER, Role.BUILDINGS, Role.BLOCKS)
_MAX_DATES = 8
_EARLY_SHARE = 0.15


def propose(profiles: Sequence[LayerProfile]) -> dict[str, LayerConfig]:
    """Give each layer a use, by layer id, such that together they make one study."""
    uses = {profile.layer_id: _guess_alone(profile) for profile in profiles}
    uses.update(_prefer_editions(profiles, uses))
    kept = _choose_way_in(list(uses.values()))
    own = [use for use in uses.values() if use.role in kept]
    if not _tell_time(own) and (series := _find_series(profiles)):
        return dict.fromkeys(uses, LayerConfig()) | series
    areas = [profile for profile in profiles if uses[profile.layer_id].role is Role.AREA]
    area = min(areas, key=_area_rank, default=None)
    several_dates = len(_own_dates(own)) > 1

    def settled(key: str, use: LayerConfig) -> LayerConfig:
        if use.role not in (*kept, None):
            return use if area and key == area.layer_id else LayerConfig()
        if use.role is Role.LABELLED and several_dates and not use.dates:
            return LayerConfig()
        if use.role and not several_dates and any(each.start_field for each in own):
            # Beside dated features, a lone year in a name is only the edition of the database.
            return replace(use, dates=(), remark="")
        return use

    return {key: settled(key, use) for key, use in uses.items()}


def guess_use(profile: LayerProfile, role: Role | None) -> LayerConfig:
    """Find the date and the fields that a layer would have in a role."""
    if role in (None, Role.AREA):
        return LayerConfig(role)
    if role is Role.SERIES:
        return _guess_series(profile)
    if role is Role.LABELLED:
        return _guess_labelled(profile)
    start = _dated_field(profile, usual.START_FIELDS)
    end = _dated_field(profile, usual.END_FIELDS)
    if start:
        return LayerConfig(role, start_field=start, end_field=end)
    named = _dated_by_name(profile, role)
    return named if named.dates else replace(named, end_field=end)


def propose_dates(
    profiles: Sequence[LayerProfile], uses: Mapping[str, LayerConfig]
) -> tuple[int, ...]:
    """Give the layers' own dates or, with too few, round years over the life of dated features."""
    own = _own_dates(uses.values())
    if len(own) > 1:
        return own
    years: list[int] = []
    for profile in profiles:
        use = uses[profile.layer_id]
        if use.role is Role.SERIES and use.start_field:
            return ()
        years += profile.sample.years.get(use.start_field, ())
    return _round_years(sorted(years)) or own


def _guess_alone(profile: LayerProfile) -> LayerConfig:
    if profile.shape is GeometryKind.POLYGONS and _shows_changes(profile):
        return LayerConfig(remark=tr("It holds only the ground that changed, not a whole map."))
    return guess_use(profile, _guess_role(profile))


def _shows_changes(profile: LayerProfile) -> bool:
    named = usual.CHANGES.search(words(profile.name.rpartition(SUBLAYER_MARK)[2]))
    return bool(
        fields_like(profile.fields, usual.CHANGE_FIELDS)
        or (named and fields_like(profile.fields, usual.CORINE_FIELDS))
    )


def _guess_role(profile: LayerProfile) -> Role | None:
    """Ask the sublayer's name, then the file's, then the fields."""
    names = [words(part) for part in reversed(profile.name.split(SUBLAYER_MARK))]
    if usual.OTHER_THEMES.search(names[0]):
        return None
    named = (role for name in names if (role := _role_by_name(profile, name)))
    return next(named, None) or _role_by_content(profile, names[0])


def _role_by_name(profile: LayerProfile, name: str) -> Role | None:
    if profile.shape is GeometryKind.LINES:
        if usual.NETWORKS.search(name):
            return Role.NETWORK
        return Role.WATER if usual.WATER.search(name) else None
    if profile.shape is not GeometryKind.POLYGONS:
        return None
    if usual.BLOCKS.search(name) or usual.PARCELS.search(name):
        return Role.LABELLED if _class_fields(profile) else Role.BLOCKS
    for pattern, role in (
        (usual.BUILDINGS, Role.BUILDINGS),
        (usual.WATER, Role.WATER),
        (usual.STUDY_AREA, Role.AREA),
    ):
        if pattern.search(name):
            return role
    return None


def _role_by_content(profile: LayerProfile, name: str) -> Role | None:
    if profile.shape is GeometryKind.LINES:
        if fields_like(profile.fields, usual.NETWORK_FIELDS):
            return Role.NETWORK
        if fields_like(profile.fields, usual.WATER_FIELDS):
            return Role.WATER
        return Role.NETWORK if sure_year(name) and not usual.TERRITORY.search(name) else None
    if profile.shape is not GeometryKind.POLYGONS:
        return None
    if _class_fields(profile):
        return Role.LABELLED
    if _dated_field(profile, usual.START_FIELDS) and not profile.sample.few_rows:
        return Role.BUILDINGS
    if profile.sample.few_rows and not usual.NETWORKS.search(name):
        return Role.AREA
    return Role.BUILDINGS if fields_like(profile.fields, usual.BUILDING_FIELDS) else None


def _area_rank(profile: LayerProfile) -> tuple[bool, bool]:
    name = words(profile.name)
    return not usual.STUDY_AREA.search(name), not usual.TERRITORY.search(name)


def _class_fields(profile: LayerProfile) -> list[str]:
    """A field called `code` or `type` holds classes only in a layer named for land use."""
    vague = usual.VAGUE_CLASS_FIELDS if usual.LAND_USE.search(words(profile.name)) else ()
    return fields_like(profile.fields, (*usual.CLASS_FIELDS, *vague))


def _guess_labelled(profile: LayerProfile) -> LayerConfig:
    fields = _class_fields(profile) or fields_like(profile.fields, usual.VAGUE_CLASS_FIELDS)
    columns = _columns_by_date(Role.LABELLED, fields)
    # CODE_06 says what the layer holds more surely than its name does.
    if columns.dates:
        return columns
    return replace(_dated_by_name(profile, Role.LABELLED), fields=tuple(fields[:1]))


def _guess_series(profile: LayerProfile) -> LayerConfig:
    columns = _columns_by_date(Role.SERIES, profile.numbers)
    if len(columns.dates) > 1:
        return columns
    year = _dated_field(profile, usual.YEAR_FIELDS)
    labels = year, *fields_like(profile.fields, (*usual.KEY_FIELDS, *usual.ROW_NUMBERS))
    values = tuple(name for name in profile.numbers if name not in labels)[:1]
    key = profile.sample.key_field if values else ""
    return LayerConfig(Role.SERIES, start_field=year, fields=values, key_field=key)


def _columns_by_date(role: Role, fields: Iterable[str]) -> LayerConfig:
    """Find the longest run of fields that differ only by a year, such as `pop_1990`, `pop_1999`."""
    runs: dict[str, dict[int, str]] = {}
    for field in fields:
        if year := sure_year(field):
            stem = "".join(letter for letter in words(field) if letter.isalpha())
            runs.setdefault(stem, {}).setdefault(year, field)
    run = max(runs.values(), key=len, default={})
    return LayerConfig(role, tuple(sorted(run)), fields=tuple(run[year] for year in sorted(run)))


def _dated_by_name(profile: LayerProfile, role: Role) -> LayerConfig:
    parts = years_by_part(profile.name) or years_by_part(profile.group)
    years = list(dict.fromkeys(year for part in parts for year in part))
    remark = ""
    if len(years) > 1:
        remark = tr(
            "Check the date of “{layer}”: its name holds {years}.",
            layer=profile.name,
            years=", ".join(map(str, years)),
        )
    return LayerConfig(role, tuple(years[:1]), remark=remark)


def _prefer_editions(
    profiles: Sequence[LayerProfile], uses: Mapping[str, LayerConfig]
) -> dict[str, LayerConfig]:
    """Date layers by name where one theme comes in several years: they show what has gone, too."""
    editions = {}
    for role in TOPOGRAPHIC:
        layers = [profile for profile in profiles if uses[profile.layer_id].role is role]
        named = {profile.layer_id: _dated_by_name(profile, role) for profile in layers}
        if len(_own_dates(named.values())) > 1:
            editions.update({key: use for key, use in named.items() if use.dates})
    return editions


def _choose_way_in(uses: Sequence[LayerConfig]) -> tuple[Role, ...]:
    """Pick the roles of topography or of classed blocks, whichever comes nearer to a study."""
    roles = {use.role for use in uses}
    bounds = Role.NETWORK if Role.NETWORK in roles else Role.BLOCKS

    def promise(way: tuple[Role, ...]) -> tuple[bool, bool, bool]:
        own = [use for use in uses if use.role in way]
        return _tell_time(own) and way[0] in roles, _tell_time(own), bool(own)

    return max([(bounds, Role.WATER, Role.BUILDINGS), (Role.LABELLED,)], key=promise)


def _tell_time(uses: Sequence[LayerConfig]) -> bool:
    return len(_own_dates(uses)) > 1 or any(use.start_field for use in uses)


def _find_series(profiles: Sequence[LayerProfile]) -> dict[str, LayerConfig]:
    """Find the first layer of polygons or lines that carries a series."""
    for profile in profiles:
        use = _guess_series(profile)
        if profile.shape is not GeometryKind.OTHER and (len(use.dates) > 1 or use.key_field):
            return {profile.layer_id: use}
    return {}


def _own_dates(uses: Iterable[LayerConfig]) -> tuple[int, ...]:
    return tuple(sorted({date for use in uses if use.role for date in use.dates}))


def _dated_field(profile: LayerProfile, patterns: Sequence[str]) -> str:
    """Find a field that is named for dates and has some."""
    fields = fields_like(profile.fields, patterns)
    return next((name for name in fields if profile.sample.years.get(name)), "")


def _round_years(years: Sequence[int]) -> tuple[int, ...]:
    """Step evenly to the latest year, from when the town had its first few features."""
    if not years:
        return ()
    first, last = years[int(_EARLY_SHARE * len(years))], years[-1]
    last = min(last, datetime.date.today().year)
    for step in (1, 2, 5, 10, 20, 25, 50, 100):
        dates = [*range(first // step * step, last - step // 2, step), last]
        if len(dates) <= _MAX_DATES:
            break
    return tuple(dates) if len(dates) > 1 else ()
