"""The clusters as rows, after one for the whole study."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from qgis.PyQt.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt

from ....core.common.i18n import percent, tr
from ....core.study.settings import Weighting
from ....core.study.study import Study
from ....core.study.wording import write_size
from ...open_study import OpenStudy
from ...plain_text import plain_tip
from ..cluster_actions import amend, rename
from ..study_panel import colour_icon

NAME, WHEN, SHARE = range(3)
_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class ClusterRow:
    """A cluster if it has a `node`."""

    name: str
    tip: str
    when: str = ""
    share: str = ""
    colour: str = ""
    node: int | None = None
    hidden: bool = False


class ClusterModel(QAbstractTableModel):
    """Ticking a row shows its cluster on the map, and editing it renames the cluster."""

    def __init__(self, open: OpenStudy, parent: QObject) -> None:
        super().__init__(parent)
        self.open = open
        self.rows: list[ClusterRow] = []
        self._shown: tuple[Study, Weighting] | None = None

    def refresh(self) -> None:
        """Follow the study, keeping the view's place if the clusters are the same ones."""
        before, self._shown = self._shown, (self.open.study, self.open.viewing.shares_by)
        if before == self._shown:
            return
        rows = _list_rows(*self._shown)
        same_tree = before is not None and before[0].tree is self.open.study.tree
        if same_tree and [row.node for row in rows] == [row.node for row in self.rows]:
            self.rows = rows
            self.dataChanged.emit(self.index(0, NAME), self.index(len(rows) - 1, SHARE))
            self.headerDataChanged.emit(Qt.Orientation.Horizontal, NAME, SHARE)
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()

    def rowCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: QModelIndex = _ROOT) -> int:
        return 0 if parent.isValid() else 3

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = 0) -> Any:
        if orientation != Qt.Orientation.Horizontal or role != _Role.DisplayRole:
            return None
        return (tr("Kind of change"), tr("Mostly in"), tr("Share"))[section]

    def flags(self, index: QModelIndex) -> Qt.ItemFlag:
        flags = Qt.ItemFlag.ItemIsEnabled | Qt.ItemFlag.ItemIsSelectable
        if index.column() == NAME and self.rows[index.row()].node is not None:
            flags |= Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable
        return flags

    def data(self, index: QModelIndex, role: int = 0) -> Any:
        row, named = self.rows[index.row()], index.column() == NAME
        if role in (_Role.DisplayRole, _Role.EditRole):
            return (row.name, row.when, row.share)[index.column()]
        if role == _Role.ToolTipRole:
            return plain_tip(row.tip)
        if role == _Role.TextAlignmentRole and not named:
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == _Role.DecorationRole and named and row.colour:
            return colour_icon(row.colour)
        if role == _Role.CheckStateRole and named and row.node is not None:
            return Qt.CheckState.Unchecked if row.hidden else Qt.CheckState.Checked
        return None

    def setData(self, index: QModelIndex, value: Any, role: int = _Role.EditRole) -> bool:
        row = self.rows[index.row()]
        if row.node is None:
            return False
        if role == _Role.CheckStateRole:
            amend(self.open, row.node, hidden=not row.hidden)
        else:
            rename(self.open, row.node, value)
        return True


def _list_rows(study: Study, by: Weighting) -> list[ClusterRow]:
    rows = [ClusterRow(tr("Whole study"), tr("Charts of the whole study"))]
    for cluster in study.clusters:
        hint = tr("Untick to hide it on the map. Double-click to rename it.")
        size = write_size(cluster.paths, cluster.hectares)
        name, tip = cluster.name, f"{cluster.name}\n{size}\n{hint}"
        when, share = study.main_period(cluster.node), percent(study.share(cluster.nodes, by))
        rows.append(
            ClusterRow(name, tip, when, share, cluster.colour, cluster.node, cluster.hidden)
        )
    return rows
