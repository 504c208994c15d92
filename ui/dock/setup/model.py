"""The choice of a PMML model, and of the measure that feeds each of its fields."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from pathlib import PureWindowsPath

from qgis.PyQt.QtCore import QObject, Qt, pyqtSignal
from qgis.PyQt.QtWidgets import QComboBox, QWidget

from ....core.classes.model import match_fields
from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.formats.pmml import MODELS, read_model
from ....core.inputs.layer_config import find_field
from .controls import FileChoice, add_row, combo_box, new_form

GEOPENSIM = MODELS / "geopensim.pmml"
_DEFAULT, _GEOPENSIM, _OWN = range(3)
_LABEL_WIDTH = 130


class ModelChoice(QObject):
    """The plugin's own rules, or a file with a list for each of its fields."""

    changed = pyqtSignal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.file = FileChoice("PMML (*.pmml *.xml)", read_model)
        self.rules = combo_box(
            [tr("By buildings"), tr("GeOpenSim’s rules"), tr("A model of my own")]
        )
        self._wanted = ""
        self.matches = QWidget()
        self._form = new_form(self.matches)
        self._measures: dict[str, str] = {}
        self._chosen: dict[str, str] = {}
        self._lists: dict[str, QComboBox] = {}
        self.file.read.connect(self._list_fields)
        self.file.read.connect(self.changed)
        self.rules.currentIndexChanged.connect(self.changed)

    @property
    def is_own(self) -> bool:
        return bool(self.rules.currentIndex() == _OWN)

    def offer(self, measures: dict[str, str]) -> None:
        """Say which measures there are, with their labels."""
        if measures != self._measures:
            self._measures = measures
            self._list_fields()

    def show(self, path: str, chosen: Mapping[str, str]) -> None:
        """Take up a study's model. A file is read only if it was chosen here, by this user."""
        name = PureWindowsPath(path).name
        is_ours = PureWindowsPath(path).parts[-3:] == GEOPENSIM.parts[-3:]
        self._chosen, self._wanted = dict(chosen), "" if is_ours else name
        if path != self.file.filePath():
            self.file.setFilePath("")
        self.file.lineEdit().setPlaceholderText(self._wanted)
        self.rules.setCurrentIndex(_GEOPENSIM if is_ours else _OWN if path else _DEFAULT)
        self._list_fields()

    def checked(self) -> tuple[str, dict[str, str]]:
        """Give the path and the matches, or refuse a model that cannot be fed."""
        if not self.is_own:
            return str(GEOPENSIM) if self.rules.currentIndex() == _GEOPENSIM else "", {}
        if self.file.checked() is None:
            raise StudyError(
                tr("The study was classed by the model “{file}”.", file=self._wanted)
                if self._wanted
                else tr("No model is chosen."),
                tr("Choose its file under Advanced, or other rules."),
            )
        chosen = {field: combo.currentData() for field, combo in self._lists.items()}
        if unmatched := [field for field, measure in chosen.items() if not measure]:
            raise StudyError(
                tr("The model's field “{field}” has no measure.", field=unmatched[0]),
                tr("Choose one under Advanced."),
            )
        return self.file.filePath(), chosen

    def _list_fields(self) -> None:
        while self._form.rowCount():
            self._form.removeRow(0)
        self._lists = {}
        model = self.file.content
        if model is None:
            return
        try:
            matches = match_fields(model, self._measures, self._chosen)
        except StudyError:
            matches = self._chosen
        for field in model.fields:
            self._add_list(field, matches.get(field) or find_field(list(self._measures), field))

    def _add_list(self, field: str, measure: str) -> None:
        combo = self._lists[field] = combo_box([tr("Choose")])
        for name, label in self._measures.items():
            combo.addItem(label, name)
        combo.setCurrentIndex(max(combo.findData(measure), 0))
        combo.currentIndexChanged.connect(partial(self._choose, field))
        text = combo.fontMetrics().elidedText(field, Qt.TextElideMode.ElideMiddle, _LABEL_WIDTH)
        tip = tr("The measure that feeds the model's field “{field}”.", field=field)
        add_row(self._form, text.replace("&", "&&"), combo, tip)

    def _choose(self, field: str, _index: int) -> None:
        self._chosen[field] = self._lists[field].currentData() or ""
        self.changed.emit()
