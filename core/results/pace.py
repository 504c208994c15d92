"""The pace of land take, over the periods that are beyond doubt, and whether it is rising."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from ..common.i18n import hectares, tr
from .amounts import period_label
from .doubtful_periods import list_periods
from .territory import Territory
from .zones import is_measurable

_STEADY = 0.15
"""Two paces within this share of the greater are about the same."""
_MIN_SPAN = 5
"""In years: shorter periods are pooled, since one estate makes a year's pace."""


@dataclass(frozen=True)
class Span:
    start: int
    end: int
    area: float

    @property
    def pace(self) -> float:
        return self.area / (self.end - self.start)

    @property
    def label(self) -> str:
        return period_label((self.start, self.end))


def sound_spans(territory: Territory, doubts: Mapping[int, str]) -> list[Span]:
    """List the periods that are beyond doubt, the short ones pooled from the last backwards."""
    main = territory.main
    single = [Span(*step, main[at]) for at, step in enumerate(territory.steps) if at not in doubts]
    pooled: list[Span] = []
    for span in reversed(single):
        if pooled and pooled[0].start == span.end and pooled[0].end - span.end < _MIN_SPAN:
            pooled[0] = Span(span.start, pooled[0].end, span.area + pooled[0].area)
        else:
            pooled.insert(0, span)
    return pooled if len(pooled) > 1 else single


def _mean_pace(spans: Sequence[Span]) -> float:
    return sum(span.area for span in spans) / sum(span.end - span.start for span in spans)


def describe_pace(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    spans = sound_spans(territory, doubts)
    if not is_measurable(territory.main[-1]):
        return
    if territory.is_slight(territory.main[-1]):
        yield tr("That is too little to speak of a pace.")
        return
    if not spans:
        yield tr("No pace can be drawn from these data.")
        return
    mean, periods = (
        hectares(_mean_pace(spans)),
        list_periods(territory.study, list(doubts)) if doubts else "",
    )
    if not is_measurable(sum(span.area for span in spans)):
        yield tr("Outside {periods}, no land was taken.", periods=periods)
        return
    if doubts:
        yield tr(
            "Leaving {periods} aside, land was taken at {pace} a year on average.",
            periods=periods,
            pace=mean,
        )
    else:
        yield tr("Land was taken at {pace} a year on average.", pace=mean)
    if len(spans) < 2:
        return
    before, now = spans[-2:]
    facts = {
        "before": hectares(before.pace),
        "earlier": before.label,
        "now": hectares(now.pace),
        "later": now.label,
    }
    if not is_measurable(before.area + now.area):
        yield tr("None was taken in {earlier} or in {later}.", **facts)
    elif abs(now.pace - before.pace) <= _STEADY * max(now.pace, before.pace):
        yield tr(
            "The pace has held about steady: {before} a year in {earlier}, and {now} in {later}.",
            **facts,
        )
    elif now.pace > before.pace:
        yield tr(
            "The pace has risen, from {before} a year in {earlier} to {now} in {later}.", **facts
        )
    else:
        yield tr(
            "The pace has slowed, from {before} a year in {earlier} to {now} in {later}.", **facts
        )
    peak = max(spans, key=lambda span: span.pace)
    if peak.pace * (1 - _STEADY) > max(before.pace, now.pace):
        yield tr(
            "It had reached {pace} a year in {period}.", pace=hectares(peak.pace), period=peak.label
        )
