"""The ground that patches share, and what is left of one without others."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import chain

import numpy as np
from qgis.core import QgsGeometry, QgsRectangle

from ..common.progress import Progress
from ..common.ragged import batches, run_starts
from .clipping import common_rings
from .measurement import areas, oriented
from .polygon_array import PolygonArray
from .qgs_geometry import boxes_of, from_wkb, to_wkb
from .robust_overlay import checked, crop, solid
from .wkb import write_groups

HEAVY = 16 * 500
"""The bytes of 500 vertices. A heavier patch is cropped before it is worked on."""

_BYTES_AT_ONCE = 2_000_000
_PAIRS_A_CHUNK = 100
_SLOW = 40 * HEAVY


def common_ground(ones: PolygonArray, others: PolygonArray, progress: Progress) -> PolygonArray:
    """Intersect valid patches row with row. Where one lies within the other, it is the answer."""
    found, weights = PolygonArray.empty(len(ones)), np.maximum(ones.weights(), others.weights())
    wanted = ones.areas * others.areas > 0
    same = wanted & (ones.wkb == others.wkb)
    found[same] = ones[same]
    light = np.flatnonzero(wanted & ~same & (weights <= HEAVY))
    heavy = np.flatnonzero(wanted & ~same & (weights > HEAVY))
    for batch in batches(weights[light], _BYTES_AT_ONCE):
        rows = light[batch]
        part = progress.part(batch.start / len(ones), batch.stop / len(ones))
        found[rows] = _intersect_plain(ones[rows], others[rows], part.quiet())
        rows = rows[found.areas[rows] == 0]
        found[rows] = _intersect_light(ones[rows], others[rows], part)
    if len(heavy):
        found[heavy] = progress.wait_for(
            lambda: _intersect_heavy(ones[heavy], others[heavy], progress)
        )
    for whole in (ones, others):
        within = (found.areas > 0) & np.isclose(found.areas, whole.areas, rtol=1e-10, atol=1e-4)
        found[within] = whole[within]
    return found


def left_over(whole: bytes, parts: PolygonArray, progress: Progress) -> QgsGeometry:
    """Take the parts away from the whole."""

    def subtract() -> QgsGeometry:
        taken = [from_wkb(wkb) for wkb in parts.wkb if wkb]
        if not taken:
            return from_wkb(whole)
        union = taken[0] if len(taken) == 1 else QgsGeometry.unaryUnion(taken)
        progress.check()
        return solid(from_wkb(whole).difference(union))

    slow = len(whole) + parts.weights().sum() > _SLOW
    return progress.wait_for(subtract) if slow else subtract()


def _intersect_plain(ones: PolygonArray, others: PolygonArray, progress: Progress) -> PolygonArray:
    """Answer for the pairs of single rings that plainly cross, all at once. The rest stay empty."""
    found, both = PolygonArray.empty(len(ones)), PolygonArray.joined([ones, others]).rings()
    rows = np.flatnonzero((np.diff(both.firsts) == 1).reshape(2, -1).all(0))
    parts, pair = common_rings(oriented(both), rows, rows + len(ones), progress)
    starts = run_starts(pair)
    solved = rows[pair[starts]]
    found.wkb[solved] = np.array(write_groups(parts, starts), object)
    found.areas[solved] = areas(parts.grouped(starts))
    return found


def _intersect_light(ones: PolygonArray, others: PolygonArray, progress: Progress) -> PolygonArray:
    """Every PyQGIS call hands over the GIL, so threads gain only if they make no small ones."""
    pairs = []
    for one, other in zip(ones.wkb, others.wkb):
        progress.check()
        pairs.append((from_wkb(one), from_wkb(other)))
    chunks = [pairs[at : at + _PAIRS_A_CHUNK] for at in range(0, len(pairs), _PAIRS_A_CHUNK)]
    shared = progress.in_threads(lambda chunk: [a.intersection(b) for a, b in chunk], chunks)
    sound = (checked(ground, *pair) for ground, pair in zip(chain(*shared), pairs))
    return _gather(enumerate(sound), len(ones), progress)


def _intersect_heavy(ones: PolygonArray, others: PolygonArray, progress: Progress) -> PolygonArray:
    """Use one thread, since GEOS takes over a kilobyte for each vertex of two vast polygons."""
    partners: dict[bytes, list[tuple[int, bytes]]] = defaultdict(list)
    for row, pair in enumerate(zip(ones.wkb, others.wkb)):
        lighter, heavier = sorted(pair, key=len)
        partners[heavier].append((row, lighter))

    def shared() -> Iterator[tuple[int, QgsGeometry]]:
        for heavy, group in partners.items():
            geometries = [from_wkb(wkb) for _, wkb in group]
            for index, near in _crops(heavy, geometries):
                other = geometries[index]
                yield group[index][0], checked(near.intersection(other), near, other)

    return _gather(shared(), len(ones), progress)


def _gather(
    shared: Iterator[tuple[int, QgsGeometry]], count: int, progress: Progress
) -> PolygonArray:
    found = PolygonArray.empty(count)
    for row, geometry in shared:
        progress.check()
        if (area := geometry.area()) > 0:
            found.wkb[row], found.areas[row] = to_wkb(geometry), area
    return found


def _crops(wkb: bytes, others: list[QgsGeometry]) -> Iterator[tuple[int, QgsGeometry]]:
    """Give each of n others the part of a heavy polygon that is near it, cropped √n times."""
    heavy, boxes = from_wkb(wkb), boxes_of(others)
    sizes = boxes[:, 2:] - boxes[:, :2]
    side = int(len(others) ** 0.25)
    small = (sizes.max(axis=1) * side < math.sqrt(heavy.boundingBox().area())) & (side > 1)
    yield from ((index, heavy) for index in np.flatnonzero(~small).tolist())
    chosen = np.flatnonzero(small)
    for strip in np.array_split(chosen[np.argsort(boxes[chosen, 0])], side):
        for cell in filter(len, np.array_split(strip[np.argsort(boxes[strip, 1])], side)):
            box = QgsRectangle(*boxes[cell, :2].min(axis=0), *boxes[cell, 2:].max(axis=0))
            near = crop(heavy, box.buffered(1))
            yield from ((index, near) for index in cell)
