"""The dock's top row: which study it shows, undo and redo, export and help."""

from __future__ import annotations

from pathlib import Path

from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QKeySequence
from qgis.PyQt.QtWidgets import (
    QAction,
    QFileDialog,
    QHBoxLayout,
    QSizePolicy,
    QToolButton,
    QWidget,
)

from ...core.common.i18n import tr
from ..icons import theme_icon
from ..manual import Manual
from ..workspace import Workspace
from .setup.controls import ElidedBox


class Header(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self.studies = ElidedBox(toolTip=tr("The studies in this project"))
        self.studies.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.studies.activated.connect(lambda index: workspace.open(workspace.paths[index]))
        self.open = QAction(theme_icon("mActionFileOpen"), tr("Open a study…"), self)
        self.undo = QAction(theme_icon("mActionUndo"), tr("Undo"), self)
        self.redo = QAction(theme_icon("mActionRedo"), tr("Redo"), self)
        self.help = QAction(theme_icon("mActionHelpContents"), tr("Help"), self)
        self.open.triggered.connect(self._choose_file)
        self.undo.triggered.connect(lambda: workspace.current.undo() if workspace.current else None)
        self.redo.triggered.connect(lambda: workspace.current.redo() if workspace.current else None)
        self.help.triggered.connect(lambda: Manual(self).show())
        self.keys = (
            (QKeySequence.StandardKey.Undo, self.undo),
            (QKeySequence.StandardKey.Redo, self.redo),
        )
        self.export = QToolButton(
            autoRaise=True, text=tr("Export"), icon=theme_icon("mActionSaveAsPDF")
        )
        self.export.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.export.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.studies, 1)
        for action in (self.open, self.undo, self.redo, self.help):
            button = QToolButton(autoRaise=True)
            button.setDefaultAction(action)
            layout.addWidget(button)
        layout.insertWidget(layout.count() - 1, self.export)
        workspace.listed.connect(self.refresh)

    def refresh(self) -> None:
        workspace, study = self._workspace, self._workspace.current
        self.studies.clear()
        self.studies.addItems([path.stem for path in workspace.paths] or [tr("No study yet")])
        if study and study.path in workspace.paths:
            self.studies.setCurrentIndex(workspace.paths.index(study.path))
        free = workspace.running is None
        self.studies.setEnabled(free and bool(workspace.paths))
        self.open.setEnabled(free)
        self.undo.setEnabled(bool(study and study.can_undo and workspace.is_editable))
        self.redo.setEnabled(bool(study and study.can_redo and workspace.is_editable))
        self.export.setEnabled(workspace.is_editable)

    def _choose_file(self) -> None:
        folder, kinds = self._workspace.project.homePath(), tr("Studies") + " (*.gpkg)"
        file, _ = QFileDialog.getOpenFileName(self, tr("Open a study"), folder, kinds)
        if file:
            self._workspace.open(Path(file), rewritten=True)
