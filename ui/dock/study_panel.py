"""What the panels of an open study share."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt, pyqtBoundSignal
from qgis.PyQt.QtGui import QColor, QIcon, QPainter, QPixmap, QShowEvent
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QLabel,
    QTableView,
    QToolButton,
    QWidget,
)

from ..icons import theme_icon
from ..lifetime import listen
from ..open_study import OpenStudy
from ..plain_text import plain_label
from ..task import Jobs

_SWATCH_PIXELS = 48


class StudyPanel(QWidget):
    """Calls `refresh` when one of its signals fires, or else when it is next shown."""

    def __init__(self, open: OpenStudy, parent: QWidget | None, *signals: pyqtBoundSignal) -> None:
        super().__init__(parent)
        self.open = open
        self.jobs = Jobs(self)
        self.jobs.failed.connect(open.failed)
        for signal in signals:
            listen(self, signal, self._follow)

    def refresh(self) -> None:
        """Show the study as it is now. This should cost little if nothing has changed."""
        raise NotImplementedError

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self._follow()

    def _follow(self) -> None:
        if self.isVisible():
            self.refresh()


def colour_icon(colour: str) -> QIcon:
    """Make a square that keeps its colour in a selected row."""
    pixmap = QPixmap(_SWATCH_PIXELS, _SWATCH_PIXELS)
    pixmap.fill(QColor(Qt.GlobalColor.gray))
    painter = QPainter(pixmap)
    painter.fillRect(pixmap.rect().adjusted(3, 3, -3, -3), QColor(colour))
    painter.end()
    icon = QIcon(pixmap)
    icon.addPixmap(pixmap, QIcon.Mode.Selected)
    return icon


def heading_label() -> QLabel:
    label = plain_label()
    font = label.font()
    font.setBold(True)
    label.setFont(font)
    label.setIndent(6)
    return label


def tool_button(icon: str, text: str) -> QToolButton:
    """Make a flat button that shows an icon of QGIS's theme, and its text on hover."""
    button = QToolButton()
    button.setIcon(theme_icon(icon))
    button.setText(text)
    button.setToolTip(text)
    button.setAutoRaise(True)
    return button


def as_list(view: QTableView, stretched: int) -> None:
    """Make a table that has its model read as a list of rows, with one column taking the slack."""
    view.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
    view.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
    view.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    view.setShowGrid(False)
    view.setTabKeyNavigation(False)
    rows, columns = view.verticalHeader(), view.horizontalHeader()
    rows.hide()
    rows.setMinimumSectionSize(view.fontMetrics().height() + 5)
    rows.setDefaultSectionSize(rows.minimumSectionSize())
    columns.setHighlightSections(False)
    columns.setSectionsClickable(False)
    columns.setResizeContentsPrecision(20)
    columns.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
    columns.setSectionResizeMode(stretched, QHeaderView.ResizeMode.Stretch)
