"""The algorithms for tables, episodes and reused clusters."""

import openpyxl
import pytest
from qgis.core import QgsProcessingException, QgsProject, QgsVectorLayer

from support.algorithms import processing, run
from support.further import reused_codes
from support.layers import box, layer_of
from support.studies import sample_study, strips, study_of
from support.zones import bands_over
from urban_fabric.core.store import load_study, save_study
from urban_fabric.core.study.episodes import EpisodeSettings


@pytest.fixture
def town(tmp_path):
    save_study(sample_study(), tmp_path / "town.gpkg")
    return str(tmp_path / "town.gpkg")


def test_tables_are_broken_down_by_zone_and_other_forms_are_optional(town, tmp_path):
    zones = bands_over(sample_study(), "West", "East")
    run("tables", tmp_path / "t.xlsx", STUDY=town, ZONES=zones, ZONE_FIELD="NAME")
    sheet = openpyxl.load_workbook(tmp_path / "t.xlsx")["Amounts"]
    assert {cell.value for cell in sheet["A"]} == {"Zone", "Whole study", "West", "East"}
    names = {"OUTPUT": "u.csv", "PIECES": "p.gpkg", "GRAPH": "g.graphml", "TRAMINER": "w.csv"}
    outputs = {key: str(tmp_path / "all" / name) for key, name in names.items()}
    assert processing().run("urbanfabric:tables", {"STUDY": town, **outputs}) == outputs
    assert len(list((tmp_path / "all").iterdir())) == 10


def test_episodes_go_to_a_copy_or_to_the_study_itself(town, tmp_path):
    log = run("episodes", tmp_path / "copy.gpkg", STUDY=town)
    episode_set = load_study(tmp_path / "copy.gpkg").episode_set
    assert episode_set.settings == EpisodeSettings("density")
    assert f"{len(episode_set.episodes)} episodes" in log
    assert load_study(town).episode_set is None
    run("episodes", town, STUDY=town, MEASURE="Buildings", DELTA=0.2)
    assert load_study(town).episode_set.settings == EpisodeSettings("buildings", 0.2)
    with pytest.raises(QgsProcessingException, match="no measure called “height”"):
        run("episodes", town, STUDY=town, MEASURE="height")


@pytest.fixture
def layer():
    rows = [(box(100 * i, 0, 100 * i + 100, 100), 10, new) for i, new in enumerate([20, 21, 10])]
    return layer_of("districts", "Polygon", rows, ["p1990:integer", "p2000:integer"])


def test_a_layer_of_series_gives_a_styled_layer_of_episodes(layer, tmp_path):
    for _ in range(2):
        run("seriesepisodes", tmp_path / "e.gpkg", INPUT=layer, VALUE_FIELDS="p1990,p2000")
    result = QgsVectorLayer(f"{tmp_path}/e.gpkg|layername=episodes")
    (episode,) = result.getFeatures()
    assert episode.attributes()[1:7] == [1, "rise", 1990, 2000, 2, pytest.approx(2)]
    assert result.renderer().categories()[0].label() == "Rise, 1990–2000"


def test_a_layer_of_episodes_never_replaces_a_study(layer, town):
    with pytest.raises(QgsProcessingException, match="holds other layers"):
        run("seriesepisodes", town, INPUT=layer, VALUE_FIELDS="p1990,p2000")


def test_the_loaded_layer_of_episodes_is_dated(town):
    processing().runAndLoadResults("urbanfabric:episodes", {"STUDY": town, "OUTPUT": town})
    loaded = [
        (each.renderer().type(), each.temporalProperties().isActive())
        for each in QgsProject.instance().mapLayers().values()
    ]
    QgsProject.instance().clear()
    assert loaded == [("categorizedSymbol", True)]


def test_reuse_never_replaces_the_other_study(town, tmp_path):
    path = tmp_path / "village.gpkg"
    save_study(study_of(strips("C9>C3>C3>C3", "C1>C11>C8>C10")), path)
    run("reuse", path, STUDY=str(path), OTHER=town)
    codes = reused_codes(load_study(path))
    names = {code: name for code, name, _ in load_study(path).reuse.labels}
    assert names[codes["C9>C3>C3>C3"]] == "Fields to houses"
    assert names[codes["C1>C11>C8>C10"]] in ("Other changes", "Unlike any known history")
    with pytest.raises(QgsProcessingException, match="holds another study"):
        run("reuse", town, STUDY=str(path), OTHER=town)
    assert load_study(town).dates == sample_study().dates
