"""The periods whose change cannot be taken at face value, and why."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ..common.arrays import Flags
from ..common.findings import Kind
from ..common.i18n import hectares, number, percent, tr
from ..inputs.choices import Role, Undated
from ..study.study import Study
from .amounts import count_transitions, period_label
from .territory import Territory

_MIN_YEARS_COVERED = 0.9
_MAX_GROUND_MISSING = 0.05
_SPIKE = 10
"""A period that changes this many times as fast as each of its neighbours stands alone."""
_MIN_REMAPPED = 0.01
"""Of the land: a new mapping changes more than this."""
_MAX_SWAPPED = 0.5
_MAX_VANISHED = 0.1


def doubtful_periods(territory: Territory) -> dict[int, str]:
    """Give a reason for each such period, as a clause. A zone shares the whole study's doubts."""
    found: dict[int, str] = {}
    for test in (_years_uncovered, _ground_uncovered, _remapped):
        for period, reason in test(territory):
            found.setdefault(period, reason)
    return dict(sorted(found.items()))


def list_periods(study: Study, periods: Sequence[int]) -> str:
    """Write periods, those that follow each other as one."""
    runs = np.split(periods, np.flatnonzero(np.diff(periods) > 1) + 1)
    return ", ".join(period_label((study.dates[run[0]], study.dates[run[-1] + 1])) for run in runs)


def is_mapped_anew(study: Study) -> bool:
    """Tell whether what changes was surveyed at each date, or else dated by a field."""
    layers = [each for each in study.settings.blocks.layers if each.role is not Role.AREA]
    telling = [each for each in layers if each.role is Role.BUILDINGS and study.classes.model]
    return any(each.date is not None for each in telling or layers)


def _years_uncovered(territory: Territory) -> Iterator[tuple[int, str]]:
    """The dates of a layer of buildings may begin late, or stop early."""
    study = territory.study
    settings, findings = study.settings.blocks, study.blocks.findings
    buildings = {c.name for c in settings.layers if c.role is Role.BUILDINGS}
    layers = buildings or {c.name for c in settings.layers if c.start_field}

    def year(kind: Kind, pick: Callable[[Iterable[int]], int]) -> int | None:
        years = {f.layer: f.count for f in findings if f.kind is kind}
        return pick(years.values()) if years and layers <= years.keys() else None

    earliest, latest = year(Kind.FIRST_YEAR, min), year(Kind.LAST_YEAR, max)
    for period, (start, end) in enumerate(territory.steps):
        needed = _MIN_YEARS_COVERED * (end - start) - 1e-9
        if latest is not None and latest - start < needed:
            yield period, tr("the data date no building after {year}", year=latest)
        if earliest is not None and end - earliest + 1 < needed:
            yield period, tr("the data date no building before {year}", year=earliest)
    if not buildings and not is_mapped_anew(study) and study.classes.known:
        periods = np.flatnonzero(territory.amounts.changed[0, : len(territory.steps)])
        for last in periods[-1:].tolist():
            reason = tr("the data date no change after {year}", year=study.dates[last + 1])
            yield from ((period, reason) for period in range(last + 1, len(territory.steps)))
    if settings.undated is Undated.LAST_DATE and any(f.kind is Kind.UNDATED for f in findings):
        yield len(study.dates) - 2, tr("all that has no date is counted in the last period")


def _ground_uncovered(territory: Territory) -> Iterator[tuple[int, str]]:
    missing = territory.ground @ _unmapped(territory.study)
    for period in range(len(missing) - 1):
        at = period + int(missing[period + 1] > missing[period])
        if missing[at] > _MAX_GROUND_MISSING * territory.land:
            date, area = territory.study.dates[at], hectares(missing[at])
            yield period, tr("the data of {date} leave out {area}", date=date, area=area)


def _unmapped(study: Study) -> Flags:
    """Flag, as paths by dates, where the data say nothing of ground that another date maps."""
    absent = study.evolution.paths < 0
    encoded = study.clustering.encoded
    if encoded.codes and not study.classes.model:
        is_cover = study.nomenclature.key in ("corine", "urban_atlas")
        blank = np.array([*(is_cover and code[0] == "9" for code in encoded.codes), True])
        absent = absent | blank[encoded.classes][study.histories.of_path]
    return np.asarray(absent & ~absent.all(axis=1, keepdims=True))


def _remapped(territory: Territory) -> Iterator[tuple[int, str]]:
    study, take, steps = territory.study, territory.take, territory.steps
    if not is_mapped_anew(study) or not study.classes.known:
        return
    changed = territory.amounts.changed[0, : len(steps)]
    rates = changed / np.diff(study.dates)
    for period in np.flatnonzero(changed > _MIN_REMAPPED * territory.amounts.land[0]).tolist():
        beside = [rates[at] for at in (period - 1, period + 1) if 0 <= at < len(rates)]
        flows = count_transitions(study, steps[period]).hectares[:-1, :-1].copy()
        np.fill_diagonal(flows, 0)
        swapped = np.minimum(flows, flows.T).sum() / changed[period]
        if beside and rates[period] >= _SPIKE * max(beside):
            yield period, _spike(rates[period], max(beside))
        elif swapped >= _MAX_SWAPPED:
            yield (
                period,
                tr(
                    "{share} of the changes are matched by the reverse change elsewhere, which "
                    "looks like a new mapping",
                    share=percent(swapped),
                ),
            )
        elif take and (lost := take.released[0, period]) > _MAX_VANISHED * take.built_up[0, period]:
            yield (
                period,
                tr(
                    "{area} of built-up ground vanish by {date}, which looks like a new mapping",
                    area=hectares(lost),
                    date=study.dates[period + 1],
                ),
            )


def _spike(rate: float, beside: float) -> str:
    if not beside:
        return tr(
            "the maps change then but not just before or after, which looks like a new mapping"
        )
    return tr(
        "the maps then change {times} times as fast as just before or after, which looks like a "
        "new mapping",
        times=number(np.floor(rate / beside)),
    )
