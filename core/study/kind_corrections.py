"""Correcting the kind of a building, which every date then follows."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from scipy.spatial import cKDTree

from ..blocks.buildings.stock import NOT_CORRECTED
from ..blocks.measuring.composition import composition
from ..blocks.measuring.surveying import rounded
from ..blocks.result import Blocks
from ..common.arrays import Ints
from ..geometry.geometry_array import pairs_of

_DRIFT = 5.0
"""In metres: how far a corrected building may lie from itself in another run."""


def with_kinds(blocks: Blocks, corrected: Ints) -> Blocks:
    """Give the stock these corrections, and measure anew what its blocks are made of."""
    if blocks.stock is None or np.array_equal(corrected, blocks.stock.corrected):
        return blocks
    stock, surveys = replace(blocks.stock, corrected=corrected), []
    for survey, housing in zip(blocks.surveys, stock.housing):
        measures = rounded(composition(stock, housing, survey.measures["area"]))
        del measures["density"]
        surveys.append(replace(survey, measures={**survey.measures, **measures}))
    return replace(blocks, stock=stock, surveys=tuple(surveys))


def carry_kinds(earlier: Blocks, blocks: Blocks) -> Blocks:
    """Find the buildings that were corrected in an earlier run, by their place."""
    old, new = earlier.stock, blocks.stock
    if blocks is earlier or not old or not new or earlier.crs != blocks.crs:
        return blocks
    rows = np.flatnonzero(old.corrected != NOT_CORRECTED)
    if not len(rows):
        return blocks
    distance, nearest = cKDTree(pairs_of(new.spots)).query(pairs_of(old.spots[rows]))
    corrected = new.corrected.copy()
    corrected[nearest[distance <= _DRIFT]] = old.corrected[rows[distance <= _DRIFT]]
    return with_kinds(blocks, corrected)
