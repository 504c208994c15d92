"""Near misses: lines that stop just short of another line, or of the study area's edge."""

from __future__ import annotations

import numpy as np

from ..geometry import overlapping_boxes
from ..progress import Progress
from .bulk.noding import Graph, extended
from .bulk.runs import best_of_groups, components
from .bulk.shapes import Points, boxes_between, nearest_on

_BEHIND = -0.5
"""The cosine beyond which a line lies behind a loose end, which has then passed or left it."""


def closed_gaps(graph: Graph, gap: float, progress: Progress) -> tuple[Graph, Points]:
    """Lead each loose end on to every line within `gap` that is not behind it; give those ends.

    To reach only the nearest would let two loose ends join each other and miss the street ahead.
    """
    origins = graph.edges.ravel()
    degrees = np.bincount(origins)[origins]
    loose = np.flatnonzero(degrees == 1)
    tips = graph.nodes[origins[loose]]
    headings = tips - graph.nodes[origins[loose ^ 1]]
    end, edge = overlapping_boxes(boxes_between(tips, tips), graph.boxes(), gap, progress)
    tails, heads = graph.nodes[graph.edges[edge].T]
    share, offset = nearest_on(tips[end], tails, heads)
    distance = np.abs(offset)
    ahead = -(offset * headings[end].conj()).real >= _BEHIND * distance * np.abs(headings[end])
    near = np.flatnonzero(ahead & (distance <= gap) & (edge != loose[end] // 2))
    # A line runs from one junction to the next.
    through = np.flatnonzero(degrees == 2)
    through = through[np.argsort(origins[through], kind="stable")] // 2
    line = components(len(graph.edges), through[::2], through[1::2])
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
