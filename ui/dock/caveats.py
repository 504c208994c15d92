"""The few facts about the data that nobody should read the tree without."""

from __future__ import annotations

from html import escape

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QFrame, QHBoxLayout, QToolButton

from ...core.common.i18n import tr
from ...core.study.data_check import caveats
from ...core.study.study import Study
from ..icons import theme_icon
from ..plain_text import plain_label

_MAX_LINES = 2


class Caveats(QFrame):
    """Its label's link asks for the whole data check."""

    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet("Caveats { background: rgba(230, 159, 0, 45); border-radius: 3px }")
        self.label = plain_label()
        self.label.setTextFormat(Qt.TextFormat.RichText)
        font = self.label.font()
        font.setPointSizeF(0.9 * font.pointSizeF())
        self.label.setFont(font)
        close = QToolButton(autoRaise=True, icon=theme_icon("mIconClose"), toolTip=tr("Close"))
        close.clicked.connect(self.hide)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(5, 2, 0, 2)
        layout.addWidget(self.label, 1)
        layout.addWidget(close, 0, Qt.AlignmentFlag.AlignTop)

    def describe(self, study: Study | None) -> None:
        lines = caveats(study)[:_MAX_LINES] if study else []
        text = "".join(f"{escape(line)}. " for line in lines)
        self.label.setText(f'{text}<a href="#">{escape(tr("Data check"))}</a>')
        self.setVisible(bool(lines))
