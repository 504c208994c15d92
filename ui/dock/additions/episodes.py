"""The page of neighbours that change together."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from qgis.core import QgsGeometry, QgsProject
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtWidgets import QCheckBox, QHBoxLayout, QLabel, QPushButton, QSlider, QWidget

from ....core.common.i18n import number, percent, tr
from ....core.common.progress import Progress
from ....core.evolution.neighbours import Neighbours, find_neighbours
from ....core.geometry.qgs_geometry import from_wkb, to_wkb
from ....core.results.tables import EPISODES_TABLE
from ....core.study.cluster_names import measure_label
from ....core.study.episodes import (
    EpisodeSet,
    EpisodeSettings,
    describe_episodes,
    direction_word,
    outline_episodes,
    usual_measure,
)
from ....core.study.study import Study
from ....core.symbology.additions import episode_colours, paint_episodes
from ....core.symbology.swatches import Symbology
from ...map.additions import EpisodesLayer
from ...open_study import OpenStudy
from ..amounts.figures import Column, FigureRows, Figures, FigureTable
from ..setup.controls import add_row, combo_box, new_form
from ..study_panel import tool_button
from .panel import FurtherPanel

_STEPS = 20
"""Of the slider, between δ = 0 and δ = 1."""
_MAX_LISTED = 2000


class EpisodesPanel(FurtherPanel):
    """Once there are episodes, they follow the controls, each change being one step of undo."""

    table_name = EPISODES_TABLE

    def __init__(
        self, opened: OpenStudy, project: QgsProject, parent: QWidget | None = None
    ) -> None:
        super().__init__(opened, parent)
        self._names = list(opened.study.blocks.surveys[0].measures)
        self._neighbours: dict[bool, Neighbours] = {}
        self._shown: object = self
        self.layer = EpisodesLayer(opened, project, self)
        self.measure = combo_box([measure_label(name) for name in self._names])
        self.delta = QSlider(Qt.Orientation.Horizontal, minimum=1, maximum=_STEPS, pageStep=2)
        self.delta.setTracking(False)
        self.delta_text, self.directed = QLabel(), QCheckBox(tr("Respect the direction of lines"))
        self.find, self.table = QPushButton(tr("Find episodes")), FigureTable()
        self.add = tool_button("mActionAddOgrLayer", tr("Add the episodes as a dated layer"))
        self._lay_out_controls()
        self._show_settings(EpisodeSettings(usual_measure(opened.study.blocks)))
        self.delta.sliderMoved.connect(self._write_delta)
        for signal in (
            self.measure.currentIndexChanged,
            self.delta.valueChanged,
            self.directed.toggled,
        ):
            signal.connect(self._retune)
        self.find.clicked.connect(self._start)
        self.add.clicked.connect(self.layer.add)
        self.table.row_activated.connect(self._zoom)
        # Queued, so that a result comes first. After a cancel, the controls go back.
        self.jobs.busy_changed.connect(self._follow_result, Qt.ConnectionType.QueuedConnection)

    def result(self) -> EpisodeSet | None:
        return self.open.study.episode_set

    def paint(self, result: EpisodeSet) -> Symbology:
        return paint_episodes(self.open.study, result)

    def forget(self) -> None:
        self.open.change(replace(self.open.study, episode_set=None))

    def refresh(self) -> None:
        super().refresh()
        episode_set, study = self.result(), self.open.study
        if episode_set is self._shown:
            return
        self._shown = episode_set
        self._follow_result()
        self.find.setVisible(episode_set is None)
        if episode_set:
            self.summary.setText(describe_episodes(episode_set, study.blocks))
            self.table.show_figures(_figures(study, episode_set))
        else:
            self.summary.setText(
                tr(
                    "Finds where and when a measure rose or fell across several neighbours at "
                    "once: a front of growth, as opposed to scattered blocks."
                )
            )

    def _lay_out_controls(self) -> None:
        form, gap = new_form(), QWidget()
        row = QHBoxLayout(gap)
        row.setContentsMargins(0, 0, 0, 0)
        row.addWidget(self.delta)
        row.addWidget(self.delta_text)
        gap.setFocusProxy(self.delta)
        self.delta_text.setMinimumWidth(self.fontMetrics().horizontalAdvance(percent(1)))
        add_row(form, tr("Measure"), self.measure, tr("What rises or falls."))
        tip = tr(
            "How far apart two neighbours’ values may be (δ). At 50%, neither has twice the "
            "other’s. A wider gap joins more neighbours into larger episodes."
        )
        add_row(form, tr("Alike within"), gap, tip)
        form.addRow(self.directed)
        form.addRow(self.find)
        self.lay_out(form, self.table, self.add)
        self.directed.setVisible(self.open.study.is_of_lines)

    def _follow_result(self) -> None:
        if (episode_set := self.result()) and not (self.jobs.busy or self.delta.isSliderDown()):
            self._show_settings(episode_set.settings)

    def _show_settings(self, settings: EpisodeSettings) -> None:
        controls, step = (self.measure, self.delta, self.directed), round(settings.delta * _STEPS)
        for control in controls:
            control.blockSignals(True)
        self.measure.setCurrentIndex(self._names.index(settings.measure))
        self.delta.setMaximum(max(self.delta.maximum(), step))
        self.delta.setValue(step)
        self.delta_text.setText(percent(settings.delta))
        self.directed.setChecked(settings.directed)
        for control in controls:
            control.blockSignals(False)

    def _write_delta(self, step: int) -> None:
        self.delta_text.setText(percent(step / _STEPS))

    def _retune(self) -> None:
        self._write_delta(self.delta.value())
        if self.result() or self.jobs.busy:
            self._start()

    def _start(self) -> None:
        name, directed = self._names[self.measure.currentIndex()], self.directed.isChecked()
        settings = EpisodeSettings(name, self.delta.value() / _STEPS, directed)
        study, known = self.open.study, self._neighbours

        def work(progress: Progress) -> EpisodeSet:
            if directed not in known:
                known[directed] = find_neighbours(study.blocks, progress.part(0, 0.4), directed)
            part = progress.part(0.4, 1)
            return outline_episodes(study.blocks, study.evolution, settings, part, known[directed])

        self.jobs.start(tr("Finding neighbours that change together"), work, self._take)

    def _take(self, episode_set: EpisodeSet) -> None:
        first = self.result() is None
        self.open.change(replace(self.open.study, episode_set=episode_set))
        if first and episode_set.episodes:
            self.open.viewing.show_survey(
                max(episode_set.episodes[0].phases, key=lambda p: len(p.rows)).survey
            )
            self.show_on_map()

    def _zoom(self, episode: int, phase: int) -> None:
        if (episode_set := self.result()) is None:
            return
        grounds = (
            episode_set.grounds[episode] if phase < 0 else episode_set.grounds[episode][phase:][:1]
        )
        self.open.viewing.show_survey(episode_set.episodes[episode].phases[phase].survey)
        self.open.viewing.places_wanted.emit(
            to_wkb(QgsGeometry.collectGeometry([*map(from_wkb, grounds)]))
        )


def _figures(study: Study, episode_set: EpisodeSet) -> Figures:
    """List the largest episodes, each unfolding into its periods."""
    listed, lines = episode_set.episodes[:_MAX_LISTED], study.is_of_lines
    labels = [f"{at}. {direction_word(each.direction)}" for at, each in enumerate(listed, 1)]
    values = [(e.start, e.end, e.objects, e.metres / 1000 if lines else e.hectares) for e in listed]

    def under(episode: int) -> FigureRows:
        rows = []
        for phase, ground in zip(listed[episode].phases, episode_set.grounds[episode]):
            through = np.isin(study.evolution.paths[:, phase.survey], phase.rows)
            size = from_wkb(ground).length() / 1000 if lines else study.evolution.hectares @ through
            rows.append((phase.start, phase.end, len(phase.rows), size))
        return FigureRows([""] * len(rows), np.array(rows))

    columns = (
        Column(tr("Start"), write=_year),
        Column(tr("End"), write=_year),
        Column(tr("Lines") if lines else tr("Blocks")),
        Column("km" if lines else "ha", write=_size),
    )
    rows = FigureRows(labels, np.array(values).reshape(-1, 4), episode_colours(episode_set))
    lasting = {at for at, each in enumerate(listed) if len(each.phases) > 1}
    return Figures(tr("Episode"), columns, rows, under, lasting)


def _year(value: float) -> str:
    return str(round(value))


def _size(value: float) -> str:
    return number(value, 1)
