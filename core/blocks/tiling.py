"""The blocks of one date, as the faces of its networks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.findings import Finding, Kind
from ..common.progress import Progress
from ..common.ragged import best_of_runs, components, sums
from ..geometry.faces import OUTSIDE, Faces, dissolved, faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import areas, inner_points, lengths
from ..geometry.noding import graph_of
from ..geometry.point_in_polygon import locate
from ..geometry.wkb import multi_point
from ..inputs.reading import Layer
from .gaps import closed_gaps

SMALLEST = 100.0
"""In m²: a face under this is a speck."""
THINNEST = 1.5
"""In metres: a face whose mean width is under this is a sliver, as a line drawn twice makes."""


@dataclass(frozen=True, eq=False)
class Tiling:
    """The blocks of one date, not yet numbered."""

    polygons: GeometryArray
    measures: Mapping[str, Floats] = field(default_factory=dict)
    """Those that the outlines alone do not give."""
    labels: Sequence[str] | None = None
    findings: tuple[Finding, ...] = ()


def tile_networks(
    networks: Sequence[Layer],
    water: Sequence[Layer],
    area: GeometryArray,
    gap: float,
    progress: Progress,
) -> Tiling:
    """Cut the study area along lines and the outlines of polygons, leaving no speck or sliver."""
    graph = graph_of(joined([area, *(layer.parts for layer in (*networks, *water))]), progress)
    graph, gaps = closed_gaps(graph, gap, progress)
    gaps = gaps[locate(gaps, area, progress) >= 0]
    faces = faces_of(graph, progress)
    spots, sizes = inner_points(faces.polygons), areas(faces.polygons)
    inside = locate(spots, area, progress) >= 0
    owner = _without_specks(faces, np.where(inside, np.arange(len(spots)), OUTSIDE), progress)
    polygons, owners = dissolved(faces, owner, progress)
    wet = locate(spots, surfaces_of(water), progress) >= 0
    total, watery = (sums(owner + 1, part)[owners + 1] for part in (sizes, sizes * wet))
    merged = inside & too_slight(sizes, lengths(faces.polygons))
    found = (
        Finding(kind, count=len(places), places=multi_point(places))
        for kind, places in ((Kind.GAPS_CLOSED, gaps), (Kind.SPECKS_MERGED, spots[merged]))
        if len(places)
    )
    return Tiling(polygons, {"water": watery / total}, findings=tuple(found))


def surfaces_of(water: Sequence[Layer]) -> GeometryArray:
    """Give the polygons of water layers, without their lines."""
    return joined([layer.only(layer.closed).parts for layer in water])


def too_slight(sizes: Floats, perimeters: Floats) -> Flags:
    """Tell specks and slivers. A block of exactly the least size stays one in any CRS."""
    return (sizes < SMALLEST - 1e-3) | (2 * sizes < THINNEST * perimeters)


def _without_specks(faces: Faces, owner: Ints, progress: Progress) -> Ints:
    """Give each speck to the neighbour with the longest shared edge, until none is left."""
    count, sizes = len(owner) + 1, areas(faces.polygons)
    along = np.diff(faces.graph.nodes[faces.graph.edges]).ravel()
    along = np.column_stack([along, -along])
    # Of equally long edges, the one to the south-west wins, whatever the order or the CRS.
    length, pull = np.abs(along), np.abs(along) + 1e-4 * (0.8 * along.real - 0.6 * along.imag)
    # Here 0 is the outside, so that owners can be counted.
    owner = np.append(owner + 1, 0)
    while True:
        progress.check()
        sides = owner[faces.sides]
        apart = sides != sides[:, ::-1]
        slight = too_slight(
            sums(owner[:-1], sizes, count), sums(sides[apart], length[apart], count)
        )
        leaving = apart & slight[sides] & (sides > 0).all(1, keepdims=True)
        if not leaving.any():
            return owner[:-1] - 1
        pairs, pair = np.unique((sides * count + sides[:, ::-1])[leaving], return_inverse=True)
        specks, hosts = np.divmod(pairs, count)
        best = best_of_runs(sums(pair, pull[leaving]), specks)
        owner = components(count, specks[best], hosts[best])[owner]
