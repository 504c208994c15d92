"""The evolution graph's nodes and edges, and the part of it that concerns one block."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..blocks.result import Blocks
from ..common.arrays import Ints
from ..common.joins import distinct_lines, moves_along
from ..common.ragged import offsets
from ..geometry.qgs_geometry import HECTARE
from .result import Evolution, LinkKind, Links

Node = tuple[int, int]
"""A date and a block number."""
Facts = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Lineage:
    """Where one block's ground came from and went."""

    paths: Ints
    """Lines of `Evolution.paths`."""
    rows: tuple[Ints, ...]
    """Per survey, the rows of the blocks on those paths."""
    links: Ints
    """Rows of `Evolution.links`."""


def list_nodes(blocks: Blocks) -> Iterator[tuple[Node, Facts]]:
    """Give each block of each date, in the order of the surveys' rows, as networkx takes it."""
    for survey in blocks.surveys:
        areas = (survey.measures["area"] / HECTARE).tolist()
        for block, area in zip(survey.blocks.tolist(), areas):
            yield (survey.date, block), {"date": survey.date, "block": block, "hectares": area}


def list_edges(blocks: Blocks, links: Links) -> Iterator[tuple[Node, Node, Facts]]:
    """Give each link as networkx takes it."""
    for start, before, end, after, kind, hectares in zip(*link_columns(blocks, links)):
        yield (start, before), (end, after), {"kind": kind, "shared_hectares": hectares}


def link_columns(blocks: Blocks, links: Links) -> list[list]:
    """Give the links in users' terms: date and block number of each end, kind, and hectares."""
    dates, numbers = np.array(blocks.dates), np.concatenate([s.blocks for s in blocks.surveys])
    starts = offsets([len(survey.blocks) for survey in blocks.surveys])
    columns = (
        dates[links.from_survey],
        numbers[starts[links.from_survey] + links.from_row],
        dates[links.to_survey],
        numbers[starts[links.to_survey] + links.to_row],
        np.array([kind.word for kind in LinkKind], object)[links.kinds],
        links.hectares,
    )
    return [column.tolist() for column in columns]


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
