"""The blocks of one date, as the faces of its networks."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from ..common.arrays import Flags, Floats
from ..common.findings import Finding, Kind
from ..common.progress import Progress
from ..common.ragged import sums
from ..geometry.arrangement import Arrangement
from ..geometry.faces import OUTSIDE, dissolved, faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import lengths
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
    streetless: bool = False
    """Whether there is neither a network nor a ready-made block, but only the study area."""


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
    arrangement = Arrangement(faces)
    spots, sizes = arrangement.spots, arrangement.areas
    inside = locate(spots, area, progress) >= 0
    owner = arrangement.eliminate(
        np.where(inside, np.arange(len(spots)), OUTSIDE), too_slight, progress
    )
    polygons, owners = dissolved(faces, owner, progress)
    wet = locate(spots, surfaces_of(water), progress) >= 0
    total, watery = (sums(owner + 1, part)[owners + 1] for part in (sizes, sizes * wet))
    merged = inside & too_slight(sizes, lengths(faces.polygons))
    found = (
        Finding(kind, count=len(places), places=multi_point(places))
        for kind, places in ((Kind.GAPS_CLOSED, gaps), (Kind.SPECKS_MERGED, spots[merged]))
        if len(places)
    )
    return Tiling(polygons, {"water": watery / total}, None, tuple(found), not networks)


def surfaces_of(water: Sequence[Layer]) -> GeometryArray:
    """Give the polygons of water layers, without their lines."""
    return joined([layer.only(layer.closed).parts for layer in water])


def too_slight(sizes: Floats, perimeters: Floats) -> Flags:
    """Tell specks and slivers. A block of exactly the least size stays one in any CRS."""
    return (sizes < SMALLEST - 1e-3) | (2 * sizes < THINNEST * perimeters)
