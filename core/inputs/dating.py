"""Which features stand at which date."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..classes.building_kinds import BuildingKind
from ..common.arrays import Flags, Floats, Ints
from ..common.findings import Kind
from ..common.progress import Progress
from ..common.ragged import best_of_groups, offsets
from ..geometry.adjacency import touching_pairs
from ..geometry.contacts import outline_gaps
from ..geometry.geometry_array import NO_SHAPES, GeometryArray, joined
from ..geometry.measurement import areas, boxes, fingerprints, inner_points
from ..geometry.rtree import overlapping_boxes
from ..geometry.wkb import multi_line, multi_point
from .building_fields import RECORD_FIELDS, Declared, declared
from .choices import BlockSettings, Role, Undated
from .cleaning import feature_count
from .plan import belongs
from .proposal.vocabulary import fields_like
from .reading import Layer
from .years import majority_year, read_year_column, years_of

_MAX_DEPENDENT_AREA = 100.0
"""In m²: a smaller building is taken to be as old as its neighbour."""
_NEAR = 25.0
_RECORDING_LAG = 10
"""A database records a new building within this many years."""


@dataclass(frozen=True, eq=False)
class Dated:
    """A layer with the life of each of its parts: from its start year to before its end year."""

    layer: Layer
    starts: Floats
    ends: Floats
    among_dated: bool = False
    """Whether it holds buildings with no date at all, beside a layer whose field dates others."""

    def standing(self, date: int) -> Flags:
        """Tell which parts are there at a date. An unknown start or end sets no limit."""
        return ~((self.starts > date) | (self.ends <= date)) & belongs(self.layer.choice, date)

    @cached_property
    def declared(self) -> Declared:
        """What the fields of a layer of buildings say of each part."""
        layer = self.layer
        columns = {name: [own[row] for row in layer.rows] for name, own in layer.columns.items()}
        return declared(columns, layer.choice, areas(layer.parts))

    @property
    def undated(self) -> Flags:
        """Which parts lack a date, where others have one."""
        missing = np.isnan(self.starts)
        return missing & (self.among_dated or not missing.all())

    def at(self, date: int) -> Layer:
        """Give the parts that are there at a date."""
        return self.layer.only(self.standing(date))


def dated_layers(
    layers: Sequence[Layer], dates: Sequence[int], settings: BlockSettings, progress: Progress
) -> list[Dated]:
    """Read the layers' date fields, and settle what a missing start date means."""

    def years(layer: Layer, field: str) -> Floats:
        if field not in layer.columns or layer.choice.date is not None:
            return np.full(len(layer.parts), np.nan)
        column = layer.columns[field]
        return years_of(column, layer.choice.name, field, dates[0] > 1000, progress)[layer.rows]

    read = [Dated(x, years(x, x.choice.start_field), years(x, x.choice.end_field)) for x in layers]
    read = [_without_false_ends(each) for each in read]
    if settings.built_up_edge and settings.undated is Undated.NEIGHBOURS:
        read = _set_among_dated(read)
    buildings = [
        each for each in read if each.layer.choice.role is Role.BUILDINGS and _by_field(each)
    ]
    inferred: dict[Dated, dict[Kind, Floats]] = {each: {} for each in read}
    if buildings and settings.undated is Undated.NEIGHBOURS:
        cuts = np.cumsum([len(each.starts) for each in buildings])
        for kind, years_found in _infer(buildings, settings.built_up_edge, progress).items():
            for each, own in zip(buildings, np.split(years_found, cuts)):
                inferred[each][kind] = own
    return [
        _settled(each, inferred[each], settings.undated, dates, progress)
        if _by_field(each)
        else each
        for each in read
    ]


def pooled(
    layers: Sequence[Dated], dates: Sequence[int], progress: Progress
) -> tuple[GeometryArray, Ints, tuple[Flags, ...]]:
    """Give some layers' distinct parts, the row of each part, and which stand at each date."""
    parts = [each.layer.parts for each in layers] or [NO_SHAPES]
    keys = np.concatenate([shapes.in_pieces(fingerprints, progress) for shapes in parts])
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    progress.check()
    kept = np.zeros(len(keys), bool)
    kept[firsts] = True
    rows = offsets(kept)[firsts][same]
    pieces = progress.each(zip(parts, np.split(kept, np.cumsum(list(map(len, parts))))), len(parts))
    shapes = joined([each if flags.all() else each.take(flags) for each, flags in pieces])
    there = (
        np.concatenate([kept[:0], *(each.standing(date) for each in layers)]) for date in dates
    )
    return shapes, rows, tuple(np.bincount(rows[own], minlength=len(shapes)) > 0 for own in there)


def dates_by_record(built: Floats, recorded: Floats) -> Floats:
    """Date undated buildings by the year of their record, where that is the year they were new.

    It is so after the last known construction, but for the years in which the database also took
    in old buildings.
    """
    years, known = np.full(len(built), np.nan), ~np.isnan(built)
    for year in np.unique(recorded[recorded > built[known].max(initial=-np.inf)]):
        batch = recorded == year
        ages = year - built[batch & known]
        if known.any() and 2 * np.count_nonzero(ages > _RECORDING_LAG) <= len(ages):
            years[batch & ~known] = year
    return years


def _without_false_ends(dated: Dated) -> Dated:
    """Forget ends that come before their start, such as 1900-01-01 for what still stands.

    Such a year is a placeholder for every feature if most of them have it.
    """
    false = dated.ends < dated.starts
    false |= np.isin(dated.ends, np.intersect1d(majority_year(dated.ends), dated.ends[false]))
    return replace(dated, ends=np.where(false, np.nan, dated.ends))


def _set_among_dated(layers: list[Dated]) -> list[Dated]:
    """Beside dated buildings, a layer without dates is of unknown age, and not simply old."""
    buildings = [
        each
        for each in layers
        if each.layer.choice.role is Role.BUILDINGS and each.layer.choice.date is None
    ]
    bare = [each for each in buildings if np.isnan(each.starts).all()]
    if len(bare) == len(buildings):
        return layers
    return [replace(each, among_dated=each in bare) for each in layers]


def _by_field(dated: Dated) -> bool:
    choice = dated.layer.choice
    has_field = choice.date is None and choice.role is not Role.AREA and bool(choice.start_field)
    return has_field or dated.among_dated


def _infer(buildings: Sequence[Dated], thorough: bool, progress: Progress) -> dict[Kind, Floats]:
    """Give the years found for undated buildings by each rule, NaN elsewhere.

    Whole street blocks, as published, use only the buildings that touch.
    """
    shapes = joined([each.layer.parts for each in buildings])
    bounds, starts = (
        shapes.in_pieces(boxes, progress),
        np.concatenate([b.starts for b in buildings]),
    )
    if not thorough:
        return {Kind.DATED_BY_NEIGHBOUR: _from_touching(shapes, bounds, starts, progress)}
    recorded = np.concatenate([dates_by_record(b.starts, _recorded(b.layer)) for b in buildings])
    starts = np.fmin(starts, recorded)
    touching = _from_touching(shapes, bounds, starts, progress)
    annex = np.concatenate([b.declared.uses for b in buildings]) == BuildingKind.ANNEX
    dependent = annex | (areas(shapes) < _MAX_DEPENDENT_AREA)
    near = _from_nearest(shapes, bounds, np.fmin(starts, touching), dependent, progress)
    return {Kind.DATED_BY_RECORD: recorded, Kind.DATED_BY_NEIGHBOUR: np.fmin(touching, near)}


def _recorded(layer: Layer) -> Floats:
    fields = fields_like(list(layer.columns), RECORD_FIELDS)
    column = layer.columns[fields[0]] if fields else [None] * len(layer.ids)
    return np.array(read_year_column(column), float)[layer.rows]


def _from_touching(
    shapes: GeometryArray, bounds: Floats, starts: Floats, progress: Progress
) -> Floats:
    """Give each undated building the earliest date of those that it touches, or NaN."""
    unknown, known = np.flatnonzero(np.isnan(starts)), np.flatnonzero(~np.isnan(starts))
    borrowers, lenders, _ = touching_pairs(shapes, bounds, unknown, known, progress)
    years = np.full(len(starts), np.nan)
    np.fmin.at(years, borrowers, starts[lenders])
    return years


def _from_nearest(
    shapes: GeometryArray, bounds: Floats, starts: Floats, wanted: Flags, progress: Progress
) -> Floats:
    """Give the wanted undated buildings the date of the nearest dated one, if it is near."""
    unknown, known = np.flatnonzero(np.isnan(starts) & wanted), np.flatnonzero(~np.isnan(starts))
    first, second = overlapping_boxes(bounds[unknown], bounds[known], _NEAR, progress)
    borrowers, lenders = unknown[first], known[second]
    gaps = outline_gaps(shapes, borrowers, lenders, progress).round(2)
    best = best_of_groups(-gaps - 1e-6 * starts[lenders], borrowers)
    best = best[gaps[best] <= _NEAR]
    years = np.full(len(starts), np.nan)
    years[borrowers[best]] = starts[lenders[best]]
    return years


def _settled(
    dated: Dated,
    inferred: dict[Kind, Floats],
    undated: Undated,
    dates: Sequence[int],
    progress: Progress,
) -> Dated:
    layer, starts, missing = dated.layer, dated.starts, np.isnan(dated.starts)
    layer = _noting(layer, Kind.UNDATED, missing, progress)
    for kind, years in inferred.items():
        layer = _noting(layer, kind, ~np.isnan(years), progress)
        starts = np.fmin(starts, years)
    # A field that is empty throughout, as BD TOPO's often is for rivers, dates nothing.
    if missing.all():
        return replace(dated, layer=layer, starts=starts)
    first, last = dates[0], dates[-1]
    if layer.choice.role is Role.BUILDINGS:
        earliest, latest = int(np.nanmin(starts)), int(np.nanmax(starts))
        layer = layer.noting(Kind.FIRST_YEAR, earliest if earliest > first + 1 else 0)
        layer = layer.noting(Kind.LAST_YEAR, latest if latest < last else 0)
    if undated is Undated.LAST_DATE:
        starts = np.where(missing & ~(dated.ends <= last), last, starts)
    elif undated is Undated.LEFT_OUT:
        starts = np.where(missing, np.inf, starts)
    if np.isnan(dated.ends).all():
        layer = layer.noting(Kind.ONE_SURVEY, feature_count(layer))
    return replace(dated, layer=layer, starts=starts)


def _noting(layer: Layer, kind: Kind, parts: Flags, progress: Progress) -> Layer:
    found = layer.only(parts)
    if layer.closed.all():
        places = multi_point(found.parts.in_pieces(inner_points, progress))
    else:
        places = multi_line(found.parts)
    return layer.noting(kind, feature_count(found), places, feature_count(layer))
