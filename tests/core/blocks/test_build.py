from dataclasses import astuple

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
)

from support.blocks import build, line, polygons, roads, sizes, square_area, use
from support.layers import X0, Y0, box, layer_of
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import Listener, Progress
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.sample import sample_town
from urban_fabric.core.sample.town import THEMES

TOWN = sample_town(blocks=100)
CROSS = line(0, 100, 200, 100), line(100, 0, 100, 200)


def town_uses(seed=None, crs=lambda index: TOWN.crs):
    """Give the sample's layers, shuffled if there is a seed, each in the CRS for its place."""
    random, uses = np.random.default_rng(seed), []
    for index, layer in enumerate(TOWN.layers):
        role, kind = THEMES[layer.theme]
        ends = map(QgsCoordinateReferenceSystem, (TOWN.crs, crs(index)))
        transform = QgsCoordinateTransform(*ends, QgsCoordinateTransformContext())
        geometries = [from_wkb(wkb) for wkb in layer.geometries]
        for geometry in geometries:
            geometry.transform(transform)
        wkts = [geometry.asWkt() for geometry in geometries]
        wkts = wkts if seed is None else random.permutation(wkts).tolist()
        made = layer_of(layer.name, kind, wkts, crs=crs(index), origin=(0, 0))
        uses.append(use(made, role, layer.date))
    return uses if seed is None else [uses[row] for row in random.permutation(len(uses))]


@pytest.fixture(scope="module")
def town():
    return build(*town_uses())


def test_the_order_of_features_and_layers_changes_nothing(town):
    shuffled = build(*town_uses(seed=1))
    assert (shuffled.area, shuffled.outlines) == (town.area, town.outlines)
    assert shuffled.findings == town.findings
    np.testing.assert_equal(astuple(shuffled.building_changes), astuple(town.building_changes))
    np.testing.assert_equal(*([astuple(s) for s in each.surveys] for each in (shuffled, town)))


OTHERS = [
    "EPSG:4326",
    "EPSG:3857",
    "PROJ:+proj=tmerc +lat_0=45 +lon_0=-9.3 +datum=WGS84 +units=us-ft",
    "PROJ:+proj=tmerc +lat_0=45 +lon_0=-10 +datum=WGS84 +units=m",
]


@pytest.mark.parametrize("crs", [*(lambda _, c=c: c for c in OTHERS), lambda i: OTHERS[i % 3]])
def test_the_crs_changes_neither_blocks_nor_their_numbers(town, crs):
    moved = build(*town_uses(crs=crs))
    for ours, theirs in zip(town.surveys, moved.surveys):
        assert ours.blocks.tolist() == theirs.blocks.tolist()
        for name, values in ours.measures.items():
            close = {"atol": 2} if name == "width" else {"rtol": 0.002, "atol": 0.005}
            np.testing.assert_allclose(theirs.measures[name], values, **close, err_msg=name)
    assert len(moved.building_changes.dates) == len(town.building_changes.dates)


def test_unchanged_inputs_give_the_earlier_blocks_back():
    earlier = build(square_area(), roads(*CROSS), dates=(1, 2))
    assert build(square_area(), roads(*CROSS), dates=(1, 2), earlier=earlier) is earlier
    assert build(square_area(), roads(CROSS[0]), dates=(1, 2), earlier=earlier) is not earlier
    assert build(square_area(), roads(*CROSS), dates=(1, 2), gap=1, earlier=earlier) is not earlier


def test_a_changed_attribute_is_noticed():
    def uses(code):
        said = {"fields": ["class:string"], "class_field": "class"}
        return [polygons(Role.LABELLED, (box(0, 0, 50, 50), code), date=d, **said) for d in (1, 2)]

    assert build(*uses("C2"), earlier=build(*uses("C1"))).surveys[0].labels == ("C2",)


def test_layers_of_a_date_that_is_not_studied_are_not_read():
    blocks = build(square_area(), roads(*CROSS), roads(date=3), dates=(1, 2))
    assert (blocks.dates, sizes(blocks)) == ((1, 2), [10000] * 4)


class Watcher(Listener):
    def __init__(self, patience=np.inf):
        self.heard, self.patience = [], patience

    def report(self, stage, fraction):
        self.heard.append((stage, fraction))

    def is_cancelled(self):
        return len(self.heard) > self.patience


def test_progress_names_its_stages_and_never_goes_back():
    watcher = Watcher()
    build(*town_uses(), progress=Progress(watcher))
    stages, fractions = zip(*watcher.heard)
    assert len(set(stages)) == 5
    assert np.diff(fractions).min() > -1e-9


@pytest.mark.parametrize("patience", [1, 20, 50])
def test_a_cancel_stops_the_work(patience):
    with pytest.raises(Cancelled):
        build(*town_uses(), progress=Progress(Watcher(patience)))


def far_roads(date, away=9000):
    layer = layer_of("far roads", "LineString", CROSS, origin=(X0 + away, Y0))
    return use(layer, Role.NETWORK, date)


def house(date, x=10):
    return polygons(Role.BUILDINGS, box(x, 10, x + 10, 20), date=date)


def labelled(date, **said):
    return polygons(Role.LABELLED, (box(0, 0, 9, 9), None), fields=["c:string"], date=date, **said)


@pytest.mark.parametrize(
    ("uses", "cause"),
    [
        (lambda: [roads(*CROSS, date=1956)], "only one date, 1956, for “roads”"),
        (lambda: [roads(*CROSS)], "No date is given for “roads”"),
        (lambda: [use(square_area()[0], Role.WATER, d) for d in (1, 2)], "no layer to make blocks"),
        (lambda: [roads(*CROSS, date=1), far_roads(2)], "“far roads”, “roads” have no ground"),
        (lambda: [square_area(), roads(*CROSS), far_roads(1, 2e5), far_roads(2)], "“area”, “far"),
        (lambda: [roads(*CROSS, date=1), roads(date=2)], "“roads” is empty"),
        (lambda: [roads(*CROSS, date=1), house(1), house(2)], "the roads or the blocks of 2"),
        (lambda: [roads(*CROSS, date=1), far_roads(2), house(1)], "the buildings of 2"),
        (lambda: [square_area(), roads(*CROSS, date=1), far_roads(2)], "“far roads” lies in"),
        (lambda: [roads(*CROSS), house(1, 90), house(2, 900)], "“buildings 2” lies in"),
        (lambda: [roads(CROSS[0], date=1), roads(*CROSS, date=2)], "enclose no ground in 1"),
        (lambda: [roads(*CROSS, date=1), labelled(2, class_field="c")], "cannot mix"),
        (lambda: [labelled(1), labelled(2)], "No class field"),
        (lambda: [labelled(d, class_field="kind") for d in (1, 2)], "has no field “kind”"),
        (lambda: [labelled(d, class_field="c") for d in (1, 2)], "empty throughout"),
        (lambda: [roads(*CROSS, date=d, leave_out="true") for d in (1, 2)], "is left for 1"),
        (lambda: [roads(*CROSS, date=d, leave_out="1 +") for d in (1, 2)], "fails on the layer"),
        (lambda: [roads(*CROSS, date=d, leave_out="kind = 1") for d in (1, 2)], "no field “kind”"),
        (lambda: [use(roads(*CROSS)[0], Role.BLOCKS, d) for d in (1, 2)], "has no polygon"),
    ],
)
def test_wrong_input_is_refused_with_its_cause_and_a_remedy(uses, cause):
    with pytest.raises(StudyError) as refusal:
        build(*uses())
    assert cause in refusal.value.cause
    assert refusal.value.remedy


def test_too_many_dates_are_refused():
    with pytest.raises(StudyError, match="at most 200"):
        build(roads(*CROSS), dates=tuple(range(1, 202)))
