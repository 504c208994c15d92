"""The pairs of histories that the planner marks. They are saved with the study's settings."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ....core.study.marked_pairs import History, Pair, usable_pairs, with_mark
from ....core.study.study import Study
from ...open_study import OpenStudy


def marked_pairs(open: OpenStudy) -> list[Pair]:
    return usable_pairs(open.study, open.tree_settings)


def keep_pairs(open: OpenStudy, pairs: Iterable[Pair]) -> None:
    """Replace the pairs, as one step of undo."""
    study, wanted = open.study, replace(open.tree_settings, pairs=tuple(pairs))
    if open.jobs.busy:  # The tree on its way would bring the former pairs back.
        open.retune(wanted)
    else:
        open.change(replace(study, settings=replace(study.settings, tree=wanted)))


def mark_pair(open: OpenStudy, first: History, second: History, alike: bool) -> None:
    keep_pairs(open, with_mark(marked_pairs(open), first, second, alike))


def main_history(study: Study, node: int) -> History:
    """Give the heaviest history under a node."""
    histories = study.clustering.histories_under(node)
    return study.histories.sequences[histories[study.weights[histories].argmax()]]


def common_histories(study: Study, most: int) -> list[History]:
    """Give one history for each of the leaves that weigh most."""
    paths = study.clustering.node_weights[: len(study.tree.leaves)]
    return [main_history(study, leaf) for leaf in (-paths).argsort(kind="stable")[:most].tolist()]
