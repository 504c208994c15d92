"""Plain names for clusters, made from their content."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..blocks.measuring.measures import MEASURES
from ..blocks.result import Blocks
from ..classes.nomenclature import Nomenclature
from ..common.arrays import Flags, Floats, Ints
from ..common.i18n import number, percent, tr
from .clustering import Clustering, EncodedSequences, carried_forward

_MOST = 0.7
"""The share of a cluster's weight that one class or one period must hold to speak for it."""
_ALL = 0.98
_STEADY = 0.1


def name_node(
    clustering: Clustering,
    node: int,
    blocks: Blocks,
    nomenclature: Nomenclature,
    measures: Sequence[str],
) -> str:
    """Name a node such as "Open land → houses, mostly 1966–1989"."""
    items = clustering.tree.items_under(node)
    histories, paths = clustering.members[items], clustering.tree.weights[items]
    ground = clustering.histories.hectares[histories]
    # Alone, hectares let one huge block name a cluster, and paths a crowd of tiny ones.
    weights = paths / paths.sum() + ground / (ground.sum() or 1)
    series = clustering.histories.series
    if series is not None:
        name = _name_series(series[histories], weights, blocks, measures)
    else:
        words = [nomenclature.classes[code].short_name for code in clustering.encoded.codes]
        name = _name_classes(clustering.encoded, histories, weights, blocks.dates, words)
    return name[:1].upper() + name[1:]


def measure_label(name: str) -> str:
    """Give one of our measures in planners' words, and a user's field as it is."""
    return tr(MEASURES[name]) if name in MEASURES else name


def is_share(blocks: Blocks, measure: str) -> bool:
    """Tell our own measures that read best as percentages from a user's field of the same name."""
    shares = ("density", "large_share", "open_space", "water")
    return measure in shares and blocks.building_changes is not None


def significant(value: float, digits: int = 2) -> str:
    """Write a measure with at least so many significant digits."""
    return number(value, max(0, digits - 1 - int(np.floor(np.log10(abs(value))))) if value else 0)


def _name_classes(
    encoded: EncodedSequences,
    histories: Ints,
    weights: Floats,
    dates: Sequence[int],
    words: Sequence[str],
) -> str:
    classes, changed = encoded.classes[histories], encoded.changed[histories]
    rows = np.arange(len(classes))
    first = classes[rows, (classes >= 0).argmax(axis=1)]

    def main(column: Ints, among: Flags) -> str:
        return _main_classes(column[among], weights[among], words)

    still = weights[~changed].sum() / weights.sum()
    if still >= _ALL:
        return tr("{classes}, unchanged", classes=main(first, ~changed))
    if still >= _MOST:
        return tr("{classes}, mostly unchanged", classes=main(first, ~changed))
    steps = encoded.steps[histories]
    last = classes[rows, -1 - (classes[:, ::-1] >= 0).argmax(axis=1)]
    story = [main(first, changed), main(last, changed)]
    is_vague = any(_share_of_two(ends[changed], weights[changed]) < _MOST for ends in (first, last))
    if still > 1 - _MOST and is_vague:
        return tr("{classes}, partly changed", classes=_main_classes(first, weights, words))
    if story[0] == story[1]:
        story.insert(1, main(classes[rows, steps.argmax(axis=1) + 1], changed))
    change = " → ".join(story)
    if still <= 1 - _MOST:
        return _with_period(change, weights @ steps, dates)
    kept = main(first, ~changed)
    if kept == story[0]:
        return tr("{classes}, partly → {others}", classes=kept, others=" → ".join(story[1:]))
    return tr("{classes} unchanged; {change}", classes=kept, change=change)


def _share_of_two(classes: Ints, weights: Floats) -> float:
    """Give the share of the two heaviest classes, which are all that a name has room for."""
    return float(np.sort(np.bincount(classes, weights))[-2:].sum() / weights.sum())


def _main_classes(classes: Ints, weights: Floats, words: Sequence[str]) -> str:
    shares = np.bincount(classes, weights) / weights.sum()
    order = np.argsort(-shares, kind="stable")
    if shares[order[0]] >= _MOST or words[order[0]] == words[order[1]]:
        return words[order[0]]
    if _share_of_two(classes, weights) >= _MOST:
        return tr("{first} or {second}", first=words[order[0]], second=words[order[1]])
    return tr("{first} and others", first=words[order[0]])


def _name_series(series: Floats, weights: Floats, blocks: Blocks, measures: Sequence[str]) -> str:
    """Speak of the measure that moves most, relative to its size."""
    filled = np.nan_to_num(carried_forward(carried_forward(series)[:, ::-1])[:, ::-1])
    means = np.average(filled, axis=0, weights=weights)
    movement = np.ptp(means, axis=0) / np.maximum(np.abs(means).max(axis=0), 1e-12)
    main = int(movement.argmax())
    mean, label = means[:, main], measure_label(measures[main])
    write = percent if is_share(blocks, measures[main]) else significant
    if movement[main] < _STEADY:
        return tr("Steady near {value} · {measure}", measure=label, value=write(mean.mean()))
    story = [mean[0], mean[-1]]
    if abs(mean[-1] - mean[0]) < np.ptp(mean) / 2:
        story.insert(1, mean[np.abs(mean - np.mean(story)).argmax()])
    values = " → ".join(write(value) for value in story)
    return f"{_with_period(values, np.abs(np.diff(mean)), blocks.dates)} · {label}"


def _with_period(story: str, change: Floats, dates: Sequence[int]) -> str:
    """Add the shortest run of periods that holds most of the change, unless that is all of them."""
    before = np.concatenate([[0], np.cumsum(change)]) / change.sum()
    for length in range(1, len(change)):
        shares = before[length:] - before[:-length]
        start = int(shares.argmax())
        if shares[start] >= _MOST:
            period = f"{dates[start]}–{dates[start + length]}"
            if shares[start] > 0.999:
                return f"{story}, {period}"
            return tr("{story}, mostly {period}", story=story, period=period)
    return story
