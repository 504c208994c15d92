"""The whole stage on real surveys, and on the sample town."""

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsGeometry,
)

from support.blocks import build, lausanne, line, malta, olemps_v3, roads, square_area, use
from support.ground import amounts, histories_of
from support.layers import layer_of
from urban_fabric.core.common.findings import Kind
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.evolution.episodes import DEFAULT_DELTA, find_episodes, phase_ground
from urban_fabric.core.evolution.follow import follow_blocks
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.evolution.sequences import list_histories
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.sample import sample_town, town_layers, write_town

LAMBERT = "EPSG:2154"


@pytest.fixture(scope="module")
def olemps(shared_data):
    blocks = build(*olemps_v3(shared_data), dates=(2002, 2008))
    return [from_wkb(blocks.outlines[number]) for number in blocks.surveys[0].blocks]


def survey(date, shapes, crs=LAMBERT):
    rows = [(shape.asWkt(), f"K{index}") for index, shape in enumerate(shapes)]
    layer = layer_of(str(date), "MultiPolygon", rows, ["class:string"], crs, origin=(0, 0))
    return use(layer, Role.LABELLED, date, class_field="class")


def changed_share(blocks):
    found = histories_of(blocks)
    changed = [paths for text, (paths, _) in found.items() if len(set(text.split(">"))) > 1]
    return sum(changed) / sum(paths for paths, _ in found.values())


@pytest.mark.parametrize(
    ("shift", "turn"),
    [(0.5, 0), (3 + 4j, 0), (8, 0), (-8j, 0), (15, 0), (9 - 12j, 0), (0, 0.2), (3, -0.25)],
)
def test_olemps_against_itself_moved_shows_next_to_no_change(olemps, shift, turn):
    after = [QgsGeometry(shape) for shape in olemps]
    centre = QgsGeometry.collectGeometry(olemps).boundingBox().center()
    for shape in after:
        shape.rotate(turn, centre)
        shape.translate(shift.real, shift.imag)
    assert changed_share(build(survey(2000, olemps), survey(2010, after))) < 0.01


@pytest.mark.parametrize("crs", ["EPSG:4326", "EPSG:3857", "EPSG:32631"])
def test_olemps_sent_through_another_crs_shows_no_change(olemps, crs):
    ends = map(QgsCoordinateReferenceSystem, (LAMBERT, crs))
    transform = QgsCoordinateTransform(*ends, QgsCoordinateTransformContext())
    after = [QgsGeometry(shape) for shape in olemps]
    for shape in after:
        shape.transform(transform)
    assert changed_share(build(survey(2000, olemps), survey(2010, after, crs))) == 0


def test_maltas_remapping_leaves_few_links_and_its_largest_change_stands_out(shared_data):
    blocks = build(*malta(shared_data))
    evolution = follow_blocks(blocks, None, SILENT)
    assert 20 <= amounts(evolution, Kind.TOLERANCE)[2018] <= 24
    assert np.count_nonzero(evolution.links.to_survey == 2) <= 400
    found = histories_of(blocks).items()
    hectares, largest = max((ha, text) for text, (_, ha) in found if len(set(text.split(">"))) > 1)
    assert (largest, 840 < hectares < 890) == ("323>323>243>243", True)


def test_lausannes_hectares_and_slivers_add_up_to_its_area(shared_data):
    blocks = build(*lausanne(shared_data))
    evolution = follow_blocks(blocks, None, SILENT)
    assert amounts(evolution, Kind.TOLERANCE) == pytest.approx({1928: 25, 1974: 21}, abs=2)
    total = evolution.hectares.sum() + sum(amounts(evolution, Kind.SLIVERS).values())
    assert total == pytest.approx(from_wkb(blocks.area).area() / 10_000, abs=0.01)
    for survey, rows in zip(blocks.surveys, evolution.paths.T):
        assert set(rows) - {-1} == set(range(len(survey.blocks)))


@pytest.mark.parametrize("resurveyed", [False, True])
def test_episodes_find_the_sample_towns_growth_front(resurveyed, tmp_path):
    town = sample_town(resurveyed=resurveyed)
    write_town(town, tmp_path / "town.gpkg")
    blocks = build(*town_layers(tmp_path / "town.gpkg"))
    evolution = follow_blocks(blocks, None, SILENT)
    episodes = find_episodes(blocks, evolution, "density", DEFAULT_DELTA, SILENT)
    rises = [phase for each in episodes if each.direction > 0 for phase in each.phases]
    areas = []
    for date, planted in town.front.items():
        front = QgsGeometry.unaryUnion([from_wkb(wkb) for wkb in planted])
        grounds = [from_wkb(phase_ground(blocks, phase)) for phase in rises if phase.end == date]
        found = QgsGeometry.unaryUnion(grounds)
        areas.append([found.intersection(front).area(), front.area(), found.area()])
    both, planted, found = np.sum(areas, axis=0)
    assert both > 0.8 * planted
    assert both > 0.6 * found


def test_a_street_that_surveys_draw_on_either_side_of_the_areas_edge_is_no_change():
    def streets(date, shift):
        ticks = [tick + shift for tick in range(0, 601, 100)]
        lines = [line(t, -50, t, 650) for t in ticks] + [line(-50, t, 650, t) for t in ticks]
        return roads(*lines, date=date)

    shifts = {2000: 0, 2010: 0, 2020: 4, 2030: 0, 2040: 0}
    blocks = build(square_area(600), *(streets(*each) for each in shifts.items()))
    classes = [["C9" if a > 5000 else "C10" for a in s.measures["area"]] for s in blocks.surveys]
    evolution = follow_blocks(blocks, None, SILENT)
    found = list_histories(evolution, classes, PathRule.SAME_GROUND, SILENT)
    assert dict(zip(map(">".join, found.sequences), found.paths)) == {
        "C9>C9>C9>C9>C9": 36,
        "->->C10>->-": 12,
    }
