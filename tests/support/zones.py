"""Zones for tests."""

from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransformContext

from support.layers import box, layer_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.results.zones import read_zones, snapshot_zones


def zones_of(layer, study, field="name"):
    return read_zones(snapshot_zones(layer, QgsCoordinateTransformContext()), field, study, SILENT)


def bands_over(study, *names):
    """Make a layer of equal bands that cover a study from west to east."""
    frame = from_wkb(study.blocks.area).boundingBox()
    width = frame.width() / len(names)
    rows = [
        (box(index * width, 0, (index + 1) * width, frame.height()), f"Z{index}", name)
        for index, name in enumerate(names)
    ]
    origin = frame.xMinimum(), frame.yMinimum()
    layer = layer_of("Districts", "Polygon", rows, ["id:string", "name:string"], origin=origin)
    layer.setCrs(QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs))
    return layer
