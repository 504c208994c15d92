"""Proposes how to use some layers, from their names, geometry, fields and first rows."""

from __future__ import annotations

import datetime
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from ..blocks.choices import Role
from ..blocks.uses import Use
from ..naming import SUBLAYER_MARK, sure_year, years_by_part
from ..words import tr
from . import vocabulary as usual
from .sketch import Shape, Sketch
from .vocabulary import fields_like, words

TOPOGRAPHIC = (Role.NETWORK, Role.WATER, Role.BUILDINGS, Role.BLOCKS)
_MOST_DATES = 8
_EARLY_SHARE = 0.15


def propose(sketches: Sequence[Sketch]) -> dict[str, Use]:
    """Give each layer a use, by layer id, such that together they make one study."""
    uses = {sketch.layer_id: _guess_alone(sketch) for sketch in sketches}
    uses.update(_prefer_editions(sketches, uses))
    kept = _choose_way_in(list(uses.values()))
    own = [use for use in uses.values() if use.role in kept]
    if not _tell_time(own) and (series := _find_series(sketches)):
        return dict.fromkeys(uses, Use()) | series
    areas = [sketch for sketch in sketches if uses[sketch.layer_id].role is Role.AREA]
    area = min(areas, key=_area_rank, default=None)
    several_dates = len(_own_dates(own)) > 1

    def settled(key: str, use: Use) -> Use:
        if use.role not in (*kept, None):
            return use if area and key == area.layer_id else Use()
        if use.role is Role.LABELLED and several_dates and not use.dates:
            return Use()
        if use.role and not several_dates and any(each.start_field for each in own):
            # Beside dated features, a lone year in a name is only the edition of the database.
            return replace(use, dates=(), remark="")
        return use

    return {key: settled(key, use) for key, use in uses.items()}


def guess_use(sketch: Sketch, role: Role | None) -> Use:
    """Find the date and the fields that a layer would have in a role."""
    if role in (None, Role.AREA):
        return Use(role)
    if role is Role.SERIES:
        return _guess_series(sketch)
    if role is Role.LABELLED:
        return _guess_labelled(sketch)
    start = _dated_field(sketch, usual.START_FIELDS)
    end = _dated_field(sketch, usual.END_FIELDS)
    if start:
        return Use(role, start_field=start, end_field=end)
    named = _dated_by_name(sketch, role)
    return named if named.dates else replace(named, end_field=end)


def propose_dates(sketches: Sequence[Sketch], uses: Mapping[str, Use]) -> tuple[int, ...]:
    """Give the layers' own dates or, with too few, round years over the life of dated features."""
    own = _own_dates(uses.values())
    if len(own) > 1:
        return own
    years: list[int] = []
    for sketch in sketches:
        use = uses[sketch.layer_id]
        if use.role is Role.SERIES and use.start_field:
            return ()
        years += sketch.glance.years.get(use.start_field, ())
    return _round_years(sorted(years)) or own


def _guess_alone(sketch: Sketch) -> Use:
    if sketch.shape is Shape.POLYGONS and _shows_changes(sketch):
        return Use(remark=tr("It holds only the ground that changed, not a whole map."))
    return guess_use(sketch, _guess_role(sketch))


def _shows_changes(sketch: Sketch) -> bool:
    named = usual.CHANGES.search(words(sketch.name.rpartition(SUBLAYER_MARK)[2]))
    return bool(
        fields_like(sketch.fields, usual.CHANGE_FIELDS)
        or (named and fields_like(sketch.fields, usual.CORINE_FIELDS))
    )


def _guess_role(sketch: Sketch) -> Role | None:
    """Ask the sublayer's name, then the file's, then the fields."""
    names = [words(part) for part in reversed(sketch.name.split(SUBLAYER_MARK))]
    if usual.OTHER_THEMES.search(names[0]):
        return None
    named = (role for name in names if (role := _role_by_name(sketch, name)))
    return next(named, None) or _role_by_content(sketch, names[0])


def _role_by_name(sketch: Sketch, name: str) -> Role | None:
    if sketch.shape is Shape.LINES:
        if usual.NETWORKS.search(name):
            return Role.NETWORK
        return Role.WATER if usual.WATER.search(name) else None
    if sketch.shape is not Shape.POLYGONS:
        return None
    if usual.BLOCKS.search(name) or usual.PARCELS.search(name):
        return Role.LABELLED if _class_fields(sketch) else Role.BLOCKS
    for pattern, role in (
        (usual.BUILDINGS, Role.BUILDINGS),
        (usual.WATER, Role.WATER),
        (usual.STUDY_AREA, Role.AREA),
    ):
        if pattern.search(name):
            return role
    return None


def _role_by_content(sketch: Sketch, name: str) -> Role | None:
    if sketch.shape is Shape.LINES:
        if fields_like(sketch.fields, usual.NETWORK_FIELDS):
            return Role.NETWORK
        if fields_like(sketch.fields, usual.WATER_FIELDS):
            return Role.WATER
        return Role.NETWORK if sure_year(name) and not usual.TERRITORY.search(name) else None
    if sketch.shape is not Shape.POLYGONS:
        return None
    if _class_fields(sketch):
        return Role.LABELLED
    if _dated_field(sketch, usual.START_FIELDS) and not sketch.glance.few_rows:
        return Role.BUILDINGS
    if sketch.glance.few_rows and not usual.NETWORKS.search(name):
        return Role.AREA
    return Role.BUILDINGS if fields_like(sketch.fields, usual.BUILDING_FIELDS) else None


def _area_rank(sketch: Sketch) -> tuple[bool, bool]:
    name = words(sketch.name)
    return not usual.STUDY_AREA.search(name), not usual.TERRITORY.search(name)


def _class_fields(sketch: Sketch) -> list[str]:
    """A field called `code` or `type` holds classes only in a layer named for land use."""
    vague = usual.VAGUE_CLASS_FIELDS if usual.LAND_USE.search(words(sketch.name)) else ()
    return fields_like(sketch.fields, (*usual.CLASS_FIELDS, *vague))


def _guess_labelled(sketch: Sketch) -> Use:
    fields = _class_fields(sketch) or fields_like(sketch.fields, usual.VAGUE_CLASS_FIELDS)
    columns = _columns_by_date(Role.LABELLED, fields)
    # CODE_06 says what the layer holds more surely than its name does.
    if columns.dates:
        return columns
    return replace(_dated_by_name(sketch, Role.LABELLED), fields=tuple(fields[:1]))


def _guess_series(sketch: Sketch) -> Use:
    columns = _columns_by_date(Role.SERIES, sketch.numbers)
    if len(columns.dates) > 1:
        return columns
    year = _dated_field(sketch, usual.YEAR_FIELDS)
    labels = year, *fields_like(sketch.fields, (*usual.KEY_FIELDS, *usual.ROW_NUMBERS))
    values = tuple(name for name in sketch.numbers if name not in labels)[:1]
    key = sketch.glance.key_field if values else ""
    return Use(Role.SERIES, start_field=year, fields=values, key_field=key)


def _columns_by_date(role: Role, fields: Iterable[str]) -> Use:
    """Find the longest run of fields that differ only by a year, such as `pop_1990`, `pop_1999`."""
    runs: dict[str, dict[int, str]] = {}
    for field in fields:
        if year := sure_year(field):
            stem = "".join(letter for letter in words(field) if letter.isalpha())
            runs.setdefault(stem, {}).setdefault(year, field)
    run = max(runs.values(), key=len, default={})
    return Use(role, tuple(sorted(run)), fields=tuple(run[year] for year in sorted(run)))


def _dated_by_name(sketch: Sketch, role: Role) -> Use:
    parts = years_by_part(sketch.name) or years_by_part(sketch.group)
    years = list(dict.fromkeys(year for part in parts for year in part))
    remark = ""
    if len(years) > 1:
        remark = tr(
            "Check the date of “{layer}”: its name holds {years}.",
            layer=sketch.name,
            years=", ".join(map(str, years)),
        )
    return Use(role, tuple(years[:1]), remark=remark)


def _prefer_editions(sketches: Sequence[Sketch], uses: Mapping[str, Use]) -> dict[str, Use]:
    """Date layers by name where one theme comes in several years: they show what has gone, too."""
    editions = {}
    for role in TOPOGRAPHIC:
        layers = [sketch for sketch in sketches if uses[sketch.layer_id].role is role]
        named = {sketch.layer_id: _dated_by_name(sketch, role) for sketch in layers}
        if len(_own_dates(named.values())) > 1:
            editions.update({key: use for key, use in named.items() if use.dates})
    return editions


def _choose_way_in(uses: Sequence[Use]) -> tuple[Role, ...]:
    """Pick the roles of topography or of classed blocks, whichever comes nearer to a study."""
    roles = {use.role for use in uses}
    bounds = Role.NETWORK if Role.NETWORK in roles else Role.BLOCKS

    def promise(way: tuple[Role, ...]) -> tuple[bool, bool, bool]:
        own = [use for use in uses if use.role in way]
        return _tell_time(own) and way[0] in roles, _tell_time(own), bool(own)

    return max([(bounds, Role.WATER, Role.BUILDINGS), (Role.LABELLED,)], key=promise)


def _tell_time(uses: Sequence[Use]) -> bool:
    return len(_own_dates(uses)) > 1 or any(use.start_field for use in uses)


def _find_series(sketches: Sequence[Sketch]) -> dict[str, Use]:
    """Find the first layer of polygons or lines that carries a series."""
    for sketch in sketches:
        use = _guess_series(sketch)
        if sketch.shape is not Shape.OTHER and (len(use.dates) > 1 or use.key_field):
            return {sketch.layer_id: use}
    return {}


def _own_dates(uses: Iterable[Use]) -> tuple[int, ...]:
    return tuple(sorted({date for use in uses if use.role for date in use.dates}))


def _dated_field(sketch: Sketch, patterns: Sequence[str]) -> str:
    """Find a field that is named for dates and has some."""
    fields = fields_like(sketch.fields, patterns)
    return next((name for name in fields if sketch.glance.years.get(name)), "")


def _round_years(years: Sequence[int]) -> tuple[int, ...]:
    """Step evenly to the latest year, from when the town had its first few features."""
    if not years:
        return ()
    first, last = years[int(_EARLY_SHARE * len(years))], years[-1]
    last = min(last, datetime.date.today().year)
    for step in (1, 2, 5, 10, 20, 25, 50, 100):
        dates = [*range(first // step * step, last - step // 2, step), last]
        if len(dates) <= _MOST_DATES:
            break
    return tuple(dates) if len(dates) > 1 else ()
