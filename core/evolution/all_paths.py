"""Count every path of the graph per distinct sequence, without listing a single one.

The graph is made of layers, one a date. A sweep forwards keeps, for each sequence begun and each
block, how many paths reach that block by it. A sweep backwards finds the blocks of each sequence.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from ..clustering.limits import MAX_HISTORIES
from ..common.arrays import Ints
from ..common.errors import StudyError
from ..common.i18n import number, tr
from ..common.joins import distinct_lines, matches
from ..common.progress import Progress
from ..common.ragged import run_starts
from .result import Evolution

MAX_VISITS = 10_000_000
"""Of pairs of a sequence and a block at one date, which are what takes memory."""


@dataclass(frozen=True, eq=False)
class AllPaths:
    """The distinct sequences, in order."""

    sequences: Ints
    counts: list[int]
    visits: list[tuple[Ints, Ints]]
    """Per survey, each pair of a row and a sequence that goes through it."""


@dataclass(frozen=True, eq=False)
class _Layer:
    """A date's nodes: its blocks, then stand-ins for the ground that has none."""

    classes: Ints
    sources: Ints
    """The links that arrive here, as nodes of the layer before."""
    targets: Ints


def count_all_paths(
    evolution: Evolution, classes: Sequence[Ints], missing: int, progress: Progress
) -> AllPaths:
    """Count the paths exactly. Classes are ranks, of which `missing` stands for no block."""
    layers = _layers(evolution, classes, missing)
    sequences = np.zeros((1, 0), np.int64)
    begun, nodes, counts = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1, np.int64)
    parents, reached = [], []
    for layer in progress.part(0, 0.5).each(layers, len(layers)):
        entry, nodes = _cross(nodes, layer.sources, layer.targets)
        base, width = layer.classes.max() + 1, len(layer.classes)
        if counts.dtype != object and counts[entry].sum(dtype=float) > 2**62:
            counts = counts.astype(object)
        keys, counts = _totals(
            (begun[entry] * base + layer.classes[nodes]) * width + nodes, counts[entry]
        )
        progress.check()
        longer, begun = np.unique(keys // width, return_inverse=True)
        if len(longer) > MAX_HISTORIES:
            raise _too_many()
        nodes = keys % width
        sequences = np.column_stack([sequences[longer // base], longer % base])
        parents.append(longer // base)
        reached.append(begun * width + nodes)

    totals = _totals(begun, counts)[1].tolist()
    history, prefixes, visits = begun, np.arange(len(sequences)), []
    for survey in progress.part(0.5, 1).each(reversed(range(len(layers))), len(layers)):
        real = nodes < len(classes[survey])
        visits.append((nodes[real], history[real]))
        if survey:
            entry, nodes = _cross(nodes, layers[survey].targets, layers[survey].sources)
            prefixes, width = parents[survey][prefixes], len(layers[survey - 1].classes)
            history = history[entry]
            fits = _among(prefixes[history] * width + nodes, reached[survey - 1])
            progress.check()
            keys = np.sort(history[fits] * width + nodes[fits])
            history, nodes = np.divmod(keys[run_starts(keys)], width)
    return AllPaths(sequences, totals, visits[::-1])


def _layers(evolution: Evolution, classes: Sequence[Ints], missing: int) -> list[_Layer]:
    """Make each link join successive layers, by a stand-in at each date that it bridges.

    Ground that starts late or ends early has a link from before the first date, or past the last.
    """
    links, paths, dates = evolution.links, evolution.paths, len(classes)
    lines, none = np.arange(len(paths)), np.zeros(len(paths), np.int64)
    first, last = (paths >= 0).argmax(axis=1), dates - 1 - (paths[:, ::-1] >= 0).argmax(axis=1)
    table = np.hstack(
        [
            [none - 1, none, first, paths[lines, first]],
            [links.from_survey, links.from_row, links.to_survey, links.to_row],
            [last, paths[lines, last], none + dates, none],
        ]
    ).T
    start, at, end, row = table[distinct_lines(table)[0]].T.copy()
    layers = []
    for survey, ranks in enumerate(classes):
        arriving = np.flatnonzero((start < survey) & (survey <= end))
        bridging = end[arriving] > survey
        targets = np.where(bridging, len(ranks) + np.cumsum(bridging) - 1, row[arriving])
        layers.append(
            _Layer(np.append(ranks, np.full(bridging.sum(), missing)), at[arriving], targets)
        )
        at[arriving] = targets
    return layers


def _cross(nodes: Ints, sources: Ints, targets: Ints) -> tuple[Ints, Ints]:
    """Take every link from each entry of `nodes`: give the entry, and the node reached."""
    if np.bincount(sources, minlength=nodes.max() + 1)[nodes].sum() > MAX_VISITS:
        raise _too_many()
    entry, link = matches(nodes, sources)
    return entry, targets[link]


def _totals(keys: Ints, counts: np.ndarray) -> tuple[Ints, np.ndarray]:
    """Sum by key, in integers of any size."""
    order = np.argsort(keys, kind="stable")
    starts = run_starts(keys[order])
    return keys[order[starts]], np.add.reduceat(counts[order], starts)


def _among(keys: Ints, ordered: Ints) -> np.ndarray:
    return ordered[np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)] == keys


def _too_many() -> StudyError:
    return StudyError(
        tr("Blocks merge and split so often that their chains give too many histories."),
        tr("Follow “Each piece of ground”, which keeps only the histories that really happened."),
        tr(
            "The limits are {sequences} distinct sequences, and {visits} pairs of a sequence and a"
            " block at one date.",
            sequences=number(MAX_HISTORIES),
            visits=number(MAX_VISITS),
        ),
    )
