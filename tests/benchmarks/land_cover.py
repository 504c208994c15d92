"""Rasters and parcels: whole studies from `urbanfabric:fromlayers`, land take included."""

import sys
import tempfile
from pathlib import Path

import numpy as np
from measure import Row, duration, timed, within
from osgeo import gdal, ogr
from scipy import ndimage
from whole_study import GB, apart

from support.algorithms import processing
from support.layers import box, layer_of
from support.rasters import raster

YEARS = 2000, 2010, 2020
CLASSES = ["", "Urban", "Crops", "Grass", "Scrub", "Forest", "Water"]


def files_in(folder):
    return [str(Path(folder, f"cover_{year}.tif")) for year in YEARS]


def draw(folder, side):
    """Write fragmented land cover of 10 m cells, whose towns grow."""
    random = np.random.default_rng(0)

    def noise(grain):
        return ndimage.zoom(random.normal(size=(side // grain,) * 2).astype("f4"), grain, order=1)

    land = np.digitize(noise(20) + 0.25 * noise(4), [-0.6, -0.2, 0.2, 0.6]).astype("u1") + 2
    towns = noise(40) + 0.2 * noise(4)
    for index, file in enumerate(files_in(folder)):
        cells = np.where(towns > 1 - 0.2 * index, 1, land)
        raster(
            Path(file), cells, cell=10, kind="u1", prepare=lambda b, _: b.SetCategoryNames(CLASSES)
        )


def run(name, **parameters):
    runner = processing()
    return timed(lambda: runner.run(f"urbanfabric:{name}", parameters))[0]


def ours(folder, numba=True):
    if not numba:
        sys.modules["numba"] = None
    with tempfile.TemporaryDirectory() as out:
        return run("fromlayers", LAYERS=files_in(folder), OUTPUT=f"{out}/study.gpkg")


def polygonise(folder):
    def each_file():
        for file in map(gdal.Open, files_in(folder)):
            store = ogr.GetDriverByName("Memory").CreateDataSource("")
            layer = store.CreateLayer("patches")
            layer.CreateField(ogr.FieldDefn("class", ogr.OFTInteger))
            gdal.Polygonize(file.GetRasterBand(1), None, layer, 0)

    return timed(each_file)[0]


def parcels(side):
    """Time the study and the report of plots that are built outwards from a centre."""
    random = np.random.default_rng(0)
    x, y = np.indices((side, side)).reshape(2, -1)
    years = 1900 + 200 * np.hypot(x - side / 2, y - side / 2) / side + random.normal(0, 12, len(x))
    corners = zip(25 * x + 12 * (x // 8), 40 * y + 12 * (y // 2), years.astype(int).tolist())
    rows = [(box(a, b, a + 25, b + 40), year if year < 2020 else None) for a, b, year in corners]
    layer = layer_of("parcels", "Polygon", rows, ["yearbuilt:int"])
    with tempfile.TemporaryDirectory() as out:
        study = run("fromlayers", LAYERS=[layer], OUTPUT=f"{out}/study.gpkg")
        return study, run("report", STUDY=f"{out}/study.gpkg", OUTPUT=f"{out}/report.pdf")


def rows():
    with tempfile.TemporaryDirectory() as folder:
        apart(draw, folder, 2000)
        (seconds, memory), peer = apart(ours, folder), apart(polygonise, folder)[0]
        work, ratio = "Three rasters of 2,000 × 2,000", seconds / peer
        measured = (
            f"{duration(seconds)}, {memory / GB:.1f} GB",
            f"GDAL's polygonise: {duration(peer)}",
        )
        yield Row(work, *measured, f"{ratio:.1f}× as long", "5× as long", ratio <= 5)
        yield within("The same without numba", apart(ours, folder, False)[0])
    study, report = apart(parcels, 316)[0]
    yield within("100,000 parcels", study, 31 / 5)
    yield within("Their report", report, 32 / 5)
