"""A draft as a layout of the project, for the planner to change in QGIS's layout designer."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import count
from pathlib import Path

from qgis.core import QgsPrintLayout, QgsProject, QgsVectorLayer

from ...core.common.i18n import tr
from ...core.common.progress import Progress
from ...core.store import save_study
from ...core.store.schema import layer_name
from .draft import Draft
from .layout import build_layout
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
    """Add a layout, and a layer for each of its maps in a group that is switched off."""
    project = QgsProject.instance()
    name = next(n for n in _names(draft.title) if not project.layoutManager().layoutByName(n))
    layers = {shown: _layer(draft, shown, frozen) for shown, _ in draft.maps}
    if layers:
        group = project.layerTreeRoot().addGroup(tr("Layout: {name}", name=name))
        group.setItemVisibilityChecked(False)
        group.setExpanded(False)
        project.addMapLayers(list(layers.values()), False)
        for layer in layers.values():
            group.addLayer(layer).setExpanded(False)
    layout = build_layout(draft, draft.pages, layers.__getitem__)
    layout.setName(name)
    layout.setCustomProperty("pdfTextFormat", 1)  # The designer then proposes searchable text.
    project.layoutManager().addLayout(layout)
    return layout


def _names(title: str) -> Iterator[str]:
    yield title
    yield from (f"{title} ({number})" for number in count(2))


def _layer(draft: Draft, shown: Map, frozen: Path | None) -> QgsVectorLayer:
    date = draft.study.dates[shown.survey]
    options = QgsVectorLayer.LayerOptions(loadDefaultStyle=False)
    source = f"{frozen}|layername={layer_name(date)}"
    layer = QgsVectorLayer(source, tr("Blocks {date}", date=date), "ogr", options)
    layer.setRenderer(renderer_of(draft.study, shown))
    layer.setOpacity(draft.backdrop.opacity)
    return layer
