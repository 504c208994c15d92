"""Corrections follow their ground through a new run, and what cannot is announced."""

import pytest

from support.blocks import line, polygons, roads, square_area
from support.layers import box
from support.studies import strips, study_of
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.inputs.choices import Role
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.corrections import correct, same_blocks
from urban_fabric.core.study.data_check import caveats
from urban_fabric.core.study.lost_work import lost_work
from urban_fabric.core.study.typology import Edit, edit_cluster


def town(*dates, earlier=None):
    blocks = (">".join([code] * len(dates)) for code in ("C3", "C1"))
    return study_of(strips(*blocks, dates=dates), earlier=earlier)


def corrected(study, date, code, every_date=False):
    survey = study.dates.index(date)
    row = study.classes.proposed[survey].index("C3")
    blocks = same_blocks(study, survey, [row]) if every_date else [(survey, row)]
    corrections = correct(study, study.classes.corrections, blocks, code, every_date)
    return recluster(study, study.settings.tree, corrections, SILENT)


def story(study):
    (text,) = (text for text in study.clustering.texts if "C1" not in text)
    return text


@pytest.mark.parametrize(
    ("dates", "expected", "lost"),
    [
        ((2000, 2010, 2020), "C3>C3>C8", 0),
        ((2000, 2018, 2022, 2030), "C3>C3>C8>C3", 0),
        ((2000, 2010, 2021, 2022), "C3>C3>C8>C3", 0),
        ((1990, 2000, 2010), "C3>C3>C3", 1),
    ],
)
def test_a_correction_moves_to_the_date_that_replaces_its_own(dates, expected, lost):
    earlier = corrected(town(2000, 2010, 2021), 2021, "C8")
    study = town(*dates, earlier=earlier)
    assert (story(study), len(study.classes.corrections)) == (expected, 1)
    said = ["1 correction is set aside, since its block, date or class is gone"] * lost
    assert ([c for c in caveats(study) if "correction" in c], lost_work(earlier, study)) == (
        said,
        [f"{s}." for s in said],
    )


def test_of_two_corrections_that_come_to_one_date_the_nearer_holds_and_the_other_waits():
    earlier = corrected(corrected(town(2000, 2018, 2021), 2021, "C8"), 2018, "C5")
    study = town(2000, 2020, earlier=earlier)
    assert story(study) == "C3>C8"
    assert [(c.date, c.code) for c in study.classes.corrections if c.row < 0] == [(2018, "C5")]


def test_at_all_its_dates_covers_new_dates_and_misses_none_that_goes(tmp_path):
    earlier = corrected(corrected(town(2000, 2010, 2020), 2010, "C8", True), 2020, "C5")
    save_study(earlier, tmp_path / "study.gpkg")
    study = town(1990, 2005, 2010, 2020, earlier=load_study(tmp_path / "study.gpkg"))
    assert (story(study), lost_work(earlier, study)) == ("C8>C8>C8>C5", [])
    assert len(study.classes.corrections) == 4


def test_a_name_that_finds_no_cluster_is_announced():
    study = study_of(strips("C9>C3", "C8>C9"), clusters=2)
    node = next(
        c.node
        for c in study.clusters
        if study.histories_under(c.node)[0] == study.clustering.texts.index("C8>C9")
    )
    earlier = study.read_as(edit_cluster(study.typology, node, Edit("Wasteland")))
    study = study_of(strips("C9>C3", "C3>C2"), earlier=earlier)
    (line,) = lost_work(earlier, study)
    assert "Wasteland" in line


def test_a_whole_blocks_correction_goes_to_its_built_up_parts_once_the_edge_cuts_it():
    houses = polygons(Role.BUILDINGS, box(20, 20, 32, 32), box(320, 20, 332, 32))
    uses = [square_area(400), roads(line(0, 300, 400, 300)), houses]
    whole = study_of(uses, (2000, 2010), built_up_edge=False)
    row = int(whole.blocks.surveys[1].measures["buildings"].argmax())
    whole = recluster(whole, whole.settings.tree, correct(whole, (), [(1, row)], "C8"), SILENT)
    cut = study_of(uses, (2000, 2010), whole)
    assert sorted(cut.classes.codes[1]) == ["C8", "C8", "C9", "C9"]
    assert lost_work(whole, cut) == []
