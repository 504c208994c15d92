"""The planner's reading of the tree: a pruning, with its names and stable colours."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from ..classes.nomenclature import Nomenclature
from ..clustering.tree import Pruning, cut_into
from ..common.palette import PALE_PALETTE, PALETTE, most_distinct, most_like, shades
from .clustering import Clustering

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
    """Colours and edits outlast a pruning, so that a cluster that comes back is as it was."""

    pruning: Pruning
    colours: Mapping[int, str]
    edits: Mapping[int, Edit] = field(default_factory=dict)
    stability: Mapping[int, float] = field(default_factory=dict)
    """The mean Jaccard agreement of the nodes for which it was measured."""

    def edit(self, node: int) -> Edit:
        return self.edits.get(node, Edit())

    def colour(self, node: int) -> str:
        return self.edit(node).colour or self.colours[node]


def start_typology(
    clustering: Clustering,
    nomenclature: Nomenclature,
    pruning: Pruning,
    kept: Mapping[int, str] | None = None,
) -> Typology:
    """Give each cluster a hue of its own, as far as the palette goes, apart from colours `kept`."""
    colours = dict(kept or {})
    few = colours or len(pruning) <= len(PALETTE)
    anchors = pruning if few else cut_into(clustering.tree, len(PALETTE))
    for node in sorted(anchors, key=partial(_prominence, clustering)):
        if node not in colours:
            colours[node] = _fresh_colour(clustering, nomenclature, node, list(colours.values()))
    return prune(clustering, Typology(anchors, colours), pruning)


def prune(clustering: Clustering, typology: Typology, pruning: Pruning) -> Typology:
    """Change the pruning. A new cluster takes a shade of the one that it comes from."""
    colours = dict(typology.colours)
    result = replace(typology, pruning=pruning, colours=colours)
    taken = [result.colour(node) for node in pruning if node in colours]
    weights = clustering.node_paths
    for node in sorted(set(pruning) - set(colours), key=lambda node: (-weights[node], node)):
        relative = _coloured_relative(clustering, typology, node)
        colour, pale = typology.colour(relative), _is_pale(clustering, node)
        if colour in taken or pale != _is_pale(clustering, relative):
            colour = most_distinct(shades(colour, pale), taken[-_RIVALS:])
        colours[node] = colour
        taken.append(colour)
    return result


def edit_cluster(clustering: Clustering, typology: Typology, node: int, edit: Edit) -> Typology:
    """Rename, recolour or hide a node. Its branches will be shades of a new colour."""
    colours = typology.colours
    if edit.colour != typology.edit(node).colour:
        start, stop = clustering.tree.span(node)
        keep = {node, *typology.pruning, *typology.edits}
        colours = {
            other: colour
            for other, colour in colours.items()
            if other in keep or other > node or not start <= clustering.tree.span(other)[0] < stop
        }
    edits = {other: e for other, e in {**typology.edits, node: edit}.items() if e != Edit()}
    return replace(typology, colours=colours, edits=edits)


def _prominence(clustering: Clustering, node: int) -> tuple[bool, float]:
    """Order clusters so that the most ground that changed takes the strongest colour."""
    return clustering.node_unchanged[node] >= 0.5, -clustering.node_hectares[node]


def _is_pale(clustering: Clustering, node: int) -> bool:
    return bool(clustering.node_unchanged[node] >= PALE_FROM - 1e-9)


def _fresh_colour(
    clustering: Clustering, nomenclature: Nomenclature, node: int, taken: list[str]
) -> str:
    pale = _is_pale(clustering, node)
    palette = PALE_PALETTE if pale else PALETTE
    free = [colour for colour in palette if colour not in taken]
    if not free:
        return most_distinct([s for c in palette for s in shades(c, pale)], taken[-_RIVALS:])
    items = clustering.tree.items_under(node)
    heaviest = clustering.members[items[clustering.tree.weights[items].argmax()]]
    land = nomenclature.classes.get(clustering.histories.sequences[heaviest][-1])
    return most_like(land.colour, free) if pale and land else free[0]


def _coloured_relative(clustering: Clustering, typology: Typology, node: int) -> int:
    """Find the cluster that a node was split from, or the main one that it was merged from."""
    tree = clustering.tree
    start, stop = tree.span(node)
    overlapping = (
        other
        for other in typology.pruning
        if tree.span(other)[0] < stop and start < tree.span(other)[1]
    )
    return max(overlapping, key=lambda other: clustering.node_paths[other])
