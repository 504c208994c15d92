"""Parcels with a year of construction and no footprints: each is open until its year."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ..classes.codes import unify_codes
from ..classes.presets import BUILT, UNBUILT
from ..common.findings import Finding, Kind
from ..common.progress import Progress
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import fingerprints, inner_points
from ..geometry.wkb import multi_point
from ..inputs.reading import Layer
from ..inputs.years import years_of
from .numbering import NumberedBlocks, as_ground
from .result import Survey
from .rows import Places, places_of


def parcel_ground(
    layers: Sequence[Layer],
    dates: Sequence[int],
    area: GeometryArray | None,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> NumberedBlocks:
    """Take each outline once, as the flats of one building repeat it, with its earliest year."""
    tables = [places_of(layer, area, progress) for layer in layers]
    shapes, wkbs = joined([t.shapes for t in tables]), [wkb for t in tables for wkb in t.wkbs]
    years = np.concatenate([_years(x, progress)[t.rows] for x, t in zip(layers, tables)])
    given = (_use(layer, row) for layer, table in zip(layers, tables) for row in table.rows)
    uses = np.array([use or BUILT for use in unify_codes(given)], str)
    keys = fingerprints(shapes)
    order = np.lexsort((uses, uses == BUILT, years, keys))
    kept = order[np.unique(keys[order], return_index=True)[1]]
    places = Places(shapes.take(kept), [wkbs[row] for row in kept], kept, True)
    ground, order = as_ground(layers, places, [0] * len(kept), area, crs, progress)
    years, uses = years[kept[order]], uses[kept[order]]
    every = np.arange(len(kept))
    surveys = [
        Survey(date, every, {}, tuple(np.where(years <= date, uses, UNBUILT).tolist()))
        for date in dates
    ]
    name, never = layers[0].choice.name, ground.outlines.take(np.isnan(years))
    latest = int(np.nan_to_num(years).max(initial=0))
    findings = [
        Finding(Kind.LAST_YEAR, None, name, latest if latest < dates[-1] else 0),
        Finding(Kind.STACKED, None, name, len(keys) - len(kept)),
        Finding(
            Kind.NEVER_BUILT, None, name, len(never), len(kept), multi_point(inner_points(never))
        ),
        Finding(Kind.ONE_SURVEY, None, name, len(kept)),
    ]
    return replace(ground, surveys=surveys, findings=[each for each in findings if each.count])


def _years(layer: Layer, progress: Progress) -> np.ndarray:
    field = layer.choice.start_field
    return years_of(layer.columns[field], layer.choice.name, field, True, progress)


def _use(layer: Layer, row: int) -> object:
    field = layer.choice.class_field
    return layer.columns[field][row] if field else None
