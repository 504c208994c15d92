"""Telling the buildings that were put up or pulled down from those merely drawn anew."""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...common.ragged import best_of_groups, sums
from ...geometry.adjacency import nearby_pairs
from ...geometry.contacts import shared_areas
from ...geometry.geometry_array import boxes_between, pairs_of
from ...geometry.point_in_polygon import locate
from ...geometry.rtree import overlapping_boxes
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


def reconcile(pool: Footprints, progress: Progress) -> tuple[Flags, Ints]:
    """Conflate the surveys, from the last backwards, so that each building has one footprint.

    That is its latest. One that an earlier survey lacks stood then if its own year says so.
    Returns which of these stand, as (dates, footprints), and for every footprint the one that
    stands for its building.
    """
    standing, same_as = np.array(pool.standing), np.arange(len(pool.areas))
    quiet = progress.quiet()
    for step in progress.each(range(len(standing) - 2, -1, -1), len(standing)):
        drawn, later = pool.standing[step], standing[step + 1]
        lasting = drawn & later
        gone, new = np.flatnonzero(drawn & ~later), np.flatnonzero(later & ~drawn)
        old, young = _twins(pool, gone, new, 2 * len(gone) > drawn.sum(), quiet)
        redrawn = np.isin(np.arange(len(drawn)), np.append(old, young))
        redrawn |= _covered(pool, gone, new, redrawn, quiet)
        redrawn |= _on_lasting(pool, step, lasting)
        overlooked = pool.declared.years <= pool.dates[step]
        standing[step] = lasting | (later & (redrawn | overlooked))
        recut = np.setdiff1d(gone[redrawn[gone]], old)
        same_as[recut] = _under(pool, recut, np.flatnonzero(standing[step]), quiet)
        same_as[old] = young
        standing[step, same_as[gone]] = True
    return standing, same_as


def _on_lasting(pool: Footprints, step: int, lasting: Flags) -> Flags:
    """Flag the footprints of two dates that only repeat one which both have."""
    repeats = np.zeros(len(lasting), bool)
    for contacts in pool.contacts[step : step + 2]:
        on_lasting = contacts.shared * lasting[contacts.pairs[::-1]]
        cover = sums(contacts.pairs.ravel(), on_lasting.ravel(), len(lasting))
        repeats |= cover >= (1 - _COVERED) * pool.areas
    return repeats


def _under(pool: Footprints, rows: Ints, among: Ints, progress: Progress) -> Ints:
    """Give each of some footprints the one of `among` at its point, or else the nearest."""
    if not len(rows) or not len(among):
        return rows
    spots = pool.spots[rows]
    near = overlapping_boxes(boxes_between(spots, spots), pool.boxes[among], _SHIFT, progress)[1]
    among = among[np.unique(near)] if len(near) else among
    found = locate(spots, pool.shapes.take(among), progress)
    nearest = cKDTree(pairs_of(pool.spots[among])).query(pairs_of(spots))[1]
    return among[np.where(found < 0, nearest, found)]


def _twins(pool: Footprints, gone: Ints, new: Ints, resurveyed: bool, progress: Progress) -> Ints:
    """Pair off footprints of the two dates that are close and alike in size. Returns two rows."""
    if not len(gone) or not len(new):
        return np.zeros((2, 0), np.int64)
    then, now = ((pool.boxes[rows, :2] + pool.boxes[rows, 2:]) / 2 for rows in (gone, new))
    if resurveyed:
        then += _common_shift(then, now, pool.areas[gone], pool.areas[new], progress)
    tree = cKDTree(now, balanced_tree=False, compact_nodes=False)
    progress.check()
    distance, nearest = tree.query(then, distance_upper_bound=_DRIFT)
    close = np.flatnonzero(nearest < len(new))
    close = close[best_of_groups(-distance[close], nearest[close])]
    pairs = np.array([gone[close], new[nearest[close]]])
    return pairs[:, _alike(*pool.areas[pairs])]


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
