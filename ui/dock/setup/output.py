"""Where the study is saved."""

from __future__ import annotations

import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from qgis.core import QgsProject
from qgis.PyQt.QtCore import QStandardPaths, pyqtSignal
from qgis.PyQt.QtWidgets import QFileDialog, QHBoxLayout, QLineEdit, QToolButton, QWidget

from ....core.common.i18n import tr
from ...plain_text import plain_tip


class OutputChoice(QWidget):
    """The file that the user chose; else that of the study being run again; else a new one."""

    changed = pyqtSignal()

    def __init__(self, project: QgsProject) -> None:
        super().__init__()
        self._project = project
        self._chosen: Path | None = None
        self._proposed = Path()
        self.name = QLineEdit()
        self.browse = QToolButton()
        self.browse.setText("…")
        self.browse.setAccessibleName(tr("Save as"))
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.name)
        layout.addWidget(self.browse)
        self.setFocusProxy(self.name)
        self.name.textEdited.connect(self._choose)
        self.name.editingFinished.connect(self._show)
        self.browse.clicked.connect(self._ask)

    @property
    def path(self) -> Path:
        return self._chosen or self._proposed

    def propose(self, own: Path | None, title: str, dates: Sequence[int]) -> None:
        """Propose a study's own file, or with none a free name."""
        self._proposed = own or self._free_path(title, dates)
        self.name.setToolTip(plain_tip(str(self.path)))
        if not self.name.isModified():
            self._show()

    def forget_choice(self) -> None:
        self._chosen = None
        self.name.setModified(False)

    def _show(self) -> None:
        """Show the name alone where it is in the proposed folder."""
        path = self.path
        self.name.setText(path.name if path.parent == self._proposed.parent else str(path))
        self.name.setCursorPosition(0)

    def _choose(self, text: str) -> None:
        name = text.strip().strip('"')
        suffix = "" if name.lower().endswith(".gpkg") else ".gpkg"
        self._chosen = self._proposed.parent / (name + suffix) if name else None
        self.changed.emit()

    def _ask(self) -> None:
        options = QFileDialog.Option.DontConfirmOverwrite
        path, _ = QFileDialog.getSaveFileName(
            self, tr("Save as"), str(self.path), "GeoPackage (*.gpkg)", options=options
        )
        if path:
            self._choose(path)
            self._show()

    def _free_path(self, title: str, dates: Sequence[int]) -> Path:
        folder = Path(self._project.homePath())
        if not (self._project.homePath() and os.access(folder, os.W_OK)):
            documents = QStandardPaths.StandardLocation.DocumentsLocation
            folder = Path(QStandardPaths.writableLocation(documents), "Urban Fabric")
        stem = title + (f" {dates[0]}-{dates[-1]}" if dates else "")
        paths = (folder / (f"{stem} ({n}).gpkg" if n > 1 else f"{stem}.gpkg") for n in count(1))
        return next(path for path in paths if not exists(path))


def exists(path: Path) -> bool:
    """Tell whether a file is there. Unlike `Path.exists`, it bears any text that can be typed."""
    return os.path.exists(path)  # noqa: PTH110
