"""What the planner waits for, measured in the real QGIS for the benchmarks."""

import json
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from statistics import median

import qgis.utils
from qgis.core import QgsVectorLayer
from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtTest import QTest


@contextmanager
def watched(figures, name, desk):
    """Note how long some work takes until all is quiet, and the GUI thread's longest stall."""
    beats = [time.perf_counter()]
    heart = QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    heart.timeout.connect(lambda: beats.append(time.perf_counter()))
    heart.start()
    yield
    desk.wait()
    heart.stop()
    assert desk.warnings == []
    figures[name] = (beats[-1] - beats[0], max(b - a for a, b in zip(beats, beats[1:])))
    (desk.folder / "figures.json").write_text(json.dumps(figures))


def first_use(desk):
    assert not {"numba", "scipy"} & set(sys.modules)
    qgis.utils.unloadPlugin("urban_fabric")
    start = time.perf_counter()
    qgis.utils.loadPlugin("urban_fabric")
    qgis.utils.startPlugin("urban_fabric")
    figures = {"start": (time.perf_counter() - start,) * 2}
    with watched(figures, "sample", desk):
        desk.use_menu(1)
    with watched(figures, "run", desk):
        desk.start_run()


def whole_day(desk, sources):
    """Run the layers, then do what a planner does with a study, with the map drawn each time."""
    from urban_fabric.core.clustering.tree import cut_into

    figures = {}
    desk.canvas.setRenderFlag(False)
    desk.load([QgsVectorLayer(uri, name) for uri, name in sources])
    desk.project.layerTreeRoot().setItemVisibilityCheckedRecursive(False)
    desk.project.layerTreeRoot().setItemVisibilityChecked(True)
    desk.canvas.setRenderFlag(True)
    desk.wait()
    with watched(figures, "run", desk):
        desk.start_run()
    opened = desk.open
    with watched(figures, "drag", desk):
        for count in range(2, 26):
            opened.prune(cut_into(opened.study.tree, count), dragging=True)
            QTest.qWait(30)
    with watched(figures, "release", desk):
        opened.settle()
    with watched(figures, "hover", desk):
        opened.viewing.hover(opened.study.tree.root)
        QTest.qWait(200)
    opened.viewing.hover(None)
    with watched(figures, "correction", desk):
        codes = sorted(opened.study.classes.known)
        opened.correct([(0, 0)], next(c for c in codes if c != opened.study.classes.codes[0][0]))
    with watched(figures, "building", desk):
        if stock := opened.study.blocks.stock:
            opened.correct_building(int(stock.areas.argmax()), 0)
    with watched(figures, "dissimilarity", desk):
        table = opened.study.dissimilarity.with_value(*codes[:2], 1.5)
        opened.retune(replace(opened.tree_settings, dissimilarity=table))
    with watched(figures, "pages", desk):
        for page in (1, 2, 3, 4, 5, 0):
            desk.page(page)
    with watched(figures, "rerun", desk):
        desk.start_run()
    path = desk.open.path
    desk.new_project()
    with watched(figures, "reopen", desk):
        desk.dock.workspace.open(path)


def restyle(desk, path):
    """Time a moved cut until every date's layer has its new style."""
    from pathlib import Path

    from urban_fabric.core.clustering.tree import cut_into

    desk.use_menu(0)
    desk.canvas.setRenderFlag(False)
    desk.dock.workspace.open(Path(path))
    desk.wait()
    opened, styling, shown, every = desk.open, desk.map.styling, [], []
    for count in range(2, 26):
        start = time.perf_counter()
        opened.prune(cut_into(opened.study.tree, count), dragging=True)
        shown.append(time.perf_counter() - start)
        symbology = opened.symbology()
        for survey in range(len(opened.study.dates) - 1):
            styling.restyle_quietly(survey, symbology)
        every.append(time.perf_counter() - start)
        QTest.qWait(5)
    figures = {"shown": (median(shown), max(shown)), "every": (median(every), max(every))}
    with watched(figures, "release", desk):
        opened.settle()
