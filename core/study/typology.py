"""The planner's reading of the tree: a pruning, with its groups, names and stable colours."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from ..classes.nomenclature import Nomenclature
from ..clustering.tree import Pruning, cut_into
from ..common.arrays import Ints
from ..common.palette import LEFT_OUT, OTHER_CHANGES, PALETTE, distinct_shade
from .clustering import Clustering
from .history_flows import flows_of, weights_under

PALE_FROM = 0.9
"""A cluster with this share of unchanged ground is pale, so that change stands out."""
_RIVALS = 60


@dataclass(frozen=True)
class Edit:
    """What the planner changed about a node. Empty text leaves the automatic one."""

    name: str = ""
    colour: str = ""
    hidden: bool = False


@dataclass(frozen=True)
class Typology:
    """A cluster is one node of the pruning, or several that follow a lead.

    Colours and edits outlast a pruning, so that a cluster that comes back is as it was.
    """

    pruning: Pruning
    colours: Mapping[int, str] = field(default_factory=dict)
    edits: Mapping[int, Edit] = field(default_factory=dict)
    stability: Mapping[int, float] = field(default_factory=dict)
    """The mean Jaccard agreement of the nodes for which it was measured."""
    groups: Mapping[int, int] = field(default_factory=dict)
    """The lead of each node that is grouped under another's name and colour."""
    others: int | None = None
    """The lead of "Other changes"."""

    @cached_property
    def members(self) -> dict[int, tuple[int, ...]]:
        """The nodes of each cluster, by its lead, in the tree's order with the others last."""
        found: dict[int, list[int]] = {n: [] for n in self.pruning if n not in self.groups}
        for node in self.pruning:
            found[self.lead(node)].append(node)
        return {lead: tuple(found[lead]) for lead in sorted(found, key=lambda n: n == self.others)}

    def lead(self, node: int) -> int:
        return self.groups.get(node, node)

    def nodes_of(self, node: int) -> tuple[int, ...]:
        """Give the nodes of a node's cluster or, if it is none, itself."""
        return self.members.get(self.lead(node), (node,))

    def edit(self, node: int) -> Edit:
        return self.edits.get(self.lead(node), Edit())

    def colour(self, node: int) -> str:
        automatic = (
            OTHER_CHANGES if self.lead(node) == self.others else self.colours[self.lead(node)]
        )
        return self.edit(node).colour or automatic


def histories_of(clustering: Clustering, nodes: Iterable[int]) -> Ints:
    return np.concatenate([clustering.histories_under(node) for node in nodes])


def coloured(clustering: Clustering, nomenclature: Nomenclature, typology: Typology) -> Typology:
    """Give each node that lacks one its main flow's colour or, if that is near another, a shade."""
    colours, weights = dict(typology.colours), clustering.node_weights
    result = replace(typology, colours=colours)
    taken = [
        result.colour(lead)
        for lead in typology.members
        if lead in colours or lead == typology.others
    ]
    for lead in sorted(set(typology.members) - set(colours), key=lambda n: (-weights[n], n)):
        is_pale = bool(clustering.node_unchanged[lead] >= PALE_FROM - 1e-9)
        colour = _own_colour(clustering, nomenclature, typology.members[lead], is_pale)
        free = [each for each in PALETTE if each not in taken]
        colour = colour or (free or [PALETTE[len(taken) % len(PALETTE)]])[0]
        colour = distinct_shade(colour, is_pale, taken[-_RIVALS:])
        colours[lead] = colour
        taken += [] if lead == typology.others else [colour]
    return result


def prune(clustering: Clustering, typology: Typology, pruning: Pruning) -> Typology:
    """Change the pruning. A straight cut ends all groups; any other keeps what is left of them."""
    if pruning == typology.pruning and not typology.groups and typology.others is None:
        return typology
    result = replace(typology, pruning=pruning, groups={}, others=None)
    if pruning == cut_into(clustering.tree, len(pruning)):
        return result
    for lead, nodes in typology.members.items():
        if left := [node for node in nodes if node in pruning]:
            result = grouped(clustering, result, left, lead == typology.others, lead)
    return result


def grouped(
    clustering: Clustering,
    typology: Typology,
    nodes: Iterable[int],
    as_others: bool = False,
    lead: int | None = None,
) -> Typology:
    """Make one cluster of the clusters of some nodes, led by `lead` or else by the heaviest."""
    members = {member for node in nodes for member in typology.nodes_of(node)}
    if lead is None or lead not in members:
        lead = max(members, key=lambda node: (clustering.node_weights[node], -node))
    groups = {n: own for n, own in typology.groups.items() if n not in members}
    others = lead if as_others else None if typology.others in members - {lead} else typology.others
    return replace(typology, groups=groups | dict.fromkeys(members - {lead}, lead), others=others)


def ungrouped(typology: Typology, node: int) -> Typology:
    """Make a cluster of each node of a group."""
    lead = typology.lead(node)
    groups = {other: own for other, own in typology.groups.items() if own != lead}
    return replace(
        typology, groups=groups, others=None if typology.others == lead else typology.others
    )


def edit_cluster(typology: Typology, node: int, edit: Edit) -> Typology:
    """Rename, recolour or hide a node, or its group."""
    edits = {**typology.edits, typology.lead(node): edit}
    return replace(typology, edits={other: own for other, own in edits.items() if own != Edit()})


def _own_colour(
    clustering: Clustering, nomenclature: Nomenclature, nodes: Iterable[int], is_pale: bool
) -> str:
    """Give the colour, if any, of the main flow that is as pale or as strong as the cluster."""
    if clustering.histories.series is not None:
        return LEFT_OUT if is_pale else ""
    flows, histories = flows_of(clustering, nomenclature), histories_of(clustering, nodes)
    shares = flows.shares(histories, weights_under(clustering, histories))
    return flows.flows[int((shares * (flows.unchanged == is_pale)).argmax())].colour
