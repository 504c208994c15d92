"""Changing what an open study compares."""

from __future__ import annotations

from dataclasses import replace

from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QVBoxLayout, QWidget

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.evolution.result import PathRule
from ....core.inputs.choices import Role
from ....core.study.cluster_names import measure_label
from ....core.study.settings import TreeSettings
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ..setup.compare import Compare
from ..setup.controls import add_row, new_form, optional_number_box, show_row
from ..study_dialog import StudyDialog, button


class CompareDialog(StudyDialog):
    """Waits for Apply, since a choice takes several controls and a tree may take a while."""

    def __init__(self, open: OpenStudy, parent: QWidget) -> None:
        super().__init__(open, tr("What to compare"), parent)
        self._shown: TreeSettings | None = None
        self._form = new_form()
        self.compare = Compare(self._form, self)
        self.lag = optional_number_box(200, tr("No limit"))
        self.lag.setDecimals(0)
        add_row(
            self._form, tr("Greatest lag"), self.lag, tr("Most dates between two compared values")
        )
        self.message = plain_label()
        self.apply_button = button(tr("Apply"), lambda: open.retune(self._wanted()))
        self.apply_button.setDefault(True)
        buttons = QHBoxLayout()
        buttons.addStretch()
        buttons.addWidget(self.apply_button)
        buttons.addWidget(button(tr("Close"), self.close))
        layout = QVBoxLayout(self)
        layout.addWidget(QLabel(self.compare.kind.toolTip(), wordWrap=True))
        layout.addLayout(self._form)
        layout.addStretch()
        layout.addWidget(self.message)
        layout.addLayout(buttons)
        self.resize(26 * self.fontMetrics().height(), 13 * self.fontMetrics().height())
        self.compare.changed.connect(self._check)
        self.lag.valueChanged.connect(self._check)

    def follow(self) -> None:
        study, settings = self.open.study, self.open.tree_settings
        if settings != self._shown:
            self._shown = settings
            self.compare.offer(
                {name: measure_label(name) for name in study.blocks.surveys[0].measures},
                any(layer.role is Role.SERIES for layer in study.settings.blocks.layers),
            )
            self.compare.show(settings)
            self.lag.setValue(-1 if settings.window is None else settings.window)
        self._check()

    def _wanted(self) -> TreeSettings:
        settings = self.compare.apply(self.open.tree_settings)
        if not settings.measures:
            return settings
        window = int(self.lag.value()) if self.lag.value() >= 0 else None
        return replace(settings, window=window, paths=PathRule.SAME_GROUND)

    def _check(self) -> None:
        show_row(self._form, self.lag, self.compare.is_numeric)
        try:
            self.apply_button.setEnabled(self._wanted() != self.open.tree_settings)
            self.message.setText(tr("The tree is built again. You can undo this."))
        except StudyError as error:
            self.apply_button.setEnabled(False)
            self.message.setText(str(error))
