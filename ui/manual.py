"""The manual, read from the pages that ship with the plugin, so that it needs no network."""

from __future__ import annotations

from typing import Any

from qgis.PyQt.QtCore import Qt, QUrl
from qgis.PyQt.QtGui import QImage, QTextDocument, QTextTable
from qgis.PyQt.QtWidgets import QDialog, QTextBrowser, QToolBar, QVBoxLayout, QWidget

from ..core.common.i18n import RESOURCES, tr
from .icons import theme_icon
from .threads import spare_pool_thread

_FIRST_PAGE = RESOURCES.parent / "docs" / "README.md"
_PICTURE_WIDTH = 780


class Manual(QDialog):
    def __init__(self, parent: QWidget | None) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(tr("Urban Fabric Evolution: manual"))
        self.resize(_PICTURE_WIDTH + 80, 660)
        self.pages = _Pages(self)
        self.pages.setSource(QUrl.fromLocalFile(str(_FIRST_PAGE)))
        bar = QToolBar(self)
        bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        bar.addAction(theme_icon("mActionArrowLeft"), tr("Back"), self.pages.backward)
        bar.addAction(theme_icon("mActionHelpContents"), tr("Contents"), self.pages.home)
        layout = QVBoxLayout(self)
        layout.addWidget(bar)
        layout.addWidget(self.pages)


class _Pages(QTextBrowser):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setOpenExternalLinks(True)
        self.sourceChanged.connect(self._air_tables)

    def _air_tables(self) -> None:
        """Qt draws Markdown's tables with double rules and no padding."""
        for table in self.document().rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setBorderCollapse(True)
                look.setCellPadding(5)
                look.setTopMargin(8)
                look.setBottomMargin(12)
                table.setFormat(look)

    def loadResource(self, kind: int, name: QUrl) -> Any:
        """Shrink wide pictures to the page, which Markdown cannot ask for."""
        content = super().loadResource(kind, name)
        if kind != QTextDocument.ResourceType.ImageResource or not content:
            return content
        picture = QImage.fromData(content)
        width = min(picture.width(), _PICTURE_WIDTH)
        with spare_pool_thread():
            return picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
