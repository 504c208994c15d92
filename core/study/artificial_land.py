"""Land take where blocks come with classes: the flow of ground into the artificial ones."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..blocks.land_take import LandTake, measure_land_take
from ..common.arrays import Flags
from ..common.findings import Kind
from ..common.progress import Progress
from ..evolution.result import Evolution
from ..geometry.arrangement import Arrangement
from ..geometry.faces import OUTSIDE
from ..geometry.wkb import read_shapes
from .clustering import Clustering, carried_forward

_STREET = 20.0
"""In metres: a cadastre leaves out the streets, across which parcels are neighbours."""


def artificial_paths(clustering: Clustering, artificial: Collection[str]) -> Flags:
    """Flag, as paths by dates, what is artificial. A gap takes the class before it, or after."""
    encoded = clustering.encoded
    flags = np.array([*(code in artificial for code in encoded.codes), np.nan])[encoded.classes]
    filled = carried_forward(carried_forward(flags)[:, ::-1])[:, ::-1]
    return np.asarray(filled[clustering.histories.of_path] == 1)


def land_take_of_pieces(
    evolution: Evolution, artificial: Flags, of_parcels: bool, progress: Progress
) -> LandTake:
    """Measure it on the same-ground pieces, so that the sliver rule applies."""
    ever, quiet = np.flatnonzero(artificial.any(axis=1)), progress.quiet()
    parts, path, _ = read_shapes([evolution.pieces[row] for row in ever.tolist()], quiet)
    arrangement = Arrangement.of(parts, quiet)
    holder = arrangement.holders(parts, quiet)
    built = list(artificial[ever[path[holder]]].T & (holder != OUTSIDE))
    undated = np.zeros(len(arrangement), bool)
    gap = max((f.amount for f in evolution.findings if f.kind is Kind.TOLERANCE), default=0)
    gap = _STREET if of_parcels else gap
    return measure_land_take(arrangement, built, undated, gap, progress)
