"""Countryside: a whole study with land take, on copies of Olemps at seven dates.

The peer merely draws built-up ground with GEOS: at each date it buffers the buildings by 50 m,
dissolves them and shrinks the result by 25 m.
"""

import tempfile
from itertools import product
from pathlib import Path

from measure import Row, against, timed, within
from qgis.core import QgsCoordinateTransformContext, QgsFeature, QgsVectorFileWriter, QgsVectorLayer
from whole_study import GB, apart

from support.blocks import olemps_v3, use
from support.studies import OLEMPS_DATES, inputs_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.results.land_take_totals import count_land_take

DATA = Path(__file__).resolve().parents[3] / "shared" / "data"
SIDE = 10
STEP = 6_000


def draw(folder, side):
    """Write each layer of Olemps on a grid of communes."""
    for layer, choice in olemps_v3(DATA):
        options, features = QgsVectorFileWriter.SaveVectorOptions(), list(layer.getFeatures())
        described = layer.fields(), layer.wkbType(), layer.crs(), QgsCoordinateTransformContext()
        writer = QgsVectorFileWriter.create(f"{folder}/{choice.name}.gpkg", *described, options)
        for (x, y), feature in product(product(range(side), repeat=2), features):
            copy, geometry = QgsFeature(feature), feature.geometry()
            geometry.translate(STEP * x, STEP * y)
            copy.setGeometry(geometry)
            writer.addFeature(copy)
        del writer


def uses_in(folder):
    return [
        use(QgsVectorLayer(f"{folder}/{c.name}.gpkg", c.name), c.role, start_field=c.start_field)
        for _, c in olemps_v3(DATA)
    ]


def run_ours(folder):
    with tempfile.TemporaryDirectory() as out:
        return make_study(*inputs_of(uses_in(folder), OLEMPS_DATES), Path(out, "s.gpkg"), SILENT)


def ours(folder):
    seconds, study = timed(lambda: run_ours(folder))
    return seconds, count_land_take(study).taken[0]


def peer(folder):
    from concurrent.futures import ThreadPoolExecutor

    import pyogrio
    import shapely

    from urban_fabric.core.common.progress import thread_count

    def draw_all():
        frame = pyogrio.read_dataframe(f"{folder}/BATIMENT.shp.gpkg", columns=["DATE_APP"])
        years = frame["DATE_APP"].astype(str).str[:4].replace({"None": 0, "NaT": 0, "nan": 0})
        shapes, years = frame.geometry.to_numpy(), years.fillna(0).astype(int).to_numpy()

        def ground(date):
            wide = shapely.union_all(shapely.buffer(shapes[years <= date], 50, quad_segs=4))
            return shapely.area(shapely.buffer(shapely.get_parts(wide), -25, quad_segs=4)).sum()

        with ThreadPoolExecutor(thread_count()) as pool:
            return list(pool.map(ground, OLEMPS_DATES))

    return timed(draw_all)


def rows():
    if not DATA.is_dir():
        return
    with tempfile.TemporaryDirectory() as one, tempfile.TemporaryDirectory() as many:
        apart(draw, one, 1)
        (seconds, taken), _ = apart(ours, one)
        yield within("Olemps, from its layers to a saved study", seconds, 2)
        apart(draw, many, SIDE)
        (seconds, all_taken), memory = apart(ours, many)
        assert abs(all_taken / SIDE**2 / taken - 1).max() < 0.01
        (peer_seconds, _), peer_memory = apart(peer, many)
    work = f"{SIDE**2} copies of it, with {2273 * SIDE**2:,} buildings"
    yield against(work, seconds, "GEOS, built-up ground alone", peer_seconds, 3)
    peaks = f"{memory / GB:.1f} GB", f"{peer_memory / GB:.1f} GB"
    yield Row("Its peak memory", *peaks, goal="2 GB", met=memory < 2 * GB)
