import pytest
from qgis.core import QgsProcessingException

from support.algorithms import changes, run, sequences
from support.layers import box, layer_of
from support.pmml import document, model, split
from urban_fabric.core.store import load_study

HOUSES = [box(x, y, x + 10, y + 10) for x in (10, 40, 70) for y in (10, 40, 70)]
FARM = [box(140, 40, 150, 50)]


def buildings(name, footprints):
    return layer_of(name, "Polygon", footprints)


@pytest.fixture
def town(tmp_path):
    """Runs a town of two fields, and gives the study's path."""
    roads = [("LineString(100 -5, 100 105)", "street")]

    def study(*layers, **parameters):
        parameters = {
            "NETWORKS": [layer_of("roads_2056", "LineString", roads, ["kind:string"])],
            "BUILT_UP_EDGE": False,
            "AREA": layer_of("town 2020", "Polygon", [box(0, 0, 200, 100)]),
            "BUILDINGS": list(layers)
            or [buildings("b1956", FARM), buildings("b2008", HOUSES + FARM)],
            **parameters,
        }
        run("fromtopography", tmp_path / "study.gpkg", **parameters)
        return tmp_path / "study.gpkg"

    return study


def test_olemps_turns_open_land_into_houses(tmp_path, shared_data):
    folder, output = shared_data / "olemps" / "v3", tmp_path / "olemps.gpkg"
    log = run(
        "fromtopography",
        output,
        NETWORKS=[f"{folder}/TRONCON_DE_ROUTE.shp", f"{folder}/TRONCON_DE_VOIE_FERREE.shp"],
        WATER=[f"{folder}/SURFACE_HYDROGRAPHIQUE.shp"],
        BUILDINGS=[f"{folder}/BATIMENT.shp"],
        AREA=f"{folder}/COMMUNE.shp",
        START_FIELD="date_app",
        BUILT_UP_EDGE=False,
        DATES="1956,1966,1976,1989,2002,2008",
    )
    study = load_study(output)
    assert all(len(s.blocks) == pytest.approx(270, rel=0.15) for s in study.blocks.surveys)
    assert sum(row[1] for row in sequences(output).values()) == pytest.approx(1280, rel=0.01)
    paths = {}
    for sequence, (count, _, _) in changes(output).items():
        chronology = ">".join(dict.fromkeys(sequence.split(">")))
        paths[chronology] = paths.get(chronology, 0) + count
    assert max(paths, key=paths.get) == "C9>C3"
    assert "1,059" in log


def test_names_date_the_layers_and_a_crs_number_does_not(town):
    path = town()
    assert (set(sequences(path)), load_study(path).dates) == ({"C9>C3", "C9>C9"}, (1956, 2008))


@pytest.mark.parametrize(
    "text", ["NEW, all 1900=2008, old=1956", "old = 1956,new, all 1900 = 2008,", ",1956,2008"]
)
def test_given_dates_count_before_names(town, text):
    path = town(buildings("old", FARM), buildings("new, all 1900", HOUSES), LAYER_DATES=text)
    assert (list(changes(path)), load_study(path).dates) == (["C9>C3"], (1956, 2008))


def test_a_year_left_empty_makes_a_layer_serve_at_every_date(town):
    path = town(
        buildings("b1956", FARM),
        buildings("b2008", HOUSES),
        LAYER_DATES="b1956=",
        DATES="1900,2008",
    )
    assert [s.measures["buildings"].sum() for s in load_study(path).blocks.surveys] == [1, 10]


def test_start_and_end_fields_count_before_a_name(town):
    rows = [(house, 1960, 2000) for house in HOUSES] + [(FARM[0], None, None)]
    layer = layer_of("buildings_2022", "Polygon", rows, ["From:integer", "To:integer"])
    path = town(layer, START_FIELD="FROM", END_FIELD="to", DATES="2008 1956 1976", UNDATED=2)
    assert [s.measures["buildings"].sum() for s in load_study(path).blocks.surveys] == [0, 9, 1]


@pytest.mark.parametrize("parameter", ["LEAVE_OUT", "TUNNELS"])
def test_an_expression_keeps_a_way_from_cutting(town, parameter):
    ways = [
        layer_of("paths", "LineString", [("LineString(0 95, 200 95)", "path")], ["kind:string"]),
        layer_of("roads", "LineString", ["LineString(100 0, 100 100)"]),
    ]
    path = town(NETWORKS=ways, **{parameter: "KIND = 'path'"})
    assert [len(survey.blocks) for survey in load_study(path).blocks.surveys] == [2, 2]


@pytest.mark.parametrize(("gap", "count"), [(0, 1), (10, 2)])
def test_the_gap_closes_near_misses(town, gap, count):
    path = town(NETWORKS=[layer_of("roads", "LineString", ["LineString(100 0, 100 92)"])], GAP=gap)
    assert len(load_study(path).blocks.surveys[0].blocks) == count


def test_a_farm_takes_only_its_plot_unless_blocks_are_kept_whole(town):
    area = layer_of("area", "Polygon", [box(0, 0, 400, 100)])
    assert set(sequences(town(BUILT_UP_EDGE=True, AREA=area))) == {"C9>C3", "C3>C3", "C9>C9"}


@pytest.mark.parametrize("area", [{}, {"AREA": None}])
def test_buildings_alone_are_enough(town, area):
    assert list(changes(town(NETWORKS=[], **area))) == ["C9>C3"]


def test_ready_made_blocks_replace_the_networks(town):
    blocks = layer_of("cadastre", "Polygon", [box(0, 0, 95, 100), box(105, 0, 200, 100)])
    assert {"C9>C3", "C9>C9"} <= set(sequences(town(NETWORKS=[], BLOCKS=[blocks])))


def test_a_models_fields_are_matched_to_measures(town, tmp_path):
    (tmp_path / "m.pmml").write_text(document(model("TreeModel", split("x", 5))))
    path = town(MODEL=str(tmp_path / "m.pmml"), MODEL_FIELDS=["x", "buildings"])
    assert (len(sequences(path)), len(changes(path))) == (2, 1)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"START_FIELD": "built"}, "No layer has a field “built”"),
        ({"LAYER_DATES": "b1965=1956"}, "“b1965” in LAYER_DATES.* b1956, b2008"),
        ({"LAYER_DATES": "1956, 2008"}, "one date for each layer.* roads_2056, b1956, b2008"),
        ({"LAYER_DATES": "b1956=1950, b2008"}, "“b2008” has no equals sign"),
        ({"LAYER_DATES": "b1956=1950 1960"}, "is not a year"),
        ({"LEAVE_OUT": "knid = 'street'"}, "has the fields of knid"),
        ({"DATES": "1956"}, "only one date.* Add"),
        ({"DATES": "1956, 1990"}, "buildings of 1990"),
        ({"NETWORKS": [], "BUILDINGS": []}, "no layer to make blocks from. Choose"),
    ],
)
def test_wrong_input_is_explained_and_leaves_no_file(town, tmp_path, parameters, message):
    with pytest.raises(QgsProcessingException, match=message):
        town(**parameters)
    assert list(tmp_path.iterdir()) == []


def test_an_empty_layer_and_a_name_in_doubt_are_named(town):
    with pytest.raises(QgsProcessingException, match="“b2008”"):
        town(buildings("b1956", FARM), buildings("b2008", []))
    with pytest.raises(QgsProcessingException, match=r"“b 2002-2008”.*LAYER_DATES"):
        town(buildings("b1956", FARM), buildings("b 2002-2008", HOUSES))
