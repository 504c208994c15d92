"""What is drawn above the blocks: pieces of ground, land take, streets and buildings."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..blocks.land_take import Fate
from ..classes.building_kinds import KIND_LABELS
from ..common.i18n import tr, tr_noop
from ..common.palette import UNDATED, ramp
from ..study import block_looks
from ..study.study import Study
from .stripes import backdrop_swatches
from .swatches import Swatch, Symbology

FATES = {
    Fate.INFILL: (tr_noop("Taken inside the town"), "#5d3a9b"),
    Fate.EXTENSION: (tr_noop("Taken at its edge"), "#f28e1c"),
    Fate.OUTLYING: (tr_noop("Taken away from it"), "#a50f15"),
    Fate.RELEASED: (tr_noop("No longer built-up"), "#1b7837"),
    Fate.BUILT_BEFORE: (tr_noop("Built-up by {date}"), "#8f8f8f"),
    Fate.UNDATED: (tr_noop("Built at an unknown date"), UNDATED),
    Fate.OPEN_INSIDE: (tr_noop("Still open inside the town"), "#f5f08a"),
}
"""The name and the colour of each."""
_PERIODS = ("#fbd24b", "#f28e1c", "#d1403f", "#86216b", "#2d1160")
"""From the earliest to the latest, ever darker, so that they read in any sight."""
_KINDS = ("#1f1f1f", "#b3001b", "#2f2fa8", "#8a8a8a")
_BUILDING, _STREET = "#2b2b2b", "#ffffff"


def default_overlays(study: Study) -> dict[str, Symbology]:
    """Give the styles that the study's file holds for its layers other than the blocks."""
    last = len(study.dates) - 1
    overlays = {"pieces": pieces_by_cluster(study), **surroundings(study, last, by_kind=True)}
    return overlays | ({"land_patches": patches_by_fate(study)} if study.land_take else {})


def surroundings(study: Study, survey: int, by_kind: bool = False) -> dict[str, Symbology]:
    """Paint the streets and the buildings of one date, those that the study has."""
    date, count, found = study.dates[survey], len(study.dates), {}
    field = f"CASE WHEN first_date <= {date:d} AND last_date >= {date:d} THEN {{}} END"
    if study.blocks.streets and len(study.blocks.streets.lines):
        swatches = [Swatch(tr("Streets"), (_STREET,), in_legend=False)]
        found["streets"] = _at_every_date(field.format(1), swatches, [1], [0], count)
    if study.blocks.stock:
        words = [kind.word for kind in KIND_LABELS]
        swatches = [Swatch(tr(name), (c,)) for name, c in zip(KIND_LABELS.values(), _KINDS)]
        swatches = swatches if by_kind else [Swatch(tr("Buildings"), (_BUILDING,), in_legend=False)]
        numbers = [index % len(swatches) for index in range(len(words))]
        found["buildings"] = _at_every_date(field.format("kind"), swatches, words, numbers, count)
    return found


def pieces_by_cluster(study: Study) -> Symbology:
    """Fill each same-ground piece by its cluster or, if it has none, by its class."""
    clusters, clustering, backdrops = study.clusters, study.clustering, backdrop_swatches(study)
    out = np.flatnonzero(clustering.leaf_of_history < 0)
    classes = clustering.encoded.classes[out]
    backdrop = np.where(classes[:, -1] < 0, classes.max(axis=1), classes[:, -1])
    if study.blocks.land_take:
        backdrop[classes[:, 0] < 0] = block_looks.UNDATED
    used, number = np.unique(backdrop, return_inverse=True)
    swatches = [Swatch(c.name, (c.colour,)) for c in clusters] + [
        backdrops[b] for b in used.tolist()
    ]
    values = [*(c.code for c in clusters), *(clustering.texts[at] for at in out.tolist())]
    numbers = [*range(len(clusters)), *(len(clusters) + number).tolist()]
    return _at_every_date(
        "coalesce(cluster, sequence)", swatches, values, numbers, len(study.dates)
    )


def period_swatches(study: Study) -> list[Swatch]:
    """Give the name and the colour of each period."""
    periods = list(zip(study.dates, study.dates[1:]))
    colours = ramp(_PERIODS, len(periods))
    return [Swatch(f"{start}–{end}", (colour,)) for (start, end), colour in zip(periods, colours)]


def pieces_by_period(study: Study) -> Symbology:
    """Fill, at each date, the pieces that have changed by then."""
    texts = np.array(study.clustering.texts, object)
    period = study.clustering.encoded.first_change - 1
    so_far = [(period >= 0) & (period < survey) for survey in range(len(study.dates))]
    values, periods = (tuple(column[own] for own in so_far) for column in (texts, period))
    return Symbology("sequence", tuple(period_swatches(study)), values, periods)


def patches_by_fate(study: Study) -> Symbology:
    """Fill, at each date, the patches of land take that are known by then."""
    take = study.land_take
    pairs = sorted(set(zip(take.surveys.tolist(), take.fates.tolist()))) if take else []
    fates = [fate for fate in FATES if any(own == fate for _, own in pairs)]
    swatches = tuple(Swatch(tr(FATES[f][0], date=study.dates[0]), (FATES[f][1],)) for f in fates)
    values = np.array([f"{Fate(fate).word} {study.dates[at]}" for at, fate in pairs], object)
    numbers = np.array([fates.index(fate) for _, fate in pairs], np.int64)
    known = [
        np.array([at <= survey for at, _ in pairs], bool) for survey in range(len(study.dates))
    ]
    return Symbology(
        "kind || ' ' || date",
        swatches,
        tuple(values[k] for k in known),
        tuple(numbers[k] for k in known),
    )


def _at_every_date(
    field: str, swatches: Sequence[Swatch], values: Sequence, numbers: Sequence[int], count: int
) -> Symbology:
    held, swatch_of = np.array(values, object), np.array(numbers, np.int64)
    return Symbology(field, tuple(swatches), (held,) * count, (swatch_of,) * count)
