"""The dock's charts and tree, recorded as vector pictures for a page."""

from __future__ import annotations

from collections.abc import Callable

from qgis.PyQt.QtCore import QBuffer, QRectF, QSize
from qgis.PyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette
from qgis.PyQt.QtSvg import QSvgGenerator

from ...core.study.settings import Weighting
from ...core.study.study import Study
from ..charts.chart import Chart
from ..dendrogram.figure import paint_tree_top, tree_top_height
from .page import BLACK, Band, Picture, band_of, stack
from .typeset import CAPTION, POINT, SMALL, font_family, text

_PIXELS = 60
"""The size of the font that is painted with. It is large, so that rounding does not show."""
_CHART_POINTS = 7.0


def chart_band(chart: Chart, width: float) -> Band:
    """Set a chart under its title."""
    unit = _CHART_POINTS * POINT / _PIXELS
    height = chart.height_for(width / unit, QFontMetricsF(_font())) * unit
    picture = _record(lambda on, area: chart.paint(on, area, _palette()), width, height, unit)
    return stack([text(chart.title, CAPTION, width), picture], 1)


def tree_height(study: Study, node: int | None = None, points: float = SMALL.points) -> float:
    """Give the height that the tree would like."""
    line = QFontMetricsF(_font()).height() * points * POINT / _PIXELS
    return tree_top_height(study, line, node)


def tree_band(
    study: Study,
    size: tuple[float, float],
    shares_by: Weighting,
    node: int | None = None,
    points: float = SMALL.points,
    colour_of: Callable[[int], str] | None = None,
) -> Band:
    """Draw the pruned tree, or what lies under one node."""

    def paint(painter: QPainter, area: QRectF) -> None:
        paint_tree_top(painter, area, study, _palette(), shares_by, node, colour_of)

    return _record(paint, *size, points * POINT / _PIXELS)


def _record(
    paint: Callable[[QPainter, QRectF], None], width: float, height: float, unit: float
) -> Band:
    """Record what `paint` draws in pixels of `unit` millimetres."""
    area, svg, generator = QRectF(0, 0, width / unit, height / unit), QBuffer(), QSvgGenerator()
    generator.setOutputDevice(svg)
    generator.setSize(QSize(round(area.width()), round(area.height())))
    # The margin keeps the outer half of a line along the edge.
    generator.setViewBox(area.adjusted(-3, -3, 3, 3))
    painter = QPainter(generator)
    try:
        painter.setFont(_font())
        paint(painter, area)
    finally:
        painter.end()
    return band_of(Picture(svg.data().data(), is_svg=True), width, height)


def _font() -> QFont:
    font = QFont(font_family())
    font.setPixelSize(_PIXELS)
    return font


def _palette() -> QPalette:
    """Give black on white, whatever QGIS's theme."""
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Base, QColor("white"))
    palette.setColor(QPalette.ColorRole.Text, QColor(BLACK))
    return palette
