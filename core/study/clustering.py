"""From histories to a tree, and from the tree's leaves back to the blocks."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..blocks.result import Blocks
from ..classes.codes import MISSING, code_order
from ..classes.nomenclature import Nomenclature
from ..clustering.comparison import Comparison, Numeric, Symbolic
from ..clustering.quality import silhouette_curve, suggest_count
from ..clustering.tree import Tree, build_tree
from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress
from ..evolution.result import Evolution, Histories, PathRule
from .block_looks import BlockLooks, block_looks
from .settings import TreeSettings, Weighting

_LIGHTEST_HECTARES = 0.01
"""What a history with less ground, or none, still weighs."""


@dataclass(frozen=True, eq=False)
class EncodedSequences:
    """Histories as columns, so that any group of them is quick to sum up."""

    codes: tuple[str, ...]
    classes: Ints
    """Histories by dates: an index in `codes`, or -1 where missing."""
    steps: Flags
    """Histories by periods: whether what is compared differs from its last known value."""
    known: Flags
    """Whether a history has anything to compare."""

    @cached_property
    def changed(self) -> Flags:
        return np.asarray(self.steps.any(axis=1))

    @cached_property
    def first_change(self) -> Ints:
        """The survey at which each history first differs, or 0 if it never does."""
        return np.where(self.changed, self.steps.argmax(axis=1) + 1, 0)


def encode_histories(histories: Histories) -> EncodedSequences:
    """Code the classes as integers, and find the periods in which each history changes."""
    codes = tuple(sorted(set().union(*histories.sequences) - {MISSING}, key=code_order))
    index = {code: position for position, code in enumerate(codes)} | {MISSING: -1}
    classes = np.array([[index[code] for code in row] for row in histories.sequences], np.int64)
    values = histories.series
    if values is None:
        values = classes_as_values(classes)[:, :, None]
    known = np.any(~np.any(np.isnan(values), axis=2), axis=1)
    return EncodedSequences(codes, classes, np.any(changes_along(values), axis=2), known)


def classes_as_values(classes: Ints) -> Floats:
    """Give `EncodedSequences.classes` with NaN where missing, as a series has."""
    return np.where(classes < 0, np.nan, classes)


def changes_along(values: Floats) -> Flags:
    """Tell at which steps along the second axis a value differs from the last known one."""
    return np.nan_to_num(np.diff(carried_forward(values), axis=1)) != 0


def carried_forward(values: Floats) -> Floats:
    """Fill each gap along the second axis with the last known value."""
    dates = np.arange(values.shape[1]).reshape(1, -1, *(1,) * (values.ndim - 2))
    last_known = np.maximum.accumulate(np.where(np.isnan(values), 0, dates), axis=1)
    return np.take_along_axis(values, last_known, axis=1)


@dataclass(frozen=True, eq=False)
class Clustering:
    """The tree over the histories that count. None of this changes with the pruning."""

    histories: Histories
    encoded: EncodedSequences
    members: Ints
    """The history that each of the tree's items is. The others are left out."""
    tree: Tree
    silhouettes: dict[int, float]
    """The weighted silhouette of a cut into each number of clusters."""
    leaf_sets: csr_matrix
    """Sets by leaves: the leaves that blocks have. Set 0 is the empty one."""
    set_of_block: tuple[Ints, ...]
    """Per survey, each row's `leaf_set` in the file. Since format 2 it is the row's look."""
    looks: BlockLooks

    @property
    def suggested_count(self) -> int:
        return suggest_count(self.silhouettes, len(self.tree.leaves))

    @cached_property
    def leaf_of_history(self) -> Ints:
        """-1 for a history that is left out."""
        return leaves_of_histories(self.histories, self.members, self.tree)

    @cached_property
    def texts(self) -> list[str]:
        """Each history as `C9>C9>C3` or, where measures are compared, as `0.1;4>0.25;9`."""
        series = self.histories.series
        if series is None:
            return [">".join(sequence) for sequence in self.histories.sequences]
        return [
            ">".join(";".join(f"{v:.10g}" if v == v else MISSING for v in date) for date in history)
            for history in series.tolist()
        ]

    @cached_property
    def node_weights(self) -> Floats:
        return self.tree.totals(self.tree.weights)

    @cached_property
    def node_paths(self) -> Floats:
        return self.tree.totals(np.array(self.histories.paths, float)[self.members])

    @cached_property
    def node_hectares(self) -> Floats:
        return self.tree.totals(self.histories.hectares[self.members])

    @cached_property
    def node_unchanged(self) -> Floats:
        """The share of each node's ground that never changes, or else of its histories."""
        weights = np.maximum(self.histories.hectares[self.members], _LIGHTEST_HECTARES)
        still = self.tree.totals(weights * ~self.encoded.changed[self.members])
        return np.asarray(still / self.tree.totals(weights))

    def histories_under(self, node: int) -> Ints:
        return self.members[self.tree.items_under(node)]

    def leaves_of_block(self, survey: int, row: int) -> Ints:
        return self.leaf_sets[self.set_of_block[survey][row]].indices

    def rows_under(self, nodes: Sequence[int], survey: int) -> Ints:
        """Find the blocks of one date that a path of these nodes goes through."""
        under = np.zeros(len(self.tree.leaves), bool)
        under[np.concatenate([self.tree.leaves_under(node) for node in nodes])] = True
        return np.flatnonzero((self.leaf_sets @ under)[self.set_of_block[survey]])


def cluster_histories(
    histories: Histories,
    blocks: Blocks,
    evolution: Evolution,
    nomenclature: Nomenclature,
    settings: TreeSettings,
    progress: Progress,
) -> Clustering:
    """Leave out what the settings say, and build the tree of the rest."""
    encoded = encode_histories(histories)
    members = choose_members(encoded, nomenclature, settings)
    items = items_of(histories, members)
    comparison = comparison_of(settings, nomenclature, blocks.dates)
    weights = weights_of(histories, settings)[members]
    tree = build_tree(items, weights, comparison, settings.linkage, progress.part(0, 0.7))
    silhouettes = silhouette_curve(tree, items, comparison, progress.part(0.7, 0.9))
    leaf_of = leaves_of_histories(histories, members, tree)
    looks = block_looks(blocks, evolution, histories, encoded.classes, leaf_of)
    sets = looks.leaves, looks.of_block
    return Clustering(histories, encoded, members, tree, silhouettes, *sets, looks)


def leaves_of_histories(histories: Histories, members: Ints, tree: Tree) -> Ints:
    leaves = np.full(len(histories.sequences), -1, np.int64)
    leaves[members] = tree.leaf_of
    return leaves


def comparison_of(
    settings: TreeSettings, nomenclature: Nomenclature, dates: Sequence[int]
) -> Comparison:
    if settings.measures:
        return Numeric(settings.window)
    dissimilarity = settings.dissimilarity or nomenclature.dissimilarity
    return Symbolic(dissimilarity, settings.timing, tuple(dates))


def items_of(histories: Histories, members: Ints) -> Sequence[Any]:
    """Give what the comparison reads."""
    if histories.series is None:
        return [histories.sequences[member] for member in members.tolist()]
    return list(histories.series[members])


def weights_of(histories: Histories, settings: TreeSettings) -> Floats:
    """Weigh every history. Hectares are rounded, so that noise in geometry breaks no tie."""
    by_ground = settings.weighting is Weighting.HECTARES and settings.paths is PathRule.SAME_GROUND
    if by_ground and histories.hectares.any():
        return np.maximum(histories.hectares.round(2), _LIGHTEST_HECTARES)
    return np.array(histories.paths, float)


def choose_members(
    encoded: EncodedSequences, nomenclature: Nomenclature, settings: TreeSettings
) -> Ints:
    """List the histories that the settings do not leave out. If none changed, all are in."""
    kept = encoded.known.copy()
    if not kept.any():
        raise StudyError(
            tr("No block has anything to compare."),
            tr("Check the class or value fields, the model, or the measures that you chose."),
        )
    if settings.only_changed and encoded.changed.any():
        kept &= encoded.changed
    if settings.leave_out_networks and encoded.codes:
        # The last entry answers for -1, a missing date.
        network = np.array([*(nomenclature.classes[c].is_network for c in encoded.codes), True])
        kept &= ~network[encoded.classes].all(axis=1)
        if not kept.any():
            raise StudyError(
                tr("Nothing is left without roads and water."),
                tr("Switch off “Leave out roads and water”."),
            )
    return np.flatnonzero(kept)
