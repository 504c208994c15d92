import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.blocks import build, counts, line, outlines, polygons, roads, sizes, square_area, use
from support.layers import box, layer_of
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.formats.pmml import read_model
from urban_fabric.core.inputs.choices import Role

ACROSS = line(-10, 100, 210, 100)


def tile(*uses, **settings):
    return build(square_area(), *uses, dates=(1, 2), **settings)


def classes(blocks):
    measures = blocks.surveys[0].measures
    unbuilt = {name: 0 * measures["area"] + (name == "bare") for name in read_model("").fields}
    return sorted(
        zip(measures["area"].round().tolist(), read_model("").predict(unbuilt | measures))
    )


def test_lines_that_cross_without_a_node_cut_the_area():
    blocks = tile(roads(ACROSS, line(50, -10, 50, 210)))
    assert sizes(blocks) == [5000, 5000, 15000, 15000]
    assert blocks.findings == ()


def test_dead_ends_and_loose_lines_cut_nothing():
    blocks = tile(roads(ACROSS, line(50, 100, 50, 150), line(120, 20, 150, 60)))
    assert sizes(blocks) == [20000, 20000]
    assert all(outline.isGeosValid() for outline in outlines(blocks))


@pytest.mark.parametrize(("short", "gap", "count"), [(4, 5, 3), (6, 5, 2), (6, 8, 3), (1, 0, 2)])
def test_near_misses_with_a_line_and_with_the_edge_are_closed(short, gap, count):
    blocks = tile(roads(ACROSS, line(50, 100 + short, 50, 200 - short)), gap=gap)
    assert len(sizes(blocks)) == count
    assert counts(blocks, Kind.GAPS_CLOSED) == [2] * (count == 3)


def test_two_ends_that_face_each_other_are_one_gap():
    blocks = tile(roads(line(0, 100, 98, 100), line(101, 100, 200, 100)))
    assert (sizes(blocks), counts(blocks, Kind.GAPS_CLOSED)) == ([20000, 20000], [1])


def test_two_ends_close_together_both_reach_the_street_ahead():
    blocks = tile(roads(ACROSS, line(0, 180, 99, 104), line(200, 180, 101, 104)))
    assert len(sizes(blocks)) == 4


def test_a_loop_that_nearly_closes_is_closed():
    assert sizes(tile(roads(line(50, 50, 90, 50, 90, 90, 50, 90, 50, 53)))) == [1600, 38400]


@pytest.mark.parametrize("hook", [(50.1, 103.3), (49.8, 103), (50, 102.8, 50.2, 103.4)])
def test_the_hook_of_a_double_click_neither_hides_a_gap_nor_makes_one(hook):
    blocks = tile(roads(ACROSS, line(50, 200, 50, 103, *hook)))
    assert (len(sizes(blocks)), counts(blocks, Kind.GAPS_CLOSED)) == (3, [1])
    assert tile(roads(line(50, 200, 50, 103, *hook))).findings == ()


def test_an_overshoot_is_no_gap():
    assert tile(roads(ACROSS, line(50, 200, 50, 97))).findings == ()


def test_a_speck_joins_the_neighbour_with_the_longest_shared_edge():
    blocks = tile(roads(ACROSS, line(50, 100, 60, 108, 70, 100)))
    assert sizes(blocks) == [20000, 20000]
    assert counts(blocks, Kind.SPECKS_MERGED) == [1]


def test_a_road_drawn_twice_leaves_no_sliver():
    blocks = tile(roads(ACROSS, line(-10, 101, 210, 101)))
    assert sizes(blocks) == pytest.approx([20000, 20000], abs=200)


def test_carriageways_roundabouts_and_water_get_their_classes():
    ring = 20 * np.exp(2j * np.pi * np.arange(17) / 16) + 50 + 50j
    island = line(*np.column_stack([ring.real, ring.imag]).round(6).ravel())
    lake = polygons(Role.WATER, box(120, 20, 180, 70))
    blocks = tile(roads(ACROSS, line(-10, 120, 210, 120), line(-10, 150, 210, 150), island), lake)
    expected = [(1225, "C10"), (3000, "C11"), (4000, "C10"), (6000, "C9"), (10000, "C9")]
    assert classes(blocks)[:5] == expected


def test_the_strip_of_a_winding_dual_carriageway_is_road_where_it_widens_too():
    outer, inner = line(0, 190, 190, 190, 190, 0), line(0, 155, 50, 180, 180, 180, 180, 0)
    assert (4325, "C10") in classes(tile(roads(outer, inner)))


def test_a_river_may_be_a_line():
    river = use(layer_of("river", "LineString", [line(50, -10, 50, 210)]), Role.WATER)
    blocks = tile(roads(ACROSS), river)
    assert len(sizes(blocks)) == 4
    assert not blocks.surveys[0].measures["water"].any()


def test_an_island_in_a_lake_is_land():
    lake = "Polygon((20 20, 90 20, 90 90, 20 90, 20 20), (40 40, 70 40, 70 70, 40 70, 40 40))"
    measures = tile(roads(ACROSS), polygons(Role.WATER, lake)).surveys[0].measures
    assert measures["area"][measures["water"] > 0.5].tolist() == [4000]


def test_the_areas_own_borders_and_holes_make_no_block():
    parts = (
        box(0, 0, 80, 200),
        "Polygon((80 0,200 0,200 200,80 200,80 0),(90 10,190 10,90 50,90 10))",
    )
    blocks = build(polygons(Role.AREA, *parts), roads(ACROSS), dates=(1, 2))
    assert sizes(blocks) == [18000, 20000]


def test_a_sliver_between_two_parts_of_the_area_cuts_no_block():
    east = "Polygon((80 0, 200 0, 200 200, 80 200, 80.4 90, 80 0))"
    blocks = build(polygons(Role.AREA, box(0, 0, 80, 200), east), roads(ACROSS), dates=(1, 2))
    assert sizes(blocks) == [20000, 20000]


def test_the_default_area_is_common_to_all_dates():
    first = roads(line(0, 0, 300, 0, 300, 200, 0, 200, 0, 0), date=1)
    second = roads(line(400, 0, 100, 0, 100, 200, 400, 200, 400, 0), line(200, 0, 200, 200), date=2)
    blocks = build(first, second)
    assert (sizes(blocks, 0), sizes(blocks, 1)) == ([40000], [20000, 20000])


def test_a_block_that_keeps_its_outline_keeps_its_number():
    blocks = tile(roads(ACROSS), roads(line(0, 50, 200, 50), date=2))
    first, second = (set(survey.blocks) for survey in blocks.surveys)
    assert (len(blocks.outlines), first & second) == (4, {0})


@pytest.mark.parametrize("seed", range(15))
def test_blocks_tile_the_area_with_no_speck(seed):
    random = np.random.default_rng(seed)
    walks = random.uniform(0, 200, (40, 1, 2)) + random.normal(0, 20, (40, 5, 2)).cumsum(1)
    walks = (walks / 10).round() * 10 if seed % 2 else walks
    lake = polygons(Role.WATER, box(*random.uniform(0, 90, 2), *random.uniform(110, 250, 2)))
    found = outlines(tile(roads(*(line(*walk.ravel()) for walk in walks)), lake))
    assert all(block.isGeosValid() and block.area() > 99.99 for block in found)
    assert sum(block.area() for block in found) == pytest.approx(40000, abs=0.3)
    whole = QgsGeometry.unaryUnion(found)
    assert whole.symDifference(QgsGeometry.fromWkt(box(0, 0, 200, 200))).area() < 0.3
