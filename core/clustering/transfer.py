"""Giving new histories the clusters of a known typology, by their nearest neighbours."""

from __future__ import annotations

import numpy as np
from numpy.typing import ArrayLike

from ..common.arrays import Floats, Ints
from ..common.progress import SILENT, Progress
from .comparison import Comparison
from .distances import Distances, in_blocks
from .slots import Items, as_list
from .weights import checked_weights

UNLIKE = -1
"""The cluster of a history that is unlike any known one."""

_USUAL_GAPS = 0.95
_MAX_GAPS_MEASURED = 2000


def assign(
    known_items: Items,
    known_weights: ArrayLike | None,
    known_clusters: ArrayLike,
    new_items: Items,
    comparison: Comparison,
    progress: Progress = SILENT,
) -> Ints:
    """Give each new item the cluster of its nearest known ones, which vote by weight.

    It is `UNLIKE` if it lies further from them than 95% of known histories lie from their nearest
    fellow in their own cluster, and further than half the way between the two closest clusters.
    """
    known = as_list(known_items)
    weights = checked_weights(known_weights, len(known))
    forms = comparison.forms(known + as_list(new_items))
    labels, clusters = np.unique(np.asarray(known_clusters, np.int64), return_inverse=True)
    order = np.lexsort([weights, forms.of_item[: len(known)], clusters])
    columns, clusters, weights = forms.of_item[order], clusters[order], weights[order]
    starts = np.searchsorted(clusters, np.arange(len(labels)))
    new, form_of_new = np.unique(forms.of_item[len(known) :], return_inverse=True)
    if not len(new) or not known:
        return np.full(len(form_of_new), UNLIKE, np.int64)
    distances = forms.against(columns, len(new) + min(len(known), _MAX_GAPS_MEASURED), progress)
    reach = _reach(distances, columns, clusters, progress.part(0, 0.3))

    def vote(block: slice) -> Ints:
        found = distances.rows(new[block])
        nearest = found.min(axis=1, keepdims=True)
        votes = np.add.reduceat((found == nearest) * weights, starts, axis=1)
        return np.where(nearest[:, 0] <= reach, labels[votes.argmax(axis=1)], UNLIKE)

    return np.concatenate(in_blocks(distances, len(new), vote, progress.part(0.3, 1)))[form_of_new]


def _reach(distances: Distances, columns: Ints, clusters: Ints, progress: Progress) -> float:
    """Find how far from a known history another may lie and still be like it."""
    distinct = np.unique(columns, return_index=True)[1]
    rows = distinct[:: -(-len(distinct) // _MAX_GAPS_MEASURED)]

    def measure(block: slice) -> Floats:
        found = distances.rows(columns[rows[block]]).astype(float)
        own = clusters == clusters[rows[block], None]
        kinds = own & (found > 0), ~own
        return np.array([found.min(axis=1, where=kind, initial=np.inf) for kind in kinds])

    inside, outside = np.hstack(in_blocks(distances, len(rows), measure, progress))
    gaps = inside[np.isfinite(inside)]
    usual = np.quantile(gaps, _USUAL_GAPS) if len(gaps) else 0.0
    return float(max(usual, np.nan_to_num(outside.min(), posinf=0) / 2))
