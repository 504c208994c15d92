"""The data sets that are known by name, a module each. Others are judged by their content."""

from __future__ import annotations

from typing import Any

from . import bd_topo, corine, inspire, ocs_ge, openstreetmap, overture, urban_atlas

SOURCES = tuple(
    module.SOURCE
    for module in (bd_topo, openstreetmap, inspire, overture, urban_atlas, corine, ocs_ge)
)


def known(what: str) -> tuple[Any, ...]:
    """Put one tuple of every `Source` end to end."""
    return tuple(item for source in SOURCES for item in getattr(source, what))
