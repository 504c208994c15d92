"""A whole study, as the dock, the map, the store and the report read it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any
from weakref import WeakKeyDictionary

import numpy as np

from ..blocks.land_take import LandTake
from ..blocks.result import Blocks
from ..classes.dissimilarity import Dissimilarity
from ..classes.nomenclature import Legend, Nomenclature, recognise
from ..clustering.comparison import Comparison
from ..clustering.tree import Pruning, Tree, clusters_of_leaves
from ..common.arrays import Floats, Ints
from ..common.i18n import language, tr
from ..evolution.result import Evolution, Histories
from .classification import Classes
from .cluster_names import distinct_names, main_period, names_for
from .clustering import Clustering, comparison_of, items_of, weights_of
from .episodes import EpisodeSet
from .history_flows import weights_under
from .reference import Reuse
from .report_settings import ReportSettings
from .settings import Settings, Weighting
from .suggestion import suggest_typology
from .typology import Typology, coloured, histories_of, prune

# Naming reads all of a node's histories, and a drag meets the same nodes again and again.
_names: WeakKeyDictionary[Clustering, dict[tuple, list[str]]] = WeakKeyDictionary()
_suggestions: WeakKeyDictionary[Clustering, Typology] = WeakKeyDictionary()


@dataclass(frozen=True)
class Cluster:
    """A node of the pruning, or a group of them, as it is shown."""

    node: int
    """Of a group, its lead."""
    code: str
    name: str
    colour: str
    hidden: bool
    paths: int
    hectares: float
    nodes: tuple[int, ...]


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
    report: ReportSettings = field(default_factory=ReportSettings)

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

    @property
    def has_changed(self) -> bool:
        """Whether any ground did. If none did, the tree holds all of it."""
        return bool(self.clustering.encoded.changed.any())

    @property
    def suggestion(self) -> Typology:
        """The first typology, with no colours yet."""
        if self.clustering not in _suggestions:
            found = suggest_typology(self.clustering, self.nomenclature, self.settings.tree)
            _suggestions[self.clustering] = found
        return _suggestions[self.clustering]

    @property
    def is_as_suggested(self) -> bool:
        mine, suggested = self.typology, self.suggestion
        return (mine.pruning, mine.groups) == (suggested.pruning, suggested.groups)

    @cached_property
    def cluster_of_leaf(self) -> Ints:
        """An index in `clusters`."""
        typology, leads = self.typology, {n: at for at, n in enumerate(self.typology.members)}
        of_node = np.array([leads[typology.lead(node)] for node in typology.pruning], np.int64)
        return of_node[clusters_of_leaves(self.tree, typology.pruning)]

    @cached_property
    def cluster_of_history(self) -> Ints:
        """An index in `clusters`, or -1 for a history that is left out."""
        return np.append(self.cluster_of_leaf, -1)[self.clustering.leaf_of_history]

    @property
    def clusters(self) -> tuple[Cluster, ...]:
        """The clusters, in the tree's order and the language being written."""
        return tuple(self._cluster(*each) for each in self.typology.members.items())

    @property
    def left_out(self) -> tuple[int, float]:
        """The paths and hectares that are in no cluster."""
        out = np.flatnonzero(self.clustering.leaf_of_history < 0)
        return sum(self.histories.paths[h] for h in out), float(self.histories.hectares[out].sum())

    def name(self, node: int) -> str:
        """Give the planner's name for any node or its group, or else one made from its content."""
        lead = self.typology.lead(node)
        if lead in self.typology.members:
            return self._cluster_names()[lead]
        return self.typology.edit(node).name or self._names_for((node,))[0]

    def share(self, nodes: int | Sequence[int], by: Weighting) -> float:
        """Give the share of all that is in the tree of one node, or of a cluster's nodes."""
        totals = self.clustering.node_paths
        if by is Weighting.HECTARES and self.clustering.node_hectares[self.tree.root] > 0:
            totals = self.clustering.node_hectares
        return float(np.take(totals, nodes).sum() / totals[self.tree.root])

    def main_period(self, node: int) -> str:
        """Give the years in which most of a node's change, or its group's, took place."""
        histories = self.histories_under(node)
        change = (
            weights_under(self.clustering, histories) @ self.clustering.encoded.steps[histories]
        )
        return main_period(change, self.dates) if change.any() else ""

    def histories_under(self, node: int) -> Ints:
        """Give the histories of any node, or of its group."""
        return histories_of(self.clustering, self.typology.nodes_of(node))

    def rows_under(self, node: int, survey: int) -> Ints:
        """Find the blocks of one date that a path of any node, or of its group, goes through."""
        return self.clustering.rows_under(self.typology.nodes_of(node), survey)

    def pruned(self, pruning: Pruning) -> Study:
        return self.read_as(prune(self.clustering, self.typology, pruning))

    def read_as(self, typology: Typology) -> Study:
        """Take another typology of the same tree, and give colours to the nodes that lack one."""
        return replace(self, typology=coloured(self.clustering, self.nomenclature, typology))

    def _cluster(self, lead: int, nodes: tuple[int, ...]) -> Cluster:
        return Cluster(
            lead,
            self.tree.code(lead),
            self.name(lead),
            self.typology.colour(lead),
            self.typology.edit(lead).hidden,
            round(self.clustering.node_paths[list(nodes)].sum()),
            float(self.clustering.node_hectares[list(nodes)].sum()),
            nodes,
        )

    @cached_property
    def _names_by_language(self) -> dict[str, dict[int, str]]:
        return {}

    def _cluster_names(self) -> dict[int, str]:
        if language() not in self._names_by_language:
            typology, weights = self.typology, self.clustering.node_weights
            names = {n: typology.edit(n).name for n in typology.members if typology.edit(n).name}
            if typology.others is not None:
                names.setdefault(typology.others, tr("Other changes"))
            leads = sorted(set(typology.members) - set(names), key=lambda n: (-weights[n], n))
            found = distinct_names([self._names_for(typology.members[lead]) for lead in leads])
            self._names_by_language[language()] = names | dict(zip(leads, found))
        return self._names_by_language[language()]

    def _names_for(self, nodes: tuple[int, ...]) -> list[str]:
        known, key = _names.setdefault(self.clustering, {}), (nodes, language())
        if key not in known:
            histories, measures = histories_of(self.clustering, nodes), self.settings.tree.measures
            known[key] = names_for(
                self.clustering, histories, self.blocks, self.nomenclature, measures
            )
        return known[key]


def nomenclature_of(classes: Classes) -> Nomenclature:
    """Recognise the classes' nomenclature, in the language being written."""
    return _recognised(classes.known, classes.legend, language())


@lru_cache(maxsize=8)
def _recognised(codes: frozenset[str], legend: Legend, _language: str) -> Nomenclature:
    return recognise(sorted(codes), legend)
