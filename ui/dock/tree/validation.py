"""How far to trust the tree and its clusters."""

from __future__ import annotations

import math
from functools import partial

from qgis.PyQt.QtCore import QObject, Qt
from qgis.PyQt.QtWidgets import QGroupBox, QLabel, QLayout, QVBoxLayout, QWidget

from ....core.clustering.stability import SOLID
from ....core.common.i18n import number, percent, tr
from ....core.study.study import Study
from ....core.study.validation import mean_silhouette, measure_stability, with_stability
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ...task import Jobs
from ..study_dialog import StudyDialog, button


class StabilityCheck(Jobs):
    """Measures the present clusters in the background. Pruning may go on meanwhile."""

    def __init__(self, open: OpenStudy, parent: QObject) -> None:
        super().__init__(parent)
        self._open = open
        self.failed.connect(open.failed)
        open.rebuilt.connect(self.abandon)

    def run(self) -> None:
        self.start(
            tr("Checking stability"),
            partial(measure_stability, self._open.study),
            lambda found: self._open.change(with_stability(self._open.study, found)),
        )


class TrustDialog(StudyDialog):
    def __init__(self, open: OpenStudy, check: StabilityCheck, parent: QWidget) -> None:
        super().__init__(open, tr("How far to trust it"), parent)
        self._check = check
        layout = QVBoxLayout(self)
        layout.setSizeConstraint(QLayout.SizeConstraint.SetFixedSize)
        self.cophenetic = self._add_figure(
            tr("Cophenetic correlation"),
            tr(
                "How faithfully the tree shows the differences between histories: 1 is perfect, "
                "and 0.75 or more is usually thought good."
            ),
        )
        self.silhouette = self._add_figure(
            tr("Silhouette"),
            tr(
                "How distinct the present clusters are: over 0.5 they stand well apart, and under "
                "0.25 they blend into each other."
            ),
        )
        self.stability = self._add_figure(
            tr("Stability"),
            tr(
                "The tree is built again many times, with ground drawn at random and the "
                "dissimilarity slightly changed. A cluster is reliable if it comes back with "
                "{share} agreement or more. An uncertain one may be chance: merge it, or read it "
                "with care.",
                share=percent(SOLID),
            ),
        )
        self.check_button = button(tr("Check stability"), check.run)
        left, right = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignRight
        self.stability.parentWidget().layout().addWidget(self.check_button, 0, left)
        layout.addWidget(button(tr("Close"), self.close), 0, right)
        open.assessed.connect(self._show_figures)
        check.busy_changed.connect(self._show_figures)

    def follow(self) -> None:
        self.open.assess()
        self._show_figures()

    def _add_figure(self, title: str, meaning: str) -> QLabel:
        box, figure, text = QGroupBox(title), plain_label(), plain_label(meaning)
        font = figure.font()
        font.setBold(True)
        figure.setFont(font)
        text.setFixedWidth(26 * self.fontMetrics().height())
        layout = QVBoxLayout(box)
        layout.addWidget(figure)
        layout.addWidget(text)
        self.layout().addWidget(box)
        return figure

    def _show_figures(self) -> None:
        study, found, waiting = self.open.study, self.open.assessment, tr("Measuring…")
        self.check_button.setEnabled(not self._check.busy)
        self.stability.setText(waiting if self._check.busy else _count_marks(study))
        if found is None:
            self.cophenetic.setText(waiting)
            self.silhouette.setText(waiting)
            return
        unknown = tr("Too few different histories to tell")
        self.cophenetic.setText(
            unknown if math.isnan(found.cophenetic) else number(found.cophenetic, 2)
        )
        mean = number(mean_silhouette(study, found, study.tree.root), 2)
        several = len(study.typology.pruning) > 1
        self.silhouette.setText(mean if several else tr("There is only one cluster"))


def _count_marks(study: Study) -> str:
    known, pruning = study.typology.stability, study.typology.pruning
    solid = [known[node] >= SOLID for node in pruning if node in known]
    if not solid:
        return tr("Not checked yet")
    text = tr(
        "Reliable: {solid} · Uncertain: {fragile}", solid=sum(solid), fragile=solid.count(False)
    )
    if len(solid) < len(pruning):
        text += " · " + tr("Not checked: {count}", count=len(pruning) - len(solid))
    return text
