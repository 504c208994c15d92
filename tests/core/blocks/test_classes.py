"""The default classes: by a block's buildings, against real uses, and never changed for nothing."""

from collections import Counter

import numpy as np
import pytest
from qgis.core import QgsVectorLayer

from support.accuracy import accuracy, confusion, stripped
from support.blocks import lausanne, line, olemps_v2, polygons, roads, square_area, use
from support.cases import case_study, case_uses
from support.layers import box
from support.studies import olemps_study, study_of
from urban_fabric.core.classes.building_kinds import BuildingKind
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.study.doubts import list_doubts
from urban_fabric.core.study.reasons import explain_block
from urban_fabric.core.study.steadying import BUILT


def plots(*uses, side=14):
    """Fill a 100 m block with buildings of these uses, on a grid that leaves no open ground."""
    corners = [(4 + 25 * (at % 4), 4 + 25 * (at // 4)) for at in range(len(uses))]
    return [(box(x, y, x + side, y + side), use) for (x, y), use in zip(corners, uses) if use]


def block_of(*states, earlier=None, **settings):
    layers = [
        polygons(Role.BUILDINGS, *rows, fields=["use:string"], date=date)
        for date, rows in enumerate(states, 1988)
    ]
    return study_of([square_area(100), roads(line(0, 0, 100, 0)), *layers], (), earlier, **settings)


@pytest.mark.parametrize(
    ("houses", "flats", "works", "side", "code"),
    [
        (16, 0, 0, 12, "C3"),
        (13, 3, 0, 12, "C3"),
        (8, 8, 0, 12, "C5"),
        (8, 8, 0, 16, "C4"),
        (3, 13, 0, 12, "C2"),
        (8, 0, 8, 12, "C7"),
        (8, 0, 8, 16, "C6"),
        (3, 0, 13, 12, "C8"),
    ],
)
def test_a_block_is_classed_by_the_shares_of_its_buildings(houses, flats, works, side, code):
    rows = plots(*["house"] * houses, *["apartments"] * flats, *["industrial"] * works, side=side)
    assert block_of(rows, rows).classes.codes == ((code,), (code,))


@pytest.mark.parametrize(("added", "code"), [(4, "C3"), (6, "C5")])
def test_a_class_changes_only_past_its_threshold_by_a_margin(added, code):
    before = ["house"] * 10
    study = block_of(plots(*before, side=13), plots(*before, *["apartments"] * added, side=13))
    assert study.classes.codes[1] == (code,)


def test_a_sentence_says_why_a_block_has_its_class_and_what_changed_it():
    before = [None, "house"] * 8
    after = ["industrial", "house"] * 8
    study = block_of(plots(*before), plots(*after))
    assert explain_block(study, 0, 0) == "8 houses."
    assert explain_block(study, 1, 0) == (
        "8 houses and 8 business buildings; 8 business buildings added by 1989."
    )


def test_a_buildings_kind_is_corrected_at_every_date_and_outlasts_a_save_and_a_run(tmp_path):
    rows = [*plots(*["house"] * 8, side=9), (box(10, 55, 90, 95), "industrial")]
    study = block_of(rows, rows)
    assert study.classes.codes == (("C8",), ("C8",))
    save_study(study, tmp_path / "study.gpkg")
    kinds = study.blocks.stock.corrected.copy()
    kinds[study.blocks.stock.areas.argmax()] = BuildingKind.FLATS
    update_study(
        recluster(study, study.settings.tree, (), SILENT, kinds), study, tmp_path / "study.gpkg"
    )
    saved = load_study(tmp_path / "study.gpkg")
    assert saved.classes.codes == (("C2",), ("C2",))
    layer = QgsVectorLayer(f"{tmp_path}/study.gpkg|layername=buildings")
    assert Counter(f["kind"] for f in layer.getFeatures()) == {"house": 8, "flats": 1}
    assert block_of(rows[1:], rows, rows, earlier=saved).classes.codes[2] == ("C2",)


@pytest.mark.parametrize("with_field", [True, False])
def test_halls_are_business(with_field):
    (layer, _), ways = case_uses("industrial-halls-called-housing")
    study = study_of([use(layer if with_field else stripped(layer), Role.BUILDINGS), ways], (1, 2))
    assert set(study.classes.codes[1]) & set(BUILT) == {"C8"}
    doubts = list_doubts(study)
    assert bool(doubts) != with_field, "A guess is worth a look"
    assert [d.hectares for d in doubts] == sorted((d.hectares for d in doubts), reverse=True)


def test_sheds_change_no_class():
    assert set(case_study("sheds-change-the-class").clustering.texts) - {"C9>C9"} == {"C2>C2"}


def test_a_lone_farmhouse_is_a_house():
    study = study_of([square_area(2000), polygons(Role.BUILDINGS, box(900, 900, 916, 910))], (1, 2))
    assert set(study.classes.codes[1]) == {"C9", "C3"}


def test_streets_alone_give_classes_by_grain(shared_data):
    study = study_of(lausanne(shared_data))
    assert study.classes.known - {"C10"} == {"G1", "G2", "G3", "G4"}
    assert "Open country to small blocks" in [cluster.name for cluster in study.clusters]


@pytest.mark.parametrize(("kept", "least"), [(None, 0.9), (("HAUTEUR",), 0.78), ((), 0.7)])
def test_olemps_is_classed_right_by_a_model_that_never_saw_it(shared_data, kept, least):
    assert accuracy(confusion(shared_data, "Olemps", kept)) >= least


def test_at_olemps_little_ground_goes_from_one_built_class_to_another(shared_data):
    study = olemps_study(shared_data)
    stock, paths, moved = (
        study.blocks.stock,
        study.evolution.paths,
        np.zeros(len(study.evolution.paths), bool),
    )
    classes = np.array(study.histories.sequences)[study.histories.of_path]
    for at in range(1, len(study.dates)):
        then, now = classes[:, at - 1], classes[:, at]
        rebuilt = np.isin(then, BUILT) & np.isin(now, BUILT) & (then != now)
        assert (stock.housing[at][paths[rebuilt, at]] @ (stock.first == at) > 0).all()
        moved |= rebuilt
    assert 0 < study.evolution.hectares[moved].sum() < 15


@pytest.mark.parametrize(("merged", "least"), [(False, 0.7), (True, 0.5)])
def test_rodez_has_a_dense_centre_and_business_parks(shared_data, merged, least):
    uses = olemps_v2(shared_data)
    works = [f.geometry().pointOnSurface().asPoint() for f in uses[4][0].getFeatures()]
    if merged:
        one, *others = (stripped(layer, "HAUTEUR") for layer, _ in uses[3:])
        one.setName("buildings")
        one.dataProvider().addFeatures([f for layer in others for f in layer.getFeatures()])
        uses[3:] = [use(one, Role.BUILDINGS)]
    study = study_of(uses, (2007, 2008))
    stock, codes = study.blocks.stock, np.array(study.classes.codes[1])
    housing, built = stock.housing[1], np.isin(codes, BUILT)

    def mostly(flags):
        return Counter(codes[built & (2 * (housing @ flags) > housing @ np.ones(len(stock)))])

    is_works = np.isin(stock.spots.round(), np.round([complex(p.x(), p.y()) for p in works]))
    industry, centre = mostly(is_works), mostly(abs(stock.spots - (666_150 + 6_361_330j)) < 230)
    assert industry["C8"] >= least * sum(industry.values()) > 50
    assert centre["C1"] > 0.7 * sum(centre.values())


def test_two_editions_of_lingolsheim_differ_only_where_buildings_do(shared_data):
    editions = (("popRef", 2010), ("popComp", 2021))
    study = study_of(
        [
            use(QgsVectorLayer(f"{shared_data}/lingolsheim/{name}.shp", name), Role.BUILDINGS, date)
            for name, date in editions
        ]
    )
    stock, paths, area = study.blocks.stock, study.evolution.paths, study.evolution.hectares
    then, now = np.array(study.histories.sequences)[study.histories.of_path].T
    changed = (stock.first != stock.last - 1) & (stock.areas >= 50)
    caused = sum((stock.housing[at] @ changed)[paths[:, at]] for at in (0, 1)) > 0
    both = np.isin(then, BUILT) & np.isin(now, BUILT)
    assert area[both & (then != now) & ~caused].sum() < 0.05 * area[both].sum()
