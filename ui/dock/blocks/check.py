"""The data check: what the run had to mend, assume or drop, date by date."""

from __future__ import annotations

from itertools import groupby

from qgis.PyQt.QtCore import QSize, Qt
from qgis.PyQt.QtGui import QIcon, QPixmap
from qgis.PyQt.QtWidgets import QListView, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.study.data_check import CheckLine, check_lines
from ...icons import theme_icon
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ..study_panel import StudyPanel


class CheckPanel(StudyPanel):
    """Clicking a line that has a place shows it on the map, at its date."""

    def __init__(self, open: OpenStudy, parent: QWidget | None = None) -> None:
        super().__init__(open, parent, open.settled)
        self.list = QListWidget()
        self.list.setWordWrap(True)
        self.list.setSpacing(1)
        self.list.setIconSize(QSize(1, 1) * self.fontMetrics().height())
        self.list.setResizeMode(QListView.ResizeMode.Adjust)
        self.list.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.list.itemClicked.connect(self._show_on_map)
        self.list.itemActivated.connect(self._show_on_map)
        self._lines: list[CheckLine] = []
        self._line_of_row: dict[int, CheckLine] = {}
        hint = tr("What the run mended, assumed or dropped. Click a magnifier to see where.")
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(plain_label(hint))
        layout.addWidget(self.list, 1)

    def refresh(self) -> None:
        lines = check_lines(self.open.study)
        if lines == self._lines:
            return
        self._lines, self._line_of_row = lines, {}
        self.list.clear()
        magnifier, blank = theme_icon("mActionZoomToSelected"), QPixmap(64, 64)
        blank.fill(Qt.GlobalColor.transparent)
        for date, dated in groupby(lines, lambda line: line.date):
            font = self.list.font()
            font.setBold(True)
            self._add(tr("For all dates") if date is None else str(date), QIcon()).setFont(font)
            for line in dated:
                item = self._add(line.text, magnifier if line.places else QIcon(blank))
                if line.places:
                    self._line_of_row[self.list.row(item)] = line
                    item.setFlags(item.flags() | Qt.ItemFlag.ItemIsSelectable)
                    item.setToolTip(tr("Show on the map"))

    def _add(self, text: str, icon: QIcon) -> QListWidgetItem:
        item = QListWidgetItem(icon, text, self.list)
        item.setFlags(Qt.ItemFlag.ItemIsEnabled)
        return item

    def _show_on_map(self, item: QListWidgetItem) -> None:
        line = self._line_of_row.get(self.list.row(item))
        if line:
            if line.date is not None:
                self.open.viewing.show_survey(self.open.study.dates.index(line.date))
            self.open.viewing.places_wanted.emit(line.places)
