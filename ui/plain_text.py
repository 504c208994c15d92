"""Users' text in tooltips and labels, where Qt would otherwise guess that it is HTML."""

from __future__ import annotations

from html import escape

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QLabel, QSizePolicy


def plain_tip(text: str) -> str:
    """Make a tooltip that wraps, and shows the text as it is."""
    return "<p>" + escape(text).replace("\n", "<br>") + "</p>" if text else ""


def plain_label(text: str = "") -> QLabel:
    """Make a label that wraps, and never widens the dock."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setWordWrap(True)
    policy = label.sizePolicy()
    policy.setHorizontalPolicy(QSizePolicy.Policy.Ignored)
    label.setSizePolicy(policy)
    return label
