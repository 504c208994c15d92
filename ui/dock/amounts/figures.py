"""A sortable table of figures, whose rows may unfold. It writes only the cells that are seen."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from qgis.PyQt.QtCore import QAbstractItemModel, QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtGui import QColor, QFont
from qgis.PyQt.QtWidgets import QHeaderView, QTreeView

from ....core.common.arrays import Floats
from ....core.common.i18n import number
from ...plain_text import plain_tip

Role = Qt.ItemDataRole
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column:
    """A column of figures. Its heading may have two lines."""

    heading: str
    tip: str = ""
    write: Callable[[float], str] = number


@dataclass(frozen=True, eq=False)
class FigureRows:
    """Named rows of figures, a column each. NaN leaves a cell empty."""

    labels: Sequence[str]
    values: Floats
    colours: Sequence[str] = ()


@dataclass(frozen=True, eq=False)
class Figures:
    """All that a table shows."""

    heading: str
    columns: Sequence[Column]
    rows: FigureRows
    under: Callable[[int], FigureRows]
    """Gives what a row unfolds into."""
    unfolding: Container[int] = ()
    """The rows that do."""
    totals: int = 0
    """How many rows stay first, in bold, however the others are sorted."""


_NO_ROWS = FigureRows((), np.zeros((0, 0)))


class FigureTable(QTreeView):
    """Keeps its order and its unfolded rows when it is given new figures."""

    row_activated = pyqtSignal(int, int)
    """Carries the top row, numbered as it was given, and the row clicked under it or -1."""

    def __init__(self) -> None:
        super().__init__()
        self._model = _Model(self)
        self._unfolded: set[str] = set()
        self.setModel(self._model)
        self.setUniformRowHeights(True)
        self.setAlternatingRowColors(True)
        self.setIndentation(self.fontMetrics().height() * 3 // 4)
        self.header().setStretchLastSection(False)
        self.header().setSectionsMovable(False)
        self.header().setSectionsClickable(True)
        self.header().sectionClicked.connect(self._sort)
        self.expanded.connect(lambda index: self._unfolded.add(index.data()))
        self.collapsed.connect(lambda index: self._unfolded.discard(index.data()))
        self.clicked.connect(self._activate)
        self.activated.connect(self._activate)

    def show_figures(self, figures: Figures) -> None:
        scrolled = self.verticalScrollBar().value()
        if figures.columns != self._model.figures.columns:
            self._model.sorted_by = 0
        self._model.fill(figures)
        self.setRootIsDecorated(bool(figures.unfolding))
        for place, row in enumerate(self._model.order):
            if row < figures.totals or figures.rows.labels[row] in self._unfolded:
                self.expand(self._model.index(place, 0))
        self._fit_columns(figures)
        self.verticalScrollBar().setValue(scrolled)

    def _fit_columns(self, figures: Figures) -> None:
        metrics, bold = self.fontMetrics(), 1.15
        largest = np.nan_to_num(abs(figures.rows.values)).max(axis=0, initial=0)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        for at, (column, value) in enumerate(zip(figures.columns, largest), 1):
            width = max(map(metrics.horizontalAdvance, column.heading.split("\n")))
            width = max(width, round(bold * metrics.horizontalAdvance(column.write(value))))
            self.setColumnWidth(at, width + metrics.height() * 3 // 4)

    def _sort(self, column: int) -> None:
        self._model.sorted_by = column
        self.show_figures(self._model.figures)

    def _activate(self, index: QModelIndex) -> None:
        above = index.parent().row()
        top, under = (above, index.row()) if above >= 0 else (index.row(), -1)
        self.row_activated.emit(self._model.order[top], under)


class _Model(QAbstractItemModel):
    """An index's id is 0 for a top row, and else its parent's place plus 1."""

    def __init__(self, parent: QTreeView) -> None:
        super().__init__(parent)
        self.sorted_by = 0
        """The column whose largest figures come first; 0 for the order given."""
        self.fill(Figures("", (), _NO_ROWS, lambda _: _NO_ROWS))

    def fill(self, figures: Figures) -> None:
        self.beginResetModel()
        self.figures = figures
        self._under = cache(figures.under)
        keys = np.zeros(len(figures.rows.labels))
        if self.sorted_by:
            keys = -figures.rows.values[:, self.sorted_by - 1].astype(float)
        keys[: figures.totals] = -np.inf
        self.order: list[int] = np.argsort(keys, kind="stable").tolist()
        self.endResetModel()

    def index(self, row: int, column: int, parent: QModelIndex = _ROOT) -> QModelIndex:
        if not self.hasIndex(row, column, parent):
            return _ROOT
        return self.createIndex(row, column, parent.row() + 1)

    def parent(self, index: QModelIndex) -> QModelIndex:
        return self.createIndex(index.internalId() - 1, 0, 0) if index.internalId() else _ROOT

    def hasChildren(self, parent: QModelIndex = _ROOT) -> bool:
        if not parent.isValid():
            return True
        is_top = not parent.internalId() and not parent.column()
        return is_top and self.order[parent.row()] in self.figures.unfolding

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        if not parent.isValid():
            return len(self.order)
        return len(self._under(self.order[parent.row()]).labels) if self.hasChildren(parent) else 0

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return len(self.figures.columns) + 1

    def headerData(self, section: int, _: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        column = (Column(self.figures.heading), *self.figures.columns)[section]
        if role == Role.TextAlignmentRole and section:
            return _RIGHT
        if role == Role.FontRole and 0 < section == self.sorted_by:
            font = QFont()
            font.setUnderline(True)
            return font
        return {Role.DisplayRole: column.heading, Role.ToolTipRole: plain_tip(column.tip)}.get(role)

    def data(self, index: QModelIndex, role: int = Role.DisplayRole) -> Any:
        above, column = index.internalId(), index.column()
        rows = self._under(self.order[above - 1]) if above else self.figures.rows
        row = index.row() if above else self.order[index.row()]
        if role == Role.FontRole and not above and row < self.figures.totals:
            font = QFont()
            font.setBold(True)
            return font
        if role == Role.ToolTipRole:
            return plain_tip(rows.labels[row])
        if column and role == Role.DisplayRole:
            value = float(rows.values[row, column - 1])
            return "" if np.isnan(value) else self.figures.columns[column - 1].write(value)
        if column:
            return _RIGHT if role == Role.TextAlignmentRole else None
        if role == Role.DecorationRole and rows.colours:
            return QColor(rows.colours[row])
        return rows.labels[row] if role == Role.DisplayRole else None
