"""The brief, which stands alone: the answer, a map, the kinds of change and the data's limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from string import ascii_uppercase

from ....core.common.i18n import tr
from ....core.results import profiles
from ....core.results.blind_spots import blind_spots
from ....core.results.change_kinds import (
    ChangeKind,
    CloseUp,
    close_up,
    describe_change,
    describe_kind,
    write_amount,
)
from ....core.results.doubtful_periods import doubtful_periods
from ....core.results.first_page import answer
from ....core.results.zones import MIN_HECTARES
from ...charts.catalogue import spread_charts
from ..close_ups import close_up_band, frame_of
from ..content import (
    Bullets,
    Columns,
    Cover,
    Element,
    Figure,
    Heading,
    Paragraph,
    Tiles,
    Voice,
    paragraphs,
)
from ..credits import title_of
from ..drawings import chart_figure
from ..facts import Facts
from ..flow import GUTTER
from ..ground_maps import clusters_map, land_take_map, when_map
from ..map_layers import boxes_in
from ..pace_chart import pace_chart
from ..typeset import BODY

_MAX_SHOWN, _MAX_LISTED = 8, 6
_MIN_SHARE, _MIN_AREA = 0.02, 1.0
"""Of the change, and in hectares: what a kind needs for a close-up, unless it is the largest."""
_LARGE_SHARE = 0.1
_HEIGHTS = (72.0, 62.0, 54.0, 48.0, 43.0)
_TEXT_SHARE = 0.29
_SHORT_COMMENT = 260
_WHOLE_PAGE, _SMALLEST_MAP = 150.0, 62.0


@dataclass(frozen=True)
class _Shown:
    """A kind of change that has a picture."""

    kind: ChangeKind
    letter: str
    view: CloseUp | None
    height: float


def briefs(facts: Facts, width: float) -> Iterator[list[Element]]:
    """Yield the brief ever shorter: its close-ups shrink, then the smallest kinds lose theirs."""
    study, omitted = facts.study, facts.study.report.omitted
    is_slight = facts.territory.is_slight(sum(kind.size for kind in facts.kinds))
    kinds = [] if is_slight or "kinds" in omitted else facts.kinds
    worthy = [k for k in kinds if _is_worthy(facts, k) or k is kinds[0]][:_MAX_SHOWN]
    by_class = study.histories.series is None
    views = [
        close_up(facts.territory, kind) if by_class and facts.has_ground else None
        for kind in worthy
    ]
    for table in ("blocks", "pieces", "streets", "buildings") if any(views) else ():
        boxes_in(study, table, facts.progress)  # Now, while it can be cancelled.
    first, last = list(_first_page(facts)), list(_limits(facts))
    sizes = [(len(worthy), height) for height in _HEIGHTS]
    for count, height in [*sizes, *((n, _HEIGHTS[-1]) for n in reversed(range(1, len(worthy))))]:
        shown = [
            _Shown(
                kind,
                letter,
                view,
                height if kind.share >= _LARGE_SHARE else max(0.8 * height, _HEIGHTS[-1]),
            )
            for kind, letter, view in zip(worthy[:count], ascii_uppercase, views)
        ]
        where = [] if is_slight or "map" in omitted else _where_and_when(facts, shown, width)
        yield [*first, *where, *_kinds(facts, shown), *_other_comments(facts, shown), *last]


def _is_worthy(facts: Facts, kind: ChangeKind) -> bool:
    is_named = kind.cluster.node != facts.study.typology.others
    return is_named and kind.share >= _MIN_SHARE and kind.size >= _MIN_AREA


def _first_page(facts: Facts) -> Iterator[Element]:
    study, territory, said = facts.study, facts.territory, answer(facts.territory)
    settings, span = study.report, {"first": study.dates[0], "last": study.dates[-1]}
    if territory.take:
        subtitle = tr("How much land was taken, {first}–{last}", **span)
    else:
        subtitle = tr("What changed from {first} to {last}", **span)
    within = settings.place_name if territory.zone else ""
    byline = " · ".join(filter(None, (within, settings.author.strip(), str(date.today().year))))
    yield Cover(
        title_of(territory.name), subtitle, byline if " · " in byline else "", settings.logo
    )
    if said.figures:
        yield Tiles(said.figures)
    yield from paragraphs(settings.introduction, Voice.COMMENT)
    yield from (Paragraph(words, Voice.LEAD) for words in said.paragraphs)
    if (territory.take or study.histories.series is None) and (chart := pace_chart(territory)):
        yield chart_figure(chart, points=BODY.points - 0.5)
    if territory.take and territory.main[-1] >= MIN_HECTARES:
        title, panel = (
            tr("Where land was taken"),
            facts.map_of(land_take_map(study, len(study.dates))),
        )
        yield Figure(title, panel.band, (_SMALLEST_MAP, 170), title, is_optional=True)
    elif facts.kinds and study.histories.series is None:
        title = tr("In {first} and in {last}", **span)
        yield Figure(title, facts.first_and_last().band, (_SMALLEST_MAP, 170), is_optional=True)


def _where_and_when(facts: Facts, shown: Sequence[_Shown], width: float) -> Iterator[Element]:
    study, last = facts.study, len(facts.study.dates) - 1
    if study.histories.series is None:
        title = tr("Where and when the ground changed")
        words = tr(
            "Each colour is the period in which that ground was first built on, or first changed "
            "its use."
        )
        if study.nomenclature.key == "grain":
            words = tr(
                "Each colour is the period in which the street blocks there first changed in size."
            )
        layers = when_map(study, last, doubtful_periods(facts.territory))
    else:
        title, layers = tr("Where it changed"), clusters_map(study)
        words = tr("Places of one colour followed much the same course.")
    size = (1 - _TEXT_SHARE) * (width - GUTTER)
    marks = tuple((s.letter, frame_of(s.view, size, s.height)) for s in shown if s.view)
    yield Heading(title, 1, new_page=study.histories.series is None)
    yield Paragraph(words, Voice.LEAD, introduces=True)
    yield Figure(title, replace(facts.map_of(layers), marks=marks).band, (_WHOLE_PAGE, 400))


def _kinds(facts: Facts, shown: Sequence[_Shown]) -> Iterator[Element]:
    if not shown:
        return
    study = facts.study
    yield Heading(tr("The kinds of change"), 1)
    words = describe_change(facts.territory)
    if shown[0].view:
        words += " " + tr("Each pair of maps shows one example, before and after.")
    yield Paragraph(words, Voice.LEAD, introduces=True)
    for each in shown:
        cluster = each.kind.cluster
        name = f"{each.letter}. {each.kind.name}" if each.view else each.kind.name
        told = Paragraph(" ".join(describe_kind(facts.territory, each.kind, facts.progress)))
        comment = paragraphs(study.typology.edit(cluster.node).comment, Voice.COMMENT)
        is_short = sum(len(line.text) + 30 for line in comment) <= _SHORT_COMMENT
        left: list[Heading | Paragraph] = [
            Heading(name, colour=cluster.colour),
            told,
            *(comment if is_short else ()),
        ]
        yield Columns(left, list(_picture(facts, each)), _TEXT_SHARE)
        yield from () if is_short else comment
    yield from _smaller_kinds(
        facts, [k for k in facts.kinds if all(k is not s.kind for s in shown)]
    )


def _picture(facts: Facts, shown: _Shown) -> Iterator[Figure]:
    study, cluster = facts.study, shown.kind.cluster
    if shown.view:
        title = tr("{name}: {value}", name=cluster.name, value=tr("Close-up"))
        yield Figure(
            title,
            partial(close_up_band, facts.territory, shown.kind, shown.view),
            (0, shown.height),
        )
    elif study.histories.series is not None:
        group = profiles.weigh(study, study.histories_under(cluster.node), facts.by)
        charts = spread_charts(study, group, cluster.colour, None)
        for chart in sorted(charts, key=lambda each: each.title not in cluster.name)[:1]:
            caption = tr("The line is the middle value. The band holds most of the others.")
            yield chart_figure(
                replace(chart, caption=caption if chart.caption else ""), cluster.name
            )


def _smaller_kinds(facts: Facts, kinds: Sequence[ChangeKind]) -> Iterator[Element]:
    study = facts.study
    if not kinds:
        return
    listed = kinds if len(kinds) <= _MAX_LISTED else kinds[: _MAX_LISTED - 1]
    sizes = [(kind.name, kind.size) for kind in listed]
    if rest := kinds[len(listed) :]:
        sizes.append((tr("All the rest"), sum(kind.size for kind in rest)))
    told = (f"{name} ({write_amount(study, size)})" for name, size in sizes)
    yield Paragraph(tr("Also found: {kinds}.", kinds=", ".join(told)))


def _other_comments(facts: Facts, shown: Sequence[_Shown]) -> Iterator[Paragraph]:
    """Give the comments of the clusters that have no picture. A zone has only its own."""
    study = facts.study
    clusters = [kind.cluster for kind in facts.kinds] if facts.territory.zone else study.clusters
    for cluster in (c for c in clusters if all(c != each.kind.cluster for each in shown)):
        if comment := " ".join(study.typology.edit(cluster.node).comment.split()):
            yield Paragraph(tr("{name}: {value}", name=cluster.name, value=comment), Voice.COMMENT)


def _limits(facts: Facts) -> Iterator[Element]:
    yield Heading(tr("What the data cannot tell"), 1)
    yield Bullets(list(blind_spots(facts.territory)))
