"""The measures of every block at every date, and the buildings that came and went."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from ..progress import Progress
from .buildings import Buildings, buildings_by_date
from .bulk.locate import locate
from .bulk.shapes import NO_SHAPES, Shapes
from .changes import changed_buildings
from .choices import Role
from .dating import Dated
from .footprints import Footprints, pooled
from .ground import Ground
from .measures import building_measures, open_space, shape_measures, street_measures
from .plan import belongs
from .result import BuildingChanges, Survey
from .study_area import check_in_area

_DECIMALS = 6
"""Sums differ in their last bits with the order of the features."""


def footprints_of(
    layers: Sequence[Dated], dates: Sequence[int], area: Shapes, progress: Progress
) -> Footprints:
    """Pool the building layers, which may be none. Refuses a date whose layers are elsewhere."""
    given = [each for each in layers if each.layer.choice.role is Role.BUILDINGS]
    serving = (tuple(x.layer for x in given if belongs(x.layer.choice, date)) for date in dates)
    for some in filter(None, dict.fromkeys(serving)):
        check_in_area(some, area, progress)
    standing = [[each.standing(date) for each in given] or [np.zeros(0, bool)] for date in dates]
    return pooled([each.layer.parts for each in given] or [NO_SHAPES], standing, progress)


def measured(
    ground: Ground, pool: Footprints, with_open_space: bool, progress: Progress
) -> tuple[tuple[Survey, ...], BuildingChanges | None]:
    """Add to each survey what is measured on its blocks.

    Blocks that come with a class get only the measures that their layers can give.
    """
    built, to_classify = bool(len(pool.areas)), ground.surveys[0].labels is None
    quiet = progress.quiet()
    of_outline = shape_measures(ground.outlines, quiet)
    if to_classify:
        of_outline |= street_measures(ground.outlines, quiet)
    surveys, changes, before = [], [], None
    numbers = [survey.blocks for survey in ground.surveys]
    by_date = zip(ground.surveys, buildings_by_date(pool, ground.outlines, numbers, quiet))
    for step, (survey, buildings) in enumerate(progress.each(by_date, len(numbers))):
        own = {name: values[survey.blocks] for name, values in of_outline.items()}
        housing = building_measures(buildings, own["area"])
        if with_open_space:
            standing = pool.shapes.take(pool.standing[step])
            own["open_space"] = open_space(ground.outlines.take(survey.blocks), standing, quiet)
        assumed = {**housing, "water": np.zeros(len(survey.blocks))} if to_classify else {}
        computed = {**own, **housing} if built else own
        measures = {**_rounded(assumed), **survey.measures, **_rounded(computed)}
        surveys.append(replace(survey, measures=measures))
        if before and built:
            changes.append(_changes(ground, pool, step, before, buildings, quiet))
        before = buildings
    return tuple(surveys), BuildingChanges(*map(np.concatenate, zip(*changes))) if built else None


def _rounded(measures: dict[str, Floats]) -> dict[str, Floats]:
    return {name: values.round(_DECIMALS) for name, values in measures.items()}


def _changes(
    ground: Ground,
    pool: Footprints,
    step: int,
    before: Buildings,
    after: Buildings,
    progress: Progress,
) -> tuple[np.ndarray, ...]:
    """Give one period's columns of `BuildingChanges`."""
    spots, sizes = changed_buildings(pool, step, before, after, progress)
    order = np.lexsort((sizes, spots.real, -spots.imag))
    spots, sizes = spots[order], sizes[order].round(_DECIMALS)
    surveys = ground.surveys[step - 1 : step + 1]
    under = [locate(spots, ground.outlines.take(survey.blocks), progress) for survey in surveys]
    return np.full(len(spots), surveys[1].date), spots.real, spots.imag, sizes, *under
