"""The buildings that were put up or pulled down, as opposed to merely drawn anew."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...common.ragged import best_of_groups, sums
from ...geometry.adjacency import nearby_pairs
from ...geometry.contacts import shared_areas
from ...geometry.geometry_array import Points
from ...geometry.rtree import overlapping_boxes
from .buildings import Buildings, touching_groups
from .footprints import Footprints

_DRIFT = 10.0
"""How far, in metres, two surveys may place one building apart."""
_SHIFT = 30.0
"""How far one whole survey may lie from another; its buildings agree on that within `_SCATTER`."""
_SCATTER = 3.0
_SAMPLE = 500
_SIZE_RATIO = 1.5
_COVERED = 1 / 3
"""The share of a footprint that the other date must cover for it to have stood then too."""


def changed_buildings(
    pool: Footprints, step: int, before: Buildings, after: Buildings, progress: Progress
) -> tuple[Points, Floats]:
    """Give where buildings came or went in the period that ends at a step, and their signed areas.

    Footprints that touch and change together are one building.
    """
    then, now = pool.standing[step - 1], pool.standing[step]
    gone, new = np.flatnonzero(then & ~now), np.flatnonzero(now & ~then)
    redrawn = _twins(pool, gone, new, 2 * len(gone) > then.sum(), progress)
    redrawn |= _covered(pool, gone, new, redrawn, progress)
    for buildings in before, after:
        on_lasting = buildings.shared * (then & now)[buildings.contacts[::-1]]
        cover = sums(buildings.contacts.ravel(), on_lasting.ravel(), len(now))
        redrawn |= cover >= (1 - _COVERED) * pool.areas
    spots, sizes = [], []
    for rows, buildings, sign in (new, after, 1), (gone, before, -1):
        rows = rows[~redrawn[rows] & (buildings.of_footprint[rows] >= 0)]
        rows = rows[np.argsort(pool.spots[rows])]
        pairs = buildings.of_footprint[buildings.contacts]
        group = touching_groups(len(now), rows, buildings.contacts[:, pairs[0] == pairs[1]])[rows]
        largest = rows[best_of_groups(pool.areas[rows].round(3), group)]
        whole = buildings.size[buildings.of_footprint[largest]]
        spots.append(pool.spots[largest])
        sizes.append(sign * np.minimum(sums(group, pool.areas[rows]), whole))
    return np.concatenate(spots), np.concatenate(sizes)


def _twins(pool: Footprints, gone: Ints, new: Ints, resurveyed: bool, progress: Progress) -> Flags:
    """Flag footprints of the two dates that pair off, being close and alike in size."""
    twins = np.zeros(len(pool.areas), bool)
    if len(gone) and len(new):
        then, now = ((pool.boxes[rows, :2] + pool.boxes[rows, 2:]) / 2 for rows in (gone, new))
        if resurveyed:
            then += _common_shift(then, now, pool.areas[gone], pool.areas[new], progress)
        tree = cKDTree(now, balanced_tree=False, compact_nodes=False)
        progress.check()
        distance, nearest = tree.query(then, distance_upper_bound=_DRIFT)
        close = np.flatnonzero(nearest < len(new))
        close = close[best_of_groups(-distance[close], nearest[close])]
        pairs = np.array([gone[close], new[nearest[close]]])
        twins[pairs[:, _alike(*pool.areas[pairs])]] = True
    return twins


def _alike(one: Floats, other: Floats) -> Flags:
    return np.maximum(one, other) <= _SIZE_RATIO * np.minimum(one, other)


def _common_shift(
    then: Floats, now: Floats, sizes_then: Floats, sizes_now: Floats, progress: Progress
) -> Floats:
    """Give the shift that lays most buildings of one survey on like ones of the other, if any."""
    sample = np.argsort(sizes_then)[:: len(then) // _SAMPLE + 1]
    young, old = overlapping_boxes(np.tile(now, 2), np.tile(then[sample], 2), _SHIFT, progress)
    old = sample[old]
    shifts = (now[young] - then[old])[_alike(sizes_then[old], sizes_now[young])]
    votes = cKDTree(shifts).query_ball_point(shifts, _SCATTER, return_length=True)
    if votes.max(initial=0) < max(len(sample) / 2, 3):
        return np.zeros(2)
    best = shifts[votes == votes.max()]
    return best[np.hypot(*best.T).argmin()]


def _covered(pool: Footprints, gone: Ints, new: Ints, twins: Flags, progress: Progress) -> Flags:
    """Flag footprints that lie on lasting ones of the other date, as when plot lines cut them."""
    doubtful_gone, doubtful_new = gone[~twins[gone]], new[~twins[new]]
    old, young = nearby_pairs(pool.boxes, gone, doubtful_new, progress)
    more_young, more_old = nearby_pairs(pool.boxes, new[twins[new]], doubtful_gone, progress)
    old, young = np.append(old, more_old), np.append(young, more_young)
    shared = np.tile(shared_areas(pool.shapes, old, young, progress), 2)
    ones, others = np.append(old, young), np.append(young, old)

    def covered_by(lasting: Flags) -> Flags:
        cover = sums(ones, shared * lasting[others], len(twins))
        return twins | (cover >= _COVERED * pool.areas)

    # A house under a new block of flats is covered, but not by anything that was there before.
    return covered_by(covered_by(np.ones(len(twins), bool)))
