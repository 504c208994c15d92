"""What the planner adds to the report stays in the study."""

import shutil
from pathlib import Path

import pytest

from support.blocks import polygons
from support.layers import box
from support.printed import commented, logo, reported
from support.studies import inputs_of, opened, strips, study_of
from support.zones import bands_over, zones_of
from urban_fabric.core.clustering.tree import cut_into
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import make_study
from urban_fabric.core.results.zones import saved_zones, to_save
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.study.report_settings import ReportSettings

HISTORIES = (*["C9>C3"] * 4, *["C8>C2"] * 2, "C1>C1")


def comments(study):
    return {c.name: study.typology.edit(c.node).comment for c in study.clusters}


def test_settings_zones_and_comments_outlast_the_file_and_a_new_run(tmp_path):
    study, path = (
        commented(study_of(strips(*HISTORIES)), "First\nof all", "<b>"),
        tmp_path / "s.gpkg",
    )
    zones = zones_of(bands_over(study, "West", "East"), study)
    own = {"place": "Bourg", "logo": logo(), "language": "fr", "omitted": ("tree",)}
    study = reported(study, zones=to_save(zones, "id", "name", study), **own)
    save_study(study, path)
    assert load_study(path).report == study.report
    make_study(*inputs_of(strips("C9>C8", *reversed(HISTORIES))), path, SILENT)
    again = load_study(path)
    assert again.report == study.report
    assert comments(study).items() < comments(again).items()
    assert saved_zones(again, SILENT).ground.sum(axis=1).ravel().tolist() == [[3.5, 3.5, 7]]


def test_a_format_1_study_opens_with_none_and_can_be_given_some(tmp_path):
    path = Path(shutil.copy(Path(__file__).parents[2] / "formats" / "1.gpkg", tmp_path))
    study = load_study(path)
    assert study.report == ReportSettings()
    update_study(reported(study, author="Agency"), study, path)
    assert load_study(path).report.author == "Agency"


def test_two_programs_keep_each_others_settings(tmp_path):
    study, path = study_of(strips(*HISTORIES)), tmp_path / "s.gpkg"
    save_study(study, path)
    update_study(reported(study, author="Agency"), study, path)
    update_study(reported(study, place="Bourg"), study, path)
    assert load_study(path).report == ReportSettings(place="Bourg", author="Agency")


def test_a_language_that_is_not_ours_is_forgotten(tmp_path):
    save_study(reported(study_of(strips(*HISTORIES)), language="../de"), tmp_path / "s.gpkg")
    assert load_study(tmp_path / "s.gpkg").report.language == ""


def test_undo_takes_back_a_cut_and_leaves_the_reports_settings(tmp_path):
    study = opened(study_of(strips(*HISTORIES)), tmp_path)
    study.prune(cut_into(study.study.tree, 1))
    study.set_report(ReportSettings(introduction="Dear Mayor"))
    study.undo()
    study.close()
    saved = load_study(study.path)
    assert (len(saved.clusters), saved.report.introduction) == (2, "Dear Mayor")


@pytest.mark.parametrize(
    ("fields", "rows", "name"),
    [
        (("nom_dep", "NOM"), [("Aveyron", "Olemps")], "Olemps"),
        (("GDENAME", "BEZNAME"), [("Lausanne", "District")] * 2, "Lausanne"),
        (("nom", "nom_dep"), [("Olemps", "Aveyron"), ("Rodez", "Aveyron")], ""),
        (("name", "id"), [("12174", "COMMUNE_1")], ""),
    ],
)
def test_the_place_is_named_by_the_study_area_if_its_parts_agree(fields, rows, name):
    parts = [(box(350 * at, 0, 350 * at + 350, 100), *row) for at, row in enumerate(rows)]
    area = polygons(Role.AREA, *parts, fields=[f"{field}:string" for field in fields])
    assert study_of([*strips(*HISTORIES), area]).report.place_name == name
