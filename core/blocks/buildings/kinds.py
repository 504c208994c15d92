"""A kind for every building: from its fields, else its neighbour's, else from a model."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ...classes.building_kinds import SHED_AREA, BuildingKind, KindSource
from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...common.ragged import sums
from ...formats.pmml import MODELS, own_model
from ...geometry.adjacency import nearby_groups
from ...inputs.building_fields import HOUSING
from .footprints import Footprints
from .shape import complex_measures, complexes, cover_around

SHAPE_MODEL = MODELS / "buildings_by_shape.pmml"
HEIGHT_MODEL = MODELS / "buildings_by_height.pmml"
MAIN_KINDS = (BuildingKind.HOUSE, BuildingKind.FLATS, BuildingKind.ACTIVITY)

_HUT_GAP = 5.0
_MIN_HUTS = 20
"""So many small buildings, each within `_HUT_GAP` metres of the next, are a settlement."""
_MIN_ROW_AREA = 500.0
"""In m²: housing that is this large in one piece is a row, whether or not it is cut into plots."""
_OLD_TOWN_COVER = 1 / 3
"""Where buildings cover this much ground, a large complex is houses built wall to wall."""
_PLAIN_BOX = 0.97
"""With this convexity it is a hall, even there."""


@dataclass(frozen=True, eq=False)
class Judged:
    """A value for each of some footprints."""

    kinds: Ints
    sources: Ints
    adjoining: Flags
    holds_ground: Flags
    """Whether it makes built-up ground, as a shed that stands alone does not."""


def judge_kinds(pool: Footprints, step: int, rows: Ints, progress: Progress) -> Judged:
    """Tell the kinds of some footprints, among all that stand with them at one date."""
    group, uses = complexes(pool, step), pool.declared.uses
    there = np.flatnonzero(group >= 0)
    area, own = sums(group[there], pool.areas[there]), group[rows]
    told = (*MAIN_KINDS, HOUSING)
    votes = np.array([sums(group[there], (pool.areas * (uses == use))[there]) for use in told])
    common = np.where(votes.any(axis=0), np.take(told, votes.argmax(axis=0)), np.nan)
    use = np.where(np.isnan(uses[rows]), common[own], uses[rows])
    sources = np.where(np.isnan(uses[rows]), KindSource.ADJOINING, KindSource.FIELDS)

    small = area[own] < SHED_AREA
    huts = _huts(pool, there[(area[group[there]] < SHED_AREA) & np.isnan(uses[there])], progress)
    is_hut = np.isin(rows, huts)
    sources[np.isnan(use) | (use == HOUSING)] = KindSource.SHAPE
    shed = small & np.isnan(use) & ~is_hut
    use[small & np.isnan(use)] = BuildingKind.HOUSE
    use[shed] = BuildingKind.ANNEX

    asked = np.flatnonzero(np.isnan(use) | (use == HOUSING))
    if len(asked):
        wanted, of_row = np.unique(own[asked], return_inverse=True)
        measures = complex_measures(pool, step, group, wanted, progress)
        chances = kind_chances(measures)
        doubtful = chances.argmax(axis=1) == BuildingKind.ACTIVITY
        doubtful = np.flatnonzero(doubtful & (measures["convexity"] < _PLAIN_BOX))
        in_old_town = doubtful[cover_around(pool, group, wanted[doubtful]) >= _OLD_TOWN_COVER]
        chances[in_old_town, BuildingKind.ACTIVITY] = 0
        chances = chances[of_row]
        chances[use[asked] == HOUSING, BuildingKind.ACTIVITY] = 0
        guessed = chances.argmax(axis=1)
        # Where tax files count the dwellings, flats are not among the buildings that they miss.
        if np.nansum(pool.declared.dwellings[there] > 0) > len(there) / 3:
            guessed[(guessed == BuildingKind.FLATS) & np.isnan(use[asked])] = BuildingKind.ACTIVITY
        use[asked] = guessed
        sources[asked[~np.isnan(measures["height"][of_row])]] = KindSource.HEIGHT

    pairs = pool.contacts[step].pairs
    touching = np.isin(rows, pairs[:, (pool.areas[pairs] >= SHED_AREA / 2).all(axis=0)])
    adjoining = touching | ((area[own] >= _MIN_ROW_AREA) & (use != BuildingKind.ACTIVITY))
    return Judged(use.astype(np.int64), sources, adjoining, ~small | is_hut)


def kind_chances(measures: dict[str, Floats]) -> Floats:
    """Score complexes with the model of buildings. Returns (n, 3), in the order of `MAIN_KINDS`."""
    no_height = np.isnan(measures["height"])
    chances = np.zeros((len(no_height), len(MAIN_KINDS)))
    for path, rows in ((SHAPE_MODEL, no_height), (HEIGHT_MODEL, ~no_height)):
        if rows.any():
            model = own_model(path)
            scored = model.probabilities({name: measures[name][rows] for name in model.fields})
            chances[rows] = scored[:, [model.classes.index(kind.word) for kind in MAIN_KINDS]]
    return chances


def _huts(pool: Footprints, small: Ints, progress: Progress) -> Ints:
    """Pick the small buildings that crowd together, as in a camp or an informal quarter."""
    if len(small) < _MIN_HUTS:
        return small[:0]
    crowd = nearby_groups(pool.boxes[small], _HUT_GAP, 0 * small, progress)
    return small[np.bincount(crowd)[crowd] >= _MIN_HUTS]
