"""A legend whose size is known before QGIS draws it, so that the maps can take the rest."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

from qgis.core import QgsRenderContext
from qgis.PyQt.QtGui import QColor, QPainter

from ...core.common.i18n import trn
from ...core.symbology.swatches import Swatch
from .images import blank_image, picture_of
from .page import GREY, Band, Box, Style, band_of, beside, overlay, stack
from .symbols import PrintSymbols
from .typeset import NOTE, SMALL, text, text_width

_PATCH = (6.0, 3.4)
_INDENT = 7.5
_GUTTER, _GAP = 4.0, 1.0
_PATCH_DPI = 600
_SQUEEZES = ((130, 8), (60, 8), (60, 7), (40, 6.5))
"""Ways to fit, the roomiest first: a column's least width, and the size of its text."""

Entry = tuple[Band, str]


def legend_entries(swatches: Sequence[Swatch], symbols: PrintSymbols, plain: bool) -> list[Entry]:
    """Pair each swatch's patch with its words. `plain` says that one colour is a flat fill."""
    return [(_patch(swatch, symbols, plain), swatch.label) for swatch in swatches]


def legend(entries: Sequence[Entry], width: float, most_height: float) -> Band | None:
    """Set entries whole, in columns, as roomily as the height allows; None if they cannot fit."""
    for least_width, points in _SQUEEZES:
        band = _in_columns(entries, SMALL.sized(points), width, least_width)
        if band.height <= most_height:
            return band
    return None


def short_legend(entries: Sequence[Entry], width: float, most_height: float) -> Band:
    """Shorten the entries that `legend` cannot fit, and at worst leave out the last ones."""
    least_width, points = _SQUEEZES[-1]
    style = SMALL.sized(points)
    for most_lines in (3, 2, 1):
        band = _in_columns(entries, style, width, least_width, most_lines)
        if band.height <= most_height:
            return band
    kept = int(len(entries) * (most_height - 2 * (_PATCH[1] + _GAP)) / band.height)
    rest = text(trn(len(entries) - kept, "and {n} more", "and {n} more"), NOTE, width)
    return stack([_in_columns(entries[:kept], style, width, least_width, 1), rest], _GAP)


def _in_columns(
    entries: Sequence[Entry],
    style: Style,
    width: float,
    least: float,
    most_lines: int | None = None,
) -> Band:
    widest = max((text_width(words, style) for _, words in entries), default=0) + _INDENT
    count = min(int((width + _GUTTER) // (min(least, widest) + _GUTTER)), len(entries)) or 1
    step, each = (width + _GUTTER) / count, ceil(len(entries) / count) or 1
    rows = [
        overlay([patch, text(words, style, step - _GUTTER - _INDENT, most_lines).moved(_INDENT)])
        for patch, words in entries
    ]
    return beside([stack(rows[at : at + each], _GAP) for at in range(0, len(rows), each)], step)


def _patch(swatch: Swatch, symbols: PrintSymbols, plain: bool) -> Band:
    if plain and len(swatch.colours) == 1:
        return band_of(Box(swatch.colours[0], GREY), *_PATCH)
    image = blank_image(*_PATCH, _PATCH_DPI, QColor("white"))
    painter = QPainter(image)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    context = QgsRenderContext.fromQPainter(painter)
    context.setFlag(QgsRenderContext.Flag.RenderSymbolPreview)
    symbols(swatch.colours).drawPreviewIcon(painter, image.size(), context)
    painter.end()
    edge = Band() if symbols.lines else band_of(Box("", GREY), *_PATCH)
    return overlay([band_of(picture_of(image), *_PATCH), edge])
