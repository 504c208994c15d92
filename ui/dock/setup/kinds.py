"""The dialog that matches the values of a field to the kinds of building."""

from __future__ import annotations

from dataclasses import replace
from functools import partial

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from ....core.classes.building_kinds import KIND_LABELS, BuildingKind
from ....core.common.i18n import number, tr
from ....core.inputs.building_fields import HOUSING, use_of_value
from ....core.inputs.layer_config import LayerConfig
from ....core.inputs.proposal.advice import Rows, describe_kinds
from ...plain_text import plain_label
from .controls import add_row, combo_box, new_form

_VALUE, _COUNT, _KIND = range(3)


class KindsDialog(QDialog):
    """One field and its values serve for every layer of buildings that has that field."""

    def __init__(self, rows: Rows, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(tr("Kinds of building"))
        self._rows = rows
        own = next((use for _, use in rows if use.kind_field), LayerConfig())
        self._chosen = {own.kind_field: dict(own.kind_values)}
        self.field = combo_box([tr("The usual fields")])
        for name in dict.fromkeys(name for each, _ in rows for name in each.sample.categories):
            self.field.addItem(name, name)
        self.field.setCurrentIndex(max(self.field.findData(own.kind_field), 0))
        self.values = QTableWidget(0, 3)
        self.values.setHorizontalHeaderLabels([tr("Value"), tr("Buildings"), tr("Kind")])
        self.values.verticalHeader().hide()
        header = self.values.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Stretch)
        self.outcome = plain_label()
        standard = QDialogButtonBox.StandardButton
        buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        layout, form = QVBoxLayout(self), new_form()
        tip = tr("The field that says what each building is used for.")
        add_row(form, tr("Field of building uses"), self.field, tip)
        layout.addLayout(form)
        for widget in (self.values, self.outcome, buttons):
            layout.addWidget(widget)
        self.resize(36 * self.fontMetrics().height(), 26 * self.fontMetrics().height())
        self.field.currentIndexChanged.connect(self._list_values)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._list_values()

    @property
    def uses(self) -> dict[str, LayerConfig]:
        """By layer id, with what has been chosen."""
        field = self.field.currentData() or ""
        values = tuple(sorted(self._chosen.get(field, {}).items()))
        return {
            profile.layer_id: replace(use, kind_field=field, kind_values=values)
            if field in profile.fields
            else replace(use, kind_field="", kind_values=())
            for profile, use in self._rows
        }

    def _list_values(self) -> None:
        counts: dict[str, float] = {}
        for profile, _ in self._rows:
            for value, count in profile.sample.categories.get(self.field.currentData(), {}).items():
                counts[value] = counts.get(value, 0) + count * profile.sample.weight
        self.values.setRowCount(len(counts))
        for row, value in enumerate(sorted(counts, key=counts.__getitem__, reverse=True)):
            for column, text in ((_VALUE, value), (_COUNT, number(counts[value]))):
                item = QTableWidgetItem(text)
                item.setFlags(Qt.ItemFlag.ItemIsEnabled)
                self.values.setItem(row, column, item)
            self.values.setCellWidget(row, _KIND, self._kinds_for(value))
        self._show_outcome()

    def _kinds_for(self, value: str) -> QComboBox:
        """List the kinds, starting from the planner's choice or else from what the value says."""
        combo, usual = QComboBox(), use_of_value(value)
        combo.addItem(tr("Judged by its shape"), "")
        for kind, label in KIND_LABELS.items():
            combo.addItem(tr(label), kind.word)
        if usual == HOUSING:
            combo.addItem(tr("House or flats"), None)
            combo.setCurrentIndex(combo.count() - 1)
        elif usual in list(BuildingKind):
            combo.setCurrentIndex(int(usual) + 1)
        chosen = self._chosen.setdefault(self.field.currentData(), {})
        if value in chosen:
            combo.setCurrentIndex(combo.findData(chosen[value]))
        combo.currentIndexChanged.connect(partial(self._choose, chosen, value))
        return combo

    def _choose(self, chosen: dict[str, str], value: str, index: int) -> None:
        words = ("", *(kind.word for kind in KIND_LABELS))
        if index < len(words):
            chosen[value] = words[index]
        else:
            chosen.pop(value, None)
        self._show_outcome()

    def _show_outcome(self) -> None:
        uses = self.uses
        self.outcome.setText(describe_kinds([(p, uses[p.layer_id]) for p, _ in self._rows]))
