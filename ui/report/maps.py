"""A map's layers as QGIS's layouts take them, to be drawn as vectors."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureRenderer,
    QgsLinePatternFillSymbolLayer,
    QgsVectorLayer,
)

from ...core.geometry.qgs_geometry import from_wkb
from ...core.study.study import Study
from ...core.symbology.renderers import make_renderer
from ...core.symbology.swatches import Symbology
from .map_layers import MapLayer, outlines_in
from .page import Map
from .symbols import PrintStyle, PrintSymbols

_MAX_VECTOR_BYTES = 6_000_000
"""Of WKB, over all the maps of a document. Past this, images are smaller and quicker to open."""
_VECTOR_STRIPES = hasattr(QgsLinePatternFillSymbolLayer, "setClipMode")
"""Before QGIS 3.24, each striped block becomes an image as large as its box."""


def is_striped(shown: Map) -> bool:
    return any(len(set(each.colours)) > 1 for layer in shown.layers for each in layer.swatches)


def renderer_of(study: Study, layer: MapLayer, ink: PrintStyle) -> QgsFeatureRenderer:
    symbology = Symbology("fid", layer.swatches, (layer.rows + 1,), (layer.swatch_of,))
    return make_renderer(symbology, 0, PrintSymbols(study.blocks, layer, ink))[0]


def in_memory(study: Study, layer: MapLayer, shown: Map) -> QgsVectorLayer:
    """Copy what a map shows of a layer, since the study's file may lag behind an edit."""
    layer, outlines = layer.within(study, shown.extent), outlines_in(study, layer.table)
    kind = "MultiLineString" if study.is_of_lines or layer.table == "streets" else "MultiPolygon"
    copy = QgsVectorLayer(f"{kind}?field=fid:integer", layer.table, "memory")
    copy.setCrs(crs_of(study))
    features = []
    for row in layer.rows[np.argsort(layer.swatch_of, kind="stable")].tolist():
        features.append(QgsFeature())
        features[-1].setGeometry(from_wkb(outlines[row]))
        features[-1].setAttributes([row + 1])
    copy.dataProvider().addFeatures(features)
    copy.setRenderer(renderer_of(study, layer, shown.ink))
    return copy


def crs_of(study: Study) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs)


def suit_vectors(study: Study, maps: Sequence[Map]) -> bool:
    """Tell whether maps can stay vector without making a file slow and large."""
    size = 0
    for shown in maps:
        for layer in shown.layers:
            outlines = outlines_in(study, layer.table)
            size += sum(
                len(outlines[row]) for row in layer.within(study, shown.extent).rows.tolist()
            )
        if size > _MAX_VECTOR_BYTES or shown.ink.greys or shown.zone:
            return False
        if is_striped(shown) and not _VECTOR_STRIPES:
            return False
    return True
