"""QGIS renderers for a painting. They need no plugin, so a study looks right anywhere."""

from __future__ import annotations

from collections.abc import Callable
from itertools import groupby

import numpy as np
from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFeatureRenderer,
    QgsFillSymbol,
    QgsLinePatternFillSymbolLayer,
    QgsLineSymbol,
    QgsMapUnitScale,
    QgsObjectCustomProperties,
    QgsReadWriteContext,
    QgsRendererCategory,
    QgsSimpleLineSymbolLayer,
    QgsSymbol,
    QgsUnitTypes,
)
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtXml import QDomDocument

from ..blocks.result import Blocks
from ..common.layer_properties import STUDY_PROPERTY
from .swatches import Symbology

SymbolMaker = Callable[[tuple[str, ...]], QgsSymbol]

_EDGE = "60,60,60,80"
_STRIPE_MM = (0.55, 1.0)
_MAX_WIDTHS = 4
"""Stripes by share repeat after this many of the widths above."""
_STRIPES_PER_BLOCK = 10
_SYMBOLS_KEPT = 5000


class Symbols:
    """Makes the symbol for a swatch's colours, and keeps it. One thread uses each instance.

    Stripes are sized on the ground, within limits on paper, so that they grow finer as the map
    zooms out and a tiny block still shows each of its colours.
    """

    def __init__(self, blocks: Blocks) -> None:
        areas = np.nan_to_num(blocks.surveys[0].measures["area"])
        self.lines = not areas.any()
        self.stripe_metres = float(np.sqrt(np.median(areas))) / _STRIPES_PER_BLOCK
        self._made: dict[tuple[str, ...], QgsSymbol] = {}

    def __call__(self, colours: tuple[str, ...]) -> QgsSymbol:
        if colours not in self._made:
            if len(self._made) > _SYMBOLS_KEPT:
                self._made.clear()
            self._made[colours] = self._line(colours) if self.lines else self._fill(colours)
        return self._made[colours].clone()

    def for_table(self, table: str) -> SymbolMaker:
        """Give the symbols of one of the layers that are drawn above the blocks."""
        if table == "streets":
            return _street
        return self if self.lines and table == "pieces" else _plain_fill

    def _line(self, colours: tuple[str, ...]) -> QgsSymbol:
        colour, width = (colours[0], "0.8") if colours else (_EDGE, "0.1")
        return QgsLineSymbol.createSimple({"line_color": colour, "line_width": width})

    def _fill(self, colours: tuple[str, ...]) -> QgsSymbol:
        runs = [(colour, len(list(same))) for colour, same in groupby(colours)]
        widest = max(range(len(runs)), key=lambda at: runs[at][1], default=0)
        fill = {"color": runs[widest][0]} if colours else {"style": "no"}
        edge = {"outline_color": _EDGE, "outline_width": "0.1"}
        if len(runs) < 2:
            return QgsFillSymbol.createSimple(fill | edge)
        symbol = QgsFillSymbol.createSimple(fill | {"outline_style": "no"})
        unit, start = 1 if len(runs) == len(colours) else _MAX_WIDTHS / len(colours), 0
        for colour, width in runs[widest + 1 :] + runs[:widest]:
            sizes = (unit * size for size in (width, start + width / 2, len(colours)))
            symbol.appendSymbolLayer(self._stripe(colour, *sizes))
            start += width
        symbol.appendSymbolLayer(QgsSimpleLineSymbolLayer.create(edge))
        return symbol

    def _stripe(
        self, colour: str, width: float, offset: float, period: float
    ) -> QgsLinePatternFillSymbolLayer:
        # A pattern's line ignores "metres at scale". In degrees, the limits keep stripes right.
        unit = QgsUnitTypes.RenderUnit.RenderMapUnits
        stripe = QgsLinePatternFillSymbolLayer()
        stripe.setLineAngle(45)
        stripe.setDistance(period * self.stripe_metres)
        stripe.setDistanceUnit(unit)
        stripe.setDistanceMapUnitScale(_limits(period))
        stripe.setOffset(offset * self.stripe_metres)
        stripe.setOffsetUnit(unit)
        stripe.setOffsetMapUnitScale(_limits(offset))
        line = stripe.subSymbol().symbolLayer(0)
        line.setColor(QColor(colour))
        line.setWidth(width * self.stripe_metres)
        line.setWidthUnit(unit)
        line.setWidthMapUnitScale(_limits(width))
        return stripe


def _plain_fill(colours: tuple[str, ...]) -> QgsSymbol:
    return QgsFillSymbol.createSimple({"color": colours[0], "outline_style": "no"})


def _street(colours: tuple[str, ...]) -> QgsSymbol:
    """Draw a line 5 m wide, so that it is a hair on a whole town and a street close up."""
    line = {"line_color": colours[0], "line_width": "5", "line_width_unit": "MapUnit"}
    symbol = QgsLineSymbol.createSimple(line | {"capstyle": "round", "joinstyle": "round"})
    limits = _limits(1)
    limits.minSizeMM, limits.maxSizeMM = 0.15, 2
    symbol.symbolLayer(0).setWidthMapUnitScale(limits)
    return symbol


def make_renderer(
    symbology: Symbology, survey: int, symbols: SymbolMaker
) -> tuple[QgsCategorizedSymbolRenderer, list[int]]:
    """Make one date's renderer, and list the categories that belong in a legend."""
    swatch_of = symbology.swatch_of[survey]
    values = symbology.values[survey][np.argsort(swatch_of, kind="stable")].tolist()
    ends = np.cumsum(np.bincount(swatch_of, minlength=len(symbology.swatches))).tolist()
    renderer, legend, count = QgsCategorizedSymbolRenderer(symbology.field), [], 0
    for index, (swatch, start, end) in enumerate(zip(symbology.swatches, [0, *ends], ends)):
        if swatch.in_legend:
            legend.append(count)
        elif start == end:
            continue
        # An empty list would reopen as "all other values", so give it a value that no block has.
        held = values[start:end] or [-1 - index]
        # A layout's legend would run what follows "[%"; a word joiner between them is not seen.
        label = swatch.label.replace("[%", "[\u2060%")
        renderer.addCategory(QgsRendererCategory(held, symbols(swatch.colours), label))
        count += 1
    return renderer, legend


def as_qml(renderer: QgsFeatureRenderer) -> str:
    """Write a renderer as a layer style, which also marks its layer as part of a study."""
    document = QDomDocument()
    style = document.createElement("qgis")
    style.setAttribute("version", "3.22.0")
    style.setAttribute("styleCategories", "Symbology|CustomProperties")
    properties = QgsObjectCustomProperties()
    properties.setValue(STUDY_PROPERTY, True)
    properties.writeXml(style, document)
    style.appendChild(renderer.save(document, QgsReadWriteContext()))
    document.appendChild(style)
    return str(document.toString(-1))


def _limits(widths: float) -> QgsMapUnitScale:
    limits = QgsMapUnitScale()
    limits.minSizeMMEnabled = limits.maxSizeMMEnabled = True
    limits.minSizeMM, limits.maxSizeMM = (widths * size for size in _STRIPE_MM)
    return limits
