"""A kind of change seen close, before and after."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from qgis.core import QgsRectangle

from ...core.blocks.buildings.stock import Stock
from ...core.classes.flows import capitalised
from ...core.common.arrays import Extent
from ...core.common.i18n import tr
from ...core.common.palette import shade
from ...core.geometry.qgs_geometry import from_wkb
from ...core.results.change_kinds import ChangeKind, CloseUp
from ...core.results.territory import Territory
from ...core.study.study import Study
from ...core.symbology.swatches import Swatch
from .ground_maps import ground
from .legend import in_lines, legend_entries, zone_entries
from .map_layers import LayerPart, MapLayer, details, outlines_in
from .map_panels import extent_at, scale_bar, street_width
from .page import Band, Map, band_of, beside, overlay, stack
from .symbols import PrintStyle
from .typeset import CAPTION, SMALL, text

_GAP = 3.0
_BAR, _BAR_ROOM = 12.0, 23.0
_UNDER = 11.0
"""The height of the dates and the legend."""
_OLD, _NEW, _OTHER = "#8f8f8f", "#151515", "#d9d4c7"
_MAX_CLASSES = 4


def frame_of(view: CloseUp, width: float, height: float) -> Extent:
    """Give the ground that each of the two maps shows, in a band of this size."""
    across = (width - _GAP) / 2
    return extent_at(view.x, view.y, across, height - _UNDER, view.width / across)


def close_up_band(
    territory: Territory, kind: ChangeKind, view: CloseUp, width: float, height: float
) -> Band:
    study, across = territory.study, (width - _GAP) / 2
    height = min(height, across + _UNDER)
    extent, scale = frame_of(view, width, height), view.width / across
    ink, surveys = PrintStyle(street=street_width(scale)), (view.before, view.after)
    stock = study.blocks.stock
    views = (
        _with_buildings(study, stock, kind, view) if stock else _by_class(study, kind, view, extent)
    )
    maps = [
        Map(
            tuple(_seen(study, each, extent) for each in layers),
            extent,
            ink,
            territory.outline,
            has_background=False,
        )
        for layers in views
    ]
    cells = [
        stack(
            [text(str(study.dates[at]), CAPTION, across), band_of(shown, across, height - _UNDER)],
            0.6,
        )
        for at, shown in zip(surveys, maps)
    ]
    layers = [layer for shown in maps for layer in shown.layers]
    entries = legend_entries(study, layers, replace(ink, street=0.4))
    entries += zone_entries(territory.outline)
    key = in_lines(entries, width - _BAR_ROOM, SMALL.sized(7.5)).moved(0, 1)
    bar = scale_bar(scale, _BAR).moved(width - _BAR_ROOM + 1)
    return stack([beside(cells, across + _GAP), overlay([key, replace(bar, height=5)])], 0.6)


def _seen(study: Study, layer: MapLayer, extent: Extent) -> MapLayer:
    """Keep what is in the frame, so that the legend names no water that lies outside it."""
    layer, frame = layer.within(study, extent), QgsRectangle(*extent)
    if layer.part is not LayerPart.GROUND:
        return layer
    outlines = outlines_in(study, layer.table)
    kept = np.array([from_wkb(outlines[row]).intersects(frame) for row in layer.rows], bool)
    return replace(layer, rows=layer.rows[kept], swatch_of=layer.swatch_of[kept])


def _with_buildings(
    study: Study, stock: Stock, kind: ChangeKind, view: CloseUp
) -> list[list[MapLayer]]:
    """Tint the ground that changed between the two dates, and pick out what was built meanwhile."""
    steps = study.clustering.encoded.steps[study.histories.of_path[kind.paths]]
    paths = kind.paths[steps[:, view.before : view.after].any(axis=1)]
    tint = Swatch(tr("This change"), (shade(kind.cluster.colour, 0.8),))
    subject = MapLayer("pieces", LayerPart.SUBJECT, (tint,), paths, np.zeros(len(paths), np.int64))
    swatches = Swatch(tr("Older buildings"), (_OLD,)), Swatch(tr("New buildings"), (_NEW,))
    maps = []
    for survey in (view.before, view.after):
        *streets, buildings = details(study, survey, 0)
        is_new = stock.first[buildings.rows] > view.before
        buildings = replace(buildings, swatches=swatches, swatch_of=is_new.astype(np.int64))
        maps.append([_bare(ground(study, survey)), subject, *map(_paler, streets), buildings])
    return maps


def _by_class(
    study: Study, kind: ChangeKind, view: CloseUp, extent: Extent
) -> list[list[MapLayer]]:
    """Colour its ground by the classes that it had, the commonest here by name."""
    here = MapLayer("pieces", LayerPart.SUBJECT, (), kind.paths, np.arange(len(kind.paths))).within(
        study, extent
    )
    encoded, surveys = study.clustering.encoded, [view.before, view.after]
    classes = encoded.classes[study.histories.of_path[here.rows]][:, surveys]
    sizes = np.bincount(
        classes.ravel() + 1, np.repeat(kind.amounts[here.swatch_of], 2), len(encoded.codes) + 1
    )[1:]
    main = np.argsort(-sizes, kind="stable")[: min(np.count_nonzero(sizes), _MAX_CLASSES)]
    lands = (study.nomenclature.classes[encoded.codes[at]] for at in main)
    swatches = (
        *(Swatch(capitalised(land.short_name), (land.colour,)) for land in lands),
        Swatch(tr("Other uses"), (_OTHER,)),
    )
    number = np.full(len(encoded.codes) + 1, len(main))
    number[main] = np.arange(len(main))
    return [
        [
            _dateless(ground(study, survey)),
            replace(here, swatches=swatches, swatch_of=number[own]),
            *details(study, survey, 0),
        ]
        for survey, own in zip(surveys, classes.T)
    ]


def _bare(layer: MapLayer) -> MapLayer:
    """Keep only the water, since the buildings themselves show what is built."""
    paper = replace(layer.swatches[0], in_legend=False)
    return replace(layer, swatches=(*[paper] * (len(layer.swatches) - 1), layer.swatches[-1]))


def _dateless(layer: MapLayer) -> MapLayer:
    plain, built, *others = layer.swatches
    swatches = (
        replace(plain, in_legend=False),
        replace(built, label=tr("Other built-up ground")),
        *others,
    )
    return replace(layer, swatches=swatches)


def _paler(streets: MapLayer) -> MapLayer:
    return replace(streets, swatches=(replace(streets.swatches[0], colours=("#cbc7bf",)),))
