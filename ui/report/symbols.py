"""The map's symbols as they are printed: in the screen's colours, or in greys and patterns."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import count

from qgis.core import (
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
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, qGray

from ...core.blocks.result import Blocks
from ...core.symbology.renderers import Symbols
from .map_layers import LayerPart, MapLayer
from .page import RULE, TINT

EDGE_MM, ZONE_MM = 0.1, 0.6

_PALE_FROM = 190
_PALE_TONES, _STRONG_TONES = ("#f2f2f2", "#dadada"), ("#2b2b2b", "#8c8c8c", "#5c5c5c")
_DOTS = -1
_TEXTURES = ((), (_DOTS,), (0,), (90,), (0, 90), (135,))
"""The angles of each pattern's lines. The rising diagonal is kept for stripes."""
_DASHES = ("solid", "dash", "dot", "dash dot", "dash dot dot")
_SPACING_MM = 1.0
_CLOSE_STREET = 0.6


@dataclass(frozen=True)
class PrintStyle:
    """How one map is printed."""

    greys: tuple[str, ...] = ()
    """In greyscale, the colours that each need a pattern."""
    edge: float = EDGE_MM
    """The width of the blocks' outlines; 0 where blocks are so small that these would hide them."""
    street: float = 0.15
    """The width of streets."""
    is_crisp: bool = False
    """Whether edges are not smoothed, so that no paper shows between pieces of ground."""


@dataclass(frozen=True)
class Pattern:
    """What stands for one colour in greyscale."""

    tone: str
    texture: int
    spacing: float


def patterns_of(colours: Iterable[str]) -> dict[str, Pattern]:
    """Give each colour its own pattern. Pale ones stay pale, so that change still stands out."""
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

    def __init__(self, blocks: Blocks, layer: MapLayer, ink: PrintStyle) -> None:
        self._screen = Symbols(blocks)
        self._patterns = patterns_of(ink.greys)
        self._part, self._ink = layer.part, ink
        self.lines = self._screen.lines or layer.table == "streets"

    def __call__(self, colours: tuple[str, ...]) -> QgsSymbol:
        if self._part in (LayerPart.GROUND, LayerPart.DETAIL):
            return self._context(QColor(colours[0]))
        grey = self._ink.greys and colours
        if self.lines:
            return self._grey_line(colours) if grey else self._screen(colours)
        symbol = self._grey_fill(colours) if grey else self._screen(colours)
        if self._ink.is_crisp and not grey:
            return QgsFillSymbol.createSimple({"color": colours[0], "outline_style": "no"})
        if self._part is LayerPart.BLOCKS and self._ink.edge:
            _set_edge(symbol, self._ink.edge)
            return symbol
        return _without_edge(symbol if colours else self._screen((TINT,)))

    def _context(self, colour: QColor) -> QgsSymbol:
        if self._ink.greys:
            colour = QColor(*[qGray(colour.rgb())] * 3)
        if self.lines:
            own, width = (
                (RULE, 0.3) if self._part is LayerPart.GROUND else (colour.name(), self._ink.street)
            )
            line = {"line_color": own, "line_width": str(width), "capstyle": "round"}
            return QgsLineSymbol.createSimple(line)
        symbol = QgsFillSymbol.createSimple({"color": colour.name(), "outline_style": "no"})
        if self._part is LayerPart.GROUND:
            symbol.symbolLayer(0).setStrokeStyle(Qt.PenStyle.SolidLine)
            return _without_edge(symbol)
        if self._ink.street >= _CLOSE_STREET:  # Or a dark building is lost on dark ground.
            edge = {
                "color": colour.name(),
                "outline_color": "255,255,255,150",
                "outline_width": "0.08",
            }
            return QgsFillSymbol.createSimple(edge)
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
        if len(set(colours)) > 1:
            tones = (self._patterns[c].tone if c in self._patterns else c for c in colours)
            return self._screen(tuple(tones))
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
