"""How different each class is from each other."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import number, tr, trn
from .codes import class_code, code_key, listed

MAX_CLASSES = 1000
SMALLEST, LARGEST = 1e-6, 1e6
"""The range of a dissimilarity between two different classes."""


@dataclass(frozen=True)
class Dissimilarity:
    """A square table over class codes: symmetric, zero on its diagonal and positive elsewhere.

    Its methods find a class in any letter case.
    """

    codes: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]

    @classmethod
    def from_table(
        cls,
        codes: Iterable[object],
        values: ArrayLike,
        name_cell: Callable[[int, int], str] | None = None,
    ) -> Dissimilarity:
        """Check a table. `name_cell` may name a faulty row and column as their file does."""
        names = _checked_codes(codes)
        try:
            table = np.array(values, dtype=float).reshape(len(names), len(names))
        except ValueError as error:
            raise StudyError(
                tr("The dissimilarity is not a square table of numbers."),
                tr("Give it one row and one column for each class."),
            ) from error

        def by_codes(row: int, column: int) -> str:
            return tr("row {row}, column {column}", row=names[row], column=names[column])

        _check_values(table, name_cell or by_codes)
        return cls(names, tuple(map(tuple, np.minimum(table, table.T).tolist())))

    def lacking(self, codes: Iterable[str]) -> list[str]:
        """List, once each, the codes that have no row here."""
        known = set(map(code_key, self.codes))
        return [code for code in dict.fromkeys(codes) if code_key(code) not in known]

    def among(self, codes: Iterable[str]) -> Floats:
        """Give the square array for these codes, in their order."""
        rows = self._rows(list(codes))
        return self._array()[np.ix_(rows, rows)]

    def only(self, codes: Iterable[str]) -> Dissimilarity:
        """Keep these codes, in their order and spelling."""
        kept = tuple(codes)
        return Dissimilarity(kept, tuple(map(tuple, self.among(kept).tolist())))

    def with_value(self, a: str, b: str, value: float) -> Dissimilarity:
        """Change the dissimilarity of two classes, both ways."""
        row, column = self._rows([a, b])
        table = self._array()
        table[row, column] = table[column, row] = value
        return self.from_table(self.codes, table)

    def _array(self) -> Floats:
        return np.array(self.values, dtype=float).reshape(len(self.codes), len(self.codes))

    def _rows(self, codes: Sequence[str]) -> list[int]:
        if lacking := self.lacking(codes):
            raise StudyError(
                trn(
                    len(lacking),
                    "The dissimilarity lacks the class {codes}.",
                    "The dissimilarity lacks {n} classes: {codes}.",
                    codes=listed([str(code) for code in lacking]),
                ),
                tr("Correct the class in the data, or give a dissimilarity that includes it."),
            )
        rows = {code_key(code): row for row, code in enumerate(self.codes)}
        return [rows[code_key(code)] for code in codes]


def equal(codes: Iterable[str]) -> Dissimilarity:
    """Put every class at 1 from every other."""
    names = tuple(dict.fromkeys(codes))
    check_class_count(len(names))
    return Dissimilarity(names, tuple(map(tuple, (1 - np.eye(len(names))).tolist())))


def check_class_count(count: int) -> None:
    """Refuse more classes than any nomenclature has, before a table of them fills the memory."""
    if count > MAX_CLASSES:
        raise StudyError(
            tr(
                "There are {count} different classes, and the limit is {limit}.",
                count=number(count),
                limit=number(MAX_CLASSES),
            ),
            tr("Check that these are classes, not identifiers or measures."),
        )


def _checked_codes(values: Iterable[object]) -> tuple[str, ...]:
    codes: dict[str, str] = {}
    for value in values:
        code = class_code(value)
        if code is None:
            raise StudyError(
                tr("A class of the dissimilarity has no code."),
                tr("Give it one row and one column for each class."),
            )
        if code_key(code) in codes:
            raise StudyError(
                tr("The class {code} is twice in the dissimilarity.", code=code),
                tr("Give it one row and one column for each class."),
            )
        codes[code_key(code)] = code
    check_class_count(len(codes))
    return tuple(codes.values())


def _check_values(table: Floats, name_cell: Callable[[int, int], str]) -> None:
    diagonal = np.eye(len(table), dtype=bool)
    checks = (
        (np.isnan(table), tr("Give a number for every pair of classes.")),
        (diagonal & (table != 0), tr("Put 0 between a class and itself.")),
        (~diagonal & (table <= 0), tr("Put a number above 0 between two different classes.")),
        (
            ~diagonal & ((table < SMALLEST) | (table > LARGEST)),
            tr("Use numbers from a millionth to a million."),
        ),
    )
    for faulty, remedy in checks:
        if faulty.any():
            row, column = np.argwhere(faulty)[0].tolist()
            cell, value = name_cell(row, column), table[row, column]
            raise StudyError(
                tr("The dissimilarity has no value in {cell}.", cell=cell)
                if np.isnan(value)
                else tr(
                    "The dissimilarity is {value} in {cell}.", value=f"{value:.10g}", cell=cell
                ),
                remedy,
            )
    lopsided = ~np.isclose(table, table.T, rtol=1e-9, atol=0)
    if lopsided.any():
        row, column = np.argwhere(lopsided)[0].tolist()
        raise StudyError(
            tr(
                "The dissimilarity is {value} in {cell}, but {other} in {mirror}.",
                value=f"{table[row, column]:.10g}",
                cell=name_cell(row, column),
                other=f"{table[column, row]:.10g}",
                mirror=name_cell(column, row),
            ),
            tr("Give two classes the same number both ways."),
        )


TABLE_2 = Dissimilarity(
    tuple(f"C{number}" for number in range(1, 12)),
    (
        (0, 1, 3, 2, 3, 2, 3, 1, 4, 4, 4),
        (1, 0, 2, 2, 2, 1, 1, 2, 4, 4, 4),
        (3, 2, 0, 2, 1, 3, 3, 3, 4, 4, 4),
        (2, 2, 2, 0, 1, 1, 2, 3, 4, 4, 4),
        (3, 2, 1, 1, 0, 2, 1, 3, 4, 4, 4),
        (2, 1, 3, 1, 2, 0, 1, 2, 4, 4, 4),
        (3, 1, 3, 2, 1, 1, 0, 2, 3, 4, 4),
        (1, 2, 3, 3, 3, 2, 2, 0, 3, 4, 4),
        (4, 4, 4, 4, 4, 4, 3, 3, 0, 2, 2),
        (4, 4, 4, 4, 4, 4, 4, 4, 2, 0, 3),
        (4, 4, 4, 4, 4, 4, 4, 4, 2, 3, 0),
    ),
)
"""Table 2 of Gançarski, Puissant and Petitjean (2016), doi:10.3233/AIC-160717."""
