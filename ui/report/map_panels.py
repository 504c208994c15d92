"""One map, or several side by side at one scale, with a legend, a scale bar and a north arrow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import ceil, floor, log10, sqrt

import numpy as np

from ...core.common.arrays import Extent
from ...core.common.i18n import tr
from ...core.study.study import Study
from .legend import Entry, legend, legend_entries, short_legend, zone_entries
from .map_layers import LayerPart, MapLayer, details
from .page import BLACK, Band, Box, Map, NorthArrow, ScaleBar, band_of, overlay, stack
from .symbols import EDGE_MM, PrintStyle
from .typeset import CAPTION, text

_GAP = 4.0
_CAPTION_HEIGHT = 4.6
_KEY = (44.0, 9.0)
"""The room for the scale bar and the north arrow."""
_LONGEST_BAR = 27.0
_SIDE_LEGENDS, _LOW_LEGENDS = (0.5, 0.4, 0.3), (0.25, 0.35, 0.5)
"""Shares of the width, and of the height."""
_STRETCH = 1.3
"""How far a frame may grow beyond its ground to fill the page."""
_SMALLEST_OUTLINED = 0.7
"""The side of a typical block, in millimetres on paper."""
_TAG = 4.0


@dataclass(frozen=True)
class PanelPlan:
    """Where a plate's parts go."""

    columns: int
    width: float
    height: float
    """Of each map."""
    metres_per_mm: float
    legend: Band
    side: float
    """The width of the legend if it is beside the maps, or else 0."""
    is_cut: bool = False
    """Whether the legend had to be shortened."""

    @property
    def cost(self) -> tuple[bool, float]:
        """A whole legend comes first. One beside the maps leaves a gap, so it must win clearly."""
        return self.is_cut, self.metres_per_mm * (1.08 if self.side else 1)


@dataclass(frozen=True, eq=False)
class MapView:
    """What one map of a panel shows."""

    layers: tuple[MapLayer, ...]
    survey: int | None
    """The date of its streets and buildings, if it is to have any."""
    caption: str = ""


@dataclass(frozen=True, eq=False)
class MapPanel:
    study: Study
    views: tuple[MapView, ...]
    extent: Extent
    greyscale: bool = False
    whole_legend: bool = False
    """Whether to list what these views lack too, so that a series of frames has one legend."""
    zone: bytes = b""
    marks: tuple[tuple[str, Extent], ...] = ()
    """The letters and frames of close-ups."""

    def band(self, width: float, height: float) -> Band:
        """Make the maps as large as the room allows, with streets and buildings if they read."""
        scale = self.arrange(width, height).metres_per_mm
        views = (
            view
            if view.survey is None
            else replace(view, layers=(*view.layers, *details(self.study, view.survey, scale)))
            for view in self.views
        )
        return replace(self, views=tuple(views))._band(width, height)

    def arrange(self, width: float, height: float) -> PanelPlan:
        """Choose the grid, and the legend's side, that give the largest scale."""
        return min(self._arrangements(width, height), key=lambda plan: plan.cost)

    def _band(self, width: float, height: float) -> Band:
        plan, top = self.arrange(width, height), self._caption_height
        maps = overlay(
            self._cell(view, plan).moved(
                index % plan.columns * (plan.width + _GAP),
                index // plan.columns * (plan.height + top + _GAP / 2),
            )
            for index, view in enumerate(self.views)
        )
        key = _key(plan.metres_per_mm)
        if plan.side:
            left = plan.columns * (plan.width + _GAP)
            key_top = max(maps.height - key.height, plan.legend.height + top + 2)
            return overlay([maps, plan.legend.moved(left, top), key.moved(left, key_top)])
        return stack([maps, overlay([plan.legend, key.moved(width - _KEY[0])])], 3)

    def _arrangements(self, width: float, height: float) -> Iterator[PanelPlan]:
        low = [
            band.moved(0, top)
            for across, top in ((width - _KEY[0] - _GAP, 0), (width, _KEY[1] + 1))
            for band in islice(self._low_legends(across, height, top), 1)
        ]
        for band in low or [
            short_legend(self._entries, width - _KEY[0] - _GAP, _LOW_LEGENDS[-1] * height)
        ]:
            for plan in self._grids(width, height - max(band.height, _KEY[1]) - 3, band, 0):
                yield replace(plan, is_cut=not low)
        for side in (share * width for share in _SIDE_LEGENDS):
            upright = legend(self._entries, side, height - self._caption_height - _KEY[1] - 2)
            if upright and side >= _KEY[0]:
                yield from self._grids(width - side - _GAP, height, upright, side)

    def _low_legends(self, width: float, height: float, top: float) -> Iterator[Band]:
        """Yield whole legends to go under the maps, the lowest first."""
        return filter(
            None, (legend(self._entries, width, share * height - top) for share in _LOW_LEGENDS)
        )

    def _grids(self, width: float, height: float, key: Band, side: float) -> Iterator[PanelPlan]:
        west, south, east, north = self.extent
        count = len(self.views)
        for columns in range(1, count + 1):
            rows = ceil(count / columns)
            across = (width + _GAP) / columns - _GAP
            down = (height + _GAP / 2) / rows - _GAP / 2 - self._caption_height
            if min(across, down) > 0 and (count > 3 or rows * columns == count):
                scale = max((east - west) / across, (north - south) / down)
                down = min(down, max(_STRETCH * (north - south) / scale, across / 4))
                yield PanelPlan(columns, across, down, scale, key, side)

    def _cell(self, view: MapView, plan: PanelPlan) -> Band:
        west, south, east, north = self.extent
        centre = (west + east) / 2, (south + north) / 2
        extent = extent_at(*centre, plan.width, plan.height, plan.metres_per_mm)
        shown = Map(view.layers, extent, self._ink(plan.metres_per_mm), self.zone)
        marks = _marks(self.marks, extent, plan)
        frame = overlay([band_of(shown, plan.width, plan.height), *marks])
        return overlay(
            [text(view.caption, CAPTION, plan.width, 1), frame.moved(0, self._caption_height)]
        )

    def _ink(self, metres_per_mm: float) -> PrintStyle:
        areas = np.nan_to_num(self.study.blocks.surveys[-1].measures["area"]) / metres_per_mm**2
        side = sqrt(np.quantile(areas, 0.8))
        edge = 0 if side < _SMALLEST_OUTLINED else min(EDGE_MM, side / 25)
        return PrintStyle(self._greys, edge, street_width(metres_per_mm))

    @property
    def _caption_height(self) -> float:
        return _CAPTION_HEIGHT if any(view.caption for view in self.views) else 0

    @cached_property
    def _layers(self) -> list[MapLayer]:
        return [layer for view in self.views for layer in view.layers]

    @cached_property
    def _greys(self) -> tuple[str, ...]:
        layers = (
            each for each in self._layers if each.part in (LayerPart.BLOCKS, LayerPart.SUBJECT)
        )
        colours = (s.colours[0] for each in layers for s in each.swatches if len(s.colours) == 1)
        return tuple(dict.fromkeys(colours)) if self.greyscale else ()

    @cached_property
    def _entries(self) -> Sequence[Entry]:
        ink = PrintStyle(self._greys, street=0.25)
        entries = legend_entries(self.study, self._layers, ink, self.whole_legend)
        entries += zone_entries(self.zone)
        if self.marks:
            entries.append((band_of(Box("", BLACK), 6, 3.4), tr("Close-up")))
        return entries


def extent_at(x: float, y: float, width: float, height: float, metres_per_mm: float) -> Extent:
    across, down = metres_per_mm * width / 2, metres_per_mm * height / 2
    return (x - across, y - down, x + across, y + down)


def street_width(metres_per_mm: float) -> float:
    return float(np.clip(3 / metres_per_mm, 0.08, 0.8))


def scale_bar(metres_per_mm: float, most: float = _LONGEST_BAR) -> Band:
    longest = max(most * metres_per_mm, 1)
    power = 10 ** floor(log10(longest))
    metres = max(step * power for step in (1, 2, 5) if step * power <= longest)
    return band_of(ScaleBar(metres), most + 10, _KEY[1] - 2)


def _marks(marks: Sequence[tuple[str, Extent]], extent: Extent, plan: PanelPlan) -> list[Band]:
    """Outline close-ups, as far as the map goes, each with a letter that hides no other."""
    frames, tags, taken = [], [], np.zeros((0, 2))
    for letter, frame in marks:
        left, right = np.clip(
            (np.array(frame[::2]) - extent[0]) / plan.metres_per_mm, 0, plan.width
        )
        low, top = np.clip((extent[3] - np.array(frame[1::2])) / plan.metres_per_mm, 0, plan.height)
        width, height = max(right - left, 1), max(low - top, 1)
        frames.append(
            band_of(Box("", "#ffffff"), width - 0.4, height - 0.4).moved(left + 0.2, top + 0.2)
        )
        frames.append(band_of(Box("", BLACK), width, height).moved(left, top))
        corners = [(left, top - _TAG), (right, top), (left - _TAG, top), (left, low)]
        places = np.clip(corners, 0, [plan.width - _TAG, plan.height - _TAG])
        free = (each for each in places if (abs(taken - each).max(axis=1) >= _TAG).all())
        taken = np.vstack([taken, next(free, places[0])])
        words = text(letter, replace(CAPTION, colour="#ffffff", align="centre"), _TAG, 1)
        tag = overlay([band_of(Box(BLACK), _TAG, _TAG), words.moved(0, 0.15)])
        tags.append(tag.moved(*taken[-1]))
    return [*frames, *tags]


def _key(metres_per_mm: float) -> Band:
    return overlay([band_of(NorthArrow(), 5, _KEY[1]), scale_bar(metres_per_mm).moved(7, 2)])
