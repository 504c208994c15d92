"""With no streets, built-up ground is divided where the kinds of its buildings change."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import Voronoi, cKDTree

from ...classes.building_kinds import BuildingKind
from ...common.arrays import Ints
from ...common.progress import Progress
from ...geometry.geometry_array import NO_SHAPES, GeometryArray, Points, pairs_of
from ..buildings.stock import Stock

_NEIGHBOURS = 8
_NEAR = 50.0
"""In metres: the buildings that vote on the kind of a place."""
_FAR = 150.0
"""In metres: between buildings further apart lies open ground."""
_SAMPLING = 25.0


@dataclass(frozen=True, eq=False)
class Quarters:
    """A Voronoi partition by the kind that prevails around each building."""

    borders: GeometryArray
    seeds: Points
    kinds: Ints

    def at(self, points: Points) -> Ints:
        """Give the prevailing kind at some places."""
        if not len(self.borders):
            return np.zeros(len(points), np.int64)
        return self.kinds[cKDTree(pairs_of(self.seeds)).query(pairs_of(points))[1]]


NO_QUARTERS = Quarters(NO_SHAPES, np.zeros(0, complex), np.zeros(0, np.int64))


def quarters_of(stock: Stock, shapes: GeometryArray, progress: Progress) -> Quarters:
    """Smooth the kinds by a vote of the nearest footprints, and trace where they change."""
    rows = np.flatnonzero(stock.holds_ground & (stock.kinds != BuildingKind.ANNEX))
    if len(np.unique(stock.kinds[rows])) < 2:
        return NO_QUARTERS
    places = pairs_of(stock.spots[rows])
    voters = cKDTree(places).query(places, _NEIGHBOURS, distance_upper_bound=_NEAR)[1]
    votes = [np.append(stock.areas[rows] * (stock.kinds[rows] == k), 0) for k in BuildingKind]
    kinds = np.argmax([vote[voters].sum(axis=1) for vote in votes], axis=0)
    # A large building is seeded at its corners too, so that no border runs through it.
    large = stock.areas[rows] > _SAMPLING**2
    halls = shapes.take(rows[large])
    corners = np.append(halls.points, (halls.points + halls.tips()) / 2)
    seeds, first = np.unique(np.append(stock.spots[rows], corners).round(1), return_index=True)
    kinds = np.append(kinds, np.tile(np.repeat(kinds[large], halls.sizes), 2))[first]
    progress.check()
    return Quarters(progress.wait_for(lambda: _borders(seeds, kinds)), seeds, kinds)


def _borders(seeds: Points, kinds: Ints) -> GeometryArray:
    middle = seeds.mean()
    frame = 3 * (abs(seeds - middle).max() + _FAR) * np.array([1, 1j, -1, -1j])
    diagram = Voronoi(pairs_of(np.append(seeds - middle, frame)))
    sides = np.append(kinds, [-1] * len(frame))[diagram.ridge_points]
    ridges = np.array(diagram.ridge_vertices)[(sides[:, 0] != sides[:, 1]) & (sides.min(1) >= 0)]
    ends = (diagram.vertices @ [1, 1j])[ridges].ravel() + middle
    return GeometryArray(ends, np.arange(0, len(ends) + 1, 2), np.arange(len(ridges) + 1))
