"""Choosing the layer of zones, and keeping what was read from it true to the layer."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from qgis.core import QgsFieldProxyModel, QgsMapLayerProxyModel, QgsProject, QgsVectorLayer
from qgis.gui import QgsFieldComboBox, QgsMapLayerComboBox
from qgis.PyQt.QtCore import QMetaObject, QObject, Qt, QTimer, pyqtSignal
from qgis.PyQt.QtWidgets import QHBoxLayout, QLabel, QWidget

from ....core.common.errors import StudyError
from ....core.common.i18n import tr
from ....core.results.zones import Zones, read_zones, saved_zones, snapshot_zones, to_save
from ....core.study.report_settings import SavedZones
from ...lifetime import on_detach
from ...open_study import OpenStudy
from ...task import Jobs
from ..setup.controls import narrow

_NAMES = (r"name|nom|libelle|label", r"(name|nom|lib).*|.*(name|nom)", r".*(zone|commune|code).*")
_PAUSE_MS = 300


class ZoneChoice(QWidget):
    """Sets `OpenStudy.zones`, and reads them again whenever their layer is edited or filtered."""

    changed = pyqtSignal()

    def __init__(self, opened: OpenStudy) -> None:
        super().__init__()
        self._opened = opened
        self._layer: QgsVectorLayer | None = None
        self._ties: list[QMetaObject.Connection] = []
        self.jobs = Jobs(self)
        self.layers = narrow(QgsMapLayerComboBox())
        self.layers.setFilters(QgsMapLayerProxyModel.Filter.PolygonLayer)
        self.layers.setAllowEmptyLayer(True, tr("None: the whole study"))
        self.layers.setCurrentIndex(0)
        self.layers.setToolTip(tr("Communes, districts, planning zones or any other polygons"))
        self.fields = narrow(QgsFieldComboBox())
        self.fields.setFilters(QgsFieldProxyModel.Filter.String | QgsFieldProxyModel.Filter.Numeric)
        self.fields.setAllowEmptyFieldName(True)
        self.fields.setToolTip(tr("The field that names the zones. Features of one name add up."))
        self.fields.setAccessibleName(tr("Name field"))
        self.fields.hide()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE_MS, timeout=self._read)
        self.label = QLabel(tr("Zones"))
        self.label.setBuddy(self.layers)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.layers, 3)
        layout.addWidget(self.fields, 2)
        # Not `layerChanged`: when a layer is removed, the list moves on to some other one.
        self.layers.activated.connect(self._choose_layer)
        self.fields.fieldChanged.connect(self._forget)
        self.jobs.failed.connect(opened.failed)
        # Queued, so that a result comes first. A refusal or a cancel leaves none.
        self.jobs.busy_changed.connect(self._tell_if_idle, Qt.ConnectionType.QueuedConnection)
        on_detach(self, self._give_up)
        self._restore()

    @property
    def busy(self) -> bool:
        return self._pause.isActive() or self.jobs.busy

    def _give_up(self) -> None:
        """Give up the zones, since nothing would keep them true."""
        self._opened.zones = None
        self._watch(None)

    def _restore(self) -> None:
        """Take up the study's saved zones: from their layer or, if it is gone, as they were."""
        study, saved = self._opened.study, self._opened.study.report.zones
        if saved is None:
            return
        self.layers.setLayer(QgsProject.instance().mapLayer(saved.layer_id))
        if self.layers.currentLayer() is not None:
            self._take_layer()
            self.fields.setField(saved.field)
            return
        self.layers.setAdditionalItems([saved.layer])
        self.layers.setCurrentIndex(self.layers.count() - 1)
        self.jobs.start(
            tr("Laying the zones over the study"), partial(saved_zones, study), self._keep
        )

    def _choose_layer(self) -> None:
        if self.layers.additionalItems() and self.layers.currentIndex() == self.layers.count() - 1:
            return
        self._take_layer()
        self.layers.setAdditionalItems([])
        if self._layer is None:
            self._forget()
            self._save(None)

    def _save(self, zones: SavedZones | None) -> None:
        self._opened.set_report(replace(self._opened.study.report, zones=zones))

    def _take_layer(self) -> None:
        layer = self.layers.currentLayer()
        if layer is not self._layer:
            self._watch(layer)
            self.fields.setLayer(layer)
            self.fields.setField("" if layer is None else name_field(layer))
            self.fields.setVisible(layer is not None)
            self._forget()

    def _watch(self, layer: QgsVectorLayer | None) -> None:
        while self._ties:
            QObject.disconnect(self._ties.pop())
        self._layer = layer
        if layer is not None:
            edits = layer.dataChanged, layer.layerModified, layer.crsChanged
            self._ties = [
                each.connect(self._forget) for each in (*edits, layer.subsetStringChanged)
            ]
            self._ties.append(layer.willBeDeleted.connect(self._drop_layer))

    def _drop_layer(self) -> None:
        self.layers.setCurrentIndex(0)
        self._take_layer()

    def _forget(self) -> None:
        self.jobs.abandon()
        self._pause.stop()
        if self._layer is not None:
            self._pause.start()
        self._keep(None)

    def _read(self) -> None:
        study, field = self._opened.study, self.fields.currentField()
        try:
            snapshot = snapshot_zones(self._layer, QgsProject.instance().transformContext())
        except StudyError as error:
            self._opened.failed.emit(error)
            self._drop_layer()
            return
        title = tr("Laying the zones over the study")
        self.jobs.start(title, lambda part: read_zones(snapshot, field, study, part), self._keep)

    def _keep(self, zones: Zones | None) -> None:
        self._opened.zones = zones
        if zones and self._layer is not None:
            self._save(
                to_save(zones, self._layer.id(), self.fields.currentField(), self._opened.study)
            )
        self.changed.emit()

    def _tell_if_idle(self) -> None:
        if not self.busy and self._opened.zones is None:
            self.changed.emit()


def name_field(layer: QgsVectorLayer) -> str:
    """Guess the field that names a layer's features, or give none."""
    texts = [
        field.name() for field in layer.fields() if not (field.isNumeric() or field.isDateOrTime())
    ]
    likely = (name for rule in _NAMES for name in texts if re.fullmatch(rule, name.lower()))
    return next(likely, texts[0] if texts else "")
