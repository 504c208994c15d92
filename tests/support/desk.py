"""A planner at the real QGIS, in whose process this runs."""

import faulthandler
import importlib
import os
import signal
import sys
import traceback
from pathlib import Path

import numpy as np
import qgis.utils
from qgis.core import Qgis, QgsApplication, QgsProject
from qgis.PyQt.QtCore import QPoint, Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QAction, QDockWidget, QToolBar

from support.projects import wait_until

LEFT = Qt.MouseButton.LeftButton


def play(scene, *arguments):
    """Play `module.function`, write what went wrong, if anything, and leave QGIS."""
    faults, folder = [], Path.cwd()
    crash = (folder / "crash.txt").open("w")
    faulthandler.enable(crash)
    faulthandler.register(signal.SIGTERM, crash, chain=True)
    sys.excepthook = lambda *fault: faults.append("".join(traceback.format_exception(*fault)))
    try:
        module, function = scene.rsplit(".", 1)
        getattr(importlib.import_module(module), function)(Desk(folder), *arguments)
        QTest.qWait(50)
    except BaseException:
        faults.append(traceback.format_exc())
        qgis.utils.iface.mainWindow().grab().save(str(folder / "failure.png"))
    (folder / "faults.txt").write_text("\n".join(faults), encoding="utf-8")
    os._exit(0)


class Desk:
    def __init__(self, folder):
        self.folder, self.iface = folder, qgis.utils.iface
        self.project, self.canvas = QgsProject.instance(), self.iface.mapCanvas()
        self.window = self.iface.mainWindow()
        pixels = os.environ["SCENE_SCREEN"].split("x")
        scale = self.window.devicePixelRatio()
        self.window.setGeometry(0, 0, *(round(int(side) / scale) for side in pixels))
        for panel in self.window.findChildren(QDockWidget):
            panel.setVisible(panel.objectName() == "Layers")
        for bar in self.window.findChildren(QToolBar):
            if bar.parent() is self.window:
                shown = ("mFileToolBar", "mMapNavToolBar", "mAttributesToolBar", "mPluginToolBar")
                bar.setVisible(bar.objectName() in shown)
        self.new_project()

    @property
    def plugin(self):
        return qgis.utils.plugins["urban_fabric"]

    @property
    def dock(self):
        return self.plugin.dock

    @property
    def open(self):
        return self.dock.workspace.current

    @property
    def map(self):
        return self.dock.workspace.map

    @property
    def layer(self):
        return self.map.layers.layer(self.open.viewing.survey)

    @property
    def warnings(self):
        items = self.iface.messageBar().items()
        return [item.text() for item in items if item.level() == Qgis.MessageLevel.Warning]

    def new_project(self):
        self.project.setDirty(False)
        self.iface.newProject(False)
        self.project.setPresetHomePath(str(self.folder))

    def use_menu(self, index):
        """Choose an entry of the plugin's menu: the dock, the sample or the help."""
        (menu,) = (
            action.menu()
            for action in self.iface.pluginMenu().actions()
            if action.text() == "Urban Fabric Evolution"
        )
        menu.actions()[index].trigger()
        if self.dock:
            QTest.qWait(10)
            layers = self.window.findChild(QDockWidget, "Layers")
            self.window.resizeDocks([self.dock, layers], [380, 290], Qt.Orientation.Horizontal)

    def load(self, layers):
        self.project.addMapLayers(layers)
        self.use_menu(0)
        QTest.qWait(50)
        self.canvas.zoomToFullExtent()

    def start_run(self):
        setup = self.dock.setup
        self.dock.tabs.setCurrentWidget(setup)
        QTest.qWait(50)
        wait_until(lambda: setup.proposal.is_settled)
        assert setup.run_button.isEnabled(), setup.notice.label.text()
        QTest.mouseClick(setup.run_button, LEFT)

    def run(self):
        self.start_run()
        self.wait()
        assert self.warnings == []
        return self.open.study

    def run_sample(self):
        self.use_menu(1)
        return self.run()

    def wait(self):
        """Wait until nothing is being computed, saved, styled or drawn."""

        def is_quiet():
            styled = not (self.dock and self.map) or self.map.is_settled
            busy = QgsApplication.taskManager().countActiveTasks() or self.canvas.isDrawing()
            return styled and not busy

        for _ in range(3):
            QTest.qWait(30)
            wait_until(is_quiet)

    def page(self, index):
        """Show a tab of the study, and give its panel."""
        bar = self.dock.tabs.tabBar()
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(index + 1).center())
        self.wait()
        return self.dock.pages[index].panel

    def trigger(self, name):
        self.window.findChild(QAction, name).trigger()

    def pixel_of(self, point):
        """Give the canvas's pixel for a point of the study."""
        on_map = self.canvas.mapSettings().layerToMapCoordinates(self.layer, point)
        pixel = self.canvas.getCoordinateTransform().transform(on_map)
        return QPoint(round(pixel.x()), round(pixel.y()))

    def bare_map(self):
        """Untick the buildings and streets, so that only the colours of the ground are seen."""
        for table, node in self.map.styling.overlays.nodes().items():
            if table in ("buildings", "streets"):
                node.setItemVisibilityChecked(False)
        self.wait()

    def colours_of(self, feature):
        """Give the colours that a block should have, and each one's share."""
        from urban_fabric.core.symbology.swatches import swatches_of_rows

        study, symbology, survey = self.open.study, self.open.symbology(), self.open.viewing.survey
        row = study.blocks.surveys[survey].blocks.tolist().index(feature["block"])
        colours = symbology.swatches[swatches_of_rows(study, symbology, survey)[row]].colours
        return {colour: colours.count(colour) / len(colours) for colour in colours}

    def shares_in(self, feature, colours):
        """Zoom to a block, and give the share of one or two colours at its innermost point.

        A thin stripe is smoothed, so a pixel between the two colours counts for both, in part.
        """
        self.bare_map()
        centre, radius = feature.geometry().poleOfInaccessibility(0.5)
        around = centre.buffer(4 * radius, 4).boundingBox()
        self.canvas.setExtent(
            self.canvas.mapSettings().layerExtentToOutputExtent(self.layer, around)
        )
        self.canvas.refresh()
        self.wait()
        image, middle = self.canvas.viewport().grab().toImage(), self.pixel_of(centre.asPoint())
        around = range(-20, 20)
        seen = np.array(
            [image.pixelColor(middle + QPoint(x, y)).getRgb() for x in around for y in around]
        )
        first, last = (np.array(QColor(colours[at]).getRgb()) for at in (0, -1))
        step = last - first
        mix = ((seen - first) @ step / max(step @ step, 1)).clip(0, 1)
        fits = np.abs(seen - first - np.outer(mix, step)).max(axis=1) < 12
        return [(fits * part).mean() for part in (1 - mix, mix)][: len(colours)]

    def shoot(self, path, widget=None):
        self.wait()
        (widget or self.window).grab().save(str(path))
