"""Convex hulls and smallest enclosing rectangles."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Floats
from ..common.ragged import best_of_runs, offsets, owners, run_starts
from .geometry_array import GeometryArray, Points, cross
from .measurement import areas

# Any direction will do that the sides of buildings are unlikely to be square to.
_SLANT = np.exp(0.3217j)
_FLAT = 1e-7
"""A point this close to a side of the hull, in metres, lies on it."""
_TIE = 1e-6


def hull_figures(shapes: GeometryArray) -> Floats:
    """Give a row for each shape: its convex hull's area, and its elongation."""
    hulls = convex_hulls(shapes.centred())
    sides = np.abs(_calipers(hulls)[:, 1:])
    return np.column_stack([areas(hulls), sides.min(1) / sides.max(1).clip(_FLAT)])


def smallest_rectangles(shapes: GeometryArray) -> Points:
    """Give a row for each shape: its rectangle's centre, and the vectors of its two sides."""
    rectangles = _calipers(convex_hulls(shapes.centred()))
    rectangles[:, 0] += shapes.points[shapes.starts]
    return rectangles


def convex_hulls(shapes: GeometryArray) -> GeometryArray:
    """Quickhull (Barber et al., 1996) on n shapes in step; returns n anticlockwise rings."""
    points, owner = shapes.points, owners(shapes.sizes)
    reach = (points * _SLANT).real.copy()
    west, east = best_of_runs(-reach, owner), best_of_runs(reach, owner)
    corners = np.column_stack([west, east, west]).ravel()
    rest = np.arange(len(points))
    sides = 3 * owner + (
        cross((points[east] - points[west])[owner], points - points[west][owner]) > 0
    )
    while len(rest):
        along = np.diff(points[corners])
        along /= np.maximum(np.abs(along), _FLAT)
        outside = cross(points[rest] - points[corners][sides], along[sides])
        kept = np.flatnonzero(outside > _FLAT)
        kept = kept[np.argsort(sides[kept], kind="stable")]
        rest, sides = rest[kept], sides[kept]
        furthest = best_of_runs(outside[kept], sides)
        split, apexes = sides[furthest], rest[furthest]
        rank = owners(np.diff(run_starts(sides), append=len(sides)))
        onward = points[corners[split + 1]] - points[apexes]
        beyond = cross(points[rest] - points[apexes][rank], onward[rank]) > 0
        corners = np.insert(corners, split + 1, apexes)
        sides = sides + rank + beyond
    sizes = np.bincount(owner[corners], minlength=len(shapes))
    return GeometryArray(points[corners], offsets(sizes), np.arange(len(shapes) + 1))


def _calipers(hulls: GeometryArray) -> Points:
    """Minimum-area rectangle by rotating calipers (Toussaint, 1983).

    `hulls`: n convex rings; returns (n, 3) centres and side vectors. Each caliper's corner is found
    by a binary search of the sides' bearings. Of equally small rectangles, the squarest counts.
    """
    sides = np.delete(np.arange(len(hulls.points)), hulls.rings[1:] - 1)
    owner, tails = owners(hulls.sizes - 1), hulls.points[sides]
    along = hulls.points[sides + 1] - tails
    along /= np.maximum(np.abs(along), _FLAT)
    starts = run_starts(owner)
    turns = (np.angle(along * along[starts].conj()[owner]) / (2 * np.pi) + 1e-12) % 1
    bearings = 2 * owner + turns

    def reach(quarters: int) -> Floats:
        passed = np.searchsorted(bearings, 2 * owner + (turns + quarters / 4) % 1)
        corners = hulls.points[(passed + owner).clip(max=hulls.rings[owner + 1] - 1)]
        return np.abs(((corners - tails) * along.conj() / 1j ** (quarters - 1)).real)

    ahead, depth = reach(1), reach(2)
    length = ahead + reach(3)
    size = length * depth
    smallest = size <= np.minimum.reduceat(size, starts)[owner] * (1 + _TIE)
    ratio = np.minimum(length, depth) / np.maximum(np.maximum(length, depth), _FLAT)
    best = best_of_runs(np.where(smallest, ratio, -1), owner)
    relative = np.column_stack([ahead - length / 2 + 0.5j * depth, length, 1j * depth])[best]
    return np.asarray(relative * along[best, None] + tails[best, None] * [1, 0, 0])
