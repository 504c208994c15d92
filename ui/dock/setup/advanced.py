"""The settings that stay folded. Only those that concern the chosen layers are shown."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from qgis.core import QgsVectorLayer
from qgis.gui import QgsCollapsibleGroupBoxBasic, QgsExpressionLineEdit
from qgis.PyQt.QtCore import pyqtSignal
from qgis.PyQt.QtWidgets import QCheckBox, QComboBox, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.evolution.result import PathRule
from ....core.formats.dissimilarity import read_dissimilarity
from ....core.inputs.choices import BlockSettings, LayerChoice, Role
from ....core.inputs.layer_config import UNDATED_LABELS, WAYS, with_expressions
from ....core.inputs.plan import READY_CLASSED
from ....core.inputs.way_filters import KEEP_ALL, leave_out_presets
from ....core.study.settings import Settings, TreeSettings
from .controls import (
    FileChoice,
    add_row,
    combo_box,
    new_form,
    number_box,
    optional_number_box,
    show_row,
)
from .model import ModelChoice

Fields = Mapping[str, Sequence[str]]
"""The names of each layer's fields, by layer id."""


class Advanced(QgsCollapsibleGroupBoxBasic):
    changed = pyqtSignal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(tr("Advanced"), parent)
        # The box shows all its children as it unfolds, so the rows sit one level down.
        content = QWidget()
        QVBoxLayout(self).addWidget(content)
        self._form = new_form(content)
        self._presets: list[str] = []
        self._relevant: dict[QWidget, bool] = {}
        self.selected_area = QCheckBox(tr("Selection only"))
        self.edge = QCheckBox(tr("Cuts blocks"))
        self.edge.setChecked(BlockSettings.built_up_edge)
        self.clearance = number_box(0, 200, BlockSettings.clearance, " m")
        self.open_width = number_box(5, 500, BlockSettings.open_width, " m")
        self.undated = combo_box([tr(label) for label in UNDATED_LABELS.values()])
        self.leave_out = combo_box(_ways_left_out([]))
        self.expression = QgsExpressionLineEdit()
        self.tunnels = QgsExpressionLineEdit()
        self.gap = number_box(0, 1000, BlockSettings.gap, " m")
        self.tolerance = optional_number_box(10_000, tr("Automatic"), " m")
        self.paths = combo_box([tr("Each piece of ground"), tr("Every chain of linked blocks")])
        self.lag = optional_number_box(200, tr("No limit"))
        self.lag.setDecimals(0)
        self.dissimilarity = FileChoice(
            "CSV, XLSX (*.csv *.xlsx)", lambda path, _: read_dissimilarity(path)
        )
        self.default_table = QCheckBox(tr("Back to the default"))
        self.model = ModelChoice(self)
        self._add_rows()
        for combo in (self.undated, self.leave_out, self.paths):
            combo.currentIndexChanged.connect(self.changed)
        for signal in (
            self.selected_area.toggled,
            self.default_table.toggled,
            self.edge.toggled,
            self.clearance.valueChanged,
            self.open_width.valueChanged,
            self.gap.valueChanged,
            self.tolerance.valueChanged,
            self.lag.valueChanged,
            self.expression.expressionChanged,
            self.tunnels.expressionChanged,
            self.dissimilarity.read,
            self.model.changed,
        ):
            signal.connect(self.changed)
        self.setCollapsed(True)

    def follow(
        self,
        choices: Sequence[LayerChoice],
        fields: Fields,
        numeric: bool,
        own_table: bool,
        of_cells: bool,
    ) -> None:
        """Show the rows that matter to these layers, when comparing measures or classes.

        `own_table` tells that the study being run again has its own dissimilarity.
        """
        roles = {choice.role for choice in choices}
        roads = Role.NETWORK in roles
        ready_classed = bool(roles & set(READY_CLASSED))
        built = Role.BUILDINGS in roles and not ready_classed
        bounded = bool(roles & {Role.NETWORK, Role.BLOCKS})
        cut = built and (self.edge.isChecked() or not bounded)
        self._offer_presets(choices, fields)
        self._relevant = {
            self.selected_area: Role.AREA in roles,
            self.edge: built and bounded,
            self.clearance: cut,
            self.open_width: cut,
            self.undated: not ready_classed and any(choice.start_field for choice in choices),
            self.leave_out: roads,
            self.expression: roads and self._by_expression(),
            self.tunnels: bool(roles & set(WAYS)),
            self.gap: roads,
            self.tolerance: not (of_cells or roles & {Role.SERIES, Role.PARCELS}),
            self.paths: not numeric,
            self.lag: numeric,
            self.dissimilarity: not numeric,
            self.default_table: own_table and not numeric and not self.dissimilarity.filePath(),
            self.model.rules: not ready_classed,
            self.model.file: not ready_classed and self.model.is_own,
        }
        for control, shown in self._relevant.items():
            show_row(self._form, control, shown)
        kept = own_table and not self.default_table.isChecked()
        self.dissimilarity.lineEdit().setPlaceholderText(
            tr("The study's own") if kept else tr("Default")
        )
        self.model.matches.setVisible(self._relevant[self.model.file])

    def suggest_fields_of(self, layer: QgsVectorLayer | None) -> None:
        """Give the expression builder a layer to list the fields of."""
        self.expression.setLayer(layer)
        self.tunnels.setLayer(layer)

    def apply(self, settings: Settings, fields: Fields) -> Settings:
        """Complete settings that hold the layers and dates given to `follow`."""
        relevant = self._relevant
        blocks = replace(
            settings.blocks,
            layers=tuple(self._filtered(settings.blocks.layers, fields)),
            gap=self.gap.value(),
            built_up_edge=self.edge.isChecked(),
            clearance=self.clearance.value(),
            open_width=self.open_width.value(),
            undated=list(UNDATED_LABELS)[self.undated.currentIndex()],
        )
        tree = replace(
            settings.tree,
            paths=list(PathRule)[self.paths.currentIndex() if relevant[self.paths] else 0],
            window=int(self.lag.value()) if self.lag.value() >= 0 else None,
        )
        if relevant[self.dissimilarity] and (table := self.dissimilarity.checked()):
            tree = replace(tree, dissimilarity=table)
        elif relevant[self.default_table] and self.default_table.isChecked():
            tree = replace(tree, dissimilarity=None)
        model, matches = self.model.checked() if relevant[self.model.rules] else ("", {})
        tolerance = self.tolerance.value() if self.tolerance.value() >= 0 else None
        return replace(
            settings,
            blocks=blocks,
            tree=tree,
            tolerance=tolerance,
            model=model,
            model_fields=matches,
        )

    def show_settings(self, settings: Settings, fields: Fields) -> None:
        """Take up a study's settings, once `follow` has been given its layers."""
        choices = settings.blocks.layers
        self.selected_area.setChecked(any(choice.selected_only for choice in choices))
        self.undated.setCurrentIndex(list(UNDATED_LABELS).index(settings.blocks.undated))
        self.gap.setValue(settings.blocks.gap)
        self.edge.setChecked(settings.blocks.built_up_edge)
        self.clearance.setValue(settings.blocks.clearance)
        self.open_width.setValue(settings.blocks.open_width)
        self.tolerance.setValue(-1 if settings.tolerance is None else settings.tolerance)
        self.tunnels.setExpression(next((c.tunnels for c in choices if c.tunnels), ""))
        self.follow_tree(settings.tree, None)
        self.model.show(settings.model, settings.model_fields)
        own = next((choice for choice in choices if choice.leave_out), None)
        presets = _presets(fields.get(own.layer_id, ()) if own else ()).items()
        label = next((label for label, text in presets if own and text == own.leave_out), "")
        self.expression.setExpression(own.leave_out if own and not label else "")
        if own is None:
            self.leave_out.setCurrentIndex(0)
        else:
            self.leave_out.setCurrentText(label or tr("By an expression"))

    def follow_tree(self, tree: TreeSettings, before: TreeSettings | None) -> None:
        """Take up those of a tree's settings that differ from what they were, if that is known."""
        if not before or tree.paths != before.paths:
            self.paths.setCurrentIndex(list(PathRule).index(tree.paths))
        if not before or tree.window != before.window:
            self.lag.setValue(-1 if tree.window is None else tree.window)
        if not before or tree.dissimilarity != before.dissimilarity:
            self.dissimilarity.setFilePath("")
            self.default_table.setChecked(False)

    def _add_rows(self) -> None:
        for text, control, tip in (
            (tr("Study area"), self.selected_area, tr("Study only what is selected in its layer.")),
            (
                tr("Built-up ground"),
                self.edge,
                tr(
                    "A block that is part town and part field becomes two. Without this, each "
                    "street block has one class, and no land take is measured."
                ),
            ),
            (
                tr("Around a building"),
                self.clearance,
                tr("Ground this near to a building is its garden or yard, and counts as built-up."),
            ),
            (
                tr("Narrowest open land"),
                self.open_width,
                tr("Narrower ground between gardens, or up to a street, counts as built-up too."),
            ),
            (tr("Undated features"), self.undated, tr("What an empty start date means.")),
            (
                tr("Leave out"),
                self.leave_out,
                tr(
                    "Minor ways that should not cut blocks. Automatic leaves out the footpaths, "
                    "service ways and tracks of OpenStreetMap and Overture."
                ),
            ),
            (tr("Expression"), self.expression, tr("Expression for the ways to leave out")),
            (
                tr("Tunnels"),
                self.tunnels,
                tr(
                    "An expression for what runs underground and cuts no block. If it is empty, "
                    "the usual fields of BD TOPO and OpenStreetMap decide."
                ),
            ),
            (tr("Close gaps up to"), self.gap, tr("Lines that stop this short are joined.")),
            (
                tr("Ignore shifts under"),
                self.tolerance,
                tr("Two surveys never coincide: an overlap narrower than this is not a change."),
            ),
            (
                tr("What is followed"),
                self.paths,
                tr(
                    "Pieces of ground give the histories that really happened. Chains of blocks, "
                    "as published, add those made up by blocks that merge and later split."
                ),
            ),
            (tr("Dates apart, at most"), self.lag, tr("Most dates between two compared values")),
            (
                tr("Likeness of classes"),
                self.dissimilarity,
                tr("A table of how different each class is from each other."),
            ),
            (" ", self.default_table, tr("Drop the dissimilarity that the study has now.")),
            (tr("Classes of blocks"), self.model.rules, tr("What gives each block its class.")),
            (tr("Model"), self.model.file, tr("A PMML file that gives each block its class.")),
        ):
            add_row(self._form, text, control, tip)
        self._form.addRow(self.model.matches)

    def _by_expression(self) -> bool:
        return self.leave_out.currentIndex() == self.leave_out.count() - 1

    def _offer_presets(self, choices: Sequence[LayerChoice], fields: Fields) -> None:
        names = [name for c in choices if c.role is Role.NETWORK for name in fields[c.layer_id]]
        presets = [label for label, _ in leave_out_presets(names)]
        if presets != self._presets:
            self._presets = presets
            _replace_items(self.leave_out, _ways_left_out(presets))

    def _filtered(self, choices: Sequence[LayerChoice], fields: Fields) -> list[LayerChoice]:
        typed = (
            edit.expression() if self._relevant[edit] else ""
            for edit in (self.expression, self.tunnels)
        )
        filtered = []
        for choice in with_expressions(choices, fields, *typed):
            if choice.role is Role.AREA:
                choice = replace(choice, selected_only=self.selected_area.isChecked())
            elif choice.role is Role.NETWORK and not self._by_expression():
                presets = _presets(fields[choice.layer_id])
                choice = replace(choice, leave_out=presets.get(self.leave_out.currentText(), ""))
            filtered.append(choice)
        return filtered


def _ways_left_out(presets: Sequence[str]) -> list[str]:
    return [tr("Automatic"), tr("Nothing"), *presets, tr("By an expression")]


def _presets(fields: Sequence[str]) -> dict[str, str]:
    return {tr("Nothing"): KEEP_ALL, **dict(leave_out_presets(fields))}


def _replace_items(combo: QComboBox, items: list[str]) -> None:
    current = combo.currentText()
    combo.blockSignals(True)
    combo.clear()
    combo.addItems(items)
    combo.setCurrentText(current)
    combo.blockSignals(False)
