"""What the model of buildings judges by: the shape, height and neighbours of each complex.

A complex is a group of footprints that touch. It is the same however a survey cuts them.
"""

from __future__ import annotations

import numpy as np
from scipy.spatial import cKDTree

from ...classes.building_kinds import SHED_AREA
from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ...common.ragged import run_starts, sums
from ...geometry.adjacency import touching_groups
from ...geometry.contacts import shared_walls
from ...geometry.geometry_array import pairs_of
from ...geometry.hulls import hull_figures
from ...geometry.measurement import lengths
from .footprints import Footprints

_NEIGHBOURS = 12


def complexes(pool: Footprints, step: int) -> Ints:
    """Number the complexes of one date. A footprint that is not there gets -1."""
    there = np.flatnonzero(pool.standing[step])
    return touching_groups(len(pool.areas), there, pool.contacts[step].pairs)


def complex_measures(
    pool: Footprints, step: int, group: Ints, wanted: Ints, progress: Progress
) -> dict[str, Floats]:
    """Measure the `wanted` complexes of `group`, given in ascending order.

    `depth` is twice the area over the perimeter: the thickness of a long building, however it
    bends.
    """
    there, contacts = np.flatnonzero(group >= 0), pool.contacts[step]
    own, sizes = group[there], pool.areas[there]
    drawn = sums(own, sizes)
    area = np.maximum(drawn - sums(group[contacts.pairs[0]], contacts.shared, len(drawn)), 1)
    heights = pool.declared.heights[there]
    measured = sums(own, sizes * ~np.isnan(heights))
    height = sums(own, sizes * np.nan_to_num(heights)) / np.where(measured > 0, measured, np.nan)

    rows = there[np.isin(own, wanted)]
    rows = rows[np.argsort(group[rows], kind="stable")]
    shapes = pool.shapes.take(rows).grouped(run_starts(group[rows]))
    hull, elongation = shapes.in_pieces(hull_figures, progress).T
    first, second = contacts.pairs[:, np.isin(group[contacts.pairs[0]], wanted)]
    walls = sums(group[first], shared_walls(pool.shapes, first, second, progress), len(area))
    perimeter = np.maximum(lengths(shapes) - 2 * walls[wanted], 4 * np.sqrt(area[wanted]))
    return {
        "area": area[wanted],
        "depth": 2 * area[wanted] / perimeter,
        "elongation": np.maximum(elongation, 0.01),
        "convexity": np.minimum(area[wanted] / np.maximum(hull, 1), 1),
        "height": height[wanted],
    }


def cover_around(pool: Footprints, group: Ints, wanted: Ints) -> Floats:
    """Estimate the share of the ground that is built around some complexes, sheds apart.

    It is the k-nearest-neighbour density of footprint, and then its median over those neighbours.
    """
    there = np.flatnonzero(group >= 0)
    own, sizes = group[there], pool.areas[there]
    area = sums(own, sizes)
    centres = np.column_stack(
        [sums(own, sizes * axis) / area for axis in pairs_of(pool.spots[there]).T]
    )
    main = np.flatnonzero(area >= SHED_AREA)
    if len(main) <= _NEIGHBOURS:
        return np.zeros(len(wanted))
    tree = cKDTree(centres[main], balanced_tree=False, compact_nodes=False)
    around, index = np.unique(
        tree.query(centres[wanted], _NEIGHBOURS)[1].ravel(), return_inverse=True
    )
    distance, nearest = tree.query(tree.data[around], _NEIGHBOURS + 1)
    cover = area[main][nearest[:, :-1]].sum(axis=1) / (np.pi * distance[:, -1].clip(1) ** 2)
    return np.median(cover[index].reshape(-1, _NEIGHBOURS), axis=1)
