"""How much changed, by period and zone, against sums made by hand or piece by piece."""

from dataclasses import replace

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsGeometry,
    QgsPointXY,
    QgsVectorLayer,
)

from support.layers import box, layer_of
from support.studies import olemps_study, sample_study, strips, study_of
from support.zones import zones_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.results.amounts import count_amounts, count_transitions


@pytest.fixture(scope="module")
def row():
    return study_of(strips("C9>C3>C3", "C9>C3>C1", "C9>C9>C9", "C9>->C3"))


def named(*rows, kind="string"):
    return layer_of("zones", "MultiPolygon", rows, [f"name:{kind}"])


def test_ground_that_changes_twice_counts_once_over_the_whole_span(row):
    amounts = count_amounts(row)
    assert amounts.periods == ((2000, 2010), (2010, 2020), (2000, 2020))
    assert amounts.changed[0] == pytest.approx([2, 2, 3])
    assert amounts.added is None


def test_two_dates_make_one_period():
    assert count_amounts(study_of(strips("C9>C3", "C9>C9"))).changed.shape == (1, 1)


def test_a_block_astride_two_zones_is_shared_between_them(row):
    layer = named((box(0, 0, 130, 100), "West"), (box(130, 0, 300, 100), "East"))
    amounts = count_amounts(row, zones_of(layer, row))
    assert amounts.zones == ("Whole study", "East", "West", "Outside the zones")
    assert amounts.hectares == pytest.approx([4, 1.7, 1.3, 1])
    assert amounts.changed[:, 0] == pytest.approx([2, 0.7, 1.3, 0])


def test_features_of_one_name_are_one_zone_and_overlaps_count_once_in_it(row):
    layer = named(
        (box(0, 0, 150, 100), "UA"),
        (box(100, 0, 200, 100), " UA "),
        (box(150, 0, 300, 100), "N"),
        (box(300, 0, 500, 100), None),
        (box(400, 0, 500, 100), "Next door"),
        (None, "No shape"),
    )
    amounts = count_amounts(row, zones_of(layer, row))
    assert amounts.zones == ("Whole study", "N", "UA", "Zones with no name")
    assert amounts.hectares == pytest.approx([4, 1.5, 2, 1])


def test_numbers_name_zones_in_their_own_order(row):
    layer = named((box(0, 0, 100, 100), 10.0), (box(100, 0, 400, 100), 9.0), kind="double")
    assert zones_of(layer, row).names == ("9", "10")
    assert zones_of(layer, row, "").names == ("Zone 1", "Zone 2")


def test_a_crossed_outline_is_repaired(row):
    layer = named(("Polygon((0 0, 100 100, 100 0, 0 100, 0 0))", "Bow"))
    assert count_amounts(row, zones_of(layer, row)).hectares[1] == pytest.approx(0.5)


def test_zones_may_be_in_another_crs(row):
    shape = next(named((box(-50, -50, 150, 150), "")).getFeatures()).geometry()
    systems = map(QgsCoordinateReferenceSystem, ("EPSG:32631", "EPSG:4326"))
    shape.transform(QgsCoordinateTransform(*systems, QgsCoordinateTransformContext()))
    layer = layer_of("z", "Polygon", [(shape.asWkt(), "A")], ["name:string"], "EPSG:4326", (0, 0))
    assert count_amounts(row, zones_of(layer, row)).hectares[1] == pytest.approx(1.5)


@pytest.mark.parametrize("west", [400, 90_000])
def test_zones_that_miss_the_study_are_refused_by_name(row, west):
    with pytest.raises(StudyError, match="No zone of “zones”"):
        zones_of(named((box(west, 0, west + 100, 100), "A")), row)


def test_ground_that_is_left_out_has_the_last_column(row):
    study = recluster(row, replace(row.settings.tree, only_changed=True), (), SILENT)
    assert count_amounts(study).by_cluster[0, -1] == pytest.approx(1)


def test_transitions_off_the_diagonal_add_up_to_what_changed(row):
    amounts = count_amounts(row)
    for period, changed in zip(amounts.periods[:-1], amounts.changed[0]):
        found = count_transitions(row, period)
        between_classes = found.hectares[:-1, :-1]
        assert between_classes.sum() - between_classes.trace() == pytest.approx(changed)
        assert found.paths.sum() == 4


@pytest.mark.parametrize("seed", range(3))
def test_any_zones_agree_with_cutting_every_piece(seed):
    study, random = sample_study(), np.random.default_rng(seed)
    frame = from_wkb(study.blocks.area).boundingBox()
    corners = (frame.xMinimum(), frame.yMinimum()), (frame.xMaximum(), frame.yMaximum())
    shapes = []
    for centre in random.uniform(*corners, (4, 2)):
        disc = QgsGeometry.fromPointXY(QgsPointXY(*centre)).buffer(frame.width() / 3, 3)
        shapes.append(disc.difference(disc.buffer(-frame.width() / 4, 1)))
    rows = [(shape.asWkt(), name) for shape, name in zip(shapes, "ABCD")]
    layer = layer_of("rings", "Polygon", rows, ["name:string"], origin=(0, 0))
    layer.setCrs(QgsCoordinateReferenceSystem.fromWkt(study.blocks.crs))
    zones, study = zones_of(layer, study), study.pruned(cut_into(study.tree, 3 + seed))
    amounts, changes = count_amounts(study, zones), study.blocks.building_changes
    shapes.append(from_wkb(study.blocks.area).difference(QgsGeometry.unaryUnion(shapes)))
    for zone, shape in enumerate(shapes, 1):
        expected = np.zeros(amounts.changed_by_cluster.shape[1:])
        for piece, history in zip(study.evolution.pieces, study.histories.of_path):
            sequence = study.histories.sequences[history]
            steps = [one != other for one, other in zip(sequence, sequence[1:])]
            steps = [step and one != "-" for step, one in zip(steps, sequence)]
            hectares = max(from_wkb(piece).intersection(shape).area(), 0) / 10_000
            expected[[*steps, any(steps)], study.cluster_of_history[history]] += hectares
        assert amounts.changed_by_cluster[zone] == pytest.approx(expected, abs=1e-4)
        inside = np.array([shape.contains(QgsPointXY(*at)) for at in zip(changes.x, changes.y)])
        for at, date in enumerate(study.dates[1:]):
            sizes = changes.footprint[inside & (changes.dates == date) & ~changes.sheds]
            assert amounts.added.count[zone, at] == (sizes > 0).sum()
            assert amounts.removed.footprint[zone, at] == pytest.approx(-sizes[sizes < 0].sum())


def test_the_buildings_of_a_commune_add_up_over_its_zones(shared_data):
    study = olemps_study(shared_data)
    commune = QgsVectorLayer(str(shared_data / "olemps/v3/COMMUNE.shp"), "COMMUNE")
    amounts = count_amounts(study, zones_of(commune, study, "NOM"))
    assert amounts.zones[1] == "Olemps"
    assert amounts.added.count[1:].sum(axis=0).tolist() == amounts.added.count[0].tolist()
