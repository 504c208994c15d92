"""What the evolution stage hands on. A block is a survey's index and a row in that survey."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, IntEnum
from typing import TYPE_CHECKING

from ..common.arrays import Floats, Ints
from ..common.findings import Finding

if TYPE_CHECKING:
    from scipy.sparse import csr_matrix


class PathRule(str, Enum):
    """Which paths of the graph count."""

    SAME_GROUND = "same_ground"
    ALL_PATHS = "all_paths"


class LinkKind(IntEnum):
    """What happened between two linked blocks."""

    CONTINUATION = 0
    SPLIT = 1
    MERGE = 2
    REDRAW = 3

    @property
    def word(self) -> str:
        """As files spell it, in either language."""
        return self.name.lower()


@dataclass(frozen=True, eq=False)
class Links:
    """The graph's edges, a row each. A link bridges dates at which its ground had no block."""

    from_survey: Ints
    from_row: Ints
    to_survey: Ints
    to_row: Ints
    hectares: Floats
    """Of the overlap of the two blocks; for a bridge, of the paths that cross it."""
    kinds: Ints
    """Values of `LinkKind`."""


@dataclass(frozen=True, eq=False)
class Evolution:
    """Links and same-ground paths. They rest on geometry alone, so corrections leave them be."""

    links: Links
    paths: Ints
    """A line per same-ground path and a column per survey: the block's row, or -1 if none."""
    hectares: Floats
    pieces: tuple[bytes, ...]
    """Each path's ground as WKB; empty at 0 ha."""
    findings: tuple[Finding, ...] = ()


@dataclass(frozen=True, eq=False)
class Histories:
    """The distinct histories of a study: the items that are clustered."""

    sequences: tuple[tuple[str, ...], ...]
    """A class code, or `MISSING`, per date."""
    paths: tuple[int, ...]
    """How many paths have each history. Under all paths this can pass 64 bits."""
    hectares: Floats
    of_path: Ints
    """The history of each line of `Evolution.paths`."""
    of_block: tuple[csr_matrix, ...]
    """Per survey, a boolean table of rows by histories: whether such a path goes through it."""
    series: Floats | None = None
    """Where measures are compared: histories by dates by measures, NaN where missing."""
