"""Areal apportionment: how much of each small polygon lies in each polygon of a tiling."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.progress import Progress
from ..common.ragged import offsets, ranges, run_starts
from .geometry_array import GeometryArray, Points, boxes_between, cross, nearest_on
from .measurement import areas, boxes, inner_points
from .overlay import common_ground
from .point_in_polygon import locate
from .polygon_array import PolygonArray, edges_of
from .rtree import overlapping_boxes

_SLIGHT = 0.5
"""In metres: a polygon that crosses an edge by less lies on one side of it."""


@dataclass(frozen=True, eq=False)
class Apportionment:
    """A row for each part of a small polygon that lies in one tile."""

    polygon: Ints
    tile: Ints
    area: Floats
    is_home: Flags
    """Whether the tile holds the polygon's point on surface."""

    def where(self, kept: Flags) -> Apportionment:
        """Keep some of the rows."""
        return Apportionment(*(column[kept] for column in vars(self).values()))

    def followed_by(self, other: Apportionment) -> Apportionment:
        return Apportionment(*map(np.append, vars(self).values(), vars(other).values()))


_NO_PARTS = Apportionment(
    np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0), np.zeros(0, bool)
)


def apportion(polygons: GeometryArray, tiles: GeometryArray, progress: Progress) -> Apportionment:
    """Intersect the few polygons that a tile's edge crosses. One point places each of the rest."""
    if not len(polygons) or not len(tiles):
        return _NO_PARTS
    homes = locate(polygons.in_pieces(inner_points, progress), tiles, progress)
    housed = np.flatnonzero(homes >= 0)
    crossed, by = _crossings(polygons, tiles, progress)
    keys = np.sort(np.append(housed * len(tiles) + homes[housed], crossed * len(tiles) + by))
    polygon, tile = np.divmod(keys[run_starts(keys)], len(tiles))
    area, cut = polygons.in_pieces(areas, progress)[polygon], np.isin(polygon, crossed)
    used, own = np.unique(tile[cut], return_inverse=True)
    pairs = PolygonArray.of(polygons.take(polygon[cut])), PolygonArray.of(tiles.take(used))[own]
    area[cut] = common_ground(*pairs, progress).areas
    return Apportionment(polygon, tile, area, homes[polygon] == tile).where(area > 0)


def _crossings(
    polygons: GeometryArray, tiles: GeometryArray, progress: Progress
) -> tuple[Ints, Ints]:
    """Pair polygons with the tiles whose edges pass near, with corners on both their sides."""
    tails, heads, tile = edges_of(tiles)
    bounds = polygons.in_pieces(boxes, progress)
    edge, polygon = overlapping_boxes(boxes_between(tails, heads), bounds, 0, progress)
    low, high = (corner[:, 0] + 1j * corner[:, 1] for corner in (bounds[:, :2], bounds[:, 2:]))
    offset: Points = nearest_on(((low + high) / 2)[polygon], tails[edge], heads[edge])[1]
    near = abs(offset) < abs(high - low)[polygon] / 2
    edge, polygon = edge[near], polygon[near]
    sizes, along = polygons.sizes[polygon], (heads - tails)[edge]
    corners = polygons.points[ranges(polygons.starts[polygon], sizes)]
    sides = cross(np.repeat(along / abs(along), sizes), corners - np.repeat(tails[edge], sizes))
    starts = offsets(sizes)[:-1]
    both = np.minimum(np.maximum.reduceat(sides, starts), -np.minimum.reduceat(sides, starts))
    return polygon[both > _SLIGHT], tile[edge[both > _SLIGHT]]


def apportion_by_date(
    polygons: GeometryArray,
    standing: Sequence[Flags],
    outlines: GeometryArray,
    tilings: Sequence[Ints],
    progress: Progress,
) -> Iterator[Apportionment]:
    """Apportion what stands at each date among that date's rows of `outlines`, which ascend.

    A polygon whose tiles all stay keeps its parts.
    """
    parts, before = _NO_PARTS, None
    for there, numbers in zip(standing, tilings):
        known = parts.tile if before is None else before[parts.tile]
        stale = ~there
        stale[parts.polygon[~np.isin(known, numbers)]] = True
        kept = replace(parts, tile=np.searchsorted(numbers, known)).where(~stale[parts.polygon])
        redone = np.flatnonzero(there & (np.bincount(kept.polygon, minlength=len(there)) == 0))
        fresh = apportion(polygons.take(redone), outlines.take(numbers), progress)
        parts = kept.followed_by(replace(fresh, polygon=redone[fresh.polygon]))
        before = numbers
        yield parts
