"""The dock's charts and tree, recorded as vector pictures for a page."""

from __future__ import annotations

from collections.abc import Callable
from math import floor

from qgis.PyQt.QtCore import QBuffer, QMarginsF, QPointF, QRectF
from qgis.PyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette
from qgis.PyQt.QtSvg import QSvgGenerator

from ...core.common.i18n import tr
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ..charts.chart import Chart
from ..dendrogram.figure import paint_tree_top, tree_top_height
from .content import Figure
from .page import BLACK, Band, Label, Picture, Placed, Style
from .typeset import POINT, SMALL, plain_font, text_height, text_width

_PIXELS = 60
"""The size of the font that is painted with. It is large, so that rounding does not show."""
_BLEED = 0.4
"""Room for the outer half of a line along a picture's edge."""


def chart_figure(chart: Chart, of: str = "", points: float = SMALL.points) -> Figure:
    """Put a chart under its title. `of` tells it from its namesakes in a list."""
    title = tr("{name}: {value}", name=of, value=chart.title) if of else chart.title
    return Figure(title, lambda width, _: _chart_band(chart, width, points), caption=chart.title)


def _chart_band(chart: Chart, width: float, points: float) -> Band:
    unit = points * POINT / _PIXELS
    height = chart.height_for(width / unit, QFontMetricsF(_font())) * unit
    return _record(lambda on, area: chart.paint(on, area, _palette()), width, height, unit)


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


def shares_note(study: Study, by: Weighting | None = None) -> str:
    """Say what the tree's shares are of."""
    if (by or study.settings.tree.weighting) is Weighting.HECTARES and not study.is_of_lines:
        return tr("Shares are of hectares.")
    return tr("Shares are of pieces of ground, whatever their size.")


class _Recorder(QPainter):
    """Keeps text out of the picture, where a PDF would get it as outlines that no search finds."""

    def __init__(self, device: QSvgGenerator, unit: float) -> None:
        super().__init__(device)
        self.labels: list[Placed] = []
        self._unit = unit

    def drawText(self, baseline: QPointF, words: str) -> None:
        font, unit = self.font(), self._unit
        # QGIS 3.22 would round this to the nearest tenth of a millimetre, and overfill its room.
        points = floor(10 * font.pixelSize() * unit + 0.01) / 10 / POINT
        style = Style(points, font.bold(), self.pen().color().name())
        label, start = Label(words, style), self.transform().map(baseline)
        top = (start.y() - QFontMetricsF(font).ascent()) * unit
        box = text_width(words, style), text_height(label)
        if words.strip():
            self.labels.append(Placed(label, start.x() * unit, top, *box))


def _record(
    paint: Callable[[QPainter, QRectF], None], width: float, height: float, unit: float
) -> Band:
    """Record what `paint` draws in pixels of `unit` millimetres."""
    area, svg, generator = QRectF(0, 0, width / unit, height / unit), QBuffer(), QSvgGenerator()
    whole = area.marginsAdded(QMarginsF(*[_BLEED / unit] * 4))
    generator.setOutputDevice(svg)
    generator.setSize(whole.size().toSize())
    generator.setViewBox(whole)
    painter = _Recorder(generator, unit)
    try:
        painter.setFont(_font())
        paint(painter, area)
    finally:
        painter.end()
    picture = Picture(svg.data().data(), is_svg=True)
    placed = Placed(picture, -_BLEED, -_BLEED, width + 2 * _BLEED, height + 2 * _BLEED)
    return Band(height, (placed, *painter.labels))


def _font() -> QFont:
    font = plain_font()
    font.setPixelSize(_PIXELS)
    return font


def _palette() -> QPalette:
    """Give black on white, whatever QGIS's theme."""
    palette = QPalette()
    palette.setColor(QPalette.ColorRole.Base, QColor("white"))
    palette.setColor(QPalette.ColorRole.Text, QColor(BLACK))
    return palette
