"""How different each class is from each other."""

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Dissimilarity:
    """A square table over class codes: symmetric, zero on its diagonal and positive elsewhere."""

    codes: tuple[str, ...]
    values: tuple[tuple[float, ...], ...]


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
