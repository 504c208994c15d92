"""The blocks of a page's maps: as layers for a layout, or drawn beforehand as images."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureRenderer,
    QgsLinePatternFillSymbolLayer,
    QgsMapRendererCustomPainterJob,
    QgsMapSettings,
    QgsRectangle,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import QBuffer, QSize, Qt
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ...core.arrays import Ints
from ...core.geometry import from_wkb
from ...core.progress import SILENT, Progress
from ...core.study.study import Study
from ...core.style.paintings import Painting
from ...core.style.renderers import Symbols, make_renderer
from .page import MM_PER_INCH, Backdrop, Map, Picture, Placed
from .symbols import PrintSymbols

_MOST_VECTOR_BYTES = 6_000_000
"""Of WKB, over all the maps of a document. Past this, images are smaller and quicker to open."""
_VECTOR_STRIPES = hasattr(QgsLinePatternFillSymbolLayer, "setClipMode")
"""Before QGIS 3.24, each striped block becomes an image as large as its box."""


def swatches_of_rows(study: Study, painting: Painting, survey: int) -> Ints:
    """Give the swatch of each block of one date, or -1 for one that is not drawn."""
    swatch_of = dict(zip(painting.values[survey].tolist(), painting.swatch_of[survey].tolist()))
    values = _fields(study, survey)[painting.field]
    return np.array([swatch_of.get(value, -1) for value in values], np.int64)


def painted_rows(study: Study, painting: Painting, survey: int) -> Ints:
    """Find the blocks of one date that are not blank."""
    coloured = np.array([*(bool(swatch.colours) for swatch in painting.swatches), False])
    return np.flatnonzero(coloured[swatches_of_rows(study, painting, survey)])


def renderer_of(study: Study, shown: Map) -> QgsFeatureRenderer:
    symbols = PrintSymbols(study.blocks, shown.painting, shown.ink)
    return make_renderer(shown.painting, shown.survey, symbols)[0]


def layer_of(study: Study, survey: int, progress: Progress = SILENT) -> QgsVectorLayer:
    """Copy one date's blocks to a layer of this thread. The study's file may lag behind an edit."""
    kind = "MultiLineString" if Symbols(study.blocks).lines else "MultiPolygon"
    fields = "field=block:integer&field=class:string&field=leaf_set:integer"
    layer = QgsVectorLayer(f"{kind}?{fields}", str(study.dates[survey]), "memory")
    layer.setCrs(crs_of(study))
    features = []
    for values in zip(*_fields(study, survey).values()):
        progress.check()
        feature = QgsFeature()
        feature.setAttributes(list(values))
        feature.setGeometry(from_wkb(study.blocks.outlines[values[0]]))
        features.append(feature)
    layer.dataProvider().addFeatures(features)
    return layer


def crs_of(study: Study) -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs)


def suit_vectors(study: Study, maps: Sequence[Map]) -> bool:
    """Tell whether maps can stay vector without making a file slow and large."""
    size = 0
    for shown in maps:
        striped = any(len(swatch.colours) > 1 for swatch in shown.painting.swatches)
        blocks = study.blocks.surveys[shown.survey].blocks.tolist()
        size += sum(len(study.blocks.outlines[block]) for block in blocks)
        if size > _MOST_VECTOR_BYTES or shown.ink.greyscale or (striped and not _VECTOR_STRIPES):
            return False
    return True


def draw_maps(
    study: Study,
    maps: Sequence[tuple[Map, Placed]],
    dpi: int,
    backdrop: Backdrop,
    progress: Progress,
) -> dict[Map, Picture]:
    """Draw maps at their size on paper, holding one date's blocks at a time."""
    pictures: dict[Map, Picture] = {}
    paper = QColor(Qt.GlobalColor.transparent if backdrop.below else Qt.GlobalColor.white)
    ordered = sorted(maps, key=lambda pair: pair[0].survey)
    for survey, dated in groupby(ordered, lambda pair: pair[0].survey):
        layer = layer_of(study, survey, progress)
        layer.setOpacity(backdrop.opacity)
        for shown, place in dated:
            layer.setRenderer(renderer_of(study, shown))
            image = blank_image(place.width, place.height, dpi, paper)
            _draw(layer, QgsRectangle(*shown.extent), image, dpi)
            pictures[shown] = picture_of(image)
            progress.done(len(pictures) / len(maps))
    return pictures


def blank_image(width: float, height: float, dpi: int, colour: QColor) -> QImage:
    """Make an image of a size on paper. An opaque one spares a PDF its mask."""
    formats = QImage.Format
    size = QSize(*(round(mm * dpi / MM_PER_INCH) for mm in (width, height)))
    image = QImage(
        size, formats.Format_RGB32 if colour.alpha() else formats.Format_ARGB32_Premultiplied
    )
    image.setDotsPerMeterX(round(1000 * dpi / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    image.fill(colour)
    return image


def picture_of(image: QImage) -> Picture:
    png = QBuffer()
    image.save(png, "PNG", 80)
    return Picture(png.data().data(), is_svg=False)


def _fields(study: Study, survey: int) -> dict[str, Sequence[object]]:
    return {
        "block": study.blocks.surveys[survey].blocks.tolist(),
        "class": study.classes.codes[survey],
        "leaf_set": study.grouping.set_of_block[survey].tolist(),
    }


def _draw(layer: QgsVectorLayer, extent: QgsRectangle, image: QImage, dpi: int) -> None:
    settings = QgsMapSettings()
    settings.setLayers([layer])
    settings.setDestinationCrs(layer.crs())
    settings.setOutputSize(image.size())
    settings.setOutputDpi(dpi)
    settings.setExtent(extent)
    settings.setBackgroundColor(image.pixelColor(0, 0))
    painter = QPainter(image)
    QgsMapRendererCustomPainterJob(settings, painter).renderSynchronously()
    painter.end()
