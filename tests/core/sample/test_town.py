from collections import Counter

import pytest
from qgis.core import QgsGeometry

from support.studies import sample_study
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.results.land_take_totals import count_land_take
from urban_fabric.core.sample import DATES, sample_town, town_layers, write_town


@pytest.fixture(scope="module")
def town():
    return sample_town()


@pytest.fixture(scope="module")
def classed():
    """Each date's blocks, as (outline, class)."""
    blocks, codes = sample_study().blocks, sample_study().classes.codes
    return {
        survey.date: [(from_wkb(blocks.outlines[n]), code) for n, code in zip(survey.blocks, own)]
        for survey, own in zip(blocks.surveys, codes)
    }


def classes_at(blocks, wkbs):
    points = [from_wkb(wkb).centroid() for wkb in wkbs]
    return Counter(code for point in points for block, code in blocks if block.contains(point))


def mostly(blocks, wkbs):
    code, count = classes_at(blocks, wkbs).most_common(1)[0]
    return code if count >= 0.66 * len(wkbs) else None


def theme(town, name):
    return [layer for layer in town.layers if layer.theme == name]


def test_a_seed_gives_one_town(town):
    assert sample_town() == town
    assert sample_town(seed=2) != town


def test_the_town_has_a_few_hundred_blocks_and_grows(classed):
    counts = [len(classed[date]) for date in DATES]
    assert counts == sorted(counts)
    assert 150 <= counts[0] < counts[-1] <= 300


def test_each_quarter_gets_the_class_that_one_would_expect(town, classed):
    def history(name):
        return [mostly(classed[date], town.quarters[name]) for date in DATES]

    assert history("centre") == ["C1"] * 6
    assert history("estate") == ["C9", *["C2"] * 5]
    assert history("works") == ["C8", "C8", "C8", "C9", "C9", "C2"]
    assert history("retail park") == [*["C9"] * 4, "C8", "C8"]
    assert history("fields") == ["C9"] * 6
    inner = classes_at(classed[1956], town.quarters["inner suburb"])
    assert sum(inner[code] for code in ("C4", "C5", "C6", "C7")) > 0.66 * sum(inner.values())


def test_the_river_and_the_railway_are_networks(town, classed):
    river = from_wkb(theme(town, "river")[0].geometries[0])
    wet = {code for block, code in classed[1956] if river.contains(block.pointOnSurface())}
    tracks = [from_wkb(wkb) for wkb in theme(town, "railway")[0].geometries]
    between = {c for b, c in classed[1956] if all(b.distance(track) < 0.1 for track in tracks)}
    assert (wet, between) == ({"C11"}, {"C10"})


def test_houses_replace_fields_along_the_planted_front(town, classed):
    for before, date in zip(DATES, DATES[1:]):
        front = town.front[date]
        assert (mostly(classed[before], front), mostly(classed[date], front)) == ("C9", "C3")


def test_the_town_has_sheds_outlying_houses_and_ground_of_unknown_date():
    take, stock = count_land_take(sample_study()), sample_study().blocks.stock
    assert stock.sheds.sum() > 100
    assert min(take.undated[0], take.outlying[0, -1], take.infill[0, -1]) > 0.5


def test_a_bypass_opens_and_one_street_closes(town):
    roads = theme(town, "roads")
    assert [layer.kinds.count("bypass") for layer in roads] == [0, 0, 0, 1, 1, 1]
    gone = [len(set(a.geometries) - set(b.geometries)) for a, b in zip(roads, roads[1:])]
    assert gone == [0, 1, 0, 0, 0]


@pytest.mark.parametrize("seed", range(4))
def test_buildings_stand_clear_of_roads_water_and_one_another(seed):
    town = sample_town(seed, blocks=100 + 40 * seed)
    footprints = [from_wkb(wkb) for wkb in theme(town, "buildings")[-1].geometries]
    assert all(footprint.isGeosValid() for footprint in footprints)
    built = QgsGeometry.unaryUnion(footprints)
    assert built.area() == pytest.approx(sum(each.area() for each in footprints), rel=1e-3)
    for name in ("roads", "railway", "river"):
        ways = QgsGeometry.collectGeometry([*map(from_wkb, theme(town, name)[-1].geometries)])
        assert not built.intersects(ways)


def test_a_large_town_has_a_dozen_buildings_a_block_and_renews_some_at_each_date():
    town = sample_town(blocks=4000)
    assert sum(map(len, town.quarters.values())) == pytest.approx(4000, rel=0.15)
    buildings = [set(layer.geometries) for layer in theme(town, "buildings")]
    assert len(buildings[-1]) == pytest.approx(12 * 4000, rel=0.2)
    assert all(0.06 < len(b - a) / len(b) < 0.14 for a, b in zip(buildings, buildings[1:]))


def test_a_resurveyed_town_repeats_no_geometry_but_is_the_same_town(town):
    again = sample_town(resurveyed=True)
    geometries = [wkb for layer in again.layers for wkb in layer.geometries]
    assert len(set(geometries)) == len(geometries)
    pairs = zip(*(theme(each, "buildings")[-1].geometries for each in (town, again)))
    assert max(from_wkb(a).hausdorffDistance(from_wkb(b)) for a, b in pairs) < 2


def test_the_file_holds_every_layer_with_its_role_and_date(town, tmp_path):
    write_town(sample_town(resurveyed=True), tmp_path / "town.gpkg")
    write_town(town, tmp_path / "town.gpkg")
    layers = town_layers(tmp_path / "town.gpkg")
    assert [layer.featureCount() for layer, _ in layers] == [len(x.geometries) for x in town.layers]
    assert [c.date for _, c in layers if c.role is Role.BUILDINGS] == [*DATES, None]
    assert {choice.credit for _, choice in layers} == {"Synthetic data"}


def test_a_place_that_cannot_be_written_is_named(town, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StudyError, match=r"town\.gpkg"):
        write_town(town, tmp_path / "file" / "town.gpkg")
