"""The small plot of weighted silhouette against the number of clusters."""

from __future__ import annotations

from qgis.PyQt.QtCore import QEvent, QPointF, QRectF, QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from qgis.PyQt.QtWidgets import QSizePolicy, QToolTip, QWidget

from ....core.common.i18n import number, tr
from ...dendrogram.ink import Lettering, TreeColours
from ...open_study import OpenStudy
from ...plain_text import plain_tip


class SilhouettePlot(QWidget):
    """A ring marks the suggested cut and a dot the present one. A click picks another."""

    picked = pyqtSignal(int)

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self._open = open
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        self.setMaximumWidth(16 * self.fontMetrics().height())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAccessibleName(tr("How distinct the clusters are"))
        open.changed.connect(self.update)

    def points(self) -> dict[int, QPointF]:
        """Place each number of clusters."""
        curve = self._open.study.clustering.silhouettes
        if not curve:
            return {}
        box, low = QRectF(self.rect()).adjusted(6, 5, -6, -5), min(curve.values())
        across = box.width() / max(len(curve) - 1, 1)
        up = box.height() / max(max(curve.values()) - low, 0.05)
        return {
            count: QPointF(box.left() + across * (count - 2), box.bottom() - up * (value - low))
            for count, value in sorted(curve.items())
        }

    def minimumSizeHint(self) -> QSize:
        return QSize(3, 1) * self.fontMetrics().height()

    def paintEvent(self, event: QPaintEvent) -> None:
        points, study, ink = self.points(), self._open.study, TreeColours(self.palette())
        if not points:
            return
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(ink.faint, 1))
            painter.setBrush(ink.paper)
            box = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5)
            painter.drawRoundedRect(box, 2, 2)
            self._paint_caption(painter, ink)
            painter.setPen(QPen(ink.quiet, 1.3))
            painter.drawPolyline(QPolygonF(list(points.values())))
            if (suggested := study.clustering.suggested_count) in points:
                painter.setPen(QPen(ink.accent, 1.5))
                painter.drawEllipse(points[suggested], 4, 4)
            if (count := len(study.typology.pruning)) in points:
                painter.setPen(Qt.PenStyle.NoPen)
                painter.setBrush(ink.cut)
                painter.drawEllipse(points[count], 2.7, 2.7)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and self.points():
            self.picked.emit(self._count_at(event.pos().x()))

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and self.points():
            count = self._count_at(event.pos().x())
            tip = tr(
                "Cut into {count} clusters, the tree has a silhouette of {value}. The nearer to 1, "
                "the more distinct the clusters. Click to cut there.",
                count=count,
                value=number(self._open.study.clustering.silhouettes[count], 2),
            )
            QToolTip.showText(event.globalPos(), plain_tip(tip), self)
            return True
        return bool(super().event(event))

    def _paint_caption(self, painter: QPainter, ink: TreeColours) -> None:
        """Name the plot in a corner that the curve leaves free."""
        lettering, text = Lettering(painter, self.font(), 0.75), tr("Silhouette")
        width, height = lettering.width(text) + 4, lettering.height
        for top in (self.height() - height - 1, 1):
            box = QRectF(self.width() - width - 2, top, width, height)
            if box.left() > 0 and not any(map(box.contains, self.points().values())):
                lettering.write(box, text, ink.quiet, 0.5)
                return

    def _count_at(self, x: float) -> int:
        points = self.points()
        return min(points, key=lambda count: abs(points[count].x() - x))
