"""The control that corrects the kind of the building that was clicked."""

from __future__ import annotations

from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QWidget

from ....core.classes.building_kinds import KIND_LABELS, BuildingKind
from ....core.common.i18n import tr
from ...open_study import OpenStudy
from ..setup.controls import combo_box


class BuildingBar(QWidget):
    """Choosing another kind corrects the building, at every date."""

    def __init__(self, open: OpenStudy) -> None:
        super().__init__()
        self._open = open
        self.kinds = combo_box([tr(KIND_LABELS[kind]) for kind in BuildingKind])
        self.kinds.setToolTip(tr("Choose another kind to correct it, at every date"))
        self.kinds.activated.connect(self._correct)
        label, layout = QLabel(tr("This building")), QHBoxLayout(self)
        label.setBuddy(self.kinds)
        layout.setContentsMargins(6, 0, 0, 0)
        layout.addWidget(label)
        layout.addWidget(self.kinds, 1)

    def refresh(self) -> None:
        study, row = self._open.study, self._open.viewing.building
        self.setVisible(row is not None and bool(study.classes.model))
        if study.blocks.stock and row is not None and not self._open.jobs.busy:
            self.kinds.setCurrentIndex(int(study.blocks.stock.kinds[row]))

    def _correct(self, index: int) -> None:
        if self._open.viewing.building is not None:
            self._open.correct_building(self._open.viewing.building, BuildingKind(index))
