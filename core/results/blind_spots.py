"""What a study's data cannot tell, for a reader who knows neither the method nor the layers."""

from __future__ import annotations

from collections.abc import Iterator

from ..common.findings import Kind
from ..common.i18n import hectares, percent, tr, trn
from ..geometry.qgs_geometry import HECTARE
from ..inputs.choices import Role, Undated
from ..study.study import Study
from .amounts import NOT_LAND_TAKE
from .doubtful_periods import doubtful_periods, is_mapped_anew, list_periods
from .territory import Territory
from .zones import MIN_HECTARES

_NOTABLE = 0.01


def blind_spots(territory: Territory) -> Iterator[str]:
    study = territory.study
    if doubts := list(doubtful_periods(territory)):
        yield tr(
            "They cannot tell how much really changed in {periods}.",
            periods=list_periods(study, doubts),
        )
    yield from _measure(territory)
    yield from _one_survey(study)
    yield from _undated(study)
    if has_undated_streets(study):
        yield tr("The data give the streets no dates, so a map of the past may show later ones.")
    if is_mapped_anew(study) and study.classes.known:
        yield tr(
            "Each date has its own map. Where two maps were drawn differently, they show a change "
            "that never happened on the ground."
        )
    if study.classes.model and study.blocks.building_changes:
        yield tr(
            "The use of each place is worked out from its buildings, and has not been checked on "
            "the ground."
        )
    uncovered = sum(f.amount for f in study.blocks.findings if f.kind is Kind.NOT_COMMON)
    if uncovered >= max(_NOTABLE * territory.land, MIN_HECTARES) and not territory.zone:
        yield tr("{area} that only some dates cover were left out.", area=hectares(uncovered))
    if territory.zones and territory.zone:
        whole = territory.zones.outlines.areas[territory.zone - 1] / HECTARE
        if (share := territory.amounts.hectares[territory.zone] / whole) < 0.9:
            yield tr(
                "The study covers only {share} of {zone}.",
                share=percent(share),
                zone=territory.name,
            )
    yield tr("The data show what changed between their dates, not why, nor what will come next.")


def has_undated_streets(study: Study) -> bool:
    streets, last = study.blocks.streets, len(study.dates) - 1
    if streets is None or not len(streets.lines):
        return False
    roads = (c for c in study.settings.blocks.layers if c.role in (Role.NETWORK, Role.BLOCKS))
    is_same = (streets.standing(0) & streets.standing(last)).all()
    return bool(is_same and all(choice.date is None for choice in roads))


def _one_survey(study: Study) -> Iterator[str]:
    if all(finding.kind is not Kind.ONE_SURVEY for finding in study.blocks.findings):
        return
    if is_mapped_anew(study):
        yield tr(
            "A part of the data holds only what stands today, so it misses what was demolished."
        )
    else:
        yield tr(
            "The past is worked out from what stands today. What was demolished is invisible, so "
            "a rebuilt plot can look like newly taken land."
        )


def _measure(territory: Territory) -> Iterator[str]:
    study = territory.study
    if territory.take and study.blocks.land_take:
        yield tr(
            "Land take is estimated from the ground around buildings, so it misses most roads and "
            "car parks. It is not the official figure of a planning law."
        )
    elif territory.take and not is_mapped_anew(study):
        yield tr(
            "Land take counts the whole of each plot that the data show as built, gardens "
            "included. It is not the official figure of a planning law."
        )
    elif territory.take:
        yield tr(
            "Land take is estimated from maps of land use, which miss the smallest changes. It is "
            "not the official figure of a planning law."
        )
    elif study.histories.series is not None:
        yield tr("A value that was measured in another way at one date looks like a change.")
    elif study.nomenclature.key == "grain" and study.classes.known:
        yield tr(
            "The data hold no buildings. Smaller street blocks suggest that the town grew, but "
            "say neither what was built nor how much land it took."
        )
    elif study.classes.known:
        if study.classes.model:
            yield tr(NOT_LAND_TAKE)
        else:
            yield tr(
                "The study does not say which uses are built-up, so it cannot tell how much land "
                "was taken."
            )


def _undated(study: Study) -> Iterator[str]:
    settings = study.settings.blocks
    layers = {choice.name for choice in settings.layers if choice.role is Role.BUILDINGS}
    found = [f for f in study.blocks.findings if f.kind is Kind.UNDATED and f.layer in layers]
    count = sum(finding.count for finding in found)
    guessed = (Kind.DATED_BY_NEIGHBOUR, Kind.DATED_BY_RECORD)
    if count <= _NOTABLE * len(study.blocks.stock or ()):
        return
    fact = trn(
        count, "{n} building in the data has no date.", "{n} buildings in the data have no date."
    )
    if any(finding.kind in guessed for finding in study.blocks.findings):
        fact += " " + tr("Where possible a likely one was given, which may be wrong.")
    elif settings.undated is Undated.LEFT_OUT:
        fact += " " + tr("Such buildings were left out.")
    yield fact
