"""The widgets that need no part of QGIS, which `make oldest` therefore also runs on PyQt6."""

import threading

import numpy as np
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QLineEdit

from urban_fabric.core.classes.nomenclature import recognise
from urban_fabric.core.common.progress import start_thread
from urban_fabric.ui.dock.amounts.figures import Column, FigureRows, Figures, FigureTable
from urban_fabric.ui.dock.dissimilarity.grid import MatrixView
from urban_fabric.ui.threads import call_on_gui


def test_the_grid_is_shaded_and_reports_what_is_typed():
    view, typed, classes = MatrixView(), [], recognise(["C1", "C2"]).classes
    view.table.typed.connect(lambda *said: typed.append(said))
    view.show_table([classes["C1"], classes["C2"]], np.array([[0, 2.0], [2, 0]]))
    view.show()
    cell = view.table.index(0, 1)
    image, corner = view.viewport().grab().toImage(), view.visualRect(cell).topLeft()
    assert image.pixelColor(corner.x() + 2, corner.y() + 2) == QColor("#2b6ca3")
    view.edit(cell)
    QTest.keyClicks(view.findChild(QLineEdit), "3")
    view.commitData(view.findChild(QLineEdit))
    assert typed == [("C1", "C2", "3")]


def test_the_table_of_figures_sorts_unfolds_and_tells_the_row_clicked():
    table, clicked = FigureTable(), []
    table.row_activated.connect(lambda *rows: clicked.append(rows))
    rows, under = FigureRows(["a", "b"], np.array([[1], [2.0]])), FigureRows(["c"], np.ones((1, 1)))
    table.show_figures(Figures("Zone", [Column("Hectares")], rows, lambda _: under, {1}))
    table.show()
    table.header().sectionClicked.emit(1)
    first = table.model().index(0, 0)
    table.expand(first)
    table.grab()
    spot = table.visualRect(table.model().index(0, 0, first)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
    assert (first.data(), clicked) == ("b", [(1, 0)])


def test_a_worker_can_have_the_gui_thread_do_its_work():
    answer = start_thread(lambda: call_on_gui(threading.get_ident)).result()
    QTest.qWait(1)
    assert answer.result(0) == threading.get_ident()
