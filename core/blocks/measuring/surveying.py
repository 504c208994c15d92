"""The measures of every block at every date, and the buildings that came and went."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ...common.arrays import Floats
from ...common.progress import Progress
from ...geometry.geometry_array import NO_SHAPES, GeometryArray
from ...geometry.point_in_polygon import locate
from ...inputs.choices import Role
from ...inputs.dating import Dated
from ...inputs.plan import DATES_AT_ONCE, belongs
from ..numbering import NumberedBlocks
from ..result import BuildingChanges, Survey
from ..study_area import check_in_area
from .buildings import Buildings, buildings_by_date
from .changes import changed_buildings
from .footprints import Footprints, pooled
from .measures import building_measures, open_space, shape_measures, street_measures

_DECIMALS = 6
"""Sums differ in their last bits with the order of the features."""


def footprints_of(
    layers: Sequence[Dated], dates: Sequence[int], area: GeometryArray, progress: Progress
) -> Footprints:
    """Pool the building layers, which may be none. Refuses a date whose layers are elsewhere."""
    given = [each for each in layers if each.layer.choice.role is Role.BUILDINGS]
    serving = (tuple(x.layer for x in given if belongs(x.layer.choice, date)) for date in dates)
    for some in filter(None, dict.fromkeys(serving)):
        check_in_area(some, area, progress)
    standing = [[each.standing(date) for each in given] or [np.zeros(0, bool)] for date in dates]
    return pooled([each.layer.parts for each in given] or [NO_SHAPES], standing, progress)


def measured(
    ground: NumberedBlocks, pool: Footprints, with_open_space: bool, progress: Progress
) -> tuple[tuple[Survey, ...], BuildingChanges | None]:
    """Add to each survey what is measured on its blocks.

    Blocks that come with a class get only the measures that their layers can give.
    """
    built, to_classify = bool(len(pool.areas)), ground.surveys[0].labels is None
    quiet = progress.quiet()
    numbers = [survey.blocks for survey in ground.surveys]
    steps: list[Callable[[], Any]] = [
        lambda: list(buildings_by_date(pool, ground.outlines, numbers, quiet)),
        lambda: street_measures(ground.outlines, quiet) if to_classify else {},
        lambda: shape_measures(ground.outlines, quiet),
    ]
    buildings, of_street, of_shape = progress.part(0, 0.7).in_threads(lambda step: step(), steps)

    def completed(step: int) -> Survey:
        survey = ground.surveys[step]
        own = {name: values[survey.blocks] for name, values in (of_shape | of_street).items()}
        housing = building_measures(buildings[step], own["area"])
        if with_open_space:
            standing = pool.shapes.take(pool.standing[step])
            own["open_space"] = open_space(ground.outlines.take(survey.blocks), standing, quiet)
        assumed = {**housing, "water": np.zeros(len(survey.blocks))} if to_classify else {}
        computed = {**own, **housing} if built else own
        measures = {**_rounded(assumed), **survey.measures, **_rounded(computed)}
        return replace(survey, measures=measures)

    surveys = tuple(progress.part(0.7, 0.8).in_threads(completed, range(len(numbers))))
    if not built:
        return surveys, None
    changes = progress.part(0.8, 1).in_threads(
        lambda step: _changes(ground, pool, step, buildings, quiet),
        range(1, len(numbers)),
        DATES_AT_ONCE,
    )
    return surveys, BuildingChanges(*map(np.concatenate, zip(*changes)))


def _rounded(measures: dict[str, Floats]) -> dict[str, Floats]:
    return {name: values.round(_DECIMALS) for name, values in measures.items()}


def _changes(
    ground: NumberedBlocks,
    pool: Footprints,
    step: int,
    buildings: Sequence[Buildings],
    progress: Progress,
) -> tuple[np.ndarray, ...]:
    """Give one period's columns of `BuildingChanges`."""
    spots, sizes = changed_buildings(pool, step, buildings[step - 1], buildings[step], progress)
    order = np.lexsort((sizes, spots.real, -spots.imag))
    spots, sizes = spots[order], sizes[order].round(_DECIMALS)
    surveys = ground.surveys[step - 1 : step + 1]
    under = [locate(spots, ground.outlines.take(survey.blocks), progress) for survey in surveys]
    return np.full(len(spots), surveys[1].date), spots.real, spots.imag, sizes, *under
