"""The cut by inconsistency, offered as a list of the cuts that its threshold can give."""

from __future__ import annotations

import numpy as np
from qgis.PyQt.QtCore import QSignalBlocker, Qt
from qgis.PyQt.QtWidgets import QListWidget, QVBoxLayout, QWidget

from ....core.clustering.quality import cut_by_inconsistency, inconsistency
from ....core.clustering.tree import Tree
from ....core.common.i18n import number, tr, trn
from ...open_study import MAX_CLUSTERS, OpenStudy
from ...plain_text import plain_label
from ..study_dialog import StudyDialog, button

_DECIMALS = 4
"""Thresholds are rounded up to what is shown, so that rounding noise makes no cut of its own."""


class InconsistencyDialog(StudyDialog):
    def __init__(self, open: OpenStudy, parent: QWidget) -> None:
        super().__init__(open, tr("Cut by inconsistency"), parent)
        self._tree: Tree | None = None
        self._cuts: dict[int, float] = {}
        self.choices = QListWidget()
        self.choices.itemSelectionChanged.connect(self._cut)
        meaning = tr(
            "Cuts each branch where it joins much less alike things than the branches just below "
            "it, so clusters may lie at different depths. Pick a threshold to try it."
        )
        layout = QVBoxLayout(self)
        layout.addWidget(plain_label(meaning))
        layout.addWidget(self.choices)
        layout.addWidget(button(tr("Close"), self.close), 0, Qt.AlignmentFlag.AlignRight)
        self.resize(22 * self.fontMetrics().height(), 20 * self.fontMetrics().height())

    def follow(self) -> None:
        tree, pruning = self.open.study.tree, self.open.study.typology.pruning
        with QSignalBlocker(self.choices):
            if tree is not self._tree:
                self._tree, self._cuts = tree, list_cuts(tree)
                self.choices.clear()
                self.choices.addItems([_name_cut(*cut) for cut in self._cuts.items()])
            count = len(pruning)
            same = count in self._cuts and pruning == cut_by_inconsistency(tree, self._cuts[count])
            self.choices.setCurrentRow(list(self._cuts).index(count) if same else -1)

    def _cut(self) -> None:
        for index in self.choices.selectedIndexes():
            threshold = list(self._cuts.values())[index.row()]
            self.open.prune(cut_by_inconsistency(self.open.study.tree, threshold))


def list_cuts(tree: Tree) -> dict[int, float]:
    """Give a threshold for each number of clusters that some threshold leads to."""
    worst = inconsistency(tree).tolist()
    for node, parent in enumerate(tree.parents[:-1].tolist()):
        worst[parent] = max(worst[parent], worst[node])
    merges = np.sort(worst[len(tree.leaves) :])
    thresholds = np.unique(np.ceil(np.append(merges, 0) * 10**_DECIMALS) / 10**_DECIMALS)[::-1]
    counts = 1 + len(merges) - np.searchsorted(merges, thresholds, "right")
    return {c: t for c, t in zip(counts.tolist(), thresholds.tolist()) if c <= MAX_CLUSTERS}


def _name_cut(count: int, threshold: float) -> str:
    clusters = trn(count, "{n} cluster", "{n} clusters")
    return tr(
        "Threshold {value}: {clusters}", value=number(threshold, _DECIMALS), clusters=clusters
    )
