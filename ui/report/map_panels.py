"""A plate: some dates side by side at one scale, with a legend, a scale bar and a north arrow."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from math import ceil, floor, log10, sqrt

import numpy as np

from ...core.common.arrays import Extent, Ints
from ...core.common.i18n import tr
from ...core.study.study import Study
from ...core.symbology.swatches import Swatch, Symbology, swatches_of_rows
from .legend import Entry, legend, legend_entries, short_legend
from .maps import painted_rows
from .page import Band, Map, NorthArrow, ScaleBar, band_of, overlay, stack
from .symbols import EDGE_MM, PrintStyle, PrintSymbols
from .typeset import CAPTION, text

_GAP = 4.0
_CAPTION_HEIGHT = 4.6
_KEY = (44.0, 9.0)
"""The room for the scale bar and the north arrow."""
_LONGEST_BAR = 27.0
_SIDE_LEGENDS, _LOW_LEGENDS = (0.5, 0.4, 0.3), (0.25, 0.35, 0.5)
"""Shares of the width, and of the height."""
_STRETCH = 1.25
"""How far a frame may grow beyond its ground to fill the page."""
_SMALLEST_OUTLINED = 0.7
"""The side of a typical block, in millimetres on paper."""
_MAX_RINGS, _SPECK_MM = 40, 2.0


@dataclass(frozen=True)
class Arrangement:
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
class MapPanel:
    """One painting at some dates."""

    study: Study
    symbology: Symbology
    surveys: tuple[int, ...]
    extent: Extent
    greyscale: bool = False
    merge: bool = False
    """Whether dates that look the same share one map."""
    whole_legend: bool = False
    """Whether to list what these dates lack too, so that a series of frames has one legend."""

    def band(self, width: float, height: float) -> Band:
        """Make the maps as large as the room allows."""
        plan = self.arrange(width, height)
        maps = overlay(
            self._cell(survey, caption, plan).moved(
                index % plan.columns * (plan.width + _GAP),
                index // plan.columns * (plan.height + _CAPTION_HEIGHT + _GAP / 2),
            )
            for index, (survey, caption) in enumerate(self._captions.items())
        )
        key = _key(plan.metres_per_mm)
        if plan.side:
            left = plan.columns * (plan.width + _GAP)
            key_top = max(maps.height - key.height, plan.legend.height + _CAPTION_HEIGHT + 2)
            return overlay(
                [maps, plan.legend.moved(left, _CAPTION_HEIGHT), key.moved(left, key_top)]
            )
        return stack([maps, overlay([plan.legend, key.moved(width - _KEY[0])])], 3)

    def arrange(self, width: float, height: float) -> Arrangement:
        """Choose the grid, and the legend's side, that give the largest scale."""
        return min(self._arrangements(width, height), key=lambda plan: plan.cost)

    def _arrangements(self, width: float, height: float) -> Iterator[Arrangement]:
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
            upright = legend(self._entries, side, height - _CAPTION_HEIGHT - _KEY[1] - 2)
            if upright:
                yield from self._grids(width - side - _GAP, height, upright, side)

    def _low_legends(self, width: float, height: float, top: float) -> Iterator[Band]:
        """Yield whole legends to go under the maps, the lowest first."""
        return filter(
            None, (legend(self._entries, width, share * height - top) for share in _LOW_LEGENDS)
        )

    def _grids(self, width: float, height: float, key: Band, side: float) -> Iterator[Arrangement]:
        west, south, east, north = self.extent
        count = len(self._captions)
        for columns in range(1, count + 1):
            rows = ceil(count / columns)
            across = (width + _GAP) / columns - _GAP
            down = (height + _GAP / 2) / rows - _GAP / 2 - _CAPTION_HEIGHT
            if min(across, down) > 0 and (count > 3 or rows * columns == count):
                scale = max((east - west) / across, (north - south) / down)
                down = min(down, max(_STRETCH * (north - south) / scale, across / 4))
                yield Arrangement(columns, across, down, scale, key, side)

    def _cell(self, survey: int, caption: str, plan: Arrangement) -> Band:
        west, south, east, north = self.extent
        x, y = (west + east) / 2, (south + north) / 2
        across, down = (plan.metres_per_mm * size / 2 for size in (plan.width, plan.height))
        extent = (x - across, y - down, x + across, y + down)
        shown = Map(survey, self.symbology, extent, self._ink(plan.metres_per_mm))
        frame = band_of(shown, plan.width, plan.height).moved(0, _CAPTION_HEIGHT)
        return overlay([text(caption, CAPTION, plan.width, 1), frame])

    def _ink(self, metres_per_mm: float) -> PrintStyle:
        last = self.surveys[-1]
        areas = np.nan_to_num(self.study.blocks.surveys[last].measures["area"]) / metres_per_mm**2
        side = sqrt(np.quantile(areas, 0.8))
        edge = 0 if side < _SMALLEST_OUTLINED else min(EDGE_MM, side / 25)
        painted = areas[painted_rows(self.study, self.symbology, last)]
        specks = len(painted) <= min(_MAX_RINGS, len(areas) / 4) and (painted < _SPECK_MM**2).all()
        return PrintStyle(self.greyscale, edge, bool(specks))

    @cached_property
    def _rows(self) -> dict[int, Ints]:
        return {at: swatches_of_rows(self.study, self.symbology, at) for at in self.surveys}

    @cached_property
    def _captions(self) -> dict[int, str]:
        """The dates that get a map, each with its heading."""
        dates, first = self.study.dates, self.surveys[0]
        if self.merge and all(self._alike(first, other) for other in range(len(dates))):
            span = tr("Every date from {first} to {last}", first=dates[0], last=dates[-1])
            return {self.surveys[-1]: span}
        return {survey: str(dates[survey]) for survey in self.surveys}

    def _alike(self, first: int, second: int) -> bool:
        surveys = self.study.blocks.surveys
        return np.array_equal(surveys[first].blocks, surveys[second].blocks) and np.array_equal(
            self._rows[first], swatches_of_rows(self.study, self.symbology, second)
        )

    @cached_property
    def _entries(self) -> Sequence[Entry]:
        swatches = self.symbology.swatches
        used = {swatches[at] for rows in self._rows.values() for at in np.unique(rows[rows >= 0])}
        colours = {colour for swatch in used for colour in swatch.colours}
        striped = any(swatch.colours[1:] for swatch in used)

        def is_seen(swatch: Swatch) -> bool:
            if swatch.colours[1:]:
                return striped
            return swatch in used or not colours.isdisjoint(swatch.colours)

        listed = [s for s in swatches if s.in_legend and (self.whole_legend or is_seen(s))]
        symbols = PrintSymbols(self.study.blocks, self.symbology, PrintStyle(self.greyscale))
        return legend_entries(listed, symbols, plain=not (self.greyscale or symbols.lines))


def _key(metres_per_mm: float) -> Band:
    longest = max(_LONGEST_BAR * metres_per_mm, 1)
    power = 10 ** floor(log10(longest))
    metres = max(step * power for step in (1, 2, 5) if step * power <= longest)
    arrow = band_of(NorthArrow(), 5, _KEY[1])
    return overlay([arrow, band_of(ScaleBar(metres), _KEY[0] - 7, _KEY[1] - 2).moved(7, 2)])
