"""The ground common to pairs of rings that plainly cross, as two surveys of one block do.

Its outline goes along either ring while that is inside the other, and changes ring at each
crossing. Rings that touch, run together or never meet are left to GEOS.
"""

from __future__ import annotations

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.progress import Progress
from ..common.ragged import offsets, owners, ranges
from .cycles import successors, walk_round
from .edge_pairs import alike_batches, padded_tails
from .geometry_array import NO_SHAPES, GeometryArray, Points, boxes_between, cross

_CLEAR = 1e-4
"""In metres: a corner this near to an edge, or a crossing to another, is too close to call."""
_CELLS_AT_ONCE = 600_000


def common_rings(
    rings: GeometryArray, first: Ints, second: Ints, progress: Progress
) -> tuple[GeometryArray, Ints]:
    """Intersect pairs of anticlockwise rings. Gives the parts, and the pair of each, ascending.

    A pair with no part is undecided, not empty.
    """
    pair, edges, shares, entering = _crossings(rings, first, second, progress)
    points = rings.points
    at = points[edges[0]] + shares[0] * (points[edges[0] + 1] - points[edges[0]])
    places = edges - rings.starts[np.array([first, second])[:, pair]] + shares
    orders = [np.argsort(pair + 1j * along, kind="stable") for along in places]
    nexts = np.array([successors(order, pair) for order in orders])
    doubtful = ((entering[nexts] == entering) | (np.abs(at[nexts] - at) < _CLEAR)).any(0)
    sound = ~np.isin(pair, pair[doubtful])
    if not sound.any():
        return NO_SHAPES, pair[:0]
    progress.check()
    side, kept, renumbered = 1 - entering, np.flatnonzero(sound), offsets(sound)
    following = nexts[side, np.arange(len(pair))]
    order, sizes = walk_round(renumbered[following[kept]], renumbered[orders[0][sound[orders[0]]]])
    here = kept[order]
    side, there = side[here], following[here]
    ring = np.array([first, second])[side, pair[here]]
    parts = _along(rings, ring, places[side, here], places[side, there], at[here], sizes)
    return parts, pair[here[offsets(sizes)[:-1]]]


def _crossings(
    rings: GeometryArray, first: Ints, second: Ints, progress: Progress
) -> tuple[Ints, Ints, Floats, Flags]:
    """Find the crossings of the pairs that have no doubtful contact.

    Gives for each its pair, its two edges and how far along each it lies, as two rows, and whether
    the first ring enters the second there.
    """
    points, tips = rings.points, rings.tips()
    along = tips - points
    near = _CLEAR * np.abs(along)
    # Rounding keeps order, so boxes that meet still do in single precision.
    bounds = boxes_between(points, tips) + _CLEAR * np.array([-1, -1, 1, 1])
    sides = bounds.T.astype(np.float32, order="C")
    sides[:, rings.rings[1:] - 1] = np.nan

    def search(batch: tuple[Ints, int, int]) -> tuple[Ints, Ints, Floats, Flags]:
        pairs, tall, wide = batch
        ours = padded_tails(rings, first[pairs], tall)
        theirs = padded_tails(rings, second[pairs], wide)
        one, other = sides.take(ours, 1)[:, :, None], sides.take(theirs, 1)[:, None]
        meet = (one[0] <= other[2]) & (one[1] <= other[3])
        meet &= (other[0] <= one[2]) & (other[1] <= one[3])
        row, cell = np.divmod(np.flatnonzero(meet), theirs.size)
        column = cell % len(pairs)
        a, b = ours.take(row * len(pairs) + column), theirs.take(cell)
        u, v, gap = along.take(a), along.take(b), points.take(b) - points.take(a)
        turn, before_a, before_b = cross(u, v), cross(gap, v), cross(gap, u)
        after_a, after_b = before_a - turn, before_b - turn
        touching = np.minimum(np.abs(before_a), np.abs(after_a)) <= near.take(b)
        touching |= np.minimum(np.abs(before_b), np.abs(after_b)) <= near.take(a)
        clear = np.bincount(column[touching], minlength=len(pairs)) == 0
        hits = np.flatnonzero((before_a * after_a < 0) & (before_b * after_b < 0) & clear[column])
        shares = np.array([before_a[hits], before_b[hits]]) / turn[hits]
        return pairs[column[hits]], np.array([a[hits], b[hits]]), shares, turn[hits] < 0

    none = first[:0], np.zeros((2, 0), np.int64), np.zeros((2, 0)), np.zeros(0, bool)
    found = progress.in_threads(search, alike_batches(rings, first, second, _CELLS_AT_ONCE))
    pair, edges, shares, entering = (np.hstack(column) for column in zip(none, *found))
    return pair, edges, shares, entering


def _along(
    rings: GeometryArray, ring: Ints, start: Floats, stop: Floats, at: Points, arcs: Ints
) -> GeometryArray:
    """Close runs of so many arcs. Each leaves a point, and follows a ring between two places.

    A place counts edges from the ring's start, so its whole part is the corner last passed.
    """
    length, passed = rings.sizes[ring] - 1, start.astype(np.int64)
    counts = stop.astype(np.int64) + length * (stop < start) - passed + 1
    arc, begins = owners(counts), offsets(counts)
    points = rings.points[rings.starts[ring][arc] + ranges(passed, counts) % length[arc]]
    points[begins[:-1]] = at
    bounds = begins[offsets(arcs)]
    numbers = np.arange(len(bounds))
    return GeometryArray(
        np.insert(points, bounds[1:], points[bounds[:-1]]), bounds + numbers, numbers
    )
