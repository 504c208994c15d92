"""The evolution graph as networkx knows it, and the part of it that concerns one block."""

from __future__ import annotations

from dataclasses import dataclass

import networkx as nx
import numpy as np

from ..arrays import Ints
from ..blocks.result import Blocks
from .result import HECTARE, Evolution, LinkKind
from .tables import distinct_lines, moves_along


@dataclass(frozen=True, eq=False)
class Lineage:
    """Where one block's ground came from and went."""

    paths: Ints
    """Lines of `Evolution.paths`."""
    rows: tuple[Ints, ...]
    """Per survey, the rows of the blocks on those paths."""
    links: Ints
    """Rows of `Evolution.links`."""


def evolution_graph(blocks: Blocks, evolution: Evolution) -> nx.DiGraph:
    """Build the graph. A node is `(date, block number)`, with the block's `hectares`.

    An edge has a `kind`, which is a `LinkKind`, and the `hectares` that its two blocks share.
    """
    graph, links = nx.DiGraph(), evolution.links
    nodes = [[(each.date, block) for block in each.blocks.tolist()] for each in blocks.surveys]
    for survey, keys in zip(blocks.surveys, nodes):
        areas = (survey.measures["area"] / HECTARE).tolist()
        graph.add_nodes_from((key, {"hectares": area}) for key, area in zip(keys, areas))
    columns = links.from_survey, links.from_row, links.to_survey, links.to_row, links.kinds
    graph.add_edges_from(
        (nodes[start][before], nodes[end][after], {"kind": LinkKind(kind), "hectares": hectares})
        for start, before, end, after, kind, hectares in zip(*columns, links.hectares.tolist())
    )
    return graph


def lineage(evolution: Evolution, survey: int, row: int) -> Lineage:
    """Give the same-ground paths through a block, with their blocks and links."""
    lines = np.flatnonzero(evolution.paths[:, survey] == row)
    paths, links = evolution.paths[lines], evolution.links
    taken = moves_along(paths)[1]
    near = np.flatnonzero(np.isin(links.from_row, taken[:, 1]))
    ends = [
        links.from_survey[near],
        links.from_row[near],
        links.to_survey[near],
        links.to_row[near],
    ]
    ranks = distinct_lines(np.vstack([taken, np.column_stack(ends)]))[1]
    return Lineage(
        lines,
        tuple(np.unique(rows[rows >= 0]) for rows in paths.T),
        near[np.isin(ranks[len(taken) :], ranks[: len(taken)])],
    )
