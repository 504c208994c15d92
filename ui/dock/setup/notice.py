"""The line above Run, which says what is missing or what will happen."""

from __future__ import annotations

from collections.abc import Sequence
from textwrap import shorten

from qgis.core import QgsApplication
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QWidget

from ....core.common.errors import StudyError
from ...plain_text import plain_label, plain_tip

_MAX_WARNINGS = 2
_MAX_LETTERS = 260


class Notice(QWidget):
    """A short text with an icon. The whole of a long one is in its tooltip."""

    def __init__(self) -> None:
        super().__init__()
        self._icon = QLabel()
        self.label = plain_label()
        layout = QHBoxLayout(self)
        layout.setContentsMargins(2, 0, 2, 0)
        layout.addWidget(self._icon, 0, Qt.AlignmentFlag.AlignTop)
        layout.addWidget(self.label, 1)

    def show_error(self, error: StudyError) -> None:
        self._show("/mIconCritical.svg", [f"{error.cause} {error.remedy}"], [error.details])

    def show_warnings(self, warnings: Sequence[str]) -> None:
        self._show("/mIconWarning.svg", warnings[:_MAX_WARNINGS], warnings[_MAX_WARNINGS:])

    def show_hint(self, text: str) -> None:
        self._show("/mIconInfo.svg", [text], [])

    def _show(self, icon: str, lines: Sequence[str], more: Sequence[str]) -> None:
        self._icon.setPixmap(QgsApplication.getThemeIcon(icon).pixmap(self.fontMetrics().height()))
        self.label.setText(
            "\n".join(shorten(line, _MAX_LETTERS, placeholder="…") for line in lines)
        )
        self.setToolTip("".join(map(plain_tip, (*lines, *more))))
