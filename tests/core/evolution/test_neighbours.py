from itertools import combinations

import pytest
from qgis.core import QgsGeometry

from support.ground import blocks_of, grid, random_town
from support.layers import box
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.neighbours import find_neighbours
from urban_fabric.core.geometry.qgs_geometry import from_wkb


def pairs_of(shapes, directed=False):
    found = find_neighbours(blocks_of(shapes, shapes, row_by_row=True), SILENT, directed)
    return [tuple(pair) for pair in found.pairs[1].tolist()]


def test_blocks_that_meet_at_a_corner_are_no_neighbours():
    assert pairs_of(grid(2, 2)) == [(0, 1), (0, 2), (1, 3), (2, 3)]


def test_an_edge_is_shared_without_common_vertices_and_across_a_hairline():
    bricks = [box(0, 0, 100, 50), box(90, 50, 190, 100), box(100.2, 0, 200, 49.9)]
    assert pairs_of(bricks) == [(0, 1), (0, 2), (1, 2)]


def test_an_island_is_the_neighbour_of_the_block_around_it():
    island = QgsGeometry.fromWkt(box(40, 40, 60, 60))
    assert pairs_of([QgsGeometry.fromWkt(box(0, 0, 100, 100)).difference(island), island]) == [
        (0, 1)
    ]


def test_blocks_that_all_stand_apart_are_neighbours_across_their_streets():
    apart = [
        QgsGeometry.fromWkt(cell).buffer(-7, 1) for cell in [*grid(2, 2), box(250, 0, 350, 99)]
    ]
    assert pairs_of(apart) == [(0, 1), (0, 2), (1, 3), (2, 3)]
    assert find_neighbours(blocks_of(apart, apart), SILENT).across_streets


def test_lines_share_an_end_and_may_have_to_follow_on():
    ends = ["0 0, 100 0", "100 0, 200 0", "100 90, 100 0", "50 -50, 50 50", "200 0, 150 1, 100 0"]
    lines = [f"LineString({each})" for each in ends]
    assert pairs_of(lines) == [(0, 1), (0, 2), (0, 4), (1, 2), (1, 4), (2, 4)]
    assert pairs_of(lines, directed=True) == [(0, 1), (1, 2)]


def test_rows_with_no_geometry_have_no_neighbour():
    assert pairs_of(["Polygon EMPTY", *grid(2, 1)]) == [(1, 2)]


@pytest.mark.parametrize("seed", range(4))
def test_neighbours_are_those_whose_outlines_share_a_length(seed):
    town, frame = random_town(seed, gaps=seed % 2)
    blocks = blocks_of(*town, area=frame)
    for survey, pairs in list(zip(blocks.surveys, find_neighbours(blocks, SILENT).pairs))[1:]:
        shapes = enumerate(from_wkb(blocks.outlines[number]) for number in survey.blocks)
        touching = [
            [a, b]
            for (a, one), (b, other) in combinations(shapes, 2)
            if one.buffer(1e-4, 1).intersection(other).length() > 0.01
        ]
        assert pairs.tolist() == touching
