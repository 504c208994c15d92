"""A study in the forms that other programs read: a layer of pieces, a graph, wide sequences."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from ..common.errors import StudyError
from ..common.files import replacing
from ..common.i18n import tr, writing_in
from ..common.progress import Progress
from ..evolution.graph import Facts, Node, list_edges, list_nodes
from ..formats.graphml import graphml_lines
from ..formats.layers import Features, multi_kind, replacing_layer, write_features
from ..formats.tables import write_tables
from ..study.study import Study
from .tables import cluster_labels, clusters_of_blocks, wide_table

if TYPE_CHECKING:
    import networkx as nx

_KEYS: dict[str, dict[str, type]] = {
    "node": {"date": int, "block": int, "hectares": float, "class": str, "clusters": str},
    "edge": {"kind": str, "shared_hectares": float},
}


def write_pieces(study: Study, path: str | Path, progress: Progress) -> None:
    """Write each same-ground path that has ground, with its classes and its cluster."""
    evolution, histories = study.evolution, study.histories
    lines = np.flatnonzero([bool(piece) for piece in evolution.pieces])
    labels, clusters = cluster_labels(study), study.cluster_of_history.tolist()
    fields = {"sequence": str, "cluster": str, "name": str, "hectares": float}
    fields |= {f"class_{date}": str for date in study.dates}

    def rows() -> Iterator[list]:
        for line, history in zip(lines.tolist(), histories.of_path[lines].tolist()):
            sequence, hectares = histories.sequences[history], float(evolution.hectares[line])
            story = study.clustering.texts[history], *labels[clusters[history]]
            yield [evolution.pieces[line], *story, hectares, *sequence]

    kind = multi_kind(study.is_of_lines)
    layer = Features("pieces", study.blocks.crs, kind, fields, rows(), len(lines))
    with replacing_layer(path, layer.name) as draft:
        write_features(layer, draft, progress)


def write_wide(study: Study, path: str | Path, progress: Progress) -> None:
    """Write the sequences for TraMineR, with the commas and points that `read.csv` expects."""
    if not study.classes.known:
        raise StudyError(
            tr("This study has numbers but no classes, which TraMineR needs."),
            tr("Export its tables instead."),
        )
    with writing_in("en"):
        write_tables([wide_table(study)], path, progress)


def evolution_graph(study: Study) -> nx.DiGraph:
    """Build the graph of a study's blocks and links. A node is `(date, block number)`."""
    import networkx as nx

    graph = nx.DiGraph()
    graph.add_nodes_from(_nodes(study))
    graph.add_edges_from(_edges(study))
    return graph


def write_graph(study: Study, path: str | Path, progress: Progress) -> None:
    """Write the evolution graph as GraphML. A node is named `<date>_<block>`."""
    name, count = "{}_{}".format, sum(map(len, study.classes.codes))
    nodes = progress.part(0, 0.7).each(_nodes(study), count)
    edges = progress.part(0.7, 1).each(_edges(study), len(study.evolution.links.kinds))
    lines = graphml_lines(
        _KEYS,
        ((name(*node), facts) for node, facts in nodes),
        ((name(*start), name(*end), facts) for start, end, facts in edges),
    )
    with replacing(path) as draft, draft.open("w", encoding="utf-8") as file:
        file.writelines(lines)


def _nodes(study: Study) -> Iterator[tuple[Node, Facts]]:
    labels = zip(chain(*study.classes.codes), chain(*clusters_of_blocks(study)))
    for (node, facts), (code, clusters) in zip(list_nodes(study.blocks), labels):
        yield node, facts | {"class": code, "clusters": clusters}


def _edges(study: Study) -> Iterator[tuple[Node, Node, Facts]]:
    return list_edges(study.blocks, study.evolution.links)
