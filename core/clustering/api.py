"""The short way in for Python users: plain lists and arrays go in, a table or a tree comes out."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from ..classes.codes import code_key
from ..classes.dissimilarity import TABLE_2, Dissimilarity
from ..common.arrays import Floats
from ..common.progress import SILENT, Progress
from .comparison import Comparison, Numeric, Symbolic
from .distances import square
from .dtw import dtw_seconds
from .kernels import working_numba
from .limits import check_memory
from .sdtw import sdtw_seconds
from .slots import Items
from .tree import Tree, build_tree

_LONG_WAIT_SECONDS = 5
_HALVED_FROM = 5000
"""A table of more rows is in single precision, if that rounds nothing."""


def distance_matrix(
    sequences: Items,
    dissimilarity: Any = None,
    *,
    timing: float = 0.0,
    years: Sequence[float] = (),
    progress: Progress = SILENT,
) -> Floats:
    """Give the square table of SDTW between sequences of class codes, of any lengths.

    `D(i,j) = d(a_i,b_j) + min(D(i-1,j-1), D(i-1,j), D(i,j-1))`, equation 2 of Gançarski, Puissant
    and Petitjean (2016). The dissimilarity `d` is their Table 2 unless given: as a `Dissimilarity`,
    a nested mapping, or codes with a square array.

    >>> distance_matrix([["C9", "C3"], ["C9", "C5", "C3"]]).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    return _matrix(sequences, Symbolic(as_dissimilarity(dissimilarity), timing, years), progress)


def cluster_sequences(
    sequences: Items,
    weights: ArrayLike | None = None,
    dissimilarity: Any = None,
    *,
    linkage: str = "average",
    timing: float = 0.0,
    years: Sequence[float] = (),
    progress: Progress = SILENT,
) -> Tree:
    """Build the tree of sequences of class codes under SDTW, each counting for its weight.

    >>> cluster_sequences([["C9", "C9", "C3"], ["C9", "C3", "C3"], ["C1", "C1", "C1"]]).cut(2)
    ['E.1', 'E.1', 'E.2']
    """
    comparison = Symbolic(as_dissimilarity(dissimilarity), timing, years)
    return build_tree(sequences, weights, comparison, linkage, progress)


def series_distance_matrix(
    series: Items, window: int | None = None, *, progress: Progress = SILENT
) -> Floats:
    """Give the square table of DTW between numeric series, of any lengths and with NaN gaps.

    A distance is the root of the cheapest path's cost, at `(u_i - v_j)²` a cell, over that path's
    length. A series is a list of numbers, or an array of dates by measures.

    >>> series_distance_matrix([[1, 4], [1, 1, 7]]).tolist()
    [[0.0, 1.0], [1.0, 0.0]]
    """
    return _matrix(series, Numeric(window), progress)


def cluster_series(
    series: Items,
    weights: ArrayLike | None = None,
    window: int | None = None,
    *,
    linkage: str = "average",
    progress: Progress = SILENT,
) -> Tree:
    """Build the tree of numeric series under DTW, each counting for its weight.

    >>> cluster_series([[0, 1, 5], [0, 5, 5], [9, 9]]).cut(2)
    ['E.1', 'E.1', 'E.2']
    """
    return build_tree(series, weights, Numeric(window), linkage, progress)


def numba_would_help(item_count: int, dates: int, numeric: bool = False) -> bool:
    """Tell whether so many distinct histories mean a long wait that a working numba would cut.

    For such a job this imports numba, if there is one, so ask from a worker or after the run.
    """
    seconds = (dtw_seconds if numeric else sdtw_seconds)(item_count, item_count, dates)
    return seconds > _LONG_WAIT_SECONDS and working_numba() is None


def as_dissimilarity(given: Any) -> Dissimilarity:
    """Read `(codes, square array)`, or a nested mapping in which one triangle is enough."""
    if given is None:
        return TABLE_2
    if isinstance(given, Dissimilarity):
        return Dissimilarity.from_table(given.codes, given.values)
    if not hasattr(given, "items"):
        return Dissimilarity.from_table(*given)
    cells = [(a, b, value) for a, row in given.items() for b, value in row.items()]
    codes = {code_key(code): code for a, b, _ in cells for code in (a, b)}
    values = {(key, key): 0.0 for key in codes}
    values.update({(code_key(b), code_key(a)): value for a, b, value in cells})
    values.update({(code_key(a), code_key(b)): value for a, b, value in cells})
    table = [[values.get((a, b), np.nan) for b in codes] for a in codes]
    return Dissimilarity.from_table(codes.values(), table)


def _matrix(items: Items, comparison: Comparison, progress: Progress) -> Floats:
    forms = comparison.forms(items)
    count = len(forms.of_item)
    distances = forms.against(forms.of_item, count, progress)
    exact = distances.scale in (1, 2, 4) and np.can_cast(distances.dtype, np.float32)
    dtype = np.dtype(np.float32 if exact and count > _HALVED_FROM else np.float64)
    check_memory(dtype.itemsize * count**2, count)
    return square(distances, forms.of_item, progress, dtype)
