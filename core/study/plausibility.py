"""Results that are more likely a wrong set-up than a true story, each with its cause and mend."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

import numpy as np

from ..common.findings import Kind
from ..common.i18n import hectares, number, percent, tr
from ..geometry.qgs_geometry import HECTARE, from_wkb
from ..inputs.choices import LayerChoice, Role
from ..inputs.plan import belongs, names_of
from .study import Study

_EMPTIED = 0.5
_NEARLY_ALL = 0.8
_SPECK = 0.02
_MIN_BUILDINGS = 10


def doubts(study: Study) -> list[str]:
    """List them, the gravest first."""
    checks = (_empties, _all_changes, _nothing_changes, _on_a_speck, _mostly_slivers)
    return [text for check in checks for text in check(study)]


def _empties(study: Study) -> Iterator[str]:
    stock = study.blocks.stock
    if not stock:
        return
    covered = [stock.areas[stock.standing(survey)].sum() for survey in range(len(study.dates))]
    peak = int(np.argmax(covered))
    low = peak + int(np.argmin(covered[peak:]))
    if covered[low] >= _EMPTIED * covered[peak] or len(stock) < _MIN_BUILDINGS:
        return
    values = {
        "before": number(stock.standing(peak).sum()),
        "first": study.dates[peak],
        "after": number(stock.standing(low).sum()),
        "last": study.dates[low],
    }
    layers = _serving(study, study.dates[low], Role.BUILDINGS)
    if ended := [choice for choice in layers if choice.end_field]:
        yield tr(
            "The town empties, from {before} buildings in {first} to {after} in {last}: “{field}” "
            "is probably no date of demolition, so run again without an end field",
            field=ended[0].end_field,
            **values,
        )
    else:
        yield tr(
            "The town empties, from {before} buildings in {first} to {after} in {last}: check the "
            "date of {layers}, and that it covers the whole place",
            layers=names_of(layers),
            **values,
        )


def _all_changes(study: Study) -> Iterator[str]:
    """Dated features may fill a whole study area. Two maps of classes seldom differ throughout."""
    steps, ground = study.clustering.encoded.steps, study.histories.hectares
    if study.settings.tree.measures or not ground.any():
        return
    for before, after, share in zip(study.dates, study.dates[1:], ground @ steps / ground.sum()):
        maps = [c for date in (before, after) for c in _serving(study, date, Role.LABELLED)]
        if maps and share > _NEARLY_ALL:
            yield tr(
                "{share} of the ground changes class from {first} to {last}: check that {fields} "
                "use the same codes, or choose another field",
                share=percent(share),
                first=before,
                last=after,
                fields=", ".join(f"{choice.name} ({choice.class_field})" for choice in maps),
            )


def _nothing_changes(study: Study) -> Iterator[str]:
    if study.clustering.encoded.changed.any():
        return
    layers = [choice for choice in study.settings.blocks.layers if choice.role is not Role.AREA]
    if fields := [choice for choice in layers if choice.start_field]:
        yield tr(
            "Nothing changes: check that “{field}” of “{layer}” is the year of construction, or "
            "choose earlier dates",
            field=fields[-1].start_field,
            layer=fields[-1].name,
        )
    elif dated := [choice for choice in layers if choice.date]:
        yield tr(
            "Nothing changes: check that {layers} show different dates, and the fields chosen",
            layers=names_of(dated),
        )
    else:
        yield tr(
            "Nothing changes, as no layer has a date: give each its year or its field of dates"
        )


def _on_a_speck(study: Study) -> Iterator[str]:
    stock = study.blocks.stock
    if not stock or len(stock) < _MIN_BUILDINGS:
        return
    whole = from_wkb(study.blocks.area).area()
    share = (np.ptp(stock.spots.real) * np.ptp(stock.spots.imag) + stock.areas.sum()) / whole
    if share < _SPECK:
        yield tr(
            "The buildings of {layers} lie on {share} of the {area} studied: choose a study area "
            "that they cover",
            layers=names_of(_serving(study, study.dates[-1], Role.BUILDINGS)),
            share=percent(share),
            area=hectares(whole / HECTARE),
        )


def _mostly_slivers(study: Study) -> Iterator[str]:
    slivers = [each for each in study.evolution.findings if each.kind is Kind.SLIVERS]
    dropped = sum(each.amount for each in slivers)
    changed = study.histories.hectares[study.clustering.encoded.changed].sum()
    if dropped > max(changed, 1):
        worst = max(slivers, key=lambda each: each.amount).date
        yield tr(
            "More ground was dropped as slivers ({slivers}) than changed ({changed}): check that "
            "{layers} lines up with the date before, or lower “Ignore shifts under”",
            slivers=hectares(dropped),
            changed=hectares(changed),
            layers=names_of(_serving(study, worst or 0, Role.LABELLED, Role.BLOCKS, Role.NETWORK)),
        )


def _serving(study: Study, date: int, *roles: Role) -> Sequence[LayerChoice]:
    layers = [c for c in study.settings.blocks.layers if c.role in roles and belongs(c, date)]
    return [choice for choice in layers if choice.date] or layers
