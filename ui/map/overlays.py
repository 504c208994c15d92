"""The layers above a study's blocks: buildings, streets, pieces of ground and land take."""

from __future__ import annotations

from collections.abc import Mapping

from qgis.core import QgsLayerTreeLayer, QgsMapLayerLegendUtils

from ...core.common.i18n import tr, tr_noop
from ...core.symbology.renderers import Symbols, make_renderer
from ...core.symbology.swatches import Symbology
from .group import DatedLayers, unfold
from .layers import open_table, reopen_layer, table_of

_TITLES = {
    "buildings": tr_noop("Buildings"),
    "streets": tr_noop("Streets"),
    "pieces": tr_noop("Ground that changed"),
    "land_patches": tr_noop("Land take"),
}
"""From the top down."""
MAX_SCALES = {"buildings": 15_000, "streets": 40_000}
"""Beyond these they cannot be read."""
_WANTED_PROPERTY = "urban_fabric/wanted"


class Overlays:
    """A layer joins the study's group when a view first needs it, and is unticked when none does.

    In between, the planner's own tick stands.
    """

    def __init__(self, layers: DatedLayers, symbols: Symbols, rewritten: bool) -> None:
        self._layers, self._symbols = layers, symbols
        self._added: set[str] = set()
        for node in self.nodes().values() if rewritten else ():
            reopen_layer(node.layer())

    def nodes(self) -> dict[str, QgsLayerTreeLayer]:
        group = self._layers.group()
        nodes = [] if group is None else group.findLayers()
        ours = (n for n in nodes if n.layer() and _WANTED_PROPERTY in n.customProperties())
        return {table_of(node.layer()): node for node in ours}

    def show(self, overlays: Mapping[str, Symbology], survey: int) -> None:
        """Draw these at one date, and no other."""
        nodes = self.nodes()
        for table in overlays.keys() - nodes.keys():
            self._add(table)
        self._added &= overlays.keys()
        for table, node in self.nodes().items():
            wanted = table in overlays
            if wanted:
                symbols = self._symbols.for_table(table)
                renderer, legend = make_renderer(overlays[table], survey, symbols)
                QgsMapLayerLegendUtils.setLegendNodeOrder(node, legend)
                node.layer().setRenderer(renderer)
                node.layer().triggerRepaint()
            if wanted != bool(int(node.customProperty(_WANTED_PROPERTY))):
                node.setCustomProperty(_WANTED_PROPERTY, int(wanted))
                node.setItemVisibilityChecked(wanted)
                node.setExpanded(wanted)
            unfold(node, node.isExpanded())

    def _add(self, table: str) -> None:
        """Put a layer in its place, unless the planner has removed it from this view."""
        group, above = self._layers.group(), list(_TITLES)[: list(_TITLES).index(table)]
        if group is None or table in self._added:
            return
        self._added.add(table)
        layer = open_table(self._layers.path, table, tr(_TITLES[table]))
        if table in MAX_SCALES:
            layer.setScaleBasedVisibility(True)
            layer.setMinimumScale(MAX_SCALES[table])
        self._layers.project.addMapLayer(layer, False)
        node = QgsLayerTreeLayer(layer)
        node.setCustomProperty(_WANTED_PROPERTY, 0)
        group.setIsMutuallyExclusive(False)
        group.insertChildNode(len(self.nodes().keys() & above), node)
