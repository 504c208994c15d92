"""Communes, planning zones or any other polygons, laid over a study's ground."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsGeometry,
    QgsRectangle,
    QgsVectorLayer,
)
from scipy.sparse import csr_matrix

from ..blocks.land_take import LandTake
from ..classes.codes import code_order
from ..common.arrays import Ints
from ..common.errors import StudyError
from ..common.i18n import number, tr
from ..common.progress import SILENT, Progress
from ..common.ragged import batches
from ..formats.year_names import fold
from ..geometry.geometry_array import POINTS_AT_ONCE, GeometryArray, Points, boxes_between
from ..geometry.measurement import boxes
from ..geometry.overlay import common_ground
from ..geometry.point_in_polygon import holding_pairs
from ..geometry.polygon_array import PolygonArray, edges_of
from ..geometry.qgs_geometry import HECTARE, from_wkb, to_wkb
from ..geometry.rtree import overlapping_boxes
from ..geometry.wkb import line_through, read_shapes, write_polygons
from ..inputs.choices import LayerChoice, Role
from ..inputs.cleaning import cleaned
from ..inputs.crs import moved
from ..inputs.reading import read_layer
from ..inputs.snapshot import Snapshot, take_snapshot
from ..study.report_settings import SavedZones
from ..study.study import Study

MAX_ZONES = 5_000
MIN_HECTARES = 0.005
"""What rounds to nothing, such as the touch of a neighbouring commune."""


@dataclass(frozen=True, eq=False)
class Zones:
    """What lies in each zone. It rests on geometry alone, so it outlasts cuts and corrections.

    Zones may overlap, so its tables end with a row for all the zones together.
    """

    layer: str
    names: tuple[str, ...]
    """Empty for the features that have no name."""
    ground: csr_matrix
    """Zones by same-ground paths: hectares."""
    buildings: csr_matrix
    """Zones by the rows of `Blocks.building_changes`: 1 where the building stands in the zone."""
    outlines: PolygonArray
    """In the study's CRS."""
    _patches: WeakKeyDictionary[LandTake, csr_matrix] = field(default_factory=WeakKeyDictionary)

    def patches(self, take: LandTake | None, progress: Progress = SILENT) -> csr_matrix:
        """Give zones by the patches of a land take, in hectares. Each is overlaid once."""
        if take is None:
            return csr_matrix((len(self.outlines), 0))
        if take not in self._patches:
            self._patches[take] = _share_ground(self.outlines, take.ground, progress)
        return self._patches[take]


def snapshot_zones(layer: QgsVectorLayer, context: QgsCoordinateTransformContext) -> Snapshot:
    """Take hold of a polygon layer, on the thread that owns it."""
    return take_snapshot(layer, LayerChoice(Role.AREA, layer.name(), layer.id()), context)


def read_zones(snapshot: Snapshot, name_field: str, study: Study, progress: Progress) -> Zones:
    """Overlay the zones that meet a study. Features of one name are one zone.

    With no name field, each feature is a zone, and they are numbered.
    """
    names, patches = _read_outlines(snapshot, name_field, study, progress.part(0, 0.3))
    zones = _overlay(snapshot.choice.name, names, patches, study, progress.part(0.3, 1))
    if zones is None:
        raise _elsewhere(snapshot)
    return zones


def to_save(zones: Zones, layer_id: str, name_field: str, study: Study) -> SavedZones:
    outlines = tuple(zones.outlines.wkb)
    return SavedZones(layer_id, zones.layer, name_field, study.blocks.crs, zones.names, outlines)


def saved_zones(study: Study, progress: Progress) -> Zones | None:
    """Overlay the zones that a study holds, unless a new run has left them behind."""
    saved = study.report.zones
    if saved is None or saved.crs != study.blocks.crs:
        return None
    return _overlay(saved.layer, saved.names, _measured(saved.outlines), study, progress)


def _overlay(
    layer: str, names: Sequence[str], patches: PolygonArray, study: Study, progress: Progress
) -> Zones | None:
    evolution = study.evolution
    pieces = PolygonArray(np.array(evolution.pieces, object), evolution.hectares * HECTARE)
    ground = _share_ground(patches, pieces, progress.part(0, 0.6))
    changes = study.blocks.building_changes
    spots = changes.x + 1j * changes.y if changes else np.zeros(0, complex)
    inside, holders = _holding(spots, patches, progress.part(0.6, 0.8))
    buildings = csr_matrix((np.ones(len(inside)), (holders, inside)), (len(patches), len(spots)))
    met = (ground @ np.ones(ground.shape[1]) >= MIN_HECTARES) | (buildings.getnnz(axis=1) > 0)
    if not met[:-1].any():
        return None
    kept = tuple(name for name, wanted in zip(names, met) if wanted)
    zones = Zones(layer, kept, ground[met], buildings[met], patches[met])
    zones.patches(study.land_take, progress.part(0.8, 1))
    return zones


def _read_outlines(
    snapshot: Snapshot, name_field: str, study: Study, progress: Progress
) -> tuple[list[str], PolygonArray]:
    """Give the names in order, and their ground in the study's CRS, followed by all of it."""
    crs = QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs)
    columns = [name_field] if name_field else []
    layer = read_layer(snapshot, columns, _box_in(snapshot, study, crs), progress.part(0, 0.4))
    if not len(layer.ids):
        raise _elsewhere(snapshot)
    layer = cleaned(layer, crs, progress.quiet())
    numbered = (f"{tr('Zone')} {row + 1}" for row in range(len(layer.ids)))
    values = layer.columns[name_field] if name_field else list(numbered)
    polygons = defaultdict(list)
    for row, wkb in zip(layer.rows.tolist(), write_polygons(layer.parts)):
        polygons[_name_of(values[row])].append(wkb)
    if len(polygons) > MAX_ZONES:
        raise StudyError(
            tr(
                "The layer “{layer}” makes more than {most} zones.",
                layer=snapshot.choice.name,
                most=number(MAX_ZONES),
            ),
            tr("Choose a name field that groups its features, or filter the layer."),
        )
    names = sorted(polygons, key=lambda name: (not name, code_order(fold(name)), name))
    zones = [_united(polygons[name], progress) for name in progress.each(names, 2 * len(names))]
    zones.append(_united(zones, progress))
    return names, _measured(zones)


def _measured(wkbs: Sequence[bytes]) -> PolygonArray:
    return PolygonArray(np.array(wkbs, object), np.array([from_wkb(w).area() for w in wkbs]))


def _box_in(
    snapshot: Snapshot, study: Study, crs: QgsCoordinateReferenceSystem
) -> QgsRectangle | None:
    """Give a box round the study in the layer's CRS, so that a national layer is not read whole."""
    outline = read_shapes([study.blocks.area])[0].points
    outline = moved(outline, crs, snapshot.crs, snapshot.transform_context)
    if not len(outline) or not np.isfinite(outline).all():
        return None
    box = line_through(outline).boundingBox()
    box.scale(1.1)
    return box


def _name_of(value: object) -> str:
    if isinstance(value, float):
        return str(value).removesuffix(".0")
    return "" if value is None else " ".join(str(value).split())


def _united(wkbs: list[bytes], progress: Progress) -> bytes:
    if len(wkbs) == 1:
        return wkbs[0]
    return progress.wait_for(lambda: to_wkb(QgsGeometry.unaryUnion(list(map(from_wkb, wkbs)))))


def _share_ground(zones: PolygonArray, ground: PolygonArray, progress: Progress) -> csr_matrix:
    """Cut only the pieces that a zone's edge comes near. One point tells where any other lies."""
    paths = np.flatnonzero(ground.areas > 0)
    pieces = ground[paths]
    rings = pieces.rings()
    near = _near_edges(rings, zones, progress.part(0, 0.2))
    piece, zone = _holding(rings.points[rings.starts], zones, progress.part(0.2, 0.3))
    whole = ~np.isin(piece * len(zones) + zone, near)
    cut, cutter = np.divmod(near, len(zones))
    shared = common_ground(pieces[cut], zones[cutter], progress.part(0.3, 1)).areas
    hectares = np.append(pieces.areas[piece[whole]], shared) / HECTARE
    places = np.append(zone[whole], cutter), paths[np.append(piece[whole], cut)]
    return csr_matrix((hectares, places), (len(zones), len(ground)))


def _near_edges(pieces: GeometryArray, zones: PolygonArray, progress: Progress) -> Ints:
    """Give `piece * len(zones) + zone` wherever a piece's box meets that of a zone's edge."""
    parts, zone_of_part, _ = read_shapes(zones.wkb.tolist())
    tails, heads, part = edges_of(parts)
    edges, frames = boxes_between(tails, heads), boxes(pieces)
    found = [np.zeros(0, np.int64)]
    for batch, step in progress.parts(batches(np.ones(len(edges), np.int64), POINTS_AT_ONCE)):
        edge, piece = overlapping_boxes(edges[batch], frames, 0, step)
        found.append(np.unique(piece * len(zones) + zone_of_part[part[batch][edge]]))
    return np.unique(np.concatenate(found))


def _holding(points: Points, zones: PolygonArray, progress: Progress) -> tuple[Ints, Ints]:
    parts, zone_of_part, _ = read_shapes(zones.wkb.tolist())
    rows, holders = holding_pairs(points, parts, progress)
    return rows, zone_of_part[holders]


def _elsewhere(snapshot: Snapshot) -> StudyError:
    return StudyError(
        tr("No zone of “{layer}” meets the study’s ground.", layer=snapshot.choice.name),
        tr("Check that it shows the same place, and that it has the right CRS."),
    )


def is_measurable(area: float) -> bool:
    """Tell whether some hectares are enough to be stated."""
    return area >= MIN_HECTARES
