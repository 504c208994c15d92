"""The plugin's own icon. Buttons take theirs from QGIS's theme."""

from __future__ import annotations

from qgis.core import QgsApplication
from qgis.PyQt.QtGui import QIcon

from ..core.common.i18n import RESOURCES


def plugin_icon() -> QIcon:
    return QIcon(str(RESOURCES / "icon.svg"))


def theme_icon(name: str) -> QIcon:
    return QgsApplication.getThemeIcon(f"/{name}.svg")
