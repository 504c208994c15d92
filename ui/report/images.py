"""Maps drawn beforehand as images: a worker can do it, and a large study's file stays small."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import inf, sqrt

import numpy as np
from qgis.core import (
    QgsFeature,
    QgsFillSymbol,
    QgsGeometry,
    QgsMapSettings,
    QgsRectangle,
    QgsRenderContext,
    QgsSymbol,
)
from qgis.PyQt.QtCore import QBuffer, QSize, Qt
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ...core.common.progress import Progress
from ...core.geometry.qgs_geometry import from_wkb
from ...core.study.study import Study
from .map_layers import LayerPart, MapLayer, outlines_in
from .maps import crs_of
from .page import ACCENT, MM_PER_INCH, Backdrop, Map, Picture, Placed
from .symbols import ZONE_MM, PrintStyle, PrintSymbols

_MIN_DPI = 120
_CRISP_DPI = 240
"""From this, edges are not smoothed, which would muddy the colour between small buildings."""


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
    area_left, spent, pixels = sum(place.width * place.height for _, place in maps), 0, 0
    for shown, place in maps:
        affordable = max(most_bytes - spent, 0) * pixels / spent if spent else inf
        finest = max(MM_PER_INCH * sqrt(affordable / area_left), _MIN_DPI)
        behind = backdrop if shown.has_background else Backdrop()
        paper = QColor(Qt.GlobalColor.transparent if behind.below else Qt.GlobalColor.white)
        image = blank_image(place.width, place.height, round(min(dpi, finest)), paper)
        with QPainter(image) as painter:
            _draw_map(study, shown, behind, dpi, _context(study, shown, painter), progress)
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


def _draw_map(
    study: Study,
    shown: Map,
    backdrop: Backdrop,
    dpi: int,
    context: QgsRenderContext,
    progress: Progress,
) -> None:
    is_fine = dpi >= _CRISP_DPI and shown.has_background
    for layer in shown.layers:
        is_crisp = is_fine and layer.part in (LayerPart.SUBJECT, LayerPart.DETAIL)
        context.painter().setRenderHint(QPainter.RenderHint.Antialiasing, not is_crisp)
        ink = replace(shown.ink, is_crisp=is_crisp)
        _draw(study, layer.within(study, shown.extent, progress), ink, context, progress)
        if layer is shown.layers[0] and backdrop.opacity < 1:
            _fade(context.painter(), backdrop)
    if shown.zone:
        context.painter().setRenderHint(QPainter.RenderHint.Antialiasing)
        around = QgsGeometry.fromRect(context.extent().buffered(context.extent().width() / 20))
        veil = {"color": "255,255,255,175", "outline_color": ACCENT, "outline_width": str(ZONE_MM)}
        outside = around.difference(from_wkb(shown.zone))
        _render(QgsFillSymbol.createSimple(veil), [outside], context, progress)


def _draw(
    study: Study, layer: MapLayer, ink: PrintStyle, context: QgsRenderContext, progress: Progress
) -> None:
    """Draw swatch by swatch.

    A map job could not be cancelled from its own thread, and would test each feature against the
    list of all the others.
    """
    symbols, outlines = PrintSymbols(study.blocks, layer, ink), outlines_in(study, layer.table)
    for index in np.unique(layer.swatch_of).tolist():
        shapes = (from_wkb(outlines[row]) for row in layer.rows[layer.swatch_of == index].tolist())
        _render(symbols(layer.swatches[index].colours), shapes, context, progress)


def _render(
    symbol: QgsSymbol, shapes: Iterable[QgsGeometry], context: QgsRenderContext, progress: Progress
) -> None:
    feature = QgsFeature()
    symbol.startRender(context)
    for shape in shapes:
        progress.check()
        feature.setGeometry(shape)
        symbol.renderFeature(feature, context)
    symbol.stopRender(context)


def _fade(painter: QPainter, backdrop: Backdrop) -> None:
    """Let what is under the blocks show through them, be it layers or only the paper."""
    veil = QColor.fromRgbF(1, 1, 1, 1 - backdrop.opacity)
    if backdrop.below:
        painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_DestinationOut)
    painter.fillRect(painter.viewport(), veil)
