"""Wires the menu, the dock and the Processing provider into QGIS. The dock loads on first use."""

from __future__ import annotations

from typing import TYPE_CHECKING

from qgis.core import QgsApplication, QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QMenu

from .core.common.errors import StudyError
from .core.common.i18n import set_interface_language, tr
from .core.common.layer_properties import STUDY_PROPERTY
from .ui.icons import plugin_icon, theme_icon
from .ui.messages import check_libraries, show_error
from .ui.processing.provider import Provider

if TYPE_CHECKING:
    from qgis.gui import QgisInterface

    from .ui.dock.dock import Dock

NAME = "Urban Fabric Evolution"

_REGISTERED: set[Provider] = set()
"""A provider that Python forgets loses its algorithms, and scripts do not keep the plugin."""


class Plugin:
    def __init__(self, iface: QgisInterface) -> None:
        set_interface_language(QgsApplication.locale())
        self.iface = iface
        self.dock: Dock | None = None
        self.menu: QMenu | None = None
        self._provider: Provider | None = None

    def initProcessing(self) -> None:
        if self._provider is None:
            self._provider = Provider()
            _REGISTERED.add(self._provider)
            QgsApplication.processingRegistry().addProvider(self._provider)

    def initGui(self) -> None:
        self.initProcessing()
        # QGIS never deletes a menu that `addPluginToMenu` has made, so the plugin owns its own.
        self.menu = menu = QMenu(NAME, self.iface.mainWindow())
        menu.setIcon(plugin_icon())
        menu.addAction(plugin_icon(), NAME, self.show_dock)
        menu.addAction(theme_icon("mActionAddMap"), tr("Try the sample"), self.try_sample)
        menu.addAction(theme_icon("mActionHelpContents"), tr("Help"), self.show_manual)
        self.iface.pluginMenu().addMenu(menu)
        self.iface.addToolBarIcon(menu.actions()[0])
        self.iface.projectRead.connect(self._follow_project)

    def unload(self) -> None:
        if self.menu is not None:
            self.iface.projectRead.disconnect(self._follow_project)
            self.iface.removeToolBarIcon(self.menu.actions()[0])
            self.iface.pluginMenu().removeAction(self.menu.menuAction())
            self.menu.deleteLater()
        if self.dock:
            from .ui.lifetime import detach

            detach(self.dock)
            self.iface.removeDockWidget(self.dock)
            self.dock.deleteLater()
        if self._provider:
            QgsApplication.processingRegistry().removeProvider(self._provider)
            _REGISTERED.remove(self._provider)
        self.menu = self.dock = self._provider = None

    def show_dock(self) -> None:
        if self.dock is None:
            try:
                check_libraries()
            except StudyError as error:
                show_error(self.iface.messageBar(), error)
                return
            from .ui.dock.dock import Dock

            self.dock = Dock(self.iface, QgsProject.instance())
            self.iface.addDockWidget(Qt.DockWidgetArea.RightDockWidgetArea, self.dock)
        self.dock.setUserVisible(True)

    def try_sample(self) -> None:
        self.show_dock()
        if self.dock:
            self.dock.try_sample()

    def show_manual(self) -> None:
        from .ui.manual import Manual

        Manual(self.iface.mainWindow()).show()

    def _follow_project(self) -> None:
        layers = QgsProject.instance().mapLayers().values()
        if any(layer.customProperty(STUDY_PROPERTY) for layer in layers):
            self.show_dock()
