"""The line above Run, which says what is missing or what will happen."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import shorten

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QGridLayout, QLabel, QPushButton, QWidget

from ....core.common.errors import StudyError
from ....core.inputs.proposal.advice import Caution
from ...plain_text import plain_label, plain_tip

_MAX_WARNINGS = 2
_MAX_LETTERS = 260


class Notice(QWidget):
    """A short text with an icon. The whole of a long one is in its tooltip."""

    mended = pyqtSignal(object)
    """Carries the edits of the first caution, whose button was pressed."""

    def __init__(self) -> None:
        super().__init__()
        self._icon = QLabel()
        self._caution = Caution("")
        self.label = plain_label()
        self.mend = QPushButton()
        self.mend.clicked.connect(self._mend)
        layout = QGridLayout(self)
        layout.setContentsMargins(2, 0, 2, 0)
        layout.addWidget(self._icon, 0, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.label, 0, 1)
        layout.addWidget(self.mend, 1, 1, Qt.AlignmentFlag.AlignLeft)
        layout.setColumnStretch(1, 1)

    def show_error(self, error: StudyError) -> None:
        self._show("/mIconCritical.svg", [f"{error.cause} {error.remedy}"], [error.details])

    def show_cautions(self, cautions: Sequence[Caution]) -> None:
        texts, self._caution = [caution.text for caution in cautions], cautions[0]
        shown = 1 if self._caution.action else _MAX_WARNINGS
        self._show("/mIconWarning.svg", texts[:shown], texts[shown:])
        self.mend.setText(self._caution.action)
        self.mend.setVisible(bool(self._caution.action))

    def show_hint(self, text: str) -> None:
        self._show("/mIconInfo.svg", [text], [])

    def _mend(self) -> None:
        self.mended.emit(dict(self._caution.edits))

    def _show(self, icon: str, lines: Sequence[str], more: Sequence[str]) -> None:
        self.mend.hide()
        self._icon.setPixmap(QgsApplication.getThemeIcon(icon).pixmap(self.fontMetrics().height()))
        self.label.setText(
            "\n".join(shorten(line, _MAX_LETTERS, placeholder="…") for line in lines)
        )
        self.setToolTip("".join(map(plain_tip, (*lines, *more))))
