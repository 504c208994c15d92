"""Cutting the street blocks of each date at the built-up edge.

The edge is drawn in the last date's street blocks at every date, so that a street that is new, or
is drawn anew, takes no land by itself.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ...classes.building_kinds import SHED_AREA
from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...geometry.apportioning import Apportionment, apportion
from ...geometry.arrangement import Arrangement
from ...geometry.faces import OUTSIDE
from ...geometry.geometry_array import GeometryArray, joined
from ...geometry.measurement import fingerprints, inner_points
from ...geometry.point_in_polygon import holding_pairs, locate
from ...inputs.choices import BlockSettings
from ...inputs.plan import DATES_AT_ONCE
from ..buildings.census import Census
from ..land_take import LandTake, measure_land_take
from ..tiling import Tiling
from .growth import MIN_OPEN, Cells, Stage, grow
from .open_ground import Drawn, draw_built_up
from .quarters import NO_QUARTERS, quarters_of

_HAIRLINE = 0.05
_MIN_WIDTH = 15.0
"""In metres: a thinner piece between an earlier street and a later one is their disagreement."""


def cut_at_edge(
    streets: Sequence[Tiling], census: Census, settings: BlockSettings, progress: Progress
) -> tuple[list[Tiling], LandTake]:
    """Give each date's blocks, with the measures `built_up` and `undated`, and the land taken."""
    stock, last, quiet = census.stock, streets[-1], progress.quiet()
    standing = [stock.standing(index) & stock.holds_ground for index in range(len(streets))]
    standing.insert(0, standing[0] & ~stock.undated)
    holders = np.flatnonzero(stock.holds_ground)
    parts = apportion(census.shapes.take(holders), last.polygons, quiet)
    parts = replace(parts, polygon=holders[parts.polygon])
    dry = last.measures.get("water", np.zeros(len(last.polygons))) <= 0.5
    parts = parts.where(dry[parts.tile] & (parts.is_home | (parts.area >= SHED_AREA)))
    part = progress.part(0.1, 0.55)
    drawn = draw_built_up(last.polygons, census.shapes, parts, standing, settings, part)

    quarters = quarters_of(stock, census.shapes, quiet) if last.streetless else NO_QUARTERS
    arrangement = Arrangement.of(joined([last.polygons, drawn.polygons, quarters.borders]), quiet)
    block = arrangement.holders(last.polygons, quiet)
    held = _among_cells(parts, census.shapes, arrangement, block, quiet)
    quarter = block * 4 + quarters.at(arrangement.spots)
    cells = Cells(arrangement, block, quarter, held)
    stages = list(
        grow(cells, _drawn_cells(cells, drawn, quiet), standing, stock, progress.part(0.6, 0.75))
    )

    tilings = progress.part(0.75, 0.85).in_threads(
        lambda index: _blocks_of(streets[index], last, cells, stages[index], quiet),
        range(len(streets)),
        DATES_AT_ONCE,
    )
    built, part = [stage.built for stage in stages], progress.part(0.85, 1)
    return tilings, measure_land_take(arrangement, built, stages[0].undated, 0, part)


def _among_cells(
    parts: Apportionment,
    buildings: GeometryArray,
    arrangement: Arrangement,
    block: Ints,
    progress: Progress,
) -> Apportionment:
    """Share out the parts of buildings further, in those street blocks that have several cells."""
    counts = np.bincount(block + 1, minlength=parts.tile.max(initial=0) + 2)
    only_cell = np.zeros(len(counts), np.int64)
    only_cell[block + 1] = np.arange(len(block))
    is_whole = counts[parts.tile + 1] == 1
    whole, cut = (
        replace(parts, tile=only_cell[parts.tile + 1]).where(is_whole),
        parts.where(~is_whole),
    )
    rows, cells = (
        np.unique(cut.polygon),
        np.flatnonzero((counts[block + 1] > 1) & (block != OUTSIDE)),
    )
    held = apportion(buildings.take(rows), arrangement.faces.polygons.take(cells), progress)
    held = replace(held, polygon=rows[held.polygon], tile=cells[held.tile])
    keys = held.polygon * len(counts) + block[held.tile], cut.polygon * len(counts) + cut.tile
    return whole.followed_by(held.where(np.isin(*keys)))


def _drawn_cells(cells: Cells, drawn: Drawn, progress: Progress) -> list[Flags]:
    """Flag the cells that were drawn as built-up at each stage. A hairline goes with its host."""
    arrangement = cells.arrangement
    cell, polygon = holding_pairs(arrangement.spots, drawn.polygons, progress)
    own = cells.block[cell] == drawn.blocks[polygon]
    host = arrangement.eliminate(
        np.arange(len(arrangement)), lambda a, p: 2 * a < _HAIRLINE * p, progress, cells.block
    )
    flagged = []
    for whole, used in zip(drawn.whole, drawn.stages):
        flags = np.append(whole, False)[cells.block]
        flags[cell[own & used[polygon]]] = True
        flagged.append(flags[host])
    return flagged


def _blocks_of(
    streets: Tiling, last: Tiling, cells: Cells, stage: Stage, progress: Progress
) -> Tiling:
    """Dissolve one date's cells into blocks. Streets that differ from the last cut them anew."""
    labels = np.where(stage.built, len(last.polygons) + stage.parts, cells.block)
    polygons, labels_found = cells.arrangement.dissolve(labels, progress)
    cell = np.zeros(labels.max() + 2, np.int64)
    cell[labels] = np.arange(len(labels))
    classes, block = stage.classes[cell[labels_found]], cells.block[cell[labels_found]]
    if streets is not last:
        keys, last_keys = (fingerprints(each.polygons) for each in (streets, last))
        order = np.argsort(keys)
        same = np.isin(last_keys, keys)[block]
        recut = np.flatnonzero(~np.isin(keys, last_keys))
        more, more_classes, within = _recut(
            streets.polygons.take(recut), polygons.take(~same), classes[~same], progress
        )
        polygons = joined([polygons.take(same), more])
        classes = np.append(classes[same], more_classes)
        block = np.append(
            order[np.searchsorted(keys[order], last_keys[block[same]])], recut[within]
        )
    measures = {name: values[block] for name, values in streets.measures.items()}
    measures["built_up"] = (classes != OUTSIDE).astype(float)
    measures["undated"] = measures["built_up"] * (classes % 2)
    return replace(streets, polygons=polygons, measures=measures)


def _recut(
    streets: GeometryArray, blocks: GeometryArray, classes: Ints, progress: Progress
) -> tuple[GeometryArray, Ints, Ints]:
    """Cut street blocks where the classes of other blocks differ. Gives each piece's of both."""
    if not len(streets):
        return streets, classes[:0], classes[:0]
    arrangement = Arrangement.of(joined([streets, blocks]), progress)
    street = arrangement.holders(streets, progress)
    kinds = np.append(classes, OUTSIDE)[arrangement.holders(blocks, progress)]
    labels = np.where(street == OUTSIDE, OUTSIDE, street * (kinds.max() + 2) + kinds + 1)
    pieces = arrangement.connected(labels)
    face = np.zeros(len(pieces) + 1, np.int64)
    face[pieces] = np.arange(len(pieces))

    def is_slight(sizes: Floats, perimeters: Floats) -> Flags:
        is_open = kinds[face[: len(sizes)]] == OUTSIDE
        return (2 * sizes < _MIN_WIDTH * perimeters) | (is_open & (sizes < MIN_OPEN))

    hosts = face[arrangement.eliminate(pieces, is_slight, progress, street)]
    polygons, _ = arrangement.dissolve(
        np.where(street == OUTSIDE, OUTSIDE, labels[hosts]), progress
    )
    under = hosts[locate(inner_points(polygons), arrangement.faces.polygons, progress)]
    return polygons, kinds[under], street[under]
