"""The lines that bound the blocks, kept so that maps can show them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry

from ..common.arrays import Flags, Ints
from ..common.progress import Progress
from ..common.ragged import first_and_last
from ..geometry.geometry_array import GeometryArray
from ..geometry.point_in_polygon import locate
from ..geometry.qgs_geometry import from_wkb, single_parts, to_wkb
from ..geometry.wkb import multi_line, multi_polygon
from ..inputs.dating import Dated, pooled


@dataclass(frozen=True, eq=False)
class Streets:
    """A row for each distinct line of the networks, or outline of the ready-made blocks."""

    lines: Sequence[bytes]
    first: Ints
    """The first survey at which it is there."""
    last: Ints

    def standing(self, survey: int) -> Flags:
        return (self.first <= survey) & (survey <= self.last)


def streets_of(
    layers: Sequence[Dated], dates: Sequence[int], area: GeometryArray, progress: Progress
) -> Streets:
    """Keep what lies in the study area. A line with a vertex on either side of its edge is cut."""
    shapes, _, standing = pooled(layers, dates, progress)
    inside = shapes.sum((locate(shapes.points, area, progress) >= 0).astype(np.int64))
    rows = np.flatnonzero(np.any(standing, axis=0) & (inside > 0))
    lines = [
        multi_line(shapes.between(slice(r, r + 1))) for r in progress.each(rows.tolist(), len(rows))
    ]
    whole = from_wkb(multi_polygon(area))
    for index in progress.each(np.flatnonzero((inside < shapes.sizes)[rows]).tolist(), len(rows)):
        parts = [
            p for p in single_parts(from_wkb(lines[index]).intersection(whole)) if p.length() > 0
        ]
        if parts:
            lines[index] = to_wkb(QgsGeometry.collectGeometry(parts))
    return Streets(lines, *first_and_last(np.array(standing)[:, rows]))
