"""Lights up blocks above the map, without redrawing the map."""

from __future__ import annotations

from pathlib import Path

from qgis.core import (
    QgsCategorizedSymbolRenderer,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsMapRendererParallelJob,
    QgsMapSettings,
    QgsRendererCategory,
    QgsSymbol,
    QgsVectorLayer,
    QgsWkbTypes,
)
from qgis.gui import QgsMapCanvas, QgsMapCanvasItem
from qgis.PyQt.QtCore import QObject, QPointF, QTimer
from qgis.PyQt.QtGui import QColor, QImage, QPainter

from ..lifetime import listen, on_detach
from .layers import open_layer

_DELAY_MS = 40
"""Skips the branches that the mouse only crosses."""


class Highlight(QObject):
    """Draws in the background from a layer of its own, so thousands of blocks cost no stall."""

    def __init__(self, canvas: QgsMapCanvas, path: Path, parent: QObject) -> None:
        super().__init__(parent)
        self.picture = _Picture(canvas)
        self._canvas, self._path = canvas, path
        self._layer: tuple[int, QgsVectorLayer] | None = None
        self._wanted: tuple[int, list[int]] | None = None
        self._drawn: tuple[int, list[int]] | None = None
        self._job: QgsMapRendererParallelJob | None = None
        self._timer = QTimer(self)
        self._timer.setSingleShot(True)
        self._timer.timeout.connect(self._draw)
        listen(self, canvas.extentsChanged, self.clear)
        on_detach(self, self._leave_canvas)

    def show(self, date: int, blocks: list[int]) -> None:
        self._wanted = (date, blocks) if blocks else None
        self.picture.hide()
        self._timer.start(_DELAY_MS)

    def clear(self) -> None:
        self._wanted = None
        self.picture.hide()

    def _leave_canvas(self) -> None:
        self.clear()
        if self._job:
            self._job.cancel()
        self._canvas.scene().removeItem(self.picture)
        self._job = self._layer = None

    def _draw(self) -> None:
        if self._wanted is None or (self._job and self._job.isActive()):
            return
        date, blocks = self._drawn = self._wanted
        if self._layer is None or self._layer[0] != date:
            self._layer = (date, open_layer(self._path, date))
        layer = self._layer[1]
        lit, veiled = _symbols(layer)
        others = QgsRendererCategory(None, veiled, "")
        categories = [QgsRendererCategory(blocks, lit, ""), others]
        layer.setRenderer(QgsCategorizedSymbolRenderer("block", categories))
        settings = QgsMapSettings(self._canvas.mapSettings())
        settings.setLayers([layer])
        settings.setBackgroundColor(QColor(0, 0, 0, 0))
        self._job = QgsMapRendererParallelJob(settings)
        self._job.finished.connect(self._finish)
        self._job.start()

    def _finish(self) -> None:
        if self._job and self._wanted is self._drawn:
            self.picture.image = self._job.renderedImage()
            self.picture.setRect(self._canvas.extent())
            self.picture.show()
            self.picture.update()
        elif self._wanted:
            self._timer.start(0)


def _symbols(layer: QgsVectorLayer) -> tuple[QgsSymbol, QgsSymbol]:
    """Outline what is lit and veil the rest: a tint would read as another cluster's colour."""
    veil = "255,255,255,185"
    if layer.geometryType() == QgsWkbTypes.GeometryType.LineGeometry:
        return (
            QgsLineSymbol.createSimple({"line_color": "#111111", "line_width": "0.25"}),
            QgsLineSymbol.createSimple({"line_color": veil, "line_width": "0.9"}),
        )
    return (
        QgsFillSymbol.createSimple(
            {"style": "no", "outline_color": "#111111", "outline_width": "0.3"}
        ),
        QgsFillSymbol.createSimple({"color": veil, "outline_style": "no"}),
    )


class _Picture(QgsMapCanvasItem):
    """An image of the whole canvas."""

    def __init__(self, canvas: QgsMapCanvas) -> None:
        super().__init__(canvas)
        self.image = QImage()
        self.hide()

    def paint(self, painter: QPainter, *_: object) -> None:
        painter.drawImage(QPointF(0, 0) - self.pos(), self.image)
