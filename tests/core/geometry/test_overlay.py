import threading

import numpy as np
import pytest
from qgis.core import QgsGeometry

from support.ground import blocks_of, brick_town, holds_disc, naive_ground, random_town
from support.layers import box
from support.metropolis_blocks import islands, polygon
from urban_fabric.core.common.errors import Cancelled
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.geometry import overlay
from urban_fabric.core.geometry import slivers as discs
from urban_fabric.core.geometry.kdop import KDop
from urban_fabric.core.geometry.overlay import common_ground
from urban_fabric.core.geometry.polygon_array import PolygonArray
from urban_fabric.core.geometry.qgs_geometry import from_wkb, polygons_only, to_wkb
from urban_fabric.core.geometry.slivers import hold_discs


def patches(wkbs):
    return PolygonArray(np.array(wkbs, object), np.array([from_wkb(wkb).area() for wkb in wkbs]))


def stars(seed, count, vertices=12):
    random = np.random.default_rng(seed)
    turns = np.exp(2j * np.pi * np.arange(vertices) / vertices)
    centres = random.uniform(0, 300, (count, 2)) @ [1, 1j]
    return [polygon(centre + turns * random.uniform(2, 50, vertices)) for centre in centres]


def paths_of(blocks, tolerance):
    evolution = follow_blocks(blocks, tolerance, SILENT)
    return dict(zip(map(tuple, evolution.paths.tolist()), evolution.hectares))


@pytest.mark.parametrize("heavy", [80_000, 150])
@pytest.mark.parametrize("width", [4, 10, 25])
def test_a_disc_fits_where_shrinking_leaves_something(width, heavy, monkeypatch):
    monkeypatch.setattr(discs, "_SHRUNK_AT_ONCE", heavy)
    shapes = [from_wkb(wkb) for wkb in stars(width, 150)]
    shapes += [shape.difference(shape.buffer(-3, 2)) for shape in shapes[:30]]
    shapes += [one.symDifference(other) for one, other in zip(shapes[:30], shapes[30:])]
    expected = [holds_disc(shape, width) for shape in shapes]
    assert hold_discs(patches(list(map(to_wkb, shapes))), width, SILENT).tolist() == expected


@pytest.mark.parametrize(
    "corners",
    [
        [0, 1, 102 - 1j, 97 + 6j, 48 + 58j, 50 + 62j, 1j],
        [0, 1, 101 + 4j, 97 + 5j, 52 + 56j, 47 + 64j, 1j],
    ],
)
def test_a_disc_fits_in_near_triangles_that_geos_shrinks_to_nothing(corners):
    shape = patches([polygon(np.array(corners))])
    assert [hold_discs(shape, width, SILENT)[0] for width in (44.7, 48)] == [True, False]


def test_shadows_rule_out_no_pair_that_shares_a_disc():
    ones, others = patches(stars(1, 60)), patches(stars(2, 60))
    ours, theirs = (KDop.of(each.rings(), SILENT) for each in (ones, others))
    a, b = np.indices((60, 60)).reshape(2, -1)
    wide = hold_discs(common_ground(ones[a], others[b], SILENT), 10, SILENT)
    kept = set(zip(*ours.sharing(theirs, 9.99, SILENT)))
    assert set(zip(a[wide], b[wide])) <= kept
    assert len(kept) < 3 * wide.sum()


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("grid", [1e-9, 1, 8])
def test_common_ground_is_what_geos_finds_whether_outlines_cross_or_touch(seed, grid):
    shapes = [from_wkb(wkb).snappedToGrid(grid, grid) for wkb in stars(seed, 50, 5 + 9 * seed)]
    shapes = [shape for shape in shapes if shape.isGeosValid()]
    shapes += [shape.difference(shape.buffer(-3, 2)) for shape in shapes[:5]]
    shapes += [polygons_only(one.symDifference(other)) for one, other in zip(shapes, shapes[1:6])]
    a, b = np.triu_indices(len(shapes))
    ground = patches(list(map(to_wkb, shapes)))
    shared = common_ground(ground[a], ground[b], SILENT)
    expected = [shapes[one].intersection(shapes[other]).area() for one, other in zip(a, b)]
    assert shared.areas == pytest.approx(expected, abs=1e-4)
    assert all(from_wkb(wkb).isGeosValid() for wkb in shared.wkb if wkb)
    assert patches(shared.wkb).areas.clip(0) == pytest.approx(shared.areas)


def test_the_lines_that_an_overlay_leaves_are_dropped():
    hook = QgsGeometry.fromWkt("Polygon((0 0, 20 0, 20 10, 10 10, 10 20, 0 20, 0 0))")
    other = QgsGeometry.fromWkt(box(10, 5, 30, 30))
    shared = common_ground(patches([to_wkb(hook)]), patches([to_wkb(other)]), SILENT)
    assert from_wkb(shared.wkb[0]).type() == hook.type()
    assert shared.areas.tolist() == [50]


def test_a_polygon_on_which_geos_fails_does_not_lose_its_ground():
    bow = QgsGeometry.fromWkt("Polygon((0 0, 30 30, 30 0, 0 10, 0 0))")
    frame = QgsGeometry.fromWkt(box(0, -5, 20, 40))
    shared = common_ground(patches([to_wkb(bow)]), patches([to_wkb(frame)]), SILENT)
    assert shared.areas == pytest.approx([bow.makeValid().intersection(frame).area()], 1e-4)


@pytest.mark.parametrize("seed", range(8))
def test_the_hairlines_that_rounding_leaves_add_no_ground(seed):
    town, frame = brick_town(seed, gaps=1, turn=0)
    expected = paths_of(blocks_of(*town, area=frame), 10)
    town, frame = brick_town(seed, gaps=1, turn=7 + 3.7 * seed)
    assert paths_of(blocks_of(*town, area=frame), 10) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("seed", range(4))
def test_cropping_changes_no_result(seed, monkeypatch):
    town, frame = random_town(seed, sites=50, gaps=True)
    blocks = blocks_of(*town, area=frame)
    expected = paths_of(blocks, 10)
    monkeypatch.setattr(overlay, "HEAVY", 100)
    assert paths_of(blocks, 10) == pytest.approx(expected)


@pytest.mark.parametrize("anew", [False, True])
def test_one_vast_polygon_that_touches_every_other_is_followed_exactly(anew):
    blocks = islands(7, 40, anew)
    assert paths_of(blocks, 10) == pytest.approx(naive_ground(blocks, 10))


def test_many_blocks_that_merge_into_one_and_part_again_keep_their_own_ground():
    town, frame = random_town(3, dates=2, sites=60)
    blocks = blocks_of(town[0], [frame], town[1], area=frame)
    assert paths_of(blocks, 2) == pytest.approx(naive_ground(blocks, 2))


def test_a_cancel_does_not_wait_for_work_that_cannot_be_interrupted():
    class Cancelling(Listener):
        def is_cancelled(self):
            return True

    release = threading.Event()
    with pytest.raises(Cancelled):
        Progress(Cancelling()).wait_for(release.wait)
    release.set()
