"""Learning a dissimilarity from pairs of histories marked as alike or different."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from ..classes.codes import code_key
from ..classes.dissimilarity import LARGEST, SMALLEST, Dissimilarity
from ..common.arrays import Floats
from ..common.progress import SILENT, Progress
from .slots import number_slots

Pair = tuple[Sequence[str], Sequence[str], bool]
"""Two sequences, and whether they are alike."""
Cell = tuple[int, int]

_ROUNDS = 12
_MARGIN = 0.1
"""How far each pair is asked to stay from the dividing line, in typical dissimilarities."""
_FIRMNESS = 20.0
"""What missing the line costs beside moving the table. It is finite, as marks may conflict."""


def teach(
    dissimilarity: Dissimilarity, pairs: Sequence[Pair], progress: Progress = SILENT
) -> Dissimilarity:
    """Find the table nearest to this one under which alike pairs are closer than different ones.

    Under fixed alignments SDTW is linear in the table, so aligning and fitting take turns. A table
    that already respects the pairs comes back as it is; `unmet` tells which pairs none could.
    """
    # Sums of floats depend on their order, and the optimiser on their last bits.
    ordered = ((sorted((list(a), list(b))), alike) for a, b, alike in pairs)
    lesson = _Lesson(dissimilarity, [(a, b, alike) for (a, b), alike in sorted(ordered)], progress)
    table = best = lesson.start
    fewest = len(pairs) + 1
    alignments: set[tuple[int, tuple[Cell, ...]]] = set()
    for _ in progress.each(range(_ROUNDS), _ROUNDS):
        distances, paths = lesson.align(table)
        wrong = lesson.unmet(distances)
        if len(wrong) < fewest:
            best, fewest = table, len(wrong)
        teachable = np.flatnonzero(distances).tolist()
        if set(wrong).isdisjoint(teachable):
            break
        # An alike pair needs one cheap alignment, while a different pair must have none.
        alignments = {(pair, path) for pair, path in alignments if not lesson.alike[pair]}
        alignments.update((pair, paths[pair]) for pair in teachable)
        table = lesson.fit(sorted(alignments))
    if best is lesson.start:
        return dissimilarity
    return Dissimilarity.from_table(dissimilarity.codes, best)


def unmet(dissimilarity: Dissimilarity, pairs: Sequence[Pair]) -> list[int]:
    """List the pairs that fall on the wrong side of the line that divides them best.

    Two histories with one chronology are at distance 0 under any table, so never different.
    """
    lesson = _Lesson(dissimilarity, pairs, SILENT)
    return lesson.unmet(lesson.align(lesson.start)[0])


class _Lesson:
    """The pairs as rows of the table, and the line that should part the alike from the others."""

    def __init__(
        self, dissimilarity: Dissimilarity, pairs: Sequence[Pair], progress: Progress
    ) -> None:
        self._progress = progress
        self.start = np.array(dissimilarity.values, float)
        self.alike = np.array([pair[2] for pair in pairs], bool)
        self._sequences: list[list[int]] = []
        if pairs:
            codes, slots = number_slots([sequence for pair in pairs for sequence in pair[:2]])
            dissimilarity.among(codes)
            keys = list(map(code_key, dissimilarity.codes))
            rows = np.array([0, *(keys.index(code_key(code)) for code in codes)])
            self._sequences = [rows[row[row > 0]].tolist() for row in slots]
        positive = self.start[self.start > 0] if self.start.any() else np.ones(1)
        self._typical = float(np.median(positive))
        self._decimals = max(2 - int(np.floor(np.log10(positive.min()))), 0)
        self._least = max(positive.min() / 10, SMALLEST)
        # Marks of one kind draw no line, so it goes where histories differ at a third of the dates.
        self._set_line = self._typical * max(map(len, self._sequences), default=0) / 3

    def align(self, table: Floats) -> tuple[Floats, list[tuple[Cell, ...]]]:
        """Give each pair's distance, and the cells of the table that add up to it."""
        costs, paths = table.tolist(), []
        for a, b in zip(self._sequences[::2], self._sequences[1::2]):
            self._progress.check()
            paths.append(_cheapest_path(a, b, costs))
        return np.array([sum(costs[x][y] for x, y in path) for path in paths], float), paths

    def unmet(self, distances: Floats) -> list[int]:
        """List the pairs on the wrong side of the best line."""
        distances = distances.round(9)
        both = self._has_both(distances > 0)
        lines = np.unique(np.append(distances, 0)) if both else np.array([self._set_line])
        wrong = (distances <= lines[:, None]) != self.alike
        return np.flatnonzero(wrong[wrong.sum(axis=1).argmin()]).tolist()

    def fit(self, alignments: list[tuple[int, tuple[Cell, ...]]]) -> Floats:
        """Minimise the squared change of the table, plus a price for each side that is missed."""
        from scipy.optimize import minimize

        cells = sorted({cell for _, path in alignments for cell in path})
        tallies = [Counter(path) for _, path in alignments]
        uses = np.array([[tally[cell] for cell in cells] for tally in tallies], float)
        pairs = [pair for pair, _ in alignments]
        sides = np.where(self.alike[pairs], 1.0, -1.0)
        slopes = np.column_stack([uses, -np.ones(len(uses))]) * sides[:, None]
        rows, columns = np.array(cells).T
        start = self.start[rows, columns] / self._typical

        def loss(values: Floats) -> tuple[float, Floats]:
            self._progress.check()
            moved = np.append(values[:-1] - start, 0)
            missed = np.maximum((slopes * values).sum(axis=1) + _MARGIN, 0)
            pull = np.minimum(missed / _MARGIN, 1)
            price = (pull * (missed - pull * _MARGIN / 2)).sum()
            gradient = moved + _FIRMNESS * (slopes * pull[:, None]).sum(axis=0)
            return (moved * moved).sum() / 2 + _FIRMNESS * price, gradient

        line = self._set_line / self._typical
        bounds = [(self._least / self._typical, LARGEST / self._typical)] * len(cells)
        bounds.append((0, np.inf) if self._has_both(pairs) else (line, line))
        found = minimize(loss, np.append(start, line), method="L-BFGS-B", jac=True, bounds=bounds)
        values = (found.x[:-1] * self._typical).round(self._decimals)
        moved = np.abs(values - self.start[rows, columns]) >= 10.0**-self._decimals
        table = self.start.copy()
        table[rows[moved], columns[moved]] = table[columns[moved], rows[moved]] = values[moved]
        return table

    def _has_both(self, pairs: Any) -> bool:
        return len(set(self.alike[pairs])) == 2


def _cheapest_path(a: list[int], b: list[int], costs: list[list[float]]) -> tuple[Cell, ...]:
    """Give the pairs of unlike classes that SDTW matches; its kernel keeps only their sum."""
    nowhere: tuple[float, tuple[Cell, ...]] = (np.inf, ())
    above = [(0.0, nowhere[1])] + [nowhere] * len(b)
    for x in a:
        here = [nowhere]
        for j, y in enumerate(b):
            cost, path = min(above[j], above[j + 1], here[j])
            here.append((cost + costs[x][y], path if x == y else (*path, (min(x, y), max(x, y)))))
        above = here
    return tuple(sorted(above[-1][1]))
