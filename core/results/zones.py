"""Communes, planning zones or any other polygons, laid over a study's ground."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsGeometry,
    QgsRectangle,
    QgsVectorLayer,
)
from scipy.sparse import csr_matrix

from ..arrays import Ints
from ..blocks.choices import LayerChoice, Role
from ..blocks.layers.cleaning import cleaned
from ..blocks.layers.crs import moved
from ..blocks.layers.reading import read_layer
from ..blocks.layers.snapshot import Snapshot, take_snapshot
from ..bulk.figures import boxes
from ..bulk.locate import holding_pairs
from ..bulk.runs import batches
from ..bulk.shapes import POINTS_AT_ONCE, Points, Shapes, boxes_between
from ..bulk.wkb import line_through, read_shapes, write_polygons
from ..classes.codes import code_order
from ..errors import StudyError
from ..evolution.overlay import common_ground
from ..evolution.patches import Patches, edges_of
from ..evolution.result import Evolution
from ..geometry import HECTARE, from_wkb, overlapping_boxes, to_wkb
from ..naming import plain
from ..progress import Progress
from ..study.study import Study
from ..words import number, tr

MOST_ZONES = 5_000
LEAST_HECTARES = 0.005
"""What rounds to nothing, such as the touch of a neighbouring commune."""


@dataclass(frozen=True, eq=False)
class Zones:
    """What lies in each zone. It rests on geometry alone, so it outlasts cuts and corrections.

    Zones may overlap, so both tables end with a row for all the zones together.
    """

    layer: str
    names: tuple[str, ...]
    """Empty for the features that have no name."""
    ground: csr_matrix
    """Zones by same-ground paths: hectares."""
    buildings: csr_matrix
    """Zones by the rows of `Blocks.building_changes`: 1 where the building stands in the zone."""


def snapshot_zones(layer: QgsVectorLayer, context: QgsCoordinateTransformContext) -> Snapshot:
    """Take hold of a polygon layer, on the thread that owns it."""
    return take_snapshot(layer, LayerChoice(Role.AREA, layer.name(), layer.id()), context)


def read_zones(snapshot: Snapshot, name_field: str, study: Study, progress: Progress) -> Zones:
    """Overlay the zones that meet a study. Features of one name are one zone.

    With no name field, each feature is a zone, and they are numbered.
    """
    names, patches = _read_outlines(snapshot, name_field, study, progress.part(0, 0.3))
    ground = _share_ground(patches, study.evolution, progress.part(0.3, 0.9))
    changes = study.blocks.building_changes
    spots = changes.x + 1j * changes.y if changes else np.zeros(0, complex)
    inside, holders = _holding(spots, patches, progress.part(0.9, 1))
    buildings = csr_matrix((np.ones(len(inside)), (holders, inside)), (len(patches), len(spots)))
    met = (ground @ np.ones(ground.shape[1]) >= LEAST_HECTARES) | (buildings.getnnz(axis=1) > 0)
    if not met[:-1].any():
        raise _elsewhere(snapshot)
    kept = tuple(name for name, wanted in zip(names, met) if wanted)
    return Zones(snapshot.choice.name, kept, ground[met], buildings[met])


def _read_outlines(
    snapshot: Snapshot, name_field: str, study: Study, progress: Progress
) -> tuple[list[str], Patches]:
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
    if len(polygons) > MOST_ZONES:
        raise StudyError(
            tr(
                "The layer “{layer}” makes more than {most} zones.",
                layer=snapshot.choice.name,
                most=number(MOST_ZONES),
            ),
            tr("Choose a name field that groups its features, or filter the layer."),
        )
    names = sorted(polygons, key=lambda name: (not name, code_order(plain(name)), name))
    zones = [_united(polygons[name], progress) for name in progress.each(names, 2 * len(names))]
    zones.append(_united(zones, progress))
    areas = [from_wkb(wkb).area() for wkb in zones]
    return names, Patches(np.array(zones, object), np.array(areas))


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


def _share_ground(zones: Patches, evolution: Evolution, progress: Progress) -> csr_matrix:
    """Cut only the pieces that a zone's edge comes near. One point tells where any other lies."""
    paths = np.flatnonzero(evolution.hectares > 0)
    pieces = Patches(np.array(evolution.pieces, object)[paths], evolution.hectares[paths] * HECTARE)
    rings = pieces.rings()
    near = _near_edges(rings, zones, progress.part(0, 0.2))
    piece, zone = _holding(rings.points[rings.starts], zones, progress.part(0.2, 0.3))
    whole = ~np.isin(piece * len(zones) + zone, near)
    cut, cutter = np.divmod(near, len(zones))
    shared = common_ground(pieces[cut], zones[cutter], progress.part(0.3, 1)).areas
    hectares = np.append(pieces.areas[piece[whole]], shared) / HECTARE
    places = np.append(zone[whole], cutter), paths[np.append(piece[whole], cut)]
    return csr_matrix((hectares, places), (len(zones), len(evolution.hectares)))


def _near_edges(pieces: Shapes, zones: Patches, progress: Progress) -> Ints:
    """Give `piece * len(zones) + zone` wherever a piece's box meets that of a zone's edge."""
    parts, zone_of_part, _ = read_shapes(zones.wkb.tolist())
    tails, heads, part = edges_of(parts)
    edges, frames = boxes_between(tails, heads), boxes(pieces)
    found = [np.zeros(0, np.int64)]
    for batch, step in progress.parts(batches(np.ones(len(edges), np.int64), POINTS_AT_ONCE)):
        edge, piece = overlapping_boxes(edges[batch], frames, 0, step)
        found.append(np.unique(piece * len(zones) + zone_of_part[part[batch][edge]]))
    return np.unique(np.concatenate(found))


def _holding(points: Points, zones: Patches, progress: Progress) -> tuple[Ints, Ints]:
    parts, zone_of_part, _ = read_shapes(zones.wkb.tolist())
    rows, holders = holding_pairs(points, parts, progress)
    return rows, zone_of_part[holders]


def _elsewhere(snapshot: Snapshot) -> StudyError:
    return StudyError(
        tr("No zone of “{layer}” meets the study’s ground.", layer=snapshot.choice.name),
        tr("Check that it shows the same place, and that it has the right CRS."),
    )
