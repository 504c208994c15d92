"""The buildings of each date: footprints that touch within a block, taken as one."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ...common.ragged import run_starts, sums
from ...geometry.adjacency import touching_groups
from ...geometry.apportioning import Apportionment
from ...geometry.hulls import hull_figures
from ...geometry.qgs_geometry import from_wkb
from ...geometry.wkb import write_polygons
from ..buildings.footprints import Footprints

_SLIGHT = 0.1
"""Up to this share of the smaller footprint, overlaps are subtracted pair by pair."""


@dataclass(frozen=True, eq=False)
class MergedBuildings:
    """The buildings of one date, a row each, and the footprints that they are made of."""

    block: Ints
    """The row of its block in that date's survey."""
    size: Floats
    elongation: Floats
    convexity: Floats
    of_footprint: Ints
    """The building of each footprint in the pool; -1 if it is not there, or is in no block."""


def merged_by_date(
    pool: Footprints, homes: Sequence[Apportionment], progress: Progress
) -> Iterator[MergedBuildings]:
    """Yield the buildings of each date, given where its footprints lie. Only changes cost time."""
    earlier = None
    for contacts, parts in zip(pool.contacts, homes):
        block = np.full(len(pool.areas), -1)
        block[parts.polygon[parts.is_home]] = parts.tile[parts.is_home]
        earlier = _joined(pool, block, contacts.pairs, contacts.shared, earlier, progress)
        yield earlier


def _joined(
    pool: Footprints,
    block: Ints,
    contacts: Ints,
    shared: Floats,
    earlier: MergedBuildings | None,
    progress: Progress,
) -> MergedBuildings:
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
    return MergedBuildings(block[members[starts]], size, elongation, convexity, building)
