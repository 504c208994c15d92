"""The report's answer: how much was taken, how fast and where, in sentences that hold."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Floats
from ..common.i18n import hectares, number, percent, tr, trn
from ..study.cluster_names import is_share, measure_label, significant
from .amounts import period_label
from .doubtful_periods import doubtful_periods, list_periods
from .pace import describe_pace, sound_spans
from .territory import Territory
from .zones import MIN_HECTARES, is_measurable

_MAX_REASONS = 2


@dataclass(frozen=True)
class FirstPage:
    """The first page: figures with their meanings, and paragraphs."""

    figures: tuple[tuple[str, str], ...]
    paragraphs: tuple[str, ...]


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
        said += [
            list(describe_pace(territory, doubts)),
            [*_where(territory), *_buildings(territory)],
        ]
    else:
        figures = list(_change_figures(territory, doubts))
        said[0] += _grain(territory)
        said.append([*_busiest(territory, doubts), *_buildings(territory)])
    said.append(list(_against_whole(territory, doubts)))
    return FirstPage(tuple(figures), tuple(" ".join(each) for each in said if each))


def _span(territory: Territory) -> dict[str, int]:
    return {"first": territory.study.dates[0], "last": territory.study.dates[-1]}


def _share(territory: Territory, area: float) -> str:
    return percent(min(area / max(territory.land, MIN_HECTARES), 1))


def _total(territory: Territory, doubts: Mapping[int, str]) -> str:
    """State the total, and in the same sentence what casts doubt on it."""
    area = territory.main[-1]
    facts = {**_span(territory), "area": hectares(area), "share": _share(territory, area)}
    if not is_measurable(area) and territory.take:
        claim = tr(
            "From {first} to {last}, the data show no open land that became built-up", **facts
        )
    elif not is_measurable(area):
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
    if is_measurable(part) and part < area - MIN_HECTARES:
        return tr(
            "{claim}, but {area} of that are in doubt, in {periods}: {why}.",
            area=hectares(part),
            **facts,
        )
    return tr("{claim}, but the figure for {periods} is in doubt: {why}.", **facts)


def _against_whole(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    whole, take = replace(territory, zone=0), territory.take
    if not territory.zone or not is_measurable(total := whole.main[-1]):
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
    if spans := sound_spans(whole, doubts):
        facts = {"pace": hectares(spans[-1].pace), "period": spans[-1].label}
        yield tr("The territory’s pace was {pace} a year in {period}.", **facts)


def _beside_the_total(territory: Territory, doubts: Mapping[int, str]) -> Iterator[str]:
    take, zone = territory.take, territory.zone
    if take is None:
        return
    if is_measurable(take.undated[zone]):
        yield tr(
            "Another {area} were built at an unknown date, so more may have been taken.",
            area=hectares(take.undated[zone]),
        )
    if is_measurable(take.released[zone, -1]):
        yield tr(
            "The other way, the data show {area} ceasing to be built-up.",
            area=hectares(take.released[zone, -1]),
        )
    if len(territory.steps) - 1 not in doubts and is_measurable(built := take.built_up[zone, -1]):
        yield tr(
            "In {last}, built-up ground covers {area}, or {share} of the land.",
            area=hectares(built),
            share=_share(territory, built),
            **_span(territory),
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
    if len(areas) < 2 or not is_measurable(areas.max()):
        return
    if (peak := int(areas.argmax())) not in doubts and np.count_nonzero(areas == areas.max()) == 1:
        period = period_label(territory.steps[peak])
        yield tr(
            "The period with the most change was {period}, with {area}.",
            period=period,
            area=hectares(areas[peak]),
        )
    if is_measurable(areas.sum() - territory.main[-1]):
        yield tr("Ground that changes twice counts in both periods, but once in the total.")


def _grain(territory: Territory) -> Iterator[str]:
    """Tell the street blocks that ended smaller from those that ended larger."""
    study, encoded = territory.study, territory.study.clustering.encoded
    if study.nomenclature.key != "grain" or not is_measurable(territory.main[-1]):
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
    if is_measurable(area := float(territory.ground @ came_back[study.histories.of_path])):
        yield tr("On {area} they changed and then changed back.", area=hectares(area))


def _total_figure(territory: Territory, doubts: Mapping[int, str], what: str) -> tuple[str, str]:
    area = territory.main[-1]
    part = min(territory.main[list(doubts)].sum(), area)
    if is_measurable(part):
        what = tr("{what}, with {area} in doubt", what=what, area=hectares(part))
    return hectares(area if is_measurable(area) else 0), what


def _take_figures(territory: Territory, doubts: Mapping[int, str]) -> Iterator[tuple[str, str]]:
    take, spans, total = territory.take, sound_spans(territory, doubts), territory.main[-1]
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
