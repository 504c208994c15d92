"""“What to compare”: classes, classes and timing, or measures."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from qgis.gui import QgsCheckableComboBox
from qgis.PyQt.QtCore import QObject, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QFormLayout

from ....core.blocks.measuring.measures import MEASURES
from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.inputs.building_fields import lacking_measures
from ....core.inputs.choices import Role
from ....core.inputs.layer_config import LayerConfig
from ....core.inputs.plan import READY_MADE
from ....core.inputs.proposal.layer_profile import LayerProfile
from ....core.study.settings import TreeSettings
from .controls import add_row, combo_box, narrow, number_box, show_row

CLASSES, TIMING, NUMBERS = range(3)
_USUAL_TIMING = 4.0
_OF_OUTLINES = ("area", "elongation", "convexity")
_OF_STREETS = (*_OF_OUTLINES, "width", "water")


class Compare(QObject):
    """Rows of a form. Only those that the present choice needs are shown."""

    changed = pyqtSignal()

    def __init__(self, form: QFormLayout, parent: QObject) -> None:
        super().__init__(parent)
        self._form = form
        self._of_series = False
        self._offered: dict[str, str] = {}
        self.kind = combo_box([tr("What changed"), tr("What changed, and when"), tr("Measures")])
        add_row(
            form,
            tr("What to compare"),
            self.kind,
            tr(
                "Places are grouped by what they became, by that and its date, or by how measures "
                "such as density rose and fell."
            ),
        )
        self.timing = number_box(0.01, 1000, _USUAL_TIMING)
        add_row(
            form,
            tr("Importance of the date"),
            self.timing,
            tr("At 4, the whole period counts as much as the step from open land to houses."),
        )
        self.measures = narrow(QgsCheckableComboBox())
        self.measures.setDefaultText(tr("Choose"))
        add_row(form, tr("Measures"), self.measures, tr("Tick one or several."))
        self.kind.currentIndexChanged.connect(self._show_rows)
        self.kind.currentIndexChanged.connect(self.changed)
        self.timing.valueChanged.connect(self.changed)
        self.measures.checkedItemsChanged.connect(self.changed)

    @property
    def is_numeric(self) -> bool:
        return self._of_series or self.kind.currentIndex() == NUMBERS

    def offer(self, measures: dict[str, str], of_series: bool) -> None:
        """List the measures that the layers allow. Series leave nothing to choose."""
        self._of_series = of_series
        if measures != self._offered:
            ticked = [name for name in self._ticked() if name in measures]
            self._offered = measures
            self.measures.blockSignals(True)
            self.measures.clear()
            self.measures.addItems(list(measures.values()))
            self._tick(ticked or list(measures)[:1])
            self.measures.blockSignals(False)
        self._show_rows()

    def apply(self, tree: TreeSettings) -> TreeSettings:
        """Put the choice in a tree's settings."""
        if self._of_series:
            return replace(tree, timing=0.0, measures=("value",))
        if self.is_numeric and not self._ticked():
            raise StudyError(tr("No measure is chosen."), tr("Tick one or several."))
        return replace(
            tree,
            timing=self.timing.value() if self.kind.currentIndex() == TIMING else 0.0,
            measures=self._ticked() if self.is_numeric else (),
        )

    def show(self, tree: TreeSettings) -> None:
        """Take up a study's choice."""
        numeric = bool(tree.measures) and not self._of_series
        self.kind.setCurrentIndex(NUMBERS if numeric else TIMING if tree.timing else CLASSES)
        self.timing.setValue(tree.timing or _USUAL_TIMING)
        if numeric:
            self._tick(tree.measures)

    def _ticked(self) -> tuple[str, ...]:
        return tuple(
            name
            for row, name in enumerate(self._offered)
            if self.measures.itemCheckState(row) == Qt.CheckState.Checked
        )

    def _tick(self, names: Sequence[str]) -> None:
        for row, name in enumerate(self._offered):
            state = Qt.CheckState.Checked if name in names else Qt.CheckState.Unchecked
            self.measures.setItemCheckState(row, state)

    def _show_rows(self) -> None:
        kind = None if self._of_series else self.kind.currentIndex()
        show_row(self._form, self.kind, kind is not None)
        show_row(self._form, self.timing, kind == TIMING)
        show_row(self._form, self.measures, kind == NUMBERS)


def measures_of(rows: Sequence[tuple[LayerProfile, LayerConfig]]) -> dict[str, str]:
    """List what will be known of the blocks that some layers give, each with its label."""
    roles = {Role.LABELLED if use.role is Role.PARCELS else use.role for _, use in rows}
    if Role.BUILDINGS in roles:
        known = [name for each, use in rows if use.role is Role.BUILDINGS for name in each.fields]
        lacking = ["value", *lacking_measures(known)]
        if Role.LABELLED in roles:
            lacking += ["width", "roundabout", "water", "built_up", "bare", "undated"]
        names = [name for name in MEASURES if name not in lacking]
    else:
        names = list(_OF_OUTLINES if Role.LABELLED in roles else _OF_STREETS)
    numbers = [
        {name.lower() for name in profile.numbers if name not in use.fields}
        for profile, use in rows
        if use.role in READY_MADE and len(use.fields) < 2 and Role.NETWORK not in roles
    ]
    fields = sorted(set.intersection(*numbers)) if numbers else []
    labels = {name: tr(MEASURES[name]) for name in names}
    return {name: labels.get(name, name) for name in (*names, *fields)}
