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

from ...core.common.i18n import tr, tr_noop
from ..icons import theme_icon
from ..open_study import OpenStudy
from ..viewing import View

_FRAME_MS = 1200
_VIEWS = {
    View.CLUSTERS: tr_noop("Kinds of change"),
    View.WHEN: tr_noop("When"),
    View.LAND_TAKE: tr_noop("Land take"),
    View.CLASSES: tr_noop("Classes"),
    View.FOCUS: tr_noop("One branch"),
    View.SILHOUETTES: tr_noop("How typical"),
    View.OTHER: tr_noop("Other view"),
}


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
        self.views.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        picker = QToolButton(autoRaise=True)
        picker.setDefaultAction(pick)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        for widget in (self.play, self.slider, self.date, self.views, picker):
            layout.addWidget(widget)
        self._set_playing(False)
        self._follow()
        self.slider.valueChanged.connect(study.viewing.show_survey)
        self.views.activated.connect(
            lambda index: study.viewing.show_view(self.views.itemData(index))
        )
        viewing = study.viewing
        for signal in (
            study.settled,
            viewing.survey_changed,
            viewing.view_changed,
            viewing.is_analyst_changed,
        ):
            signal.connect(self._follow)

    def _follow(self) -> None:
        opened, study = self._open, self._open.study
        self.slider.setValue(opened.viewing.survey)
        self.date.setText(str(study.dates[opened.viewing.survey]))
        offered = {
            View.CLUSTERS: True,
            View.WHEN: study.has_changed and not study.settings.tree.measures,
            View.LAND_TAKE: study.land_take is not None,
            View.CLASSES: bool(study.classes.known),
            View.FOCUS: opened.viewing.is_analyst,
            View.SILHOUETTES: opened.viewing.is_analyst,
        }
        views = [view for view in View if offered.get(view) or view is opened.viewing.view]
        if views != [self.views.itemData(index) for index in range(self.views.count())]:
            self.views.clear()
            for view in views:
                self.views.addItem(tr(_VIEWS[view]), view)
        self.views.setCurrentIndex(views.index(opened.viewing.view))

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
