"""The page that applies another study's named clusters to this one."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from pathlib import Path

from qgis.PyQt.QtWidgets import QFileDialog, QHBoxLayout, QPushButton, QWidget

from ....core.common.i18n import tr
from ....core.common.progress import Progress
from ....core.results.tables import REUSED_TABLE
from ....core.store import load_study
from ....core.study.reference import Reuse
from ....core.study.study import Study
from ....core.study.transfer import describe_reuse, reference_of, reuse_typology
from ....core.symbology.additions import paint_reused
from ....core.symbology.swatches import Symbology
from ...charts.shares import reused_chart
from ...charts.view import ChartView
from ...open_study import OpenStudy
from .panel import FurtherPanel


class ReusePanel(FurtherPanel):
    """The study keeps its own tree: the other's clusters are one more view of it."""

    table_name = REUSED_TABLE

    def __init__(self, opened: OpenStudy, parent: QWidget | None = None) -> None:
        super().__init__(opened, parent)
        self.choose, self.chart = QPushButton(tr("Choose the other study…")), ChartView()
        self._shown: tuple = ()
        top = QHBoxLayout()
        top.addWidget(self.choose)
        self.lay_out(top, self.chart)
        self.choose.clicked.connect(self._ask)

    def result(self) -> Reuse | None:
        return self.open.study.reuse

    def paint(self, result: Reuse) -> Symbology:
        return paint_reused(self.open.study, result)

    def forget(self) -> None:
        self.open.change(replace(self.open.study, reuse=None))

    def refresh(self) -> None:
        super().refresh()
        study, reuse, by = self.open.study, self.result(), self.open.viewing.shares_by
        if self._shown == (reuse, by):
            return
        self._shown = reuse, by
        if reuse:
            self.summary.setText(describe_reuse(study, reuse, by))
            self.chart.show_charts([reused_chart(study, reuse, by)])
        else:
            self.summary.setText(
                tr(
                    "Read this place with the clusters that you named in another study. Each "
                    "history here joins the cluster of those most like it there, or is marked as "
                    "unlike them all. This study keeps its own clusters too."
                )
            )

    def apply(self, path: Path) -> None:
        """Take the clusters of the study at `path`, in the background."""
        study = self.open.study

        def work(progress: Progress) -> Reuse:
            other = load_study(path, progress.part(0, 0.6))
            return reuse_typology(study, reference_of(other, path.stem), progress.part(0.6, 1))

        title = tr("Applying the other study’s clusters")
        self.jobs.start(title, work, partial(self._take, study, path))

    def _ask(self) -> None:
        title, folder = tr("Choose the other study…"), str(self.open.path.parent)
        if path := QFileDialog.getOpenFileName(self, title, folder, "GeoPackage (*.gpkg)")[0]:
            self.apply(Path(path))

    def _take(self, compared: Study, path: Path, reuse: Reuse) -> None:
        if self.open.study.histories is compared.histories:
            self.open.change(replace(self.open.study, reuse=reuse))
            self.show_on_map()
        else:
            self.apply(path)
