import random

import numpy as np
import pytest

from support.fuzz import damaged_bytes, damaged_xml
from support.pmml import TRUE, compare, document, ensemble, load, model, node, split
from urban_fabric.core.common.errors import StudyError
from urban_fabric.core.formats import pmml
from urban_fabric.core.formats.pmml import DEFAULT_MODEL, read_model

TREE = document(model("TreeModel", split("x", 1)))
X = '<FieldRef field="x"/>'


def deriving(dictionary):
    return document(model("TreeModel", split("z", 1)), dictionary=dictionary)


def derived(expression, name="z"):
    return f'<DerivedField name="{name}" dataType="double">{expression}</DerivedField>'


def chain(depth):
    levels = (f"<Node>{TRUE}{node(i % 7, compare('x', 'lessOrEqual', i))}" for i in range(depth))
    return document(model("TreeModel", *levels, "</Node>" * depth))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (document(model("NeuralNetwork")), r"NeuralNetwork \(line 1\), which is not supported"),
        (TREE.replace(TRUE, TRUE + "<Regression/>"), "uses Regression"),
        (deriving(derived("<TextIndex/>")), "uses TextIndex"),
        (deriving(derived(f'<Apply function="erf">{X}</Apply>')), 'Apply function="erf"'),
        (document(ensemble("selectAll", model("TreeModel", node("a")))), "selectAll"),
        (TREE.replace("lessOrEqual", "near"), 'operator="near"'),
        (TREE.replace("classification", "regression"), "a number, not a class"),
        (TREE.replace('value="1"', 'value="one"'), '"one" is missing or wrong'),
        (TREE.replace('field="x"', 'field="w"'), 'field="w" is missing or wrong'),
        (TREE.replace('version="4.4"', 'version="2.1"'), "not a whole PMML 3 or 4"),
        (document(""), "no model"),
        (TREE[:-20], "not a whole PMML"),
        ("<qgis/>", "not a whole PMML"),
        ("", "not a whole PMML"),
        (
            deriving(derived('<FieldRef field="w"/>') + derived('<FieldRef field="z"/>', "w")),
            "wrong",
        ),
    ],
    ids=lambda value: "" if "<" in value else value[:20],
)
def test_what_cannot_be_scored_is_refused_by_name(tmp_path, text, message):
    with pytest.raises(StudyError, match=rf"“model.pmml”.*{message}"):
        load(tmp_path, text)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(StudyError, match=r"gone\.pmml”: The file is not there"):
        read_model(tmp_path / "gone.pmml")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_the_declared_encoding_is_followed(tmp_path, encoding):
    declaration = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>'
    path = tmp_path / "modèle.xml"
    path.write_bytes((declaration + TREE.replace("low", "forêt")).encode(encoding))
    assert read_model(path).predict({"x": [0]}) == ["forêt"]


def test_an_outside_entity_is_never_loaded(tmp_path):
    other = tmp_path / "other.txt"
    other.write_text("private")
    doctype = f'<!DOCTYPE PMML [<!ENTITY other SYSTEM "{other.as_uri()}">]>'
    with pytest.raises(StudyError, match="ENTITY") as refusal:
        load(tmp_path, doctype + deriving(derived("<Constant>&other;</Constant>")))
    assert "private" not in str(refusal.value)


def test_an_outside_doctype_is_not_read(tmp_path):
    other = tmp_path / "other.dtd"
    other.write_text('<!ENTITY other "private">')
    doctype = f'<!DOCTYPE PMML SYSTEM "{other.as_uri()}">'
    assert load(tmp_path, doctype + TREE).fields == ("x",)
    with pytest.raises(StudyError):
        load(tmp_path, doctype + deriving(derived("<Constant>&other;</Constant>")))


@pytest.mark.parametrize("use", ["", '<!ATTLIST PMML note CDATA "&e9;">'])
def test_nested_entities_are_never_expanded(tmp_path, use):
    entities = "".join(f'<!ENTITY e{i + 1} "{f"&e{i};" * 10}">' for i in range(9))
    with pytest.raises(StudyError):
        load(
            tmp_path,
            f'<!DOCTYPE PMML [<!ENTITY e0 "x">{entities}{use}]>' + TREE.replace("low", "&e9;"),
        )


def test_a_tree_of_20000_leaves_in_one_chain(tmp_path):
    x = [0, 12_345, 19_999, 20_000]
    assert load(tmp_path, chain(20_000)).predict({"x": x}) == ["0", "4", "0", None]


@pytest.mark.parametrize(
    ("limit", "message"),
    [("DEEPEST_TREE", "50 levels"), ("MAX_ELEMENTS", "50 XML elements")],
)
def test_a_model_past_a_limit_is_refused(tmp_path, monkeypatch, limit, message):
    monkeypatch.setattr(pmml, limit, 50)
    with pytest.raises(StudyError, match=message):
        load(tmp_path, chain(60))


def test_a_huge_file_is_refused_unread(tmp_path):
    with (tmp_path / "huge.pmml").open("wb") as file:
        file.truncate(201_000_000)
    with pytest.raises(StudyError, match="200 MB"):
        read_model(tmp_path / "huge.pmml")


@pytest.mark.parametrize("tag", ['Apply function="abs"', "Extension"])
def test_endless_nesting_is_refused(tmp_path, tag):
    with pytest.raises(StudyError, match="100 nested"):
        load(tmp_path, deriving(derived(f"<{tag}>" * 100_000)))


@pytest.mark.parametrize(("step", "message"), [(0, "too deeply"), (1, "100,000 operations")])
def test_functions_that_never_end_are_refused(tmp_path, step, message):
    calls = [f'<Apply function="f{i + step}"/>' for i in range(40)]
    functions = "".join(
        f'<DefineFunction name="f{i}"><Apply function="+">{call * 2}</Apply></DefineFunction>'
        for i, call in enumerate(calls)
    )
    functions += '<DefineFunction name="f40"><Constant>1</Constant></DefineFunction>'
    with pytest.raises(StudyError, match=message):
        load(tmp_path, deriving(functions + derived(calls[0])))


def classes_or_refusal(path, content):
    path.write_bytes(content)
    try:
        found = read_model(path)
        columns = dict.fromkeys(
            [*found.fields, "other"], np.array([0, 1, 2.5, -60, np.nan, np.inf])
        )
        return len(found.predict(columns))
    except StudyError:
        return "refused"


def test_damaged_bytes_are_scored_or_explained(tmp_path):
    rng, content = random.Random(0), DEFAULT_MODEL.read_bytes()
    results = {classes_or_refusal(tmp_path / "m", damaged_bytes(content, rng)) for _ in range(200)}
    assert results == {6, "refused"}


def test_damaged_models_are_scored_or_explained(tmp_path, shared_data):
    rng, results = random.Random(0), set()
    paths = sorted(
        path for path in shared_data.glob("pmml/*/*/*ml") if path.stat().st_size < 15_000
    )
    for path in paths * 20:
        text = damaged_xml(damaged_xml(path.read_text(), rng), rng)
        results.add(classes_or_refusal(tmp_path / "m", text.encode()))
    assert results == {6, "refused"}
