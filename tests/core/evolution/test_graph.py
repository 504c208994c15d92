import networkx as nx
import pytest

from support.ground import blocks_of, figure_5, grid, histories_of, random_town
from support.layers import box
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.graph import lineage, list_edges, list_nodes
from urban_fabric.core.evolution.result import PathRule


def graph_of(blocks):
    graph = nx.DiGraph(list_edges(blocks, follow_blocks(blocks, None, SILENT).links))
    graph.add_nodes_from(list_nodes(blocks))
    return graph


def test_figure_5_has_the_papers_graph():
    graph = graph_of(figure_5())
    assert (len(graph), graph.number_of_edges()) == (9, 10)
    assert graph.nodes[2000, 0] == {"date": 2000, "block": 0, "hectares": 6}
    assert graph.edges[(2000, 0), (2010, 1)] == {"kind": "split", "shared_hectares": 4}
    assert len(list(nx.all_simple_paths(graph, (2000, 0), (2040, 0)))) == 3


@pytest.mark.parametrize("seed", range(3))
def test_all_paths_are_those_that_networkx_lists(seed):
    town, frame = random_town(seed, sites=12)
    blocks = blocks_of(*town, area=frame)
    graph = graph_of(blocks)
    first, last = ([node for node in graph if node[0] == date] for date in (2000, 2030))
    listed = sum(len(list(nx.all_simple_paths(graph, node, last))) for node in first)
    assert sum(paths for paths, _ in histories_of(blocks, PathRule.ALL_PATHS).values()) == listed


def test_a_lineage_keeps_to_the_blocks_own_ground():
    blocks = blocks_of(grid(2, 1), [box(0, 0, 200, 100)], [], grid(2, 1))
    evolution = follow_blocks(blocks, None, SILENT)
    found, links = lineage(evolution, 0, 1), evolution.links
    assert [rows.tolist() for rows in found.rows] == [[1], [0], [], [1]]
    assert evolution.paths[found.paths].tolist() == [[1, 0, -1, 1]]
    assert links.from_row[found.links].tolist() == [1, 0]
    assert links.to_row[found.links].tolist() == [0, 1]
    assert len(lineage(evolution, 1, 0).links) == 4
