"""Writing a directed graph as GraphML, an element at a time."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from html import escape

Facts = Mapping[str, object]

_TYPES = {str: "string", int: "long", float: "double"}
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def graphml_lines(
    keys: Mapping[str, Mapping[str, type]],
    nodes: Iterable[tuple[str, Facts]],
    edges: Iterable[tuple[str, str, Facts]],
) -> Iterator[str]:
    """Yield a document. `keys` gives the type of each attribute of a "node" and of an "edge"."""
    yield '<?xml version="1.0" encoding="UTF-8"?>\n'
    yield '<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n'
    for owner, types in keys.items():
        for name, kind in types.items():
            typed = f'attr.name="{name}" attr.type="{_TYPES[kind]}"'
            yield f'<key id="{name}" for="{owner}" {typed}/>\n'
    yield '<graph edgedefault="directed">\n'
    for node, facts in nodes:
        yield f'<node id="{_text(node)}">{_data(facts)}</node>\n'
    for source, target, facts in edges:
        yield f'<edge source="{_text(source)}" target="{_text(target)}">{_data(facts)}</edge>\n'
    yield "</graph>\n</graphml>\n"


def _data(facts: Facts) -> str:
    return "".join(f'<data key="{key}">{_text(value)}</data>' for key, value in facts.items())


def _text(value: object) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", str(value)))
