"""Awkward studies for charts, and ways to read and click what is drawn."""

from dataclasses import replace
from functools import cache

import numpy as np
from qgis.PyQt.QtCore import QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from support.blocks import line, polygons, use
from support.layers import box, layer_of
from support.projects import wait_until
from support.studies import sample_study, strips, study_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.study.settings import TreeSettings

MARKUP = "<b&i {x} R&D"


@cache
def measured_study():
    study = sample_study()
    tree = replace(study.settings.tree, measures=("density", "buildings"))
    return recluster(study, tree, (), SILENT)


def series_study(rows):
    """Make a study of road links, which have no class and no hectares."""
    features = [(line(0, 10 * i, 90, 10 * i), *row) for i, row in enumerate(rows)]
    dates = range(len(rows[0]))
    layer = layer_of("roads", "LineString", features, [f"v{d}:double" for d in dates])
    uses = [use(layer, Role.SERIES, 1800 + d, value_field=f"v{d}") for d in dates]
    return study_of(uses, tree=TreeSettings(measures=("value",)))


@cache
def long_series_study(count=30):
    values = np.random.default_rng(0).normal(size=(count, 200)).cumsum(axis=1).astype(object)
    values[:, 50:55] = values[::3, 120:] = None
    return series_study(values.tolist())


@cache
def wordy_study():
    """Make 44 classes with very long names, over 12 dates, some of them missing."""
    names = [f"{MARKUP} {'a very long name ' * (i % 9)}{i}" for i in range(43)] + ["W" * 120, "-"]
    rows = np.random.default_rng(0).choice(names, (60, 12))
    return study_of(strips(*map(">".join, rows)))


@cache
def divided_study(parts=2):
    """Make a field that is split into houses and then merged again, beside one that stays."""
    width = 1200 / parts
    field, other = box(0, 0, 1200, 100), (box(0, 100, 1200, 200), "C1")
    houses = [(box(i * width, 0, (i + 1) * width, 100), "C3") for i in range(parts)]
    dated = {1990: [(field, "C9")], 2000: [(field, "C9")], 2010: houses, 2020: [(field, "C2")]}
    said = {"fields": ["kind:string"], "class_field": "kind"}
    return study_of(
        [polygons(Role.LABELLED, *rows, other, date=date, **said) for date, rows in dated.items()]
    )


def titled(charts, title):
    (chart,) = (chart for chart in charts if chart.title == title)
    return chart


def words(chart, width=600):
    """Give all that a chart writes, as one text."""
    sheet = chart.lay_out(width, QApplication.fontMetrics())
    return " ".join(text.text for text in sheet.texts)


def show(panel):
    panel.resize(380, 450)
    panel.show()
    rest(panel)
    return panel


def rest(panel):
    QTest.qWait(1)
    wait_until(lambda: not (panel.open.jobs.busy or panel.jobs.busy))


def click(button):
    assert button.isVisible() and button.isEnabled()
    QTest.mouseClick(button, Qt.MouseButton.LeftButton)


def click_row(view, row, x=None):
    index = view.model().index(row, 0)
    view.scrollTo(index)
    point = view.visualRect(index).center()
    point.setX(point.x() if x is None else x)
    QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=point)
    return point


def find_mark(view, wanted):
    """Give a point of a ChartView that is on a wanted shape."""
    size = view.viewport().size()
    points = (QPoint(x, y) for y in range(0, size.height(), 7) for x in range(0, size.width(), 9))
    return next(point for point in points if (shape := view.shape_at(point)) and wanted(shape))


def when_modal(act):
    """Do something to the dialog or menu that is about to open."""

    def look():
        widget = QApplication.activePopupWidget() or QApplication.activeModalWidget()
        if widget:
            act(widget)
        else:
            QTimer.singleShot(10, look)

    QTimer.singleShot(0, look)


def heard(signal):
    calls = []
    signal.connect(lambda *values: calls.append(values))
    return calls
