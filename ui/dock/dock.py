"""The dock's frame: the set-up, then the pages of whichever study is current."""

from __future__ import annotations

from qgis.core import QgsProject, QgsRectangle
from qgis.gui import QgisInterface, QgsDockWidget, QgsMapToolEmitPoint, QgsMessageBarItem
from qgis.PyQt import sip
from qgis.PyQt.QtCore import QEvent, QSize, Qt, QTimer
from qgis.PyQt.QtWidgets import QAction, QDockWidget, QTabWidget, QVBoxLayout, QWidget

from ...core.clustering import numba_would_help
from ...core.common.errors import StudyError
from ...core.common.i18n import tr
from ..icons import theme_icon
from ..lifetime import detach, on_detach
from ..messages import show_error, show_saved, suggest_numba
from ..open_study import OpenStudy
from ..sample import SAMPLE_PROPERTY, load_sample
from ..workspace import Workspace
from .caveats import Caveats
from .export.menu import ExportMenu
from .header import Header
from .map_bar import MapBar
from .pages import LazyPage, study_pages
from .progress_row import ProgressRow
from .setup.panel import SetupPanel

_MAX_WINDOW_SHARE = 0.3

# Some styles pad tabs so much that the last would leave a narrow dock.
_TABS = """
QTabBar::tab { padding: 0.25em 0.25em; border: none; border-bottom: 3px solid transparent }
QTabBar::tab:selected { border-bottom-color: palette(highlight) }
"""


class Dock(QgsDockWidget):
    def __init__(self, iface: QgisInterface, project: QgsProject) -> None:
        super().__init__("Urban Fabric Evolution", iface.mainWindow())
        self.setObjectName("UrbanFabricDock")
        self._iface, self._project = iface, project
        self.workspace = Workspace(project, iface.mapCanvas(), self)
        self.header, self.setup = Header(self.workspace), SetupPanel(project)
        self.caveats, self.progress = Caveats(), ProgressRow()
        self.tabs = QTabWidget(documentMode=True, tabBarAutoHide=True)
        self.tabs.tabBar().setStyleSheet(_TABS)
        self.tabs.tabBar().setExpanding(True)
        self.tabs.addTab(self.setup, tr("Set-up"))
        self.pages: list[LazyPage] = []
        self.map_bar: MapBar | None = None
        self.export_menu: ExportMenu | None = None
        self._shown: OpenStudy | None = None
        self._error: QgsMessageBarItem | None = None
        self._build_picker()
        self.setWidget(_Body())
        for widget in (self.header, self.caveats, self.tabs, self.progress):
            self.widget().layout().addWidget(widget, int(widget is self.tabs))
        self.progress.watch(self.workspace.jobs)
        self.setup.run_requested.connect(self._clear_error)
        self.setup.run_requested.connect(self.workspace.run)
        self.setup.sample_requested.connect(self.try_sample)
        self.caveats.label.linkActivated.connect(self._show_data_check)
        self.tabs.currentChanged.connect(self._refresh)
        self.workspace.jobs.busy_changed.connect(self._refresh)
        self.workspace.current_changed.connect(self._follow_current)
        self.workspace.failed.connect(self._show_error)
        self.workspace.ran.connect(self._advise)
        self._follow_current()
        QTimer.singleShot(0, self._make_room)

    def try_sample(self) -> None:
        """Load the sample town, ready to run."""
        try:
            load_sample(self._project)
        except StudyError as error:
            self._show_error(error)
            return
        canvas = self._iface.mapCanvas()
        layers = self._project.mapLayers().values()
        extents: list[QgsRectangle] = [
            canvas.mapSettings().layerExtentToOutputExtent(layer, layer.extent())
            for layer in layers
            if layer.customProperty(SAMPLE_PROPERTY)
        ]
        canvas.zoomToFeatureExtent(max(extents, key=QgsRectangle.area))
        self.tabs.setCurrentWidget(self.setup)

    def event(self, event: QEvent) -> bool:
        """Take undo and redo from QGIS's own shortcuts while the focus is in the dock."""
        if event.type() in (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress):
            for key, action in self.header.keys:
                if event.matches(key):
                    event.accept()
                    if event.type() == QEvent.Type.KeyPress and action.isEnabled():
                        action.trigger()
                    return True
        return bool(super().event(event))

    def _make_room(self) -> None:
        """Take a tab beside the other panels of this side, and a width in which names can be read.

        Left to itself, Qt squeezes a new dock under them, at their width.
        """
        window = self._iface.mainWindow()
        beside = [
            panel
            for panel in window.findChildren(QDockWidget)
            if panel is not self
            and window.dockWidgetArea(panel) == window.dockWidgetArea(self)
            and not panel.isFloating()
            and (panel.isVisible() or panel.objectName() == "ProcessingToolbox")
        ]
        if beside:
            window.tabifyDockWidget(max(beside, key=QWidget.isVisible), self)
            self.raise_()
        width = min(self.sizeHint().width(), int(_MAX_WINDOW_SHARE * window.width()))
        window.resizeDocks([self], [width], Qt.Orientation.Horizontal)

    def _build_picker(self) -> None:
        self.pick = QAction(theme_icon("mActionIdentify"), tr("Click a block on the map"), self)
        self.pick.setCheckable(True)
        self.pick.triggered.connect(self._arm_picker)
        self._picker = QgsMapToolEmitPoint(self._iface.mapCanvas())
        on_detach(self, self._picker.deleteLater)
        self._picker.setAction(self.pick)
        self._picker.canvasClicked.connect(self._pick_block)

    def _arm_picker(self, armed: bool = True) -> None:
        canvas = self._iface.mapCanvas()
        if armed:
            canvas.setMapTool(self._picker)
        elif canvas.mapTool() is self._picker:
            canvas.unsetMapTool(self._picker)
            self._iface.actionPan().trigger()

    def _pick_block(self, point: object) -> None:
        if self.workspace.map:
            self.workspace.map.pick_at(point)
            tree, _, blocks, *_ = self.pages
            if self.tabs.currentWidget() is not tree:
                self.tabs.setCurrentWidget(blocks)

    def _follow_current(self) -> None:
        self._leave_study()
        study = self._shown = self.workspace.current
        self.caveats.describe(study.study if study else None)
        if study:
            self._enter_study(study)
        self._refresh()

    def _enter_study(self, study: OpenStudy) -> None:
        self.pages = study_pages(study, self._project)
        for page in self.pages:
            self.tabs.addTab(page, page.title)
        self.tabs.setTabToolTip(len(self.pages), tr("Data check, and more"))
        self.map_bar = MapBar(study, self.pick)
        self.widget().layout().addWidget(self.map_bar)
        self.export_menu = ExportMenu(study, self._iface, self)
        self.export_menu.exported.connect(self._clear_error)
        self.export_menu.exported.connect(lambda file: show_saved(self._iface.messageBar(), file))
        self.export_menu.jobs.failed.connect(self._show_error)
        self.header.export.setMenu(self.export_menu)
        for jobs in (study.jobs, self.export_menu.jobs):
            self.progress.watch(jobs)
        study.settled.connect(self._refresh)
        study.jobs.busy_changed.connect(self._refresh)
        study.rebuilt.connect(self._follow_settings)
        study.viewing.pick_wanted.connect(self._arm_picker)
        study.saver.saved.connect(self._clear_error)
        self.setup.show_settings(study.study.settings, str(study.path))
        self.tabs.setCurrentWidget(self.pages[0])

    def _leave_study(self) -> None:
        study, menu, bar = self._shown, self.export_menu, self.map_bar
        if study is None or menu is None or bar is None:
            return
        self._arm_picker(False)
        self.tabs.setCurrentWidget(self.setup)
        parts: list[QWidget] = [*self.pages, menu]
        for part in parts:
            detach(part)
        for jobs in (study.jobs, menu.jobs):
            self.progress.unwatch(jobs)
        study.settled.disconnect(self._refresh)
        study.jobs.busy_changed.disconnect(self._refresh)
        study.rebuilt.disconnect(self._follow_settings)
        study.viewing.pick_wanted.disconnect(self._arm_picker)
        study.saver.saved.disconnect(self._clear_error)
        self.header.export.setMenu(None)
        while self.tabs.count() > 1:
            self.tabs.removeTab(1)
        for widget in (*parts, bar):
            widget.hide()
            widget.deleteLater()
        self.pages, self.export_menu, self.map_bar = [], None, None

    def _refresh(self) -> None:
        self.header.refresh()
        self.setup.setEnabled(self.workspace.running is None)
        for page in self.pages:
            page.setEnabled(self.workspace.is_editable)
        if self.map_bar:
            self.map_bar.setVisible(self.tabs.currentWidget() is not self.setup)

    def _follow_settings(self) -> None:
        """Have a re-run keep what was changed beside the tree."""
        if self._shown:
            self.setup.follow_study(self._shown.study.settings, self._shown.path)

    def _show_data_check(self) -> None:
        self.tabs.setCurrentWidget(self.pages[-1])
        self.pages[-1].panel.chooser.setCurrentIndex(0)

    def _show_error(self, error: StudyError) -> None:
        self._clear_error()
        show_error(self._iface.messageBar(), error)
        self._error = self._iface.messageBar().currentItem()

    def _clear_error(self) -> None:
        """Take our last error off the message bar, since what failed has been tried anew."""
        item, self._error = self._error, None
        if item is not None and not sip.isdeleted(item):
            self._iface.messageBar().popWidget(item)

    def _advise(self) -> None:
        study = self._shown and self._shown.study
        if study and numba_would_help(len(study.clustering.members), len(study.dates)):
            suggest_numba(self._iface.messageBar())


class _Body(QWidget):
    def __init__(self) -> None:
        super().__init__()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(4, 2, 4, 4)
        layout.setSpacing(4)

    def sizeHint(self) -> QSize:
        return QSize(27 * self.fontMetrics().height(), 600)
