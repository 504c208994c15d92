"""A study in the forms that other programs read: a layer of pieces, a graph, wide sequences."""

from __future__ import annotations

from collections.abc import Iterator
from io import BufferedWriter, FileIO
from pathlib import Path
from typing import Any

import networkx as nx
import numpy as np

from ..evolution.graph import evolution_graph
from ..evolution.overlay import stoppable
from ..files import replacing
from ..formats.layers import Features, write_features
from ..formats.tables import write_tables
from ..progress import Progress
from ..words import writing_in
from .study import Study
from .tables import cluster_labels, clusters_of_blocks, wide_table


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
            story = ">".join(sequence), *labels[clusters[history]]
            yield [evolution.pieces[line], *story, hectares, *sequence]

    flat = not evolution.hectares.any()
    layer = Features("pieces", study.blocks.crs, flat, fields, rows(), len(lines))
    write_features(layer, path, progress)


def write_wide(study: Study, path: str | Path, progress: Progress) -> None:
    """Write the sequences for TraMineR, with the commas and points that `read.csv` expects."""
    with writing_in("en"):
        write_tables([wide_table(study)], path, progress)


def write_graph(study: Study, path: str | Path, progress: Progress) -> None:
    """Write the evolution graph as GraphML. A node is named `<date>_<block>`."""
    writer = _StoppableWriter(progress)
    writer.add_graph_element(_described_graph(study, progress.part(0, 0.3)))
    with replacing(path) as draft, _StoppableFile(draft, progress.part(0.7, 1)) as file:
        writer.dump(file)


def _described_graph(study: Study, progress: Progress) -> nx.DiGraph:
    """Copy the graph with what each block is, in the plain types that GraphML has."""
    bare, graph = (
        stoppable(lambda: evolution_graph(study.blocks, study.evolution), progress),
        nx.DiGraph(),
    )
    surveys = list(zip(study.blocks.surveys, study.classes.codes, clusters_of_blocks(study)))
    for (survey, codes, clusters), part in progress.part(0, 0.5).parts(surveys):
        rows = zip(survey.blocks.tolist(), codes, clusters)
        for block, code, own in part.each(rows, len(codes)):
            facts = {"date": survey.date, "block": block, "class": code, "clusters": own}
            graph.add_node(f"{survey.date}_{block}", **facts, **bare.nodes[survey.date, block])
    for *ends, link in progress.part(0.5, 1).each(bare.edges(data=True), len(bare.edges)):
        names = (f"{date}_{block}" for date, block in ends)
        graph.add_edge(*names, kind=link["kind"].name.lower(), hectares=link["hectares"])
    return graph


class _StoppableWriter(nx.GraphMLWriter):
    """`nx.write_graphml` would neither hear a cancel nor let the interface breathe."""

    def __init__(self, progress: Progress) -> None:
        super().__init__(prettyprint=False)
        self._progress = progress

    def add_attributes(self, *arguments: Any) -> None:
        self._progress.check()
        super().add_attributes(*arguments)

    def add_data(self, *arguments: Any, **options: Any) -> Any:
        self._progress.check()
        return super().add_data(*arguments, **options)


class _StoppableFile(BufferedWriter):
    def __init__(self, path: Path, progress: Progress) -> None:
        super().__init__(FileIO(path, "w"))
        self._progress = progress

    def write(self, data: Any) -> int:
        self._progress.check()
        return super().write(data)
