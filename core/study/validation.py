"""How far to trust a study's clusters: measuring it, keeping it and telling it."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from ..clustering.quality import Assessment, assess
from ..clustering.stability import SOLID, stability
from ..common.i18n import number, tr
from ..common.progress import Progress
from .history_flows import weights_under
from .study import Study


def assess_study(study: Study, progress: Progress) -> Assessment:
    """Find the silhouettes and prototypes of the present clusters."""
    return assess(study.tree, study.typology.pruning, study.items, study.comparison, progress)


def typical_history(study: Study, node: int, assessment: Assessment | None = None) -> int | None:
    """Give the history that most of a node's ground had or, of measures, its medoid once known."""
    if not study.settings.tree.measures:
        histories = study.histories_under(node)
        return int(histories[weights_under(study.clustering, histories).argmax()])
    if assessment is None or node not in study.typology.pruning:
        return None
    return int(study.clustering.members[assessment.prototypes[study.typology.pruning.index(node)]])


def mean_silhouette(study: Study, assessment: Assessment, node: int) -> float:
    """Give the weighted mean over a node's histories."""
    items = np.concatenate([study.tree.items_under(n) for n in study.typology.nodes_of(node)])
    return float(np.average(assessment.silhouettes[items], weights=study.tree.weights[items]))


def measure_stability(study: Study, progress: Progress) -> dict[int, float]:
    """Give the mean Jaccard agreement of each present cluster, by its node."""
    pruning, linkage = study.typology.pruning, study.settings.tree.linkage
    found = stability(study.tree, pruning, study.items, study.comparison, linkage, progress)
    return dict(zip(pruning, found.tolist()))


def with_stability(study: Study, found: Mapping[int, float]) -> Study:
    """Add measured agreements to those that the study holds."""
    known = {**study.typology.stability, **found}
    return replace(study, typology=replace(study.typology, stability=known))


def stability_word(study: Study, node: int) -> str:
    """Say whether a node is solid or fragile, or nothing if that was not measured."""
    agreement = study.typology.stability.get(node)
    return "" if agreement is None else tr("reliable") if agreement >= SOLID else tr("uncertain")


def stability_figure(study: Study, node: int) -> str:
    """Write a measured stability, so that rounding never makes a fragile one read as solid."""
    value = study.typology.stability[node]
    return number(value if value >= SOLID else min(value, SOLID - 0.01), 2)


def describe_validation(study: Study, assessment: Assessment) -> str:
    """Write a line for each cluster, whose stability must be known, and one for the tree."""
    lines = [
        tr(
            "{cluster}: {word}, with a stability of {stability} and a silhouette of {silhouette}",
            cluster=f"{cluster.code} {cluster.name}",
            word=stability_word(study, cluster.node),
            stability=stability_figure(study, cluster.node),
            silhouette=number(mean_silhouette(study, assessment, cluster.node), 2),
        )
        for cluster in study.clusters
    ]
    if not math.isnan(assessment.cophenetic):
        lines.append(f"{tr('Cophenetic correlation')} {number(assessment.cophenetic, 2)}")
    return "\n".join(lines)
