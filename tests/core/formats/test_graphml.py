"""GraphML as networkx reads it, whatever the text."""

import networkx as nx

from urban_fabric.core.formats.graphml import graphml_lines


def test_any_text_gives_a_document_that_parses():
    keys = {"node": {"class": str, "date": int}, "edge": {"size": float}}
    nodes = [("a", {"class": 'é <b> & "\x01\x0b', "date": 1956}), ('"b', {"class": "-", "date": 2})]
    graph = nx.parse_graphml("".join(graphml_lines(keys, nodes, [("a", '"b', {"size": 0.1})])))
    assert graph.nodes["a"] == {"class": 'é <b> & "\ufffd\ufffd', "date": 1956}
    assert (graph.is_directed(), list(graph.edges(data="size"))) == (True, [("a", '"b', 0.1)])
