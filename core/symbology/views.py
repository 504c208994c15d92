"""What each block looks like in each view, apart from how QGIS draws it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_matrix

from ..classes.codes import MISSING, code_order
from ..common.arrays import Floats, Ints
from ..common.i18n import tr
from ..common.joins import combine
from ..common.palette import LEFT_OUT, shade
from ..study.sea import sea_rows
from ..study.study import Study

_SILHOUETTE_STEPS = (0.0, 0.25, 0.5, 0.75)
_SILHOUETTE_COLOURS = ("#d55e00", "#fbe3a6", "#c6dbef", "#6baed6", "#08519c")


@dataclass(frozen=True)
class Swatch:
    """One look: blank with no colour, filled with one, striped with more."""

    label: str
    colours: tuple[str, ...]
    in_legend: bool = True


@dataclass(frozen=True, eq=False)
class Symbology:
    """A swatch for each value of one field of the block layers."""

    field: str
    swatches: tuple[Swatch, ...]
    values: tuple[NDArray[Any], ...]
    """Per survey, the values that occur."""
    swatch_of: tuple[Ints, ...]
    """Per survey, the swatch of each of those values."""


def paint_clusters(study: Study) -> Symbology:
    """Fill a block that is in one cluster, and stripe one that is in several."""
    shown = [cluster for cluster in study.clusters if not cluster.hidden]
    swatches = [Swatch(f"{c.name} ({c.code})", (c.colour,)) for c in shown]
    key = tr("Stripes: block in several clusters")
    symbology = _paint_nodes(study, [c.node for c in shown], swatches, key, grey=True)
    return _calm_sea(study, _stripe_left_out(study, symbology))


def paint_pieces(study: Study) -> Symbology:
    """Fill each same-ground piece, which is in one cluster at most and has no date."""
    clusters = study.clusters
    swatches = tuple(Swatch(f"{c.name} ({c.code})", (c.colour,)) for c in clusters)
    codes = np.array([cluster.code for cluster in clusters], object)
    return Symbology("cluster", swatches, (codes,), (np.arange(len(codes)),))


def paint_focus(study: Study, node: int) -> Symbology:
    """Show one node alone: its first branch dark, its second light, and both hatched."""
    nodes = study.tree.children(node) or (node,)
    colour = _colour_near(study, node)
    swatches = [
        Swatch(f"{study.name(branch)} ({study.tree.code(branch)})", (shade(colour, lightness),))
        for branch, lightness in zip(nodes, (0.33, 0.74))
    ]
    key = tr("Stripes: block in both")
    return _calm_sea(study, _paint_nodes(study, nodes, swatches, key, grey=False))


def paint_classes(study: Study) -> Symbology:
    """Colour each block by its class at that date."""
    codes = sorted(set().union(*study.classes.codes) - {MISSING}, key=code_order)
    classes = [study.nomenclature.classes[code] for code in codes]
    swatches = [
        Swatch(c.name if c.name == c.code else f"{c.name} ({c.code})", (c.colour,)) for c in classes
    ]
    values, numbers, count = np.array(codes, object), np.arange(len(codes)), len(study.dates)
    return Symbology("class", tuple(swatches), (values,) * count, (numbers,) * count)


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
    swatches.append(Swatch(tr("Left out"), (LEFT_OUT,), study.left_out[0] > 0))
    return paint_rows(study, swatches, steps)


def paint_rows(study: Study, swatches: Sequence[Swatch], swatch_of: Sequence[Ints]) -> Symbology:
    """Give each row of each survey its own swatch."""
    numbers = tuple(survey.blocks for survey in study.blocks.surveys)
    return Symbology("block", tuple(swatches), numbers, tuple(swatch_of))


def swatches_of_rows(study: Study, symbology: Symbology, survey: int) -> Ints:
    """Give the swatch of each block of one date, or -1 for one that is not drawn."""
    values, swatch_of = symbology.values[survey], symbology.swatch_of[survey]
    if symbology.field == "block":
        return swatch_of.copy()
    if symbology.field == "leaf_set":
        return swatch_of[np.searchsorted(values, study.clustering.set_of_block[survey])]
    of_class = dict(zip(values.tolist(), swatch_of.tolist()))
    return np.array([of_class.get(code, -1) for code in study.classes.codes[survey]], np.int64)


def stripe_sets(
    sets: csr_matrix, group_of: Ints, plain: Sequence[Swatch], codes: Sequence[str], key: str
) -> tuple[list[Swatch], Ints]:
    """Follow the groups' own swatches with a blank one and the stripes, and give each row's."""
    combinations, combination_of = combine(sets, group_of, len(plain))
    swatches, numbers = [*plain, Swatch("", (), in_legend=False)], []
    for groups in combinations:
        if len(groups) > 1:
            colours = tuple(plain[group].colours[0] for group in groups)
            swatches.append(Swatch(" + ".join(codes[g] for g in groups), colours, in_legend=False))
        numbers.append(
            len(swatches) - 1 if len(groups) > 1 else groups[0] if groups else len(plain)
        )
    swatch_of_set = np.array(numbers)[combination_of]
    if len(swatches) > len(plain) + 1:
        commonest = np.bincount(swatch_of_set)[len(plain) + 1 :].argmax()
        swatches.append(Swatch(key, swatches[len(plain) + 1 + commonest].colours[:3]))
    return swatches, swatch_of_set


def _paint_nodes(
    study: Study, nodes: Sequence[int], plain: list[Swatch], key: str, grey: bool
) -> Symbology:
    clustering, tree = study.clustering, study.tree
    group_of = np.full(len(tree.leaves), -1)
    for index, node in enumerate(nodes):
        group_of[tree.leaves_under(node)] = index
    codes = [tree.code(node) for node in nodes]
    swatches, swatch_of_set = stripe_sets(clustering.leaf_sets, group_of, plain, codes, key)
    if grey and any(len(sets) and sets[0] == 0 for sets in clustering.sets_of_survey):
        swatch_of_set[0] = len(swatches)
        swatches.append(Swatch(tr("Left out"), (LEFT_OUT,)))
    present = clustering.sets_of_survey
    return Symbology("leaf_set", tuple(swatches), present, tuple(swatch_of_set[s] for s in present))


def _stripe_left_out(study: Study, symbology: Symbology) -> Symbology:
    """Add grey to a block that is partly left out, or one changed corner would fill it all."""
    left_out = study.clustering.leaf_of_history < 0
    if not left_out.any():
        return symbology
    swatches, swatch_of = list(symbology.swatches), _by_row(study, symbology)
    coloured = np.array([s.colours not in ((), (LEFT_OUT,)) for s in swatches])
    mixed = [
        (through @ left_out) & coloured[own]
        for through, own in zip(study.histories.of_block, swatch_of)
    ]
    greyed = np.unique(np.concatenate([own[rows] for own, rows in zip(swatch_of, mixed)]))
    if not len(greyed):
        return symbology
    for own, rows in zip(swatch_of, mixed):
        own[rows] = len(swatches) + np.searchsorted(greyed, own[rows])
    looks = [(LEFT_OUT, *swatches[index].colours) for index in greyed]
    label = tr("Grey stripes: block partly left out")
    swatches += [Swatch(label, look, in_legend=look is looks[0]) for look in looks]
    return paint_rows(study, swatches, swatch_of)


def _calm_sea(study: Study, symbology: Symbology) -> Symbology:
    """Give the open sea its class's colour: a cove would stripe it, or a town share its fill."""
    seas = [sea_rows(study, survey) for survey in range(len(study.dates))]
    if not any(map(len, seas)):
        return symbology
    swatches, swatch_of = list(symbology.swatches), _by_row(study, symbology)
    for sea, own, codes in zip(seas, swatch_of, study.classes.codes):
        for row in sea:
            if swatches[own[row]].colours:
                water, own[row] = study.nomenclature.classes[codes[row]], len(swatches)
                swatches.append(Swatch(water.name, (water.colour,), in_legend=False))
    return paint_rows(study, swatches, swatch_of)


def _by_row(study: Study, symbology: Symbology) -> list[Ints]:
    return [swatches_of_rows(study, symbology, survey) for survey in range(len(study.dates))]


def _colour_near(study: Study, node: int) -> str:
    """Find a node's colour, or that of the cluster which holds its first leaf."""
    if node in study.typology.colours:
        return study.typology.colour(node)
    first = study.tree.span(node)[0]
    holders = (c for c in study.typology.pruning if first < study.tree.span(c)[1])
    return study.typology.colour(next(holders))
