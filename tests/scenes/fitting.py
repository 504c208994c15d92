"""The dock finds room in QGIS's window, and its words find room in the dock."""

from pathlib import Path

from qgis.PyQt.QtCore import QPoint, QRect
from qgis.PyQt.QtWidgets import QAbstractButton, QComboBox, QDockWidget, QLabel, QTabBar, QWidget

from support.projects import wait_until
from urban_fabric.ui.dock.setup.controls import ElidedBox


def beside_the_toolbox(desk):
    toolbox = desk.window.findChild(QDockWidget, "ProcessingToolbox")
    desk.plugin.show_dock()
    desk.wait()
    toolbox.show()
    desk.wait()
    assert toolbox in desk.window.tabifiedDockWidgets(desk.dock)
    desk.plugin.show_dock()
    desk.wait()
    assert desk.dock.isUserVisible()
    assert desk.dock.width() >= 380
    assert desk.dock.height() > 0.8 * desk.canvas.height()


def clipped_in(dock):
    """List the visible texts that are cut short, or that stick out of the dock."""
    for widget in filter(QWidget.isVisible, dock.widget().findChildren(QWidget)):
        if isinstance(widget, QLabel) and widget.wordWrap():
            text, fits = widget.text(), widget.heightForWidth(widget.width()) <= widget.height()
        elif isinstance(widget, (QLabel, QAbstractButton)):
            text = widget.text()
            shortened = isinstance(widget, QLabel) and text.endswith("…")
            fits = widget.minimumSizeHint().width() <= widget.width() and not shortened
        elif isinstance(widget, QComboBox) and not isinstance(widget, ElidedBox):
            text = widget.currentText()
            fits = widget.fontMetrics().horizontalAdvance(text) < widget.width()
        elif isinstance(widget, QTabBar):
            last = widget.count() - 1
            text, fits = widget.tabText(last), widget.tabRect(last).right() <= widget.width()
        else:
            continue
        box = QRect(widget.mapTo(dock, QPoint()), widget.size())
        if text and not (fits and dock.rect().contains(box)):
            yield text


def nothing_is_clipped(desk):
    clipped = {}

    def look(name):
        desk.shoot(Path(desk.folder, f"{name}.png"))
        size = desk.dock.width(), desk.window.height()
        assert size == (380, 768), (name, size)
        clipped[name] = list(clipped_in(desk.dock))

    desk.use_menu(0)
    look("empty")
    desk.use_menu(1)
    wait_until(lambda: desk.dock.setup.proposal.is_settled)
    look("set-up")
    assert (desk.dock.setup.run_button.text(), desk.dock.devicePixelRatio()) == ("Lancer", 2)
    assert desk.dock.palette().window().color().lightness() < 128
    study = desk.run()
    assert len(study.settings.blocks.layers) == 16, "Every French name gives its layer a role"
    look("tree")
    desk.open.viewing.choose(study.typology.pruning[0])
    desk.open.viewing.pick((1, 0))
    for index in range(1, len(desk.dock.pages)):
        panel = desk.page(index)
        look(f"page {index}")
    for index in range(1, panel.chooser.count()):
        panel.chooser.setCurrentIndex(index)
        look(f"more {index}")
    assert not any(clipped.values()), clipped
