"""Land take where blocks come with classes: the flow of ground into the artificial ones."""

from __future__ import annotations

from collections.abc import Collection

import numpy as np

from ..blocks.land_take import BuiltUp, LandTake, Period, measure_land_take
from ..common.arrays import Flags
from ..common.findings import Kind
from ..common.progress import Progress
from ..evolution.result import Evolution
from ..geometry.geometry_array import NO_SHAPES, GeometryArray
from ..geometry.measurement import oriented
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
    parts, path, _ = read_shapes(evolution.pieces, progress.quiet())
    parts, built = oriented(parts), artificial[path].T

    def some(chosen: Flags) -> GeometryArray:
        return parts.take(chosen)

    periods = [Period(some(now & ~then), some(then & ~now)) for then, now in zip(built, built[1:])]
    ground = [some(own) for own in built]
    gap = max((f.amount for f in evolution.findings if f.kind is Kind.TOLERANCE), default=0)
    gap = _STREET if of_parcels else gap
    return measure_land_take(BuiltUp(ground[0], NO_SHAPES, periods, ground), gap, progress)
