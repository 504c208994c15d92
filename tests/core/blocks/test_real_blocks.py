import numpy as np
import pytest
from qgis.core import QgsCoordinateReferenceSystem, QgsCoordinateTransform
from qgis.core import QgsCoordinateTransformContext as Context
from shapely import wkb
from shapely.ops import unary_union

from support.blocks import build, counts, lausanne, malta, olemps_v3, real
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.geometry.qgs_geometry import from_wkb, to_wkb
from urban_fabric.core.inputs.choices import Role

YEARS = 1956, 1966, 1976, 1989, 2002, 2008


def test_olemps_has_about_270_blocks_over_1280_hectares(shared_data):
    blocks = build(*olemps_v3(shared_data), dates=YEARS, built_up_edge=False)
    for survey in blocks.surveys:
        assert len(survey.blocks) == pytest.approx(270, abs=10)
        assert survey.measures["area"].sum() / 1e4 == pytest.approx(1280, abs=2)
    assert counts(blocks, Kind.UNDATED) == [2273 - 1214]
    assert counts(blocks, Kind.DATED_BY_NEIGHBOUR) == pytest.approx([386], abs=2)
    assert (blocks.building_changes.footprint > 0).all()


def test_lausanne_has_the_expected_blocks_and_no_speck(shared_data):
    blocks = build(*lausanne(shared_data))
    assert [len(s.blocks) for s in blocks.surveys] == pytest.approx([300, 620, 1520], rel=0.2)
    for survey in blocks.surveys:
        assert survey.measures["area"].min() >= 100
        assert survey.measures["area"].sum() == pytest.approx(from_wkb(blocks.area).area())
    assert all(from_wkb(outline).isGeosValid() for outline in blocks.outlines)


def test_malta_is_read_from_its_zipped_geodatabases(shared_data):
    blocks = build(*malta(shared_data))
    assert QgsCoordinateReferenceSystem.fromWkt(blocks.crs).authid() == "EPSG:32633"
    for survey in blocks.surveys:
        sea = survey.measures["area"][np.array(survey.labels) == "523"].sum()
        assert sea / survey.measures["area"].sum() == pytest.approx(0.94, abs=0.01)


def elongation(shape):
    """Try each side of the hull, since older versions of GEOS give the narrowest rectangle."""
    points = np.array(shape.convex_hull.exterior.coords) @ [1, 1j]
    turned = (points - points[0]) / np.exp(1j * np.angle(np.diff(points)))[:, None]
    sides = np.sort([np.ptp(turned.real, axis=1), np.ptp(turned.imag, axis=1)], axis=0)
    return np.divide(*sides[:, sides.prod(0) < sides.prod(0).min() * 1.000001]).max()


def test_measures_of_bubenec_equal_those_from_shapely(shared_data):
    uses = real(
        shared_data / "bubenec",
        ("bubenec.gpkg|layername=streets", Role.NETWORK, None, {}),
        ("bubenec.gpkg|layername=buildings", Role.BUILDINGS, None, {}),
    )
    blocks = build(*uses, dates=(1, 2), built_up_edge=False)
    crs = QgsCoordinateReferenceSystem.fromWkt(blocks.crs)
    footprints = [feature.geometry() for feature in uses[1][0].getFeatures()]
    for footprint in footprints:
        footprint.transform(QgsCoordinateTransform(uses[1][0].crs(), crs, Context()))
    footprints = [wkb.loads(to_wkb(footprint)) for footprint in footprints]
    measures = blocks.surveys[0].measures
    assert np.count_nonzero(measures["buildings"]) >= 7
    for row, block in enumerate(map(wkb.loads, blocks.outlines)):
        expected = {"area": block.area, "elongation": elongation(block)}
        expected["convexity"] = block.area / block.convex_hull.area
        if inside := [f for f in footprints if block.contains(f.representative_point())]:
            whole = unary_union(inside)
            parts = getattr(whole, "geoms", [whole])
            sizes = np.array([part.area for part in parts])
            expected |= {
                "buildings": len(sizes),
                "density": whole.area / block.area,
                "size_sd": sizes.std(),
                "size_median": np.sort(sizes)[len(sizes) // 2],
                "elongation_mean": np.average([elongation(p) for p in parts], weights=sizes),
                "convexity_mean": np.mean(sizes / [part.convex_hull.area for part in parts]),
            }
        assert {name: measures[name][row] for name in expected} == pytest.approx(
            expected, 1e-4, 1e-4
        )
