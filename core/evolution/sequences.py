"""Read classes, or measures, along the paths, and group the paths that read alike."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.sparse import csr_matrix

from ..classes.codes import MISSING, code_order
from ..classes.nomenclature import subdivides
from ..common.arrays import Floats, Ints
from ..common.joins import distinct_lines
from ..common.progress import Progress
from .all_paths import count_all_paths
from .result import Evolution, Histories, PathRule

Classes = Sequence[Sequence[str]]
"""Per survey, a class code per row."""


def list_histories(
    evolution: Evolution, classes: Classes, rule: PathRule, progress: Progress
) -> Histories:
    """List the distinct class sequences, in the order of their codes.

    Hectares are those of the same-ground paths under either rule, so a history that only
    `ALL_PATHS` gives has none.
    """
    codes, ranks = _rank(classes)
    missing = codes.index(MISSING)
    read = _read(evolution, ranks, missing)
    progress.check()
    if rule == PathRule.SAME_GROUND:
        read = _recoded(read, codes)
        chosen, of_path = distinct_lines(read)
        return _group(evolution, ranks, _spell(read[chosen], codes), of_path)

    every = count_all_paths(evolution, ranks, missing, progress)
    size = len(every.counts)
    of_path = distinct_lines(np.vstack([every.sequences, read]))[1][size:]
    return Histories(
        _spell(every.sequences, codes),
        tuple(every.counts),
        np.bincount(of_path, evolution.hectares, size).astype(float),
        of_path,
        tuple(_table(*pairs, len(rows), size) for pairs, rows in zip(every.visits, ranks)),
    )


def list_series(
    evolution: Evolution, classes: Classes, values: Sequence[Floats], progress: Progress
) -> Histories:
    """Group the same-ground paths by classes and by `values`: per survey, rows by measures."""
    codes, ranks = _rank(classes)
    read = _read(evolution, ranks, codes.index(MISSING))
    series = _read(evolution, values, np.nan)
    progress.check()
    # NaN equals nothing, so gaps are compared as infinities.
    flat = np.where(np.isnan(series), np.inf, series).reshape(len(series), -1)
    chosen, of_path = distinct_lines(np.hstack([read, flat]))
    progress.check()
    histories = _group(evolution, ranks, _spell(read[chosen], codes), of_path)
    return replace(histories, series=series[chosen])


def _rank(classes: Classes) -> tuple[list[str], list[Ints]]:
    """Sort the codes, and give each row's place among them."""
    codes = sorted(map(str, {MISSING}.union(*classes)), key=code_order)
    rank = {code: index for index, code in enumerate(codes)}.__getitem__
    return codes, [np.fromiter(map(rank, rows), np.int64, len(rows)) for rows in classes]


def _read(evolution: Evolution, values: Sequence[np.ndarray], missing: float) -> np.ndarray:
    """Look up each path's value at each date. Row -1 finds the line added for no block."""
    padded = (np.concatenate([rows, np.full((1, *rows.shape[1:]), missing)]) for rows in values)
    return np.stack([rows[path] for rows, path in zip(padded, evolution.paths.T)], axis=1)


def _recoded(read: Ints, codes: Sequence[str]) -> Ints:
    """Give a class that is followed by one of its own subdivisions that subdivision's code."""
    finer = np.array([[subdivides(child, parent) for child in codes] for parent in codes])
    known = read[:, -1]
    for column in read.T[-2::-1] if finer.any() else ():
        column[:] = np.where(finer[column, known], known, column)
        known = np.where(column == codes.index(MISSING), known, column)
    return read


def _spell(sequences: Ints, codes: list[str]) -> tuple[tuple[str, ...], ...]:
    return tuple(zip(*np.array(codes, object)[sequences.T].tolist()))


def _group(
    evolution: Evolution, ranks: list[Ints], sequences: tuple[tuple[str, ...], ...], of_path: Ints
) -> Histories:
    size = len(sequences)
    return Histories(
        sequences,
        tuple(np.bincount(of_path, minlength=size).tolist()),
        np.bincount(of_path, evolution.hectares, size).astype(float),
        of_path,
        tuple(
            _table(path[path >= 0], of_path[path >= 0], len(rows), size)
            for path, rows in zip(evolution.paths.T, ranks)
        ),
    )


def _table(rows: Ints, histories: Ints, *shape: int) -> csr_matrix:
    return csr_matrix((np.ones(len(rows), bool), (rows, histories)), shape)
