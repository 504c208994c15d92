"""Choosing the report's logo, which is kept in the study as a small PNG."""

from __future__ import annotations

from qgis.PyQt.QtCore import QBuffer, QSize, Qt
from qgis.PyQt.QtGui import QIcon, QImageReader, QPixmap
from qgis.PyQt.QtWidgets import QFileDialog, QMessageBox, QPushButton

from ....core.common.i18n import tr
from ...threads import spare_pool_thread

_SIZE = QSize(700, 320)


class LogoButton(QPushButton):
    """Asks for a picture or, if it has one, takes it away."""

    def __init__(self, logo: bytes) -> None:
        super().__init__(autoDefault=False)
        self.setIconSize(QSize(3, 1) * self.fontMetrics().height())
        self._show(logo)
        self.clicked.connect(lambda: self._show(b"" if self.logo else self._ask()))

    def _show(self, logo: bytes) -> None:
        self.logo, picture = logo, QPixmap()
        picture.loadFromData(logo, "PNG")
        self.setIcon(QIcon(picture))
        self.setText(tr("Remove the logo") if logo else tr("Choose a picture…"))

    def _ask(self) -> bytes:
        kinds = f"{tr('Pictures')} (*.png *.jpg *.jpeg *.svg *.gif *.bmp *.tif *.tiff)"
        path, _ = QFileDialog.getOpenFileName(self, tr("Logo"), "", kinds)
        logo = read_logo(path) if path else b""
        if path and not logo:
            QMessageBox.warning(
                self, tr("Logo"), tr("That file is not a picture that QGIS can read.")
            )
        return logo


def read_logo(path: str) -> bytes:
    reader, png = QImageReader(path), QBuffer()
    reader.setDecideFormatFromContent(True)
    reader.setAutoTransform(True)
    reader.setScaledSize(reader.size().scaled(_SIZE, Qt.AspectRatioMode.KeepAspectRatio))
    with spare_pool_thread():
        reader.read().save(png, "PNG")
    return bytes(png.data().data())
