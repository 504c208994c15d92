from collections import Counter

import numpy as np
import pytest

from support.ground import blocks_of, grid, histories_of, labels_of, random_town
from support.layers import box
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.evolution.sequences import list_histories, list_series


def woven(dates, strips, classes):
    """Strips that run north at one date and east at the next, so that each meets all others."""
    side = 50 * strips
    north = [box(at, 0, at + 50, side) for at in range(0, side, 50)]
    east = [box(0, at, side, at + 50) for at in range(0, side, 50)]
    labels = [f"C{1 + index % classes}" for index in range(strips)]
    return blocks_of(*(list(zip(east if date % 2 else north, labels)) for date in range(dates)))


def listed_paths(evolution):
    """Walk every path, from wherever some ground starts to wherever some ground ends."""
    links = evolution.links
    edges = list(zip(zip(links.from_survey, links.from_row), zip(links.to_survey, links.to_row)))
    stops = [[block for block in enumerate(path) if block[1] >= 0] for path in evolution.paths]
    walks, ends = [[start] for start in {path[0] for path in stops}], {path[-1] for path in stops}
    while walks:
        walk = walks.pop()
        walks += [[*walk, b] for a, b in edges if a == walk[-1]]
        if walk[-1] in ends:
            yield [dict(walk).get(survey, -1) for survey in range(evolution.paths.shape[1])]


def test_a_merge_then_a_split_gives_histories_that_no_ground_had_only_under_all_paths():
    halves = list(zip(grid(2, 1), "AB"))
    blocks = blocks_of(halves, [(box(0, 0, 200, 100), "M")], halves)
    real = {"A>M>A": (1, 1), "B>M>B": (1, 1)}
    assert histories_of(blocks) == real
    assert histories_of(blocks, PathRule.ALL_PATHS) == {**real, "A>M>B": (1, 0), "B>M>A": (1, 0)}


@pytest.mark.parametrize("rule", PathRule)
def test_histories_come_in_the_order_of_their_codes(rule):
    rows = list(zip(grid(4, 1), ["C10", "C2", "-", "C1"]))
    found = histories_of(blocks_of(rows, grid(4, 1)), rule)
    assert list(found) == ["->C1", "C1>C1", "C2>C1", "C10>C1"]


@pytest.mark.parametrize("rule", PathRule)
@pytest.mark.parametrize("seed", range(6))
def test_counts_and_blocks_equal_those_of_paths_listed_one_by_one(seed, rule):
    town, frame = random_town(seed, sites=12, gaps=seed % 2)
    blocks = blocks_of(*town, area=frame)
    evolution, labels = follow_blocks(blocks, None, SILENT), labels_of(blocks)
    found = list_histories(evolution, labels, rule, SILENT)

    def read(path):
        return tuple(rows[row] if row >= 0 else "-" for rows, row in zip(labels, path))

    paths = list(listed_paths(evolution)) if rule == PathRule.ALL_PATHS else evolution.paths
    assert dict(zip(found.sequences, found.paths)) == Counter(map(read, paths))
    assert [found.sequences[index] for index in found.of_path] == list(map(read, evolution.paths))
    for survey, table in enumerate(found.of_block):
        through = {(row, found.sequences[index]) for row, index in zip(*table.nonzero())}
        assert through == {(path[survey], read(path)) for path in paths if path[survey] >= 0}


def test_paths_beyond_64_bits_are_counted_exactly():
    assert histories_of(woven(30, 7, 1), PathRule.ALL_PATHS)[">".join(["C1"] * 30)][0] == 7**30


def test_billions_of_paths_are_counted_per_sequence():
    found = histories_of(woven(10, 10, 2), PathRule.ALL_PATHS)
    assert [paths for paths, _ in found.values()] == [5**10] * 2**10


def test_too_many_sequences_are_refused_with_the_other_rule_as_the_remedy():
    blocks = woven(8, 10, 10)
    with pytest.raises(StudyError, match="Follow “Each piece of ground”"):
        histories_of(blocks, PathRule.ALL_PATHS)
    assert len(histories_of(blocks)) == 100


def test_paths_with_equal_classes_and_measures_share_a_series():
    cells = grid(5, 1)
    blocks = blocks_of(list(zip(cells, "AAABA")), list(zip(cells[:4], "AAAA")))
    values = [np.array([[2.0], [1], [2], [2], [7]]), np.array([[np.nan], [3], [np.nan], [3]])]
    found = list_series(follow_blocks(blocks, None, SILENT), labels_of(blocks), values, SILENT)
    assert found.sequences == (("A", "-"), ("A", "A"), ("A", "A"), ("B", "A"))
    assert (found.paths, found.of_path.tolist()) == ((1, 1, 2, 1), [2, 1, 2, 3, 0])
    np.testing.assert_equal(found.series[:, :, 0], [[7, np.nan], [1, 3], [2, np.nan], [2, 3]])


def test_a_class_followed_by_its_own_subdivision_is_no_change():
    def atlas(*codes):
        return list(zip(grid(3, 1), codes))

    blocks = blocks_of(atlas("20000", "20000", "21000"), atlas("21000", "11100", "23000"))
    assert set(histories_of(blocks)) == {"21000>21000", "20000>11100", "21000>23000"}
