"""Marking pairs of histories as alike or different, and asking for a table that agrees."""

from __future__ import annotations

from dataclasses import dataclass, replace

import numpy as np
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import (
    QAbstractItemView,
    QComboBox,
    QGroupBox,
    QHBoxLayout,
    QListWidget,
    QListWidgetItem,
    QVBoxLayout,
)

from ....core.classes.dissimilarity import Dissimilarity
from ....core.clustering.teaching import teach, unmet
from ....core.clustering.tree import Tree
from ....core.common.i18n import tr, tr_noop
from ....core.common.progress import Progress
from ....core.study.marked_pairs import History, Pair
from ...dendrogram.chronology import tell
from ...icons import theme_icon
from ...open_study import OpenStudy
from ...plain_text import plain_label, plain_tip
from ...task import Jobs
from ..setup.controls import narrow
from ..study_dialog import button
from .pairs import common_histories, keep_pairs, mark_pair, marked_pairs

_MAX_OFFERED = 200


@dataclass(frozen=True)
class TaughtTable:
    """A table for some pairs, from a given start. It lapses if either changes."""

    start: Dissimilarity
    pairs: list[Pair]
    table: Dissimilarity
    unmet: list[int]


class TeachBox(QGroupBox):
    proposal_changed = pyqtSignal()

    def __init__(self, open: OpenStudy) -> None:
        super().__init__(tr("Teach the dissimilarity"))
        self._open = open
        self._tree: Tree | None = None
        self._histories: list[History] = []
        self._random = np.random.default_rng(0)
        self.proposal: TaughtTable | None = None
        self.jobs = Jobs(self)
        self.first, self.second = narrow(QComboBox()), narrow(QComboBox())
        self.alike = button(tr("Alike"), lambda: self._mark(True))
        self.different = button(tr("Different"), lambda: self._mark(False))
        self.skip = button(tr("Another pair"), self._draw_pair)
        self.marks = QListWidget()
        self.marks.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.marks.setAlternatingRowColors(True)
        self.marks.setMinimumWidth(22 * self.fontMetrics().height())
        self.marks.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.remove = button(tr("Remove"), self._remove)
        self.propose = button(tr("Propose a table"), self._propose)
        self._arrange()
        self.first.currentIndexChanged.connect(self._enable)
        self.second.currentIndexChanged.connect(self._enable)
        self.marks.itemSelectionChanged.connect(self._enable)
        self.jobs.busy_changed.connect(self._enable)

    def follow(self) -> None:
        study, pairs = self._open.study, marked_pairs(self._open)
        if study.tree is not self._tree:
            self._tree, histories = study.tree, common_histories(study, _MAX_OFFERED)
            if set(histories) != set(self._histories):
                self._offer(histories)
        proposal = self.proposal
        if proposal and (proposal.start, proposal.pairs) != (present_table(self._open), pairs):
            proposal = self.proposal = None
        self.marks.clear()
        for row, pair in enumerate(pairs):
            self.marks.addItem(self._item(pair, bool(proposal and row in proposal.unmet)))
        if proposal and proposal.unmet:
            self.marks.scrollToItem(self.marks.item(proposal.unmet[0]))
        self._enable()

    def accept(self) -> None:
        if self.proposal:
            self._open.retune(replace(self._open.tree_settings, dissimilarity=self.proposal.table))
        self.reject()

    def reject(self) -> None:
        self.jobs.abandon()
        self._take(None)

    def _arrange(self) -> None:
        layout = QVBoxLayout(self)
        layout.addWidget(
            plain_label(tr("To your eye, are these two histories alike or different?"))
        )
        rows = (
            [self.first],
            [self.second],
            [self.alike, self.different, self.skip],
            [self.marks],
            [self.remove, self.propose],
        )
        for widgets in rows:
            row = QHBoxLayout()
            layout.addLayout(row)
            for widget in widgets:
                row.addWidget(widget)

    def _offer(self, histories: list[History]) -> None:
        self._histories = histories
        for combo in (self.first, self.second):
            combo.clear()
            combo.addItems([self._tell(history) for history in histories])
        self.second.setCurrentIndex(min(1, len(histories) - 1))

    def _tell(self, history: History) -> str:
        return tell(self._open.study, history, dated=bool(self._open.tree_settings.timing))

    def _item(self, pair: Pair, is_unmet: bool) -> QListWidgetItem:
        first, second, alike = pair
        verdict = tr_noop("is like {other}") if alike else tr_noop("differs from {other}")
        item = QListWidgetItem(f"{self._tell(first)}\n    {tr(verdict, other=self._tell(second))}")
        item.setToolTip(plain_tip(item.text()))
        if is_unmet:
            item.setIcon(theme_icon("mIconWarning"))
        return item

    def _enable(self) -> None:
        for mark in (self.alike, self.different):
            mark.setEnabled(self.first.currentIndex() != self.second.currentIndex())
        self.skip.setEnabled(len(self._histories) > 2)
        self.remove.setEnabled(bool(self.marks.selectedItems()))
        self.propose.setEnabled(self.marks.count() > 0 and not self.jobs.busy)

    def _mark(self, alike: bool) -> None:
        first, second = (self._histories[box.currentIndex()] for box in (self.first, self.second))
        mark_pair(self._open, first, second, alike)
        self.marks.scrollToBottom()
        self._draw_pair()

    def _draw_pair(self) -> None:
        """Draw a pair that has no mark yet, common histories more often than rare ones."""
        rows = {history: row for row, history in enumerate(self._histories)}
        seen = [(rows.get(a), rows.get(b)) for a, b, _ in marked_pairs(self._open)]
        seen.append((self.first.currentIndex(), self.second.currentIndex()))
        each = 1 / np.arange(2, len(rows) + 2)
        odds = np.triu(np.outer(each, each), 1)
        for a, b in seen:
            if a is not None and b is not None:
                odds[a, b] = odds[b, a] = 0
        if odds.any():
            drawn = int(self._random.choice(odds.size, p=odds.ravel() / odds.sum()))
            self.first.setCurrentIndex(drawn // len(rows))
            self.second.setCurrentIndex(drawn % len(rows))

    def _remove(self) -> None:
        rows = {index.row() for index in self.marks.selectedIndexes()}
        pairs = marked_pairs(self._open)
        keep_pairs(self._open, (pair for row, pair in enumerate(pairs) if row not in rows))

    def _propose(self) -> None:
        start, pairs = present_table(self._open), marked_pairs(self._open)

        def learn(progress: Progress) -> TaughtTable:
            table = teach(start, pairs, progress)
            return TaughtTable(start, pairs, table, unmet(table, pairs))

        self.jobs.start(tr("Teach the dissimilarity"), learn, self._take)

    def _take(self, proposal: TaughtTable | None) -> None:
        self.proposal = proposal
        self.proposal_changed.emit()


def present_table(open: OpenStudy) -> Dissimilarity:
    """Give the table last asked for, whose tree may still be on its way."""
    return open.tree_settings.dissimilarity or open.study.nomenclature.dissimilarity
