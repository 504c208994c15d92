"""The ways in which a `MiningModel` combines its segments."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np

from ...common.arrays import Flags, Floats
from .element import Element
from .predicates import TRUE, Predicate
from .scope import Document, Formula, Rows
from .scores import Scorer, Scores, from_numbers, from_shares, normalised

_VOTES = ("majorityVote", "weightedMajorityVote")
_SELECTIONS = ("selectFirst", "modelChain")
_AVERAGES = ("average", "weightedAverage")
_FOR_ANY = (*_SELECTIONS, *_AVERAGES, "median")
_FOR_CLASSES = (*_FOR_ANY, *_VOTES, "max")
_FOR_NUMBERS = (*_FOR_ANY, "sum", "weightedSum")


@dataclass(frozen=True)
class Segment:
    """One model of an ensemble, and the rows that it speaks for."""

    predicate: Predicate
    score: Scorer
    is_class: bool
    weight: float
    weight_field: Formula | None


@dataclass(frozen=True)
class _Ensemble:
    segments: list[Segment]
    method: str
    is_class: bool
    if_missing: str
    most_missing: float
    document: Document

    def select(self, rows: Rows) -> Scores:
        """Take the first segment that applies; in a chain, the last."""
        values = np.full(rows.count, np.nan)
        shares = np.full((rows.count, len(self.document.classes) * self.is_class), np.nan)
        waiting, failed = np.ones(rows.count, dtype=bool), np.zeros(rows.count, dtype=bool)
        for segment, applies, scores in self._results(rows, waiting):
            missing = np.isnan(scores.values)
            take = applies & ~(missing & (self.if_missing == "skipSegment"))
            failed |= take & missing & (self.if_missing == "returnMissing")
            values[take] = scores.values[take] if segment.is_class == self.is_class else np.nan
            if segment.is_class and self.is_class:
                shares[take] = scores.shares()[take]
            if self.method == "selectFirst":
                waiting &= ~take
        return Scores(np.where(failed, np.nan, values), lambda: shares)

    def combine(self, rows: Rows) -> Scores:
        """Add up the segments' votes, probabilities or numbers."""
        total = np.zeros((rows.count, len(self.document.classes) if self.is_class else 1))
        present, absent, kept = np.zeros(rows.count), np.zeros(rows.count), []
        for segment, applies, scores in self._results(rows, np.ones(rows.count, dtype=bool)):
            weight = applies * self._weight(segment, rows)
            counts = applies & ~np.isnan(scores.values)
            present += weight * counts
            absent += weight * ~counts
            if self.method in _VOTES:
                total[counts, scores.values[counts].astype(int)] += weight[counts]
                continue
            table = scores.shares() if self.is_class else scores.values[:, None]
            if self.method == "median":
                kept.append(np.where(counts[:, None], table, np.nan))
            elif self.method == "max":
                total[counts] = np.maximum(total, table)[counts]
            else:
                total[counts] += (weight[:, None] * table)[counts]
        if kept:
            total = np.ma.median(np.ma.masked_invalid(kept), axis=0).filled(np.nan)
        failed = (present == 0) | self._too_much_missing(absent, present, total)
        total[failed] = np.nan
        if self.is_class:
            return from_shares(normalised(total))
        return from_numbers(total[:, 0] / (present if self.method in _AVERAGES else 1))

    def _results(self, rows: Rows, waiting: Flags) -> Iterator[tuple[Segment, Flags, Scores]]:
        """Score each segment, for those of the rows that are waiting by its turn."""
        for segment in self.segments:
            rows.progress.check()
            applies = waiting.copy()
            applies[waiting] = segment.predicate(rows, np.flatnonzero(waiting)) == TRUE
            is_shared = self.method == "modelChain"
            score = partial(Rows.once, compute=segment.score) if is_shared else segment.score
            yield segment, applies, rows.only(applies, score)

    def _weight(self, segment: Segment, rows: Rows) -> Floats | float:
        if not self.method.startswith("weighted"):
            return 1.0
        field = segment.weight_field
        return segment.weight * (np.nan_to_num(field.compute(rows)) if field else 1)

    def _too_much_missing(self, absent: Floats, present: Floats, total: Floats) -> Flags:
        over = absent > self.most_missing * (absent + present)
        if self.if_missing == "skipSegment":
            return over
        if self.if_missing == "continue" and self.method in _VOTES:
            return over | (absent > total.max(axis=1, initial=0))
        return absent > 0


def method_of(segmentation: Element, is_class: bool) -> str:
    """Read how the segments are combined."""
    return segmentation.choice("multipleModelMethod", _FOR_CLASSES if is_class else _FOR_NUMBERS)


def combine_segments(
    segmentation: Element, segments: list[Segment], is_class: bool, document: Document
) -> Scorer:
    """Compile a `Segmentation`, whose segments are compiled already."""
    method = method_of(segmentation, is_class)
    answering = segments[-1:] if method == "modelChain" else segments
    if not segments or any(segment.is_class != is_class for segment in answering):
        raise segmentation.damaged("Segment")
    treatments = ("continue", "skipSegment", "returnMissing")
    if_missing = segmentation.choice("missingPredictionTreatment", treatments, "continue")
    most_missing = segmentation.number("missingThreshold", 1)
    ensemble = _Ensemble(segments, method, is_class, if_missing, most_missing, document)
    return ensemble.select if method in _SELECTIONS else ensemble.combine
