"""Which features stand at which date."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Flags, Floats
from ..common.findings import Kind
from ..common.progress import Progress
from ..geometry.adjacency import touching_pairs
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import boxes, inner_points
from ..geometry.wkb import multi_line, multi_point
from .choices import Role, Undated
from .cleaning import feature_count
from .plan import belongs
from .reading import Layer
from .years import years_of


@dataclass(frozen=True, eq=False)
class Dated:
    """A layer with the life of each of its parts: from its start year to before its end year."""

    layer: Layer
    starts: Floats
    ends: Floats

    def standing(self, date: int) -> Flags:
        """Tell which parts are there at a date. An unknown start or end sets no limit."""
        return ~((self.starts > date) | (self.ends <= date)) & belongs(self.layer.choice, date)

    def at(self, date: int) -> Layer:
        """Give the parts that are there at a date."""
        return self.layer.only(self.standing(date))


def dated_layers(
    layers: Sequence[Layer], dates: Sequence[int], undated: Undated, progress: Progress
) -> list[Dated]:
    """Read the layers' date fields, and settle what a missing start date means."""

    def years(layer: Layer, field: str) -> Floats:
        if field not in layer.columns or layer.choice.date is not None:
            return np.full(len(layer.parts), np.nan)
        column = layer.columns[field]
        return years_of(column, layer.choice.name, field, dates[0] > 1000, progress)[layer.rows]

    read = [Dated(x, years(x, x.choice.start_field), years(x, x.choice.end_field)) for x in layers]
    read = [_without_false_ends(each) for each in read]
    buildings = [
        each for each in read if each.layer.choice.role is Role.BUILDINGS and _by_field(each)
    ]
    borrowed = {}
    if buildings and undated is Undated.NEIGHBOURS:
        shapes = joined([each.layer.parts for each in buildings])
        lent = _from_neighbours(shapes, np.concatenate([b.starts for b in buildings]), progress)
        cuts = np.cumsum([len(each.starts) for each in buildings])
        borrowed = dict(zip(buildings, np.split(lent, cuts)))
    return [
        _settled(each, borrowed.get(each), undated, dates[-1], progress)
        if _by_field(each)
        else each
        for each in read
    ]


def _without_false_ends(dated: Dated) -> Dated:
    """Forget ends that come before their start, such as 1900-01-01 for what still stands.

    Such a year is a placeholder for every feature if most of them have it.
    """
    false = dated.ends < dated.starts
    years, counts = np.unique(dated.ends, return_counts=True)
    false |= np.isin(dated.ends, np.intersect1d(years[2 * counts > len(false)], dated.ends[false]))
    return replace(dated, ends=np.where(false, np.nan, dated.ends))


def _by_field(dated: Dated) -> bool:
    choice = dated.layer.choice
    return choice.date is None and choice.role is not Role.AREA and bool(choice.start_field)


def _from_neighbours(shapes: GeometryArray, starts: Floats, progress: Progress) -> Floats:
    """Give each undated building the earliest date of those that it touches, or NaN."""
    unknown, known = np.flatnonzero(np.isnan(starts)), np.flatnonzero(~np.isnan(starts))
    bounds = shapes.in_pieces(boxes, progress)
    borrowers, lenders, _ = touching_pairs(shapes, bounds, unknown, known, progress)
    years = np.full(len(starts), np.nan)
    np.fmin.at(years, borrowers, starts[lenders])
    return years


def _settled(
    dated: Dated, borrowed: Floats | None, undated: Undated, last: int, progress: Progress
) -> Dated:
    layer, starts, missing = dated.layer, dated.starts, np.isnan(dated.starts)
    layer = _noting(layer, Kind.UNDATED, missing, progress)
    if borrowed is not None:
        layer = _noting(layer, Kind.DATED_BY_NEIGHBOUR, ~np.isnan(borrowed), progress)
        starts = np.fmin(starts, borrowed)
    # A field that is empty throughout, as BD TOPO's often is for rivers, dates nothing.
    if missing.all():
        return replace(dated, layer=layer, starts=starts)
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
