"""The blocks of a page's maps: which look each has, and a layer of them for a layout."""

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

from ...core.common.arrays import Ints
from ...core.common.progress import SILENT, Progress
from ...core.geometry.qgs_geometry import from_wkb
from ...core.study.study import Study
from ...core.symbology.renderers import make_renderer
from ...core.symbology.swatches import Symbology, swatches_of_rows
from .page import Map
from .symbols import PrintSymbols

_MAX_VECTOR_BYTES = 6_000_000
"""Of WKB, over all the maps of a document. Past this, images are smaller and quicker to open."""
_VECTOR_STRIPES = hasattr(QgsLinePatternFillSymbolLayer, "setClipMode")
"""Before QGIS 3.24, each striped block becomes an image as large as its box."""


def is_striped(symbology: Symbology) -> bool:
    return any(len(swatch.colours) > 1 for swatch in symbology.swatches)


def painted_rows(study: Study, symbology: Symbology, survey: int) -> Ints:
    """Find the blocks of one date that are not blank."""
    coloured = np.array([*(bool(swatch.colours) for swatch in symbology.swatches), False])
    return np.flatnonzero(coloured[swatches_of_rows(study, symbology, survey)])


def renderer_of(study: Study, shown: Map) -> QgsFeatureRenderer:
    symbols = PrintSymbols(study.blocks, shown.symbology, shown.ink)
    return make_renderer(shown.symbology, shown.survey, symbols)[0]


def layer_of(study: Study, survey: int) -> QgsVectorLayer:
    """Copy one date's blocks to a layer in memory, since the file may lag behind an edit."""
    kind = "MultiLineString" if study.is_of_lines else "MultiPolygon"
    fields = "field=block:integer&field=class:string&field=leaf_set:integer"
    layer = QgsVectorLayer(f"{kind}?{fields}", str(study.dates[survey]), "memory")
    layer.setCrs(crs_of(study))
    features = features_of(study, survey, SILENT)
    blocks, sets = study.blocks.surveys[survey].blocks, study.clustering.set_of_block[survey]
    columns = blocks.tolist(), study.classes.codes[survey], sets.tolist()
    for feature, *values in zip(features, *columns):
        feature.setAttributes(values)
    layer.dataProvider().addFeatures(features)
    return layer


def crs_of(study: Study) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs)


def suit_vectors(study: Study, maps: Sequence[Map]) -> bool:
    """Tell whether maps can stay vector without making a file slow and large."""
    size = 0
    for shown in maps:
        striped = is_striped(shown.symbology)
        blocks = study.blocks.surveys[shown.survey].blocks.tolist()
        size += sum(len(study.blocks.outlines[block]) for block in blocks)
        if size > _MAX_VECTOR_BYTES or shown.ink.greyscale or (striped and not _VECTOR_STRIPES):
            return False
    return True


def features_of(study: Study, survey: int, progress: Progress) -> list[QgsFeature]:
    features = []
    for block in study.blocks.surveys[survey].blocks.tolist():
        progress.check()
        features.append(QgsFeature())
        features[-1].setGeometry(from_wkb(study.blocks.outlines[block]))
    return features
