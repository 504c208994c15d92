"""The first page: what changed, in plain sentences, and what to keep in mind."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ....core.common.findings import Kind
from ....core.common.i18n import hectares, number, percent, tr, trn
from ....core.common.progress import Progress
from ....core.geometry.qgs_geometry import HECTARE
from ....core.results import profiles
from ....core.results.amounts import NOT_LAND_TAKE, count_transitions
from ....core.study.data_check import caveats
from ....core.study.sea import sea_rows
from ....core.study.study import Cluster, Study
from ..facts import Facts
from ..flow import Flow
from ..page import ACCENT, TINT, Band, Box, band_of, beside, overlay, rule, stack
from ..symbologies import paint_only
from ..typeset import HEADING, SMALL, SUBHEADING, SUBTITLE, TITLE, bullet, text

_MAX_DATES_LISTED = 12
_MAX_TRANSITIONS, _MAX_CLUSTERS, _MAX_CAVEATS = 3, 3, 6
_SMALLEST_MAP = 55.0


def write_summary(facts: Facts, flow: Flow, _progress: Progress) -> None:
    study = facts.study
    span = {"first": study.dates[0], "last": study.dates[-1]}
    flow.chapter(tr("Summary"), shown=False)
    title = text(facts.title, TITLE, flow.width, 3)
    subtitle = text(
        tr("What changed from {first} to {last}", **span), SUBTITLE.sized(13), flow.width
    )
    flow.add(stack([title, subtitle, rule(flow.width, ACCENT, 0.4)], 1.5))
    flow.add(_tiles(list(_key_figures(facts)), flow.width))
    flow.paragraph(*_overall(facts))
    main = _main_clusters(facts)
    if changes := [*_main_transitions(facts), *(_describe(facts, cluster) for cluster in main)]:
        by_class = study.histories.series is None
        flow.heading(
            tr("The main kinds of change") if by_class else tr("The main kinds of history")
        )
        flow.bullets(changes)
    warnings = [bullet(line, flow.width, SMALL) for line in _warnings(facts)]
    heading = text(tr("To keep in mind"), SUBHEADING, flow.width).moved(0, 1.5)
    care = stack([heading, *warnings], 1) if warnings else Band()
    if (room := flow.room - care.height - 3) >= _SMALLEST_MAP:
        flow.add(_map(facts, main, flow.width, room))
    flow.add(care)


def uses_default_model(study: Study) -> bool:
    return bool(study.classes.model) and not study.settings.model


def one_survey_sentence(study: Study) -> str:
    """Say that demolitions are invisible, or nothing if each date has its own layers."""
    if all(finding.kind is not Kind.ONE_SURVEY for finding in study.blocks.findings):
        return ""
    return tr(
        "Earlier dates are derived from one recent layer. Buildings demolished since, and "
        "former streets, are invisible, so removals and renewal are undercounted."
    )


def left_out_sentence(facts: Facts) -> str:
    """Say what is in no cluster and why, or nothing if all is in one."""
    settings, (paths, area) = facts.study.settings.tree, facts.study.left_out
    if not paths:
        return ""
    reasons = {
        tr("ground that never changed"): settings.only_changed,
        tr("roads and water"): settings.leave_out_networks,
        tr(
            "what has nothing to compare at any date"
        ): not facts.study.clustering.encoded.known.all(),
    }
    amount = trn(paths, "{n} path", "{n} paths")
    return tr(
        "Left out of the clusters and of their shares: {what} ({amount}).",
        what=", ".join(reason for reason, holds in reasons.items() if holds),
        amount=f"{hectares(area)}, {amount}" if facts.has_ground else amount,
    )


def _tiles(figures: list[tuple[str, str]], width: float) -> Band:
    step = (width + 2) / len(figures)
    inner = step - 7
    tiles = [
        stack([text(value, HEADING, inner, 1), text(what, SMALL, inner)]).moved(2.5, 2)
        for value, what in figures
    ]
    ground = band_of(Box(TINT), step - 2, max(tile.height for tile in tiles) + 2)
    return beside([overlay([ground, tile]) for tile in tiles], step)


def _key_figures(facts: Facts) -> Iterator[tuple[str, str]]:
    study, amounts = facts.study, facts.amounts
    if facts.has_ground:
        yield hectares(amounts.hectares[0]), tr("studied")
        what = tr("changed class") if study.classes.known else tr("changed in value")
        yield hectares(amounts.changed[0, -1]), what
    else:
        yield number(sum(study.histories.paths)), tr("places studied")
    if amounts.added:
        yield number(amounts.added.count[0, -1]), tr("buildings added")
    else:
        yield number(len(study.dates)), tr("dates")
    yield number(len(study.clusters)), tr("kinds of history")


def _overall(facts: Facts) -> Iterator[str]:
    study, amounts = facts.study, facts.amounts
    dates, blocks = study.dates, [len(survey.blocks) for survey in study.blocks.surveys]
    if len(dates) <= _MAX_DATES_LISTED:
        listed = ", ".join(map(str, dates[:-1]))
        yield tr("The study compares {dates} and {last}.", dates=listed, last=dates[-1])
    else:
        span = {"count": len(dates), "first": dates[0], "last": dates[-1]}
        yield tr("The study compares {count} dates from {first} to {last}.", **span)
    if not facts.has_ground:
        return
    area, changed = amounts.hectares[0], amounts.changed[0]
    yield tr(
        "It covers {area}, in {blocks} at the last date.",
        area=hectares(area),
        blocks=trn(blocks[-1], "{n} block", "{n} blocks"),
    )
    for row in sea_rows(study, -1):
        name = study.nomenclature.classes[study.classes.codes[-1][row]].name
        sea = hectares(study.blocks.surveys[-1].measures["area"][row] / HECTARE)
        yield tr("One block, “{name}”, makes up {area} of it.", name=name, area=sea)
    if not changed[-1]:
        yield tr("No ground changed between these dates.")
        return
    figures = {"area": hectares(changed[-1]), "share": percent(changed[-1] / area)}
    if study.classes.known:
        yield tr("{area}, or {share} of that ground, changed class at least once.", **figures)
    else:
        yield tr("The value changed at least once on {area}, or {share} of that ground.", **figures)
    if len(dates) > 2 and study.classes.known:
        pace = changed[:-1] / np.diff(dates)
        first, last = amounts.periods[int(pace.argmax())]
        fastest = {"first": first, "last": last, "area": hectares(pace.max())}
        yield tr("Change was fastest from {first} to {last}, at {area} a year.", **fastest)
    if amounts.added and (added := amounts.added.count[0, -1]):
        yield tr(
            "Of the buildings added, {share} went into blocks that kept their class.",
            share=percent(amounts.added.held_count[0, -1] / added),
        )


def _main_transitions(facts: Facts) -> Iterator[str]:
    study = facts.study
    if not facts.has_ground or not study.classes.known:
        return
    found = count_transitions(study, (study.dates[0], study.dates[-1]))
    moved = found.hectares[:-1, :-1] * (1 - np.eye(len(found.codes) - 1))
    for cell in np.argsort(-moved, axis=None, kind="stable")[:_MAX_TRANSITIONS]:
        if moved.flat[cell] > 0:
            ends = (study.nomenclature.classes[found.codes[at]] for at in divmod(cell, len(moved)))
            before, after = (land.name for land in ends)
            area = hectares(moved.flat[cell])
            yield tr(
                "{area} went from “{before}” to “{after}”.", area=area, before=before, after=after
            )


def _main_clusters(facts: Facts) -> list[Cluster]:
    """Choose, among the clusters that mostly change, those that hold the most change."""
    study, changing = facts.study, []
    for cluster in study.clusters:
        group = profiles.weigh(study, study.clustering.histories_under(cluster.node), facts.by)
        changed = float(group.shares @ study.clustering.encoded.changed[group.histories])
        if changed >= 0.5 and group.by is facts.by:
            changing.append((changed * group.total, cluster))
    return [cluster for _, cluster in sorted(changing, key=lambda pair: -pair[0])[:_MAX_CLUSTERS]]


def _describe(facts: Facts, cluster: Cluster) -> str:
    named = {"name": cluster.name, "code": cluster.code, "size": facts.size(cluster)}
    return tr("The cluster “{name}” ({code}) holds {size}.", **named)


def _map(facts: Facts, main: list[Cluster], width: float, height: float) -> Band:
    """Map the last date: every cluster if their legend fits, or else the main ones."""
    study, last = facts.study, (len(facts.study.dates) - 1,)
    plate = facts.plate(facts.clusters_painting, last)
    if plate.arrange(width, height).is_cut:
        shown = main or sorted(study.clusters, key=lambda c: -c.hectares)[:_MAX_CLUSTERS]
        plate = facts.plate(paint_only(study, [cluster.node for cluster in shown]), last)
    return plate.band(width, height)


def _warnings(facts: Facts) -> Iterator[str]:
    study = facts.study
    if one_survey := one_survey_sentence(study):
        yield one_survey
    others = tuple(f for f in study.blocks.findings if f.kind is not Kind.ONE_SURVEY)
    rest = caveats(replace(study, blocks=replace(study.blocks, findings=others)))
    yield from (f"{line}." for line in rest[:_MAX_CAVEATS])
    if facts.has_ground and study.classes.known:
        yield tr(NOT_LAND_TAKE)
    if uses_default_model(study):
        yield tr("Classes come from default rules that have not been checked on the ground.")
    if left_out := left_out_sentence(facts):
        yield left_out
