"""Proposes how to use some layers, such that together they make one study."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ...common.arrays import Ints
from ...common.i18n import tr
from ...formats.year_names import FIRST_YEAR, sure_year, this_year, years_by_part
from ..choices import Role
from ..layer_config import WAYS, LayerConfig
from . import fields as find
from . import vocabulary as usual
from .layer_profile import GeometryKind, LayerProfile
from .roles import judge
from .vocabulary import fields_like, words

TOPOGRAPHIC = (Role.NETWORK, Role.WATER, Role.BUILDINGS, Role.BLOCKS)
_MAX_DATES = 8
_EARLY_SHARE = 0.15
_MIN_DATED_WAYS = 0.05
"""Fewer dates than this are those of a few landmarks, and not of how the streets grew."""


def propose(profiles: Sequence[LayerProfile]) -> dict[str, LayerConfig]:
    """Give each layer a use, by layer id."""
    uses = _guess_each(profiles)
    uses.update(_prefer_editions(profiles, uses))
    uses.update(_drop_shared_years(profiles, uses))
    kept = _choose_way_in(profiles, uses)
    own = [use for key, use in uses.items() if key in kept]
    if not _tell_time(own) and (series := _find_series(profiles)):
        return dict.fromkeys(uses, LayerConfig()) | series
    areas = [profile for profile in profiles if uses[profile.layer_id].role is Role.AREA]
    area = min(areas, key=_area_rank, default=None)
    several_dates = len(_own_dates(own)) > 1

    def settled(key: str, use: LayerConfig) -> LayerConfig:
        if use.role and key not in kept:
            return use if area and key == area.layer_id else LayerConfig()
        if use.role is Role.LABELLED and several_dates and not use.dates:
            return LayerConfig()
        if use.dates and not several_dates and any(each.start_field for each in own):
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
    named = find.named_start(profile)
    start = find.start_field(profile) if role in (Role.BUILDINGS, Role.PARCELS) else named
    remark = ""
    if role in WAYS and len(profile.sample.dated(start)) < _MIN_DATED_WAYS * profile.sample.size:
        start = named = ""
    if start != named and profile.shape is not GeometryKind.RASTER:
        remark = tr(
            "Check that “{field}” of “{layer}” is the year of construction: it holds years.",
            field=start,
            layer=profile.name,
        )
    if role is Role.PARCELS:
        uses = tuple(filter(None, [find.parcel_use_field(profile)]))
        return LayerConfig(role, start_field=start, fields=uses, remark=remark)
    use = LayerConfig(role, start_field=start, remark=remark)
    use = use if start else _dated_by_name(profile, role)
    return replace(
        use,
        end_field="" if use.dates else find.end_field(profile, start),
        kind_field=find.kind_field(profile) if role is Role.BUILDINGS else "",
    )


def propose_dates(
    profiles: Sequence[LayerProfile], uses: Mapping[str, LayerConfig]
) -> tuple[int, ...]:
    """Give the layers' own dates or, with too few, round years over the life of dated features."""
    own = _own_dates(uses.values())
    if len(own) > 1:
        return own
    dated = [(each, uses[each.layer_id]) for each in profiles if uses[each.layer_id].start_field]
    dated = [(profile, use) for profile, use in dated if use.role not in WAYS] or dated
    roles = {use.role for _, use in dated}
    if not dated or Role.SERIES in roles:
        return () if dated else own
    known = [(each, use) for each, use in dated if use.start_field in each.sample.years]
    starts = np.concatenate([np.zeros(0), *(find.start_years(each, use) for each, use in known)])
    years = np.sort(starts[~np.isnan(starts)]).astype(np.int64)
    # Registers give a medieval year, such as 1005, to what is merely old.
    recent = years[(years >= FIRST_YEAR) & (years <= this_year())]
    years = years[years <= this_year()].clip(recent[0] if len(recent) else 0)
    return _round_years(years, Role.PARCELS in roles) or own


def _guess_each(profiles: Sequence[LayerProfile]) -> dict[str, LayerConfig]:
    """Go by shapes alone only where surer layers of that role hold much less, as railways do."""
    verdicts, uses = [judge(profile, profiles) for profile in profiles], {}
    sizes = [profile.sample.size * profile.sample.weight for profile in profiles]
    for profile, verdict, size in zip(profiles, verdicts, sizes):
        surer = [n for n, v in zip(sizes, verdicts) if v.role is verdict.role and not v.by_shapes]
        role = None if verdict.by_shapes and surer and size <= 2 * sum(surer) else verdict.role
        use = replace(guess_use(profile, role), also=verdict.also)
        uses[profile.layer_id] = use if role else LayerConfig(remark=tr(verdict.remark))
    return uses


def _area_rank(profile: LayerProfile) -> tuple[bool, bool, int]:
    name = words(profile.name)
    return not usual.STUDY_AREA.search(name), not usual.TERRITORY.search(name), profile.sample.size


def _guess_labelled(profile: LayerProfile) -> LayerConfig:
    fields = (
        find.class_fields(profile)
        or find.classes_by_content(profile)
        or fields_like(profile.fields, usual.VAGUE_CLASS_FIELDS)
    )
    # CODE_06 says what the layer holds more surely than its name does.
    if (columns := _by_columns(profile, Role.LABELLED, fields)).dates:
        return columns
    if profile.shape is GeometryKind.RASTER and len(fields) > 1:
        years = next(iter(years_by_part(profile.name)), ())
        dates = years if len(years) == len(fields) else ()
        return LayerConfig(Role.LABELLED, dates, fields=tuple(fields))
    named = _dated_by_name(profile, Role.LABELLED)
    return replace(named, dates=find.edition(profile) or named.dates, fields=tuple(fields[:1]))


def _guess_series(profile: LayerProfile) -> LayerConfig:
    columns = _by_columns(profile, Role.SERIES, profile.numbers)
    if len(columns.dates) > 1:
        return columns
    year = find.dated_field(profile, usual.YEAR_FIELDS)
    values = tuple(name for name in _amounts(profile) if name != year)[:1]
    key = profile.sample.key_field if values else ""
    use = LayerConfig(Role.SERIES, start_field=year, fields=values, key_field=key)
    return use if year else replace(_dated_by_name(profile, Role.SERIES), fields=values)


def _amounts(profile: LayerProfile) -> list[str]:
    """List the numeric fields that neither name a place nor measure its shape."""
    labels = fields_like(
        profile.fields, (*usual.KEY_FIELDS, *usual.ROW_NUMBERS, *usual.MEASUREMENTS)
    )
    return [name for name in profile.numbers if name not in labels]


def _by_columns(profile: LayerProfile, role: Role, fields: Iterable[str]) -> LayerConfig:
    run, remark = find.columns_by_date(fields), ""
    if not all(map(sure_year, run.values())):
        remark = tr("Check the dates of “{layer}”: its fields give two digits.", layer=profile.name)
    return LayerConfig(role, tuple(run), fields=tuple(run.values()), remark=remark)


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
    editions: dict[str, LayerConfig] = {}
    for role in TOPOGRAPHIC:
        layers = [profile for profile in profiles if uses[profile.layer_id].role is role]
        named = {profile.layer_id: _dated_by_name(profile, role) for profile in layers}
        if len(_own_dates(named.values())) > 1:
            editions |= {
                key: replace(use, also=uses[key].also, kind_field=uses[key].kind_field)
                for key, use in named.items()
                if use.dates
            }
    return editions


def _drop_shared_years(
    profiles: Sequence[LayerProfile], uses: Mapping[str, LayerConfig]
) -> dict[str, LayerConfig]:
    """Among names that differ only by their digits, a year that all have is the release's."""
    runs: dict[str, dict[str, set[int]]] = {}
    for profile in profiles:
        years = {year for part in years_by_part(profile.name) for year in part}
        if len(uses[profile.layer_id].dates) == 1 and uses[profile.layer_id].dates[0] in years:
            runs.setdefault(find.stem(profile.name), {})[profile.layer_id] = years
    dated = {}
    for run in (run for run in runs.values() if len(run) > 1):
        shared = set.intersection(*run.values())
        for key, years in run.items():
            if len(own := years - shared or years) == 1 < len(years) and uses[key].remark:
                dated[key] = replace(uses[key], dates=tuple(own), remark="")
    return dated


def _choose_way_in(profiles: Sequence[LayerProfile], uses: Mapping[str, LayerConfig]) -> list[str]:
    """Pick the layers of topography, of classes or of parcels, whichever come nearer to a study."""
    rasters = {profile.layer_id for profile in profiles if profile.shape is GeometryKind.RASTER}
    roles = {use.role for use in uses.values()}
    bounds = Role.NETWORK if Role.NETWORK in roles else Role.BLOCKS

    def having(*wanted: Role, raster: bool = False) -> list[str]:
        return [k for k, use in uses.items() if use.role in wanted and (k in rasters) == raster]

    def promise(way: list[str]) -> tuple[bool, bool, bool]:
        own = [uses[key] for key in way]
        # A few dated streets tell no story by themselves.
        dated = _tell_time([use for use in own if use.dates or use.role not in WAYS])
        whole = any(use.role in (bounds, Role.LABELLED) for use in own)
        return dated and whole, dated, bool(own)

    ways = (
        having(bounds, Role.WATER, Role.BUILDINGS),
        having(Role.LABELLED),
        having(Role.LABELLED, raster=True),
        having(Role.PARCELS),
        having(Role.PARCELS, raster=True),
    )
    return max(ways, key=promise)


def _tell_time(uses: Sequence[LayerConfig]) -> bool:
    return len(_own_dates(uses)) > 1 or any(use.start_field for use in uses)


def _find_series(profiles: Sequence[LayerProfile]) -> dict[str, LayerConfig]:
    """Find the first layer that carries a series, or else layers of one number, a year each."""
    runs: dict[tuple, list[tuple[LayerProfile, LayerConfig]]] = {}
    for profile in profiles:
        if profile.shape in (GeometryKind.LINES, GeometryKind.POLYGONS):
            use = _guess_series(profile)
            if len(use.dates) > 1 or use.key_field:
                return {profile.layer_id: use}
            if use.dates and use.fields:
                runs.setdefault((profile.shape, find.stem(use.fields[0])), []).append(
                    (profile, use)
                )
    run = max(runs.values(), key=len, default=[])
    if len(_own_dates(use for _, use in run)) < 2:
        return {}
    keys = (name for name in run[0][0].sample.names if all(name in p.sample.names for p, _ in run))
    key = next(iter(fields_like(list(keys), usual.KEY_FIELDS)), "")
    return {profile.layer_id: replace(use, key_field=key) for profile, use in run}


def _own_dates(uses: Iterable[LayerConfig]) -> tuple[int, ...]:
    return tuple(sorted({date for use in uses if use.role for date in use.dates}))


def _round_years(years: Ints, from_before: bool) -> tuple[int, ...]:
    """Step evenly to the latest year, from when the town had its first few features or before."""
    if not len(years):
        return ()
    first, last = int(years[int(_EARLY_SHARE * len(years))]) - from_before, int(years[-1])
    for step in (1, 2, 5, 10, 20, 25, 50, 100):
        dates = [*range(first // step * step, last - step // 2, step), last]
        if len(dates) <= _MAX_DATES:
            break
    return tuple(dates) if len(dates) > 1 else ()
