"""Urban Fabric Evolution: a typology of how urban blocks change, as a QGIS plugin."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from qgis.gui import QgisInterface

    from .plugin import Plugin


def classFactory(iface: QgisInterface | None) -> Plugin:
    """QGIS's entry point. It imports late, so that `core.clustering` works without QGIS."""
    from .plugin import Plugin

    return Plugin(iface)
