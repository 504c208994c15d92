"""`urbanfabric:stability` and `teach`."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import TYPE_CHECKING

from ...core.common.errors import StudyError
from ...core.common.i18n import number, tr, tr_noop
from ...core.common.progress import Progress
from . import parameters as declare
from .addition import Addition
from .algorithm import Algorithm, Outputs
from .parameters import Parameter
from .run import Run

if TYPE_CHECKING:
    from ...core.classes.dissimilarity import Dissimilarity
    from ...core.study.marked_pairs import Pair
    from ...core.study.study import Study


class Stability(Addition):
    identifier = "stability"
    title = tr_noop("How far to trust a study’s clusters")
    help = tr_noop(
        "Builds the tree again many times, with paths drawn at random and the dissimilarity "
        "slightly changed, and marks each cluster as reliable or uncertain. The log also gives the "
        "silhouettes and the cophenetic correlation.\n\n"
        "With a threshold of inconsistency, the tree is first cut anew."
    )

    def declare_options(self) -> list[Parameter]:
        label = tr("Cut by inconsistency (the present clusters if not set)")
        return declare.advanced(declare.amount("INCONSISTENCY", label))

    def add(self, study: Study, run: Run, progress: Progress) -> tuple[Study, str]:
        from ...core.study.validation import (
            assess_study,
            describe_validation,
            measure_stability,
            with_stability,
        )

        if (threshold := run.amount("INCONSISTENCY")) is not None:
            study = _cut(study, threshold)
        study = with_stability(study, measure_stability(study, progress.part(0, 0.9)))
        return study, describe_validation(study, assess_study(study, progress.part(0.9, 1)))

    def load(self, run: Run, study: Study) -> None:
        from ..map.layers import load_on_completion

        load_on_completion(run.context, run.output(), study)


class Teach(Algorithm):
    identifier = "teach"
    title = tr_noop("Teach the dissimilarity")
    help = tr_noop(
        "Proposes the dissimilarity nearest to a study’s own under which the pairs of histories "
        "that you find alike are closer than those that you find different. Write a history as its "
        "class codes, such as C9>C3. Pairs marked in the panel count too.\n\n"
        "The study is not changed, and the log lists what differs. To accept the table, import it "
        "in the panel, or give it to a new run as its dissimilarity."
    )

    def declare(self) -> list[Parameter]:
        headers = tr("One history"), tr("The other")
        return [
            declare.study("STUDY", tr("Study")),
            declare.pairs("ALIKE", tr("Histories that are alike"), headers),
            declare.pairs("DIFFERENT", tr("Histories that differ"), headers),
            declare.output(tr("Dissimilarity"), "CSV (*.csv);;XLSX (*.xlsx)"),
        ]

    def compute(self, run: Run) -> Outputs:
        from ...core.clustering.teaching import teach, unmet
        from ...core.formats.dissimilarity import write_dissimilarity

        study = run.study("STUDY", run.progress.part(0, 0.5))
        start, pairs = study.dissimilarity, _read_pairs(run, study)
        table = teach(start, pairs, run.progress.part(0.5, 1, self.displayName()))
        write_dissimilarity(table, run.output())
        changes = "\n".join(_changes(start, table))
        run.feedback.pushInfo(changes or tr("The table is as it was."))
        for one, other, _ in (pairs[index] for index in unmet(table, pairs)):
            pair = f"{'>'.join(one)}, {'>'.join(other)}"
            run.feedback.pushWarning(tr("The table does not respect this pair: {pair}", pair=pair))
        return {"OUTPUT": run.output()}


def _cut(study: Study, threshold: float) -> Study:
    from ...core.clustering.quality import cut_by_inconsistency
    from ..open_study import MAX_CLUSTERS

    pruning = cut_by_inconsistency(study.tree, threshold)
    if len(pruning) > MAX_CLUSTERS:
        raise StudyError(
            tr("A map cannot show more than {count} clusters.", count=number(MAX_CLUSTERS)),
            tr("Raise the threshold of inconsistency."),
        )
    return study.pruned(pruning)


def _read_pairs(run: Run, study: Study) -> list[Pair]:
    """Give the pairs that were typed, after those of the study that they do not overrule."""
    from ...core.study.marked_pairs import usable_pairs, with_mark

    pairs = usable_pairs(study, study.settings.tree)
    for name, alike in ("ALIKE", True), ("DIFFERENT", False):
        for cells in run.rows(name):
            if not all(cells):
                raise StudyError(
                    tr("The history {history} is alone in its row.", history="".join(cells)),
                    tr("Give two histories in each row."),
                )
            one, other = (_history(cell) for cell in cells)
            pairs = with_mark(pairs, one, other, alike)
    if not pairs:
        raise StudyError(
            tr("There is no pair of histories to learn from."),
            tr("Give two histories in each row."),
        )
    return pairs


def _changes(start: Dissimilarity, table: Dissimilarity) -> Iterator[str]:
    for (row, first), (column, second) in combinations(enumerate(start.codes), 2):
        before, after = start.values[row][column], table.values[row][column]
        if before != after:
            yield f"{first}, {second}: {number(before, 2)} → {number(after, 2)}"


def _history(text: str) -> tuple[str, ...]:
    from ...core.classes.codes import MISSING, class_code

    return tuple(class_code(code) or MISSING for code in text.replace("→", ">").split(">"))
