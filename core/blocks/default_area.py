"""The study area when none is given: the ground that the data of every date really cover."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from qgis.core import QgsGeometry

from ..common.arrays import Flags
from ..common.errors import StudyError
from ..common.findings import Finding, Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.adjacency import nearby_groups
from ..geometry.faces import faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import areas, boxes, inner_points, lengths, oriented
from ..geometry.noding import graph_of
from ..geometry.point_in_polygon import locate
from ..geometry.qgs_geometry import HECTARE, polygons_only, to_wkb
from ..geometry.wkb import multi_point, shapes_of
from ..inputs.choices import Role
from ..inputs.placing import nothing_in_common
from ..inputs.plan import names_of
from ..inputs.reading import Layer
from .gaps import closed_gaps
from .study_area import hull_of

_NOTABLE_LOSS = 0.05
"""The hulls of two surveys of one place seldom differ by this share."""
_SWELLING = 2.0
"""A hull this many times as large as the ground that is covered owes its size to something else."""
_STRAY_DISTANCE = 1_000.0
_STRAY_SHARE = 0.05
_MARGIN = 60.0
"""In metres, around buildings that come with no streets: room for their built-up ground."""
_MIN_CUT_WAYS = 10
"""An extract cuts through many ways, and keeps them whole. A few are mere strays."""
_FILLED = 0.7
"""Buildings that fill this share of their blocks' hull stop where an extract was cut."""
_LONG_BUILDING = 10
_MIN_BLOCK_WIDTH = 20.0
_MAX_BLOCK = 20
"""With buildings, a face over this many times the median one lies beyond what they cover."""


def default_area(
    ground: Mapping[int, Sequence[Layer]],
    buildings: Sequence[Layer],
    gap: float,
    progress: Progress,
) -> tuple[GeometryArray, list[Finding]]:
    """Give what lies within the hull of each date's networks or blocks, and what is left out."""
    footprints, findings = _without_strays(buildings, progress)
    if not ground:
        if not len(footprints):
            raise _nothing_enclosed(buildings)
        return oriented(shapes_of([hull_of(footprints).buffer(_MARGIN, 2)])), findings
    common, hulls, so_far = None, {}, []
    for date, layers in ground.items():
        progress.check()
        so_far += [layer.choice for layer in layers]
        key = tuple((id(layer.snapshot), layer.rows.tobytes()) for layer in layers)
        if key not in hulls:
            shapes, strays = _without_strays(layers, progress)
            findings += [each for each in strays if each not in findings]
            is_network = layers[0].choice.role is Role.NETWORK
            hulls[key] = (
                _covered(shapes, footprints, gap, progress) if is_network else hull_of(shapes)
            )
        hull = hulls[key]
        if hull.area() < 1:
            raise _nothing_enclosed(layers, date)
        common = hull if common is None else polygons_only(common.intersection(hull))
        if common.area() < 1:
            raise nothing_in_common(so_far)
    area = oriented(shapes_of([common]))
    lost = polygons_only(QgsGeometry.unaryUnion(list(hulls.values())).difference(common))
    if lost.area() >= _NOTABLE_LOSS * areas(area).sum():
        findings.append(Finding(Kind.NOT_COMMON, amount=lost.area() / HECTARE, places=to_wkb(lost)))
    return area, findings


def _without_strays(
    layers: Sequence[Layer], progress: Progress
) -> tuple[GeometryArray, list[Finding]]:
    """Leave out the few features that lie far from all others, if they would swell the hull."""
    shapes = joined([layer.parts for layer in layers])
    if not len(shapes):
        return shapes, []
    bounds = boxes(shapes)
    group = nearby_groups(bounds, _STRAY_DISTANCE, np.zeros(len(shapes), np.int64), progress)
    counts = np.bincount(group)
    order = np.argsort(counts, kind="stable")[:-1]
    few = np.cumsum(counts[order]) <= max(_STRAY_SHARE * len(shapes), len(shapes) > 3)
    stray: Flags = np.isin(group, order[few])
    if not stray.any() or hull_of(shapes).area() < _SWELLING * hull_of(shapes.take(~stray)).area():
        return shapes, []
    places = multi_point(shapes.points[shapes.starts[stray]])
    name = min(layer.choice.name for layer in layers)
    return shapes.take(~stray), [Finding(Kind.STRAYS, None, name, int(stray.sum()), 0, places)]


def _covered(
    lines: GeometryArray, footprints: GeometryArray, gap: float, progress: Progress
) -> QgsGeometry:
    """Give the hull of a network or, if ways run on far beyond them, that of its built blocks."""
    whole = hull_of(lines)
    if whole.area() < _SWELLING * hull_of(footprints).area():
        return whole
    faces = faces_of(closed_gaps(graph_of(lines, progress), gap, progress)[0], progress)
    sizes = areas(faces.polygons)
    real = 4 * sizes >= _MIN_BLOCK_WIDTH * lengths(faces.polygons)
    if not real.any():
        return whole
    if len(footprints):
        real &= sizes <= _MAX_BLOCK * np.median(sizes[real])
        homes = locate(
            np.append(inner_points(footprints), footprints.points), faces.polygons, progress
        )
        real &= np.isin(np.arange(len(sizes)), homes)
    covered = hull_of(joined([faces.polygons.take(real), footprints]))
    if not whole.area() >= _SWELLING * covered.area() > 0:
        return whole
    built = _built_core(footprints)
    running_on = lines.sum((locate(lines.points, shapes_of([covered]), progress) < 0).astype(float))
    is_extract = np.count_nonzero(running_on) >= _MIN_CUT_WAYS
    return built if is_extract and built.area() >= _FILLED * covered.area() else covered


def _built_core(footprints: GeometryArray) -> QgsGeometry:
    """Give the hull of all but the longest buildings, which an extract keeps whole."""
    if not len(footprints):
        return QgsGeometry()
    perimeters = lengths(footprints)
    return hull_of(footprints.take(perimeters <= _LONG_BUILDING * np.median(perimeters)))


def _nothing_enclosed(layers: Sequence[Layer], date: int | None = None) -> StudyError:
    names = names_of(layer.choice for layer in layers)
    if date is None:
        return StudyError(
            tr("The layer “{layer}” has no polygon.", layer=layers[0].choice.name),
            tr("Choose another layer, or change what this one is used for."),
        )
    return StudyError(
        tr("The lines of {layers} enclose no ground in {date}.", layers=names, date=date),
        tr("Choose a study area, or add the other roads of that date."),
    )
