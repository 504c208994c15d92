"""Land take: ground that was open at one date and is built-up at the next, and where it lies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TypeVar

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ..common.arrays import Flags, Floats, Ints
from ..common.progress import Progress
from ..common.ragged import components, members_of
from ..geometry.adjacency import TOUCH
from ..geometry.arrangement import Arrangement
from ..geometry.geometry_array import GeometryArray, boxes_between, nearest_on
from ..geometry.measurement import boxes, oriented
from ..geometry.polygon_array import PolygonArray, edges_of
from ..geometry.qgs_geometry import from_wkb, prepared, single_parts, to_wkb
from ..geometry.robust_overlay import crop, solid
from ..geometry.rtree import overlapping_boxes
from ..geometry.wkb import read_shapes, write_polygons

ENVELOPE = 50.0
"""In metres: the envelope is built-up ground, widened by this and narrowed again."""
_MIN_PATCH = 100.0
"""In m²: less is a corner that the envelope rounds off."""
_MIN_RESERVE = 1_000.0
_TILE = 1_500.0
_RIM = 1.0
R = TypeVar("R")


class Fate(IntEnum):
    """What became of a patch of ground. The values are saved in studies."""

    BUILT_BEFORE = 0
    UNDATED = 1
    INFILL = 2
    EXTENSION = 3
    OUTLYING = 4
    RELEASED = 5
    OPEN_INSIDE = 6
    """Still open at the last date, inside the envelope."""

    @property
    def word(self) -> str:
        """As files spell it, in either language."""
        return self.name.lower()


TAKEN = (Fate.INFILL, Fate.EXTENSION, Fate.OUTLYING)


@dataclass(frozen=True, eq=False)
class LandTake:
    """Patches of ground, a row each, in the order of their dates."""

    ground: PolygonArray
    fates: Ints
    surveys: Ints
    """The first survey at which the patch is seen in its new state."""


def measure_land_take(
    cells: Arrangement, built: Sequence[Flags], undated: Flags, gap: float, progress: Progress
) -> LandTake:
    """Sort what is taken into infill, extension and outlying. Ground within `gap` touches.

    `built` flags the cells that are built-up at each date, and `undated` those of unknown date.
    """
    quiet, last = progress.quiet(), len(built) - 1

    def union(chosen: Flags) -> GeometryArray:
        return cells.union(chosen, quiet)

    found = [(union(built[0] & ~undated), Fate.BUILT_BEFORE, 0), (union(undated), Fate.UNDATED, 0)]
    for index, (then, now) in progress.part(0, 0.7).each(enumerate(zip(built, built[1:]), 1), last):
        before, taken = union(then), union(now & ~then)
        inside, outside, source = _split_by_envelope(taken, before, quiet)
        touching = _touching(taken, before, max(gap, TOUCH), quiet)[source]
        found += [
            (inside, Fate.INFILL, index),
            (outside.take(touching), Fate.EXTENSION, index),
            (outside.take(~touching), Fate.OUTLYING, index),
            (union(then & ~now), Fate.RELEASED, index),
        ]
    found.append((_open_inside(union(built[-1]), progress.part(0.7, 1)), Fate.OPEN_INSIDE, last))
    patches, fates, surveys = zip(*found)
    counts = [len(each) for each in patches]
    ground = PolygonArray.joined([PolygonArray.of(each) for each in patches])
    return LandTake(ground, *(np.repeat(c, counts).astype(np.int64) for c in (fates, surveys)))


def _near_envelope(
    built: GeometryArray,
    frames: Floats,
    work: Callable[[int, QgsGeometry, list[QgsGeometry]], R],
    progress: Progress,
) -> list[R]:
    """Give `work` each frame's number, the envelope there, and the built-up ground near it.

    The envelope is a morphological closing, less a rim that its rounded corners would leave.
    """
    frame, near = overlapping_boxes(frames, boxes(built), 2 * ENVELOPE, progress.quiet())
    polygons = write_polygons(built)
    neighbours = dict(zip(np.unique(frame).tolist(), (near[rows] for rows in members_of(frame))))

    def close(index: int) -> R:
        progress.check()
        window = QgsRectangle(*frames[index]).buffered(2 * ENVELOPE + 1)
        parts = (from_wkb(polygons[row]) for row in neighbours.get(index, ()))
        own = [p if window.contains(p.boundingBox()) else crop(p, window) for p in parts]
        own = [part for each in own for part in single_parts(each) if not part.isEmpty()]
        wide = QgsGeometry.unaryUnion([part.simplify(_RIM).buffer(ENVELOPE, 4) for part in own])
        return work(index, wide.buffer(-ENVELOPE - _RIM, 4), own)

    return progress.in_threads(close, range(len(frames)))


def _split_by_envelope(
    taken: GeometryArray, built: GeometryArray, progress: Progress
) -> tuple[GeometryArray, GeometryArray, Ints]:
    """Give the parts inside the envelope of `built`, those outside, and the patch of the latter."""
    bounds, patches = boxes(taken), write_polygons(taken)
    tiles = members_of(np.unique((bounds[:, :2] // _TILE) @ [1, 1j], return_inverse=True)[1])
    frames = np.array([[*bounds[r, :2].min(0), *bounds[r, 2:].max(0)] for r in tiles])
    inside, outside = [b""] * len(patches), list(patches)

    def split(tile: int, envelope: QgsGeometry, _: object) -> None:
        if envelope.isEmpty():
            return
        engine = prepared(envelope)
        for row in progress.each(tiles[tile].tolist(), len(tiles[tile])):
            patch = from_wkb(patches[row])
            if engine.contains(patch.constGet()):
                inside[row], outside[row] = patches[row], b""
            elif engine.intersects(patch.constGet()):
                within = solid(patch.intersection(envelope))
                if patch.area() - within.area() < min(_MIN_PATCH, within.area()):
                    inside[row], outside[row] = patches[row], b""
                elif within.area() >= _MIN_PATCH:
                    inside[row] = to_wkb(within)
                    outside[row] = to_wkb(solid(patch.difference(envelope)))

    _near_envelope(built, frames.reshape(-1, 4), split, progress)
    rest, source, _ = read_shapes(outside)
    return oriented(read_shapes(inside)[0]), oriented(rest), source


def _touching(taken: GeometryArray, built: GeometryArray, gap: float, progress: Progress) -> Flags:
    """Flag the patches within `gap` of `built`, and all others of the same estate."""
    estate = components(len(taken), *_near_pairs(taken, taken, gap, progress))
    return np.isin(estate, estate[_near_pairs(taken, built, gap, progress)[0]])


def _near_pairs(
    first: GeometryArray, second: GeometryArray, gap: float, progress: Progress
) -> tuple[Ints, Ints]:
    """Pair polygons of which the first has a corner within `gap` of an edge of the second."""
    corners, _, one = edges_of(first)
    tails, heads, other = edges_of(second)
    spots, edges = boxes_between(corners, corners), boxes_between(tails, heads)
    corner, edge = overlapping_boxes(spots, edges, gap, progress)
    near = abs(nearest_on(corners[corner], tails[edge], heads[edge])[1]) <= gap
    return one[corner[near]], other[edge[near]]


def _open_inside(built: GeometryArray, progress: Progress) -> GeometryArray:
    """Give the envelope less the built-up ground, tile by tile."""
    spans = boxes(built) // _TILE
    tiles = {
        (x, y)
        for west, south, east, north in np.unique(spans.astype(np.int64), axis=0).tolist()
        for x in range(west, east + 1)
        for y in range(south, north + 1)
    }
    frames = _TILE * np.array([(x, y, x + 1, y + 1) for x, y in sorted(tiles)]).reshape(-1, 4)

    def rest(tile: int, envelope: QgsGeometry, ground: list[QgsGeometry]) -> bytes:
        if envelope.isEmpty():
            return b""
        left = envelope.difference(QgsGeometry.collectGeometry(ground))
        return to_wkb(crop(solid(left), QgsRectangle(*frames[tile])))

    rests = _near_envelope(built, frames, rest, progress)
    patches = oriented(read_shapes(rests)[0])
    return patches.take(PolygonArray.of(patches).areas >= _MIN_RESERVE)
