"""The numpy geometry against GEOS."""

import numpy as np
import pytest
from qgis.core import QgsGeometry, QgsPointXY
from shapely import wkb as shapely_wkb

from support.blocks import line
from support.layers import box
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.common.ragged import run_starts
from urban_fabric.core.geometry import measurement as figures
from urban_fabric.core.geometry.clipping import common_rings
from urban_fabric.core.geometry.contacts import outline_gaps, shared_areas, surely_valid
from urban_fabric.core.geometry.faces import faces_of
from urban_fabric.core.geometry.hulls import hull_figures
from urban_fabric.core.geometry.noding import graph_of
from urban_fabric.core.geometry.point_in_polygon import holding_pairs
from urban_fabric.core.geometry.qgs_geometry import from_wkb, single_parts, to_wkb
from urban_fabric.core.geometry.wkb import read_shapes, shapes_of, write_groups, write_polygons

FAR = 700_000 + 6_300_000j


def polygon(points):
    return QgsGeometry.fromPolygonXY([[QgsPointXY(p.real, p.imag) for p in points]])


def stars(seed, count=60):
    """Make valid polygons, some with holes, and boxes on a grid, which share walls."""
    random = np.random.default_rng(seed)
    made = []
    for _ in range(count):
        corners, centre = random.integers(4, 40), FAR + complex(*random.integers(0, 12, 2) * 10)
        turns = (np.arange(corners) + random.random(corners) / 2) / corners
        star = polygon(centre + random.uniform(6, 20, corners) * np.exp(2j * np.pi * turns))
        hole = polygon(centre + np.array([0, 1, 1j]))
        square = polygon(centre + random.integers(1, 3) * np.array([0, 10j, 10 + 10j, 10]))
        made.append([star, star.difference(hole), square][random.integers(3)])
    return made, figures.oriented(shapes_of(made))


@pytest.mark.parametrize(
    ("wkt", "rings"),
    [
        ("PolygonZ((0 0 1, 4 0 1, 4 3 1, 0 0 1))", [[0, 4, 4 + 3j, 0]]),
        ("Polygon25D((0 0 1, 4 0 1, 4 3 1, 0 0 1))", [[0, 4, 4 + 3j, 0]]),
        ("LineStringM(0 0 7, 1 2 7)", [[0, 1 + 2j]]),
        (
            "MultiLineStringZM((0 0 1 2, 1 2 1 2), (5 5 1 2, 6 5 1 2))",
            [[0, 1 + 2j], [5 + 5j, 6 + 5j]],
        ),
        ("GeometryCollection(Point(1 1), MultiLineString((0 0, 1 0)))", [[0, 1]]),
        ("CompoundCurve((0 0, 1 0), (1 0, 1 1))", [[0, 1, 1 + 1j]]),
        ("Triangle((0 0, 4 0, 4 3, 0 0))", [[0, 4, 4 + 3j, 0]]),
        ("Polygon((0 0, 4 0, 4 3, 0 3))", [[0, 4, 4 + 3j, 3j, 0]]),
        ("MultiPoint(1 1, 2 2)", []),
        ("Polygon EMPTY", []),
    ],
)
def test_every_kind_of_geometry_is_read_in_two_dimensions(wkt, rings):
    wkbs = [b"", to_wkb(QgsGeometry.fromWkt(wkt)), to_wkb(QgsGeometry.fromWkt(line(8, 8, 9, 9)))]
    shapes, rows, _ = read_shapes(wkbs)
    read = [ring.tolist() for ring in np.split(shapes.points, shapes.rings[1:-1])]
    assert read == [*rings, [8 + 8j, 9 + 9j]]
    assert rows.tolist() == [1] * len(rings) + [2]


def test_curves_and_many_parts_keep_their_area():
    disc = QgsGeometry.fromWkt("CurvePolygon(CircularString(0 0, 20 0, 0 0))")
    many = QgsGeometry.collectGeometry(stars(0, 50)[0])
    shapes, rows, closed = read_shapes([to_wkb(disc), to_wkb(many)])
    sizes = np.bincount(rows, figures.areas(figures.oriented(shapes)))
    assert closed.all()
    assert sizes == pytest.approx([100 * np.pi, many.area()], rel=1e-3)


@pytest.mark.parametrize("seed", range(3))
def test_figures_equal_those_of_geos(seed):
    made, shapes = stars(seed)
    references = [shapely_wkb.loads(to_wkb(each)) for each in made]
    assert figures.areas(shapes) == pytest.approx([each.area for each in references])
    assert figures.lengths(shapes) == pytest.approx([each.length for each in references])
    assert figures.boxes(shapes).tolist() == [list(each.bounds) for each in references]
    inner = [complex(*each.representative_point().coords[0]) for each in references]
    assert np.abs(figures.inner_points(shapes) - inner).max() < 1e-6
    assert all(from_wkb(a).isGeosEqual(b) for a, b in zip(write_polygons(shapes), made))


@pytest.mark.parametrize("seed", range(3))
def test_the_smallest_rectangle_equals_trying_every_side_of_the_hull(seed):
    random = np.random.default_rng(seed)
    clouds = (random.normal(0, (40, 5), (random.integers(3, 30), 2)) @ [1, 1j] for _ in range(200))
    made = [polygon(FAR + cloud * np.exp(7j * random.random())) for cloud in clouds]
    made += stars(seed)[0]
    shapes = figures.oriented(shapes_of(made))
    for geometry, (area, elongation) in zip(made, hull_figures(shapes)):
        hull = geometry.convexHull()
        points = np.array([complex(p.x(), p.y()) for p in hull.vertices()]) - FAR
        turned = points / (np.diff(points) / abs(np.diff(points)))[:, None]
        sides = np.sort([np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)], axis=0)
        best = sides[:, sides.prod(0) < sides.prod(0).min() * (1 + 1e-6)]
        assert (area, elongation) == pytest.approx((hull.area(), max(best[0] / best[1])))


@pytest.mark.parametrize("seed", range(3))
def test_points_are_in_the_polygons_that_geos_says(seed):
    made, shapes = stars(seed)
    points = FAR + np.random.default_rng(seed).uniform(-20, 130, (300, 2)) @ [1, 1j]
    expected = [
        (row, holder)
        for row, point in enumerate(points)
        for holder, each in enumerate(made)
        if each.contains(QgsPointXY(point.real, point.imag))
    ]
    assert sorted(zip(*holding_pairs(points, shapes, SILENT))) == expected


@pytest.mark.parametrize("seed", range(3))
def test_overlaps_and_gaps_equal_those_of_geos(seed):
    made, shapes = stars(seed, 40)
    first, second = np.triu_indices(len(made))
    overlaps = np.array([made[a].intersection(made[b]).area() for a, b in zip(first, second)])
    assert shared_areas(shapes, first, second, SILENT) == pytest.approx(overlaps.clip(0), abs=0.01)
    first, second = first[overlaps <= 0], second[overlaps <= 0]
    gaps = [made[a].distance(made[b]) for a, b in zip(first, second)]
    assert outline_gaps(shapes, first, second, SILENT) == pytest.approx(gaps, abs=1e-3)


def test_what_is_surely_valid_is_valid_for_geos():
    random = np.random.default_rng(1)
    rings = (random.integers(0, 5, (random.integers(3, 8), 2)) @ [1, 1j] for _ in range(1500))
    made = [polygon(FAR + ring) for ring in rings]
    sure = surely_valid(shapes_of(made), SILENT)
    assert sure.sum() > 200
    assert all(each.isGeosValid() for each, flag in zip(made, sure) if flag)


def test_a_fingerprint_ignores_the_start_and_the_direction_only():
    ring = FAR + np.array([0, 8, 8 + 8j, 8j])
    rings = ring, np.roll(ring, 1), ring[::-1], ring + 0.002, ring[[0, 2, 1, 3]]
    keys = figures.fingerprints(shapes_of([polygon(each) for each in rings]))
    assert (keys == keys[0]).tolist() == [True, True, True, False, False]


@pytest.mark.parametrize("on_grid", [False, True])
@pytest.mark.parametrize("seed", range(12))
def test_faces_equal_those_of_geos(seed, on_grid):
    random = np.random.default_rng(seed)
    walks = random.uniform(0, 300, (30, 1, 2)) + random.normal(0, 35, (30, 4, 2)).cumsum(1)
    walks = (walks / 30).round() * 30 if on_grid else walks
    frames = ([a, a, b, a, b, b, a, b, a, a] for a, b in ((-200, 600), (-190, -150), (-180, -170)))
    lines = [QgsGeometry.fromWkt(line(*np.ravel(walk))) for walk in (*walks, *frames)]
    expected = single_parts(QgsGeometry.polygonize([QgsGeometry.unaryUnion(lines)]))
    faces = faces_of(graph_of(shapes_of(lines), SILENT), SILENT).polygons
    assert all(from_wkb(wkb).isGeosValid() for wkb in write_polygons(faces))
    sizes = sorted(size for size in figures.areas(faces) if size > 1)
    assert sizes == pytest.approx(sorted(f.area() for f in expected if f.area() > 1), abs=0.2)


def test_an_island_that_touches_the_shore_leaves_valid_polygons():
    wkts = box(0, 0, 10, 10), "Polygon((0 0, 6 2, 2 6, 0 0))"
    graph = graph_of(shapes_of([QgsGeometry.fromWkt(wkt) for wkt in wkts]), SILENT)
    faces = [from_wkb(wkb) for wkb in write_polygons(faces_of(graph, SILENT).polygons)]
    assert sorted((face.area(), face.isGeosValid()) for face in faces) == [(16, True), (84, True)]


@pytest.mark.parametrize("seed", range(12))
def test_lines_a_hair_apart_still_give_valid_faces_that_fill_their_frame(seed):
    random = np.random.default_rng(seed)
    walks = random.integers(1, 6, (25, 3, 2)) * 10 + random.normal(0, 0.002, (25, 3, 2))
    wkts = [box(0, 0, 60, 60), *(line(*walk.ravel()) for walk in walks)]
    graph = graph_of(shapes_of([QgsGeometry.fromWkt(wkt) for wkt in wkts]), SILENT)
    faces = [from_wkb(wkb) for wkb in write_polygons(faces_of(graph, SILENT).polygons)]
    assert all(face.isGeosValid() for face in faces)
    assert sum(face.area() for face in faces) == pytest.approx(3600)


def clipped(made, first, second):
    rings = figures.oriented(shapes_of(made))
    parts, pair = common_rings(rings, np.array(first), np.array(second), SILENT)
    starts = run_starts(pair)
    return dict(zip(pair[starts].tolist(), map(from_wkb, write_groups(parts, starts))))


@pytest.mark.parametrize("seed", range(4))
def test_rings_that_cross_share_what_geos_finds(seed):
    made = [shape for shape in stars(seed, 90)[0] if not shape.constGet().numInteriorRings()]
    first, second = np.indices((len(made),) * 2).reshape(2, -1)
    found = clipped(made, first, second)
    for pair, shared in found.items():
        expected = made[first[pair]].intersection(made[second[pair]])
        assert shared.isGeosValid()
        assert len(single_parts(shared)) == len(single_parts(expected))
        assert shared.hausdorffDistance(expected) < 1e-6
        assert shared.area() == pytest.approx(expected.area(), abs=1e-6)
    crossing = sum(made[one].overlaps(made[other]) for one, other in zip(first, second))
    assert len(found) > 0.7 * crossing
    assert any(shared.isMultipart() for shared in found.values())


@pytest.mark.parametrize(
    ("corners", "area"),
    [
        ([4 - 1j, 6 - 1j, 5 + 1j], 0.5),
        ([-5 + 1j, 15 + 1j, 15 + 3j, -5 + 3j], 20),
        ([-5 - 5j, 4 - 5j, 5 + 1j, 6 - 5j, 15 - 5j, 15 + 15j, -5 + 15j], 100 - 1 / 6),
        ([1 + 1j, 2 + 1j, 2j + 2], None),
        ([20, 30, 30 + 5j], None),
        ([5, 15, 15 + 5j, 5 + 5j], None),
        ([5 + 1e-5j, 15 + 4j, 15 + 6j], None),
        ([5 - 5j, 5 + 1e-6 - 5j, 5 + 5j], None),
    ],
)
def test_only_rings_that_plainly_cross_are_decided(corners, area):
    made = [polygon(FAR + np.array(ring)) for ring in ([0, 10, 10 + 10j, 10j], corners)]
    areas = [shared.area() for shared in clipped(made, [0, 1], [1, 0]).values()]
    assert areas == pytest.approx([] if area is None else [area] * 2)
