"""What a run does not apply, or does not keep, is said."""

from support.algorithms import run
from support.studies import strips
from urban_fabric.core.store import load_study, update_study
from urban_fabric.core.study.typology import Edit, edit_cluster


def run_on(path, *sequences, **parameters):
    layers = [layer for layer, _ in strips(*sequences)]
    return run("fromblocks", path, BLOCKS=layers, CLASS_FIELDS="kind", **parameters)


def test_weighting_by_hectares_is_said_not_to_apply_to_all_paths(tmp_path):
    logs = (run_on(tmp_path / "a.gpkg", "C9>C3", WEIGHTING=1, PATHS=paths) for paths in (0, 1))
    assert ["is not applied" in log for log in logs] == [False, True]


def test_a_name_that_a_run_cannot_keep_is_said(tmp_path):
    path = tmp_path / "study.gpkg"
    run_on(path, "C8>C9")
    saved = load_study(path)
    named = edit_cluster(saved.typology, saved.tree.root, Edit("Wasteland"))
    update_study(saved.read_as(named), saved, path)
    assert "Wasteland" not in run_on(path, "C8>C9")
    assert "No cluster matches these names: " in run_on(path, "C9>C3")
