import pytest
from qgis.core import (
    QgsCoordinateTransformContext,
    QgsProcessingException,
    QgsProcessingFeatureSourceDefinition,
    QgsProject,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from support.algorithms import changes, run, sequences
from support.layers import box, layer_of
from support.projects import malta_layers
from urban_fabric.core.store import load_study

EAST = (box(200, 0, 300, 200), "C3")
FIGURE_5 = (
    [(box(0, 0, 300, 200), "C1")],
    [(box(0, 0, 200, 200), "C1"), EAST],
    [(box(0, 0, 200, 100), "C1"), (box(0, 100, 200, 200), "C5"), EAST],
    [(box(0, 0, 200, 200), "C7"), EAST],
    [(box(0, 0, 300, 200), "C3")],
)
FIELD, HOUSES = [(box(0, 0, 100, 100), "C9")], [(box(0, 0, 100, 100), "C3")]


def blocks(name, rows, field="Class"):
    return layer_of(name, "Polygon", rows, [f"{field}:string"])


def figure_5():
    return [blocks(f"blocks {1960 + 10 * step}", rows) for step, rows in enumerate(FIGURE_5)]


@pytest.fixture
def output(tmp_path):
    return tmp_path / "study.gpkg"


@pytest.mark.parametrize("paths", [0, 1])
def test_the_papers_figure_5_gives_its_three_sequences(output, paths):
    run("fromblocks", output, BLOCKS=figure_5(), CLASS_FIELDS="class", PATHS=paths)
    assert {sequence: row[0] for sequence, row in sequences(output).items()} == {
        "C1>C1>C1>C7>C3": 1,
        "C1>C1>C5>C7>C3": 1,
        "C1>C3>C3>C3>C3": 1,
    }


def test_malta_runs_from_its_zipped_geodatabases(output, shared_data):
    layers = [layer for layer in malta_layers(shared_data) if "— clc" in layer.name()]
    layers[::2] = [layer.source().removeprefix("/vsizip/") for layer in layers[::2]]
    log = run(
        "fromblocks",
        output,
        BLOCKS=layers,
        CLASS_FIELDS="code_06; code_12, CODE_18, code_24",
    )
    assert "clc2012_mt — clc06_MT (code_06): 2006" in log
    found = changes(output)
    assert max(found, key=lambda sequence: found[sequence][1]) == "323>323>243>243"
    layers = [QgsVectorLayer(f"{output}|layername=blocks_{date}") for date in (2006, 2012, 2018)]
    counts = [
        [len(f["clusters"].split(",")) for f in layer.getFeatures() if f["clusters"]]
        for layer in layers
    ]
    assert all(1 in each and max(each) > 1 for each in counts)


def test_a_layer_given_as_a_path_is_dated_by_its_sublayer(output):
    first = output.with_name("edition_2022.gpkg")
    run("fromblocks", first, BLOCKS=figure_5())
    run("fromblocks", output, BLOCKS=[f"{first}|layername=blocks_{year}" for year in (1960, 2000)])
    assert (list(sequences(output)), load_study(output).dates) == (["C1>C3"], (1960, 2000))


def saved(layer, path):
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerName = layer.name()
    if path.exists():
        options.actionOnExistingFile = QgsVectorFileWriter.CreateOrOverwriteLayer
    context = QgsCoordinateTransformContext()
    assert QgsVectorFileWriter.writeAsVectorFormatV3(layer, str(path), context, options)[0] == 0
    return str(path)


def test_a_plain_path_is_dated_by_the_layer_that_it_opens_or_by_its_whole_name(output):
    several = saved(blocks("use 1990", FIELD), output.with_name("edition 2024.gpkg"))
    saved(blocks("use 2000", HOUSES), output.with_name("edition 2024.gpkg"))
    dotted = saved(blocks("use", HOUSES), output.with_name("use.v1.2010.gpkg"))
    run("fromblocks", output, BLOCKS=[several, dotted])
    assert (list(sequences(output)), load_study(output).dates) == (["C9>C3"], (1990, 2010))


def test_dates_and_fields_may_be_lists(output):
    layers = [blocks("a 1990", FIELD), blocks("b 1995", HOUSES, "use")]
    run("fromblocks", output, BLOCKS=layers, DATES=[2000, 2010], CLASS_FIELDS=["class", "use"])
    assert (list(sequences(output)), load_study(output).dates) == (["C9>C3"], (2000, 2010))


def test_a_class_field_dates_a_layer_whose_name_does_not(output):
    layers = [blocks("old", FIELD, "CODE_12"), blocks("new 2020", HOUSES, "code_18")]
    run("fromblocks", output, BLOCKS=layers, CLASS_FIELDS="code_12, code_18")
    assert load_study(output).dates == (2012, 2020)


def test_dates_go_in_layer_order_and_override_names(output):
    layers = [blocks("new 1956", HOUSES), blocks("old", FIELD)]
    run("fromblocks", output, BLOCKS=layers, DATES="2008, 1950")
    assert (list(sequences(output)), load_study(output).dates) == (["C9>C3"], (1950, 2008))


@pytest.mark.parametrize(("dates", "expected"), [("", "C9>C3"), ("1956,2008", "C3>C9")])
def test_one_layer_with_several_fields_has_a_column_per_date(output, dates, expected):
    fields = ["c2008:string", "c1956:string"]
    table = layer_of("table", "Polygon", [(box(0, 0, 100, 100), "C3", "C9")], fields)
    run("fromblocks", output, BLOCKS=[table], CLASS_FIELDS="C2008,C1956", DATES=dates)
    assert list(sequences(output)) == [expected]


def test_the_trees_parameters_reach_the_study(output):
    parameters = {"TOLERANCE": 0, "TIMING": 2, "LINKAGE": 2, "WEIGHTING": 1, "CLUSTERS": 2}
    switches = {"ONLY_CHANGED": True, "LEAVE_OUT_NETWORKS": True}
    run("fromblocks", output, BLOCKS=figure_5(), **parameters, **switches)
    settings = load_study(output).settings
    tree = settings.tree
    assert (settings.tolerance, tree.timing, tree.linkage) == (0, 2, "complete")
    assert (tree.weighting, tree.only_changed, tree.leave_out_networks) == ("hectares", True, True)
    assert len({cluster for _, _, cluster in sequences(output).values()}) == 2


def test_measures_can_be_compared_in_place_of_classes(output):
    run("fromblocks", output, BLOCKS=figure_5(), MEASURES="Area, convexity", WINDOW=0)
    tree = load_study(output).settings.tree
    assert (tree.measures, tree.window) == (("area", "convexity"), 0)


def test_the_area_may_be_a_selection(output):
    area = layer_of("area", "Polygon", [box(0, 0, 200, 200), box(200, 0, 300, 200)])
    area.selectByIds([2])
    run("fromblocks", output, BLOCKS=figure_5(), AREA=area, SELECTED_AREA=True)
    assert list(sequences(output)) == ["C1>C3>C3>C3>C3"]


def test_a_selection_may_be_given_as_to_any_algorithm(output):
    area = layer_of("area", "Polygon", [box(0, 0, 200, 200), box(200, 0, 300, 200)])
    QgsProject.instance().addMapLayer(area).selectByIds([2])
    selection = QgsProcessingFeatureSourceDefinition(area.id(), selectedFeaturesOnly=True)
    run("fromblocks", output, BLOCKS=figure_5(), AREA=selection)
    QgsProject.instance().removeMapLayer(area)
    assert list(sequences(output)) == ["C1>C3>C3>C3>C3"]


@pytest.mark.parametrize(
    ("second", "parameters", "message"),
    [
        (None, {}, "only one date, 1956, for “old 1956”.* Add the layers of another date"),
        (("far 2008", [(box(900, 900, 999, 999), "C3")]), {}, "far 2008.* Check"),
        (("empty 2008", []), {}, "“empty 2008”.* (Choose|Check)"),
        (("new 1956", HOUSES), {}, "“old 1956” and “new 1956” are both of 1956. Correct"),
        (("new", HOUSES), {}, "“new” holds no year. Give “Dates”"),
        (("new 2002-2008", HOUSES), {}, "“new 2002-2008” holds several years.* Give “Dates”"),
        (("new 2008", HOUSES, "code"), {}, "“new 2008” has no field “class”. Choose"),
        (("new", HOUSES), {"DATES": "1956"}, "too few dates.* old 1956, new"),
        (("new", HOUSES), {"DATES": "56, 08"}, "“56” is not a year"),
        (("new 2008", HOUSES), {"CLASS_FIELDS": "a,b,c"}, "do not match the layers"),
        (("new 2008", HOUSES), {"AREA": QgsProcessingFeatureSourceDefinition("x")}, "“x” cannot"),
        (("new 2008", HOUSES), {"MEASURES": "height"}, "no measure called “height”"),
    ],
)
def test_wrong_input_is_named_and_leaves_no_file(output, second, parameters, message):
    layers = [blocks("old 1956", FIELD), *([blocks(*second)] if second else [])]
    with pytest.raises(QgsProcessingException, match=message):
        run("fromblocks", output, BLOCKS=layers, **parameters)
    assert list(output.parent.iterdir()) == []


def test_two_layers_of_one_date_are_refused_though_there_are_other_dates(output):
    layers = [blocks("a 1956", FIELD), blocks("b 1956", FIELD), blocks("c 2008", HOUSES)]
    with pytest.raises(QgsProcessingException, match=r"“a 1956”.*“b 1956”"):
        run("fromblocks", output, BLOCKS=layers)


def test_a_class_that_the_dissimilarity_lacks_is_named_with_its_layer(output):
    table = output.with_name("table.csv")
    table.write_text(",C9,C1\nC9,0,1\nC1,1,0\n")
    layers = [blocks("old 1956", FIELD), blocks("new 2008", HOUSES)]
    with pytest.raises(QgsProcessingException, match=r"“new 2008”.* lacks: C3\. Correct"):
        run("fromblocks", output, BLOCKS=layers, DISSIMILARITY=str(table))
    assert list(output.parent.iterdir()) == [table]
