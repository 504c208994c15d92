"""Ticking the classes that count as built-up, where blocks came with their own."""

from __future__ import annotations

from dataclasses import replace

from qgis.PyQt.QtWidgets import QMenu, QToolButton

from ....core.classes.codes import code_order
from ....core.common.i18n import tr
from ...open_study import OpenStudy


class ArtificialClasses(QToolButton):
    def __init__(self, opened: OpenStudy) -> None:
        super().__init__(text=tr("Tick the built-up classes to measure land take"))
        self._open, study = opened, opened.study
        self.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.setMenu(QMenu(self))
        self.menu().aboutToShow.connect(self._fill)
        is_own = study.classes.known and not study.nomenclature.artificial
        self.setHidden(not is_own or bool(study.classes.model) or study.is_of_lines)

    def _fill(self) -> None:
        study = self._open.study
        self.menu().clear()
        for code in sorted(study.classes.known, key=code_order):
            land = study.nomenclature.classes[code]
            action = self.menu().addAction(land.name.replace("&", "&&"))
            action.setCheckable(True)
            action.setChecked(code in self._open.tree_settings.artificial)
            action.triggered.connect(lambda _, code=code: self._toggle(code))

    def _toggle(self, code: str) -> None:
        settings = self._open.tree_settings
        ticked = tuple(sorted(set(settings.artificial) ^ {code}))
        self._open.retune(replace(settings, artificial=ticked))
