"""The footprints of all dates, each distinct one once, so that what stays is measured once."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ...common.arrays import Flags, Floats
from ...common.progress import Progress
from ...common.ragged import offsets
from ...geometry.geometry_array import GeometryArray, Points, joined
from ...geometry.measurement import areas, boxes, fingerprints, inner_points


@dataclass(frozen=True, eq=False)
class Footprints:
    """Distinct polygons, a row each."""

    shapes: GeometryArray
    areas: Floats
    boxes: Floats
    spots: Points
    """Each one's point on surface."""
    standing: tuple[Flags, ...]
    """Which are there, at each date."""


def pooled(
    layers: Sequence[GeometryArray], standing: Sequence[Sequence[Flags]], progress: Progress
) -> Footprints:
    """Pool layers of footprints, given which of each layer's are standing at each date."""
    keys = np.concatenate([shapes.in_pieces(fingerprints, progress) for shapes in layers])
    _, firsts, same = np.unique(keys, return_index=True, return_inverse=True)
    progress.check()
    kept = np.zeros(len(keys), bool)
    kept[firsts] = True
    rows = offsets(kept)[firsts][same]
    cuts = np.cumsum([len(shapes) for shapes in layers])
    pieces = progress.each(zip(layers, np.split(kept, cuts)), len(layers))
    shapes = joined([each if flags.all() else each.take(flags) for each, flags in pieces])
    progress.check()
    there = [
        np.bincount(rows[np.concatenate(date)], minlength=len(shapes)) > 0 for date in standing
    ]
    figures = (shapes.in_pieces(figure, progress) for figure in (areas, boxes, inner_points))
    return Footprints(shapes, next(figures), next(figures), next(figures), tuple(there))
