"""Reading and clicking tables of figures, lists and file dialogs."""

from contextlib import contextmanager

from qgis.PyQt.QtCore import QMetaObject, QPoint, Qt, QTimer
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication, QLineEdit


def cells(table):
    """Give the text of the rows that are not folded away."""
    index, rows = table.model().index(0, 0), []
    while index.isValid():
        rows.append([index.siblingAtColumn(at).data() for at in range(table.header().count())])
        index = table.indexBelow(index)
    return rows


def click_heading(table, column):
    header = table.header()
    place = QPoint(header.sectionViewportPosition(column) + header.sectionSize(column) // 2, 5)
    QTest.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, pos=place)


def click_row(table, row):
    place = table.visualRect(table.model().index(row, 0)).center()
    QTest.mouseClick(table.viewport(), Qt.MouseButton.LeftButton, pos=place)


def choose(combo, text):
    """Go to an item with the keyboard."""
    steps = [combo.itemText(at) for at in range(combo.count())].index(text) - combo.currentIndex()
    for _ in range(abs(steps)):
        QTest.keyClick(combo, Qt.Key.Key_Down if steps > 0 else Qt.Key.Key_Up)


@contextmanager
def answering(path):
    """Type a path into the file dialog that is about to open."""

    def answer():
        if dialog := QApplication.activeModalWidget():
            timer.stop()
            dialog.findChild(QLineEdit, "fileNameEdit").setText(str(path))
            QMetaObject.invokeMethod(dialog, "accept")

    timer = QTimer(interval=5, timeout=answer)
    timer.start()
    yield
    timer.stop()
