"""A study's file is shared: with another QGIS, and with a user who edits it by hand."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from osgeo import gdal, ogr
from qgis.core import QgsProject, QgsVectorLayer, QgsWkbTypes
from qgis.gui import QgsMapCanvas

from support.projects import wait_until
from support.studies import inputs_of, sample_study, strips, study_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.progress import SILENT, Listener, Progress
from urban_fabric.core.pipeline import make_study, recluster
from urban_fabric.core.results.tables import study_tables
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.store.merging import Overtaken
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.data_check import check_lines
from urban_fabric.core.study.episodes import EpisodeSettings, outline_episodes
from urban_fabric.core.study.typology import Edit, edit_cluster
from urban_fabric.ui.lifetime import detach
from urban_fabric.ui.open_study import OpenStudy
from urban_fabric.ui.viewing import View
from urban_fabric.ui.workspace import Workspace

TOWN = ("C9>C3", "C9>C3", "C9>C8", "C3>C2", "C8>C9", "C1>C1")


@pytest.fixture
def path(tmp_path):
    study = study_of(strips(*TOWN), clusters=3)
    study = named(corrected(study, "C1", 0), "", "#123456")
    save_study(cut(study, 3), tmp_path / "study.gpkg")
    return tmp_path / "study.gpkg"


def query(path, sql, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(sql, values).fetchall()


def named(study, name, colour=""):
    node = study.typology.pruning[0]
    edit = replace(study.typology.edit(node), name=name)
    return study.read_as(
        edit_cluster(study.typology, node, replace(edit, colour=colour or edit.colour))
    )


def cut(study, count):
    return study.pruned(cut_into(study.tree, count))


def corrected(study, code, row=1):
    corrections = correct(study, study.classes.corrections, [(0, row)], code)
    return recluster(study, study.settings.tree, corrections, SILENT)


def names(study):
    return [edit.name for edit in study.typology.edits.values() if edit.name]


@pytest.mark.parametrize("order", [1, -1])
def test_one_program_names_and_another_cuts_and_both_are_kept(path, order):
    one, other = load_study(path), load_study(path)
    for study, saved in [(named(one, "Sprawl"), one), (cut(other, 4), other)][::order]:
        written = update_study(study, saved, path)
    for study in written, load_study(path):
        assert (names(study), len(study.typology.pruning)) == (["Sprawl"], 4)


@pytest.mark.parametrize(
    ("first", "second"),
    [
        (lambda study: named(study, "Sprawl"), lambda study: named(study, "Suburb")),
        (lambda study: named(study, "Sprawl"), lambda study: corrected(study, "C5")),
        (lambda study: corrected(study, study.classes.codes[0][1]), lambda study: cut(study, 2)),
    ],
)
def test_a_change_that_would_undo_anothers_is_refused(path, first, second):
    one, other = load_study(path), load_study(path)
    update_study(first(one), one, path)
    before = path.read_bytes()
    with pytest.raises(Overtaken, match="changed elsewhere"):
        update_study(second(other), other, path)
    assert path.read_bytes() == before


@pytest.mark.parametrize("moment", [0, 0.5])
def test_a_run_keeps_a_name_that_another_program_gives_before_or_during_it(path, moment):
    known = load_study(path)

    class Meanwhile(Listener):
        def report(self, stage, fraction):
            if fraction >= moment and not vars(self).setdefault("done", []):
                self.done.append(update_study(named(known, "Sprawl"), known, path))

    make_study(*inputs_of(strips(*TOWN, "C2>C2")), path, Progress(Meanwhile()), known)
    assert names(load_study(path)) == ["Sprawl"]


def test_the_dock_shows_what_another_program_saved_and_says_what_it_could_not_keep(path):
    workspace, errors = Workspace(QgsProject(), QgsMapCanvas(), None), []
    workspace.failed.connect(errors.append)
    workspace.open(path)
    wait_until(lambda: workspace.current)
    opened, other = workspace.current, load_study(path)
    other = update_study(named(other, "Sprawl"), other, path)
    opened.prune(cut_into(other.tree, 4))
    wait_until(lambda: names(opened.study) == ["Sprawl"] and not opened.saver.jobs.busy)
    assert not errors
    update_study(named(other, "Suburb"), other, path)
    opened.edit(other.typology.pruning[0], Edit("Mine"))
    wait_until(lambda: workspace.current not in (None, opened))
    assert (names(workspace.current.study), list(map(type, errors))) == (["Suburb"], [Overtaken])
    detach(workspace)


def test_a_field_of_the_users_keeps_its_values_through_cuts_names_and_runs(path):
    with_field = gdal.OpenEx(str(path), gdal.OF_UPDATE)
    for table in ("clusters", "sequences", "data_check", "links"):
        with_field.GetLayer(table).CreateField(ogr.FieldDefn("my {note}", ogr.OFTString))
    del with_field
    query(path, """UPDATE clusters SET "my {note}" = 'of ' || hectares""")
    query(path, """UPDATE sequences SET "my {note}" = 'of ' || sequence""")
    saved = load_study(path)
    for change in (lambda s: cut(s, 1), lambda s: cut(s, 3), lambda s: named(s, "Sprawl")):
        saved = update_study(change(saved), saved, path)
    for _ in range(2):
        assert query(path, """SELECT "my {note}" = 'of ' || hectares FROM clusters""") == [(1,)] * 3
        assert query(
            path, """SELECT DISTINCT "my {note}" = 'of ' || sequence FROM sequences"""
        ) == [(1,)]
        save_study(saved, path)
    layer = QgsVectorLayer(f"{path}|layername=clusters")
    assert layer.fields().field("my {note}").typeName() == "String"


@pytest.mark.parametrize("of_format_1", [False, True])
@pytest.mark.parametrize("whole", [False, True])
def test_what_the_user_deletes_comes_back_at_the_next_save(path, whole, of_format_1):
    if of_format_1:
        shutil.copy(Path(__file__).parents[2] / "formats" / "1.gpkg", path)
    file = gdal.OpenEx(str(path), gdal.OF_UPDATE)
    file.GetLayer("clusters").DeleteField(1)
    for table in ("layer_styles", "data_check"):
        file.ExecuteSQL(f"DELLAYER:{table}")
    del file
    saved = load_study(path)
    study = named(corrected(saved, "C5"), "Sprawl")
    save_study(study, path) if whole else update_study(study, saved, path)
    assert ("Sprawl",) in query(path, "SELECT name FROM clusters")
    assert QgsVectorLayer(f"{path}|layername=data_check").featureCount() == len(check_lines(study))
    layer = QgsVectorLayer(f"{path}|layername=blocks_{study.dates[0]}")
    assert layer.renderer().type() == "categorizedSymbol"


def test_a_table_that_has_gone_is_not_blamed_on_the_disk(path):
    saved = load_study(path)
    query(path, "DROP TABLE uf_leaf_sets")
    with pytest.raises(StudyError, match="is damaged"):
        update_study(cut(saved, 2), saved, path)


def test_a_layer_of_the_users_that_a_newer_format_needs_is_named(path):
    shutil.copy(Path(__file__).parents[2] / "formats" / "1.gpkg", path)
    query(path, "CREATE TABLE Buildings (fid INTEGER)")
    saved = load_study(path)
    with pytest.raises(StudyError, match="layer of yours called “Buildings”"):
        update_study(cut(saved, 2), saved, path)


def hand_edits(path):
    """Yield statements that each spoil one value."""
    for table in (
        "links",
        "uf_blocks",
        "uf_labels",
        "uf_paths",
        "uf_corrections",
        "uf_nodes",
        "uf_findings",
    ):
        for _, column, *_ in query(path, f"PRAGMA table_info({table})"):
            first = f"rowid = (SELECT MIN(rowid) FROM {table})"
            for value in (None, "text", 99_999):
                if column not in ("fid", "node"):
                    yield f"UPDATE {table} SET {column} = ? WHERE {first}", value
    for key, saved in query(path, "SELECT * FROM uf_study"):
        values = ['"text"', "[99999]"]
        if key == "settings":
            settings = json.loads(saved)
            values += [json.dumps(settings | {name: "text"}) for name in settings]
            tree = settings["tree"]
            values += [json.dumps(settings | {"tree": tree | {name: "text"}}) for name in tree]
        for value in values:
            yield f"UPDATE uf_study SET value = ? WHERE key = '{key}'", value


@pytest.mark.filterwarnings("ignore:invalid value")
def test_any_value_edited_by_hand_gives_a_message_or_a_study_that_works(path):
    whole, faults = path.read_bytes(), []
    for edit in list(hand_edits(path)):
        path.write_bytes(whole)
        query(path, *edit)
        try:
            opened = OpenStudy(load_study(path), path)
            for opened.viewing.view in View:
                opened.symbology()
            study = opened.study
            assert [list(table.rows) for table in study_tables(study, None)]
            assert check_lines(study)
            update_study(corrected(cut(study, 2), "C5"), study, path)
        except StudyError:
            continue
        except Exception as error:
            faults.append((edit[0][:70], str(edit[1])[:20], repr(error)[:90]))
    assert not faults, "\n".join(map(str, faults))


def test_gdal_finds_the_file_a_valid_geopackage(tmp_path):
    validator = pytest.importorskip("osgeo_utils.samples.validate_gpkg")
    study = sample_study(40)
    episodes = outline_episodes(study.blocks, study.evolution, EpisodeSettings("density"), SILENT)
    save_study(replace(study, episode_set=episodes), tmp_path / "town.gpkg")
    assert not validator.check(str(tmp_path / "town.gpkg"), abort_at_first_error=False)
    layer = QgsVectorLayer(f"{tmp_path / 'town.gpkg'}|layername=episodes")
    assert (layer.wkbType(), layer.featureCount() > 0) == (QgsWkbTypes.Type.MultiPolygon, True)
