"""The whole study area at one date: its blocks, and the ground that has none."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..arrays import Floats, Ints
from ..blocks.result import Blocks
from ..geometry import from_wkb
from ..progress import Progress
from .overlay import left_over
from .shapes import NOTHING, Shape

_FULL_COVER = 1.0
"""Blocks whose area is within this many m² of the study area's leave no gap."""


@dataclass(frozen=True, eq=False)
class Sheet:
    """A shape per row of a survey, and a last one, the void, which is followed as a block is."""

    shapes: Sequence[Shape]
    numbers: Ints
    """Equal at two dates for the same outline. A void's is negative."""
    perimeters: Floats
    """A void's counts as 0."""

    @property
    def void(self) -> int:
        """The row of the ground that has no block."""
        return len(self.shapes) - 1

    def pick(self, rows: Ints) -> list[Shape]:
        """Give the shapes of some rows."""
        return [self.shapes[row] for row in rows.tolist()]

    def rows_outside(self, numbers: Ints) -> Ints:
        """Give the rows that have ground and none of these numbers."""
        rows = np.flatnonzero(~np.isin(self.numbers, numbers))
        return rows[np.array([shape.area > 0 for shape in self.pick(rows)], bool)]


def measure_outlines(blocks: Blocks, progress: Progress) -> tuple[Floats, Floats]:
    """Give the area and the length of each outline. A line has no area."""
    geometries = map(from_wkb, progress.each(blocks.outlines, len(blocks.outlines)))
    figures = np.array([(each.area(), each.length()) for each in geometries]).reshape(-1, 2)
    return figures[:, 0].clip(0), figures[:, 1].clip(0)


def lay_out_sheets(blocks: Blocks, progress: Progress) -> list[Sheet]:
    """Make a sheet per survey."""
    areas, perimeters = measure_outlines(blocks, progress.part(0, 0.5))
    outlines = list(map(Shape, blocks.outlines, areas.tolist()))
    area = Shape.of(from_wkb(blocks.area))
    sheets: list[Sheet] = []
    for survey in progress.part(0.5, 1).each(blocks.surveys, len(blocks.surveys)):
        if sheets and np.array_equal(sheets[-1].numbers[:-1], survey.blocks):
            sheets.append(sheets[-1])
            continue
        shapes = [outlines[number] for number in survey.blocks.tolist()]
        covered = abs(area.area - areas[survey.blocks].sum()) < _FULL_COVER
        void = NOTHING if covered else left_over(area, shapes, progress)
        numbers = np.append(survey.blocks, -1 - len(sheets))
        sheets.append(Sheet([*shapes, void], numbers, np.append(perimeters[survey.blocks], 0)))
    return sheets
