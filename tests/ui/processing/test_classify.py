import csv

import pytest
from qgis.core import (
    NULL,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingFeedback,
    QgsProcessingOutputLayerDefinition,
    QgsProcessingUtils,
    QgsProject,
    QgsVectorLayer,
)

from support.layers import box, layer_of
from support.pmml import document, model, split
from urban_fabric.core.formats.pmml import read_model
from urban_fabric.ui.processing.classify import Classify

BOW_TIE = "Polygon((0 0, 10 10, 10 0, 0 10, 0 0))"


@pytest.fixture
def tree(tmp_path):
    (tmp_path / "tree.pmml").write_text(document(model("TreeModel", split("x", 1.2))))
    return str(tmp_path / "tree.pmml")


def classify(layer, **parameters):
    context, feedback = QgsProcessingContext(), QgsProcessingFeedback()
    parameters = {"INPUT": layer, "OUTPUT": "memory:", **parameters}
    algorithm = Classify().create()
    assert algorithm.checkParameterValues(parameters, context)[0]
    results, _ = algorithm.run(parameters, context, feedback, {}, False)
    output = context.takeResultLayer(results["OUTPUT"]) or QgsVectorLayer(results["OUTPUT"])
    return output, feedback.textLog()


def values(layer, field="class"):
    return [feature[field] for feature in layer.getFeatures()]


def test_every_feature_is_copied_with_its_class(tree):
    rows = [(box(0, 0, 10, 10), 1), (BOW_TIE, 2), (None, None)]
    layer = layer_of("blocks", "Polygon", rows, ["X:double"])
    output, log = classify(layer, MODEL=tree)
    assert values(output) == ["low", "high", NULL]
    assert [f.geometry().asWkt() for f in output.getFeatures()] == [
        f.geometry().asWkt() for f in layer.getFeatures()
    ]
    assert (output.crs(), layer.fields().names()) == (layer.crs(), ["X"])
    assert "1 feature got no class" in log


def test_the_default_model_is_used_without_a_file():
    names = read_model().fields
    row = [None, *(0.9 if name == "water" else 0 for name in names)]
    layer = layer_of("table", "None", [row], [f"{name}:double" for name in names])
    assert values(classify(layer)[0]) == ["C11"]


def test_numbers_held_as_text_in_a_chosen_field(tree):
    layer = layer_of(
        "table", "None", [(None, "1,1"), (None, " 1,3"), (None, "NA")], ["size:string"]
    )
    assert values(classify(layer, MODEL=tree, FIELDS=["x", "size"])[0]) == ["low", "high", NULL]


def test_an_existing_class_field_is_kept(tree, tmp_path):
    layer = layer_of("table", "None", [(None, 2, "mine")], ["x:integer", "Class:string"])
    output, _ = classify(layer, MODEL=tree, OUTPUT=str(tmp_path / "out.gpkg"))
    assert (values(output), values(output, "old_class")) == (["high"], ["mine"])


@pytest.mark.parametrize(
    ("field", "message"),
    [("size", r"needs the field x.*\nAvailable: size"), ("x", "“big” in the field x of feature 1")],
)
def test_a_fault_is_explained_and_nothing_is_written(tree, tmp_path, field, message):
    layer = layer_of("table", "None", [(None, "big")], [f"{field}:string"])
    with pytest.raises(QgsProcessingException, match=message):
        classify(layer, MODEL=tree, OUTPUT=str(tmp_path / "out.gpkg"))
    assert not (tmp_path / "out.gpkg").exists()


@pytest.mark.parametrize("program", ["knime", "rattle"])
def test_a_csv_file_gets_the_exporters_classes(shared_data, program):
    folder = shared_data / "pmml" / program
    path = str(folder / "pmml" / "DecisionTreeAudit.pmml")
    output, _ = classify(str(folder / "csv" / "Audit.csv"), MODEL=path)
    expected = csv.DictReader((folder / "csv" / "DecisionTreeAudit.csv").read_text().splitlines())
    assert values(output) == [row["Adjusted"] for row in expected]


def numbers(count=3):
    return layer_of("n", "Polygon", [(box(0, 0, 9, 9), x) for x in range(count)], ["x:double"])


@pytest.mark.parametrize("suffix", ["gpkg", "shp", "csv", "geojson"])
def test_a_file_can_be_classified_onto_itself_and_a_cancel_leaves_it_whole(tree, tmp_path, suffix):
    path = tmp_path / "out" / f"n.{suffix}"
    assert values(classify(numbers(), MODEL=tree, OUTPUT=str(path))[0]) == ["low", "low", "high"]
    before = {file: file.read_bytes() for file in path.parent.glob(f"*.{suffix}")}
    parameters = {"INPUT": str(path), "MODEL": tree, "OUTPUT": str(path)}
    feedback = QgsProcessingFeedback()
    feedback.progressChanged.connect(lambda percent: percent > 75 and feedback.cancel())
    with pytest.raises(QgsProcessingException, match="Cancelled"):
        Classify().create().run(parameters, QgsProcessingContext(), feedback, {}, False)
    assert {file: file.read_bytes() for file in before} == before
    output, _ = classify(str(path), MODEL=tree, OUTPUT=str(path))
    assert values(output) == values(output, "old_class") == ["low", "low", "high"]


def test_a_table_of_a_geopackage_is_replaced_beside_the_others(tree, tmp_path):
    path = tmp_path / "mine.gpkg"
    for table, count in ("one", 2), ("two", 1), ("two", 3):
        address = f"ogr:dbname='{path}' table=\"{table}\" (geom)"
        output, _ = classify(numbers(count), MODEL=tree, OUTPUT=address)
    assert values(output) == ["low", "low", "high"]
    assert values(QgsVectorLayer(f"{path}|layername=one")) == ["low", "low"]
    with pytest.raises(QgsProcessingException, match="holds other layers"):
        classify(numbers(), MODEL=tree, OUTPUT=str(path))


@pytest.mark.parametrize("name", ["out.gpkg", "out", None])
def test_the_result_is_offered_to_the_project_once(tree, tmp_path, name):
    project, context = QgsProject(), QgsProcessingContext()
    address = str(tmp_path / name) if name else "TEMPORARY_OUTPUT"
    output = QgsProcessingOutputLayerDefinition(address, project)
    parameters = {"INPUT": numbers(), "MODEL": tree, "OUTPUT": output}
    results, _ = Classify().create().run(parameters, context, QgsProcessingFeedback(), {}, False)
    assert list(context.layersToLoadOnCompletion()) == [results["OUTPUT"]]
    assert QgsProcessingUtils.mapLayerFromString(results["OUTPUT"], context).featureCount() == 3
