"""A draft as a layout of the project, for the planner to change in QGIS's layout designer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
from qgis.core import QgsPrintLayout, QgsProject, QgsVectorLayer

from ...core.common.i18n import tr
from ...core.common.progress import Progress
from ...core.store import save_study
from ...core.store.schema import layer_name
from .backdrops import names_layer
from .draft import Draft
from .layout import build_layout
from .map_layers import MapLayer
from .maps import renderer_of
from .page import Map


def freeze_study(draft: Draft, study_path: Path, progress: Progress) -> Path | None:
    """Copy the study for a layout's maps, which must still match its legends after a re-run."""
    if not draft.maps:
        return None
    copies = (study_path.with_stem(f"{study_path.stem}_layout_{n}") for n in count(1))
    copy = next(path for path in copies if not path.exists())
    save_study(draft.study, copy, progress)
    return copy


def add_to_project(draft: Draft, frozen: Path | None) -> QgsPrintLayout:
    """Add a layout, and the layers of each of its maps in a group that is switched off."""
    project = QgsProject.instance()
    name = next(n for n in _names(draft.title) if not project.layoutManager().layoutByName(n))
    own = {
        shown: [_layer(draft, shown, each, frozen) for each in reversed(shown.layers)]
        for shown, _ in draft.maps
    }
    names = names_layer(draft.backdrop)
    if own:
        group = project.layerTreeRoot().addGroup(tr("Layout: {name}", name=name))
        group.setItemVisibilityChecked(False)
        group.setExpanded(False)
        for number, layers in enumerate(own.values(), 1):
            of_map = group.addGroup(f"{tr('Map')} {number}")
            of_map.setExpanded(False)
            for layer in project.addMapLayers(layers, False):
                of_map.addLayer(layer).setExpanded(False)
        if names is not None:
            group.addLayer(project.addMapLayer(names, False))
    layout = build_layout(draft, draft.pages, own.__getitem__, names)
    layout.setName(name)
    layout.setCustomProperty("pdfTextFormat", 1)  # The designer then proposes searchable text.
    project.layoutManager().addLayout(layout)
    return layout


def _names(title: str) -> Iterator[str]:
    yield title
    yield from (f"{title} ({number})" for number in count(2))


def _layer(draft: Draft, shown: Map, drawn: MapLayer, frozen: Path | None) -> QgsVectorLayer:
    study, table = draft.study, drawn.table
    if table == "blocks":
        surveys = (s for s in study.blocks.surveys if np.isin(drawn.rows, s.blocks).all())
        table = layer_name(next(surveys).date)
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    layer = QgsVectorLayer(f"{frozen}|layername={table}", table, "ogr", options)
    layer.setRenderer(renderer_of(study, drawn.within(study, shown.extent), shown.ink))
    if drawn is shown.layers[0] and shown.has_background:
        layer.setOpacity(draft.backdrop.opacity)
    return layer
