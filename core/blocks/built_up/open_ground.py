"""Open ground by morphological opening: what discs can cover in a block, clear of its buildings.

The buffers are mitred and each building counts as its bounding rectangle, so that edges run
straight and square to the buildings, as plot lines do.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np
from qgis.core import Qgis, QgsGeometry, QgsRectangle
from scipy.spatial import cKDTree

from ...common.arrays import Flags, Floats, Ints, NDArray
from ...common.progress import Progress
from ...common.ragged import batches, members_of, owners, ranges
from ...geometry.adjacency import nearby_groups
from ...geometry.apportioning import Apportionment
from ...geometry.geometry_array import GeometryArray, pairs_of
from ...geometry.hulls import smallest_rectangles
from ...geometry.measurement import areas, boxes
from ...geometry.point_in_polygon import holding_pairs
from ...geometry.qgs_geometry import from_wkb, to_wkb
from ...geometry.robust_overlay import solid
from ...geometry.wkb import read_shapes, write_polygons
from ...inputs.choices import BlockSettings

_OVERSHOOT = 2.0
"""In metres: how far discs may pass a street's axis, so that they leave no thread along it."""
_MITRE = 2.0
_MAX_RECTANGLE = 2.5
"""A building that fills less of its rectangle than one over this keeps its own outline."""
_TILE = 500.0
_MAX_UNTILED = 400
_MAX_PROBES = 200
_MAX_TRIES = 10
_CORNERS = np.array([[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
_Job = tuple[int, bytes, tuple[float, ...]]
"""A block, the bytes of its buildings' numbers, and the tile to draw if they are too many."""


@dataclass(frozen=True, eq=False)
class Drawn:
    """The built-up ground of some blocks, at several stages."""

    whole: Flags
    """Stages by blocks: those that hold buildings, and have no room for open ground."""
    polygons: GeometryArray
    """The built-up ground of the others. What does not change is there once."""
    blocks: Ints
    stages: Flags
    """Stages by polygons."""


def draw_built_up(
    blocks: GeometryArray,
    buildings: GeometryArray,
    parts: Apportionment,
    stages: Sequence[Flags],
    settings: BlockSettings,
    progress: Progress,
) -> Drawn:
    """Draw the ground around the buildings that stand at each stage, each within its own blocks."""
    whole = np.array(list(_full_blocks(blocks, buildings, parts, stages, settings, progress)))
    bounds, reach = boxes(buildings), settings.clearance + settings.open_width
    jobs: dict[_Job, list[int]] = {}
    for stage, there in enumerate(stages):
        own = parts.where(there[parts.polygon] & ~whole[stage, parts.tile])
        for job in _jobs(own, bounds, reach, progress):
            jobs.setdefault(job, []).append(stage)
    members = [np.frombuffer(job[1], np.int64) for job in jobs]
    used = np.unique(np.concatenate([np.zeros(0, np.int64), *members]))
    margin = settings.clearance + settings.open_width / 2
    plots = np.full(len(buildings), b"", object)
    plots[used] = _widened(buildings.take(used), margin, progress.quiet())
    outlines, listed = write_polygons(blocks), list(zip(jobs, members))

    def draw(some: slice) -> list[bytes]:
        return [
            _built_up(outlines[block], plots[rows], bounds[rows], tile, settings)
            for (block, _, tile), rows in progress.quiet().each(listed[some], 1)
        ]

    chunks = batches(np.array([len(rows) + 10 for rows in members], np.int64), 500)
    grounds = [wkb for some in progress.in_threads(draw, chunks) for wkb in some]
    for index, ((block, _, _), own_stages) in enumerate(jobs.items()):
        if grounds[index] is outlines[block]:
            whole[own_stages, block], grounds[index] = True, b""
    polygons, job_of, _ = read_shapes(grounds)
    at = np.zeros((len(stages), len(jobs)), bool)
    for index, own_stages in enumerate(jobs.values()):
        at[own_stages, index] = True
    return Drawn(
        whole, polygons, np.array([job[0] for job in jobs], np.int64)[job_of], at[:, job_of]
    )


def _full_blocks(
    blocks: GeometryArray,
    buildings: GeometryArray,
    parts: Apportionment,
    stages: Sequence[Flags],
    settings: BlockSettings,
    progress: Progress,
) -> Iterator[Flags]:
    """Tell ordinary town blocks without drawing: no probe of a grid could be near a disc's centre.

    A probe is near a building if it is near one of its corners or its middle. Each block is lifted
    to a height of its own, so that one search tree serves them all.
    """
    spacing = min(settings.open_width / 2, settings.clearance + settings.open_width / 4)
    near = settings.clearance + settings.open_width / 2 - spacing / np.sqrt(2)
    frames = boxes(blocks)
    across, down = np.ceil((frames[:, 2:] - frames[:, :2]) / spacing).astype(np.int64).T
    tried = np.isin(np.arange(len(blocks)), parts.tile) & (across * down <= _MAX_PROBES)
    counts = across * down * tried
    block = owners(counts)
    row, column = np.divmod(ranges(0 * counts, counts), across[block])
    probes = frames[block, 0] + 1j * frames[block, 1] + spacing * (column + 1j * row + 0.5 + 0.5j)
    inside, holder = holding_pairs(probes, blocks, progress.quiet())
    inside = inside[holder == block[inside]]
    block = block[inside]
    lifted = np.column_stack([pairs_of(probes[inside]), 2 * near * block])
    cover = np.full(len(block), -1)
    for there in stages:
        progress.check()
        held = np.zeros(len(blocks), bool)
        held[parts.tile[there[parts.polygon]]] = True
        cover[~np.append(there, False)[cover]] = -1
        for corners in (False, True):
            asked = np.flatnonzero((cover < 0) & held[block])
            own = parts.where(there[parts.polygon] & np.isin(parts.tile, block[asked]))
            shapes = buildings.take(own.polygon)
            if len(shapes):
                middles = shapes.sum(shapes.points) / shapes.sizes
                part = owners(shapes.sizes) if corners else np.arange(len(shapes))
                places = pairs_of(shapes.points if corners else middles)
                tree = cKDTree(
                    np.column_stack([places, 2 * near * own.tile[part]]), 32, False, False, False
                )
                found = tree.query(lifted[asked], distance_upper_bound=near)[1]
                cover[asked] = np.append(own.polygon[part], -1)[found]
        yield held & tried & ~np.isin(np.arange(len(blocks)), block[cover < 0])


def _jobs(parts: Apportionment, bounds: Floats, reach: float, progress: Progress) -> Iterator[_Job]:
    """Group the buildings whose ground may meet, and cut large groups into overlapping tiles."""
    if not len(parts.polygon):
        return
    groups = nearby_groups(bounds[parts.polygon], 2 * reach, parts.tile, progress.quiet())
    for rows in members_of(groups):
        block, members = int(parts.tile[rows[0]]), np.sort(parts.polygon[rows]).astype(np.int64)
        if len(members) <= _MAX_UNTILED:
            yield block, members.tobytes(), ()
            continue
        low, high = bounds[members, :2] - 2 * reach, bounds[members, 2:] + 2 * reach
        starts = (
            _TILE * np.arange(a // _TILE, b // _TILE + 1) for a, b in zip(low.min(0), high.max(0))
        )
        for corner in product(*starts):
            progress.check()
            near = members[((low < np.add(corner, _TILE)) & (high > corner)).all(axis=1)]
            if len(near):
                yield block, near.tobytes(), (*corner, *np.add(corner, _TILE))


def _widened(buildings: GeometryArray, margin: float, progress: Progress) -> list[bytes]:
    """Widen each building's rectangle or, if that is much larger than it, its outline."""
    centres, *sides = buildings.in_pieces(smallest_rectangles, progress).T
    length, depth = (side / 2 + margin * side / np.abs(side).clip(1e-9) for side in sides)
    corners = centres[:, None] + np.column_stack([length, depth]) @ _CORNERS
    rings = np.arange(len(buildings) + 1, dtype=np.int64)
    plots = write_polygons(GeometryArray(corners.ravel(), 5 * rings, rings))
    loose = np.flatnonzero(np.abs(sides[0] * sides[1]) >= _MAX_RECTANGLE * areas(buildings))
    for row, wkb in progress.each(zip(loose, write_polygons(buildings.take(loose))), len(loose)):
        plots[row] = to_wkb(mitred(from_wkb(wkb).simplify(1), margin))
    return plots


def _is_full(room: QgsGeometry, plots: NDArray[np.object_], bounds: Floats) -> bool:
    """Try to cover the room for discs' centres with a few plots, each the nearest to the rest."""
    middles = bounds[:, :2] + bounds[:, 2:]
    tried: list[int] = []
    while not room.isEmpty() and len(tried) < _MAX_TRIES:
        middle = room.pointOnSurface().asPoint()
        row = int(np.abs(middles - (2 * middle.x(), 2 * middle.y())).max(axis=1).argmin())
        if row in tried:
            break
        tried.append(row)
        room = room.difference(from_wkb(plots[row]))
    return bool(room.isEmpty() and not room.lastError())


def _built_up(
    outline: bytes,
    plots: NDArray[np.object_],
    bounds: Floats,
    tile: tuple[float, ...],
    settings: BlockSettings,
) -> bytes:
    """Give what no disc covers, within reach of some buildings: `outline` itself if that is all.

    No disc has its centre in their `plots`.
    """
    radius, block = settings.open_width / 2, from_wkb(outline)
    inset = min(_OVERSHOOT, radius / 2) - radius
    frame = QgsRectangle(*bounds[:, :2].min(axis=0), *bounds[:, 2:].max(axis=0))
    is_compact = frame.buffered(settings.clearance + radius).contains(block.boundingBox())
    if is_compact and not tile and _is_full(mitred(block, inset), plots, bounds):
        return outline
    no_centre = QgsGeometry.unaryUnion([from_wkb(wkb) for wkb in plots])
    reach = mitred(no_centre, radius)
    if tile:
        reach = reach.intersection(QgsGeometry.fromRect(QgsRectangle(*tile)))
    block = block.intersection(QgsGeometry.fromRect(reach.boundingBox().buffered(3 * radius)))
    centres = mitred(block, inset).difference(no_centre)
    ground = solid(block.intersection(reach))
    if not centres.isEmpty() and not ground.isEmpty():
        ground = solid(ground.difference(mitred(centres, radius, 1.2)))
    return b"" if ground.isEmpty() else to_wkb(ground)


def mitred(geometry: QgsGeometry, distance: float, limit: float = _MITRE) -> QgsGeometry:
    """Widen or narrow polygons, keeping their corners."""
    return geometry.buffer(distance, 1, Qgis.EndCapStyle.Flat, Qgis.JoinStyle.Miter, limit)
