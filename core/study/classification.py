"""Each block's class: the model's or the input's, unless the planner corrected it."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..blocks.result import Blocks
from ..classes.codes import MISSING
from ..classes.model import Model, match_fields
from ..classes.nomenclature import Legend
from ..common.progress import Progress
from ..evolution.result import Links
from ..formats.pmml import DEFAULT_MODEL, GRAIN_MODEL, own_model
from .steadying import steadied

Codes = tuple[tuple[str, ...], ...]
"""Per survey, a class code or `MISSING` for each row."""


@dataclass(frozen=True)
class Correction:
    """A class that the planner gave to one block at one date.

    The outline lets it find its block after a re-run. While there is none, `row` is -1: it waits,
    and applies again if a later run brings the block back.
    """

    date: int
    row: int
    outline: bytes
    code: str
    every_date: bool = False
    """Whether it was given at all the block's dates, and so holds at those that a run adds."""


@dataclass(frozen=True, eq=False)
class Classes:
    """Corrections are kept apart from what was proposed, so that either can change alone."""

    dates: tuple[int, ...]
    proposed: Codes
    corrections: tuple[Correction, ...] = ()
    model: str = ""
    """The name of the model that proposed them; empty if they came with the blocks."""
    legend: Legend = ()

    @cached_property
    def codes(self) -> Codes:
        """The classes that count."""
        codes = {date: list(row) for date, row in zip(self.dates, self.proposed)}
        for correction in self.corrections:
            if correction.row >= 0:
                codes[correction.date][correction.row] = correction.code
        return tuple(tuple(row) for row in codes.values())

    @cached_property
    def known(self) -> frozenset[str]:
        """Every class that some block has, or had before it was corrected."""
        return frozenset().union(*self.proposed, *self.codes) - {MISSING}


def default_model(blocks: Blocks) -> Model:
    """Choose the rules of composition or, with no buildings, those of grain."""
    return own_model(DEFAULT_MODEL if blocks.building_changes else GRAIN_MODEL)


def given_classes(blocks: Blocks) -> Classes:
    """Take the blocks' own labels. Plain series have no class."""
    given = tuple(s.labels or (MISSING,) * len(s.blocks) for s in blocks.surveys)
    return Classes(blocks.dates, given, legend=blocks.legend)


def propose_classes(
    blocks: Blocks, model: Model, chosen: Mapping[str, str], progress: Progress
) -> Classes:
    """Ask the model of each block at each date."""
    feeds = match_fields(model, list(blocks.surveys[0].measures), chosen)
    proposed = []
    for survey, part in progress.parts(blocks.surveys):
        columns = {field: survey.measures[name] for field, name in feeds.items()}
        codes = model.predict(columns, part)
        proposed.append(tuple(code or MISSING for code in codes))
    return Classes(blocks.dates, tuple(proposed), model=model.name)


def settled_classes(
    classes: Classes, blocks: Blocks, links: Links, steady: bool, progress: Progress
) -> Classes:
    """Steady the default classes. Ground built at an unknown date has none before the last."""
    codes = [np.array(column, object) for column in classes.proposed]
    if steady:
        codes = steadied(codes, blocks, links, default_model(blocks), progress)
    if blocks.land_take:
        for column, survey in zip(codes[:-1], blocks.surveys):
            column[survey.measures["undated"] > 0] = MISSING
    return replace(classes, proposed=tuple(tuple(column.tolist()) for column in codes))
