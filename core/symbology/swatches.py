"""What each feature of a layer looks like, apart from how QGIS draws it."""

from __future__ import annotations

import dataclasses
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..common.arrays import Ints, NDArray
from ..study.study import Study


@dataclass(frozen=True)
class Swatch:
    """One look: blank with no colour, filled with one, striped with more.

    A colour that is repeated has a stripe that many times as wide.
    """

    label: str
    colours: tuple[str, ...]
    in_legend: bool = True


@dataclass(frozen=True, eq=False)
class Symbology:
    """A swatch for each value of one field, or expression, of a layer."""

    field: str
    swatches: tuple[Swatch, ...]
    values: tuple[NDArray[Any], ...]
    """Per survey, the values that occur."""
    swatch_of: tuple[Ints, ...]
    """Per survey, the swatch of each of those values."""
    overlays: Mapping[str, Symbology] = dataclasses.field(default_factory=dict)
    """What is drawn above the blocks, by the name of its layer in the study."""


def paint_rows(study: Study, swatches: Sequence[Swatch], swatch_of: Sequence[Ints]) -> Symbology:
    """Give each row of each survey its own swatch."""
    numbers = tuple(survey.blocks for survey in study.blocks.surveys)
    return Symbology("block", tuple(swatches), numbers, tuple(swatch_of))


def swatches_of_rows(study: Study, symbology: Symbology, survey: int) -> Ints:
    """Give the swatch of each block of one date, or -1 for one that is not drawn."""
    values, swatch_of = symbology.values[survey], symbology.swatch_of[survey]
    if symbology.field == "block":
        return swatch_of.copy()
    if symbology.field == "leaf_set":
        return swatch_of[np.searchsorted(values, study.clustering.set_of_block[survey])]
    of_class = dict(zip(values.tolist(), swatch_of.tolist()))
    return np.array([of_class.get(code, -1) for code in study.classes.codes[survey]], np.int64)
