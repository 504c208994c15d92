"""Charts on screen, one under another."""

from __future__ import annotations

import math
from collections.abc import Sequence

from qgis.PyQt.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, pyqtSignal
from qgis.PyQt.QtGui import QFont, QFontMetricsF, QMouseEvent, QPainter, QPaintEvent, QPalette
from qgis.PyQt.QtWidgets import QAbstractScrollArea, QToolTip

from ..plain_text import plain_tip
from .chart import Chart
from .sheet import Ink, Shape, Sheet

_MARGIN = 6
_WIDEST = 40
"""In lines of text. A floating dock may be far wider than a chart should be."""


class ChartView(QAbstractScrollArea):
    """Scrolls through titled charts, and explains the mark under the pointer."""

    clicked = pyqtSignal(object)
    """Carries the `key` of a shape."""

    def __init__(self) -> None:
        super().__init__()
        self.charts: Sequence[Chart] = ()
        self.message = ""
        self._sheets: list[tuple[float, Sheet, QFont]] = []
        # A bar that came and went would change the width, and so the height that decides on it.
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.viewport().setMouseTracking(True)

    def show_charts(self, charts: Sequence[Chart], message: str = "") -> None:
        """Show charts and then a message, scrolled as before so that clusters can be compared."""
        self.charts, self.message = charts, message
        self.setAccessibleDescription(". ".join([*(chart.title for chart in charts), message]))
        self._lay_out()

    def shape_at(self, position: QPoint) -> Shape | None:
        point = QPointF(position.x() - _MARGIN, position.y() + self.verticalScrollBar().value())
        found = (sheet.shape_at(point - QPointF(0, top)) for top, sheet, _ in self._sheets)
        return next(filter(None, found), None)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip:
            shape = self.shape_at(event.pos())
            QToolTip.showText(event.globalPos(), plain_tip(shape.tip if shape else ""), self)
            return True
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            self._lay_out()
        return bool(super().viewportEvent(event))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shape = self.shape_at(event.pos())
        hand = shape and shape.key is not None
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if hand else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        shape = self.shape_at(event.pos())
        if shape and shape.key is not None and event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(shape.key)

    def paintEvent(self, event: QPaintEvent) -> None:
        painter = QPainter(self.viewport())
        painter.fillRect(event.rect(), self.palette().color(QPalette.ColorRole.Base))
        for top, sheet, font in self._sheets:
            corner = QPointF(_MARGIN, top - self.verticalScrollBar().value())
            if QRectF(event.rect()).intersects(QRectF(0, corner.y(), self.width(), sheet.bottom)):
                painter.setFont(font)
                sheet.paint(painter, corner, self.palette())
        painter.end()

    def _lay_out(self) -> None:
        font, bold, line = self.font(), QFont(self.font()), self.fontMetrics().height()
        bold.setBold(True)
        width = min(max(self.viewport().width() - 2 * _MARGIN, 10 * line), _WIDEST * line)
        parts = []
        for chart in self.charts:
            parts.append((self._words(chart.title, bold, width, Ink.TEXT), bold))
            parts.append((chart.lay_out(width, QFontMetricsF(font, self)), font))
        parts.append((self._words(self.message, font, width, Ink.FAINT), font))
        self._sheets, top = [], 0.0
        for sheet, its_font in parts:
            self._sheets.append((top, sheet, its_font))
            top += math.ceil(sheet.bottom)
        bar = self.verticalScrollBar()
        bar.setRange(0, int(top) - self.viewport().height())
        bar.setPageStep(self.viewport().height())
        bar.setSingleStep(line)
        self.viewport().update()

    def _words(self, text: str, font: QFont, width: float, ink: Ink) -> Sheet:
        sheet = Sheet(width, QFontMetricsF(font, self))
        sheet.take(0.3)
        sheet.paragraph(text, ink)
        sheet.take(0.15)
        return sheet
