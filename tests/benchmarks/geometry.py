"""The numpy geometry beside GEOS, as PyQGIS offers it: users have no shapely.

The input is the last date of the sample town at 2,500 blocks. Each side starts from its own
objects, already in memory.
"""

import tempfile
from pathlib import Path

import numpy as np
from measure import against, timed
from qgis.core import QgsApplication, QgsGeometry, QgsSpatialIndex

from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.adjacency import TOUCH, touching_pairs
from urban_fabric.core.geometry.apportioning import apportion
from urban_fabric.core.geometry.arrangement import Arrangement
from urban_fabric.core.geometry.hulls import smallest_rectangles
from urban_fabric.core.geometry.measurement import boxes
from urban_fabric.core.geometry.qgs_geometry import from_wkb, prepared, to_wkb
from urban_fabric.core.geometry.wkb import read_shapes, write_polygons
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.sample import DATES, sample_town, town_layers, write_town


def last_date(*roles):
    with tempfile.TemporaryDirectory() as folder:
        write_town(sample_town(blocks=2500), path := Path(folder, "town.gpkg"))
        layers = [(x, c.role) for x, c in town_layers(path) if c.date == DATES[-1]]
        return [
            [feature.geometry() for x, own in layers if own is role for feature in x.getFeatures()]
            for role in roles
        ]


def indexed(shapes):
    index = QgsSpatialIndex()
    for row, shape in enumerate(shapes):
        index.addFeature(row, shape.boundingBox())
    return index


def polygonised(lines):
    return QgsGeometry.polygonize([QgsGeometry.unaryUnion(lines)]).area()


def area_by_block(buildings, blocks):
    index, total = indexed(buildings), 0
    for block in blocks:
        engine = prepared(block)
        for building in (buildings[row] for row in index.intersects(block.boundingBox())):
            if engine.contains(building.constGet()):
                total += building.area()
            elif engine.intersects(building.constGet()):
                total += building.intersection(block).area()
    return total


def touching(buildings):
    index = indexed(buildings)
    return sum(
        other > row and building.distance(buildings[other]) <= TOUCH
        for row, building in enumerate(buildings)
        for other in index.intersects(building.boundingBox().buffered(TOUCH))
    )


def rows():
    application = QgsApplication([], False)
    application.initQgis()
    streets, buildings = last_date(Role.NETWORK, Role.BUILDINGS)
    lines, shapes = (read_shapes(list(map(to_wkb, own)))[0] for own in (streets, buildings))
    tiles, every = Arrangement.of(lines, SILENT).faces.polygons, np.arange(len(shapes))
    blocks = list(map(from_wkb, write_polygons(tiles)))
    works = {
        f"Node and polygonise {len(lines):,} streets": (
            lambda: Arrangement.of(lines, SILENT).areas.sum(),
            lambda: polygonised(streets),
        ),
        f"Share {len(shapes):,} buildings among their blocks": (
            lambda: apportion(shapes, tiles, SILENT).area.sum(),
            lambda: area_by_block(buildings, blocks),
        ),
        "Find those that touch": (
            lambda: len(touching_pairs(shapes, boxes(shapes), every, every, SILENT)[0]),
            lambda: touching(buildings),
        ),
        "Give each its smallest rectangle": (
            lambda: np.abs(smallest_rectangles(shapes)[:, 1:]).prod(axis=1).sum(),
            lambda: sum(each.orientedMinimumBoundingBox()[1] for each in buildings),
        ),
    }
    for work, sides in works.items():
        (ours, mine), (peer, theirs) = (timed(side, 3) for side in sides)
        assert abs(mine / theirs - 1) < 0.005, (work, mine, theirs)
        yield against(work, ours, "GEOS", peer, 1)
