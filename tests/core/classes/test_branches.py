"""Reference classes, ordinal text, and invalid results in branches that a row never takes."""

import csv
from pathlib import Path

import pytest

from support.pmml import TRUE, compare, document, ensemble, load, model, node, split, text_field
from urban_fabric.core.formats.pmml import read_model

WEKA = Path(__file__).parents[2] / "cases" / "weka-logistic"
RATIO = (
    '<DerivedField name="ratio" dataType="double">'
    '<Apply function="/"><FieldRef field="y"/><FieldRef field="x"/></Apply></DerivedField>'
    '<DerivedField name="guarded" dataType="double"><Apply function="if"><FieldRef field="x"/>'
    '<FieldRef field="ratio"/><Constant>0</Constant></Apply></DerivedField>'
)
IS_ZERO, IS_HIGH = compare("x", "equal", 0), compare("ratio", "greaterThan", 1)
NOT_ZERO = compare("x", "notEqual", 0)


@pytest.mark.parametrize("name", ["two", "three"])
def test_wekas_logistic_gives_wekas_answers(name):
    rows = list(csv.DictReader((WEKA / f"{name}.csv").read_text().splitlines()))
    found = read_model(WEKA / f"{name}.pmml").predict({k: [r[k] for r in rows] for k in rows[0]})
    assert found == (WEKA / f"{name}.txt").read_text().split()


def tree(*children, **attributes):
    return model("TreeModel", node("low", TRUE, *children, node("low")), **attributes)


def rules(*pairs):
    listed = "".join(f'<SimpleRule score="{score}">{test}</SimpleRule>' for score, test in pairs)
    return model(
        "RuleSetModel", f'<RuleSet><RuleSelectionMethod criterion="firstHit"/>{listed}</RuleSet>'
    )


def compound(operator, *parts):
    return f'<CompoundPredicate booleanOperator="{operator}">{"".join(parts)}</CompoundPredicate>'


@pytest.mark.parametrize(
    "body",
    [
        tree(node("low", IS_ZERO), node("high", IS_HIGH)),
        tree(node("low", IS_ZERO), node("high", IS_HIGH), missingValueStrategy="aggregateNodes"),
        tree(node("high", compound("and", NOT_ZERO, IS_HIGH))),
        tree(node("low", compound("or", IS_ZERO, compare("ratio", "lessThan", 1))), node("high")),
        model("TreeModel", split("guarded", 1)),
        rules(("low", IS_ZERO), ("high", IS_HIGH), ("low", TRUE)),
        ensemble("selectFirst", tree(node("high", IS_HIGH)), tree()).replace(TRUE, NOT_ZERO, 1),
    ],
)
def test_a_division_by_zero_counts_only_where_it_is_used(body, tmp_path):
    found = load(tmp_path, document(body, dictionary=RATIO)).predict({"x": [0, 1, 4], "y": [2] * 3})
    assert found == ["low", "high", "low"]


def test_a_row_that_does_use_a_division_by_zero_has_no_class(tmp_path):
    text = document(tree(node("high", IS_HIGH)), dictionary=RATIO)
    assert load(tmp_path, text).predict({"x": [0, 1], "y": [2, 2]}) == [None, "high"]


@pytest.mark.parametrize(("field", "value"), [("size", "medium"), ("copy", "medium"), ("over", 0)])
def test_ordinal_text_is_compared_in_its_own_order(field, value, tmp_path):
    size = text_field("size", "small", "medium", "large").replace("categorical", "ordinal")
    derived = (
        '<DerivedField name="copy" dataType="string"><FieldRef field="size"/></DerivedField>'
        '<DerivedField name="over" dataType="double"><Apply function="greaterThan">'
        '<FieldRef field="size"/><Constant>medium</Constant></Apply></DerivedField>'
    )
    text = document(model("TreeModel", split(field, value)), size + text_field("class"), derived)
    found = load(tmp_path, text).predict({"size": ["small", "medium", "large", None]})
    assert found == ["low", "low", "high", None]
