import math

import numpy as np
import pytest

from support.pmml import (
    TRUE,
    compare,
    document,
    ensemble,
    load,
    model,
    node,
    number_field,
    split,
    text_field,
)
from urban_fabric.core.classes.model import match_fields
from urban_fabric.core.common.errors import Cancelled, StudyError
from urban_fabric.core.common.progress import Listener, Progress
from urban_fabric.core.formats.pmml import read_model

NAN = math.nan


def tree(root, **attributes):
    return model("TreeModel", root, **attributes)


def test_a_model_needs_only_the_fields_that_it_uses(tmp_path):
    assert load(tmp_path, document(tree(split("y", 1)))).fields == ("y",)


def test_rows_are_scored_alike_in_any_number(tmp_path):
    classifier = load(tmp_path, document(tree(split("x", 0.5))))
    x = np.random.default_rng(0).random(70_000)
    assert classifier.predict({"x": x}) == np.where(x > 0.5, "high", "low").tolist()
    assert classifier.predict({"x": []}) == []


def test_scoring_can_be_cancelled():
    class Impatient(Listener):
        def is_cancelled(self):
            return True

    default = read_model()
    with pytest.raises(Cancelled):
        default.predict(dict.fromkeys(default.fields, (1,)), Progress(Impatient()))


@pytest.mark.parametrize(
    ("treatment", "expected"),
    [
        ("", ["low", None, None, None]),
        ('invalidValueTreatment="asIs"', ["low", "high", None, None]),
        ('missingValueReplacement="7"', ["low", None, "high", "high"]),
        ('invalidValueTreatment="asMissing" missingValueReplacement="0"', ["low"] * 4),
        ('invalidValueTreatment="asValue" invalidValueReplacement="0"', ["low", "low", None, None]),
        (
            'invalidValueTreatment="asIs" outliers="asExtremeValues" highValue="4"',
            ["low", "low", None, None],
        ),
        (
            'invalidValueTreatment="asIs" outliers="asMissingValues" lowValue="2"',
            [None, "high", None, None],
        ),
    ],
)
def test_invalid_missing_and_outlying_inputs(tmp_path, treatment, expected):
    limits = '<Interval closure="closedOpen" leftMargin="0" rightMargin="10"/>'
    field = number_field("x", limits + '<Value value="-999" property="missing"/>')
    body = tree(split("x", 5), schema=f'<MiningField name="x" {treatment}/>')
    assert load(tmp_path, document(body, field)).predict({"x": [1, 10, NAN, -999]}) == expected


def test_categories_match_in_any_case_and_as_numbers(tmp_path):
    members = '<SimpleSetPredicate field="use" booleanOperator="isIn"><Array type="string">'
    members += r'"Old \"town\"" 1.0</Array></SimpleSetPredicate>'
    root = node("", TRUE, node("in", members), node("out"))
    field = text_field("use", "Old &quot;town&quot;", "1.0", "2.0")
    classifier = load(tmp_path, document(tree(root, missingValueStrategy="nullPrediction"), field))
    assert classifier.predict({"use": [' old "TOWN"', "2", "other", None]}) == [
        "in",
        "out",
        None,
        None,
    ]
    assert classifier.predict({"use": np.array([1, 2, NAN])}) == ["in", "out", None]


def test_a_float_field_is_compared_in_32_bits(tmp_path):
    text = document(tree(split("x", 0.1)), number_field("x", data_type="float"))
    assert load(tmp_path, text).predict({"x": [0.1, 0.1 + 1e-12, 0.1001]}) == ["low", "low", "high"]


@pytest.mark.parametrize(
    ("operator", "expected"),
    [("and", "T?F?FF"), ("or", "TTT??F"), ("xor", "F?T??F"), ("surrogate", "TTT?FF")],
)
def test_logic_with_unknowns(tmp_path, operator, expected):
    parts = compare("x", "equal", 1) + compare("y", "equal", 1)
    predicate = f'<CompoundPredicate booleanOperator="{operator}">{parts}</CompoundPredicate>'
    body = tree(
        node("?", TRUE, node("T", predicate), node("F")), missingValueStrategy="lastPrediction"
    )
    columns = {"x": [1, 1, 1, NAN, NAN, 0], "y": [1, NAN, 0, NAN, 0, 0]}
    assert "".join(load(tmp_path, document(body)).predict(columns)) == expected


@pytest.mark.parametrize(
    ("method", "options", "expected"),
    [
        ("majorityVote", "", ["a", "b", "b", None]),
        ("majorityVote", 'missingPredictionTreatment="skipSegment"', ["a", "b", "b", "a"]),
        ("majorityVote", 'x-missingPredictionTreatment="returnMissing"', ["a", "b", None, None]),
        ("weightedMajorityVote", "", ["a", "a", None, "a"]),
        ("average", "", ["a", "b", None, None]),
        ("weightedAverage", "", ["a", "a", None, None]),
        ("median", "", ["a", "b", None, None]),
        ("max", "", ["a", "a", None, None]),
        ("selectFirst", "", ["a", "a", None, "a"]),
        ("selectFirst", 'missingPredictionTreatment="skipSegment"', ["a", "a", "b", "a"]),
    ],
)
def test_ways_to_combine_models(tmp_path, method, options, expected):
    members = [
        tree(split(field, limit, "a", "b")) for field, limit in (("x", 5), ("y", 1), ("y", 2))
    ]
    body = ensemble(method, *members, weights=[5, 1, 1], options=options)
    columns = {"x": [0, 0, NAN, 0], "y": [0, 9, 9, NAN]}
    assert load(tmp_path, document(body)).predict(columns) == expected


def test_a_segment_may_weigh_each_row_differently(tmp_path):
    weight = '<VariableWeight field="y"/>'
    body = ensemble("weightedMajorityVote", tree(node("a")) + weight, tree(node("b")))
    assert load(tmp_path, document(body)).predict({"y": [0.5, 2]}) == ["b", "a"]


def test_priors_answer_where_the_model_cannot(tmp_path):
    priors = '<TargetValue value="low" priorProbability="0.2"/>'
    priors += '<TargetValue value="high" priorProbability="0.8"/>'
    body = model("TreeModel", f"<Targets><Target>{priors}</Target></Targets>", split("x", 5))
    assert load(tmp_path, document(body)).predict({"x": [0, NAN]}) == ["low", "high"]


def test_ordinal_regression(tmp_path):
    body = model(
        "GeneralRegressionModel",
        '<PPMatrix><PPCell value="1" predictorName="x" parameterName="p1"/></PPMatrix>',
        '<ParamMatrix><PCell targetCategory="a" parameterName="p0" beta="-2"/>',
        '<PCell targetCategory="b" parameterName="p0" beta="2"/>',
        '<PCell parameterName="p1" beta="-1"/></ParamMatrix>',
        modelType="ordinalMultinomial",
        cumulativeLink="logit",
    )
    classifier = load(tmp_path, document(body, number_field("x") + text_field("class", *"abc")))
    assert classifier.predict({"x": [-5, 0, 5, NAN]}) == ["a", "b", "c", None]
    tail = 1 / (1 + math.exp(2))
    assert classifier.probabilities({"x": [0]})[0] == pytest.approx([tail, 1 - 2 * tail, tail])


def needing(folder, *names):
    root = node("a", TRUE, *(node("b", compare(name, "equal", 1)) for name in names))
    return load(folder, document(tree(root), "".join(map(number_field, names))))


def test_fields_match_by_name_or_by_choice(tmp_path):
    classifier = needing(tmp_path, "Size.Mean", "AREA", "large_share", "densite")
    available = ["size_mean", "area", "large_shar", "density"]
    assert list(match_fields(classifier, available, {"Densite": "DENSITY"}).values()) == available


def test_unmatched_fields_are_listed_with_those_available(tmp_path):
    classifier = needing(tmp_path, "area", "elongation_mean", "elongation_sd")
    with pytest.raises(StudyError, match=r"elongation_mean, elongation_sd.*\nAvailable: area, el"):
        match_fields(classifier, ["area", "elongation"], {})
