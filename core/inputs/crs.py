"""The CRS in which the study is made: one whose metres are true where the town lies."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsCsException,
    QgsDatumTransform,
    QgsDistanceArea,
    QgsPointXY,
)

from ..common.arrays import Floats
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import SILENT, Progress
from ..geometry.geometry_array import POINTS_AT_ONCE, Points, pairs_of
from ..geometry.qgs_geometry import to_wkb
from ..geometry.wkb import line_through, read_shapes
from .choices import Role
from .plan import ground_roles
from .reading import Layer
from .snapshot import Snapshot

_SCALE_ERROR = 0.002
_STEP = 0.001
"""In degrees: the length over which the scale is tried."""
_SAMPLE = 2_000


def working_crs(layers: Sequence[Layer]) -> QgsCoordinateReferenceSystem:
    """Choose the inputs' own CRS if it is true there, the latest date's first; else a UTM zone.

    Ground too wide for a zone gets an equal-area projection.
    """
    areas = [layer for layer in layers if layer.choice.role is Role.AREA]
    roles = ground_roles(layer.choice for layer in layers)
    ground = [layer for layer in layers if layer.choice.role in roles]
    places = np.concatenate(
        [in_degrees(_sample(layer), layer.snapshot) for layer in areas or ground]
    )
    if not len(places):
        return layers[0].snapshot.crs
    (west, x, east), (south, y, north) = np.percentile(pairs_of(places), [2, 50, 98], axis=0).T
    corners = np.array([complex(x, y), complex(west, south), complex(east, north)])

    def preference(layer: Layer) -> tuple[bool, float, str]:
        return layer.choice.role in roles, layer.choice.date or np.inf, wkt_of(layer.snapshot.crs)

    own = [layer.snapshot.crs for layer in sorted(layers, key=preference, reverse=True)]
    zone = (32601 if y >= 0 else 32701) + int((x + 180) // 6) % 60
    for crs in (*own, QgsCoordinateReferenceSystem(f"EPSG:{zone}")):
        if _is_true(crs, corners):
            return crs
    centred = f"+proj=laea +lat_0={y:.1f} +lon_0={x:.1f} +datum=WGS84 +units=m +type=crs"
    return QgsCoordinateReferenceSystem.fromProj(centred)


def wkt_of(crs: QgsCoordinateReferenceSystem) -> str:
    """Write a CRS without loss."""
    return crs.toWkt(QgsCoordinateReferenceSystem.WktVariant.WKT_PREFERRED)


def projected(
    points: Points, snapshot: Snapshot, crs: QgsCoordinateReferenceSystem, progress: Progress
) -> Points:
    """Bring a layer's points into a CRS, or refuse a layer whose own CRS cannot be right."""
    placed = moved(points, snapshot.crs, crs, snapshot.transform_context, progress)
    on_earth = not snapshot.crs.isGeographic() or (np.abs(pairs_of(points)) <= (360, 100)).all()
    if not (on_earth and np.isfinite(placed).all()) or _degrees_as_metres(snapshot):
        raise StudyError(
            tr(
                "The coordinates of the layer “{layer}” do not fit its CRS, {crs}.",
                layer=snapshot.choice.name,
                crs=snapshot.crs.userFriendlyIdentifier(),
            ),
            tr("Set the one that it was drawn in: right-click the layer, then Layer CRS."),
        )
    return placed


def in_degrees(points: Points, snapshot: Snapshot) -> Points:
    """Give the longitude and latitude of a few of a layer's points."""
    return projected(points, snapshot, _degrees(), SILENT)


def north_to_south(points: Points, sizes: Floats, crs: QgsCoordinateReferenceSystem) -> Floats:
    """Give a key that sorts places alike in any CRS. A slant and the size break ties."""
    degrees = moved(points, crs, _degrees(), QgsCoordinateTransformContext())
    return 0.0173 * degrees.real - degrees.imag + 1e-8 * np.sqrt(sizes)


def _degrees_as_metres(snapshot: Snapshot) -> bool:
    """Tell a layer that would be under a metre across, and lies where degrees could."""
    box = snapshot.extent
    tiny = 0 < max(box.width(), box.height()) < 1
    return tiny and not snapshot.crs.isGeographic() and box.center().distance(0, 0) < 200


def _degrees() -> QgsCoordinateReferenceSystem:
    return QgsCoordinateReferenceSystem("EPSG:4326")


def _sample(layer: Layer) -> Points:
    """Give points spread over a layer, whatever the order of its features."""
    points = layer.parts.points[layer.parts.starts if len(layer.parts) > _SAMPLE else slice(None)]
    points = np.sort(points[np.isfinite(points)])
    return points[:: len(points) // _SAMPLE + 1]


def moved(
    points: Points,
    source: QgsCoordinateReferenceSystem,
    target: QgsCoordinateReferenceSystem,
    context: QgsCoordinateTransformContext,
    progress: Progress = SILENT,
) -> Points:
    """Transform points as the project does. Those that cannot be transformed are not finite."""
    if source == target or not len(points):
        return points
    transform = QgsCoordinateTransform(source, target, context)
    if not np.isfinite(_transformed(points[:1], transform)).all():
        # Where PROJ is set to fetch its grids and is offline, only an operation without one works.
        operations = QgsDatumTransform.operations(source, target)
        transform.setCoordinateOperation(next((o.proj for o in operations if not o.grids), ""))
    batches = np.split(points, range(POINTS_AT_ONCE, len(points), POINTS_AT_ONCE))
    return np.concatenate(
        [_transformed(b, transform) for b in progress.each(batches, len(batches))]
    )


def _transformed(points: Points, transform: QgsCoordinateTransform) -> Points:
    line = line_through(points)
    try:
        line.transform(transform)
    except QgsCsException:
        return points * np.nan
    return read_shapes([to_wkb(line)])[0].points


def _is_true(crs: QgsCoordinateReferenceSystem, places: Points) -> bool:
    context, ruler = QgsCoordinateTransformContext(), QgsDistanceArea()
    ruler.setSourceCrs(_degrees(), context)
    ruler.setEllipsoid("EPSG:7030")
    starts = np.repeat(places, 2)
    ends = starts + np.tile([_STEP, -1j * _STEP], len(places))
    true = [
        ruler.measureLine(QgsPointXY(*start), QgsPointXY(*end))
        for start, end in zip(pairs_of(starts), pairs_of(ends))
    ]
    placed = moved(np.append(starts, ends), _degrees(), crs, context)
    if not np.isfinite(placed).all():
        return False
    drawn = np.abs(placed[len(starts) :] - placed[: len(starts)])
    return bool(np.allclose(drawn, true, rtol=_SCALE_ERROR))
