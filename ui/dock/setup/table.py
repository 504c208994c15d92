"""The table of layers: each one's role, date and field, a click away from its choices."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import QModelIndex, QRect, QSize, Qt, pyqtSignal
from qgis.PyQt.QtGui import QIcon, QKeyEvent, QMouseEvent, QPainter, QPalette, QResizeEvent
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QMenu,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from ....core.common.errors import StudyError
from ....core.common.i18n import tr, trn
from ....core.formats.year_names import SUBLAYER_MARK, read_years
from ....core.inputs.choices import Role
from ....core.inputs.layer_config import ROLE_LABELS, LayerConfig, roles_of
from ....core.inputs.plan import READY_CLASSED
from ....core.inputs.proposal.advice import why_unused
from ....core.inputs.proposal.guess import TOPOGRAPHIC, guess_use
from ....core.inputs.proposal.layer_profile import GeometryKind, LayerProfile
from ...plain_text import plain_tip
from . import menus
from .proposal import Proposal

NAME, ROLE, DATE, FIELD = range(4)
_HAS_MENU = Qt.ItemDataRole.UserRole
_ARROW_WIDTH = 14
_MIN_NAME_SHARE = 0.3
_ICONS = {
    GeometryKind.LINES: "/mIconLineLayer.svg",
    GeometryKind.POLYGONS: "/mIconPolygonLayer.svg",
    GeometryKind.RASTER: "/mIconRaster.svg",
}


class LayerTable(QTableWidget):
    """Shows a `Proposal` and edits it. A role or a year goes to all the selected rows."""

    mistyped = pyqtSignal(object)
    """Carries a `StudyError`."""

    def __init__(self, proposal: Proposal, parent: QWidget) -> None:
        super().__init__(0, 4, parent)
        self._proposal = proposal
        self._rows: list[tuple[LayerProfile, LayerConfig]] = []
        self.setAccessibleName(tr("Layers"))
        self.setHorizontalHeaderLabels([tr("Layer"), tr("Role"), tr("Date"), tr("Field")])
        self.setItemDelegate(_Cell(self))
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setEditTriggers(QAbstractItemView.EditTrigger.AnyKeyPressed)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setShowGrid(False)
        self.setAlternatingRowColors(True)
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setSectionResizeMode(NAME, QHeaderView.ResizeMode.Stretch)
        proposal.changed.connect(self._show_rows)

    def sizeHint(self) -> QSize:
        return QSize(0, self._height_of(max(self.rowCount(), 4)))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, self._height_of(4))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit_columns()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.pos())
        plain_click = event.modifiers() == Qt.KeyboardModifier.NoModifier
        opens_menu = plain_click and index.data(_HAS_MENU)
        if not (opens_menu and self.selectionModel().isSelected(index)):
            super().mousePressEvent(event)
        if opens_menu:
            self.setState(QAbstractItemView.State.NoState)
            self._open_menu(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys = Qt.Key.Key_Space, Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_F2
        editing = self.state() == QAbstractItemView.State.EditingState
        if event.key() in keys and self.currentIndex().data(_HAS_MENU) and not editing:
            self._open_menu(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def take_years(self, row: int, text: str) -> None:
        """Date a row, and the other selected ones, by what was typed in its cell."""
        profile, use = self._rows[row]
        try:
            years = read_years(text)
        except StudyError as error:
            self.mistyped.emit(error)
            return
        needed = max(len(use.fields), 1)
        if len(years) == needed:
            self._proposal.edit(
                {
                    each.layer_id: replace(
                        own, dates=years, start_field="", end_field="", remark=""
                    )
                    for each, own in self._selected(profile, use)
                    if _takes_years(own) and max(len(own.fields), 1) == needed
                }
            )
        elif years:
            remedy = trn(needed, "Type {n} year.", "Type {n} years, one for each field.")
            self.mistyped.emit(StudyError(tr("There are too many or too few dates."), remedy))

    def years_in(self, row: int) -> str:
        return ", ".join(map(str, self._rows[row][1].dates))

    def _height_of(self, rows: int) -> int:
        header = self.horizontalHeader().sizeHint().height()
        return header + rows * self.verticalHeader().defaultSectionSize() + 2 * self.frameWidth()

    def _show_rows(self) -> None:
        rows = list(zip(self._proposal.profiles, self._proposal.uses.values()))
        if [profile.layer_id for profile, _ in rows] != [
            profile.layer_id for profile, _ in self._rows
        ]:
            self.reset()
        shown, self._rows = self._rows, rows
        self.setRowCount(len(rows))
        for row, (profile, use) in enumerate(rows):
            if shown[row : row + 1] != [(profile, use)]:
                for column, item in enumerate(self._items(profile, use)):
                    self.setItem(row, column, item)
        choosing = (
            use for each, use in rows if each.shape is not GeometryKind.RASTER or each.fields[1:]
        )
        self.setColumnHidden(FIELD, not any(map(_takes_field, choosing)))
        self.updateGeometry()
        self._fit_columns()

    def _items(self, profile: LayerProfile, use: LayerConfig) -> list[QTableWidgetItem]:
        short = tr(ROLE_LABELS[use.role][0]) + " +" * len(use.also)
        long = roles_of(use)
        if use.role is None and not use.remark and not self._proposal.is_edited:
            long = why_unused(profile, self._proposal.profiles)
        texts = [profile.name, short, _date_text(use), _field_text(use)]
        tips = [profile.name, long, _date_tip(use), ", ".join(use.fields)]
        items = [QTableWidgetItem(text) for text in texts]
        for column, (item, tip) in enumerate(zip(items, tips)):
            item.setData(_HAS_MENU, column != NAME and bool(item.text()))
            item.setToolTip(plain_tip(tip) + plain_tip(use.remark))
            if column != DATE or not _takes_years(use):
                item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsEditable)
            if use.role is None:
                font = item.font()
                font.setItalic(True)
                item.setFont(font)
        if not use.remark or use.role is None:
            items[NAME].setText(profile.name.rpartition(SUBLAYER_MARK)[2])
        items[NAME].setIcon(_icon(profile, use))
        return items

    def _fit_columns(self) -> None:
        """Give the choices the room they need, as long as the names keep some."""
        columns = [column for column in (ROLE, DATE, FIELD) if not self.isColumnHidden(column)]
        header = self.horizontalHeader()
        widths = {c: max(self.sizeHintForColumn(c), header.sectionSizeHint(c)) for c in columns}
        room = int(self.viewport().width() * (1 - _MIN_NAME_SHARE))
        for count, column in zip(
            range(len(columns), 0, -1), sorted(columns, key=widths.__getitem__)
        ):
            self.setColumnWidth(column, min(widths[column], room // count))
            room -= self.columnWidth(column)

    def _selected(
        self, profile: LayerProfile, use: LayerConfig
    ) -> list[tuple[LayerProfile, LayerConfig]]:
        rows = [self._rows[index.row()] for index in self.selectionModel().selectedRows()]
        return rows if (profile, use) in rows else [(profile, use)]

    def _open_menu(self, index: QModelIndex) -> None:
        profile, use = self._rows[index.row()]
        menu = QMenu(self)
        menu.aboutToHide.connect(menu.deleteLater)

        def choose(chosen: LayerConfig) -> None:
            self._proposal.edit({profile.layer_id: chosen})

        if index.column() == ROLE:
            menus.fill_roles(menu, profile, use, partial(self._give_role, profile, use))
        elif index.column() == DATE:
            menus.fill_dates(
                menu, profile, use, choose, partial(self._type_years, profile.layer_id)
            )
        else:
            menus.fill_fields(menu, profile, use, choose)
        menu.popup(self.viewport().mapToGlobal(self.visualRect(index).bottomLeft()))

    def _type_years(self, layer_id: str) -> None:
        for row, (profile, _) in enumerate(self._rows):
            if profile.layer_id == layer_id:
                self.editItem(self.item(row, DATE))

    def _give_role(self, profile: LayerProfile, use: LayerConfig, role: Role | None) -> None:
        rows = [(profile, use)] if role is Role.AREA else self._selected(profile, use)
        self._proposal.edit(
            {
                each.layer_id: _in_role(each, own, role)
                for each, own in rows
                if menus.suits(role, each) and own.role is not role
            }
        )


class _Cell(QStyledItemDelegate):
    """Draws an arrow on the cells that have a menu, and hands typed years to the table."""

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: QModelIndex) -> None:
        cell = QStyleOptionViewItem(option)
        self.initStyleOption(cell, index)
        style = cell.widget.style()
        if cell.font.italic():
            faint = cell.palette.color(QPalette.ColorRole.Text)
            faint.setAlphaF(0.65)
            cell.palette.setColor(QPalette.ColorRole.Text, faint)
        if index.data(_HAS_MENU):
            room = cell.rect.width() - _ARROW_WIDTH - 6
            cell.text = cell.fontMetrics.elidedText(cell.text, cell.textElideMode, room)
        style.drawControl(QStyle.ControlElement.CE_ItemViewItem, cell, painter, cell.widget)
        if index.data(_HAS_MENU):
            box = cell.rect
            cell.rect = QRect(box.right() - _ARROW_WIDTH, box.center().y() - 4, 10, 10)
            style.drawPrimitive(QStyle.PrimitiveElement.PE_IndicatorArrowDown, cell, painter)

    def sizeHint(self, option: QStyleOptionViewItem, index: QModelIndex) -> QSize:
        return super().sizeHint(option, index) + QSize(_ARROW_WIDTH + 2, 0)

    def setEditorData(self, editor: QWidget, index: QModelIndex) -> None:
        editor.setText(self.parent().years_in(index.row()))

    def setModelData(self, editor: QWidget, model: object, index: QModelIndex) -> None:
        self.parent().take_years(index.row(), editor.text())


def _in_role(profile: LayerProfile, use: LayerConfig, role: Role | None) -> LayerConfig:
    """Keep the layer's date where the new role reads it the same way."""
    if use.role in TOPOGRAPHIC and role in TOPOGRAPHIC:
        return replace(use, role=role, also=())
    return guess_use(profile, role)


def _takes_field(use: LayerConfig) -> bool:
    return use.role in READY_CLASSED


def _takes_years(use: LayerConfig) -> bool:
    return use.role not in (None, Role.AREA, Role.PARCELS, Role.SERIES) or bool(use.dates)


def _icon(profile: LayerProfile, use: LayerConfig) -> QIcon:
    doubtful = use.role and use.remark
    return QgsApplication.getThemeIcon("/mIconWarning.svg" if doubtful else _ICONS[profile.shape])


def _date_text(use: LayerConfig) -> str:
    if use.role in (None, Role.AREA):
        return ""
    if use.dates:
        return "–".join(map(str, dict.fromkeys((min(use.dates), max(use.dates)))))
    if use.start_field or use.end_field:
        return use.start_field + (f" → {use.end_field}" if use.end_field else "")
    return tr("Choose") if _takes_field(use) else tr("All dates")


def _date_tip(use: LayerConfig) -> str:
    if use.start_field:
        return tr("Each feature is dated by its field {field}.", field=_date_text(use))
    return ", ".join(map(str, use.dates))


def _field_text(use: LayerConfig) -> str:
    if not _takes_field(use):
        return ""
    if len(use.fields) > 1:
        return tr("{n} fields", n=len(use.fields))
    lacking = tr("None") if use.role is Role.PARCELS else tr("Choose")
    return use.fields[0] if use.fields else lacking
