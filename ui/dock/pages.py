"""The pages of an open study. Each is built when it is first shown."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from qgis.core import QgsProject
from qgis.PyQt.QtGui import QShowEvent
from qgis.PyQt.QtWidgets import QComboBox, QStackedWidget, QVBoxLayout, QWidget

from ...core.common.i18n import tr
from ..open_study import OpenStudy
from .additions.episodes import EpisodesPanel
from .additions.transfer import ReusePanel
from .amounts.panel import AmountsPanel
from .blocks.check import CheckPanel
from .blocks.panel import BlocksPanel
from .clusters.panel import ClustersPanel
from .tree.panel import TreePanel


class LazyPage(QWidget):
    """Holds the place of a panel."""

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


class MorePanel(QWidget):
    """The rarer pages, behind one tab."""

    def __init__(self, pages: list[LazyPage]) -> None:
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


def study_pages(study: OpenStudy, project: QgsProject) -> list[LazyPage]:
    """List the tabs, the tree first and the data check at the top of the last."""

    def more() -> MorePanel:
        return MorePanel(
            [
                LazyPage(tr("Data check"), lambda: CheckPanel(study)),
                LazyPage(
                    tr("Neighbours that change together"), lambda: EpisodesPanel(study, project)
                ),
            ]
        )

    return [
        LazyPage(tr("Tree"), lambda: TreePanel(study)),
        LazyPage(tr("Clusters"), lambda: ClustersPanel(study)),
        LazyPage(tr("Blocks"), lambda: BlocksPanel(study)),
        LazyPage(tr("Totals"), lambda: AmountsPanel(study)),
        LazyPage(tr("Compare"), lambda: ReusePanel(study)),
        LazyPage("…", more),
    ]
