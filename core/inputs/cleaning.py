"""From a layer as it was read to valid shapes in true metres, with a count of what was mended."""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ..common.errors import StudyError
from ..common.findings import Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..common.ragged import batches
from ..geometry.contacts import surely_valid
from ..geometry.geometry_array import POINTS_AT_ONCE, joined
from ..geometry.measurement import oriented
from ..geometry.qgs_geometry import from_wkb, polygons_only, to_wkb
from ..geometry.wkb import multi_line, multi_point, read_shapes, write_polygons
from .choices import Role
from .crs import projected
from .reading import Layer

_MAY_BE_LINES = (Role.NETWORK, Role.WATER, Role.SERIES)


def cleaned(layer: Layer, crs: QgsCoordinateReferenceSystem, progress: Progress) -> Layer:
    """Reproject and repair a layer, and drop its tunnels and what the user leaves out.

    Polygons come out with their inside on the left.
    """
    layer = _usable(layer)
    points = projected(layer.parts.points, layer.snapshot, crs, progress)
    layer = _repaired(replace(layer, parts=replace(layer.parts, points=points)), progress)
    layer = layer.noting(Kind.NO_GEOMETRY, len(layer.ids) - feature_count(layer))
    for kind, flags in layer.dropped.items():
        gone = layer.only(flags[layer.rows])
        layer = layer.only(~flags[layer.rows])
        layer = layer.noting(kind, feature_count(gone), multi_line(gone.parts))
    if not layer.closed.any():
        return layer
    points = layer.parts.in_pieces(lambda piece: oriented(piece).points, progress)
    if not layer.closed.all():
        points = np.where(np.repeat(layer.closed, layer.parts.sizes), points, layer.parts.points)
    return replace(layer, parts=replace(layer.parts, points=points))


def feature_count(layer: Layer) -> int:
    """Count the features that still have a part."""
    return int(np.count_nonzero(np.bincount(layer.rows)))


def _usable(layer: Layer) -> Layer:
    """Keep the parts that have numbers for coordinates and are of a kind that the role takes."""
    lines_too = layer.choice.role in _MAY_BE_LINES
    finite = np.logical_and.reduceat(np.isfinite(layer.parts.points), layer.parts.starts)
    usable = finite & (layer.parts.sizes > 1) & (layer.closed | lines_too)
    if len(layer.ids) and not usable.any():
        name = layer.choice.name
        raise StudyError(
            tr("The layer “{layer}” has no line or polygon.", layer=name)
            if lines_too
            else tr("The layer “{layer}” has no polygon.", layer=name),
            tr("Choose another layer, or change what this one is used for."),
        )
    return layer.only(usable)


def _repaired(layer: Layer, progress: Progress) -> Layer:
    polygons = np.flatnonzero(layer.closed)
    doubtful = polygons[~surely_valid(layer.only(layer.closed).parts, progress)]
    mended = {}
    for batch in batches(layer.parts.sizes[doubtful], POINTS_AT_ONCE):
        for part, wkb in zip(doubtful[batch], write_polygons(layer.parts.take(doubtful[batch]))):
            progress.check()
            polygon = from_wkb(wkb)
            if not polygon.isGeosValid():
                mended[part] = to_wkb(polygons_only(polygon.makeValid()))
    if not mended:
        return layer
    broken = np.array(list(mended))
    shapes, sources, closed = read_shapes(list(mended.values()))
    sound = layer.only(~np.isin(np.arange(len(layer.parts)), broken))
    rows = layer.rows[broken[sources]]
    places = shapes.points[shapes.starts[np.unique(rows, return_index=True)[1]]]
    return replace(
        sound,
        parts=joined([sound.parts, shapes]),
        rows=np.append(sound.rows, rows),
        closed=np.append(sound.closed, closed),
    ).noting(Kind.REPAIRED, len(places), multi_point(places))
