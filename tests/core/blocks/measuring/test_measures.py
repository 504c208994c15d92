import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.blocks import build, line, polygons, roads, square_area
from support.layers import box
from urban_fabric.core.blocks.measuring.measures import MEASURES
from urban_fabric.core.inputs.choices import Role

ACROSS = line(0, 100, 200, 100)
ELL = "Polygon((100 10, 120 10, 120 20, 110 20, 110 30, 100 30, 100 10))"


def measure(*footprints, **settings):
    """Give the measures of a northern and a southern block."""
    houses = polygons(Role.BUILDINGS, *((f, "house") for f in footprints), fields=["use:string"])
    return (
        build(square_area(), roads(ACROSS), houses, dates=(1, 2), built_up_edge=False, **settings)
        .surveys[0]
        .measures
    )


def test_a_worked_example():
    measures = measure(box(10, 10, 20, 20), box(40, 10, 80, 20), ELL, box(10, 50, 20, 70))
    south = {name: values[1] for name, values in measures.items()}
    assert south == pytest.approx(
        {
            "area": 20000,
            "elongation": 0.5,
            "convexity": 1,
            "width": 50,
            "roundabout": 0,
            "buildings": 4,
            "density": 0.05,
            "large_share": 0.5,
            "water": 0,
            "bare": 0,
            "built_up": 1,
            "house_share": 1,
            "flats_share": 0,
            "activity_share": 0,
            "adjoining_share": 0,
            "dwellings": np.nan,
            "floor_area": np.nan,
            "size_mean": 250,
            "size_min": 100,
            "size_max": 400,
            "size_median": 300,
            "size_sd": np.std([100, 200, 300, 400]),
            "elongation_mean": (100 + 400 / 4 + 300 + 200 / 2) / 1000,
            "elongation_sd": np.std([1, 0.25, 1, 0.5]),
            "convexity_mean": np.mean([1, 1, 1, 6 / 7]),
            "convexity_sd": np.std([1, 1, 1, 6 / 7]),
        },
        abs=1e-5,
        nan_ok=True,
    )


def test_with_no_building_only_their_count_and_density_are_known():
    measures = measure(box(10, 10, 20, 20))
    missing = {name for name, values in measures.items() if np.isnan(values[0])}
    assert (measures["buildings"][0], measures["density"][0]) == (0, 0)
    assert missing == {name for name in measures if "_" in name} - {"built_up"} | {"dwellings"}


def test_touching_footprints_are_one_building_within_a_block_only():
    measures = measure(box(10, 80, 20, 90), box(10, 90, 20, 102), box(10, 102, 20, 110))
    assert measures["buildings"].tolist() == [1, 1]
    assert measures["size_mean"].tolist() == [80, 220]
    assert measures["elongation_mean"][1] == pytest.approx(10 / 22, abs=1e-5)


@pytest.mark.parametrize(
    ("others", "size"),
    [
        ([box(10, 10, 20, 20)], 100),
        ([box(12, 12, 15, 15)], 100),
        ([box(15, 10, 25, 20), box(12, 10, 22, 20)], 150),
        ([box(19.5, 10, 30, 20)], 200),
    ],
)
def test_ground_under_several_footprints_counts_once(others, size):
    measures = measure(box(10, 10, 20, 20), *others)
    assert (measures["buildings"][1], measures["size_max"][1]) == pytest.approx((1, size))


def test_a_building_is_measured_anew_when_it_grows_splits_or_is_parted_by_a_street():
    row = [box(x, 10, x + 10, 20) for x in (10, 20, 30)]
    states = row[:1], row, row, row[::2], row[:2]
    houses = [polygons(Role.BUILDINGS, *s, date=date) for date, s in enumerate(states, 1)]
    blocks = build(square_area(), roads(ACROSS), roads(line(20, 0, 20, 100), date=3), *houses)
    largest = [np.nanmax(survey.measures["size_max"]) for survey in blocks.surveys]
    assert largest == [100, 300, 200, 100, 200]
    assert [survey.measures["buildings"].sum() for survey in blocks.surveys] == [1, 1, 2, 2, 1]


@pytest.mark.parametrize(
    ("wkt", "width"),
    [
        (box(0, 0, 900, 24), 24),
        ("Polygon((0 0, 5000 0, 5000 9, 2530 9, 2530 40, 2470 40, 2470 9, 0 9, 0 0))", 40),
        ("Polygon((0 0, 900 0, 900 900, 0 900, 0 0), (9 9, 891 9, 891 891, 9 891, 9 9))", 10.5),
        ("Polygon((0 0, 120 0, 0 50, 0 0))", 40),
        ("Polygon((0 0, 30 0, 30 25, 40 25, 40 400, 30 400, 30 30, 0 30, 0 0))", 30),
    ],
)
def test_width_is_that_of_the_widest_disc(wkt, width):
    turned = QgsGeometry.fromWkt(wkt)
    turned.rotate(33, turned.centroid().asPoint())
    blocks = build(polygons(Role.BLOCKS, turned.asWkt()), dates=(1, 2))
    assert blocks.surveys[0].measures["width"][0] == pytest.approx(
        width, abs=0.5 if width < 25 else 2
    )


def test_open_space_is_measured_on_request():
    measures = measure(box(0, 0, 60, 100), open_space=True)
    assert measures["open_space"] == pytest.approx([160 * 60 / 20000, 100 * 60 / 20000])
    assert set(measures) == set(MEASURES) - {"value", "undated"}
