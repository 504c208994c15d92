from dataclasses import replace

import networkx as nx
import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.ground import blocks_of, grid
from support.layers import box
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.episodes import are_similar, find_episodes, phase_ground
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.geometry.qgs_geometry import from_wkb


def valued(shapes, values):
    return [(shape, "C1", value) for shape, value in zip(shapes, values)]


def episodes_of(blocks, delta=0.5, measure="value"):
    return find_episodes(blocks, follow_blocks(blocks, None, SILENT), measure, delta, SILENT)


def in_a_row(*dates, **options):
    return blocks_of(*(valued(grid(len(values), 1), values) for values in dates), **options)


def summary(episodes):
    return [(e.start, e.end, e.direction, [p.rows.tolist() for p in e.phases]) for e in episodes]


@pytest.mark.parametrize(
    ("p", "q", "delta", "similar"),
    [
        ((1, 2), (1, 2.2), 0.1, True),
        ((2, 1), (2.2, 1), 0.1, True),
        ((1, 1), (1, 1), 0.5, False),
        ((1, 1), (1, 1.1), 0.5, False),
        ((1, 2), (2, 1), 0.5, False),
        ((-1, -2), (-1, -2.2), 0.1, True),
        ((-1, -2), (-4, -5), 0.5, False),
        ((-1, -2), (2, 1), 1.0, False),
        ((-1, 1), (-1, 1), 0.5, False),
        ((4, 6), (4, 5), 0.1, False),
        ((4, 6), (4, 5), 0.1001, True),
        ((40, 60), (40, 53), 0.07, False),
        ((0.1, 0.2), (0.2, 0.4), 0.5, False),
        ((1, 2), (1, 2), 0, False),
        ((1e-200, 2e-200), (1e-200, 2e-200), 0.1, True),
        ((np.nan, 2), (1, 2), 0.5, False),
    ],
)
def test_worked_cases_hold_either_way_round(p, q, delta, similar):
    before, after = np.array([[p, q], [q, p]], float).transpose(2, 0, 1)
    assert are_similar(before, after, delta).tolist() == [similar] * 2
    for row_by_row in (False, True):
        assert len(episodes_of(in_a_row(*zip(p, q), row_by_row=row_by_row), delta)) == similar


def test_a_group_needs_two_adjacent_objects():
    found = episodes_of(in_a_row([1, 1, 1, 1, 1, 5, 5], [2, 1, 2, 2, 2, 4, 4]))
    assert summary(found) == [(2000, 2010, 1, [[2, 3, 4]]), (2000, 2010, -1, [[5, 6]])]


def test_a_front_that_moves_on_is_one_episode_whose_ground_counts_once():
    blocks = in_a_row([2, 2, 3, 3], [3, 3, 3, 3], [3, 4, 4, 3], [3, 4, 5, 5])
    (episode,) = episodes_of(blocks)
    assert summary([episode]) == [(2000, 2030, 1, [[0, 1], [1, 2], [2, 3]])]
    assert (episode.objects, episode.hectares, episode.metres) == (4, 4, 0)
    assert [(p.start, p.before, p.after) for p in episode.phases][:2] == [
        (2000, 2, 3),
        (2010, 3, 4),
    ]
    ground = from_wkb(phase_ground(blocks, episode.phases[1]))
    assert (ground.isMultipart(), ground.area(), ground.length()) == (True, 20_000, 600)


def test_a_pause_or_a_turn_ends_an_episode():
    found = episodes_of(in_a_row([1, 1], [2, 2], [2, 2], [3, 3], [2, 2]))
    assert [each[:3] for each in summary(found)] == [
        (2000, 2010, 1),
        (2020, 2030, 1),
        (2030, 2040, -1),
    ]


def test_the_earlier_value_of_a_merged_block_is_weighted_by_overlap():
    third = box(400, 0, 500, 100)
    before = valued([box(0, 0, 300, 100), box(300, 0, 400, 100), third], [1, 5, 2])
    (episode,) = episodes_of(blocks_of(before, valued([box(0, 0, 400, 100), third], [3, 3])), 0.01)
    assert (episode.direction, episode.phases[0].before) == (1, 2)


def test_a_split_alone_does_not_lower_a_count():
    blocks = blocks_of(valued([box(0, 0, 200, 100)], [20]), valued(grid(2, 1), [10, 10]))
    surveys = (
        replace(each, measures={**each.measures, "buildings": each.measures["value"]})
        for each in blocks.surveys
    )
    blocks = replace(blocks, surveys=tuple(surveys))
    assert (len(episodes_of(blocks)), len(episodes_of(blocks, measure="buildings"))) == (1, 0)


@pytest.mark.parametrize(("value", "episodes"), [(1.02, 0), (1.2, 1)])
def test_a_change_that_a_new_survey_explains_is_none(value, episodes):
    anew = [QgsGeometry.fromWkt(cell) for cell in grid(2, 1)]
    for shape in anew:
        shape.translate(0, 2)
    blocks = blocks_of(valued(grid(2, 1), [1, 1]), valued(anew, [value, value]))
    assert len(episodes_of(blocks)) == episodes


def test_lines_with_a_series_give_episodes_with_a_length():
    lines = ["LineString(0 0, 100 0)", "LineString(100 0, 100 50)", "LineString(500 0, 600 0)"]
    blocks = blocks_of(*(valued(lines, [speed] * 3) for speed in (50, 40, 30)), row_by_row=True)
    (episode,) = episodes_of(blocks)
    assert (episode.direction, episode.objects, episode.hectares, episode.metres) == (-1, 2, 0, 150)
    assert from_wkb(phase_ground(blocks, episode.phases[0])).length() == 150


def test_an_unknown_measure_is_refused_with_the_known_ones():
    with pytest.raises(StudyError, match="area, value"):
        episodes_of(in_a_row([1], [2]), measure="height")


@pytest.mark.parametrize("seed", range(5))
def test_episodes_are_the_components_that_networkx_finds(seed):
    values = np.random.default_rng(seed).integers(-2, 7, (5, 6, 6)).astype(float)
    values[values == 6] = np.nan
    graph = nx.Graph()
    for k in range(1, 5):
        move, total = values[k] - values[k - 1], values[k] + values[k - 1]
        for p, q in nx.grid_2d_graph(6, 6).edges:
            close = abs(total[p] - total[q]) < 0.5 * max(abs(total[p]), abs(total[q]))
            if close and move[p] * move[q] > 0:
                graph.add_edge(*((k, 6 * x + y, move[p] > 0) for x, y in (p, q)))
    later = [(node, (node[0] + 1, *node[1:])) for node in graph]
    graph.add_edges_from(pair for pair in later if pair[1] in graph)
    found = episodes_of(blocks_of(*(valued(grid(6, 6), each.ravel()) for each in values)))
    members = [{(p.survey, r, e.direction > 0) for p in e.phases for r in p.rows} for e in found]
    assert set(map(frozenset, members)) == set(map(frozenset, nx.connected_components(graph)))
    assert [e.hectares for e in found] == [len({row for _, row, _ in each}) for each in members]
