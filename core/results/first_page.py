"""The report's answer: how much was taken, how fast and where, in sentences that hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Floats
from ..common.i18n import hectares, number, percent, tr, trn
from ..study.cluster_names import is_share, measure_label, significant
from .amounts import period_label
from .doubtful_periods import doubtful_periods, list_periods
from .territory import Territory
from .zones import MIN_HECTARES

_STEADY = 0.15
"""Two paces within this share of the greater are about the same."""
_MIN_SPAN = 5
"""In years: shorter periods are pooled, since one estate makes a year's pace."""
_MAX_REASONS = 2


@dataclass(frozen=True)
class FirstPage:
    """The first page: figures with their meanings, and paragraphs."""

    figures: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    area: float

    @property
    def pace(self) -> float:
        return self.area / (self.end - self.start)

    @property
    def label(self) -> str:
        return period_label((self.start, self.end))


def answer(territory: Territory) -> FirstPage:
    """Speak of land take where it is known, or else of classes, or else of values."""
    study = territory.study
    if territory.take is None and study.histories.series is not None:
        return _of_values(territory, study.histories.series[study.histories.of_path])
    doubts = doubtful_periods(territory)
    figures, said = [], [[_total(territory, doubts)]]
    if territory.take:
        figures = list(_take_figures(territory, doubts))
        said[0] += _beside_the_total(territory, doubts)
        said += [list(_pace(territory, doubts)), [*_where(territory), *_buildings(territory)]]
    else:
        figures = list(_change_figures(territory, doubts))
        said[0] += _grain(territory)
        said.append([*_busiest(territory, doubts), *_buildings(territory)])
    said.append(list(_against_whole(territory, doubts)))
    return FirstPage(tuple(figures), tuple(" ".join(each) for each in said if each))


def _span(territory: Territory) -> dict[str, int]:
    return {"first": territory.study.dates[0], "last": territory.study.dates[-1]}


def _has(area: float) -> bool:
    return area >= MIN_HECTARES


def _share(territory: Territory, area: float) -> str:
    return percent(min(area / max(territory.land, MIN_HECTARES), 1))


def _total(territory: Territory, doubts: Mapping[int, str]) -> str:
    """State the total, and in the same sentence what casts doubt on it."""
    area = territory.main[-1]
    facts = {**_span(territory), "area": hectares(area), "share": _share(territory, area)}
    if not _has(area) and territory.take:
        claim = tr(
            "From {first} to {last}, the data show no open land that became built-up", **facts
        )
    elif not _has(area):
        claim = tr("From {first} to {last}, the data show no ground that changed", **facts)
    elif territory.take and doubts:
        claim = tr(
            "From {first} to {last}, the data show {area} of open land becoming built-up", **facts
        )
    elif territory.take:
        claim = tr(
            "From {first} to {last}, {area} of open land became built-up, or {share} of all the "
            "land",
            **facts,
        )
    elif territory.study.nomenclature.key == "grain":
        claim = tr(
            "From {first} to {last}, the street blocks went from one size to another on {area}, "
            "or {share} of the land",
            **facts,
        )
    else:
        claim = tr(
            "From {first} to {last}, the data show a change of use on {area}, or {share} of the "
            "land",
            **facts,
        )
    if not doubts:
        return f"{claim}."
    reasons = list(dict.fromkeys(doubts.values()))[:_MAX_REASONS]
    facts = {
        "claim": claim,
        "periods": list_periods(territory.study, list(doubts)),
        "why": tr("; ").join(reasons),
    }
    part = territory.main[list(doubts)].sum()
    if _has(part) and part < area - MIN_HECTARES:
        return tr(
            "{claim}, but {area} of that are in doubt, in {periods}: {why}.",
            area=hectares(part),
            **facts,
        )
    return tr("{claim}, but the figure for {periods} is in doubt: {why}.", **facts)


def _against_whole(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    whole, take = replace(territory, zone=0), territory.take
    if not territory.zone or not _has(total := whole.main[-1]):
        return
    facts = {
        "area": hectares(total),
        "zone": territory.name,
        "share": percent(min(territory.main[-1] / total, 1)),
        "land": _share(whole, territory.land),
    }
    if take is None:
        yield tr(
            "{zone} holds {land} of the whole territory, and {share} of the {area} that changed "
            "in it.",
            **facts,
        )
        return
    yield tr(
        "{zone} holds {land} of the whole territory, and {share} of the {area} taken in it.",
        **facts,
    )
    inside = percent(take.infill[0, -1] / total)
    yield tr("Over the whole territory, {share} of the land taken lay inside a town.", share=inside)
    if spans := _sound_spans(whole, doubts):
        facts = {"pace": hectares(spans[-1].pace), "period": spans[-1].label}
        yield tr("The territory’s pace was {pace} a year in {period}.", **facts)


def _beside_the_total(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    take, zone = territory.take, territory.zone
    if take is None:
        return
    if _has(take.undated[zone]):
        yield tr(
            "Another {area} were built at an unknown date, so more may have been taken.",
            area=hectares(take.undated[zone]),
        )
    if _has(take.released[zone, -1]):
        yield tr(
            "The other way, the data show {area} ceasing to be built-up.",
            area=hectares(take.released[zone, -1]),
        )
    if len(territory.steps) - 1 not in doubts and _has(built := take.built_up[zone, -1]):
        yield tr(
            "In {last}, built-up ground covers {area}, or {share} of the land.",
            area=hectares(built),
            share=_share(territory, built),
            **_span(territory),
        )


def _sound_spans(territory: Territory, doubts: Mapping[int, str]) -> list[_Span]:
    """List the periods that are beyond doubt, the short ones pooled from the last backwards."""
    main = territory.main
    single = [_Span(*step, main[at]) for at, step in enumerate(territory.steps) if at not in doubts]
    pooled: list[_Span] = []
    for span in reversed(single):
        if pooled and pooled[0].start == span.end and pooled[0].end - span.end < _MIN_SPAN:
            pooled[0] = _Span(span.start, pooled[0].end, span.area + pooled[0].area)
        else:
            pooled.insert(0, span)
    return pooled if len(pooled) > 1 else single


def _mean_pace(spans: Sequence[_Span]) -> float:
    return sum(span.area for span in spans) / sum(span.end - span.start for span in spans)


def _pace(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    spans = _sound_spans(territory, doubts)
    if not _has(territory.main[-1]):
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
    if not _has(sum(span.area for span in spans)):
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
    if not _has(before.area + now.area):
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


def _where(territory: Territory) -> Iterator[str]:
    take, zone, total = territory.take, territory.zone, territory.main[-1]
    if take is None or territory.is_slight(total):
        return
    inside, edge, away = (
        percent(each[zone, -1] / total) for each in (take.infill, take.extension, take.outlying)
    )
    yield tr(
        "Of the land taken, {inside} lay inside the town, {edge} at its edge and {away} away from "
        "it.",
        inside=inside,
        edge=edge,
        away=away,
    )


def _added(territory: Territory) -> int:
    added = territory.amounts.added
    return int(added.count[territory.zone, -1]) if added else 0


def _buildings(territory: Territory) -> Iterator[str]:
    count, take = _added(territory), territory.take
    if count and take and take.by_densification:
        yield trn(
            count,
            "Sheds apart, {n} building was added, of which {within} on ground that was built-up "
            "already.",
            "Sheds apart, {n} buildings were added, of which {within} on ground that was built-up "
            "already.",
            within=number(take.by_densification.buildings[territory.zone, -1]),
        )
    elif count:
        yield trn(count, "In all, {n} building was added.", "In all, {n} buildings were added.")


def _busiest(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    """Give no pace: whole blocks change class at once, whatever was built in them."""
    areas = territory.main[: len(territory.steps)]
    if len(areas) < 2 or not _has(areas.max()):
        return
    if (peak := int(areas.argmax())) not in doubts and np.count_nonzero(areas == areas.max()) == 1:
        period = period_label(territory.steps[peak])
        yield tr(
            "The period with the most change was {period}, with {area}.",
            period=period,
            area=hectares(areas[peak]),
        )
    if _has(areas.sum() - territory.main[-1]):
        yield tr("Ground that changes twice counts in both periods, but once in the total.")


def _grain(territory: Territory) -> Iterator[str]:
    """Tell the street blocks that ended smaller from those that ended larger."""
    study, encoded = territory.study, territory.study.clustering.encoded
    if study.nomenclature.key != "grain" or not _has(territory.main[-1]):
        return
    sizes = np.array(
        [*(int(code[1]) if code[0] == "G" else np.nan for code in encoded.codes), np.nan]
    )
    growth = np.nan_to_num(sizes[encoded.classes[:, -1]] - sizes[encoded.classes[:, 0]])[
        study.histories.of_path
    ]
    smaller, larger = (hectares(territory.ground @ flags) for flags in (growth < 0, growth > 0))
    yield tr(
        "By {last} they were smaller on {smaller}, as when new streets divide fields, and larger "
        "on {larger}.",
        smaller=smaller,
        larger=larger,
        **_span(territory),
    )
    came_back = encoded.changed & (encoded.classes[:, -1] == encoded.classes[:, 0])
    if _has(area := float(territory.ground @ came_back[study.histories.of_path])):
        yield tr("On {area} they changed and then changed back.", area=hectares(area))


def _total_figure(territory: Territory, doubts: Mapping[int, str], what: str) -> tuple[str, str]:
    area = territory.main[-1]
    part = min(territory.main[list(doubts)].sum(), area)
    if _has(part):
        what = tr("{what}, with {area} in doubt", what=what, area=hectares(part))
    return hectares(area if _has(area) else 0), what


def _take_figures(territory: Territory, doubts: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    take, spans, total = territory.take, _sound_spans(territory, doubts), territory.main[-1]
    yield _total_figure(territory, doubts, tr("of land taken"))
    if take is None or territory.is_slight(total):
        yield hectares(territory.land), tr("of land studied")
    else:
        if spans:
            yield hectares(spans[-1].pace), tr("a year in {period}", period=spans[-1].label)
        yield (
            percent(take.infill[territory.zone, -1] / total),
            tr("of the land taken lay inside the town"),
        )
    yield from _added_figure(territory)


def _change_figures(territory: Territory, doubts: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    yield _total_figure(territory, doubts, tr("of ground changed"))
    yield hectares(territory.land), tr("of land studied")
    if territory.study.nomenclature.key == "grain" and not territory.zone:
        first, last = (territory.study.blocks.surveys[at] for at in (0, -1))
        facts = {"count": number(len(first.blocks)), **_span(territory)}
        yield (
            number(len(last.blocks)),
            tr("street blocks in {last}, against {count} in {first}", **facts),
        )
    yield from _added_figure(territory)


def _added_figure(territory: Territory) -> Iterator[tuple[str, str]]:
    if count := _added(territory):
        yield number(count), trn(count, "building added", "buildings added")


def _of_values(territory: Territory, series: Floats) -> FirstPage:
    """Compare the first date with the last, over the places that have a value at both."""
    study, said = territory.study, []
    figures: list[tuple[str, str]] = []
    for index, name in enumerate(study.settings.tree.measures):
        first, last = series[:, 0, index], series[:, -1, index]
        known = np.isfinite(first + last) & (territory.ground > 0)
        if not known.any():
            continue
        first, last, weights = first[known], last[known], territory.ground[known]
        rose, fell = (
            percent(weights @ flags / weights.sum()) for flags in (last > first, last < first)
        )
        write = percent if is_share(study.blocks, name) else lambda value: significant(value, 3)
        before, after = (write(np.average(each, weights=weights)) for each in (first, last))
        facts = {**_span(territory), "before": before, "after": after, "rose": rose, "fell": fell}
        story = tr("On average, the value was {before} in {first} and {after} in {last}.", **facts)
        if study.is_of_lines:
            spread = tr(
                "Of the places that have a value at both dates, it rose in {rose} and fell in "
                "{fell}.",
                **facts,
            )
        else:
            spread = tr(
                "Of the ground that has a value at both dates, it rose on {rose} and fell on "
                "{fell}.",
                **facts,
            )
        story = f"{story} {spread}"
        said.append(
            story
            if name == "value"
            else tr("{name}: {value}", name=measure_label(name), value=story)
        )
        figures = figures or [
            (before, tr("on average in {date}", date=study.dates[0])),
            (after, tr("on average in {date}", date=study.dates[-1])),
            (rose, tr("of the places rose") if study.is_of_lines else tr("of the ground rose")),
        ]
    return FirstPage(
        tuple(figures),
        tuple(said or [tr("No place has a value at both the first and the last date.")]),
    )
