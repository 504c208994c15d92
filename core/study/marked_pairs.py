"""The pairs of histories that the planner marks as alike or different, to teach a dissimilarity."""

from __future__ import annotations

from collections.abc import Iterable

from ..classes.codes import MISSING
from .settings import TreeSettings
from .study import Study

History = tuple[str, ...]
Pair = tuple[History, History, bool]


def usable_pairs(study: Study, settings: TreeSettings) -> list[Pair]:
    """List the pairs, but for any from an earlier run with other classes."""
    known = {*study.nomenclature.classes, MISSING}
    return [pair for pair in settings.pairs if known.issuperset(pair[0] + pair[1])]


def with_mark(pairs: Iterable[Pair], first: History, second: History, alike: bool) -> list[Pair]:
    """Add a pair, in place of any earlier mark on the same two histories."""
    return [*(pair for pair in pairs if {*pair[:2]} != {first, second}), (first, second, alike)]
