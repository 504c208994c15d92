"""A whole study, as the dock, the map, the store and the report read it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..blocks.land_take import LandTake
from ..blocks.result import Blocks
from ..classes.dissimilarity import Dissimilarity
from ..classes.nomenclature import Nomenclature, recognise
from ..clustering.comparison import Comparison
from ..clustering.tree import Pruning, Tree, clusters_of_leaves
from ..common.arrays import Floats, Ints
from ..common.i18n import language
from ..evolution.result import Evolution, Histories
from .classification import Classes
from .cluster_names import name_node
from .clustering import Clustering, comparison_of, items_of, weights_of
from .episodes import EpisodeSet
from .reference import Reuse
from .settings import Settings, Weighting
from .typology import Typology, prune

# Naming reads all of a node's histories, and a drag meets the same nodes again and again.
_names: WeakKeyDictionary[Clustering, dict[tuple[int, str], str]] = WeakKeyDictionary()


@dataclass(frozen=True)
class Cluster:
    """One node of the pruning, as it is shown."""

    node: int
    code: str
    name: str
    colour: str
    hidden: bool
    paths: int
    hectares: float


@dataclass(frozen=True, eq=False)
class Study:
    """Every stage's result. It never changes, so a worker may read it while the dock moves on."""

    settings: Settings
    blocks: Blocks
    evolution: Evolution
    classes: Classes
    clustering: Clustering
    typology: Typology
    episode_set: EpisodeSet | None = None
    """Neighbours that change together, if the planner asked for them."""
    reuse: Reuse | None = None
    """Another study's clusters, if the planner applied them here."""
    land_take: LandTake | None = None
    """None for whole street blocks, for series, and while no class is known to be artificial."""

    @property
    def dates(self) -> tuple[int, ...]:
        return self.blocks.dates

    @property
    def is_of_lines(self) -> bool:
        """Whether its places, such as road links, have no hectares to count."""
        return not self.evolution.hectares.any()

    @property
    def histories(self) -> Histories:
        return self.clustering.histories

    @property
    def tree(self) -> Tree:
        return self.clustering.tree

    @property
    def nomenclature(self) -> Nomenclature:
        return nomenclature_of(self.classes)

    @property
    def dissimilarity(self) -> Dissimilarity:
        return self.settings.tree.dissimilarity or self.nomenclature.dissimilarity

    @property
    def comparison(self) -> Comparison:
        return comparison_of(self.settings.tree, self.nomenclature, self.dates)

    @property
    def items(self) -> Sequence[Any]:
        """The tree's items, as the comparison reads them."""
        return items_of(self.histories, self.clustering.members)

    @cached_property
    def weights(self) -> Floats:
        """What each history counts for, whether or not it is in the tree."""
        return weights_of(self.histories, self.settings.tree)

    @cached_property
    def cluster_of_history(self) -> Ints:
        """An index in `clusters`, or -1 for a history that is left out."""
        of_leaf = np.append(clusters_of_leaves(self.tree, self.typology.pruning), -1)
        return of_leaf[self.clustering.leaf_of_history]

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        """The pruning's clusters, in the tree's order and the language being written."""
        return tuple(self._cluster(node) for node in self.typology.pruning)

    @property
    def left_out(self) -> tuple[int, float]:
        """The paths and hectares that are in no cluster."""
        out = np.flatnonzero(self.clustering.leaf_of_history < 0)
        return sum(self.histories.paths[h] for h in out), float(self.histories.hectares[out].sum())

    def name(self, node: int) -> str:
        """Give the planner's name for any node, or else the one made from its content."""
        known, key = _names.setdefault(self.clustering, {}), (node, language())
        if key not in known:
            measures = self.settings.tree.measures
            known[key] = name_node(self.clustering, node, self.blocks, self.nomenclature, measures)
        return self.typology.edit(node).name or known[key]

    def share(self, node: int, by: Weighting) -> float:
        """Give a node's share of all that is in the tree."""
        totals = self.clustering.node_paths
        if by is Weighting.HECTARES and self.clustering.node_hectares[self.tree.root] > 0:
            totals = self.clustering.node_hectares
        return float(totals[node] / totals[self.tree.root])

    def pruned(self, pruning: Pruning) -> Study:
        return replace(self, typology=prune(self.clustering, self.typology, pruning))

    def _cluster(self, node: int) -> Cluster:
        return Cluster(
            node,
            self.tree.code(node),
            self.name(node),
            self.typology.colour(node),
            self.typology.edit(node).hidden,
            round(self.clustering.node_paths[node]),
            float(self.clustering.node_hectares[node]),
        )


def nomenclature_of(classes: Classes) -> Nomenclature:
    """Recognise the classes' nomenclature, in the language being written."""
    return _recognised(classes.known, language())


@lru_cache(maxsize=8)
def _recognised(codes: frozenset[str], _language: str) -> Nomenclature:
    return recognise(sorted(codes))
