"""A legend whose size is known before QGIS draws it, so that the maps can take the rest."""

from __future__ import annotations

from collections.abc import Sequence
from math import ceil

import numpy as np
from qgis.core import QgsRenderContext
from qgis.PyQt.QtGui import QColor, QPainter

from ...core.common.i18n import tr, trn
from ...core.study.study import Study
from ...core.symbology.swatches import Swatch
from .images import blank_image, picture_of
from .map_layers import LayerPart, MapLayer
from .page import ACCENT, GREY, Band, Box, Style, band_of, beside, overlay, stack
from .symbols import ZONE_MM, PrintStyle, PrintSymbols
from .typeset import NOTE, SMALL, text, text_width

_PATCH = (6.0, 3.4)
_INDENT = 7.5
_GUTTER, _GAP = 4.0, 1.0
_PATCH_DPI = 400
_SQUEEZES = ((130, 8.5), (60, 8), (60, 7), (40, 6.5))
"""Ways to fit, the roomiest first: a column's least width, and the size of its text."""

_ORDER = (LayerPart.SUBJECT, LayerPart.BLOCKS, LayerPart.GROUND, LayerPart.DETAIL)

Entry = tuple[Band, str]


def legend_entries(
    study: Study, layers: Sequence[MapLayer], ink: PrintStyle, whole: bool = False
) -> list[Entry]:
    """Pair a patch with words for each symbol that is drawn or, if `whole`, that could be."""
    entries: dict[tuple[str, tuple[str, ...]], Entry] = {}
    drawn = [layer.swatches[at] for layer in layers for at in np.unique(layer.swatch_of).tolist()]
    colours = {colour for swatch in drawn for colour in swatch.colours}
    is_striped = any(len(set(swatch.colours)) > 1 for swatch in drawn)
    for layer in sorted(layers, key=lambda layer: _ORDER.index(layer.part)):
        symbols = PrintSymbols(study.blocks, layer, ink)
        is_plain = not (ink.greys or symbols.lines)
        for swatch in layer.swatches:
            is_seen = is_striped if swatch.colours[1:] else not colours.isdisjoint(swatch.colours)
            is_wanted = is_seen or (whole and layer.part in _ORDER[:2])
            key = swatch.label, swatch.colours
            if swatch.in_legend and is_wanted and key not in entries:
                entries[key] = _patch(swatch, symbols, is_plain), swatch.label
    return list(entries.values())


def zone_entries(zone: bytes) -> list[Entry]:
    line = band_of(Box(ACCENT), _PATCH[0], ZONE_MM).moved(0, _PATCH[1] / 2)
    return [(line, tr("Edge of the zone"))] if zone else []


def in_lines(entries: Sequence[Entry], width: float, style: Style = SMALL) -> Band:
    """Set a few entries one after the other."""
    lines: list[list[Band]] = []
    left = width
    for patch, words in entries:
        own = min(text_width(words, style), width - _INDENT)
        if left + _INDENT + own > width:
            lines.append([])
            left = 0
        lines[-1].append(overlay([patch, text(words, style, own, 2).moved(_INDENT)]).moved(left))
        left += _INDENT + own + _GUTTER
    return stack(map(overlay, lines), _GAP)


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
