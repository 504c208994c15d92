"""The whole study area at one date: its blocks, and the ground that has none."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..blocks.result import Blocks
from ..common.arrays import Floats, Ints
from ..common.progress import Progress
from ..geometry.overlay import left_over
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import from_wkb, to_wkb

_FULL_COVER = 1.0
"""Blocks whose area is within this many m² of the study area's leave no gap."""


@dataclass(frozen=True, eq=False)
class Coverage:
    """A patch per row of a survey, and a last one, the void, which is followed as a block is."""

    ground: PolygonArray
    numbers: Ints
    """Equal at two dates for the same outline. A void's is negative."""
    perimeters: Floats
    """A void's counts as 0."""
    area: bytes

    @property
    def void(self) -> int:
        """The row of the ground that has no block."""
        return len(self.numbers) - 1


def measure_outlines(blocks: Blocks, progress: Progress) -> tuple[Floats, Floats]:
    """Give the area and the length of each outline. A line has no area."""
    geometries = map(from_wkb, progress.each(blocks.outlines, len(blocks.outlines)))
    figures = np.array([(each.area(), each.length()) for each in geometries]).reshape(-1, 2)
    return figures[:, 0].clip(0), figures[:, 1].clip(0)


def coverages_of(blocks: Blocks, progress: Progress) -> list[Coverage]:
    """Make a sheet per survey."""
    areas, perimeters = measure_outlines(blocks, progress.part(0, 0.5))
    outlines, whole = (
        PolygonArray(np.array(blocks.outlines, object), areas),
        from_wkb(blocks.area).area(),
    )
    coverages: list[Coverage] = []
    for survey in progress.part(0.5, 1).each(blocks.surveys, len(blocks.surveys)):
        if coverages and np.array_equal(coverages[-1].numbers[:-1], survey.blocks):
            coverages.append(coverages[-1])
            continue
        own, void = outlines[survey.blocks], PolygonArray.empty(1)
        if abs(whole - own.areas.sum()) >= _FULL_COVER:
            bare = left_over(blocks.area, own, progress)
            if bare.area() >= _FULL_COVER:
                void.wkb[0], void.areas[0] = to_wkb(bare), bare.area()
        numbers = np.append(survey.blocks, -1 - len(coverages))
        lengths = np.append(perimeters[survey.blocks], 0)
        coverages.append(Coverage(PolygonArray.joined([own, void]), numbers, lengths, blocks.area))
    return coverages
