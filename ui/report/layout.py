"""Composed pages as a QGIS print layout. Only the main thread may make one."""

from __future__ import annotations

import re
from base64 import b64encode
from collections.abc import Callable, Sequence
from functools import singledispatchmethod

from qgis.core import (
    QgsFillSymbol,
    QgsLayoutFrame,
    QgsLayoutItem,
    QgsLayoutItemLabel,
    QgsLayoutItemManualTable,
    QgsLayoutItemMap,
    QgsLayoutItemPage,
    QgsLayoutItemPicture,
    QgsLayoutItemScaleBar,
    QgsLayoutItemShape,
    QgsLayoutMeasurement,
    QgsLayoutPoint,
    QgsLayoutSize,
    QgsLayoutTable,
    QgsMapLayer,
    QgsPrintLayout,
    QgsProject,
    QgsRectangle,
    QgsTableCell,
    QgsTextFormat,
    QgsUnitTypes,
    QgsVectorLayer,
)
from qgis.PyQt.QtCore import Qt
from qgis.PyQt.QtGui import QColor, QFont

from ...core.common.i18n import RESOURCES
from .draft import Draft
from .maps import crs_of
from .page import (
    CELL_PADDING,
    RULE,
    Box,
    Grid,
    Label,
    Map,
    NorthArrow,
    Page,
    Picture,
    Placed,
    ScaleBar,
    Style,
)
from .typeset import NOTE, plain_font

_SIDES = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}
_EVALUATED = re.compile(r"\[(?=%)|\$(?=CURRENT_DATE)")
"""What a label would take for the start of an expression or of today's date."""


def build_layout(
    draft: Draft, pages: Sequence[Page], blocks: Callable[[Map], QgsMapLayer]
) -> QgsPrintLayout:
    """Lay out some of a draft's pages. `blocks` gives a map's layer, and must keep it alive."""
    layout = QgsPrintLayout(QgsProject.instance())
    # Any step of undo would mark the planner's project as changed.
    layout.undoStack().blockCommands(True)
    for page in pages:
        sheet = QgsLayoutItemPage(layout)
        sheet.setPageSize(QgsLayoutSize(page.width, page.height))
        layout.pageCollection().addPage(sheet)
    for number, page in enumerate(pages):
        builder = _Builder(layout, number, draft, blocks)
        for item in page.items:
            builder.add(item.content, item)
    layout.undoStack().blockCommands(False)
    return layout


class _Builder:
    """Adds the items of one page."""

    def __init__(
        self, layout: QgsPrintLayout, page: int, draft: Draft, blocks: Callable[[Map], QgsMapLayer]
    ) -> None:
        self._layout = layout
        self._page = page
        self._draft = draft
        self._blocks = blocks
        self._last_map: QgsLayoutItemMap | None = None

    @singledispatchmethod
    def add(self, content: object, place: Placed) -> None:
        raise NotImplementedError

    @add.register
    def _label(self, content: Label, place: Placed) -> None:
        label = QgsLayoutItemLabel(self._layout)
        label.setText(_EVALUATED.sub(r"[%'\g<0>'%]", content.text))
        label.setMargin(0)
        label.setHAlign(_SIDES[content.style.align])
        if hasattr(label, "setTextFormat"):  # From QGIS 3.24.
            label.setTextFormat(_text_format(content.style))
        else:
            label.setFont(_font(content.style))
            label.setFontColor(QColor(content.style.colour))
        self._put(label, place)

    @add.register
    def _box(self, content: Box, place: Placed) -> None:
        shape = QgsLayoutItemShape(self._layout)
        fill = {"color": content.colour} if content.colour else {"style": "no"}
        edge = {"outline_color": content.edge, "outline_width": "0.1", "joinstyle": "miter"}
        shape.setSymbol(
            QgsFillSymbol.createSimple(fill | (edge if content.edge else {"outline_style": "no"}))
        )
        self._put(shape, place)

    @add.register
    def _picture(self, content: Picture, place: Placed) -> None:
        self._put(self._picture_item(content, QgsLayoutItemPicture.ResizeMode.Stretch), place)

    @add.register
    def _grid(self, content: Grid, place: Placed) -> None:
        table = QgsLayoutItemManualTable.create(self._layout)
        self._layout.addMultiFrame(table)
        table.setShowGrid(False)
        table.setCellMargin(CELL_PADDING)
        table.setEmptyTableBehavior(QgsLayoutTable.EmptyTableMode.HideTable)
        table.setBackgroundColor(QColor(Qt.GlobalColor.transparent))
        table.setContentTextFormat(_text_format(content.rows[0][0].label.style))
        table.setColumnWidths([width - 2 * CELL_PADDING for width in content.widths])
        table.setRowHeights([height - 2 * CELL_PADDING for height in content.heights])
        table.setTableContents([[_cell(c.label, c.tint) for c in row] for row in content.rows])
        frame = QgsLayoutFrame(self._layout, table)
        frame.setBackgroundEnabled(False)
        # A row that overshoots its frame by a rounding error would be left out.
        frame.attemptResize(QgsLayoutSize(place.width, place.height + 0.5))
        frame.attemptMove(QgsLayoutPoint(place.x, place.y), page=self._page)
        table.addFrame(frame)

    @add.register
    def _map(self, content: Map, place: Placed) -> None:
        backdrop, image = self._draft.backdrop, self._draft.images.get(content)
        above, below = _layers(backdrop.above), _layers(backdrop.below)
        if image is None:
            self._frame(content, place, [*above, self._blocks(content), *below])
            return
        if below:
            self._frame(content, place, below)
        self._picture(image, place)
        self._frame(content, place, above)

    @add.register
    def _scale_bar(self, content: ScaleBar, place: Placed) -> None:
        bar = QgsLayoutItemScaleBar(self._layout)
        per_unit, unit = (1000, "km") if content.metres >= 1000 else (1, "m")
        bar.setStyle("Line Ticks Up")
        bar.setLinkedMap(self._last_map)
        # The map is in true metres. Any named unit would be measured on the project's ellipsoid.
        bar.setUnits(QgsUnitTypes.DistanceUnit.DistanceUnknownUnit)
        bar.setUnitsPerSegment(content.metres)
        bar.setMapUnitsPerScaleBarUnit(per_unit)
        bar.setUnitLabel(unit)
        bar.setNumberOfSegments(1)
        bar.setNumberOfSegmentsLeft(0)
        bar.setTextFormat(_text_format(Style(NOTE.points)))
        bar.setHeight(1.2)
        bar.setLabelBarSpace(1)
        bar.setBoxContentSpace(0.5)
        self._put(bar, place)
        bar.resizeToMinimumWidth()

    @add.register
    def _north_arrow(self, _content: NorthArrow, place: Placed) -> None:
        drawing = Picture((RESOURCES / "north.svg").read_bytes(), is_svg=True)
        arrow = self._picture_item(drawing, QgsLayoutItemPicture.ResizeMode.Zoom)
        self._put(arrow, place)
        arrow.setLinkedMap(self._last_map)
        arrow.setNorthMode(QgsLayoutItemPicture.NorthMode.TrueNorth)

    def _frame(self, shown: Map, place: Placed, layers: list[QgsMapLayer]) -> None:
        frame = self._last_map = QgsLayoutItemMap(self._layout)
        frame.setBackgroundEnabled(False)
        frame.setFrameEnabled(True)
        frame.setFrameStrokeColor(QColor(RULE))
        frame.setFrameStrokeWidth(QgsLayoutMeasurement(0.15))
        frame.setDrawAnnotations(False)
        frame.setCrs(crs_of(self._draft.study))
        self._put(frame, place)
        # With no layer of its own, a map would draw all those of the project.
        frame.setLayers(layers or [_nothing(self._layout)])
        frame.setKeepLayerSet(True)
        frame.zoomToExtent(QgsRectangle(*shown.extent))

    def _picture_item(self, content: Picture, mode: int) -> QgsLayoutItemPicture:
        picture, formats = QgsLayoutItemPicture(self._layout), QgsLayoutItemPicture.Format
        picture.setResizeMode(mode)
        kind = formats.FormatSVG if content.is_svg else formats.FormatRaster
        picture.setPicturePath("base64:" + b64encode(content.content).decode(), kind)
        return picture

    def _put(self, item: QgsLayoutItem, place: Placed) -> None:
        item.attemptResize(QgsLayoutSize(place.width, place.height))
        item.attemptMove(QgsLayoutPoint(place.x, place.y), page=self._page)
        self._layout.addLayoutItem(item)


def _layers(ids: Sequence[str]) -> list[QgsMapLayer]:
    """Find those of the project's layers that are still there."""
    return [layer for layer in map(QgsProject.instance().mapLayer, ids) if layer is not None]


def _nothing(layout: QgsPrintLayout) -> QgsVectorLayer:
    layer = QgsVectorLayer("Point?crs=EPSG:4326", "", "memory")
    layer.setParent(layout)
    return layer


def _cell(label: Label, tint: str) -> QgsTableCell:
    cell = QgsTableCell(label.text)
    cell.setTextFormat(_text_format(label.style))
    cell.setHorizontalAlignment(_SIDES[label.style.align])
    cell.setVerticalAlignment(Qt.AlignmentFlag.AlignVCenter)
    if tint:
        cell.setBackgroundColor(QColor(tint))
    return cell


def _font(style: Style) -> QFont:
    font = plain_font(style.bold)
    font.setPointSizeF(style.points)
    return font


def _text_format(style: Style) -> QgsTextFormat:
    text_format = QgsTextFormat.fromQFont(_font(style))
    text_format.setColor(QColor(style.colour))
    return text_format
