"""The colour-shaded grid. It only shows a table and reports what is typed."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from qgis.PyQt.QtCore import QAbstractTableModel, QModelIndex, QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QResizeEvent
from qgis.PyQt.QtWidgets import QAbstractItemView, QHeaderView, QTableView, QWidget

from ....core.classes.nomenclature import LandClass
from ....core.common.arrays import Floats
from ....core.common.i18n import number
from ...dendrogram.ink import TreeColours, text_on
from ...plain_text import plain_tip

Role = Qt.ItemDataRole
_SHADE, _CLOSER, _FURTHER = "#2b6ca3", "#0072b2", "#d55e00"


class GridModel(QAbstractTableModel):
    typed = pyqtSignal(str, str, str)
    """Two class codes, and the text typed for them."""

    def __init__(self, view: QWidget) -> None:
        super().__init__(view)
        self._view = view
        self.classes: Sequence[LandClass] = ()
        self._values = self._proposed = np.zeros((0, 0))
        self._largest = 1.0

    def show(self, classes: Sequence[LandClass], values: Floats, proposed: Floats | None) -> None:
        """Show a table to edit, or else how a proposed one differs from it."""
        same_classes = classes == self.classes
        if not same_classes:
            self.beginResetModel()
        self.classes, self._values, self._largest = classes, values, float(values.max()) or 1.0
        self._proposed = values if proposed is None else proposed
        if same_classes:
            self._view.viewport().update()
        else:
            self.endResetModel()

    @property
    def shows_difference(self) -> bool:
        return self._proposed is not self._values

    def rowCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.classes)

    def columnCount(self, parent: QModelIndex | None = None) -> int:
        return len(self.classes)

    def flags(self, index: QModelIndex) -> Any:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        fixed = index.row() == index.column() or self.shows_difference
        return flags if fixed else flags | Qt.ItemFlag.ItemIsEditable

    def headerData(self, section: int, side: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        land, is_row = self.classes[section], side == Qt.Orientation.Vertical
        if role == Role.DisplayRole:
            named = is_row and land.short_name != land.code
            text = f"{land.code}  {land.short_name}" if named else land.code
            metrics = self._view.fontMetrics()
            return metrics.elidedText(text, Qt.TextElideMode.ElideRight, 14 * metrics.height())
        if role == Role.ToolTipRole:
            return plain_tip(land.name)
        return QColor(land.colour) if role == Role.DecorationRole and is_row else None

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        cell = index.row(), index.column()
        if role == Role.DisplayRole:
            return "" if cell[0] == cell[1] else self._write(cell, 3)
        if role == Role.EditRole:
            return self._write(cell, 10)
        if role == Role.ToolTipRole:
            return plain_tip(self._describe(index))
        if role == Role.BackgroundRole:
            return self._fill(cell)
        if role == Role.ForegroundRole:
            return text_on(self._fill(cell).name())
        return int(Qt.AlignmentFlag.AlignCenter) if role == Role.TextAlignmentRole else None

    def setData(self, index: QModelIndex, text: Any, role: int = Role.EditRole) -> bool:
        if text != self.data(index, Role.EditRole):
            self.typed.emit(self.classes[index.row()].code, self.classes[index.column()].code, text)
        return True

    def _describe(self, index: QModelIndex) -> str:
        """Name a cell's two classes in full, with its value."""
        first, second = self.classes[index.row()], self.classes[index.column()]
        return f"{first.name} ↔ {second.name} = {self.data(index, Role.EditRole)}"

    def _write(self, cell: tuple[int, int], digits: int) -> str:
        values = dict.fromkeys((self._values[cell], self._proposed[cell]))
        return "→".join(_shortest(value, digits) for value in values)

    def _fill(self, cell: tuple[int, int]) -> QColor:
        ink, value = TreeColours(self._view.palette()), self._values[cell]
        if cell[0] == cell[1]:
            return ink.tint(ink.text, 0.12)
        if not self.shows_difference:
            return ink.tint(_SHADE, value / self._largest)
        change = self._proposed[cell] - value
        strength = min(0.35 + 2 * abs(change) / self._largest, 1) if change else 0
        return ink.tint(_FURTHER if change > 0 else _CLOSER, strength)


class MatrixView(QTableView):
    """Its cells share the width, down to what their numbers need."""

    def __init__(self) -> None:
        super().__init__()
        self.table = GridModel(self)
        self.setModel(self.table)
        self.setSelectionMode(QAbstractItemView.SelectionMode.SingleSelection)
        self.setCornerButtonEnabled(False)
        self.setWordWrap(False)
        self.horizontalHeader().setTextElideMode(Qt.TextElideMode.ElideRight)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
            header.setSectionsClickable(False)
        self.verticalHeader().setDefaultSectionSize(round(1.6 * self.fontMetrics().height()))
        self._least = 0

    def show_table(
        self, classes: Sequence[LandClass], values: Floats, proposed: Floats | None = None
    ) -> None:
        self.table.show(classes, values, proposed)
        metrics, changed = self.fontMetrics(), np.argwhere(values != proposed)
        cells = [] if proposed is None else changed.tolist()
        texts = [self.table.data(self.table.index(*cell)) for cell in cells]
        texts += [_shortest(value, 3) for value in (0.25, values.max())]
        texts += [land.code[:8] for land in classes]
        self._least = max(map(metrics.horizontalAdvance, texts)) + metrics.height() * 2 // 3
        self._share_width()

    def sizeHint(self) -> QSize:
        count, header = min(len(self.table.classes), 16), self.verticalHeader()
        width = header.sizeHint().width() + count * self._least
        height = self.horizontalHeader().sizeHint().height() + count * header.defaultSectionSize()
        return QSize(width, height) + QSize(2, 2) * self.frameWidth()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._share_width()

    def _share_width(self) -> None:
        fair = self.viewport().width() // max(len(self.table.classes), 1)
        width = max(min(fair, 6 * self.fontMetrics().height()), self._least)
        self.horizontalHeader().setDefaultSectionSize(width)


def _shortest(value: float, digits: int) -> str:
    """Write up to so many significant digits, with no needless zero."""
    plain = np.format_float_positional(value, digits, fractional=False, trim="-")
    return number(value, len(plain.partition(".")[2]))
