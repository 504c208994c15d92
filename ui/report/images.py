"""Maps drawn beforehand as images: a worker can do it, and a large study's file stays small."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby
from math import inf, sqrt

import numpy as np
from qgis.core import (
    QgsFeature,
    QgsMapSettings,
    QgsRectangle,
    QgsRenderContext,
)
from qgis.PyQt.QtCore import QBuffer, QSize, Qt
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ...core.common.progress import Progress
from ...core.study.study import Study
from ...core.symbology.swatches import swatches_of_rows
from .maps import crs_of, features_of
from .page import MM_PER_INCH, Backdrop, Map, Picture, Placed
from .symbols import PrintSymbols

_MIN_DPI = 120


def draw_maps(
    study: Study,
    maps: Sequence[tuple[Map, Placed]],
    dpi: int,
    most_bytes: float,
    backdrop: Backdrop,
    progress: Progress,
) -> dict[Map, Picture]:
    """Draw maps at their size on paper, more coarsely if they look like passing `most_bytes`."""
    pictures: dict[Map, Picture] = {}
    paper = QColor(Qt.GlobalColor.transparent if backdrop.below else Qt.GlobalColor.white)
    area_left, spent, pixels = sum(place.width * place.height for _, place in maps), 0, 0
    ordered = sorted(maps, key=lambda pair: pair[0].survey)
    for survey, dated in groupby(ordered, lambda pair: pair[0].survey):
        features = features_of(study, survey, progress)
        for shown, place in dated:
            affordable = max(most_bytes - spent, 0) * pixels / spent if spent else inf
            finest = max(MM_PER_INCH * sqrt(affordable / area_left), _MIN_DPI)
            image = blank_image(place.width, place.height, round(min(dpi, finest)), paper)
            with QPainter(image) as painter:
                _draw(study, shown, features, _context(study, shown, painter), progress)
                if backdrop.opacity < 1:
                    _fade(painter, backdrop)
            pictures[shown] = picture_of(image)
            area_left -= place.width * place.height
            spent += len(pictures[shown].content)
            pixels += image.width() * image.height()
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


def _context(study: Study, shown: Map, painter: QPainter) -> QgsRenderContext:
    settings, image = QgsMapSettings(), painter.device()
    settings.setDestinationCrs(crs_of(study))
    settings.setOutputSize(QSize(image.width(), image.height()))
    settings.setOutputDpi(image.logicalDpiX())
    settings.setExtent(QgsRectangle(*shown.extent))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    context = QgsRenderContext.fromMapSettings(settings)
    context.setPainter(painter)
    return context


def _draw(
    study: Study,
    shown: Map,
    features: Sequence[QgsFeature],
    context: QgsRenderContext,
    progress: Progress,
) -> None:
    """Draw swatch by swatch, the blank ones first so that they hide no ring.

    A map job could not be cancelled from its own thread, and would test each block against the
    list of all the others.
    """
    swatches, swatch_of = (
        shown.symbology.swatches,
        swatches_of_rows(study, shown.symbology, shown.survey),
    )
    symbols, extent = PrintSymbols(study.blocks, shown.symbology, shown.ink), context.extent()
    for index in sorted(
        set(swatch_of.tolist()) - {-1}, key=lambda at: (len(swatches[at].colours), at)
    ):
        symbol = symbols(swatches[index].colours)
        symbol.startRender(context)
        for row in np.flatnonzero(swatch_of == index).tolist():
            progress.check()
            if extent.intersects(features[row].geometry().boundingBox()):
                symbol.renderFeature(features[row], context)
        symbol.stopRender(context)


def _fade(painter: QPainter, backdrop: Backdrop) -> None:
    """Let what is under the blocks show through them, be it layers or only the paper."""
    veil = QColor.fromRgbF(1, 1, 1, 1 - backdrop.opacity)
    if backdrop.below:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    painter.fillRect(painter.viewport(), veil)
