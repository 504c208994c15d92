"""Giving one study's histories the named clusters of another."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from ..classes.codes import MISSING, listed
from ..clustering.transfer import UNLIKE, assign
from ..common.arrays import Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import LANGUAGES, percent, tr, writing_in
from ..common.progress import Progress
from .cluster_names import measure_label
from .clustering import choose_members, comparison_of, items_of
from .reference import KnownCluster, Reference, Reuse
from .settings import Weighting
from .study import Study


def reference_of(study: Study, name: str) -> Reference:
    """Take a study's clusters as they are pruned and named now."""
    names: list[dict[str, str]] = [{} for _ in study.typology.members]
    for code in LANGUAGES:
        with writing_in(code):
            for own, cluster in zip(names, study.clusters):
                own[code] = cluster.name
    clusters = tuple(
        KnownCluster(each.code, own, each.colour, float(each.paths), each.hectares)
        for own, each in zip(names, study.clusters)
    )
    settings = replace(study.settings.tree, dissimilarity=study.dissimilarity, pairs=())
    groups = study.cluster_of_history[study.clustering.members]
    items, weights = np.array(study.items), np.asarray(study.tree.weights, float)
    return Reference(name, study.dates, settings, clusters, items, weights, groups)


def reuse_typology(study: Study, reference: Reference, progress: Progress) -> Reuse:
    """Compare as the other study did, and leave out what it left out, so that shares compare.

    Timing counts only between studies of the same dates.
    """
    settings = reference.settings
    _check_alike(study, reference)
    members = choose_members(study.clustering.encoded, study.nomenclature, settings)
    of_history = np.full(len(study.histories.sequences), -1, np.int64)
    of_history[members] = len(reference.clusters)
    if settings.measures:
        order = [study.settings.tree.measures.index(name) for name in settings.measures]
        known = list(reference.items)
        new = [series[:, order] for series in items_of(study.histories, members)]
    else:
        members = _in_known_classes(study, reference, members)
        known, new = reference.items.tolist(), list(items_of(study.histories, members))
    if study.dates != reference.dates:
        settings = replace(settings, timing=0.0)
    comparison = comparison_of(settings, study.nomenclature, study.dates)
    found = assign(known, reference.weights, reference.cluster_of_item, new, comparison, progress)
    of_history[members[found != UNLIKE]] = found[found != UNLIKE]
    return Reuse(reference, of_history)


def reused_amounts(study: Study, reuse: Reuse, by: Weighting) -> Floats:
    """Give the paths or hectares of each of `labels`: a row for this study, one for the other."""
    clusters, counted = reuse.reference.clusters, reuse.of_history >= 0
    if by is Weighting.HECTARES:
        own, other = study.histories.hectares, [each.hectares for each in clusters]
    else:
        own, other = np.array(study.histories.paths, float), [each.paths for each in clusters]
    here = np.bincount(reuse.of_history[counted], own[counted], len(clusters) + 1)
    return np.array([here, [*other, 0]])


def reused_shares(study: Study, reuse: Reuse, by: Weighting) -> tuple[Floats, Weighting]:
    """Give `reused_amounts` as shares, and what of: of paths, where a study has no hectares."""
    amounts = reused_amounts(study, reuse, by)
    if not amounts.any(axis=1).all():
        return reused_shares(study, reuse, Weighting.PATHS)
    return amounts / amounts.sum(axis=1, keepdims=True), by


def describe_reuse(study: Study, reuse: Reuse, by: Weighting) -> str:
    """Say how much of this study the other's clusters account for."""
    reference, (shares, by) = reuse.reference, reused_shares(study, reuse, by)
    facts = {"share": percent(1 - shares[0, -1]), "other": reference.name}
    if by is Weighting.HECTARES:
        lines = [tr("{share} of the ground here fits a cluster of “{other}”.", **facts)]
    else:
        lines = [tr("{share} of the pieces here fit a cluster of “{other}”.", **facts)]
    if (reuse.of_history < 0).any():
        lines.append(tr("The kinds of ground that it leaves out are left out here too."))
    if reference.settings.timing and study.dates != reference.dates:
        lines.append(tr("Its dates differ, so the timing of changes is not compared."))
    return " ".join(lines)


def _check_alike(study: Study, reference: Reference) -> None:
    theirs, ours = reference.settings.measures, study.settings.tree.measures
    if set(theirs) != set(ours):
        raise StudyError(
            tr(
                "“{other}” compares {theirs}, and this study {ours}.",
                other=reference.name,
                theirs=_compared(theirs),
                ours=_compared(ours),
            ),
            tr("Make both studies compare the same thing."),
        )


def _compared(measures: tuple[str, ...]) -> str:
    return ", ".join(map(measure_label, measures)) or tr("classes")


def _in_known_classes(study: Study, reference: Reference, members: Ints) -> Ints:
    """Set aside the histories with a class that the other's dissimilarity cannot measure."""
    encoded, table = study.clustering.encoded, reference.settings.dissimilarity
    lacking = table.lacking(encoded.codes) if table else []
    if len(lacking) == len(encoded.codes):
        raise StudyError(
            tr("“{other}” has none of this study’s classes.", other=reference.name),
            tr("Choose a study that uses the same classes."),
            tr("This study has {classes}.", classes=listed(lacking)),
        )
    foreign = np.isin([*encoded.codes, MISSING], lacking)
    return members[~foreign[encoded.classes[members]].any(axis=1)]
