"""Estimate by how much two surveys disagree where nothing has changed."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..blocks.streets import Streets
from ..common.arrays import Floats
from ..common.progress import Progress
from ..common.ragged import owners, ranges
from ..geometry.geometry_array import GeometryArray, Points, nearest_on, pairs_of
from ..geometry.measurement import lengths
from ..geometry.polygon_array import edges_of
from ..geometry.wkb import read_shapes
from .displacement import FARTHEST

LEAST = 10.0

_EXACT = 0.01
_MIN_COINCIDING = 0.2
"""Of the boundaries' length. Lines that were drawn apart share no vertex."""
_MIN_ON_GRID = 0.9
_MIN_GRID_LINES = 4
_SAMPLES = 4000
_SPACING = 20.0
_CANDIDATES = 8


def estimate_tolerance(
    before: GeometryArray, after: GeometryArray, unchanged: float, moved: float, progress: Progress
) -> float:
    """Give 1.2 times the 90th percentile of the distance from old boundaries to new ones.

    `before` and `after` are the outlines that differ; `unchanged` is the length of all others.
    `moved` stands for the percentile if larger. The answer is in whole metres, so that the luck of
    the sample seldom changes it.
    """
    tails, heads, _ = edges_of(before)
    length = abs(heads - tails).sum()
    if 9 * length <= unchanged or not len(after):
        return LEAST
    distances = _distances(_sample(tails, heads), after, progress)
    zeros = np.zeros(round(len(distances) * unchanged / length))
    near = np.concatenate([zeros, distances[distances <= FARTHEST]])
    usual = np.percentile(near, 90) if len(near) else 0
    return max(float(round(1.2 * max(usual, moved))), LEAST)


def if_in_register(
    tolerance: float,
    before: GeometryArray,
    after: GeometryArray,
    unchanged: float,
    edge: float,
) -> float:
    """Lower a tolerance where two maps show that they do not disagree, so what moved has changed.

    They show it by lying on one grid, or by sharing stretches of boundary. The `edge` of the
    mapped ground, a length, proves nothing: any two maps may be cut to one border.
    """
    if cell := _common_cell(before, after):
        return min(LEAST, cell / 2)
    if tolerance <= LEAST or not (len(before) and len(after)):
        return tolerance
    tails, heads, _ = edges_of(before)
    sizes, corners = abs(heads - tails), after.points.round(2)
    kept = np.isin(tails.round(2), corners) & np.isin(heads.round(2), corners)
    inner = unchanged + sizes.sum() - edge
    in_register = unchanged + sizes[kept].sum() - edge > _MIN_COINCIDING * inner > 0
    return LEAST if in_register else tolerance


def _common_cell(before: GeometryArray, after: GeometryArray) -> float:
    """Give the side of the cells that both were polygonised from, or 0."""
    lines = []
    for shapes in (before, after):
        tails, heads = map(pairs_of, edges_of(shapes)[:2])
        level = abs(heads - tails) < _EXACT
        if not len(tails) or level.any(axis=1).mean() < _MIN_ON_GRID:
            return 0.0
        # The outermost lines may be those of the study area.
        lines.append([np.unique(tails[level[:, axis], axis].round(3))[1:-1] for axis in (0, 1)])
    gaps = np.concatenate([np.diff(np.union1d(*pair)) for pair in zip(*lines)])
    gaps = gaps[gaps > _EXACT]
    if (
        len(gaps) < _MIN_GRID_LINES
        or abs(gaps / gaps.min() - np.rint(gaps / gaps.min())).max() > 0.05
    ):
        return 0.0
    # Two copies of a chequer of streets, one of them shifted, lie on a finer grid than either.
    own = (np.rint(np.concatenate(list(map(np.diff, axes))) / gaps.min()) for axes in lines)
    return float(gaps.min()) if all(np.gcd.reduce(x.astype(np.int64)) == 1 for x in own) else 0.0


def _sample(tails: Points, heads: Points) -> Points:
    """Spread points evenly along edges, in a way that neither their order nor direction affects."""
    sizes = abs(heads - tails)
    order = np.argsort(sizes)
    ends = np.cumsum(sizes[order])
    along = (np.arange(_SAMPLES // 2) + 0.5) * ends[-1] / (_SAMPLES // 2)
    rank = np.searchsorted(ends, along)
    edge = order[rank]
    offsets = (heads[edge] - tails[edge]) * (ends[rank] - along) / sizes[edge]
    return np.concatenate([tails[edge] + offsets, heads[edge] - offsets])


def _distances(points: Points, outlines: GeometryArray, progress: Progress) -> Floats:
    """Measure from each point to the nearest edge, which is sought by the middles of short cuts."""
    tails, heads, _ = edges_of(outlines)
    steps = heads - tails
    cuts = np.ceil(abs(steps) / _SPACING).astype(np.int64)
    edge = owners(cuts)
    middles = tails[edge] + steps[edge] * ((ranges(0 * cuts, cuts) + 0.5) / cuts[edge])
    progress.check()
    tree = progress.wait_for(lambda: cKDTree(pairs_of(middles), 64, balanced_tree=False))
    nearest = edge[tree.query(pairs_of(points), min(_CANDIDATES, len(middles)))[1]]
    return abs(nearest_on(points[:, None], tails[nearest], heads[nearest])[1]).min(axis=1)


def street_tolerance(streets: Streets, survey: int, progress: Progress) -> float:
    """Estimate it from the streets of a survey and the one before, since built-up edges do move."""
    then, now = streets.standing(survey - 1), streets.standing(survey)
    if (then == now).all():
        return LEAST
    before, after, kept = (
        read_shapes([streets.lines[row] for row in np.flatnonzero(rows).tolist()], progress)[0]
        for rows in (then & ~now, now & ~then, then & now)
    )
    return estimate_tolerance(before, after, lengths(kept).sum(), 0, progress)
