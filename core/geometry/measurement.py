"""A measurement of each shape: area, length, box, centre, fingerprint."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..common.arrays import Floats, NDArray
from ..common.ragged import best_of_runs, owners, ranges
from .geometry_array import GeometryArray, Points, cross, pairs_of

Keys = NDArray[np.uint64]


def areas(shapes: GeometryArray) -> Floats:
    """Shoelace formula; returns (n,). A clockwise ring, as an `oriented` hole is, is negative."""
    local = shapes.centred()
    return shapes.sum(cross(local.points, local.tips())) / 2


def lengths(shapes: GeometryArray) -> Floats:
    """Measure lines, or the perimeters of polygons."""
    return shapes.sum(np.abs(shapes.tips() - shapes.points))


def boxes(shapes: GeometryArray) -> Floats:
    """Give a row of xmin, ymin, xmax, ymax for each shape."""
    axes = pairs_of(shapes.points).T
    ends = (np.minimum, np.maximum)
    return np.column_stack([end.reduceat(axis, shapes.starts) for end in ends for axis in axes])


def centres(shapes: GeometryArray) -> Points:
    """Give the centre of each shape's outline, which extra points along an edge do not move."""
    local = shapes.centred()
    tips = local.tips()
    weights = np.abs(tips - local.points)
    moments = shapes.sum(weights * (local.points + tips) / 2)
    return shapes.points[shapes.starts] + moments / np.maximum(shapes.sum(weights), 1e-30)


def oriented(polygons: GeometryArray) -> GeometryArray:
    """Turn outer rings anticlockwise and holes clockwise, so that the inside is on the left."""
    outer = np.zeros(len(polygons.rings) - 1, bool)
    outer[polygons.firsts[:-1]] = True
    wrong = np.flatnonzero((areas(polygons.each_ring()) > 0) != outer)
    starts, stops = polygons.rings[wrong], polygons.rings[wrong + 1]
    forwards, points = ranges(starts, stops - starts), polygons.points.copy()
    points[forwards] = points[np.repeat(starts + stops - 1, stops - starts) - forwards]
    return replace(polygons, points=points)


def inner_points(polygons: GeometryArray) -> Points:
    """Point on surface by scan line, as in JTS: the middle of the widest span at half height."""
    points, tips, owner = polygons.points, polygons.tips(), owners(polygons.sizes)
    y, starts = points.imag.copy(), polygons.starts
    middle = (np.minimum.reduceat(y, starts) + np.maximum.reduceat(y, starts)) / 2
    high = y > middle[owner]
    below = np.maximum.reduceat(np.where(high, -np.inf, y), starts)
    above = np.minimum.reduceat(np.where(high, y, np.inf), starts)
    edges = np.flatnonzero(high != (tips.imag > middle[owner]))
    owner, tails, along = owner[edges], points[edges], tips[edges] - points[edges]
    level = ((below + above) / 2)[owner]
    x = tails.real + (level - tails.imag) / along.imag * along.real
    x = np.sort(owner + 1j * x, kind="stable").imag
    widest = 2 * best_of_runs(x[1::2] - x[::2], owner[::2])
    inner = points[starts]
    inner[owner[widest]] = (x[widest] + x[widest + 1]) / 2 + 1j * level[widest]
    return inner


def fingerprints(shapes: GeometryArray) -> Keys:
    """Give shapes with the same edges the same number, wherever and whichever way they start.

    Points are rounded to about a millimetre, since reprojection blurs their last digits.
    """
    cells = np.floor(pairs_of(shapes.points) * 1024 + 0.3183).astype(np.int64).view(np.uint64)
    keys = _scrambled(_scrambled(cells[:, 0]) + cells[:, 1]) | np.uint64(1)
    following = np.roll(keys, -1)
    edges = np.where(keys == following, np.uint64(0), _scrambled(keys * following))
    edges[shapes.rings[1:] - 1] = 0
    return shapes.sum(edges)


def _scrambled(keys: Keys) -> Keys:
    """Spread each bit over the whole number, by SplitMix64's last step."""
    keys = (keys ^ (keys >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    keys = (keys ^ (keys >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return keys ^ (keys >> np.uint64(31))
