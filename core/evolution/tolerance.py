"""Estimate by how much two surveys disagree where nothing has changed."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ..arrays import Floats
from ..progress import Progress
from .shapes import Points, Vertices
from .tables import runs

LEAST = 10.0
FARTHEST = 30.0
"""A boundary with no counterpart within this many metres has really changed."""

_SAMPLES = 4000
_SPACING = 20.0
_CANDIDATES = 8


def estimate_tolerance(
    before: Vertices, after: Vertices, unchanged: float, progress: Progress
) -> float:
    """Give 1.2 times the 90th percentile of the distance from old boundaries to new, in whole metres.

    `before` and `after` are the outlines that differ; `unchanged` is the length of all others.
    """
    starts, steps = before.edges()
    length = abs(steps).sum()
    if 9 * length <= unchanged or not len(after.points):
        return LEAST
    distances = _distances(_sample(starts, steps), *after.edges(), progress)
    zeros = np.zeros(round(len(distances) * unchanged / length))
    near = np.concatenate([zeros, distances[distances <= FARTHEST]])
    return max(float(round(1.2 * np.percentile(near, 90))), LEAST) if len(near) else LEAST


def _sample(starts: Points, steps: Points) -> Points:
    """Spread points evenly along edges, in a way that neither their order nor direction affects."""
    middles = starts + steps / 2
    order = np.argsort(abs(steps), kind="stable")
    lengths = abs(steps)[order]
    ends = np.cumsum(lengths)
    along = (np.arange(_SAMPLES // 2) + 0.5) * ends[-1] / (_SAMPLES // 2)
    edge = np.searchsorted(ends, along)
    offsets = steps[order[edge]] * ((ends[edge] - along) / lengths[edge] - 0.5)
    return np.concatenate([middles[order[edge]] + offsets, middles[order[edge]] - offsets])


def _distances(points: Points, starts: Points, steps: Points, progress: Progress) -> Floats:
    """Measure from each point to the nearest edge, which is sought by the middles of short cuts."""
    cuts = np.ceil(abs(steps) / _SPACING).astype(np.int64)
    edge, cut = runs(np.zeros_like(cuts), cuts)
    middles = starts[edge] + steps[edge] * ((cut + 0.5) / cuts[edge])
    progress.check()
    tree = cKDTree(_pairs(middles), leafsize=64, balanced_tree=False, compact_nodes=False)
    progress.check()
    nearest = edge[tree.query(_pairs(points), min(_CANDIDATES, len(middles)))[1]]
    away, step = points[:, None] - starts[nearest], steps[nearest]
    return abs(away - step * np.clip((away / step).real, 0, 1)).min(axis=1)


def _pairs(points: Points) -> Floats:
    return points.view(np.float64).reshape(-1, 2)
