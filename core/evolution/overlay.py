"""The two questions put to geometry: what ground do two shapes share, and is it a sliver?"""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import chain
from typing import TypeVar

from qgis.core import QgsGeometry, QgsRectangle

from ..geometry import from_wkb
from ..progress import Progress
from .shapes import HEAVY, NOTHING, Shape

T = TypeVar("T")

PRECISION = 0.001
"""In metres: what is narrower is rounding error, and a disc that fails by less does fit."""

_BATCH, _CHUNK = 4000, 100
_SLOW = 40 * HEAVY
# Not a round number, so that a crop runs along no edge and through no vertex.
_MARGIN = math.pi / 10


def common_ground(pairs: Sequence[tuple[Shape, Shape]], progress: Progress) -> list[Shape]:
    """Intersect each pair. Where one shape lies within the other, the answer is that very shape."""
    light: list[int] = []
    partners: dict[bytes, list[tuple[int, Shape]]] = defaultdict(list)
    for index, (one, other) in enumerate(pairs):
        if len(one.wkb) <= HEAVY >= len(other.wkb):
            light.append(index)
        elif len(one.wkb) > len(other.wkb):
            partners[one.wkb].append((index, other))
        else:
            partners[other.wkb].append((index, one))
    found = [NOTHING] * len(pairs)

    def overlay_heavy(wkb: bytes) -> None:
        others = [(index, from_wkb(shape.wkb)) for index, shape in partners[wkb]]
        for index, near, other in _crops(from_wkb(wkb), others):
            progress.check()
            found[index] = _shape_of(near.intersection(other), pairs[index])

    for start in range(0, len(light), _BATCH):
        batch = light[start : start + _BATCH]
        part = progress.part(0.8 * start / len(light), 0.8 * (start + len(batch)) / len(light))
        for index, shared in zip(batch, _intersect([pairs[index] for index in batch], part)):
            progress.check()
            found[index] = _shape_of(shared, pairs[index])
    if partners:
        stoppable(lambda: progress.part(0.8, 1).in_threads(overlay_heavy, [*partners]), progress)
    return found


def holds_disc(shape: Shape, width: float, progress: Progress) -> bool:
    """Tell whether a disc of this width fits in the shape, which is otherwise a sliver."""
    radius = max(width / 2 - PRECISION, PRECISION)
    return shape.area >= math.pi * radius**2 and _holds(from_wkb(shape.wkb), radius, progress)


def left_over(whole: Shape, parts: Sequence[Shape], progress: Progress) -> Shape:
    """Take the parts away from the whole."""

    def subtract() -> Shape:
        taken = [from_wkb(part.wkb) for part in parts]
        union = taken[0] if len(taken) == 1 else QgsGeometry.unaryUnion(taken)
        progress.check()
        return Shape.of(from_wkb(whole.wkb).difference(union))

    progress.check()
    if not parts:
        return whole
    slow = len(whole.wkb) + sum(len(part.wkb) for part in parts) > _SLOW
    return stoppable(subtract, progress) if slow else subtract()


def stoppable(work: Callable[[], T], progress: Progress) -> T:
    """Wait for work that GEOS cannot interrupt. On a cancel it is left to end by itself."""
    pool = ThreadPoolExecutor(1)
    future = pool.submit(work)
    pool.shutdown(wait=False)
    while not wait([future], 0.05).done:
        progress.check()
    return future.result()


def _intersect(pairs: list[tuple[Shape, Shape]], progress: Progress) -> Iterator[QgsGeometry]:
    """Every PyQGIS call hands over the GIL, so threads gain only if they make no small ones."""
    ready = [(from_wkb(a.wkb), from_wkb(b.wkb)) for a, b in progress.part(0, 0).each(pairs, _BATCH)]
    chunks = [ready[start : start + _CHUNK] for start in range(0, len(ready), _CHUNK)]
    return chain(*progress.in_threads(lambda chunk: [a.intersection(b) for a, b in chunk], chunks))


def _shape_of(geometry: QgsGeometry, pair: tuple[Shape, Shape]) -> Shape:
    shared = Shape.of(geometry)
    for shape in pair[::-1]:
        if shared.area and math.isclose(shared.area, shape.area, rel_tol=1e-10, abs_tol=1e-4):
            return shape
    return shared


def _crops(
    heavy: QgsGeometry, others: list[tuple[int, QgsGeometry]]
) -> Iterator[tuple[int, QgsGeometry, QgsGeometry]]:
    """Give each of the others the part of a heavy geometry that is near it, halving them in turn.

    This takes n log n steps where cropping the whole for each would take n².
    """
    if _is_heavy(heavy):
        box = others[0][1].boundingBox()
        for _, other in others[1:]:
            box.combineExtentWith(other.boundingBox())
        heavy = heavy.clipped(box.buffered(_MARGIN * math.log(2 * len(others))))
        if len(others) > 1 and _is_heavy(heavy):
            axis = int(box.height() > box.width())
            others = sorted(others, key=lambda other: other[1].boundingBox().center()[axis])
            yield from _crops(heavy, others[: len(others) // 2])
            yield from _crops(heavy, others[len(others) // 2 :])
            return
    for index, other in others:
        yield index, heavy, other


def _holds(geometry: QgsGeometry, radius: float, progress: Progress) -> bool:
    progress.check()
    if geometry.isMultipart():
        return any(_holds(part, radius, progress) for part in geometry.asGeometryCollection())
    disc, area = math.pi * radius**2, geometry.area()
    if area < disc:
        return False
    # Ground within r of the outline is at most r·perimeter + πr²(holes - 1): Bonnesen's inequality.
    polygon = geometry.constGet()
    if area > radius * polygon.perimeter() + disc * (polygon.numInteriorRings() - 1):
        return True
    box = geometry.boundingBox()
    if _is_heavy(geometry) and max(box.width(), box.height()) > 8 * (radius + _MARGIN):
        halves = (half.buffered(radius + _MARGIN) for half in _halves(box))
        return any(_holds(geometry.clipped(half), radius, progress) for half in halves)
    return not geometry.buffer(-radius, 8).isEmpty()


def _halves(box: QgsRectangle) -> tuple[QgsRectangle, QgsRectangle]:
    low, high = QgsRectangle(box), QgsRectangle(box)
    if box.width() > box.height():
        low.setXMaximum(box.center().x())
        high.setXMinimum(box.center().x())
    else:
        low.setYMaximum(box.center().y())
        high.setYMinimum(box.center().y())
    return low, high


def _is_heavy(geometry: QgsGeometry) -> bool:
    return geometry.wkbSize() > HEAVY
