"""The study's GeoPackage: what it holds, and that no write ever damages it."""

import dataclasses
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace

import numpy as np
import pytest
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeatureRequest,
    QgsVectorFileWriter,
    QgsVectorLayer,
)
from scipy.sparse import issparse

from support.layers import box, layer_of
from support.studies import (
    ALL_GROUND,
    all_ground,
    inputs_of,
    published_study,
    sample_study,
    strips,
    study_of,
)
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.evolution.result import PathRule
from urban_fabric.core.geometry.qgs_geometry import from_wkb
from urban_fabric.core.pipeline import make_study, recluster
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.settings import TreeSettings
from urban_fabric.core.study.typology import Edit, edit_cluster, grouped


@pytest.fixture
def path(tmp_path):
    return tmp_path / "Étude d'été" / "mon étude.gpkg"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql).fetchall()


def layer(path, name):
    return QgsVectorLayer(f"{path}|layername={name}", name)


def add_layer(path, name):
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName = name
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.CreateOrOverwriteLayer
    mine = layer_of(name, "Polygon", [box(0, 0, 5, 5)])
    QgsVectorFileWriter.writeAsVectorFormatV3(
        mine, str(path), QgsCoordinateTransformContext(), options
    )


def assert_same(found, expected):
    if dataclasses.is_dataclass(expected):
        for field in dataclasses.fields(expected):
            assert_same(getattr(found, field.name), getattr(expected, field.name))
    elif issparse(expected):
        assert (found != expected).nnz == 0
    elif isinstance(expected, np.ndarray):
        np.testing.assert_array_equal(found, expected)
    elif isinstance(expected, dict):
        assert found.keys() == expected.keys()
        assert_same([found[key] for key in expected], list(expected.values()))
    elif isinstance(expected, (tuple, list)):
        assert len(found) == len(expected)
        for pair in zip(found, expected):
            assert_same(*pair)
    elif isinstance(expected, bytes) and found != expected:
        geometry = from_wkb(expected)
        geometry.convertToMultiType()
        assert found == geometry.asWkb().data()
    else:
        assert found == expected


def worked_on(study, tree=None):
    corrections = correct(study, (), [(0, 3), (1, 5)], "C8")
    study = recluster(study, tree or study.settings.tree, corrections, SILENT)
    study = study.pruned(cut_into(study.tree, 5))
    node, edit = study.typology.pruning[1], Edit("=1+1 <b>'\"", "#123456", hidden=True)
    typology = edit_cluster(study.typology, node, edit)
    typology = grouped(study.clustering, typology, typology.pruning[2:4])
    return replace(study, typology=replace(typology, stability={node: 0.5}))


@pytest.mark.parametrize(
    "tree",
    [
        TreeSettings(),
        TreeSettings(PathRule.ALL_PATHS, timing=0.5, only_changed=True),
        TreeSettings(measures=("density", "size_mean"), window=1),
    ],
)
def test_a_study_comes_back_whole(path, tree):
    study = worked_on(sample_study(), tree)
    save_study(study, path)
    assert_same(load_study(path), study)
    assert [file.name for file in path.parent.iterdir()] == [path.name]


def test_an_update_gives_what_a_whole_save_gives(path):
    save_study(sample_study(), path)
    study = worked_on(sample_study())
    update_study(study, sample_study(), path)
    assert_same(load_study(path), study)


def test_the_public_layers_hold_what_the_manual_says(path):
    study = all_ground(strips("C9>C9>C3", "C9>C9>C3", "C1>C1>C1"), clusters=2)
    save_study(study, path)
    blocks = [(f["class"], f["clusters"]) for f in layer(path, "blocks_2020").getFeatures()]
    assert sorted(blocks) == [("C1", "E.2"), ("C3", "E.1"), ("C3", "E.1")]
    rows = [list(row[1:]) for row in query(path, "SELECT * FROM sequences")]
    one, two = (pytest.approx(hectares, rel=0.01) for hectares in (1, 2))
    assert rows == [["C1>C1>C1", 1, one, "E.2", None], ["C9>C9>C3", 2, two, "E.1", 2020]]
    assert sorted(f["cluster"] for f in layer(path, "pieces").getFeatures()) == [
        "E.1",
        "E.1",
        "E.2",
    ]
    assert query(path, "SELECT DISTINCT kind FROM links") == [("continuation",)]


def test_layers_open_in_their_clusters_colours_without_the_plugin(path):
    study = published_study()
    save_study(study, path)
    blocks = layer(path, "blocks_1956")
    colours = {cluster.code: cluster.colour for cluster in study.clusters}
    categories = blocks.renderer().categories()
    for feature in blocks.getFeatures():
        (symbol,) = (c.symbol() for c in categories if str(feature["leaf_set"]) in listed(c))
        fills = [each.color().name() for each in symbol.symbolLayers()]
        expected = [colours[code] for code in feature["clusters"].split(",")]
        assert fills[: len(expected)] == expected


def listed(category):
    value = category.value()
    return list(map(str, value if isinstance(value, list) else [value]))


def test_a_new_cut_rewrites_no_block(path):
    study = sample_study()
    save_study(study, path)
    for table in ("uf_outlines", "uf_blocks", "uf_labels"):
        for change in ("UPDATE", "DELETE"):
            refuse = f"BEFORE {change} ON {table} BEGIN SELECT RAISE(ABORT, 'no'); END"
            query(path, f"CREATE TRIGGER no_{change}_{table} {refuse}")
    update_study(study.pruned(cut_into(study.tree, 1)), study, path)
    assert query(path, "SELECT DISTINCT clusters FROM blocks_1956 WHERE clusters > ''") == [("E",)]


def test_a_rerun_replaces_a_study_that_qgis_holds_open_and_keeps_the_users_layers(path):
    save_study(sample_study(), path)
    add_layer(path, "mine")
    held = [layer(path, "blocks_1956"), layer(path, "mine")]
    assert [len(list(each.getFeatures())) for each in held] == [
        len(sample_study().blocks.surveys[0].blocks),
        1,
    ]
    identity = path.stat().st_ino
    other = study_of(strips("C9>C3", "C1>C1"))
    save_study(other, path)
    assert path.stat().st_ino == identity
    assert_same(load_study(path), other)
    blocks = layer(path, "blocks_2010")
    assert len(list(blocks.getFeatures(QgsFeatureRequest(blocks.extent())))) == 2
    assert blocks.crs().authid() == "EPSG:32631"
    assert layer(path, "mine").featureCount() == 1
    assert not layer(path, "blocks_1956").isValid()
    assert query(path, "PRAGMA integrity_check") == [("ok",)]


def test_a_rerun_in_another_crs_of_no_code_is_not_given_the_earlier_one(path):
    study = study_of(strips("C9>C3"))
    for longitude in (3, 40):
        crs = QgsCoordinateReferenceSystem.fromProj(f"+proj=tmerc +lon_0={longitude} +datum=WGS84")
        save_study(replace(study, blocks=replace(study.blocks, crs=crs.toWkt())), path)
    assert "+lon_0=40" in layer(path, "blocks_2000").crs().toProj()


def test_a_layer_of_the_users_with_one_of_our_names_is_not_overwritten(path):
    save_study(sample_study(), path)
    add_layer(path, "blocks_2010")
    with pytest.raises(StudyError, match="layer of yours called “blocks_2010”"):
        save_study(study_of(strips("C9>C3")), path)
    assert load_study(path).dates == sample_study().dates


def test_a_file_that_is_no_study_is_refused_and_left_alone(tmp_path):
    add_layer(tmp_path / "mine.gpkg", "mine")
    (tmp_path / "text.gpkg").write_text("my notes " * 200)
    for name in ("mine.gpkg", "text.gpkg"):
        before = (tmp_path / name).read_bytes()
        with pytest.raises(StudyError, match=rf"“{name}” .*not a study.* another name"):
            make_study(*inputs_of(strips("C9>C3")), tmp_path / name, SILENT)
        assert (tmp_path / name).read_bytes() == before


def test_a_newer_format_asks_for_an_update(path):
    save_study(sample_study(), path)
    query(path, "UPDATE uf_study SET value = '999' WHERE key = 'format'")
    with pytest.raises(StudyError, match=r"newer version.*Update the plugin"):
        load_study(path)


@pytest.mark.parametrize(
    "damage",
    [
        "DROP TABLE uf_labels",
        "DELETE FROM uf_study WHERE key = 'linkage'",
        "DELETE FROM uf_outlines WHERE fid = 3",
        "DELETE FROM uf_blocks WHERE fid = 3",
        "UPDATE uf_study SET value = x'00' WHERE key = 'paths'",
        "UPDATE uf_study SET value = '[99999]' WHERE key = 'pruning'",
        None,
    ],
)
def test_a_damaged_study_gets_a_clear_message(path, damage):
    save_study(sample_study(), path)
    if damage:
        query(path, damage)
    else:
        path.write_bytes(path.read_bytes()[:200_000])
    with pytest.raises(StudyError, match="is damaged"):
        load_study(path)


def test_a_change_is_not_saved_over_another_run(path):
    save_study(study_of(strips("C9>C3")), path)
    with pytest.raises(StudyError, match="changed elsewhere"):
        update_study(sample_study(), sample_study(), path)


def test_a_rerun_onto_the_file_keeps_corrections_and_names(path):
    layers = strips("C9>C3", "C1>C1", "C3>C3", "C2>C2", "C8>C9", "C9>C9")
    save_study(worked_on(all_ground(layers)), path)
    again = make_study(*inputs_of(layers, tolerance=15, tree=ALL_GROUND), path, SILENT)
    assert len(again.classes.corrections) == 2
    assert "=1+1 <b>'\"" in [cluster.name for cluster in load_study(path).clusters]


class CancelAt(Listener):
    def __init__(self, check):
        self.left = check

    def is_cancelled(self):
        self.left -= 1
        return self.left < 0


@pytest.mark.parametrize("exists", [False, True])
def test_a_cancel_at_any_moment_leaves_the_folder_as_it_was(tmp_path, exists):
    path, layers = tmp_path / "study.gpkg", strips("C9>C3", "C1>C1", "C3>C3")
    earlier = study_of(strips("C9>C9>C3", "C1>C1>C1"))
    counter = CancelAt(10**6)
    if exists:
        save_study(earlier, path)
        shutil.copy(path, tmp_path / "trial.gpkg")
    make_study(*inputs_of(layers), tmp_path / "trial.gpkg", Progress(counter))
    (tmp_path / "trial.gpkg").unlink()
    for check in np.linspace(0, 10**6 - counter.left - 3, 30):
        with pytest.raises(Cancelled):
            make_study(*inputs_of(layers), path, Progress(CancelAt(int(check))))
        assert list(tmp_path.iterdir()) == [path] * exists
        assert not exists or load_study(path).dates == earlier.dates
