"""Reading one study with the clusters of another."""

from dataclasses import replace

import pytest
from qgis.core import QgsVectorLayer

from support.further import counted, reused_codes, with_reuse
from support.studies import ALL_GROUND, all_ground, sample_study, strips, study_of
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.common.i18n import writing_in
from urban_fabric.core.common.progress import SILENT
from urban_fabric.core.pipeline import recluster
from urban_fabric.core.results.tables import reused_table
from urban_fabric.core.store import load_study, save_study, update_study
from urban_fabric.core.study.corrections import correct
from urban_fabric.core.study.reference import UNLIKE_COLOUR
from urban_fabric.core.study.settings import TreeSettings, Weighting
from urban_fabric.core.study.transfer import describe_reuse, reused_shares
from urban_fabric.core.study.typology import Edit
from urban_fabric.core.symbology.additions import paint_reused

KNOWN = "C9>C9", "C9>C9", "C9>C9", "C9>C3"


@pytest.fixture(scope="module")
def other():
    study = all_ground(strips(*KNOWN), clusters=2)
    edits = {study.tree.node("E.2"): Edit("=Sprawl", "#123456")}
    return replace(study, typology=replace(study.typology, edits=edits))


@pytest.fixture(scope="module")
def here(other):
    return with_reuse(all_ground(strips("C9>C9>C9", "C9>C9>C3", "C9>C3>C3", "C1>C1>C1")), other)


def test_histories_join_the_nearest_cluster_or_are_marked_as_unlike_any(here):
    assert reused_codes(here) == {
        "C9>C9>C9": "E.1",
        "C9>C9>C3": "E.2",
        "C9>C3>C3": "E.2",
        "C1>C1>C1": "?",
    }
    shares, _ = reused_shares(here, here.reuse, Weighting.HECTARES)
    assert shares.round(6).tolist() == [[0.25, 0.5, 0.25], [0.75, 0.25, 0]]
    assert describe_reuse(here, here.reuse, Weighting.HECTARES).startswith("75% of the ground")
    assert list(reused_table(here).rows)[1] == ["E.2", "=Sprawl", *[2, 1, 50, 25] * 2]


def test_the_map_has_the_others_names_and_colours(here):
    symbology = paint_reused(here, here.reuse).overlays["pieces"]
    swatches = [symbology.swatches[at] for at in symbology.swatch_of[0]]
    assert [(s.label, s.colours) for s in swatches].count(("=Sprawl", ("#123456",))) == 2
    assert [s.colours for s in swatches].count((UNLIKE_COLOUR,)) == 1


def test_automatic_names_follow_the_language_being_written(here, other):
    with writing_in("fr"):
        assert here.reuse.labels[0][1] == other.clusters[0].name
    assert here.reuse.labels[0][1] == other.clusters[0].name


def test_a_study_gives_itself_its_own_clusters():
    study = with_reuse(sample_study(), sample_study())
    assert study.reuse.of_history.tolist() == study.cluster_of_history.tolist()


def test_what_the_other_leaves_out_is_left_out_here_too(here):
    other = study_of(strips(*KNOWN), tree=TreeSettings(only_changed=True, timing=1.0))
    study = with_reuse(here, other)
    assert [key for key, code in reused_codes(study).items() if code] == ["C9>C3>C3", "C9>C9>C3"]
    assert "timing" in describe_reuse(study, study.reuse, Weighting.PATHS)
    assert len(paint_reused(study, study.reuse).overlays["pieces"].values[0]) == 2


def test_a_class_that_the_other_never_met_is_unlike_any():
    other = study_of(strips("field>field", "field>town"), clusters=2)
    codes = reused_codes(with_reuse(study_of(strips("Field>Town", "Field>Quarry")), other))
    assert codes["Field>Quarry"] == "?" != codes["Field>Town"]


def test_numbers_are_compared_with_numbers_in_any_order_of_measures(tmp_path):
    rising, flat = [(10 + n, 50 + n) for n in range(4)], [(10 + n, 10 + n) for n in range(5)]
    other = study_of(
        counted(*rising, *flat), tree=replace(ALL_GROUND, measures=("homes", "area")), clusters=2
    )
    here = study_of(
        counted((11, 11), (11, 51), (900, 5)), tree=replace(ALL_GROUND, measures=("area", "homes"))
    )
    save_study(with_reuse(here, other), tmp_path / "study.gpkg")
    reuse = load_study(tmp_path / "study.gpkg").reuse
    assert [reuse.labels[at][0] for at in reuse.of_history] == ["E.1", "E.2", "?"]


def test_studies_that_cannot_be_compared_are_refused_by_name(here):
    numeric = study_of(counted((1, 2), (3, 3)), tree=TreeSettings(measures=("homes",)))
    with pytest.raises(StudyError, match="“Other town” compares homes, and this study classes"):
        with_reuse(here, numeric)
    with pytest.raises(StudyError, match="“Other town” has none of this study’s classes"):
        with_reuse(here, study_of(strips("211>112", "211>211")))


def test_reuse_follows_corrections_without_the_other_file_and_goes_when_it_cannot(here, tmp_path):
    path = tmp_path / "study.gpkg"
    save_study(here, path)
    saved = load_study(path)
    row = saved.classes.codes[0].index("C1")
    corrections = correct(saved, (), [(survey, row) for survey in range(3)], "C9")
    study = recluster(saved, saved.settings.tree, corrections, SILENT)
    update_study(study, saved, path)
    layer = QgsVectorLayer(f"{path}|layername=reused")
    assert sorted(piece["cluster"] for piece in layer.getFeatures()) == ["E.1", "E.1", "E.2", "E.2"]
    assert layer.renderer().categories()[1].symbol().color().name() == "#123456"
    numeric = recluster(study, TreeSettings(measures=("area",)), corrections, SILENT)
    update_study(numeric, study, path)
    assert load_study(path).reuse is None
    assert list(layer.getFeatures()) == []
