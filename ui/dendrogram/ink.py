"""Colours and lettering that stay readable on a light or a dark ground."""

from __future__ import annotations

from functools import lru_cache

from qgis.PyQt.QtCore import QPointF, QRectF, Qt
from qgis.PyQt.QtGui import QColor, QFont, QFontMetricsF, QPainter, QPalette

from ..charts.sheet import legible_on

_NEARLY_WHITE = QColor("#eeeeee")


class TreeColours:
    """A palette's colours, and those made from them."""

    def __init__(self, palette: QPalette) -> None:
        self.paper = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Base)
        self.text = palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Text)
        self.is_dark = self.paper.lightness() < self.text.lightness()
        # QGIS's themes have grey text or grey paper, too dull for thin lines and tinted grounds.
        if self.is_dark:
            self.text = max(self.text, _NEARLY_WHITE, key=QColor.lightness)
        else:
            self.paper = max(self.paper, _NEARLY_WHITE, key=QColor.lightness)
        self.quiet = self.tint(self.text, 0.72)
        self.faint = self.tint(self.text, 0.25)
        self.accent = self.stroke(
            palette.color(QPalette.ColorGroup.Active, QPalette.ColorRole.Highlight)
        )
        self.cut = QColor("#ff8a80" if self.is_dark else "#c62828")

    def tint(self, colour: QColor | str, strength: float) -> QColor:
        """Mix a colour into the paper."""
        pairs = zip(QColor(colour).getRgb(), self.paper.getRgb())
        return QColor(*(round(paper + strength * (own - paper)) for own, paper in pairs))

    def stroke(self, colour: QColor | str) -> QColor:
        """Darken or lighten a colour until a thin line of it shows on the paper."""
        hue, saturation, lightness, _ = QColor(colour).getHslF()
        kept = max(lightness, 0.6) if self.is_dark else min(lightness, 0.4)
        return QColor.fromHslF(hue, saturation * (1 - abs(kept - lightness)), kept)


@lru_cache(maxsize=2048)
def text_on(colour: str) -> QColor:
    return QColor(legible_on(colour))


class Lettering:
    """A variant of a painter's font, that writes one line at a time and never outside its box."""

    def __init__(
        self, painter: QPainter, base: QFont, scale: float = 1, bold: bool = False
    ) -> None:
        self._painter = painter
        self._font = QFont(base)
        self._font.setBold(bold)
        if base.pixelSize() > 0:
            self._font.setPixelSize(max(round(base.pixelSize() * scale), 1))
        else:
            self._font.setPointSizeF(base.pointSizeF() * scale)
        self._metrics = QFontMetricsF(self._font, painter.device())
        self.width = lru_cache(maxsize=None)(self._metrics.horizontalAdvance)
        self.height = self._metrics.height()
        self._drop = self._metrics.capHeight() / 2

    def fitted(self, text: str, width: float, middle: bool = False) -> str:
        """Shorten a text with an ellipsis, at its end or in its middle."""
        if self.width(text) <= width:
            return text
        mode = Qt.TextElideMode.ElideMiddle if middle else Qt.TextElideMode.ElideRight
        return str(self._metrics.elidedText(text, mode, width))

    def write(self, box: QRectF, text: str, colour: QColor, align: float = 0) -> float:
        """Write from the left (0), centre (0.5) or right (1), and give the width taken."""
        text = self.fitted(text.replace("\n", " "), box.width())
        if not text:
            return 0.0
        width = self.width(text)
        start = QPointF(box.left() + align * (box.width() - width), box.center().y() + self._drop)
        self._painter.setFont(self._font)
        self._painter.setPen(colour)
        self._painter.drawText(start, text)
        return float(width)
