"""The menus that hold what is seldom needed."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from qgis.PyQt.QtWidgets import QActionGroup, QMenu, QWidget

from ....core.common.i18n import tr, tr_noop
from ....core.evolution.result import PathRule
from ....core.study.settings import Weighting
from ...open_study import OpenStudy
from ..dissimilarity.dialog import DissimilarityDialog
from ..study_dialog import StudyDialog
from .compare import CompareDialog
from .inconsistency import InconsistencyDialog
from .validation import StabilityCheck, TrustDialog

Choice = TypeVar("Choice")

SHARES = {Weighting.PATHS: tr_noop("% of pieces"), Weighting.HECTARES: tr_noop("% of hectares")}
_WEIGHTINGS = {
    Weighting.PATHS: tr_noop("Each piece of ground counts alike"),
    Weighting.HECTARES: tr_noop("Each hectare counts alike"),
}
_LINKAGES = {
    "average": tr_noop("By their mean difference (average linkage)"),
    "complete": tr_noop("By their largest difference (complete linkage)"),
    "single": tr_noop("By their least difference (single linkage)"),
}


class OptionsMenu(QMenu):
    """Filled as it opens. Each of its dialogs is made when it is first asked for, and kept."""

    def __init__(self, open: OpenStudy, check: StabilityCheck, panel: QWidget) -> None:
        super().__init__(panel)
        self._open, self._check, self._panel = open, check, panel
        self.dialogs: dict[Callable[..., StudyDialog], StudyDialog] = {}
        self._linkage, self._weighting = (
            QMenu(tr("How branches join"), self),
            QMenu(tr("Weighting"), self),
        )
        self.aboutToShow.connect(self._fill)

    def show_dialog(self, kind: Callable[..., StudyDialog], *arguments: object) -> Any:
        if kind not in self.dialogs:
            self.dialogs[kind] = kind(self._open, *arguments, self._panel)
        dialog = self.dialogs[kind]
        dialog.show()
        dialog.raise_()
        dialog.activateWindow()
        return dialog

    def _fill(self) -> None:
        settings = self._open.tree_settings
        self.clear()
        table = self.addAction(tr("Dissimilarity…"), lambda: self.show_dialog(DissimilarityDialog))
        table.setEnabled(not settings.measures)
        self.addAction(tr("What to compare…"), lambda: self.show_dialog(CompareDialog))
        fill_choices(self._linkage, _LINKAGES, settings.linkage, partial(self._retune, "linkage"))
        fill_choices(
            self._weighting, _WEIGHTINGS, settings.weighting, partial(self._retune, "weighting")
        )
        self.addMenu(self._linkage)
        self.addMenu(self._weighting).setEnabled(settings.paths is PathRule.SAME_GROUND)
        self.addSeparator()
        self.addAction(
            tr("Cut at the natural gaps…"), lambda: self.show_dialog(InconsistencyDialog)
        )
        self.addAction(tr("Give out the colours afresh"), self._open.refresh_colours)
        stripes = self.addAction(tr("Stripes of equal width"))
        stripes.setCheckable(True)
        stripes.setChecked(self._open.study.settings.equal_stripes)
        stripes.triggered.connect(self._open.stripe_equally)
        self.addSeparator()
        self.addAction(tr("Check stability"), self._check.run).setEnabled(not self._check.busy)
        self.addAction(
            tr("How far to trust it…"), lambda: self.show_dialog(TrustDialog, self._check)
        )

    def _retune(self, name: str, value: Any) -> None:
        self._open.retune(replace(self._open.tree_settings, **{name: value}))


def fill_choices(
    menu: QMenu, labels: Mapping[Choice, str], present: Choice, take: Callable[[Choice], None]
) -> None:
    """Make a menu a set of radio items."""
    menu.clear()
    group = menu.findChild(QActionGroup) or QActionGroup(menu)
    for choice, label in labels.items():
        action = group.addAction(menu.addAction(tr(label), partial(take, choice)))
        action.setCheckable(True)
        action.setChecked(choice == present)
