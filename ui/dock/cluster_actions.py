"""What can be done to a cluster, from the list or from the tree."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from qgis.gui import QgsColorDialog
from qgis.PyQt.QtGui import QColor
from qgis.PyQt.QtWidgets import QDialog, QInputDialog, QMenu, QWidget

from ...core.common.i18n import tr
from ..icons import theme_icon
from ..open_study import OpenStudy
from ..viewing import View
from .study_panel import colour_icon


def add_cluster_actions(menu: QMenu, open: OpenStudy, node: int) -> None:
    """Add a node's actions. A branch that is not a cluster has no colour and cannot be hidden."""
    tree, edit, parent = open.study.tree, open.study.typology.edit(node), menu.parentWidget()

    def add(icon: str, text: str, act: Callable[[], object]) -> None:
        # A tree that was rebuilt while the menu was open numbers its nodes otherwise.
        menu.addAction(theme_icon(icon), text).triggered.connect(
            lambda: open.study.tree is tree and act()
        )

    add("mActionEditTable", tr("Rename…"), lambda: ask_name(open, node, parent))
    if node in open.study.typology.pruning:
        add("mIconColorWheel", tr("Change the colour…"), lambda: ask_colour(open, node, parent))
        _add_grouping(menu, open, node)
        if edit.hidden:
            add(
                "mActionShowAllLayers",
                tr("Show on the map"),
                lambda: amend(open, node, hidden=False),
            )
        else:
            add(
                "mActionHideAllLayers",
                tr("Hide on the map"),
                lambda: amend(open, node, hidden=True),
            )
    if edit.name or edit.colour:
        text = tr("Back to the automatic name and colour")
        add("mActionUndo", text, lambda: amend(open, node, name="", colour=""))
    menu.addSeparator()
    add("mActionZoomToLayer", tr("Zoom to its blocks"), lambda: open.viewing.zoom_wanted.emit(node))
    add(
        "mActionSelectRectangle",
        tr("Select its blocks"),
        lambda: open.viewing.selection_wanted.emit(node),
    )
    add("mActionHighlightFeature", tr("Show only this branch"), lambda: _focus(open, node))


def _add_grouping(menu: QMenu, open: OpenStudy, node: int) -> None:
    study = open.study

    def if_current(act: Callable[..., object], *arguments: object) -> Callable[[], object]:
        return lambda: open.study.typology.pruning == study.typology.pruning and act(*arguments)

    if others := [cluster for cluster in study.clusters if node not in cluster.nodes]:
        into = menu.addMenu(theme_icon("mActionAddGroup"), tr("Group with"))
        for cluster in others:
            action = into.addAction(colour_icon(cluster.colour), cluster.name.replace("&", "&&"))
            action.triggered.connect(if_current(open.group, (cluster.node, node)))
    if len(study.typology.nodes_of(node)) > 1:
        menu.addAction(tr("Ungroup")).triggered.connect(if_current(open.ungroup, node))


def amend(open: OpenStudy, node: int, **changes: Any) -> None:
    """Change some fields of a node's `Edit`."""
    open.edit(node, replace(open.study.typology.edit(node), **changes))


def rename(open: OpenStudy, node: int, text: str) -> None:
    """Take a name as typed. An automatic one left as it was stays automatic, as does none."""
    name = " ".join(text.split())
    if name != " ".join(open.study.name(node).split()):
        amend(open, node, name=name)


def ask_name(open: OpenStudy, node: int, parent: QWidget | None) -> None:
    study, dialog = open.study, QInputDialog(parent)
    dialog.setWindowTitle(tr("Rename the cluster"))
    dialog.setLabelText(tr("Name (leave it empty for the automatic one)"))
    dialog.setTextValue(study.name(node))
    dialog.resize(28 * dialog.fontMetrics().height(), 0)
    if dialog.exec() == QDialog.DialogCode.Accepted and open.study.tree is study.tree:
        rename(open, node, dialog.textValue())
    dialog.deleteLater()


def ask_colour(open: OpenStudy, node: int, parent: QWidget | None) -> None:
    study = open.study
    present = QColor(study.typology.colour(node))
    colour = QgsColorDialog.getColor(present, parent, tr("Colour of the cluster"))
    if colour.isValid() and colour != present and open.study.tree is study.tree:
        amend(open, node, colour=colour.name())


def _focus(open: OpenStudy, node: int) -> None:
    open.viewing.choose(node)
    open.viewing.show_view(View.FOCUS)
