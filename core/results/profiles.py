"""The figures that charts draw: what a cluster, or the whole study, is made of at each date."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..clustering.slots import chronologies, packed
from ..common.arrays import Floats, Ints
from ..common.joins import distinct_lines
from ..common.ragged import offsets
from ..evolution.graph import Lineage
from ..study.settings import Weighting
from ..study.study import Study

_SPREAD = (0.1, 0.5, 0.9)
_TRACE = 1e-6
"""In hectares: what a path with no ground counts for."""


@dataclass(frozen=True, eq=False)
class Group:
    """Some of a study's histories, with shares that add up to 1."""

    histories: Ints
    shares: Floats
    by: Weighting
    total: float
    """In hectares or paths."""


def weigh(study: Study, histories: Ints, by: Weighting) -> Group:
    """Weigh histories as asked, or by paths if they have no ground, as lines do not."""
    weights = study.histories.hectares[histories]
    if by is Weighting.PATHS or not weights.any():
        weights, by = np.array(study.histories.paths, float)[histories], Weighting.PATHS
    return Group(histories, weights / weights.sum(), by, float(weights.sum()))


def class_shares(study: Study, group: Group) -> Floats:
    """Give dates by class codes, with a last column for what has no class."""
    encoded = study.clustering.encoded
    size = len(encoded.codes) + 1
    columns = encoded.classes[group.histories].T % size
    return np.array([np.bincount(column, group.shares, size) for column in columns])


def change_shares(study: Study, group: Group) -> Floats:
    """Give the share that changes in each period."""
    return np.asarray(group.shares @ study.clustering.encoded.steps[group.histories])


def commonest_chronologies(
    study: Study, group: Group, most: int
) -> list[tuple[tuple[str, ...], float]]:
    """List chronologies with their shares, the largest first."""
    encoded = study.clustering.encoded
    slots = encoded.classes[group.histories] + 1
    keys = chronologies(packed(slots, slots > 0))
    firsts, ranks = distinct_lines(keys)
    shares = np.bincount(ranks, group.shares)
    return [
        (tuple(encoded.codes[slot - 1] for slot in keys[firsts[rank]] if slot), float(shares[rank]))
        for rank in np.argsort(-shares, kind="stable")[:most]
        if shares[rank] > 0
    ]


def spread(series: Floats, group: Group) -> Floats:
    """Give the weighted 10th, 50th and 90th percentiles at each date, a row each.

    `series` is one measure, as the study's histories by dates. A date with no value is NaN.
    """
    found = np.full((len(_SPREAD), series.shape[1]), np.nan)
    for date in range(series.shape[1]):
        values = series[group.histories, date]
        known = np.flatnonzero(~np.isnan(values) & (group.shares > 0))
        if len(known):
            order = known[np.argsort(values[known])]
            below = np.cumsum(group.shares[order])
            wanted = np.multiply(_SPREAD, below[-1] - 1e-12)
            found[:, date] = values[order[np.searchsorted(below, wanted)]]
    return found


def built_form(study: Study, node: int) -> tuple[Floats, Floats] | None:
    """Give the built share and the mean footprint of a node's blocks at each date.

    Both are taken over all those blocks together, so that a speck counts for little. A study with
    no buildings has neither.
    """
    if study.blocks.building_changes is None:
        return None
    sums = []
    for index, survey in enumerate(study.blocks.surveys):
        rows = study.rows_under(node, index)
        area, density, count = (survey.measures[m][rows] for m in ("area", "density", "buildings"))
        sums.append((np.nansum(area * density), area.sum(), np.nansum(count)))
    built, ground, buildings = np.transpose(sums)
    with np.errstate(invalid="ignore", divide="ignore"):
        return built / ground, np.where(buildings > 0, built / buildings, np.nan)


def changing_class(study: Study) -> Ints:
    """Find the histories that have two classes or more, whether or not they are in the tree."""
    classes = study.clustering.encoded.classes
    return np.flatnonzero(((classes >= 0) & (classes != classes.max(axis=1)[:, None])).any(axis=1))


def class_flows(study: Study, group: Group, surveys: Ints, kind_of: Ints) -> Floats:
    """Give the shares that pass from each kind of class to each, between successive `surveys`.

    `kind_of` has an entry for each column of `class_shares`, so that rare classes can share one.
    """
    size = kind_of.max() + 1
    kinds = kind_of[study.clustering.encoded.classes[np.ix_(group.histories, surveys)]].T
    pairs = kinds[:-1] * size + kinds[1:]
    return np.reshape(
        [np.bincount(pair, group.shares, size**2) for pair in pairs], (-1, size, size)
    )


def order_lineage(study: Study, found: Lineage, survey: int, most: int) -> list[list[int]]:
    """Choose, per survey, the rows of a lineage to draw, in an order in which few links cross.

    Past `most` rows, those that share least ground give way, and one place is kept to count them.
    """
    paths = study.evolution.paths[found.paths]
    ground = study.evolution.hectares[found.paths] + _TRACE
    shown: dict[int, list[int]] = {}
    for outwards in (range(survey, len(study.dates)), range(survey, -1, -1)):
        heights = np.zeros(len(paths))
        for at in outwards:
            rows, of_path = np.unique(paths[:, at], return_inverse=True)
            sizes = np.bincount(of_path, ground)
            largest = np.argsort(-sizes, kind="stable")
            largest = largest[rows[largest] >= 0]
            kept = largest[: most if len(largest) <= most else most - 1].tolist()
            kept.sort(key=(np.bincount(of_path, ground * heights) / sizes).round(6).__getitem__)
            ranks = np.full(len(rows), len(kept))
            ranks[kept] = np.arange(len(kept))
            shown[at], heights = rows[kept].tolist(), ranks[of_path]
    return [shown[at] for at in range(len(study.dates))]


def join_lineage(study: Study, found: Lineage, shown: list[list[int]]) -> Ints:
    """List the distinct (survey, place, survey, place, kind) links between the rows `shown`.

    Every other row of a survey is at the place after them.
    """
    links, surveys = study.evolution.links, study.blocks.surveys
    sizes = np.array([len(survey.blocks) for survey in surveys])
    starts, places = offsets(sizes), np.repeat([len(rows) for rows in shown], sizes)
    for start, rows in zip(starts, shown):
        places[start + np.array(rows, np.int64)] = np.arange(len(rows))
    ends = (links.from_survey, links.from_row, links.to_survey, links.to_row, links.kinds)
    table = np.column_stack([column[found.links] for column in ends])
    table[:, [1, 3]] = places[starts[table[:, [0, 2]]] + table[:, [1, 3]]]
    return np.asarray(table[distinct_lines(table)[0]])
