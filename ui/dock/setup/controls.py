"""Form controls that fit a narrow dock."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from qgis.gui import QgsDoubleSpinBox, QgsFileWidget
from qgis.PyQt.QtCore import QFileSystemWatcher, Qt, pyqtSignal
from qgis.PyQt.QtGui import QPaintEvent
from qgis.PyQt.QtWidgets import (
    QComboBox,
    QFormLayout,
    QLabel,
    QStyle,
    QStyleOptionComboBox,
    QStylePainter,
    QWidget,
)

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.common.progress import Progress
from ...lifetime import on_detach
from ...plain_text import plain_tip
from ...task import Jobs

Combo = TypeVar("Combo", bound=QComboBox)


class ElidedBox(QComboBox):
    """Ends a long name with dots, where Qt would cut it in the middle of a letter."""

    def paintEvent(self, _event: QPaintEvent) -> None:
        painter, option = QStylePainter(self), QStyleOptionComboBox()
        self.initStyleOption(option)
        box, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = self.style().subControlRect(box, option, field, self).width() - 2
        room -= 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        option.currentText = option.fontMetrics.elidedText(
            option.currentText, Qt.TextElideMode.ElideRight, room
        )
        painter.drawComplexControl(box, option)
        painter.drawControl(QStyle.ControlElement.CE_ComboBoxLabel, option)


class FileChoice(QgsFileWidget):
    """An optional file, read in the background when it is chosen and whenever it changes."""

    read = pyqtSignal()

    def __init__(self, kinds: str, reader: Callable[[str, Progress], Any]) -> None:
        super().__init__()
        self.content: Any = None
        self._error: StudyError | None = None
        self._reader = reader
        self.jobs = Jobs(self)
        on_detach(self, self.stop)
        self.jobs.failed.connect(lambda error: self._keep(None, error))
        self.setFilter(kinds)
        self.fileChanged.connect(self._start)
        self._watcher = QFileSystemWatcher(self)
        self._watcher.fileChanged.connect(self._start)

    def checked(self) -> Any:
        """Give what the file holds, or None if there is no file. Refuses one that is not read."""
        if self._error:
            raise self._error
        return self.content

    def stop(self) -> None:
        """Neither read nor watch the file any longer."""
        self.jobs.abandon()
        for path in self._watcher.files():
            self._watcher.removePath(path)

    def _start(self) -> None:
        path, reader = self.filePath(), self._reader
        self.stop()
        waiting = StudyError(tr("“{file}” has not been read yet.", file=path), "")
        self._keep(None, waiting if path else None)
        if path:
            self._watcher.addPath(path)
            self.jobs.start(path, lambda progress: reader(path, progress), self._keep)

    def _keep(self, content: Any, error: StudyError | None = None) -> None:
        self.content, self._error = content, error
        self.read.emit()


def new_form(parent: QWidget | None = None) -> QFormLayout:
    """Make a form whose controls take all the width, on every platform."""
    form = QFormLayout(parent)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    form.setContentsMargins(0, 0, 0, 0)
    # A hidden row keeps its spacing, so rows bring their own margins.
    form.setVerticalSpacing(0)
    return form


def add_row(form: QFormLayout, text: str, control: QWidget, tip: str) -> None:
    """Add a labelled control, both explained on hover."""
    label = QLabel(text)
    label.setTextFormat(Qt.TextFormat.PlainText)
    label.setBuddy(control)
    label.setMinimumHeight(control.sizeHint().height() + 4)
    label.setContentsMargins(0, 0, 0, 4)
    for widget in (label, control):
        widget.setToolTip(plain_tip(tip))
    form.addRow(label, control)


def show_row(form: QFormLayout, control: QWidget, shown: bool) -> None:
    """Show or hide a control with its label."""
    control.setVisible(shown)
    form.labelForField(control).setVisible(shown)


def narrow(combo: Combo) -> Combo:
    """Let a list be narrower than its longest item."""
    combo.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    combo.setMinimumContentsLength(8)
    return combo


def combo_box(items: Sequence[str]) -> QComboBox:
    combo = narrow(QComboBox())
    combo.addItems(list(items))
    return combo


def number_box(least: float, most: float, usual: float, suffix: str = "") -> QgsDoubleSpinBox:
    """Make a number box whose clear button brings back the usual value."""
    box = QgsDoubleSpinBox()
    box.setRange(least, most)
    box.setSuffix(suffix)
    box.setValue(usual)
    box.setClearValue(usual)
    return box


def optional_number_box(most: float, unset: str, suffix: str = "") -> QgsDoubleSpinBox:
    """Make a number box from 0 up, with a step below 0 that reads as `unset`."""
    box = number_box(-1, most, -1, suffix)
    box.setSpecialValueText(unset)
    return box
