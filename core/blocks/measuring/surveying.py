"""The measures of every block at every date, and the buildings that came and went."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ...common.arrays import Floats, Ints
from ...common.progress import Progress
from ...common.ragged import offsets
from ...geometry.apportioning import Apportionment, apportion_by_date
from ...geometry.geometry_array import GeometryArray, joined
from ...geometry.measurement import fingerprints
from ...geometry.point_in_polygon import holding_pairs, locate
from ...geometry.wkb import write_polygons
from ..buildings.census import Census
from ..buildings.stock import Stock
from ..result import Blocks, BuildingChanges, Survey
from ..tiling import Tiling
from .composition import composition
from .measures import building_measures, open_space, shape_measures, street_measures
from .merged_buildings import merged_by_date

_SAMPLING = 5
_DECIMALS = 6
"""Sums differ in their last bits with the order of the features."""
_MAX_OPEN_DENSITY = 0.03
"""A whole street block that is less built than this is open land, as in GeOpenSim."""


def with_bare(streets: Sequence[Tiling], census: Census, progress: Progress) -> list[Tiling]:
    """Mark the street blocks that hold no building at any date. Only they can be roadside."""
    distinct = list(dict.fromkeys(streets))
    faces = joined([each.polygons for each in distinct])
    _, firsts, same = np.unique(fingerprints(faces), return_index=True, return_inverse=True)
    spots = census.stock.spots[census.stock.holds_ground]
    # A sample settles most blocks, and leaves few for all the buildings to be tried in.
    bare = np.ones(len(firsts))
    for some in spots[::_SAMPLING], spots:
        rows = np.flatnonzero(bare)
        bare[rows[holding_pairs(some, faces.take(firsts[rows]), progress)[1]]] = 0
    columns = np.split(bare[same], offsets([len(each.polygons) for each in distinct])[1:-1])
    marked = {t: replace(t, measures={**t.measures, "bare": c}) for t, c in zip(distinct, columns)}
    return [marked[each] for each in streets]


def measured(
    blocks: Blocks,
    outlines: GeometryArray,
    census: Census,
    with_open_space: bool,
    progress: Progress,
) -> Blocks:
    """Add what is measured on the blocks, and the buildings that lie in them.

    Blocks that come with a class get only the measures that their layers can give.
    """
    pool, quiet = census.pool, progress.quiet()
    built, to_classify = bool(len(pool.areas)), blocks.surveys[0].labels is None
    numbers = [survey.blocks for survey in blocks.surveys]

    def buildings() -> list[Any]:
        homes = list(apportion_by_date(pool.shapes, pool.standing, outlines, numbers, quiet))
        return list(zip(homes, merged_by_date(pool, homes, quiet)))

    steps: list[Callable[[], Any]] = [
        buildings,
        lambda: street_measures(outlines, quiet) if to_classify else {},
        lambda: shape_measures(outlines, quiet),
    ]
    housed, of_street, of_shape = progress.part(0, 0.7).in_threads(lambda step: step(), steps)
    tables = [_housing(census, homes, len(own)) for (homes, _), own in zip(housed, numbers)]
    stock = replace(census.stock, housing=tuple(tables))

    def completed(step: int) -> Survey:
        survey, (homes, merged) = blocks.surveys[step], housed[step]
        own = {name: values[survey.blocks] for name, values in (of_shape | of_street).items()}
        housing = building_measures(merged, homes, pool.areas, own["area"])
        if with_open_space:
            standing = pool.shapes.take(pool.standing[step])
            own["open_space"] = open_space(outlines.take(survey.blocks), standing, quiet)
        assumed = {**housing, "water": np.zeros(len(survey.blocks))} if to_classify else {}
        if built:
            own |= composition(stock, tables[step], own["area"]) | housing
        if built and to_classify:
            assumed["built_up"] = (housing["density"] > _MAX_OPEN_DENSITY).astype(float)
        return replace(survey, measures={**rounded(assumed), **survey.measures, **rounded(own)})

    surveys = tuple(progress.part(0.7, 0.8).in_threads(completed, range(len(numbers))))
    if not built:
        return replace(blocks, surveys=surveys)
    inside = np.flatnonzero(np.bincount(np.concatenate([table.indices for table in tables])))
    stock = replace(stock.take(inside), outlines=write_polygons(census.shapes.take(inside)))
    changes = _changes(stock, surveys, outlines, progress.part(0.8, 1))
    return replace(blocks, surveys=surveys, building_changes=changes, stock=stock)


def rounded(measures: dict[str, Floats]) -> dict[str, Floats]:
    return {name: values.round(_DECIMALS) for name, values in measures.items()}


def _housing(census: Census, homes: Apportionment, count: int) -> csr_matrix:
    homes = homes.where(census.building_of[homes.polygon] >= 0)
    cells = homes.tile, census.building_of[homes.polygon]
    return csr_matrix((homes.area, cells), (count, len(census.stock)))


def _changes(
    stock: Stock, surveys: Sequence[Survey], outlines: GeometryArray, progress: Progress
) -> BuildingChanges:
    added, removed = np.flatnonzero(stock.first > 0), np.flatnonzero(stock.last < len(surveys) - 1)
    steps = np.append(stock.first[added], stock.last[removed] + 1)
    order = np.lexsort((np.append(added, removed), steps))
    rows, steps = np.append(added, removed)[order], steps[order]
    spots, under = stock.spots[rows], np.zeros((2, len(rows)), np.int64)
    for index, survey in progress.each(enumerate(surveys), len(surveys)):
        side, change = np.nonzero([steps == index + 1, steps == index])
        if len(change):
            blocks = outlines.take(survey.blocks)
            under[side, change] = locate(spots[change], blocks, progress.quiet())
    dates: Ints = np.array([survey.date for survey in surveys], np.int64)[steps]
    sizes = np.where(order < len(added), 1, -1) * stock.areas[rows].round(_DECIMALS)
    return BuildingChanges(
        dates,
        spots.real,
        spots.imag,
        sizes,
        under[0],
        under[1],
        stock.dwellings[rows],
        stock.sheds[rows],
    )
