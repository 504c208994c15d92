"""What each block looks like in each view of the map."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..classes.codes import MISSING, code_order
from ..common.arrays import Floats
from ..common.i18n import tr
from ..common.palette import LEFT_OUT, UNDATED, shade
from ..study.sea import sea_rows
from ..study.study import Study
from ..study.wording import has_undated_ground, left_out_name, no_class_name
from .overlays import patches_by_fate, pieces_by_period
from .stripes import paint_backdrop, paint_groups
from .swatches import Swatch, Symbology, paint_rows, swatches_of_rows

_SILHOUETTE_STEPS = (0.0, 0.25, 0.5, 0.75)
_SILHOUETTE_COLOURS = ("#d55e00", "#fbe3a6", "#c6dbef", "#6baed6", "#08519c")


def paint_clusters(study: Study) -> Symbology:
    """Colour each block by its clusters. Ground that is in none is pale, by its class."""
    clusters = study.clusters
    shown = np.array([not cluster.hidden for cluster in clusters])
    swatches = [Swatch(c.name, (c.colour,)) for c in clusters if not c.hidden]
    group_of = np.where(shown, np.cumsum(shown) - 1, -1)[study.cluster_of_leaf]
    key = tr("Stripes: a block with several histories")
    return _calm_sea(study, paint_groups(study, group_of, swatches, key, with_backdrop=True))


def paint_focus(study: Study, node: int) -> Symbology:
    """Show one node alone: its first branch dark, its second light, and both hatched."""
    group, colour = study.typology.nodes_of(node), _colour_near(study, node)
    halves = study.tree.children(node) if len(group) == 1 else ()
    group_of = np.full(len(study.tree.leaves), -1)
    for index, branch in enumerate(halves or group):
        group_of[study.tree.leaves_under(branch)] = index if halves else 0
    swatches = [
        Swatch(study.name(branch), (shade(colour, lightness),))
        for branch, lightness in zip(halves or (node,), (0.33, 0.74))
    ]
    key = tr("Stripes: block in both")
    return _calm_sea(study, paint_groups(study, group_of, swatches, key, with_backdrop=False))


def paint_when(study: Study) -> Symbology:
    """Colour the ground that has changed so far by the period in which it first did."""
    return replace(paint_backdrop(study), overlays={"pieces": pieces_by_period(study)})


def paint_land_take(study: Study) -> Symbology:
    """Show the land taken so far as infill, extension and outlying."""
    return replace(paint_backdrop(study), overlays={"land_patches": patches_by_fate(study)})


def paint_classes(study: Study) -> Symbology:
    """Colour each block by its class at that date."""
    codes = sorted(set().union(*study.classes.codes) - {MISSING}, key=code_order)
    classes = [study.nomenclature.classes[code] for code in codes]
    swatches = [Swatch(land.name, (land.colour,)) for land in classes]
    if has_undated_ground(study):
        codes.append(MISSING)
        swatches.append(Swatch(no_class_name(study), (UNDATED,)))
    values, numbers, count = np.array(codes, object), np.arange(len(codes)), len(study.dates)
    field = f"coalesce(class, '{MISSING}')" if MISSING in codes else "class"
    return Symbology(field, tuple(swatches), (values,) * count, (numbers,) * count)


def paint_silhouettes(study: Study, silhouettes: Floats) -> Symbology:
    """Shade each block by the weighted mean silhouette of the paths through it."""
    labels = (
        tr("Closer to another cluster"),
        tr("Borderline"),
        tr("Fairly typical of its cluster"),
        tr("Typical of its cluster"),
        tr("Very typical of its cluster"),
    )
    swatches = [Swatch(label, (colour,)) for label, colour in zip(labels, _SILHOUETTE_COLOURS)]
    members, weights = study.clustering.members, study.tree.weights
    steps = []
    for table in study.histories.of_block:
        through = table[:, members]
        weight = through @ weights
        mean = through @ (weights * silhouettes) / np.where(weight > 0, weight, 1)
        steps.append(np.where(weight > 0, np.digitize(mean, _SILHOUETTE_STEPS), len(labels)))
    swatches.append(Swatch(left_out_name(study), (LEFT_OUT,), study.left_out[0] > 0))
    return paint_rows(study, swatches, steps)


def _calm_sea(study: Study, symbology: Symbology) -> Symbology:
    """Give the open sea its class's colour, where it is in the tree: a town may share its fill."""
    seas = [sea_rows(study, survey) for survey in range(len(study.dates))]
    looks = study.clustering.looks
    if all((looks.left_out[own[sea]] > 0.5).all() for sea, own in zip(seas, looks.of_block)):
        return symbology
    swatches = list(symbology.swatches)
    swatch_of = [swatches_of_rows(study, symbology, survey) for survey in range(len(seas))]
    for sea, own, codes in zip(seas, swatch_of, study.classes.codes):
        for row in sea:
            if swatches[own[row]].colours:
                water, own[row] = study.nomenclature.classes[codes[row]], len(swatches)
                swatches.append(Swatch(water.name, (water.colour,), in_legend=False))
    return replace(paint_rows(study, swatches, swatch_of), overlays=symbology.overlays)


def _colour_near(study: Study, node: int) -> str:
    """Find a node's colour, or that of the cluster which holds its first leaf."""
    if study.typology.lead(node) in study.typology.colours:
        return study.typology.colour(node)
    first = study.tree.span(node)[0]
    holders = (c for c in study.typology.pruning if first < study.tree.span(c)[1])
    return study.typology.colour(next(holders))
