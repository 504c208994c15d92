"""Taking stock: from the footprints of every survey to one row for each building."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ...common.ragged import first_and_last
from ...geometry.geometry_array import GeometryArray
from ...inputs.building_fields import HOUSING, Declared
from .footprints import Footprints
from .kinds import judge_kinds
from .matching import reconcile
from .stock import NOT_CORRECTED, Stock


@dataclass(frozen=True, eq=False)
class Census:
    """The footprints as each survey drew them, and the buildings that they stand for."""

    pool: Footprints
    stock: Stock
    shapes: GeometryArray
    """The footprint of each building of the stock."""
    building_of: Ints
    """Each footprint's row in the stock, or -1 for one that stands at no date."""


def take_census(pool: Footprints, progress: Progress) -> Census:
    """Reconcile the surveys, and judge each building at the last date that drew it."""
    standing, same_as = reconcile(pool, progress.part(0, 0.5))
    rows = np.flatnonzero(standing.any(axis=0))
    rows = rows[np.lexsort((pool.areas[rows], pool.spots[rows].real, -pool.spots[rows].imag))]
    building_of = np.full(len(pool.areas), -1)
    building_of[rows] = np.arange(len(rows))
    known = replace(pool, declared=_most_known(pool, same_as))
    drawn = first_and_last(np.array(pool.standing)[:, rows])[1]
    columns = np.zeros((4, len(rows)), np.int64)
    for step, part in progress.part(0.5, 1).parts(np.unique(drawn).tolist()):
        judged = judge_kinds(known, step, rows[drawn == step], part.quiet())
        columns[:, drawn == step] = list(vars(judged).values())
    kinds, sources, adjoining, holds_ground = columns
    stock = Stock(
        pool.spots[rows],
        pool.areas[rows],
        *first_and_last(standing[:, rows]),
        pool.undated[rows],
        known.declared.dwellings[rows],
        known.declared.heights[rows],
        kinds,
        np.full(len(rows), NOT_CORRECTED, np.int64),
        sources,
        adjoining > 0,
        holds_ground > 0,
    )
    return Census(pool, stock, pool.shapes.take(rows), building_of[same_as])


def _most_known(pool: Footprints, same_as: Ints) -> Declared:
    """Let a building's earlier footprints say what its latest does not. The largest speaks."""
    by_size = np.argsort(pool.areas, kind="stable")

    def completed(values: Floats, vague: float = np.nan) -> Floats:
        found = values.copy()
        for told in (~np.isnan(values), ~np.isnan(values) & (values != vague)):
            speaking = by_size[told[by_size]]
            found[same_as[speaking]] = values[speaking]
            found[told] = values[told]
        return found

    declared = pool.declared
    return Declared(
        completed(declared.uses, HOUSING),
        completed(declared.dwellings),
        completed(declared.heights),
        declared.years,
    )
