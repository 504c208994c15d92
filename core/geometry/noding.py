"""Iterated snap noding: a plane graph from lines that cross, touch and run along one another."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.spatial import cKDTree

from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress
from ..common.ragged import components
from .geometry_array import (
    POINTS_AT_ONCE,
    GeometryArray,
    Points,
    boxes_between,
    cross,
    nearest_on,
    pairs_of,
)
from .rtree import overlapping_boxes

SNAP = 0.001
"""A point within this many metres of a line is on it, as it was before being reprojected."""
_SNAPS = np.repeat([SNAP, 2 * SNAP, 4 * SNAP, 8 * SNAP, 16 * SNAP], 20)
"""For each round. In a dense tangle cuts can undo one another, until a wider snap welds it."""


@dataclass(frozen=True, eq=False)
class Graph:
    """Straight edges that meet only at their ends. Nodes are sorted, so input order is lost."""

    nodes: Points
    edges: Ints
    """A row of two nodes for each edge."""

    def boxes(self) -> Floats:
        """Give each edge's bounding box."""
        return boxes_between(*self.nodes[self.edges.T])


def graph_of(lines: GeometryArray, progress: Progress) -> Graph:
    """Make the graph of some lines and outlines."""
    nothing = Graph(np.zeros(0, complex), np.zeros((0, 2), np.int64))
    tails = np.delete(np.arange(len(lines.points)), lines.rings[1:] - 1)
    return extended(nothing, lines.points, np.column_stack([tails, tails + 1]), progress)


def extended(graph: Graph, points: Points, segments: Ints, progress: Progress) -> Graph:
    """Add segments, given as rows of two indexes in `points`, and cut all that they meet.

    A cut bends an edge by up to `SNAP`, so what was cut is looked at again until nothing meets.
    """
    nodes = np.concatenate([graph.nodes, points])
    edges = np.vstack([graph.edges, segments + len(graph.nodes)])
    fresh = np.arange(len(edges)) >= len(graph.edges)
    for snap in _SNAPS:
        graph, fresh = _welded(nodes, edges, fresh, snap, progress)
        cut, at = _cuts(graph, fresh, progress)
        if not len(cut):
            return graph
        nodes, edges, fresh = _split(graph, cut, at)
    raise StudyError(
        tr(
            "Lines are too tangled to be cut near {x}, {y}.",
            x=round(at[0].real),
            y=round(at[0].imag),
        ),
        tr("Delete the lines that are drawn many times over at that place."),
    )


def _welded(
    nodes: Points, edges: Ints, fresh: Flags, snap: float, progress: Progress
) -> tuple[Graph, Flags]:
    """Make one node of those that all but coincide, and one edge of those that then do."""
    distinct, _, number = np.unique(nodes, return_index=True, return_inverse=True)
    progress.check()
    # Only a node that is next to another along x can be close to one.
    narrow = np.diff(distinct.real, prepend=-np.inf, append=np.inf) <= 2 * snap
    crowded = np.flatnonzero(narrow[:-1] | narrow[1:])
    tree = cKDTree(pairs_of(distinct[crowded]), balanced_tree=False, compact_nodes=False)
    progress.check()
    close = crowded[tree.query_pairs(2 * snap, output_type="ndarray")]
    progress.check()
    if len(close):
        group = components(len(distinct), *close.T)
        number = np.unique(group, return_index=True)[1][group][number]
        fresh = fresh | (distinct[number] != nodes)[edges].any(1)
    tails, heads = number[edges.T]
    keys = np.minimum(tails, heads) * len(distinct) + np.maximum(tails, heads)
    keys, edge = np.unique(keys[tails != heads], return_inverse=True)
    graph = Graph(distinct, np.column_stack(np.divmod(keys, max(len(distinct), 1))))
    return graph, np.bincount(edge, fresh[tails != heads], len(keys)) > 0


def _cuts(graph: Graph, fresh: Flags, progress: Progress) -> tuple[Ints, Points]:
    """Find the edges that a fresh edge meets away from their ends, or that meet it, and where."""
    bounds = graph.boxes()
    first, second = overlapping_boxes(bounds[fresh], bounds, SNAP, progress)
    first = np.flatnonzero(fresh)[first]
    once = (first < second) | ~fresh[second]
    first, second = np.minimum(first, second)[once], np.maximum(first, second)[once]
    found = [(first[:0], graph.nodes[:0])]
    for start in range(0, len(first), POINTS_AT_ONCE):
        progress.check()
        batch = slice(start, start + POINTS_AT_ONCE)
        found += _meetings(graph, first[batch], second[batch])
    return np.concatenate([cut for cut, _ in found]), np.concatenate([at for _, at in found])


def _meetings(graph: Graph, first: Ints, second: Ints) -> list[tuple[Ints, Points]]:
    a, b = graph.nodes[graph.edges[first].T]
    c, d = graph.nodes[graph.edges[second].T]
    found, touching = [], np.zeros(len(first), bool)
    for edge, tail, head, ends in (first, a, b, (c, d)), (second, c, d, (a, b)):
        for end in ends:
            offset = nearest_on(end, tail, head)[1]
            near = offset.real**2 + offset.imag**2 <= SNAP**2
            touching |= near
            near &= (end != tail) & (end != head)
            found.append((edge[near], end[near]))
    first, second, a, b, c, d = (column[~touching] for column in (first, second, a, b, c, d))
    before, after = cross(d - c, a - c), cross(d - c, b - c)
    crossing = (before * after < 0) & (cross(b - a, c - a) * cross(b - a, d - a) < 0)
    at = a[crossing] + (b - a)[crossing] * (before[crossing] / (before - after)[crossing])
    return [*found, (first[crossing], at), (second[crossing], at)]


def _split(graph: Graph, cut: Ints, at: Points) -> tuple[Points, Ints, Flags]:
    """Replace each edge that is cut by its pieces, which are fresh."""
    nodes, broken = np.concatenate([graph.nodes, at]), np.unique(cut)
    edge = np.concatenate([broken, broken, cut])
    stops = np.concatenate([*graph.edges[broken].T, len(graph.nodes) + np.arange(len(at))])
    order = np.lexsort((np.abs(nodes[stops] - nodes[graph.edges[edge, 0]]), edge))
    edge, stops = edge[order], stops[order]
    pieces = np.column_stack([stops[:-1], stops[1:]])[edge[:-1] == edge[1:]]
    whole = np.delete(graph.edges, broken, axis=0)
    return nodes, np.vstack([whole, pieces]), np.arange(len(whole) + len(pieces)) >= len(whole)
