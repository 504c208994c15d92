"""Plain names for clusters, made from their content."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain, count, groupby

import numpy as np

from ..blocks.measuring.measures import MEASURES
from ..blocks.result import Blocks
from ..classes.codes import MISSING
from ..classes.flows import MAX_NAME, capitalised, shortened
from ..classes.nomenclature import Nomenclature
from ..common.arrays import Floats, Ints
from ..common.i18n import number, tr
from .clustering import Clustering, carried_forward
from .history_flows import Flows, flows_of, weights_under

_MOST = 0.7
"""The share of a cluster's weight that one flow or one period must hold to speak for it."""
_ALL = 0.98
_STEADY = 0.1
_FAST = 0.5


def names_for(
    clustering: Clustering,
    histories: Ints,
    blocks: Blocks,
    nomenclature: Nomenclature,
    measures: Sequence[str],
) -> list[str]:
    """Name some histories, such as "Fields to houses". Finer names follow, for a namesake."""
    weights, series = weights_under(clustering, histories), clustering.histories.series
    if series is not None:
        name, change = _name_series(series, histories, weights, measures)
        names = [name]
    else:
        name = _name_flows(flows_of(clustering, nomenclature), histories, weights)
        main = clustering.histories.sequences[histories[weights.argmax()]]
        words = [
            nomenclature.classes[c].short_name for c, _ in groupby(c for c in main if c != MISSING)
        ]
        names = [name, *([" → ".join(words)] if len(words) > 1 else [])]
        change = weights @ clustering.encoded.steps[histories]
    period = main_period(change, blocks.dates)
    if period != f"{blocks.dates[0]}–{blocks.dates[-1]}":
        names.append(f"{name}, {period}")
    return [
        capitalised(shortened(name)),
        *(capitalised(n) for n in names[1:] if len(n) <= MAX_NAME),
    ]


def distinct_names(candidates: Sequence[Sequence[str]]) -> list[str]:
    """Give each cluster, the weightiest first, the plainest name that is still free."""
    taken: dict[str, None] = {}
    for own in candidates:
        numbered = (f"{shortened(own[0], MAX_NAME - 6)} ({n})" for n in count(2))
        taken[next(name for name in chain(own, numbered) if name not in taken)] = None
    return list(taken)


def measure_label(name: str) -> str:
    """Give one of our measures in planners' words, and a user's field as it is."""
    return tr(MEASURES[name]) if name in MEASURES else name


def is_share(blocks: Blocks, measure: str) -> bool:
    """Tell our own measures that read best as percentages from a user's field of the same name."""
    shares = ("density", "open_space", "water")
    return (measure in shares or measure.endswith("_share")) and blocks.building_changes is not None


def significant(value: float, digits: int = 2) -> str:
    """Write a measure with at least so many significant digits."""
    return number(value, max(0, digits - 1 - int(np.floor(np.log10(abs(value))))) if value else 0)


def _name_flows(flows: Flows, histories: Ints, weights: Floats) -> str:
    shares = flows.shares(histories, weights)
    main, still = int(shares.argmax()), shares[flows.unchanged].sum()
    name = flows.flows[main].name
    if shares[main] >= (_ALL if flows.unchanged[main] else _MOST):
        return name
    if shares[main] > 0.5:
        mostly = tr("Mostly {name}", name=name[:1].lower() + name[1:])
        return mostly if len(mostly) <= MAX_NAME else name
    if still >= _MOST:
        return tr("Ground that hardly changed") if still < _ALL else tr("Unchanged ground")
    if still > 1 - _MOST:
        return tr("Ground that partly changed")
    if shares[[flow.takes_land for flow in flows.flows]].sum() >= _MOST:
        return tr("New building of several kinds")
    return tr("Changes of several kinds")


def _name_series(
    series: Floats, histories: Ints, weights: Floats, measures: Sequence[str]
) -> tuple[str, Floats]:
    """Speak of the measure that moves most for its size, and give its change in each period."""
    filled = np.nan_to_num(carried_forward(carried_forward(series[histories])[:, ::-1])[:, ::-1])
    means = np.average(filled, axis=0, weights=weights)
    movement = np.ptp(means, axis=0) / np.maximum(np.abs(means).max(axis=0), 1e-12)
    main = int(movement.argmax())
    mean, rise = means[:, main], means[-1, main] - means[0, main]
    if movement[main] < _STEADY:
        trend = tr("steady")
    elif abs(rise) < np.ptp(mean) / 2:
        peaks = mean.max() - mean[0] > mean[0] - mean.min()
        trend = tr("up, then down") if peaks else tr("down, then up")
    elif rise > 0:
        trend = tr("rising fast") if movement[main] >= _FAST else tr("rising")
    else:
        trend = tr("falling fast") if movement[main] >= _FAST else tr("falling")
    values = series[:: len(series) // 2000 + 1, :, main]
    values = values[~np.isnan(values)]
    rank = (
        ((values < mean.mean()).mean() + (values <= mean.mean()).mean()) / 2 if len(values) else 0.5
    )
    level = (tr("low"), tr("medium"), tr("high"))[min(int(3 * rank), 2)]
    name = f"{level}, {trend}"
    if measures[main] != "value":
        label = measure_label(measures[main])
        name = name if len(label) + len(name) + 3 <= MAX_NAME else trend
        label = shortened(label, MAX_NAME - len(name) - 3)
        name = tr("{measure}: {story}", measure=label, story=name)
    return name, np.abs(np.diff(mean)) * (movement[main] >= _STEADY)


def main_period(change: Floats, dates: Sequence[int]) -> str:
    """Give the shortest run of periods that holds most of the change."""
    before = np.concatenate([[0], np.cumsum(change)]) / (change.sum() or 1)
    for length in range(1, len(change)):
        shares = before[length:] - before[:-length]
        start = int(shares.argmax())
        if shares[start] >= _MOST:
            return f"{dates[start]}–{dates[start + length]}"
    return f"{dates[0]}–{dates[-1]}"
