"""The paintings that only print needs."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from ...core.common.arrays import Ints
from ...core.common.i18n import tr
from ...core.study.sea import sea_rows
from ...core.study.study import Study
from ...core.symbology.swatches import Swatch, Symbology, paint_rows, swatches_of_rows
from ...core.symbology.views import paint_classes, paint_clusters
from .maps import painted_rows

_BLANK = Swatch("", (), in_legend=False)


def paint_classes_of(study: Study, histories: Ints) -> Symbology:
    """Colour the blocks that some histories go through by their class, and leave the rest blank."""
    classes, swatch_of = paint_classes(study), []
    for survey, through in enumerate(study.histories.of_block):
        own = swatches_of_rows(study, classes, survey)
        shown = (through[:, histories].getnnz(axis=1) > 0) & (own >= 0)
        swatch_of.append(np.where(shown, own, len(classes.swatches)))
    return without_sea(study, paint_rows(study, [*classes.swatches, _BLANK], swatch_of))


def paint_only(study: Study, nodes: Collection[int]) -> Symbology:
    """Colour some of the clusters, and leave the others blank."""
    typology = study.typology
    edits = {n: replace(typology.edit(n), hidden=n not in nodes) for n in typology.pruning}
    return without_sea(
        study, paint_clusters(replace(study, typology=replace(typology, edits=edits)))
    )


def without_sea(study: Study, symbology: Symbology) -> Symbology:
    """Leave the open sea blank, and say so: one changed cove would colour or stripe all of it."""
    seas = [sea_rows(study, survey) for survey in range(len(study.dates))]
    if not len(seas[-1]):
        return symbology
    painted = [painted_rows(study, symbology, survey) for survey in range(len(seas))]
    if all(map(np.array_equal, painted, seas)):  # The sea is what the map is about.
        return symbology
    blank, swatch_of = len(symbology.swatches), []
    for survey, sea in enumerate(seas):
        swatch_of.append(swatches_of_rows(study, symbology, survey))
        swatch_of[-1][np.intersect1d(sea, painted[survey])] = blank
    name = study.nomenclature.classes[study.classes.codes[-1][seas[-1][0]]].name
    note = Swatch(tr("{name}: left blank", name=name), ())
    return paint_rows(study, [*symbology.swatches, note], swatch_of)
