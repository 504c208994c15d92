"""Following built-up ground from date to date, on the cells that all its edges make.

An edge moves only for a building that was put up or pulled down, and ground of different ages
stays apart where its classes differ.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.sparse import csr_matrix

from ...classes.building_kinds import SHED_AREA, BuildingKind
from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...common.ragged import sums
from ...formats.pmml import DEFAULT_MODEL, own_model
from ...geometry.apportioning import Apportionment
from ...geometry.arrangement import Arrangement
from ...geometry.faces import OUTSIDE
from ...geometry.polygon_array import PolygonArray
from ...geometry.qgs_geometry import HECTARE
from ...geometry.slivers import hold_discs
from ..buildings.stock import Stock
from ..measuring.composition import composition

MIN_OPEN = 2_500.0
"""In m²: a smaller open piece is built-up (French decree 2023-1096)."""
_MIN_WIDTH = 10.0
_MIN_PART = 1_000.0
"""In m²: less built-up ground is no block of its own, whatever its class."""
_MIN_QUARTER = 2.0 * HECTARE
"""Built-up ground this large stays apart from older ground, even of its own class."""


@dataclass(frozen=True, eq=False)
class Cells:
    """The faces that streets and the built-up edges of all dates make."""

    arrangement: Arrangement
    block: Ints
    """Each cell's street block, or `OUTSIDE`."""
    quarter: Ints
    """Ground that is built-up at once is divided where this differs."""
    buildings: Apportionment

    def regions(self, chosen: Flags, labels: Ints | None = None) -> Ints:
        """Label the connected pieces of some cells, within street blocks or other labels."""
        within = self.block if labels is None else labels
        return self.arrangement.connected(np.where(chosen, within, OUTSIDE))

    def holding(self, regions: Ints, buildings: Flags) -> Flags:
        """Flag the cells of the regions in which one of these buildings stands."""
        parts = self.buildings
        cells = parts.tile[buildings[parts.polygon] & (parts.is_home | (parts.area >= SHED_AREA))]
        return np.isin(regions, regions[cells]) & (regions != OUTSIDE)


@dataclass(frozen=True, eq=False)
class Stage:
    """The built-up ground of one date, with a value for each cell."""

    parts: Ints
    """The connected part that is one block, or `OUTSIDE` for open ground."""
    classes: Ints
    """Equal for parts of one default class."""
    undated: Flags
    """Ground that only undated buildings hold."""

    @property
    def built(self) -> Flags:
        return self.parts != OUTSIDE


def grow(
    cells: Cells,
    drawn: Sequence[Flags],
    standing: Sequence[Flags],
    stock: Stock,
    progress: Progress,
) -> Iterator[Stage]:
    """Yield each date, given the cells drawn as built-up and the buildings of each stage.

    Stage 0 is the first date without its undated buildings.
    """
    count = len(cells.block)
    stage = Stage(np.full(count, OUTSIDE), np.full(count, OUTSIDE), np.zeros(count, bool))
    before = np.zeros(len(stock), bool)
    for index, (wanted, there) in progress.each(enumerate(zip(drawn, standing)), len(drawn)):
        if (there != before).any():
            built = _moved_edge(cells, stage.built, wanted, before, there, progress.quiet())
            fresh = built & ~stage.built
            undated = stage.undated & built
            if index == 1:
                undated |= cells.holding(cells.regions(fresh), there & ~before)
            stage = replace(stage, undated=undated)
            stage = _divided(cells, stage, built, there, stock, progress.quiet())
        before = there
        if index:
            yield stage


def _moved_edge(
    cells: Cells, built: Flags, wanted: Flags, before: Flags, there: Flags, progress: Progress
) -> Flags:
    arrangement, inside = cells.arrangement, cells.block != OUTSIDE
    taken = cells.regions(wanted & ~built)
    kept = cells.holding(taken, there & ~before)
    polygons, labels = arrangement.dissolve(np.where(kept, OUTSIDE, taken), progress)
    kept |= np.isin(taken, labels[hold_discs(PolygonArray.of(polygons), _MIN_WIDTH, progress)])
    built = (built | kept) & ~cells.holding(cells.regions(built & ~wanted), before & ~there)
    built = cells.holding(cells.regions(built), there)
    small = arrangement.total(cells.regions(inside & ~built), arrangement.areas) < MIN_OPEN
    return built | (inside & small & np.isin(cells.block, cells.block[built]))


def _divided(
    cells: Cells, earlier: Stage, built: Flags, there: Flags, stock: Stock, progress: Progress
) -> Stage:
    """Make parts of the new ground, and let each join a neighbour unless it has cause not to."""
    arrangement, count = cells.arrangement, len(built)
    labels = np.where(earlier.built, earlier.parts, count + cells.quarter)
    parts = cells.regions(built, labels)
    lived_in = np.zeros(count + 1, bool)
    lived_in[parts[cells.holding(parts, there & (stock.kinds != BuildingKind.ANNEX))]] = True
    parts = arrangement.eliminate(parts, lambda a, _: ~lived_in[: len(a)], progress, cells.block)
    unknown = 2 * arrangement.total(parts, arrangement.areas * earlier.undated) > arrangement.total(
        parts, arrangement.areas
    )
    within = 2 * cells.block + unknown
    parts = arrangement.eliminate(parts, lambda a, _: a < _MIN_PART, progress, within)
    classes = 2 * _default_classes(cells, parts, there, stock, progress) + unknown
    within = cells.block * (classes.max(initial=0) + 1) + classes
    parts = arrangement.eliminate(parts, lambda a, _: a < _MIN_QUARTER, progress, within)
    return Stage(parts, np.where(built, classes, OUTSIDE), earlier.undated)


def _default_classes(
    cells: Cells, parts: Ints, there: Flags, stock: Stock, progress: Progress
) -> Ints:
    """Give each cell a number for the class that the default rules give its part."""
    _, part = np.unique(parts, return_inverse=True)
    held = cells.buildings.where(there[cells.buildings.polygon])
    housing = csr_matrix((held.area, (part[held.tile], held.polygon)), (part.max() + 1, len(stock)))
    measures: dict[str, Floats] = composition(stock, housing, sums(part, cells.arrangement.areas))
    model, ones = own_model(DEFAULT_MODEL), np.ones(housing.shape[0])
    columns = {name: measures.get(name, 0 * ones) for name in model.fields} | {"built_up": ones}
    return np.array([model.classes.index(code or "") for code in model.predict(columns, progress)])[
        part
    ]
