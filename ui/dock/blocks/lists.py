"""The two lists of blocks: those most worth a look, and those already corrected."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from qgis.PyQt.QtCore import QAbstractTableModel, QModelIndex, Qt, pyqtSignal
from qgis.PyQt.QtGui import QPainter, QPaintEvent, QPalette
from qgis.PyQt.QtWidgets import QTableView

from ....core.common.i18n import hectares, tr
from ....core.study.classification import Correction
from ....core.study.doubts import Doubt, DoubtKind
from ....core.study.study import Study
from ...charts.chart import class_swatch
from ...plain_text import plain_tip
from ..study_panel import as_list

Cells = tuple[str, str, str]
"""A date, what happened, and the same at length for a tooltip."""

_ROOT = QModelIndex()


class BlockList(QTableView):
    """Writes a row only when it is seen, since a whole town may have been corrected at once."""

    chosen = pyqtSignal(object)

    def __init__(self, empty_text: str) -> None:
        super().__init__()
        self.empty_text = empty_text
        self.rows = _Rows(self)
        self.setModel(self.rows)
        as_list(self, 1)
        self.setWordWrap(False)
        self.horizontalHeader().hide()
        self.selectionModel().selectionChanged.connect(self._tell)
        self.activated.connect(self._tell)

    @property
    def current(self) -> Any:
        rows = self.selectionModel().selectedRows()
        return self.rows.items[rows[0].row()] if rows else None

    def show_items(self, items: Sequence[Any], write: Callable[[Any], Cells]) -> None:
        """Replace the rows, staying at the same height in the list."""
        place = self.verticalScrollBar().value()
        self.rows.beginResetModel()
        self.rows.items, self.rows.write = items, write
        self.rows.endResetModel()
        self.verticalScrollBar().setValue(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if not self.rows.items:
            painter = QPainter(self.viewport())
            painter.setPen(self.palette().color(QPalette.ColorRole.Text))
            painter.setOpacity(0.85)
            room = self.viewport().rect().adjusted(6, 4, -6, 0)
            painter.drawText(room, Qt.TextFlag.TextWordWrap, self.empty_text)
            painter.end()

    def _tell(self) -> None:
        if self.current is not None:
            self.chosen.emit(self.current)


class _Rows(QAbstractTableModel):
    items: Sequence[Any] = ()
    write: Callable[[Any], Cells]

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else 2

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        if role == Qt.ItemDataRole.DisplayRole:
            return self.write(self.items[index.row()])[index.column()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return plain_tip(self.write(self.items[index.row()])[2])
        return None


def write_doubt(study: Study, doubt: Doubt) -> Cells:
    own = study.classes.codes[doubt.survey][doubt.row]
    codes, why = {
        DoubtKind.FLIPS: (
            (doubt.likely, own, doubt.likely),
            tr("It has this class at one date only, and then goes back."),
        ),
        DoubtKind.NO_CAUSE: (
            (doubt.likely, own),
            tr("Its class changes, though its measures hardly do."),
        ),
        DoubtKind.GUESSED: ((own,), tr("Its buildings were judged by their shape.")),
    }[doubt.kind]
    story = " → ".join(_name(study, code) for code in codes)
    size = f"{hectares(doubt.hectares)} · " if doubt.hectares else ""
    return str(study.dates[doubt.survey]), size + story, f"{story}\n{why}"


def write_correction(study: Study, correction: Correction) -> Cells:
    date = str(correction.date)
    if correction.row < 0:
        text = tr("Block not found: {name}", name=_name(study, correction.code))
        why = tr(
            "The last run has no such block or class. It applies again if a run brings it back."
        )
        return date, text, f"{text}\n{why}"
    proposed = study.classes.proposed[study.dates.index(correction.date)][correction.row]
    text = tr(
        "{new}, in place of {old}", new=_name(study, correction.code), old=_name(study, proposed)
    )
    return date, text, text


def _name(study: Study, code: str) -> str:
    return class_swatch(study, code).labels[0]
