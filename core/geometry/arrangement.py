"""A planar arrangement: the faces that some outlines make, and the regions that faces form.

A region is given by a label for each face, with `OUTSIDE` for those in none. Regions that are
dissolved from one arrangement share their vertices exactly, so they leave no gap or hairline.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..common.arrays import Flags, Floats, Ints
from ..common.progress import Progress
from ..common.ragged import best_of_runs, components, sums
from .faces import OUTSIDE, Faces, dissolved, faces_of
from .geometry_array import GeometryArray, Points
from .measurement import areas, inner_points
from .noding import graph_of
from .point_in_polygon import locate

SlightTest = Callable[[Floats, Floats], Flags]
"""Tells from their areas and perimeters which regions should not stand alone."""


@dataclass(frozen=True, eq=False)
class Arrangement:
    """Faces, with what is often asked of them."""

    faces: Faces

    @classmethod
    def of(cls, lines: GeometryArray, progress: Progress) -> Arrangement:
        """Node some lines and outlines, and find their faces."""
        return cls(faces_of(graph_of(lines, progress), progress))

    def __len__(self) -> int:
        return len(self.faces.polygons)

    @cached_property
    def areas(self) -> Floats:
        """The area of each face."""
        return areas(self.faces.polygons)

    @cached_property
    def spots(self) -> Points:
        """Each face's point on surface."""
        return inner_points(self.faces.polygons)

    @cached_property
    def neighbours(self) -> Ints:
        """Two rows: the faces on either side of each edge that has two."""
        return self.faces.sides[(self.faces.sides != OUTSIDE).all(1)].T

    def holders(self, polygons: GeometryArray, progress: Progress) -> Ints:
        """Give the polygon that each face lies in, or `OUTSIDE`."""
        return locate(self.spots, polygons, progress)

    def connected(self, labels: Ints) -> Ints:
        """Give each connected piece of each region a label of its own."""
        first, second = self.neighbours
        alike = labels[first] == labels[second]
        pieces = components(len(self), first[alike], second[alike])
        return np.where(labels == OUTSIDE, OUTSIDE, pieces)

    def total(self, labels: Ints, values: Floats | Flags) -> Floats:
        """Give each face the sum of a value over its region."""
        return sums(labels + 1, values)[labels + 1]

    def dissolve(self, labels: Ints, progress: Progress) -> tuple[GeometryArray, Ints]:
        """Give a polygon for each connected piece of each region, and its label."""
        return dissolved(self.faces, labels, progress)

    def union(self, chosen: Flags, progress: Progress) -> GeometryArray:
        """Dissolve some faces into polygons."""
        return self.dissolve(np.where(chosen, 0, OUTSIDE), progress)[0]

    def eliminate(
        self, labels: Ints, is_slight: SlightTest, progress: Progress, within: Ints | None = None
    ) -> Ints:
        """Merge each slight region with the neighbour of longest shared edge, until none is left.

        A merged region keeps the label of its host. No merge leaves a region of `within`.
        """
        faces, count = self.faces, labels.max(initial=0) + 2
        along = np.diff(faces.graph.nodes[faces.graph.edges]).ravel()
        along = np.column_stack([along, -along])
        # Of equally long edges, the one to the south-west wins, whatever the order or the CRS.
        length, pull = np.abs(along), np.abs(along) + 1e-4 * (0.8 * along.real - 0.6 * along.imag)
        # Here 0 is the outside, so that regions can be counted.
        owner = np.append(labels + 1, 0).astype(np.int64)
        passable = np.asarray((owner[faces.sides] > 0).all(1))
        if within is not None:
            passable &= within[faces.sides[:, 0]] == within[faces.sides[:, 1]]
        while True:
            progress.check()
            sides = owner[faces.sides]
            apart = sides != sides[:, ::-1]
            sizes = sums(owner[:-1], self.areas, count)
            slight = is_slight(sizes[1:], sums(sides[apart], length[apart], count)[1:])
            slight = np.append(False, slight)
            leaving = apart & slight[sides] & passable[:, None]
            if not leaving.any():
                return owner[:-1] - 1
            pairs, pair = np.unique((sides * count + sides[:, ::-1])[leaving], return_inverse=True)
            specks, hosts = np.divmod(pairs, count)
            best = best_of_runs(sums(pair, pull[leaving]), specks)
            group = components(count, specks[best], hosts[best])
            order = np.lexsort((-sizes, slight, group))
            owner = order[np.searchsorted(group[order], group)][owner]
