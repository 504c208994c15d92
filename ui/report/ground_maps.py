"""The maps that are drawn from pieces of ground, so that a colour covers its own ground alone."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from ...core.blocks.land_take import TAKEN, Fate
from ...core.common.arrays import Ints
from ...core.common.i18n import tr
from ...core.common.palette import ramp, shade
from ...core.results.amounts import period_label
from ...core.study.study import Study
from ...core.symbology.overlays import FATES, period_swatches
from ...core.symbology.swatches import Swatch
from ...core.symbology.views import paint_focus
from .map_layers import LayerPart, MapLayer, blocks_layer

Layers = tuple[MapLayer, ...]

_OPEN, _BUILT, _UNDATED, _WATER = "#f5f4ee", "#bfbfbf", "#dcd6c6", "#cfe3f2"
_MAX_PERIODS = 8


def ground(study: Study, survey: int, plain: str = "") -> MapLayer:
    """Show water and built-up ground at one date. `plain` names the rest, if neither is known."""
    codes, classes = study.classes.codes[survey], study.nomenclature.classes
    measures, tones = study.blocks.surveys[survey].measures, np.zeros(len(codes), np.int64)
    water = {
        c for c, land in classes.items() if land.is_network and (c[0] == "5" or c.upper() == "C11")
    }
    if study.blocks.land_take:
        tones[measures["built_up"] > 0] = 1
        tones[measures["undated"] > 0] = 2
    elif study.land_take:
        artificial = study.settings.tree.artificial or study.nomenclature.artificial
        tones[[code in artificial for code in codes]] = 1
    tones[[code in water for code in codes]] = 3
    swatches = (
        Swatch(tr("Open land") if study.land_take else plain or tr("Everything else"), (_OPEN,)),
        Swatch(tr("Built-up by {date}", date=study.dates[survey]), (_BUILT,)),
        Swatch(tr("Built at an unknown date"), (_UNDATED,)),
        Swatch(tr("Water"), (_WATER,)),
    )
    return blocks_layer(study, survey, LayerPart.GROUND, swatches, tones)


def pieces(study: Study, swatches: Sequence[Swatch], of_history: Ints) -> MapLayer:
    """Colour the pieces of ground by their histories, and leave out those at -1."""
    return MapLayer.of("pieces", LayerPart.SUBJECT, swatches, of_history[study.histories.of_path])


def when_map(study: Study, survey: int, doubtful: Collection[int] = ()) -> Layers:
    """Colour what has changed by a date, by the period in which it first did. Many are pooled."""
    dates, colours = study.dates, [each.colours[0] for each in period_swatches(study)]
    runs = np.array_split(np.arange(len(colours)), min(len(colours), _MAX_PERIODS))
    swatches = []
    for run, colour in zip(runs, ramp(colours, len(runs)) if len(colours) > 1 else colours):
        label = period_label((dates[run[0]], dates[run[-1] + 1]))
        if all(period in doubtful for period in run):
            label, colour = (
                tr("{period}, in doubt", period=label),
                shade(colour, 0.78, saturation=0.5),
            )
        swatches.append(Swatch(label, (colour,)))
    run_of = np.append(np.repeat(np.arange(len(runs)), list(map(len, runs))), -1)
    first = study.clustering.encoded.first_change
    shown = np.where(first <= survey, run_of[first - 1], -1)
    return ground(study, 0, tr("No change")), pieces(study, swatches, shown)


def land_take_map(study: Study, survey: int) -> Layers:
    """Colour the land taken by a date, by where it lay."""
    take, fates = study.land_take, [Fate.RELEASED, *TAKEN]
    if take is None:
        return (ground(study, 0),)
    swatches = [Swatch(tr(FATES[fate][0]), (FATES[fate][1],)) for fate in fates]
    swatch_of = np.array([fates.index(fate) if fate in fates else -1 for fate in Fate])
    shown = np.where(take.surveys <= survey, swatch_of[take.fates], -1)
    return ground(study, 0), MapLayer.of("land_patches", LayerPart.SUBJECT, swatches, shown)


def clusters_map(study: Study) -> Layers:
    """Colour each piece by its cluster, unless the planner hid that."""
    clusters = study.clusters
    swatches = [Swatch(cluster.name, (cluster.colour,)) for cluster in clusters]
    shown = np.array([*(-1 if c.hidden else at for at, c in enumerate(clusters)), -1])
    return ground(study, -1), pieces(study, swatches, shown[study.cluster_of_history])


def cluster_map(study: Study, node: int) -> Layers:
    """Show one cluster in its own colour."""
    swatch = Swatch(study.name(node), (study.typology.colour(node),))
    return ground(study, -1), pieces(
        study, [swatch], _numbered(study, [study.histories_under(node)])
    )


def branches_map(study: Study, node: int) -> Layers:
    """Show any node alone, in the two shades that its branches have on screen."""
    is_group = len(study.typology.nodes_of(node)) > 1
    branches = (None if is_group else study.tree.children(node)) or (node,)
    swatches = paint_focus(study, node).swatches[: len(branches)]
    if len({swatch.label for swatch in swatches}) < len(swatches):
        labels = (
            f"{s.label} ({study.main_period(b) or n})"
            for n, (s, b) in enumerate(zip(swatches, branches), 1)
        )
        swatches = tuple(replace(swatch, label=label) for swatch, label in zip(swatches, labels))
    under = study.histories_under if is_group else study.clustering.histories_under
    return ground(study, -1), pieces(study, swatches, _numbered(study, list(map(under, branches))))


def classes_map(study: Study, histories: Ints, survey: int) -> Layers:
    """Colour the ground of some histories by its class at one date."""
    encoded, classes = study.clustering.encoded, study.nomenclature.classes
    swatches = [Swatch(classes[code].name, (classes[code].colour,)) for code in encoded.codes]
    shown = np.where(_numbered(study, [histories]) < 0, -1, encoded.classes[:, survey])
    blocks = np.zeros(len(study.classes.codes[survey]), np.int64)
    rest = blocks_layer(
        study, survey, LayerPart.GROUND, [Swatch(tr("Everything else"), (_OPEN,))], blocks
    )
    return rest, pieces(study, swatches, shown)


def _numbered(study: Study, groups: Sequence[Ints]) -> Ints:
    numbers = np.full(len(study.histories.sequences), -1)
    for index, histories in enumerate(groups):
        numbers[histories] = index
    return numbers
