"""The controls of the map, under every page of a study: the date, the view and the block picker."""

from __future__ import annotations

from qgis.PyQt.QtCore import Qt, QTimer
from qgis.PyQt.QtWidgets import (
    QAction,
    QComboBox,
    QHBoxLayout,
    QLabel,
    QSlider,
    QToolButton,
    QWidget,
)

from ...core.common.i18n import tr
from ..icons import theme_icon
from ..open_study import OpenStudy, View

_FRAME_MS = 1200


class MapBar(QWidget):
    def __init__(self, study: OpenStudy, pick: QAction, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._open = study
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._advance)
        self.play = QToolButton(autoRaise=True, checkable=True, toolTip=tr("Play the dates"))
        self.play.toggled.connect(self._set_playing)
        self.slider = QSlider(Qt.Orientation.Horizontal, pageStep=1, toolTip=tr("Date on the map"))
        self.slider.setMaximum(len(study.study.dates) - 1)
        self.slider.setTickPosition(QSlider.TickPosition.TicksBelow)
        self.date = QLabel(styleSheet="font-weight: bold")
        self.views = QComboBox(toolTip=tr("What the map shows"))
        self.views.addItem(tr("Clusters"), View.CLUSTERS)
        if study.study.classes.known:
            self.views.addItem(tr("Classes"), View.CLASSES)
        self.views.addItem(tr("One branch"), View.FOCUS)
        self.views.addItem(tr("How typical"), View.SILHOUETTES)
        picker = QToolButton(autoRaise=True)
        picker.setDefaultAction(pick)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.play, self.slider, self.date, self.views, picker):
            layout.addWidget(widget)
        self._set_playing(False)
        self._follow()
        self.slider.valueChanged.connect(study.show_survey)
        self.views.activated.connect(lambda index: study.show_view(self.views.itemData(index)))
        study.looked.connect(self._follow)

    def _follow(self) -> None:
        study = self._open
        self.slider.setValue(study.survey)
        self.date.setText(str(study.study.dates[study.survey]))
        if self.views.itemData(self.views.count() - 1) is View.OTHER:
            self.views.removeItem(self.views.count() - 1)
        if study.view is View.OTHER:
            self.views.addItem(tr("Other view"), View.OTHER)
        views = [self.views.itemData(index) for index in range(self.views.count())]
        self.views.setCurrentIndex(views.index(study.view) if study.view in views else 0)

    def _set_playing(self, playing: bool) -> None:
        self.play.setIcon(theme_icon("temporal_navigation/" + ("pause" if playing else "forward")))
        self._timer.stop()
        if playing:
            self._timer.start(_FRAME_MS)
            self._advance()

    def _advance(self) -> None:
        """Play from the date shown, or from the first if that is the last, and stop at the last."""
        self.slider.setValue((self.slider.value() + 1) % (self.slider.maximum() + 1))
        self.play.setChecked(self.slider.value() < self.slider.maximum())
