"""The buildings of each date: footprints that touch within a block, taken as one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ...common.ragged import components, run_starts, sums
from ...geometry.adjacency import touching_pairs
from ...geometry.geometry_array import GeometryArray
from ...geometry.hulls import hull_figures
from ...geometry.point_in_polygon import locate
from ...geometry.qgs_geometry import from_wkb
from ...geometry.wkb import write_polygons
from ...inputs.plan import DATES_AT_ONCE
from .footprints import Footprints

_SLIGHT = 0.1
"""Up to this share of the smaller footprint, overlaps are subtracted pair by pair."""


@dataclass(frozen=True, eq=False)
class Buildings:
    """The buildings of one date, a row each, and the footprints that they are made of."""

    block: Ints
    """The row of its block in that date's survey."""
    size: Floats
    elongation: Floats
    convexity: Floats
    of_footprint: Ints
    """The building of each footprint in the pool; -1 if it is not there, or is in no block."""
    contacts: Ints
    """Two rows: the pairs of footprints that touch."""
    shared: Floats
    """The area that each of those pairs shares."""


def buildings_by_date(
    pool: Footprints, outlines: GeometryArray, surveys: Sequence[Ints], progress: Progress
) -> Iterator[Buildings]:
    """Yield the buildings of each date, given its blocks. Only what has changed is worked out."""
    nothing = np.zeros(len(pool.areas), bool)

    def news(step: int) -> tuple[np.ndarray, Ints, Ints, Floats]:
        """Give the block of each footprint that is new or is in a new block, and new contacts."""
        standing, blocks = pool.standing[step], surveys[step]
        stood, old = (pool.standing[step - 1], surveys[step - 1]) if step else (nothing, blocks)
        new, lasting = np.flatnonzero(standing & ~stood), np.flatnonzero(standing & stood)
        home = np.full(len(standing), -1, np.int32)
        for rows, among in (new, blocks), (lasting, np.setdiff1d(blocks, old)):
            found = locate(pool.spots[rows], outlines.take(among), progress)
            home[rows] = np.append(among, -1)[found]
        present = np.flatnonzero(standing)
        return home, *touching_pairs(pool.shapes, pool.boxes, new, present, progress)

    home, earlier = np.full(len(nothing), -1), None
    contacts, shared = np.zeros((2, 0), np.int64), np.zeros(0)
    found = progress.in_threads(news, range(len(surveys)), DATES_AT_ONCE)
    for standing, blocks, (moved, first, second, overlap) in zip(pool.standing, surveys, found):
        lasting = standing[contacts].all(0)
        contacts = np.hstack([contacts[:, lasting], [first, second]])
        shared = np.append(shared[lasting], overlap)
        home = np.where(moved < 0, home, moved)
        row_of = np.full(len(outlines) + 1, -1)
        row_of[blocks] = np.arange(len(blocks))
        block = np.where(standing, row_of[home], -1)
        earlier = _joined(pool, block, contacts, shared, earlier, progress)
        yield earlier


def touching_groups(count: int, members: Ints, contacts: Ints) -> Ints:
    """Number the groups that contacts make among some footprints. The others get -1."""
    group = np.full(count, -1)
    group[members] = np.arange(len(members))
    pairs = group[contacts]
    group[members] = components(len(members), *pairs[:, (pairs >= 0).all(0)])
    return group


def _joined(
    pool: Footprints,
    block: Ints,
    contacts: Ints,
    shared: Floats,
    earlier: Buildings | None,
    progress: Progress,
) -> Buildings:
    housed = np.flatnonzero(block >= 0)
    within = (block[contacts[0]] == block[contacts[1]]) & (block[contacts[0]] >= 0)
    pairs, overlap = contacts[:, within], shared[within]
    building = touching_groups(len(block), housed, pairs)
    members = housed[np.argsort(building[housed], kind="stable")]
    starts = run_starts(building[members])
    size, elongation, convexity = np.zeros((3, len(starts)))
    fresh = np.ones(len(starts), bool)
    if earlier is not None:
        was = earlier.of_footprint[members]
        same = np.minimum.reduceat(was, starts)
        counts = np.bincount(earlier.of_footprint + 1)[same + 1]
        fresh = (same < 0) | (same != np.maximum.reduceat(was, starts))
        fresh |= counts != np.diff(starts, append=len(members))
        size[~fresh], elongation[~fresh], convexity[~fresh] = (
            figure[same[~fresh]] for figure in (earlier.size, earlier.elongation, earlier.convexity)
        )
    progress.check()
    redone = members[fresh[building[members]]]
    shapes = pool.shapes.take(redone).grouped(run_starts(building[redone]))
    hull, elongation[fresh] = shapes.in_pieces(hull_figures, progress).T
    overlaps = sums(building[pairs[0]], overlap, len(starts))
    size[fresh] = (np.add.reduceat(pool.areas[members], starts) - overlaps)[fresh]
    deep = np.unique(building[pairs[0, overlap > _SLIGHT * pool.areas[pairs].min(0)]])
    bounds = np.append(starts, len(members))
    for row in deep[fresh[deep]]:
        progress.check()
        parts = write_polygons(pool.shapes.take(members[bounds[row] : bounds[row + 1]]))
        size[row] = QgsGeometry.unaryUnion([from_wkb(part) for part in parts]).area()
    convexity[fresh] = np.minimum(size[fresh] / np.maximum(hull, 1e-9), 1)
    return Buildings(
        block[members[starts]], size, elongation, convexity, building, contacts, shared
    )
