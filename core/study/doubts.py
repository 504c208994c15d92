"""The blocks whose class is most worth a look, by the hectares at stake."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

import numpy as np

from ..blocks.buildings.stock import NOT_CORRECTED
from ..blocks.result import Survey
from ..classes.building_kinds import BuildingKind, KindSource
from ..common.arrays import Flags, Floats, Ints
from ..geometry.qgs_geometry import HECTARE
from .study import Study

_TELLING_MEASURES = ("density", "buildings", "size_mean", "area")
_ALMOST_UNCHANGED = 0.1


class DoubtKind(Enum):
    FLIPS = auto()
    """It has its class at one date only."""
    NO_CAUSE = auto()
    """Its class changes while its measures hardly do."""
    GUESSED = auto()
    """Its class rests on flats or business buildings that were judged by their shape."""


@dataclass(frozen=True)
class Doubt:
    """A block whose class may be wrong."""

    survey: int
    row: int
    likely: str
    """The class that its neighbours in time suggest, or else its own."""
    kind: DoubtKind
    hectares: float


def list_doubts(study: Study, most: int = 200) -> list[Doubt]:
    """List the blocks that are in doubt and not yet corrected, the most ground first."""
    corrected = {(c.date, c.row) for c in study.classes.corrections}
    doubts: dict[tuple[int, int], Doubt] = {}
    for doubt in (*_changes_in_doubt(study, most), *_guessed(study, most)):
        if (study.dates[doubt.survey], doubt.row) not in corrected:
            doubts.setdefault((doubt.survey, doubt.row), doubt)
    return sorted(doubts.values(), key=lambda doubt: -doubt.hectares)[:most]


def _changes_in_doubt(study: Study, most: int) -> Iterator[Doubt]:
    paths, surveys, encoded = study.evolution.paths, study.blocks.surveys, study.clustering.encoded
    classes = encoded.classes[study.histories.of_path]
    for at in range(1, len(surveys)):
        before, now = classes[:, at - 1], classes[:, at]
        lines = np.flatnonzero((before != now) & (before >= 0) & (now >= 0))
        flips = classes[lines, min(at + 1, len(surveys) - 1)] == before[lines]
        movement = _movement(surveys[at - 1], paths[lines, at - 1], surveys[at], paths[lines, at])
        doubtful = flips | (movement < _ALMOST_UNCHANGED) & bool(study.classes.model)
        lines, flips = lines[doubtful], flips[doubtful]
        at_stake = np.bincount(paths[lines, at], study.evolution.hectares[lines])[paths[lines, at]]
        for index in np.lexsort((~flips, -at_stake))[: 2 * most].tolist():
            line, kind = lines[index], DoubtKind.FLIPS if flips[index] else DoubtKind.NO_CAUSE
            likely = encoded.codes[before[line]]
            yield Doubt(at, int(paths[line, at]), likely, kind, float(at_stake[index]))


def _guessed(study: Study, most: int) -> Iterator[Doubt]:
    stock, last = study.blocks.stock, len(study.dates) - 1
    if not stock or not study.classes.model:
        return
    guessed: Flags = (stock.sources >= KindSource.HEIGHT) & (stock.corrected == NOT_CORRECTED)
    guessed &= np.isin(stock.kinds, (BuildingKind.FLATS, BuildingKind.ACTIVITY))
    housing = stock.housing[last]
    rows = np.flatnonzero(2 * (housing @ guessed) > housing @ np.ones(len(stock)))
    hectares = study.blocks.surveys[last].measures["area"][rows] / HECTARE
    for index in np.argsort(-hectares, kind="stable")[: 2 * most].tolist():
        row = int(rows[index])
        yield Doubt(last, row, study.classes.codes[last][row], DoubtKind.GUESSED, hectares[index])


def _movement(earlier: Survey, before: Ints, later: Survey, after: Ints) -> Floats:
    names = [name for name in _TELLING_MEASURES if name in earlier.measures]
    old = np.nan_to_num([earlier.measures[name][before] for name in names])
    new = np.nan_to_num([later.measures[name][after] for name in names])
    return (np.abs(new - old) / np.maximum(np.maximum(np.abs(old), np.abs(new)), 1e-12)).max(axis=0)
