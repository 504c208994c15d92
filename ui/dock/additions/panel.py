"""What the two further pages share: a result in the study, which the map can show."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtWidgets import QHBoxLayout, QLayout, QPushButton, QVBoxLayout, QWidget

from ....core.common.i18n import tr
from ....core.symbology.swatches import Symbology
from ...lifetime import listen, on_detach
from ...open_study import OpenStudy
from ...plain_text import plain_label
from ...task import Jobs
from ...viewing import View
from ..amounts.export import export_file, tables_writer
from ..progress_row import ProgressRow
from ..study_panel import StudyPanel, tool_button


class FurtherPanel(StudyPanel):
    """Even while hidden, it keeps the map from showing a result that the study no longer has."""

    table_name = ""

    def __init__(self, opened: OpenStudy, parent: QWidget | None) -> None:
        viewing = opened.viewing
        followed = viewing.survey_changed, viewing.view_changed, viewing.shares_by_changed
        super().__init__(opened, parent, opened.settled, *followed)
        self._painted: tuple[object, Symbology] | None = None
        self.summary, self.progress = plain_label(), ProgressRow()
        self.on_map = QPushButton(tr("Show on the map"), checkable=True)
        self.save = tool_button("mActionFileSaveAs", tr("Save these figures as a workbook"))
        self.remove = tool_button(
            "mActionDeleteSelected", tr("Take out of the study and its report")
        )
        # Apart from the search, which starts anew whenever a control moves.
        self.exports = Jobs(self)
        self.exports.failed.connect(opened.failed)
        for jobs in (self.jobs, self.exports):
            self.progress.watch(jobs)
        self.on_map.clicked.connect(self.show_on_map)
        self.save.clicked.connect(self._export)
        self.remove.clicked.connect(self._remove)
        listen(self, opened.changed, self._keep_map_true)
        on_detach(self, self._leave_map)

    def result(self) -> object:
        """Give the study's result of this method, or None."""
        raise NotImplementedError

    def paint(self, result: Any) -> Symbology:
        """Give the map of a result."""
        raise NotImplementedError

    def forget(self) -> None:
        """Take the result out of the study."""
        raise NotImplementedError

    def lay_out(self, top: QLayout, content: QWidget, *buttons: QWidget) -> None:
        self._tools = QWidget()
        row, layout = QHBoxLayout(self._tools), QVBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.on_map)
        row.addStretch()
        for button in (*buttons, self.save, self.remove):
            row.addWidget(button)
        layout.setContentsMargins(4, 2, 4, 4)
        layout.addLayout(top)
        layout.addWidget(self.summary)
        layout.addWidget(self.progress)
        layout.addWidget(content, 1)
        layout.addStretch()
        layout.addWidget(self._tools)
        self._content = content

    def refresh(self) -> None:
        for widget in (self._content, self._tools):
            widget.setVisible(self.result() is not None)
        self.on_map.setChecked(self._is_on_map())

    def _leave_map(self) -> None:
        if self._is_on_map():
            self.open.viewing.show_view(View.CLUSTERS)

    def show_on_map(self, shown: bool = True) -> None:
        if shown and (result := self.result()):
            self._painted = result, self.paint(result)
            self.open.viewing.show_painting(self._painted[1])
        else:
            self.open.viewing.show_view(View.CLUSTERS)

    def _is_on_map(self) -> bool:
        mine = self._painted and self._painted[1] is self.open.viewing.other_painting
        return bool(mine) and self.open.viewing.view is View.OTHER

    def _keep_map_true(self) -> None:
        if self._painted and self._is_on_map() and self._painted[0] is not self.result():
            self.show_on_map()

    def _export(self) -> None:
        write = tables_writer(self.open, self.table_name)
        export_file(self, self.open, self.exports, tr(self.table_name), "xlsx", write)

    def _remove(self) -> None:
        self.jobs.abandon()
        self.forget()
