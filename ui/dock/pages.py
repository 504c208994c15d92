"""The pages of an open study. Each is built when it is first shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsProject
from qgis.PyQt.QtGui import QShowEvent
from qgis.PyQt.QtWidgets import QComboBox, QStackedWidget, QVBoxLayout, QWidget

from ...core.words import tr
from ..open_study import OpenStudy
from .amounts.panel import AmountsPanel
from .blocks.check import CheckPanel
from .blocks.panel import BlocksPanel
from .clusters.panel import ClustersPanel
from .further.episodes import EpisodesPanel
from .further.reuse import ReusePanel
from .tree.panel import TreePanel


class Page(QWidget):
    """Holds the place of a panel, which is any widget with `detach`."""

    def __init__(self, title: str, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self.title = title
        self.panel: Any = None
        self._build = build
        QVBoxLayout(self).setContentsMargins(0, 0, 0, 0)

    def showEvent(self, _event: QShowEvent) -> None:
        if self.panel is None:
            self.panel = self._build()
            self.layout().addWidget(self.panel)

    def detach(self) -> None:
        if self.panel is not None:
            self.panel.detach()


class MorePanel(QWidget):
    """The rarer pages, behind one tab."""

    def __init__(self, pages: list[Page]) -> None:
        super().__init__()
        self.pages = pages
        self.chooser, stack = QComboBox(), QStackedWidget()
        self.chooser.currentIndexChanged.connect(stack.setCurrentIndex)
        for page in pages:
            stack.addWidget(page)
            self.chooser.addItem(page.title)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.chooser)
        layout.addWidget(stack)

    def detach(self) -> None:
        for page in self.pages:
            page.detach()


def study_pages(study: OpenStudy, project: QgsProject) -> list[Page]:
    """List the tabs, the tree first and the data check at the top of the last."""

    def more() -> MorePanel:
        return MorePanel(
            [
                Page(tr("Data check"), lambda: CheckPanel(study)),
                Page(tr("Neighbours that change together"), lambda: EpisodesPanel(study, project)),
                Page(tr("Reuse another study's clusters"), lambda: ReusePanel(study)),
            ]
        )

    return [
        Page(tr("Tree"), lambda: TreePanel(study)),
        Page(tr("Clusters"), lambda: ClustersPanel(study)),
        Page(tr("Blocks"), lambda: BlocksPanel(study)),
        Page(tr("Totals"), lambda: AmountsPanel(study)),
        Page(tr("More"), more),
    ]
