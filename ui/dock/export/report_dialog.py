"""What the planner adds to the report. All of it is saved in the study."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from qgis.core import QgsFieldProxyModel, QgsMapLayer, QgsMapLayerProxyModel, QgsProject
from qgis.gui import QgsFieldComboBox, QgsMapLayerComboBox
from qgis.PyQt.QtWidgets import (
    QCheckBox,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

from ....core.common.i18n import tr, trn
from ....core.common.layer_properties import STUDY_PROPERTY
from ....core.study.report_settings import ReportSettings
from ....core.study.study import Study
from ...plain_text import plain_label
from ...report.chapters import ANNEX, BRIEF
from ..amounts.zones import name_field
from ..setup.controls import narrow
from .dialogs import Answer, ExportDialog
from .logo import LogoButton


class ReportDialog(ExportDialog):
    def __init__(self, study: Study, parent: QWidget | None) -> None:
        super().__init__(study, (Answer.SAVE, Answer.DESIGN), parent)
        self.setWindowTitle(tr("Report"))
        saved = study.report
        self.place, self.author = QLineEdit(saved.place_name), QLineEdit(saved.author)
        self.place.setPlaceholderText(tr("The name of the town or territory"))
        self.logo = LogoButton(saved.logo)
        self.introduction = self._text(saved.introduction, 5)
        self.comments = {
            c.node: self._text(study.typology.edit(c.node).comment, 3) for c in study.clusters
        }
        titles = {**BRIEF, **{name: title for name, (title, _) in ANNEX.items()}}
        lacking = {"episodes": not study.episode_set, "reused": not study.reuse}
        self.chapters = {
            name: QCheckBox(tr(title), checked=name not in saved.omitted)
            for name, title in titles.items()
            if not lacking.get(name)
        }
        self.annex = QCheckBox(tr("With the annex"), checked="annex" not in saved.omitted)
        self.each_zone = QCheckBox(tr("Also a brief for each zone"), enabled=bool(saved.zones))
        self.background = _layer_box(QgsMapLayerProxyModel.Filter.All, saved.background)
        self.names = _layer_box(QgsMapLayerProxyModel.Filter.HasGeometry, saved.names_layer)
        self.names_field = QgsFieldComboBox()
        self.names_field.setFilters(QgsFieldProxyModel.Filter.String)
        self.names_field.setAccessibleName(tr("Name field"))
        self._follow_names(self.names.currentLayer(), saved.names_field)
        self.names.layerChanged.connect(self._follow_names)
        self.annex.toggled.connect(self._follow_annex)
        self._follow_annex(self.annex.isChecked())
        self._layers_at_first = self._layers()
        tabs = QTabWidget()
        tabs.addTab(self._first_tab(), tr("Report"))
        tabs.addTab(self._comments_tab(), tr("Comments"))
        tabs.addTab(self._contents_tab(), tr("Chapters and maps"))
        self.column.insertWidget(0, tabs)
        metrics = self.fontMetrics()
        self.setMinimumSize(
            80 * metrics.averageCharWidth(), self.minimumSizeHint().height() + 2 * metrics.height()
        )

    def settings(self) -> ReportSettings:
        saved, place = self.study.report, self.place.text().strip()
        boxes = {**self.chapters, "annex": self.annex}
        settings = replace(
            super().settings(),
            place="" if place == saved.proposed_place else place,
            author=self.author.text().strip(),
            logo=self.logo.logo,
            introduction=self.introduction.toPlainText().strip(),
            omitted=tuple(name for name, box in boxes.items() if not box.isChecked()),
        )
        # Layers that this project lacks stay chosen, for the project that has them.
        changed = {k: v for k, v in self._layers().items() if v != self._layers_at_first[k]}
        return replace(settings, **changed)

    def written_comments(self) -> dict[int, str]:
        return {node: box.toPlainText().strip() for node, box in self.comments.items()}

    def _layers(self) -> dict[str, Any]:
        background, names = (box.currentLayer() for box in (self.background, self.names))
        return {
            "background": "" if background is None else background.id(),
            "names_layer": "" if names is None else names.id(),
            "names_field": self.names_field.currentField(),
        }

    def _first_tab(self) -> QWidget:
        page, zones = QWidget(), self.study.report.zones
        form = QFormLayout(page)
        form.addRow(tr("Place"), self.place)
        form.addRow(tr("Author"), self.author)
        form.addRow(tr("Logo"), self.logo)
        form.addRow(tr("Introduction"), self.introduction)
        form.addRow(tr("Sources"), self.sources)
        form.addRow(tr("Language"), self.language)
        form.addRow("", self.annex)
        form.addRow("", self.each_zone)
        if zones:
            words = trn(
                len(zones.names),
                "{n} zone, from “{layer}”",
                "{n} zones, from “{layer}”",
                layer=zones.layer,
            )
        else:
            words = tr("Zones, such as communes, are chosen in the Totals tab.")
        form.addRow("", plain_label(words))
        return page

    def _comments_tab(self) -> QWidget:
        page, area = QWidget(), QScrollArea(widgetResizable=True)
        column = QVBoxLayout(page)
        for cluster in self.study.clusters:
            self.comments[cluster.node].setAccessibleName(cluster.name)
            column.addWidget(plain_label(cluster.name))
            column.addWidget(self.comments[cluster.node])
        column.addStretch()
        area.setWidget(page)
        return area

    def _contents_tab(self) -> QWidget:
        page, names = QWidget(), QHBoxLayout()
        form, labels = QFormLayout(page), {"map": tr("Brief"), "tree": tr("Annex")}
        for name, box in self.chapters.items():
            form.addRow(labels.get(name, ""), box)
        names.addWidget(self.names, 3)
        names.addWidget(self.names_field, 2)
        form.addRow(tr("Background"), self.background)
        form.addRow(tr("Place names"), names)
        form.addRow(tr("Paper"), self.paper)
        return page

    def _text(self, words: str, lines: int) -> QPlainTextEdit:
        box = QPlainTextEdit(tabChangesFocus=True)
        box.setPlainText(words)
        box.setFixedHeight((lines + 1) * self.fontMetrics().height())
        return box

    def _follow_names(self, layer: QgsMapLayer | None, field: str = "") -> None:
        self.names_field.setLayer(layer)
        self.names_field.setEnabled(layer is not None)
        if layer is not None:
            self.names_field.setField(field or name_field(layer))

    def _follow_annex(self, is_wanted: bool) -> None:
        for name in self.chapters.keys() & ANNEX.keys():
            self.chapters[name].setEnabled(is_wanted)


def _layer_box(kinds: QgsMapLayerProxyModel.Filter, chosen: str) -> QgsMapLayerComboBox:
    box, project = narrow(QgsMapLayerComboBox()), QgsProject.instance()
    box.setFilters(kinds)
    box.setExceptedLayerList(
        [x for x in project.mapLayers().values() if x.customProperty(STUDY_PROPERTY)]
    )
    box.setAllowEmptyLayer(True, tr("None"))
    box.setLayer(project.mapLayer(chosen))
    return box
