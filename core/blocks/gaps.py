"""Near misses: lines that stop just short of another line, or of the study area's edge."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Ints
from ..common.progress import Progress
from ..common.ragged import best_of_groups, components
from ..geometry.geometry_array import Points, boxes_between, nearest_on
from ..geometry.noding import Graph, extended
from ..geometry.rtree import overlapping_boxes

_BEHIND = -0.5
"""The cosine beyond which a line lies behind a loose end, which has then passed or left it."""
_HOOK = 1.0
"""In metres. The double click that ends a traced line leaves a shorter stroke, in any direction."""


def closed_gaps(graph: Graph, gap: float, progress: Progress) -> tuple[Graph, Points]:
    """Lead each loose end on to every line within `gap` that is not behind it; give those ends.

    To reach only the nearest would let two loose ends join each other and miss the street ahead.
    """
    origins = graph.edges.ravel()
    degrees = np.bincount(origins)[origins]
    loose = np.flatnonzero(degrees == 1)
    tips = graph.nodes[origins[loose]]
    through = np.flatnonzero(degrees == 2)
    through = through[np.argsort(origins[through], kind="stable")]
    headings = tips - _a_little_back(graph, loose, through)
    end, edge = overlapping_boxes(boxes_between(tips, tips), graph.boxes(), gap, progress)
    tails, heads = graph.nodes[graph.edges[edge].T]
    share, offset = nearest_on(tips[end], tails, heads)
    distance = np.abs(offset)
    ahead = -(offset * headings[end].conj()).real >= _BEHIND * distance * np.abs(headings[end])
    # A line runs from one junction to the next.
    line = components(len(graph.edges), through[::2] // 2, through[1::2] // 2)
    own = (edge == loose[end] // 2) | ((line[edge] == line[loose[end] // 2]) & (distance < _HOOK))
    near = np.flatnonzero(ahead & (distance <= gap) & ~own)
    near = near[best_of_groups(-distance[near], end[near] * len(line) + line[edge[near]])]
    if not len(near):
        return graph, tips[:0]
    starts = tips[end[near]]
    targets = np.where(share < 1, tails + share * (heads - tails), heads)[near]
    segments = np.arange(2 * len(near)).reshape(2, -1).T
    # Two ends that face each other are one gap.
    second_of_two = np.isin(targets, starts) & (np.maximum(starts, targets) == starts)
    places = np.unique(starts[~second_of_two])
    return extended(graph, np.append(starts, targets), segments, progress), places


def _a_little_back(graph: Graph, loose: Ints, through: Ints) -> Points:
    """Follow each line back from its loose end to the first vertex past any hook, or a junction.

    The ends of edges are numbered two by two, and `through` lists in pairs those that meet alone.
    """
    places = graph.nodes[graph.edges.ravel()]
    onward = np.arange(len(places))
    onward[through] = through.reshape(-1, 2)[:, ::-1].ravel() ^ 1
    reached, going = loose ^ 1, np.arange(len(loose))
    while len(going):
        at = reached[going]
        going = going[(abs(places[at] - places[loose[going]]) < _HOOK) & (onward[at] != at)]
        reached[going] = onward[reached[going]]
    return places[reached]
