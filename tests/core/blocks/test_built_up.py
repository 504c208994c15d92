"""The built-up edge and land take: worked examples, seeded properties, and Olemps."""

import numpy as np
import pytest
from qgis.core import QgsFeature, QgsFeatureRequest, QgsGeometry

from support.blocks import line, olemps_v3, outlines, polygons, roads, square_area, use
from support.cases import case_study
from support.layers import box
from support.studies import OLEMPS_DATES, malta_study, olemps_study, strips, study_of
from support.zones import bands_over, zones_of
from urban_fabric.core.geometry.robust_overlay import solid
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.results.amounts import count_amounts
from urban_fabric.core.results.land_take_totals import count_land_take
from urban_fabric.core.study.settings import TreeSettings


def house(x, y, side=12):
    return box(x, y, x + side, y + side)


def town(*states, side=600, streets=None):
    """Study a square whose buildings are given for each date."""
    houses = [polygons(Role.BUILDINGS, *s, date=date) for date, s in enumerate(states, 2000)]
    ways = [roads(*streets)] if streets else []
    return study_of([square_area(side), *ways, *houses])


def built_ground(study, survey):
    flags = study.blocks.surveys[survey].measures["built_up"] > 0
    blocks = outlines(study.blocks, survey)
    return QgsGeometry.unaryUnion([block for block, is_built in zip(blocks, flags) if is_built])


@pytest.mark.parametrize("side", [300, 1000, 5000])
def test_one_house_in_a_field_takes_a_plot_whatever_the_fields_size(side):
    take = count_land_take(town([house(50, 50)], [house(50, 50), house(200, 200)], side=side))
    assert take.outlying[0, 0] == take.taken[0, 0] == pytest.approx(42**2 / 1e4, rel=0.02)


def test_a_house_takes_no_ground_across_its_street():
    study = town(
        [house(50, 50)], [house(50, 50), house(300, 305)], streets=[line(0, 300, 600, 300)]
    )
    far_side = QgsGeometry.fromWkt(box(200, 0, 600, 300))
    assert built_ground(study, 1).intersection(far_side).area() < 0.1


def test_a_shed_that_stands_alone_takes_nothing_and_is_counted_apart():
    study = town([house(50, 50)], [house(50, 50), house(300, 300, 6)])
    added = count_amounts(study).added
    assert count_land_take(study).taken[0, 0] == 0
    assert (added.count[0, 0], added.sheds[0, 0]) == (0, 1)


def test_infill_extension_densification_and_release_are_told_apart():
    ring = [
        house(100 + 30 * i, 100 + 30 * j) for i in range(6) for j in range(6) if {i, j} - {2, 3}
    ]
    old = [*ring, house(500, 500)]

    def take(*new, gone=0):
        return count_land_take(town(old, [*old[: len(old) - gone], *new]))

    hole = [
        h
        for h in ring
        if h
        not in (house(130, 160), house(130, 190), house(160, 130), house(190, 130), house(130, 130))
    ]
    filled = count_land_take(town(hole, [*hole, house(160, 160)]))
    assert filled.infill[0, 0] == filled.taken[0, 0] > 0.1
    edge = take(house(285, 150))
    assert edge.extension[0, 0] == pytest.approx(edge.taken[0, 0]) != 0
    denser = take(house(115, 115, 9))
    assert (denser.taken[0, 0], denser.by_densification.buildings[0, 0]) == (0, 1)
    assert take(gone=1).released[0, 0] == pytest.approx(42**2 / 1e4, rel=0.02)


def test_ground_held_only_by_undated_buildings_is_not_unchanged():
    rows = [(house(50, 50), 1950), (house(300, 300), None), (house(500, 100), 2005)]
    houses = polygons(Role.BUILDINGS, *rows, fields=["year:int"], start_field="year")
    study = study_of([square_area(600), houses], (2000, 2010))
    assert sorted(study.clustering.texts) == ["->C3", "C3>C3", "C9>C3", "C9>C9"]
    take = count_land_take(study)
    assert take.undated[0] == pytest.approx(take.taken[0, 0], rel=0.02)


def random_town(seed, removing):
    random = np.random.default_rng(seed)
    centres = random.uniform(80, 520, (4, 2))
    corners = (centres[random.integers(0, 4, 90)] + random.normal(0, 55, (90, 2))).clip(5, 570)
    corners = np.unique((corners / 22).round() * 22, axis=0)
    plots = [house(x + 1, y + 1, random.choice([5, 9, 12, 18])) for x, y in corners]
    first, last = (
        random.integers(0, 4, len(plots)),
        random.integers(1, 9 if removing else 2, len(plots)),
    )
    first[0], last = 0, first + last if removing else first + 9
    states = [[p for p, a, b in zip(plots, first, last) if a <= date < b] for date in range(4)]
    streets = [line(0, 22 * y, 600, 22 * y) for y in random.integers(1, 27, 3)]
    return town(*states, streets=[*streets, line(286, 0, 286, 600)] if seed % 3 else None)


@pytest.mark.parametrize("seed", range(6))
def test_the_ground_adds_up(seed):
    study = random_town(seed, removing=True)
    take = count_land_take(study, zones_of(bands_over(study, "a", "b", "c"), study))
    built = []
    for index in range(len(study.dates)):
        blocks = outlines(study.blocks, index)
        assert sum(block.area() for block in blocks) == pytest.approx(600**2, abs=1)
        assert QgsGeometry.unaryUnion(blocks).area() == pytest.approx(600**2, abs=1)
        built.append(built_ground(study, index).area() / 1e4)
    assert (take.taken - take.released)[0, :-1] == pytest.approx(np.diff(built), abs=1e-3)
    assert take.built_up[0, :-1] == pytest.approx(built[1:], abs=1e-3)
    gained = built_ground(study, 1).difference(built_ground(study, 0)).area() / 1e4
    assert (take.infill + take.extension + take.outlying)[0, 0] == pytest.approx(gained, abs=1e-3)
    for figures in take.taken, take.infill, take.released, take.on_new_ground.buildings:
        assert figures[1:].sum(axis=0) == pytest.approx(figures[0], abs=1e-3)


@pytest.mark.parametrize("seed", range(6, 12))
def test_adding_buildings_never_makes_open_land(seed):
    study = random_town(seed, removing=False)
    assert count_land_take(study).released.max() == 0
    for survey in range(1, 4):
        assert built_ground(study, survey - 1).difference(built_ground(study, survey)).area() < 1


def test_a_building_across_a_strip_counts_in_each_block_by_its_part():
    study = case_study("density-over-one", built_up_edge=False)
    densities = study.blocks.surveys[0].measures["density"]
    assert sorted(densities[densities > 0]) == pytest.approx([0.28, 0.28, 0.6], abs=0.01)
    assert case_study("density-over-one").blocks.surveys[0].measures["density"].max() <= 1


def test_a_layer_with_no_dates_does_not_make_dated_buildings_old():
    rows = [(house(50, 50), 1950), (house(300, 300), 2005)]
    dated = polygons(Role.BUILDINGS, *rows, fields=["a:integer"], start_field="a")
    bare = polygons(Role.BUILDINGS, house(51, 50), house(301, 300), house(500, 100))
    study = study_of([square_area(600), dated, bare], (2000, 2010))
    assert count_land_take(study).taken[0, 0] == pytest.approx(42**2 / 1e4, rel=0.05)
    assert study.blocks.stock.undated.sum() == 1


@pytest.mark.parametrize(("years", "plots"), [((1950, 1980, 2005), 1), ((1900, 1900, 1900), 2)])
def test_a_building_that_a_survey_overlooked_stood_if_its_own_year_says_so(years, plots):
    houses = house(50, 50), house(300, 300), house(500, 100)
    early = polygons(Role.BUILDINGS, houses[0], date=2000)
    late = polygons(Role.BUILDINGS, *zip(houses, years), fields=["year_built:integer"], date=2010)
    take = count_land_take(study_of([square_area(600), early, late]))
    assert take.taken[0, 0] == pytest.approx(plots * 42**2 / 1e4, rel=0.05)


def test_a_street_redrawn_as_two_carriageways_is_no_change():
    study = case_study("median-strip-counts-as-change")
    assert not study.has_changed
    assert count_land_take(study).taken.max() == 0


def test_classes_of_ones_own_take_land_once_the_built_ones_are_ticked():
    layers = strips("town>town", "field>town", "field>field", "field>field", "wood>works")
    assert study_of(layers).land_take is None
    take = count_land_take(study_of(layers, tree=TreeSettings(artificial=("town", "works"))))
    assert (take.extension[0, 0], take.outlying[0, 0]) == pytest.approx((1, 1))


def test_shares_of_malta_are_of_its_land(shared_data):
    amounts = count_amounts(malta_study(shared_data))
    assert amounts.changed[0, -1] / amounts.land[0] == pytest.approx(0.12, abs=0.01)


def test_olemps_is_near_the_national_figures(shared_data):
    study = olemps_study(shared_data)
    take, stock = count_land_take(study), study.blocks.stock
    assert take.built_up[0, -1] == pytest.approx(256, rel=0.2)
    assert 8 <= take.taken[0, -2] <= 22
    assert take.released.max() == 0
    for survey, housing, codes in zip(range(7), stock.housing, study.classes.codes):
        in_fields = np.ravel(housing[np.array(codes) == "C9"].sum(axis=0)) > stock.areas / 2
        assert not (in_fields & stock.standing(survey) & (stock.areas >= 50)).any()


@pytest.mark.parametrize("dates", [(1956, 2022), (1956, 1971, 1995, 2022)])
def test_the_land_taken_at_olemps_does_not_depend_on_the_dates_between(shared_data, dates):
    assert (dates[0], dates[-1]) == (OLEMPS_DATES[0], OLEMPS_DATES[-1])
    usual = count_land_take(olemps_study(shared_data)).taken[0, -1]
    other = count_land_take(study_of(olemps_v3(shared_data), dates)).taken[0, -1]
    assert other == pytest.approx(usual, rel=0.05)


def redrawn(layer, seed):
    """Move each footprint by up to 3 m, cut some in two, join those that touch, and add sheds."""
    random, copy = np.random.default_rng(seed), layer.materialize(QgsFeatureRequest().setLimit(0))
    shapes = [feature.geometry() for feature in layer.getFeatures()]
    half = len(shapes) // 2
    features = []
    for shape in (*QgsGeometry.unaryUnion(shapes[:half]).asGeometryCollection(), *shapes[half:]):
        shift = 3 * random.random() ** 0.5 * np.exp(2j * np.pi * random.random())
        shape.translate(shift.real, shift.imag)
        frame, parts = shape.boundingBox(), [shape]
        if random.random() < 0.2:
            frame.setXMaximum(frame.center().x())
            west = QgsGeometry.fromRect(frame)
            parts = [shape.intersection(west), shape.difference(west)]
        if random.random() < 0.2:
            x, y = frame.xMinimum() - random.uniform(5, 25), frame.yMinimum()
            parts.append(QgsGeometry.fromWkt(box(x, y, x + 3, y + 4)))
        for part in map(solid, parts):
            features.append(QgsFeature(copy.fields()))
            features[-1].setGeometry(part)
    assert copy.dataProvider().addFeatures(features)[0]
    return copy


def test_olemps_surveyed_anew_takes_no_land(shared_data):
    *ground, (layer, _) = olemps_v3(shared_data)
    surveys = use(layer, Role.BUILDINGS, 2020), use(redrawn(layer, 1), Role.BUILDINGS, 2022)
    take = count_land_take(study_of([*ground, *surveys]))
    assert take.taken[0, 0] + take.released[0, 0] < 0.01 * take.built_up[0, 0]
