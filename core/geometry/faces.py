"""Polygonisation: the faces of a plane graph, traced on a half-edge structure (a DCEL).

Edge e is walked both ways: as half-edge 2e from its first node, and as 2e + 1 from its second.
"""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Ints
from ..common.progress import Progress
from ..common.ragged import best_of_runs, components, offsets, run_starts
from .cycles import cycles_of, successors, walk_round
from .geometry_array import NO_SHAPES, GeometryArray
from .measurement import areas
from .noding import Graph
from .point_in_polygon import holding_pairs

OUTSIDE = -1


@dataclass(frozen=True, eq=False)
class Faces:
    """A graph without its dead ends, and the polygons that it encloses."""

    graph: Graph
    polygons: GeometryArray
    sides: Ints
    """For each edge, the face on its left and that on its right, or `OUTSIDE`."""


def faces_of(graph: Graph, progress: Progress) -> Faces:
    """Find the faces. An edge with the same face on both sides cuts nothing and is dropped."""
    around = _around_nodes(graph)
    walks = cycles_of(_left_turns(graph, around))
    progress.check()
    cutting = walks[::2] != walks[1::2]
    halves = np.repeat(cutting, 2)
    graph = replace(graph, edges=graph.edges[cutting])
    return _trace(graph, offsets(halves)[around[halves[around]]], progress)


def dissolved(faces: Faces, owner: Ints, progress: Progress) -> tuple[GeometryArray, Ints]:
    """Join neighbouring faces of one owner, leaving out those of `OUTSIDE`; give the owners too."""
    sides = np.append(owner, OUTSIDE)[faces.sides]
    apart = sides[:, 0] != sides[:, 1]
    graph = replace(faces.graph, edges=faces.graph.edges[apart])
    merged = _trace(graph, _around_nodes(graph), progress)
    owners = np.full(len(merged.polygons) + 1, OUTSIDE)
    owners[merged.sides] = sides[apart]
    kept = owners[:-1] != OUTSIDE
    return merged.polygons.take(kept), owners[:-1][kept]


def _around_nodes(graph: Graph) -> Ints:
    """Sort half-edges by the node that they leave, then anticlockwise."""
    vectors = graph.nodes[graph.edges[:, ::-1]] - graph.nodes[graph.edges]
    origins = graph.edges.ravel()
    order = np.argsort(origins, kind="stable")
    return order[np.argsort((origins + 1j * np.angle(vectors).ravel())[order], kind="stable")]


def _left_turns(graph: Graph, around: Ints) -> Ints:
    """Give the half-edge that follows each one round the face on its left."""
    return successors(around[::-1], graph.edges.ravel())[np.arange(len(around)) ^ 1]


def _trace(graph: Graph, around: Ints, progress: Progress) -> Faces:
    if not len(around):
        return Faces(graph, NO_SHAPES, graph.edges)
    following = _left_turns(graph, around)
    walks = cycles_of(following)
    progress.check()
    # A walk that passes a node twice, round an island that touches the shore, is cut into rings.
    visits = graph.edges.ravel() * len(around) + walks
    regrouped = around[np.argsort(visits[around], kind="stable")]
    rings, heads = _rings(graph, successors(regrouped, visits)[following], around)
    progress.check()
    outer = areas(rings) > 0
    face_of_walk = np.full(walks.max() + 1, OUTSIDE)
    face_of_walk[walks[heads[outer]]] = np.arange(outer.sum())
    islands = heads[face_of_walk[walks[heads]] == OUTSIDE]
    # Walks that share an edge belong to one connected piece of the graph.
    pieces = components(len(face_of_walk), walks[::2], walks[1::2])[walks]
    shells = rings.take(outer)
    held, shell = holding_pairs(graph.nodes[graph.edges.ravel()[islands]], shells, progress)
    foreign = pieces[islands[held]] != pieces[heads[outer][shell]]
    held, shell = held[foreign], shell[foreign]
    tightest = best_of_runs(-areas(shells)[shell], held)
    face_of_walk[walks[islands[held[tightest]]]] = shell[tightest]
    face = face_of_walk[walks[heads]]
    order = np.lexsort((~outer, face))
    order = order[face[order] != OUTSIDE]
    polygons = rings.take(order).grouped(run_starts(face[order]))
    return Faces(graph, polygons, face_of_walk[walks].reshape(-1, 2))


def _rings(graph: Graph, following: Ints, around: Ints) -> tuple[GeometryArray, Ints]:
    """Write each cycle as a ring from its westernmost node; give its first half-edge too."""
    order, sizes = walk_round(following, around)
    heads = order[offsets(sizes)[:-1]]
    closed = np.insert(order, offsets(sizes)[1:], heads)
    points = graph.nodes[graph.edges.ravel()[closed]]
    return GeometryArray(points, offsets(sizes + 1), np.arange(len(heads) + 1)), heads
