import numpy as np
import pytest
from qgis.core import Qgis, QgsGeometry, QgsPointXY

from support.ground import (
    amounts,
    blocks_of,
    figure_5,
    grid,
    histories_of,
    naive_ground,
    random_town,
)
from support.layers import box
from urban_fabric.core.common.errors import Cancelled
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.result import LinkKind, PathRule
from urban_fabric.core.geometry.qgs_geometry import from_wkb


def moved(shapes, dx, dy, turn=0.0):
    geometries = [QgsGeometry.fromWkt(shape) for shape in shapes]
    for geometry in geometries:
        geometry.rotate(turn, QgsPointXY(300, 300))
        geometry.translate(dx, dy)
    return geometries


def named(shapes):
    return [(shape, f"K{index}") for index, shape in enumerate(shapes)]


def changes(blocks, tolerance=None):
    found = histories_of(blocks, tolerance=tolerance)
    return [sequence for sequence in found if len(set(sequence.split(">"))) > 1]


def ends(links):
    return list(zip(links.from_survey, links.from_row, links.to_survey, links.to_row))


@pytest.mark.parametrize("rule", PathRule)
def test_figure_5_gives_the_papers_three_sequences(rule):
    assert histories_of(figure_5(), rule) == {
        "C1>C1>C1>C7>C3": (1, 2),
        "C1>C1>C5>C7>C3": (1, 2),
        "C1>C3>C3>C3>C3": (1, 2),
    }


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        (grid(2, 1), grid(2, 1), LinkKind.CONTINUATION),
        ([box(0, 0, 200, 100)], grid(2, 1), LinkKind.SPLIT),
        (grid(2, 1), [box(0, 0, 200, 100)], LinkKind.MERGE),
        (grid(2, 1), [box(0, 0, 200, 50), box(0, 50, 200, 100)], LinkKind.REDRAW),
    ],
)
def test_links_have_a_kind_and_the_area_of_their_overlap(before, after, kind):
    links = follow_blocks(blocks_of(before, after), None, SILENT).links
    assert set(links.kinds) == {kind}
    assert links.hectares == pytest.approx(2 / len(links.kinds))


@pytest.mark.parametrize(
    "move", [(0.5, 0), (3, 4), (8, 0), (0, 10), (12, 1), (15, 0), (10.6, 10.6), (0, 0, 1.0)]
)
def test_a_map_against_itself_moved_shows_no_change(move):
    shapes = grid(6, 6)
    assert changes(blocks_of(named(shapes), named(moved(shapes, *move)))) == []


def test_a_thin_block_is_linked_by_its_outline_and_not_to_its_neighbour():
    shapes = [box(0, 0, 100, 300), box(100, 0, 106, 300), box(106, 0, 200, 300)]
    found = histories_of(blocks_of(named(shapes), named(moved(shapes, 8, 0))))
    assert found == {"K0>K0": (1, 2.76), "K1>K1": (1, 0), "K2>K2": (1, 2.58)}


def test_thin_blocks_side_by_side_keep_their_order_on_a_shifted_map():
    shapes = grid(4, 2) + [box(400 + x, 0, 405 + x, 200) for x in range(0, 20, 5)]
    assert changes(blocks_of(named(shapes), named(moved(shapes, 9, 0)))) == []


def test_a_turned_map_shows_no_change_even_at_its_far_corner():
    shapes = [*grid(6, 6), *(box(x, 0, x + 100, 100) for x in (600, 700, 800))]
    assert changes(blocks_of(named(shapes), named(moved(shapes, 0, 0, 2.0)))) == []


def test_one_block_that_really_moved_does_not_raise_the_tolerance():
    before = [*grid(5, 5), box(600, 0, 700, 100)]
    after = moved([*grid(5, 5), box(625, 0, 725, 100)], 1, 0)
    assert changes(blocks_of(named(before), named(after))) == ["->K25", "K25>-"]


def test_a_thin_block_with_no_like_outline_is_linked_to_its_largest_overlap():
    before = [
        (box(0, 0, 100, 100), "A"),
        (box(100, 0, 106, 100), "T"),
        (box(106, 0, 200, 100), "B"),
    ]
    after = [(box(0, 0, 102, 100), "A"), (box(102, 0, 200, 100), "B")]
    assert histories_of(blocks_of(before, after))["T>B"] == (1, 0.04)


def test_a_strip_of_growth_along_a_huge_field_is_found_with_its_area():
    def town(edge):
        return [(box(0, 0, edge, 1000), "C3"), (box(edge, 0, 9000, 1000), "C9")]

    assert histories_of(blocks_of(town(800), town(840)))["C9>C3"] == (1, 4)


@pytest.mark.parametrize(("width", "found"), [(9.9, []), (10, ["K1>K0"]), (10.1, ["K1>K0"])])
def test_an_overlap_counts_from_the_width_of_the_tolerance(width, found):
    def town(edge):
        return named([box(0, 0, edge, 2000), box(edge, 0, 300, 2000)])

    assert changes(blocks_of(town(100), town(100 + width)), 10) == found


def test_a_tolerance_of_zero_keeps_every_overlap_but_no_mere_contact():
    after = [box(0, 0, 101, 100), box(101, 0, 200, 100), box(200, 0, 300, 100)]
    assert changes(blocks_of(named(grid(3, 1)), named(after)), 0) == ["K1>K0"]


@pytest.mark.parametrize(("shift", "expected"), [(0, 10), (2, 10), (15, 18), (25, 30)])
def test_the_tolerance_follows_the_disagreement_between_surveys(shift, expected):
    evolution = follow_blocks(blocks_of(grid(6, 6), moved(grid(6, 6), shift, 0)), None, SILENT)
    assert amounts(evolution, Kind.TOLERANCE) == {2010: expected}


def grown(towns, margin, extent):
    """Give a map of towns that have grown all round, in a field."""
    towns = [town.buffer(margin, 1, *MITRED) if margin else town for town in towns]
    field = QgsGeometry.fromWkt(extent).difference(QgsGeometry.unaryUnion(towns))
    return [*((town, "C3") for town in towns), (field, "C9")]


MITRED = Qgis.EndCapStyle.Square, Qgis.JoinStyle.Miter, 5


@pytest.mark.parametrize("cell", [30, 5])
def test_growth_by_one_cell_of_a_common_grid_is_all_found(cell):
    corners = (3, 3, 7, 8), (12, 4, 15, 6), (5, 13, 10, 17), (16, 12, 19, 19)
    towns = [QgsGeometry.fromWkt(box(*(cell * np.array(each)))) for each in corners]
    maps = [grown(towns, margin, box(0, 0, 25 * cell, 25 * cell)) for margin in (0, cell)]
    gained = sum(new.area() - old.area() for (old, _), (new, _) in zip(*(m[:-1] for m in maps)))
    assert histories_of(blocks_of(*maps))["C9>C3"][1] == pytest.approx(gained / 1e4, abs=0.01)


def test_boundaries_that_coincide_elsewhere_show_that_a_moved_one_is_a_change():
    centres = [QgsGeometry.fromWkt(f"Point({200 + 300 * x} 200)") for x in range(4)]

    def towns(*radii):
        discs = [centre.buffer(radius, 8) for centre, radius in zip(centres, radii)]
        return grown(discs, 0, box(0, 0, 1300, 400))

    found = histories_of(blocks_of(towns(80, 80, 80, 80), towns(80, 80, 100, 100)))
    assert found["C9>C3"][1] == pytest.approx(2.26, abs=0.02)


def test_slivers_are_reported_with_their_place():
    after = [box(0, 0, 104, 100), box(104, 0, 200, 100)]
    evolution = follow_blocks(blocks_of(grid(2, 1), after), None, SILENT)
    (slivers,) = (each for each in evolution.findings if each.kind == Kind.SLIVERS)
    places = from_wkb(slivers.places)
    assert (slivers.date, slivers.amount) == (2010, pytest.approx(0.04))
    assert (places.isMultipart(), places.area(), places.boundingBox().width()) == (True, 400, 4)


@pytest.mark.parametrize("rule", PathRule)
def test_ground_with_no_block_skips_the_date(rule):
    a, b, c = grid(3, 1)
    blocks = blocks_of([(a, "C1"), (b, "C9")], [(a, "C1"), (c, "C2")], [(b, "C3"), (c, "C2")])
    assert histories_of(blocks, rule) == {"->C2>C2": (1, 1), "C1>C1>-": (1, 1), "C9>->C3": (1, 1)}
    evolution = follow_blocks(blocks, None, SILENT)
    assert ends(evolution.links) == [(0, 0, 1, 0), (0, 1, 2, 0), (1, 1, 2, 1)]
    assert amounts(evolution, Kind.UNCOVERED) == {2000: 1, 2010: 1, 2020: 1}
    assert amounts(evolution, Kind.SLIVERS) == {}


def test_a_thin_block_is_found_again_after_a_date_without_it():
    wide, thin = (box(0, 0, 100, 100), "A"), (box(100, 0, 105, 100), "T")
    found = histories_of(blocks_of([wide, thin], [wide], [wide, thin]))
    assert found == {"A>A>A": (1, 1), "T>->T": (1, 0.05)}


def test_the_streets_between_blocks_that_do_not_touch_are_no_history_and_no_sliver():
    apart = [QgsGeometry.fromWkt(cell).buffer(-4, 1) for cell in grid(3, 3)]
    blocks = blocks_of(apart[:8], apart, area=box(0, 0, 300, 300))
    assert histories_of(blocks) == {"->C1": (1, 0.8464), "C1>C1": (8, 6.7712)}
    assert amounts(follow_blocks(blocks, None, SILENT), Kind.SLIVERS) == {}


def test_a_date_with_no_block_at_all_is_bridged():
    assert histories_of(blocks_of(grid(2, 1), [], grid(2, 1))) == {"C1>->C1": (2, 2)}


def test_a_piece_that_is_a_whole_block_has_that_blocks_bytes():
    blocks = figure_5()
    pieces = follow_blocks(blocks, None, SILENT).pieces
    assert all(any(piece is outline for outline in blocks.outlines) for piece in pieces)


def test_rows_of_a_table_are_linked_to_themselves_alone():
    a, b, line = box(0, 0, 100, 100), box(50, 0, 150, 200), "LineString(0 0, 90 0)"
    blocks = blocks_of(
        [(a, "A"), (b, "B"), (line, "L")], [(a, "A")], [(b, "C"), (line, "L")], row_by_row=True
    )
    assert histories_of(blocks) == {"A>A>-": (1, 1), "B>->C": (1, 2), "L>->L": (1, 0)}
    links = follow_blocks(blocks, None, SILENT).links
    assert ends(links) == [(0, 0, 1, 0), (0, 1, 2, 0), (0, 2, 2, 1)]


@pytest.mark.parametrize("seed", range(12))
def test_random_towns_agree_with_an_overlay_of_everything(seed):
    town, frame = random_town(seed, gaps=seed % 2)
    blocks, tolerance = blocks_of(*town, area=frame), (10, 25, 45)[seed % 3]
    evolution = follow_blocks(blocks, tolerance, SILENT)
    found = dict(zip(map(tuple, evolution.paths.tolist()), evolution.hectares))
    expected = naive_ground(blocks, tolerance)
    assert {path: found.get(path) for path in expected} == pytest.approx(expected)
    on_a_path = {block for path in expected for block in enumerate(path)}
    assert all(set(enumerate(path)) - on_a_path for path in found.keys() - expected.keys())


@pytest.mark.parametrize("seed", range(12))
def test_every_block_has_a_path_and_no_ground_is_lost(seed):
    town, frame = random_town(seed, sites=60, gaps=seed % 2)
    blocks = blocks_of(*town, area=frame)
    evolution = follow_blocks(blocks, (None, 40, None)[seed % 3], SILENT)
    for survey, rows in zip(blocks.surveys, evolution.paths.T):
        assert set(rows) - {-1} == set(range(len(survey.blocks)))
    covered = QgsGeometry.unaryUnion([from_wkb(wkb) for wkb in blocks.outlines]).area() / 10_000
    slivers = [each for each in evolution.findings if each.kind == Kind.SLIVERS]
    assert evolution.hectares.sum() + sum(s.amount for s in slivers) == pytest.approx(covered, 1e-5)
    for each in slivers:
        assert from_wkb(each.places).area() / 10_000 == pytest.approx(each.amount, abs=1e-3)
    areas = [from_wkb(piece).area() / 10_000 if piece else 0 for piece in evolution.pieces]
    assert areas == pytest.approx(evolution.hectares)
    linked = set(ends(evolution.links))
    for path in evolution.paths.tolist():
        stops = [block for block in enumerate(path) if block[1] >= 0]
        assert all((*a, *b) in linked for a, b in zip(stops, stops[1:]))


@pytest.mark.parametrize("seed", range(14, 26))
def test_the_order_of_blocks_and_the_bearing_of_the_map_change_nothing(seed):
    town, frame = random_town(seed, sites=40, gaps=seed % 2)
    expected = histories_of(blocks_of(*town, area=frame))
    for shape in (frame, *(shape for rows in town for shape, _ in rows)):
        shape.rotate(37, QgsPointXY(0, 0))
    random = np.random.default_rng(seed)
    town = [[rows[index] for index in random.permutation(len(rows))] for rows in town]
    assert histories_of(blocks_of(*town, area=frame)) == expected


def test_progress_only_rises_and_a_cancel_stops_the_work():
    class Watcher(Listener):
        def __init__(self, stop):
            self.stop, self.fractions = stop, [0]

        def report(self, stage, fraction):
            self.fractions.append(round(fraction, 9))

        def is_cancelled(self):
            return self.fractions[-1] >= self.stop

    town, frame = random_town(1, sites=60, gaps=True)
    blocks, watcher = blocks_of(*town, area=frame), Watcher(2)
    follow_blocks(blocks, 40, Progress(watcher))
    assert watcher.fractions == sorted(watcher.fractions)
    for stop in (0.02, 0.3, 0.7, 0.9):
        with pytest.raises(Cancelled):
            follow_blocks(blocks, 40, Progress(Watcher(stop)))
