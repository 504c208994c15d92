"""Neighbours that change together: where and when a measure rose, or fell, as a front.

Adjacent objects p and q are similar from date k-1 to date k when both move the same way, and
their sums `P = p[k] + p[k-1]` and `Q` are close: `|P - Q| < δ·max(|P|, |Q|)`.
"""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry

from ..blocks.result import Blocks
from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.joins import distinct_lines
from ..common.progress import Progress
from ..common.ragged import components, offsets, owners, run_starts
from ..geometry.qgs_geometry import HECTARE, from_wkb, to_wkb
from .neighbours import Neighbours, find_neighbours
from .result import Evolution, LinkKind

DEFAULT_DELTA = 0.5
"""Neighbours are alike if neither has twice the other's value."""

COUNTS = frozenset({"buildings"})
"""The measures that are taken per hectare, since a split alone would lower them."""

_ROUNDING = 1e-12


@dataclass(frozen=True, eq=False)
class Phase:
    """What an episode covers between two successive dates."""

    start: int
    end: int
    survey: int
    """The index of the survey at `end`."""
    rows: Ints
    before: float
    """The members' mean value at `start`."""
    after: float


@dataclass(frozen=True, eq=False)
class Episode:
    """Groups of similar neighbours that go one way, and share ground in successive periods."""

    start: int
    end: int
    direction: int
    """1 for a rise, -1 for a fall."""
    objects: int
    """A block that continues from one period to the next counts once, and so does its ground."""
    hectares: float
    metres: float
    """The length of its lines, if that is what the objects are."""
    phases: tuple[Phase, ...]


@dataclass(frozen=True, eq=False)
class _Nodes:
    """The blocks of all dates end to end, with the links between them."""

    firsts: Ints
    surveys: Ints
    sources: Ints
    targets: Ints
    successive: Flags
    """Which links bridge no date."""


def check_measure(blocks: Blocks, name: str) -> None:
    """Refuse the name of a measure that these blocks lack."""
    measures = blocks.surveys[0].measures
    if name not in measures:
        raise StudyError(
            tr("The blocks have no measure called “{name}”.", name=name),
            tr("Choose among: {names}.", names=", ".join(measures)),
        )


def find_episodes(
    blocks: Blocks,
    evolution: Evolution,
    measure: str,
    delta: float,
    progress: Progress,
    neighbours: Neighbours | None = None,
) -> tuple[Episode, ...]:
    """Find the episodes of a measure, the largest first.

    Nearly all the time goes to `find_neighbours`: pass its result to try another δ or measure.
    """
    check_measure(blocks, measure)
    neighbours = neighbours or find_neighbours(blocks, progress)
    nodes = _number_nodes(blocks, evolution)
    before, after = _values(blocks, evolution, nodes, measure)
    pairs = np.vstack([rows + first for rows, first in zip(neighbours.pairs, nodes.firsts)])
    pairs = pairs[are_similar(before[pairs], after[pairs], delta)]
    progress.check()

    ways = np.zeros(len(after))
    ways[pairs] = np.sign(after[pairs] - before[pairs])
    lasting = nodes.successive & (ways[nodes.sources] * ways[nodes.targets] > 0)
    joins = np.vstack([pairs, np.column_stack([nodes.sources, nodes.targets])[lasting]])
    members = np.flatnonzero(ways)
    episode_of = np.unique(components(len(ways), *joins.T)[members], return_inverse=True)[1]
    sizes = _sizes(blocks, evolution, nodes, members, episode_of, progress)
    phases = _phases(blocks, nodes, members, episode_of, (before, after), progress)
    episodes = [
        Episode(own[0].start, own[-1].end, 1 if own[0].after > own[0].before else -1, *size, own)
        for own, size in zip(phases, sizes)
    ]
    return tuple(sorted(episodes, key=lambda e: (-e.hectares, -e.metres, -e.objects, e.start)))


def are_similar(before: Floats, after: Floats, delta: float) -> Flags:
    """Apply the rule to pairs, given as lines of two values. A pair on the bound is not similar."""
    sums = before + after
    close = abs(sums[:, 0] - sums[:, 1]) < (delta - _ROUNDING) * abs(sums).max(axis=1)
    return close & (np.sign(after - before).prod(axis=1) > 0)


def phase_ground(blocks: Blocks, phase: Phase) -> bytes:
    """Give the members of a phase as one multi-polygon, or multi-line."""
    numbers = blocks.surveys[phase.survey].blocks[phase.rows]
    ground = QgsGeometry.unaryUnion([from_wkb(blocks.outlines[number]) for number in numbers])
    ground.convertToMultiType()
    return to_wkb(ground)


def _number_nodes(blocks: Blocks, evolution: Evolution) -> _Nodes:
    counts, links = np.array([len(survey.blocks) for survey in blocks.surveys]), evolution.links
    firsts = offsets(counts)[:-1]
    return _Nodes(
        firsts,
        owners(counts),
        firsts[links.from_survey] + links.from_row,
        firsts[links.to_survey] + links.to_row,
        links.to_survey == links.from_survey + 1,
    )


def _values(
    blocks: Blocks, evolution: Evolution, nodes: _Nodes, measure: str
) -> tuple[Floats, Floats]:
    """Give each block's earlier value, the overlap-weighted mean of its predecessors', and its own.

    Two surveys disagree about a share of a block's ground. A change by less than that share of
    the value is put down to them, and counts as none.
    """
    after, areas = (
        np.concatenate([survey.measures[name] for survey in blocks.surveys])
        for name in (measure, "area")
    )
    hectares = np.maximum(areas / HECTARE, _ROUNDING)
    if measure in COUNTS and not blocks.row_by_row:
        after = after / hectares
    shared = np.maximum(evolution.links.hectares, _ROUNDING) * nodes.successive
    known = nodes.successive & np.isfinite(after[nodes.sources])
    sources, targets = nodes.sources[known], nodes.targets[known]
    weights = shared[known] / np.bincount(targets, shared[known])[targets]

    def mean(values: Floats) -> Floats:
        means = np.bincount(targets, weights * values[sources], len(after))
        return np.where(np.bincount(targets, minlength=len(after)) > 0, means, np.nan)

    before = mean(after)
    if blocks.row_by_row:
        return before, after
    lost, gained = (
        abs(1 - np.bincount(ends, shared, len(after)) / hectares)
        for ends in (nodes.sources, nodes.targets)
    )
    doubt = (mean(lost) + gained + 1e-9) * np.maximum(abs(before), abs(after))
    return np.where(abs(after - before) <= doubt, after, before), after


def _sizes(
    blocks: Blocks,
    evolution: Evolution,
    nodes: _Nodes,
    members: Ints,
    episode_of: Ints,
    progress: Progress,
) -> list[tuple[int, float, float]]:
    """Count each episode's objects, and measure the same-ground paths that go through it."""
    same = evolution.links.kinds == LinkKind.CONTINUATION
    objects = components(len(nodes.surveys), nodes.sources[same], nodes.targets[same])[members]
    counts = np.bincount(episode_of[distinct_lines(np.column_stack([episode_of, objects]))[0]])
    progress.check()
    episodes = np.full(len(nodes.surveys), -1)
    episodes[members] = episode_of
    met = np.sort(np.where(evolution.paths >= 0, episodes[evolution.paths + nodes.firsts], -1))
    line, column = np.nonzero(np.diff(met, prepend=-1))
    metres = np.zeros(len(met))
    if blocks.row_by_row:
        flat = np.unique(line[evolution.hectares[line] == 0])
        metres[flat] = [from_wkb(evolution.pieces[each]).length() for each in flat]
    totals = (np.bincount(met[line, column], size[line]) for size in (evolution.hectares, metres))
    return list(zip(counts.tolist(), *(total.tolist() for total in totals)))


def _phases(
    blocks: Blocks,
    nodes: _Nodes,
    members: Ints,
    episode_of: Ints,
    values: tuple[Floats, Floats],
    progress: Progress,
) -> list[tuple[Phase, ...]]:
    order = np.argsort(episode_of, kind="stable")
    members, episode_of, dates = members[order], episode_of[order], blocks.dates
    surveys = nodes.surveys[members]
    rows = members - nodes.firsts[surveys]
    starts = run_starts(episode_of * len(dates) + surveys)
    counts = np.diff(starts, append=len(members))
    means = ((np.add.reduceat(value[members], starts) / counts).tolist() for value in values)
    phases: dict[int, list[Phase]] = {}
    for start, count, before, after in zip(starts.tolist(), counts.tolist(), *means):
        progress.check()
        survey = int(surveys[start])
        own = rows[start : start + count]
        phase = Phase(dates[survey - 1], dates[survey], survey, own, before, after)
        phases.setdefault(int(episode_of[start]), []).append(phase)
    return list(map(tuple, phases.values()))
