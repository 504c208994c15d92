"""What blocks are made of: the measures that the default classes rest on."""

from __future__ import annotations

import numpy as np
from scipy.sparse import csr_matrix

from ...classes.building_kinds import BuildingKind
from ...common.arrays import Flags, Floats
from ...inputs.building_fields import FLOOR_HEIGHT
from ..buildings.stock import Stock


def composition(stock: Stock, housing: csr_matrix, block_areas: Floats) -> dict[str, Floats]:
    """Sum up blocks, given the m² of each building that each holds. Shares leave annexes apart.

    Dwellings and floor area are NaN where most of a block's footprint says nothing of them.
    """
    main = stock.kinds != BuildingKind.ANNEX
    total = housing @ main

    def share(chosen: Flags) -> Floats:
        return np.asarray(housing @ (chosen & main) / np.where(total > 0, total, np.nan))

    def amount(per_m2: Floats, concerned: Flags) -> Floats:
        told = housing @ (concerned & ~np.isnan(per_m2))
        sure = (2 * told >= housing @ concerned) & ~np.isnan(per_m2).all()
        return np.where(sure, housing @ np.nan_to_num(per_m2), np.nan)

    drawn = np.maximum(np.bincount(housing.indices, housing.data, len(stock)), 1e-9)
    floors = np.maximum((stock.heights / FLOOR_HEIGHT).round(), 1)
    return {
        "density": np.minimum(housing @ np.ones(len(stock)) / block_areas, 1),
        "house_share": share(stock.kinds == BuildingKind.HOUSE),
        "flats_share": share(stock.kinds == BuildingKind.FLATS),
        "activity_share": share(stock.kinds == BuildingKind.ACTIVITY),
        "adjoining_share": share(stock.adjoining),
        "dwellings": amount(stock.dwellings / drawn, stock.kinds <= BuildingKind.FLATS),
        "floor_area": amount(floors, main),
    }
