"""A chart's marks, laid out once so that they can be measured, painted and pointed at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from typing import Union

from qgis.PyQt.QtCore import QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QFontMetricsF, QPainter, QPainterPath, QPalette, QPen

LEFT = Qt.AlignmentFlag.AlignLeft
CENTRE = Qt.AlignmentFlag.AlignHCenter
RIGHT = Qt.AlignmentFlag.AlignRight


class Ink(Enum):
    """Colours that follow the palette, as a mix from its base (0) to its text (1)."""

    PAPER = 0.0
    RULE = 0.15
    EDGE = 0.4
    FAINT = 0.85
    TEXT = 1.0


Colour = Union[str, Ink]


@dataclass(frozen=True)
class Shape:
    """Anything but text. `key` is what a click on it means."""

    path: QPainterPath
    fill: Colour | None = None
    edge: Colour | None = None
    thickness: float = 1.0
    """In hairlines."""
    opacity: float = 1.0
    dashed: bool = False
    tip: str = ""
    key: object = None


@dataclass(frozen=True)
class Text:
    """One line, with the room that it takes."""

    rect: QRectF
    text: str
    colour: Colour


class Sheet:
    """A column of a given width, filled from the top. Sizes are in `em`, the height of a line."""

    def __init__(self, width: float, metrics: QFontMetricsF) -> None:
        self.width = width
        self.metrics = metrics
        self.em = metrics.height()
        self.bottom = 0.0
        self.shapes: list[Shape] = []
        self.texts: list[Text] = []

    def take(self, lines: float) -> QRectF:
        """Reserve the next rows, over the whole width."""
        top, self.bottom = self.bottom, self.bottom + lines * self.em
        return QRectF(0, top, self.width, lines * self.em)

    def measure(self, text: str) -> float:
        return float(self.metrics.horizontalAdvance(text))

    def fits(self, text: str, width: float) -> bool:
        return self.measure(text) + self.em / 4 <= width

    def write(
        self, room: QRectF, text: str, side: Qt.AlignmentFlag = LEFT, colour: Colour = Ink.TEXT
    ) -> None:
        """Write one line at mid-height, shortened if it must be."""
        text = " ".join(text.splitlines())
        if self.measure(text) > room.width() + 0.01:
            text = self.metrics.elidedText(text, Qt.TextElideMode.ElideRight, room.width())
        width = self.measure(text)
        left = room.left() + (room.width() - width) * {LEFT: 0, CENTRE: 0.5, RIGHT: 1}[side]
        rect = QRectF(left, room.center().y() - self.em / 2, width, self.em)
        self.texts.append(Text(rect, text, colour))

    def wrap(self, text: str, width: float) -> list[str]:
        """Break a text at its spaces."""
        lines: list[str] = []
        for word in text.split(" ") if text else ():
            if lines and self.measure(f"{lines[-1]} {word}") <= width + 0.01:
                lines[-1] += f" {word}"
            else:
                lines.append(word)
        return lines

    def paragraph(self, text: str, colour: Colour) -> None:
        for line in self.wrap(text, self.width):
            self.write(self.take(1), line, LEFT, colour)

    def box(self, rect: QRectF, fill: Colour | None, tip: str = "", key: object = None) -> None:
        """Fill a rectangle, outlined unless it is so thin that the outline would hide it."""
        roomy = min(rect.width(), rect.height()) > self.em / 5
        edge = Ink.EDGE if roomy and fill else None
        self.shapes.append(Shape(outline(rect), fill, edge, tip=tip, key=key))

    def rule(self, start: QPointF, end: QPointF, colour: Colour = Ink.RULE) -> None:
        self.shapes.append(Shape(polyline([start, end]), edge=colour))

    def shape_at(self, point: QPointF) -> Shape | None:
        """Find the topmost shape that has something to say."""
        return next((s for s in reversed(self.shapes) if s.tip and s.path.contains(point)), None)

    def paint(self, painter: QPainter, corner: QPointF, palette: QPalette) -> None:
        """Paint with no clip and no pattern, which SVG and PDF would lose."""
        painter.save()
        painter.translate(corner)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for shape in self.shapes:
            fill = _resolved(shape.fill or Ink.PAPER, palette)
            fill.setAlphaF(shape.opacity)
            painter.setBrush(fill if shape.fill else Qt.BrushStyle.NoBrush)
            painter.setPen(self._pen(shape, palette))
            if shape.fill or shape.edge:
                painter.drawPath(shape.path)
        for text in self.texts:
            painter.setPen(_resolved(text.colour, palette))
            painter.drawText(text.rect.topLeft() + QPointF(0, self.metrics.ascent()), text.text)
        painter.restore()

    def _pen(self, shape: Shape, palette: QPalette) -> QPen:
        if shape.edge is None:
            return QPen(Qt.PenStyle.NoPen)
        pen = QPen(_resolved(shape.edge, palette), shape.thickness * self.em / 22)
        pen.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
        pen.setStyle(Qt.PenStyle.DashLine if shape.dashed else Qt.PenStyle.SolidLine)
        return pen


def outline(rect: QRectF) -> QPainterPath:
    path = QPainterPath()
    path.addRect(rect)
    return path


def polyline(points: Sequence[QPointF]) -> QPainterPath:
    path = QPainterPath(points[0])
    for point in points[1:]:
        path.lineTo(point)
    return path


def curve_to(path: QPainterPath, end: QPointF) -> None:
    """Go on to a point by an S that is level at both ends."""
    start = path.currentPosition()
    middle = (start.x() + end.x()) / 2
    path.cubicTo(QPointF(middle, start.y()), QPointF(middle, end.y()), end)


def legible_on(fill: Colour) -> Colour:
    """Give black or white, whichever has more contrast with a fill."""
    if isinstance(fill, Ink):
        return Ink.TEXT
    red, green, blue, _ = (channel**2.2 for channel in QColor(fill).getRgbF())
    return "#000000" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 else "#ffffff"


def _resolved(colour: Colour, palette: QPalette) -> QColor:
    if not isinstance(colour, Ink):
        return QColor(colour)
    paper, text = (
        palette.color(QPalette.ColorGroup.Active, role).getRgbF()[:3]
        for role in (QPalette.ColorRole.Base, QPalette.ColorRole.Text)
    )
    return QColor.fromRgbF(*(a + (b - a) * colour.value for a, b in zip(paper, text)))
