"""A large layer that is read straight from its file gives what QGIS shows."""

from dataclasses import replace

import numpy as np
import pytest
from osgeo import gdal
from qgis.core import (
    QgsCoordinateTransformContext,
    QgsGeometry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from support.blocks import use
from support.layers import box, layer_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs import arrow_reader as stored
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.inputs.reading import read_layer
from urban_fabric.core.inputs.snapshot import take_snapshot

CONTEXT = QgsCoordinateTransformContext()
HOUSES = [box(20 * x, 0, 20 * x + 10, 10) for x in range(30)]
ODD = [
    "MultiPolygon(((0 20, 9 20, 9 29, 0 20)), ((20 20, 29 20, 29 29, 20 20)))",
    "Polygon((0 40, 9 40, 9 49, 0 49, 0 40), (2 42, 2 44, 4 44, 2 42))",
]


@pytest.fixture(autouse=True)
def every_layer_is_large(monkeypatch):
    monkeypatch.setattr(stored, "_WORTHWHILE", 1)


def saved(folder, suffix="gpkg", shapes=HOUSES):
    path, options = str(folder / f"bâti é.{suffix}"), QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = QgsVectorFileWriter.driverForExtension(suffix)
    rows = [(shape, number) for number, shape in enumerate(shapes)]
    layer = layer_of("Houses", "MultiPolygon", rows, ["number:integer"])
    assert not QgsVectorFileWriter.writeAsVectorFormatV3(layer, path, CONTEXT, options)[0]
    return QgsVectorLayer(path)


def snapshot_of(layer, **said):
    return take_snapshot(*use(layer, Role.BUILDINGS, 2000, **said), CONTEXT)


def read(snapshot):
    layer = read_layer(snapshot, [], None, SILENT)
    arrays = layer.parts.points, layer.parts.rings, layer.parts.firsts, layer.rows, layer.ids
    return list(map(np.ndarray.tolist, arrays))


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "fgb"])
@pytest.mark.parametrize("odd", [[], ODD])
def test_the_file_gives_the_same_shapes_as_qgis(tmp_path, suffix, odd):
    layer = saved(tmp_path, suffix, HOUSES + odd)
    if odd and suffix != "fgb":
        assert layer.dataProvider().deleteFeatures([3, 4])
        assert layer.dataProvider().changeGeometryValues({7: QgsGeometry()})
    snapshot = snapshot_of(layer)
    served = sum(map(len, stored.stored_batches(snapshot.stored, 7)))
    assert served == (snapshot.count if int(gdal.VersionInfo()) >= 3_09_00_00 else 0)
    assert read(snapshot) == read(replace(snapshot, stored=None))


def test_a_filter_a_selection_and_unsaved_edits_are_respected(tmp_path):
    layer = saved(tmp_path)
    whole = read(snapshot_of(layer))
    layer.selectByIds([1, 2])
    assert read(snapshot_of(layer, selected_only=True))[-1] == [0, 1]
    layer.setSubsetString("number < 5")
    assert len(read(snapshot_of(layer))[-1]) == 5
    layer.setSubsetString("")
    layer.startEditing()
    layer.translateFeature(1, 3, 0)
    assert read(snapshot_of(layer))[0][0] == whole[0][0] + 3
    layer.commitChanges()
    assert read(snapshot_of(layer))[0][0] == whole[0][0] + 3


def test_qgis_reads_what_gdal_cannot(tmp_path):
    layer = saved(tmp_path)
    snapshot = snapshot_of(layer)
    for wrong in (
        stored.Stored(str(tmp_path / "gone.gpkg"), ""),
        replace(snapshot.stored, table="x"),
    ):
        assert read(replace(snapshot, stored=wrong)) == read(snapshot)
