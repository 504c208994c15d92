"""The map's symbols as they are printed: in the screen's colours, or in greys and patterns."""

from __future__ import annotations

from dataclasses import dataclass
from itertools import count

from qgis.core import (
    QgsCentroidFillSymbolLayer,
    QgsFillSymbol,
    QgsLinePatternFillSymbolLayer,
    QgsLineSymbol,
    QgsMarkerSymbol,
    QgsPointPatternFillSymbolLayer,
    QgsSimpleFillSymbolLayer,
    QgsSimpleLineSymbolLayer,
    QgsSymbol,
    QgsSymbolLayer,
)
from qgis.PyQt.QtGui import QColor, qGray

from ...core.blocks.result import Blocks
from ...core.symbology.renderers import Symbols
from ...core.symbology.swatches import Symbology
from .page import BLACK, TINT

EDGE_MM = 0.1

_PALE_FROM = 190
_PALE_TONES, _STRONG_TONES = ("#f2f2f2", "#dadada"), ("#2b2b2b", "#8c8c8c", "#5c5c5c")
_DOTS = -1
_TEXTURES = ((), (_DOTS,), (0,), (90,), (0, 90), (135,))
"""The angles of each pattern's lines. The rising diagonal is kept for stripes."""
_DASHES = ("solid", "dash", "dot", "dash dot", "dash dot dot")
_SPACING_MM = 1.0


@dataclass(frozen=True)
class PrintStyle:
    """How one map is printed."""

    greyscale: bool = False
    edge: float = EDGE_MM
    """The width of the blocks' outlines; 0 where blocks are so small that these would hide them."""
    rings: bool = False
    """Whether to circle the painted blocks, which would otherwise be too small to find."""


@dataclass(frozen=True)
class Pattern:
    """What stands for one colour in greyscale."""

    tone: str
    texture: int
    spacing: float


def patterns_of(symbology: Symbology) -> dict[str, Pattern]:
    """Give each colour its own pattern. Pale ones stay pale, so that change still stands out."""
    colours = [swatch.colours[0] for swatch in symbology.swatches if len(swatch.colours) == 1]
    ranks, patterns = {_PALE_TONES: count(), _STRONG_TONES: count()}, {}
    for colour in dict.fromkeys(colours):
        tones = _PALE_TONES if qGray(QColor(colour).rgb()) >= _PALE_FROM else _STRONG_TONES
        turn, texture = divmod(next(ranks[tones]), len(_TEXTURES))
        coarser = turn // len(tones)
        if coarser and not texture:  # A plain tone has no coarser version.
            texture = next(ranks[tones]) % len(_TEXTURES)
        tone = tones[(texture + turn) % len(tones)]
        patterns[colour] = Pattern(tone, texture, _SPACING_MM * (1 + 0.7 * coarser))
    return patterns


class PrintSymbols:
    """Makes the symbol for a swatch's colours."""

    def __init__(self, blocks: Blocks, symbology: Symbology, ink: PrintStyle) -> None:
        self._screen = Symbols(blocks)
        self._patterns = patterns_of(symbology) if ink.greyscale else {}
        self._ink = ink
        self.lines = self._screen.lines

    def __call__(self, colours: tuple[str, ...]) -> QgsSymbol:
        grey = self._ink.greyscale and colours
        if self.lines:
            return self._grey_line(colours) if grey else self._screen(colours)
        symbol = self._grey_fill(colours) if grey else self._screen(colours)
        if self._ink.edge:
            _set_edge(symbol, self._ink.edge)
        else:
            symbol = _without_edge(symbol if colours else self._screen((TINT,)))
        if self._ink.rings and colours:
            symbol.appendSymbolLayer(_ring())
        return symbol

    def _grey_line(self, colours: tuple[str, ...]) -> QgsSymbol:
        rank = list(self._patterns).index(colours[0])
        turn, dash = divmod(rank, len(_DASHES))
        style = {
            "line_color": _STRONG_TONES[(dash + turn) % len(_STRONG_TONES)],
            "line_style": _DASHES[dash],
            "line_width": str(0.6 + 0.4 * (turn // len(_STRONG_TONES))),
        }
        return QgsLineSymbol.createSimple(style)

    def _grey_fill(self, colours: tuple[str, ...]) -> QgsSymbol:
        if len(colours) > 1:
            return self._screen(("#ffffff", "#404040"))
        pattern = self._patterns[colours[0]]
        symbol = QgsFillSymbol.createSimple({"color": pattern.tone, "outline_style": "no"})
        colour = QColor("#ffffff" if QColor(pattern.tone).lightness() < _PALE_FROM else "#606060")
        for angle in _TEXTURES[pattern.texture]:
            symbol.appendSymbolLayer(_texture(angle, pattern.spacing, colour))
        symbol.appendSymbolLayer(QgsSimpleLineSymbolLayer(QColor("#404040"), EDGE_MM))
        return symbol


def _texture(angle: int, spacing: float, colour: QColor) -> QgsSymbolLayer:
    if angle == _DOTS:
        dots = QgsPointPatternFillSymbolLayer()
        dots.setDistanceX(spacing)
        dots.setDistanceY(spacing)
        dot = {"color": colour.name(), "size": "0.35", "outline_style": "no"}
        dots.setSubSymbol(QgsMarkerSymbol.createSimple(dot))
        return dots
    lines = QgsLinePatternFillSymbolLayer()
    lines.setLineAngle(angle)
    lines.setDistance(spacing)
    lines.setLineWidth(0.15)
    lines.setColor(colour)
    return lines


def _set_edge(symbol: QgsSymbol, width: float) -> None:
    top = symbol.symbolLayer(symbol.symbolLayerCount() - 1)
    if isinstance(top, QgsSimpleFillSymbolLayer):
        top.setStrokeWidth(width)
    else:
        top.setWidth(width)


def _without_edge(symbol: QgsSymbol) -> QgsSymbol:
    """Outline a fill in its own colour, or the paper would show between blocks."""
    if symbol.symbolLayerCount() > 1:
        symbol.deleteSymbolLayer(symbol.symbolLayerCount() - 1)
    else:
        symbol.symbolLayer(0).setStrokeColor(symbol.color())
        symbol.symbolLayer(0).setStrokeWidth(0)
    return symbol


def _ring() -> QgsSymbolLayer:
    ring = QgsCentroidFillSymbolLayer()
    ring.setPointOnAllParts(False)
    style = {"color": "0,0,0,0", "size": "3", "outline_color": BLACK, "outline_width": "0.15"}
    ring.setSubSymbol(QgsMarkerSymbol.createSimple(style))
    return ring
