"""A legend whose size is known before QGIS draws it, so that the maps can take the rest."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from qgis.core import QgsRenderContext
from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtGui import QImage, QPainter

from ...core.style.paintings import Swatch
from ...core.words import trn
from .maps import picture_of
from .page import GREY, MM_PER_INCH, Band, Box, band_of, beside, overlay, stack
from .symbols import PrintSymbols
from .typeset import NOTE, SMALL, text, text_width

_PATCH = (6.0, 3.4)
_INDENT = 7.5
_GUTTER, _GAP = 4.0, 1.0
_PATCH_DPI = 600
_SQUEEZES = ((130, 8, 4), (60, 8, 4), (55, 7, 3), (55, 7, 2), (42, 6.5, 2), (42, 6.5, 1))
"""Ways to fit, the roomiest first: a column's least width, the points and an entry's most lines."""

Entry = tuple[Band, str]


def legend_entries(swatches: Sequence[Swatch], symbols: PrintSymbols, plain: bool) -> list[Entry]:
    """Pair each swatch's patch with its words. `plain` says that one colour is a flat fill."""
    return [(_patch(swatch, symbols, plain), swatch.label) for swatch in swatches]


def legend(entries: Sequence[Entry], width: float, most_height: float) -> Band:
    """Set entries in columns, as roomily as the height allows."""
    for least_width, points, most_lines in _SQUEEZES:
        style = SMALL.sized(points)
        widest = max((text_width(words, style) for _, words in entries), default=0)
        count = max(1, int((width + _GUTTER) // (min(least_width, widest + _INDENT) + _GUTTER)))
        step = (width + _GUTTER) / count
        rows = [
            overlay(
                [patch, text(words, style, step - _GUTTER - _INDENT, most_lines).moved(_INDENT)]
            )
            for patch, words in entries
        ]
        band = _in_columns(rows, count, step)
        if band.height <= most_height:
            return band
    kept = count * max(1, int(most_height // (_PATCH[1] + _GAP)) - 1)
    rest = trn(len(rows) - kept, "and {n} more", "and {n} more")
    return stack([_in_columns(rows[:kept], count, step), text(rest, NOTE, width)], _GAP)


def _in_columns(rows: Sequence[Band], count: int, step: float) -> Band:
    each = max(1, ceil(len(rows) / count))
    return beside([stack(rows[at : at + each], _GAP) for at in range(0, len(rows), each)], step)


def _patch(swatch: Swatch, symbols: PrintSymbols, plain: bool) -> Band:
    if plain and len(swatch.colours) == 1:
        return band_of(Box(swatch.colours[0], GREY), *_PATCH)
    size = QSize(*(round(mm * _PATCH_DPI / MM_PER_INCH) for mm in _PATCH))
    image = QImage(size, QImage.Format.Format_RGB32)
    image.setDotsPerMeterX(round(1000 * _PATCH_DPI / MM_PER_INCH))
    image.setDotsPerMeterY(image.dotsPerMeterX())
    image.fill(Qt.GlobalColor.white)
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    context = QgsRenderContext.fromQPainter(painter)
    context.setFlag(QgsRenderContext.Flag.RenderSymbolPreview)
    symbols(swatch.colours).drawPreviewIcon(painter, size, context)
    painter.end()
    edge = Band() if symbols.lines else band_of(Box("", GREY), *_PATCH)
    return overlay([band_of(picture_of(image), *_PATCH), edge])
