"""Clicks through the set-up panel as a user would."""

from qgis.PyQt.QtCore import QEvent, Qt
from qgis.PyQt.QtTest import QTest
from qgis.PyQt.QtWidgets import QApplication

from support.projects import project_of, wait_until
from urban_fabric.ui.dock.setup.panel import SetupPanel
from urban_fabric.ui.lifetime import detach

LEFT = Qt.MouseButton.LeftButton


class Planner:
    """Someone in front of a panel, whose project is saved in `folder`."""

    def __init__(self, layers, folder):
        self.project = project_of(list(layers))
        self.project.setPresetHomePath(str(folder))
        self.panel = SetupPanel(self.project)
        self.runs = []
        self.panel.run_requested.connect(lambda *run: self.runs.append(run))
        self.panel.resize(380, 520)
        self.panel.show()
        self.wait()

    def leave(self):
        detach(self.panel)
        self.panel.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self):
        wait_until(lambda: self.panel.proposal.is_settled)

    @property
    def notice(self):
        return self.panel.notice.label.text()

    @property
    def table(self):
        """The cells that say something, by the layer's name."""
        table = self.panel.table
        rows = [[table.item(r, c).text() for c in range(4)] for r in range(table.rowCount())]
        return {name: tuple(filter(None, cells)) for name, *cells in rows}

    def click(self, name, column, modifier=Qt.KeyboardModifier.NoModifier):
        table = self.panel.table
        item = table.item(list(self.table).index(name), column)
        table.scrollToItem(item)
        QTest.mouseClick(table.viewport(), LEFT, modifier, table.visualItemRect(item).center())

    def pick(self, name, column, *texts):
        """Click a cell, then an item of its menu or of a submenu."""
        self.click(name, column)
        self.pick_in_menu(*texts)

    def pick_in_menu(self, *texts):
        menu = QApplication.activePopupWidget()
        for text in texts:
            (action,) = [action for action in menu.actions() if action.text() == text]
            menu.setActiveAction(action)
            QTest.keyClick(menu, Qt.Key.Key_Return)
            menu = action.menu()

    def type(self, edit, text):
        edit.selectAll()
        QTest.keyClick(edit, Qt.Key.Key_Delete)
        QTest.keyClicks(edit, text)
        QTest.keyClick(edit, Qt.Key.Key_Return)
        QApplication.processEvents()

    def run(self):
        assert self.panel.run_button.isEnabled(), self.notice
        QTest.mouseClick(self.panel.run_button, LEFT)
        return self.runs[-1]
