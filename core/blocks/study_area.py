"""The ground that a study covers, which is the same at every date."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import QgsGeometry

from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.faces import OUTSIDE, dissolved, faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.hulls import convex_hulls
from ..geometry.measurement import areas, boxes, inner_points, lengths
from ..geometry.noding import graph_of
from ..geometry.point_in_polygon import locate
from ..geometry.qgs_geometry import from_wkb, prepared
from ..geometry.rtree import overlapping_boxes
from ..geometry.wkb import multi_line, multi_polygon, shapes_of, write_polygons
from ..inputs.plan import names_of
from ..inputs.reading import Layer
from .tiling import too_slight


def chosen_area(layers: Sequence[Layer], progress: Progress) -> GeometryArray | None:
    """Dissolve the polygons that the user gives, if any, so that their borders cut no block."""
    if not layers:
        return None
    given = joined([layer.parts for layer in layers])
    if not len(given):
        raise StudyError(
            tr("The layer “{layer}” has no polygon.", layer=layers[0].choice.name),
            tr("Choose another layer, or change what this one is used for."),
        )
    faces = faces_of(graph_of(given, progress), progress)
    inside = locate(inner_points(faces.polygons), given, progress) >= 0
    # Slivers between neighbours that were drawn apart are no holes.
    inside |= too_slight(areas(faces.polygons), lengths(faces.polygons))
    return dissolved(faces, np.where(inside, 0, OUTSIDE), progress)[0]


def ground_around(shapes: GeometryArray) -> GeometryArray:
    """Give the convex hull of some places, with a margin if they lie on one line."""
    hull = hull_of(shapes)
    return shapes_of([hull if hull.area() >= 1 else from_wkb(multi_line(shapes)).buffer(1, 1)])


def check_in_area(layers: Sequence[Layer], area: GeometryArray, progress: Progress) -> None:
    """Refuse layers of one kind if none of them reaches the study area."""
    if not any(_reaches(layer, area, progress) for layer in layers):
        raise outside_area(layers)


def outside_area(layers: Sequence[Layer]) -> StudyError:
    """Say that some layers have nothing in the study area."""
    names = names_of(layer.choice for layer in layers)
    return StudyError(
        tr("Nothing of {layers} lies in the study area.", layers=names),
        tr("Check that they show the same place, and that each has the right CRS."),
    )


def hull_of(shapes: GeometryArray) -> QgsGeometry:
    """Give the convex hull of all the shapes together."""
    if not len(shapes):
        return QgsGeometry()
    return from_wkb(write_polygons(convex_hulls(shapes.grouped(np.zeros(1, np.int64))))[0])


def _reaches(layer: Layer, area: GeometryArray, progress: Progress) -> bool:
    """Try a sample of the layer's points first, as that nearly always settles it."""
    points = layer.parts.points
    if (locate(points[:: len(points) // 1000 + 1], area, progress) >= 0).any():
        return True
    whole = from_wkb(multi_polygon(area))
    engine = prepared(whole)
    near = np.unique(overlapping_boxes(boxes(area), boxes(layer.parts), 0, progress)[1])
    for row in progress.each(near, len(near)):
        part = layer.parts.between(slice(row, row + 1))
        geometry = from_wkb((multi_polygon if layer.closed[row] else multi_line)(part))
        if engine.intersects(geometry.constGet()):
            return True
    return False
