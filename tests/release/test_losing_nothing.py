"""After a cancel, a kill or a full disk, each earlier file is whole and no litter stays."""

import json
import sqlite3
import stat
import subprocess
import sys
import tempfile
from contextlib import closing

import pytest
from qgis.core import QgsVectorLayer

from support.outputs import every_output
from support.outside import run_python
from support.studies import strips, study_of
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.files import drafting, replacing
from urban_fabric.core.store import load_study, save_study

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the faults are Linux's")

WRITES = (
    *("first run", "re-run", "update", "update on the map", "sample"),
    *("csv", "pieces", "png", "svg"),
    *map(str, every_output()),
)
ENDINGS = {"cancel": "cancelled", "kill": "killed", "full disk": "refused"}

CRASH = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("PRAGMA cache_size = 1")
database.execute("BEGIN")
for table in ("uf_labels", "uf_blocks", "uf_study", "uf_paths", "layer_styles", "sequences"):
    database.execute(f"DELETE FROM {table}")
os._exit(0)
"""


@pytest.fixture(scope="module")
def trials(tmp_path_factory):
    # Disks mounted in a namespace of our own vanish with the process.
    namespace = ["unshare", "--map-root-user", "--mount"]
    folder = tmp_path_factory.mktemp("faults")
    mounts = not subprocess.run([*namespace, "mount", "-t", "tmpfs", "tmpfs", folder]).returncode
    arguments = ["-m", "support.faults", folder, "mount" if mounts else "limit", *WRITES]
    return json.loads(run_python(*arguments, before=namespace if mounts else []))


@pytest.mark.parametrize("fault", ENDINGS)
@pytest.mark.parametrize("write", WRITES)
def test_a_write_that_is_stopped_at_any_stage_loses_nothing(trials, write, fault):
    assert trials[write][fault]["complaints"] == []
    assert trials[write][fault]["endings"][ENDINGS[fault]]


@pytest.fixture
def half_written(tmp_path):
    """Give a study that a killed process had begun to overwrite."""
    path = tmp_path / "study.gpkg"
    save_study(study_of(strips(*["C9>C3"] * 50)), path)
    whole = path.read_bytes()
    run_python("-c", CRASH, path)
    assert path.read_bytes() != whole
    return path


def test_qgis_alone_opens_a_half_written_study_as_it_was(half_written):
    layer = QgsVectorLayer(f"{half_written}|layername=blocks_2010")
    assert [feature["class"] for feature in layer.getFeatures()] == ["C3"] * 50


def test_the_journal_of_a_deleted_study_does_not_damage_the_next_of_that_name(half_written):
    half_written.unlink()
    save_study(study_of(strips("C1>C1>C2")), half_written)
    assert load_study(half_written).dates == (2000, 2010, 2020)
    with closing(sqlite3.connect(half_written)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_clearing_up_spares_living_drafts_and_other_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    (tmp_path / "urban-fabric-draft-of-mine").mkdir()
    other = "from urban_fabric.core.common.files import drafting\nwith drafting('b'): pass"
    with drafting("a") as draft:
        draft.write_text("in progress")
        run_python("-c", other, TMPDIR=str(tmp_path))
        with drafting("c"):
            assert draft.read_text() == "in progress"
    assert [file.name for file in tmp_path.iterdir()] == ["urban-fabric-draft-of-mine"]


def test_a_file_gets_the_permissions_of_its_folder_and_not_of_its_draft(tmp_path):
    (tmp_path / "plain").touch()
    with replacing(tmp_path / "ours") as draft:
        draft.touch(0o600)
    assert len({stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()}) == 1


def test_a_target_that_cannot_be_replaced_is_named_and_left_alone(tmp_path):
    (tmp_path / "taken.csv").mkdir()
    with (
        pytest.raises(StudyError, match=r"“taken\.csv” could not be written"),
        replacing(tmp_path / "taken.csv") as draft,
    ):
        draft.touch()
    assert [file.name for file in tmp_path.iterdir()] == ["taken.csv"]
