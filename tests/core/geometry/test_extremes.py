"""Geometry at its extremes: kilometres, hairlines, tangles, solids, and narrow integers."""

from functools import partial

import numpy as np
import pytest
from osgeo import ogr
from qgis.core import Qgis, QgsGeometry, QgsPointXY
from shapely.geometry import MultiLineString

from support.blocks import polygons
from support.layers import box
from support.narrow import narrow
from support.studies import sample_study, study_of
from support.zones import bands_over, zones_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.geometry.contacts import outline_gaps, shared_areas, shared_walls
from urban_fabric.core.geometry.geometry_array import pairs_of
from urban_fabric.core.geometry.inscribed_circle import widths
from urban_fabric.core.geometry.measurement import areas, oriented
from urban_fabric.core.geometry.noding import Graph, extended
from urban_fabric.core.geometry.polygon_array import PolygonArray
from urban_fabric.core.geometry.slivers import hold_discs
from urban_fabric.core.geometry.wkb import read_shapes, shapes_of
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.results.tables import study_tables
from urban_fabric.core.study.settings import TreeSettings

FAR = 700_000 + 6_300_000j


def shapes(rings):
    points = ([QgsPointXY(p.real, p.imag) for p in FAR + np.asarray(ring)] for ring in rings)
    return oriented(shapes_of([QgsGeometry.fromPolygonXY([ring]) for ring in points]))


@pytest.mark.parametrize("length", [400, 5000])
@pytest.mark.parametrize(("gap", "depth"), [(15, 0), (0, 0), (-2, 2)])
def test_vast_halls_overlap_and_touch_by_just_what_they_do(length, gap, depth):
    hall = np.array([0, length, length + 150j, 150j])
    turns = np.exp(1j * np.linspace(0.01, 3.1, 200))
    halls = shapes(turn * (hall + shift) for turn in turns for shift in (0, 1j * (150 + gap)))
    pairs = np.arange(0, 400, 2), np.arange(1, 400, 2), SILENT
    np.testing.assert_allclose(shared_areas(halls, *pairs), depth * length, atol=0.01)
    np.testing.assert_allclose(outline_gaps(halls, *pairs), max(gap, 0), atol=1e-6)
    np.testing.assert_allclose(shared_walls(halls, *pairs), length * (gap == 0), atol=1e-3)


@pytest.mark.parametrize("turn", [1, np.exp(0.7j)])
@pytest.mark.parametrize("width", [1e-8, 0.001])
def test_a_long_hairline_is_measured_at_once(turn, width):
    hairline = shapes([turn * np.array([0, 9000, 9000 + 1j * width, 1j * width])])
    assert not hold_discs(PolygonArray.of(hairline), 0, SILENT)[0]
    assert widths(hairline, 50, SILENT)[0] == pytest.approx(width, abs=0.01)


def test_a_disc_fits_in_a_triangle_up_to_its_incircle():
    corners = np.random.default_rng(0).uniform(0, 100, (200, 3, 2)).view(complex)[..., 0]
    triangles = shapes(corners)
    diameters = 4 * areas(triangles) / abs(corners - np.roll(corners, 1, 1)).sum(1)
    patches = PolygonArray.of(triangles)
    for share in (0.97, 1.03, 1.3):
        fits = [hold_discs(patches[[at]], share * diameters[at], SILENT)[0] for at in range(200)]
        assert fits == [share < 1] * 200


@pytest.mark.parametrize("seed", [292, 709])
def test_a_tangle_whose_cuts_undo_one_another_is_still_noded(seed):
    random = np.random.default_rng(seed)
    count, spread = 2 * random.integers(3, 200), 10 ** random.uniform(-2.5, -0.5)
    along = random.random(count) * 10 ** random.uniform(0, 3)
    points = FAR + spread * (along + 1j * random.random(count))
    nothing = Graph(np.zeros(0, complex), np.zeros((0, 2), np.int64))
    graph = extended(nothing, points, np.arange(count).reshape(-1, 2), SILENT)
    lines = pairs_of(graph.nodes)[graph.edges]
    assert len(lines)
    assert MultiLineString(lines.tolist()).is_simple


@pytest.mark.skipif(Qgis.versionInt() < 34000, reason="QGIS hands these over as polygons")
@pytest.mark.parametrize(
    "wkt",
    [
        "TIN Z(((0 0 0,4 0 0,4 3 0,0 0 0)),((0 0 0,4 3 0,0 3 0,0 0 0)))",
        "GEOMETRYCOLLECTION(TIN(((0 0,4 0,4 3,0 0)),((0 0,4 3,0 3,0 0))))",
        "POLYHEDRALSURFACE Z(((0 0 0,0 3 0,4 3 0,4 0 0,0 0 0)),((0 0 0,4 0 0,4 0 9,0 0 9,0 0 0)),"
        "((0 0 9,4 0 9,4 3 9,0 3 9,0 0 9)))",
    ],
)
def test_a_solid_is_read_as_its_footprint(wkt):
    parts, _, closed = read_shapes(
        [bytes(ogr.CreateGeometryFromWkt(wkt).ExportToIsoWkb(ogr.wkbNDR))]
    )
    assert (areas(oriented(parts)).tolist(), closed.tolist()) == ([12], [True])


def grid_study(paths):
    def squares(shift):
        corners = (divmod(at, 16) for at in range(256))
        return [
            (
                box(
                    100 * x + shift * (x > 0),
                    100 * y,
                    100 * x + 100 + shift * (x < 15),
                    100 * y + 100,
                ),
                f"C{(x + y + shift) % 9 + 1}",
            )
            for x, y in corners
        ]

    layers = [
        polygons(
            Role.LABELLED,
            *squares(shift),
            fields=["kind:string"],
            date=2000 + shift,
            class_field="kind",
        )
        for shift in (0, 40)
    ]
    return study_of(layers, tree=TreeSettings(paths))


@pytest.mark.parametrize(
    "make", [sample_study.__wrapped__, *(partial(grid_study, rule) for rule in PathRule)]
)
def test_no_index_is_multiplied_in_the_default_integer(make, monkeypatch):
    """With 16 bits, a product overflows at 182 faces as it does at 46,341 on Windows."""

    def outcome():
        study = make()
        zones = zones_of(bands_over(study, *map(str, range(200))), study)
        return study.blocks.outlines, [list(table.rows) for table in study_tables(study, zones)]

    expected = outcome()
    narrow(monkeypatch)
    assert repr(outcome()) == repr(expected)
