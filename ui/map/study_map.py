"""An open study on QGIS's map: its layers, what is lit or selected there, and clicks on it."""

from __future__ import annotations

import json
from functools import partial

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsFeatureRequest,
    QgsGeometry,
    QgsPointXY,
    QgsProject,
    QgsRectangle,
)
from qgis.gui import QgsMapCanvas, QgsRubberBand
from qgis.PyQt.QtCore import QObject, QTimer, pyqtSignal
from qgis.PyQt.QtGui import QColor

from ...core.geometry.qgs_geometry import boxes_of, from_wkb
from ...core.study.settings import Weighting
from ...core.symbology.extent import extent_of
from ..lifetime import listen, on_detach
from ..open_study import OpenStudy
from ..viewing import View
from .group import DatedLayers
from .highlight import Highlight
from .overlays import MAX_SCALES
from .styling import Styling
from .timeline import Timeline

_LOOK_PROPERTY = "urban_fabric/look"
_MIN_VIEW_METRES = 150
_REACH_PIXELS = 4
_MIN_VIEW_SHARE = 0.6


class StudyMap(QObject):
    """With `rewritten`, the file has changed since the project's layers opened it."""

    style_loaded = pyqtSignal()
    """A layer took a style from elsewhere, as it does when Processing has rewritten its study."""

    def __init__(
        self, study: OpenStudy, project: QgsProject, canvas: QgsMapCanvas, rewritten: bool
    ) -> None:
        super().__init__(study)
        self._open, self._project, self._canvas = study, project, canvas
        self._crs = QgsCoordinateReferenceSystem.fromWkt(study.study.blocks.crs)
        self.layers = DatedLayers(project, study.path, study.study.dates, rewritten)
        self._recall_look()
        self.styling = Styling(study, self.layers, canvas, rewritten, self)
        self.timeline = Timeline(study, self.layers, canvas, self)
        self.highlight = Highlight(canvas, study.path, self)
        self.marker = self._new_marker()
        viewing = study.viewing
        viewing.survey_changed.connect(self._follow_survey)
        viewing.block_changed.connect(self._mark_block)
        for signal in (
            study.settled,
            viewing.view_changed,
            viewing.chosen_changed,
            viewing.shares_by_changed,
        ):
            signal.connect(self._remember_look)
        study.viewing.hovered_changed.connect(self._light_hovered)
        study.viewing.zoom_wanted.connect(self._zoom_to_node)
        study.viewing.selection_wanted.connect(self._select_node)
        study.viewing.places_wanted.connect(self.show_places)
        listen(self, canvas.selectionChanged, self._read_selection)
        on_detach(self, partial(canvas.scene().removeItem, self.marker))
        self._follow_survey()
        self._adding = QTimer(self)
        self._adding.timeout.connect(self._add_next)
        self._adding.start(0)

    @property
    def is_settled(self) -> bool:
        return not self._adding.isActive() and self.styling.is_settled

    def pick_at(self, point: QgsPointXY) -> None:
        """Pick the block under a point of the canvas, or the nearest line."""
        layer = self.layers.layer(self._open.viewing.survey)
        if layer is None:
            return
        settings, reach = (
            self._canvas.mapSettings(),
            _REACH_PIXELS * self._canvas.mapUnitsPerPixel(),
        )
        around = QgsRectangle(point, point).buffered(reach)
        request = QgsFeatureRequest(settings.mapToLayerCoordinates(layer, around)).setNoAttributes()
        clicked = QgsGeometry.fromPointXY(settings.mapToLayerCoordinates(layer, point))
        near = layer.getFeatures(request.setFlags(QgsFeatureRequest.Flag.ExactIntersect))
        nearest = min(near, key=lambda feature: feature.geometry().distance(clicked), default=None)
        if nearest is None:
            self._open.viewing.pick(None)
            return
        block = self._open.viewing.survey, self._rows([nearest.id()])[0]
        width = request.filterRect().width()
        self._open.viewing.pick(block, self._building_at(clicked, block, width / 2))

    def _building_at(self, point: QgsGeometry, block: tuple[int, int], reach: float) -> int | None:
        """Find the block's building under a click, if buildings are on the map."""
        stock = self._open.study.blocks.stock
        if not stock or self._canvas.scale() > MAX_SCALES["buildings"]:
            return None
        rows = stock.housing[block[0]][block[1]].indices.tolist()
        near = ((from_wkb(stock.outlines[row]).distance(point), row) for row in rows)
        distance, row = min(near, default=(np.inf, None))
        return row if distance <= reach else None

    def show_places(self, places: bytes) -> None:
        geometry = from_wkb(places)
        self.marker.setToGeometry(geometry, self._crs)
        self._zoom(geometry.boundingBox())

    def zoom_to_study(self, is_new: bool) -> None:
        """Frame the study's land if it is out of view, or if it is new and small on the map."""
        layer, view = self.layers.layer(self._open.viewing.survey), self._canvas.extent()
        if layer:
            land = QgsRectangle(*extent_of(self._open.study))
            seen = self._canvas.mapSettings().layerExtentToOutputExtent(layer, land)
            least = view.scaled(_MIN_VIEW_SHARE)
            is_small = seen.width() < least.width() and seen.height() < least.height()
            if not view.intersects(seen) or (is_new and is_small):
                self._zoom(land)

    def _new_marker(self) -> QgsRubberBand:
        marker = QgsRubberBand(self._canvas)
        marker.setStrokeColor(QColor("#111111"))
        marker.setSecondaryStrokeColor(QColor("white"))
        marker.setFillColor(QColor("transparent"))
        marker.setWidth(2)
        marker.setIconSize(9)
        return marker

    def _make_ready(self, survey: int) -> None:
        self.layers.make_ready(survey).styleLoaded.connect(self.style_loaded)
        self.styling.refresh([survey])

    def _add_next(self) -> None:
        if self.layers.pending and self.layers.nodes():
            self._make_ready(max(self.layers.pending))
        else:
            self._adding.stop()
            self.timeline.show()

    def _follow_survey(self) -> None:
        survey = self._open.viewing.survey
        if survey in self.layers.pending or self.layers.layer(survey) is None:
            self._make_ready(survey)
        self.timeline.show()
        self._read_selection()
        self._light_hovered()
        self._remember_look()

    def _mark_block(self) -> None:
        blocks, viewing = self._open.study.blocks, self._open.viewing
        self.marker.reset()
        if viewing.block:
            survey, row = viewing.block
            outline = blocks.outlines[blocks.surveys[survey].blocks[row]]
            self.marker.setToGeometry(from_wkb(outline), self._crs)
        if blocks.stock and viewing.building is not None:
            self.marker.addGeometry(from_wkb(blocks.stock.outlines[viewing.building]), self._crs)

    def _remember_look(self) -> None:
        study, group = self._open, self.layers.group()
        chosen = (
            None if study.viewing.chosen is None else study.study.tree.code(study.viewing.chosen)
        )
        look = [
            study.study.dates[study.viewing.survey],
            study.viewing.view.value,
            chosen,
            study.viewing.shares_by.value,
        ]
        if group is not None:
            group.setCustomProperty(_LOOK_PROPERTY, json.dumps(look))

    def _recall_look(self) -> None:
        study, group = self._open, self.layers.group()
        saved = group is not None and group.customProperty(_LOOK_PROPERTY)
        if not saved:
            return
        date, view, chosen, shares_by = json.loads(saved)
        if date in study.study.dates:
            study.viewing.show_survey(study.study.dates.index(date))
        study.viewing.show_view(View.CLUSTERS if view == View.OTHER.value else View(view))
        study.viewing.share_by(Weighting(shares_by))
        try:
            study.viewing.choose(chosen and study.study.tree.node(chosen))
        except KeyError:  # A run has since given the study another tree.
            study.viewing.choose(None)

    def _blocks_under(self, node: int, survey: int) -> np.ndarray:
        study = self._open.study
        return study.blocks.surveys[survey].blocks[study.rows_under(node, survey)]

    def _rows(self, fids: list[int]) -> list[int]:
        numbers = self._open.study.blocks.surveys[self._open.viewing.survey].blocks
        return np.flatnonzero(np.isin(numbers + 1, fids)).tolist()

    def _light_hovered(self) -> None:
        study = self._open
        node, survey = study.viewing.hovered, study.viewing.survey
        blocks = [] if node is None else self._blocks_under(node, survey).tolist()
        self.highlight.show(study.study.dates[survey], blocks)

    def _select_node(self, node: int) -> None:
        for survey, entry in self.layers.nodes().items():
            entry.layer().selectByIds((self._blocks_under(node, survey) + 1).tolist())
        self._read_selection()

    def _read_selection(self) -> None:
        study = self._open
        layer = self.layers.layer(study.viewing.survey)
        rows = self._rows(layer.selectedFeatureIds()) if layer else []
        if tuple(rows) != study.viewing.selected:
            study.viewing.select(tuple(rows))
            if len(rows) == 1:
                study.viewing.pick((study.viewing.survey, rows[0]))

    def _zoom_to_node(self, node: int) -> None:
        outlines, numbers = (
            self._open.study.blocks.outlines,
            self._blocks_under(node, self._open.viewing.survey),
        )
        boxes = boxes_of(from_wkb(outlines[number]) for number in numbers.tolist())
        if len(boxes):
            self._zoom(QgsRectangle(*boxes[:, :2].min(axis=0), *boxes[:, 2:].max(axis=0)))

    def _zoom(self, extent: QgsRectangle) -> None:
        size = max(extent.width(), extent.height())
        framed = extent.buffered(max(0.05 * size, (_MIN_VIEW_METRES - size) / 2))
        target = self._canvas.mapSettings().destinationCrs()
        transform = QgsCoordinateTransform(self._crs, target, self._project)
        self._canvas.setExtent(transform.transformBoundingBox(framed))
        self._canvas.refresh()
