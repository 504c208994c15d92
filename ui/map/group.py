"""A study's group in the Layers panel: a layer for each date, of which one shows at a time."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsLayerTreeGroup,
    QgsLayerTreeLayer,
    QgsLayerTreeNode,
    QgsProject,
    QgsVectorLayer,
)

from ...core.common.layer_properties import STUDY_PROPERTY
from ...core.store.schema import layer_name
from .additions import reopen_further_layers
from .layers import is_newcomer, open_layer, reopen_layer, studies_in, table_of


class DatedLayers:
    """Holds ids and looks layers up each time, since the user may remove any at any moment."""

    def __init__(
        self, project: QgsProject, path: Path, dates: tuple[int, ...], rewritten: bool
    ) -> None:
        self.project, self.path, self.dates = project, path, dates
        self.ids = [""] * len(dates)
        self.pending = set(range(len(dates)))
        """The dates not yet made ready. Opening a layer takes a while, so they come one by one."""
        self._rewritten = rewritten
        self._gather()
        if rewritten:
            reopen_further_layers(project, path)

    def make_ready(self, survey: int) -> QgsVectorLayer:
        """Put a date in the group, reading the file as it now is. A removed layer comes back."""
        layer, node = self.layer(survey), self.node(survey)
        group = self.group()
        group = self._new_group() if group is None else group
        if layer and self._rewritten:
            reopen_layer(layer)
        if node is None or (self._rewritten and node.parent() is not group):
            self._insert(survey, group)
        self.pending.discard(survey)
        return self.layer(survey)

    def layer(self, survey: int) -> QgsVectorLayer | None:
        return self.project.mapLayer(self.ids[survey])

    def node(self, survey: int) -> QgsLayerTreeLayer | None:
        return self.project.layerTreeRoot().findLayer(self.ids[survey])

    def nodes(self) -> dict[int, QgsLayerTreeLayer]:
        found = {survey: self.node(survey) for survey in range(len(self.dates))}
        return {survey: node for survey, node in found.items() if node is not None}

    def group(self) -> QgsLayerTreeGroup | None:
        parents = (node.parent() for node in self.nodes().values())
        return next((group for group in parents if group.customProperty(STUDY_PROPERTY)), None)

    def show(self, survey: int, all_checked: bool) -> None:
        """Show one date. The temporal controller needs all checked, and picks for itself."""
        if (group := self.group()) is not None:
            group.setIsMutuallyExclusive(False)  # Other layers show with the date's.
        for other, node in self.nodes().items():
            node.setItemVisibilityChecked(all_checked or other == survey)
            node.setExpanded(other == survey)

    def _gather(self) -> None:
        """Find the study's layers in the project, and drop those of dates that it has lost."""
        surveys = {layer_name(date): survey for survey, date in enumerate(self.dates)}
        spare = []
        for layer in sorted(studies_in(self.project).get(self.path, []), key=is_newcomer):
            survey = surveys.get(table_of(layer))
            if survey is None or (self.ids[survey] and is_newcomer(layer)):
                spare.append(layer.id())
            else:
                self.ids[survey] = self.ids[survey] or layer.id()
        self.project.removeMapLayers(spare)

    def _new_group(self) -> QgsLayerTreeGroup:
        """Make the group, or take the one that the study's earlier dates have left empty."""
        root = self.project.layerTreeRoot()
        group = root.findGroup(self.path.stem)
        layers = (node.layer() for node in group.findLayers()) if group is not None else ()
        is_taken = any(layer and not layer.source().startswith(str(self.path)) for layer in layers)
        if group is None or is_taken or not group.customProperty(STUDY_PROPERTY):
            group = root.insertGroup(0, self.path.stem)
        group.setCustomProperty(STUDY_PROPERTY, True)
        return group

    def _insert(self, survey: int, group: QgsLayerTreeGroup) -> None:
        """Put a date in its place: the earliest at the bottom."""
        layer, loose = self.layer(survey), self.node(survey)
        if layer is None:
            layer = open_layer(self.path, self.dates[survey])
            self.project.addMapLayer(layer, False)
            self.ids[survey] = layer.id()
        earlier = sum(other < survey and n.parent() is group for other, n in self.nodes().items())
        node = QgsLayerTreeLayer(layer)
        node.setItemVisibilityChecked(False)
        node.setExpanded(False)
        group.insertChildNode(len(group.children()) - earlier, node)
        if len(group.children()) == 1:
            unfold(group)
        if loose is not None:
            loose.parent().removeChildNode(loose)


def unfold(node: QgsLayerTreeNode, unfolded: bool = True) -> None:
    """Fold or unfold a node. QGIS shows one that was empty as folded, whatever the node says."""
    node.setExpanded(False)
    node.setExpanded(unfolded)
