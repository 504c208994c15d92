"""The worked examples of the PMML specification."""

import math

import numpy as np
import pytest

from support.pmml import load
from urban_fabric.core.formats.pmml import read_model


@pytest.fixture
def dmg(shared_data):
    return {path.stem: path for path in shared_data.glob("pmml/dmg/*/*.xml")}


def score(model, **row):
    columns = {field: [row.get(field)] for field in model.fields}
    return model.predict(columns)[0], dict(zip(model.classes, model.probabilities(columns)[0]))


def test_the_golfing_tree(dmg):
    row = {"temperature": 75, "humidity": 55, "windy": "false", "outlook": "overcast"}
    assert score(read_model(dmg["dmg_tree_normal"]), **row)[0] == "may play"


@pytest.mark.parametrize(
    ("strategy", "row", "expected", "shares"),
    [
        ("value_strategies", (45, 60, "sunny"), "no play", (0.4, 0, 0.6)),
        ("value_strategies", (None, None, "sunny"), "will play", (0.8, 0.04, 0.16)),
        ("value_strategies", (None, None, None), "will play", (0.6, 0.3, 0.1)),
        ("defaultChild", (40, 70, None), "no play", (0.4, 0, 0.6)),
        ("defaultChild", (None, 70, None), "will play", (0.9, 0.05, 0.05)),
        ("lastPrediction", (None, None, "sunny"), "will play", (0.8, 0.04, 0.16)),
        ("nullPredictedValue", (None, None, "sunny"), None, (math.nan,) * 3),
        ("aggregateNodes", (45, 90, None), "may play", (24 / 60, 28 / 60, 8 / 60)),
    ],
)
def test_strategies_for_missing_values(dmg, strategy, row, expected, shares):
    model = read_model(dmg[f"dmg_tree_missing_{strategy}"])
    found, probabilities = score(model, **dict(zip(("temperature", "humidity", "outlook"), row)))
    assert found == expected
    assert tuple(probabilities.values()) == pytest.approx(shares, nan_ok=True)


@pytest.mark.parametrize("name", ["dmg_rule_simple", "dmg_rule_compound"])
@pytest.mark.parametrize(
    ("criterion", "expected"),
    [("weightedSum", "drugA"), ("weightedMax", "drugB"), ("firstHit", "drugB")],
)
def test_ways_to_choose_among_rules(dmg, tmp_path, name, criterion, expected):
    model = load(tmp_path, dmg[name].read_text().replace("weightedSum", criterion))
    assert score(model, BP="HIGH", K=0.0621, Age=36, Na=0.5023)[0] == expected
    assert score(model, BP="LOW", K=0.0621, Age=36, Na=0.5023)[0] == "drugY"


def test_logistic_regression(dmg):
    found, shares = score(read_model(dmg["dmg_regression_logistic"]), x1=2.5, x2=2.6)
    y = 125.56601826 - 28.6617384 * 2.5 - 20.42027426 * 2.6
    assert (found, shares["no"]) == ("no", pytest.approx(1 / (1 + math.exp(-y))))


def test_regression_with_several_classes(dmg):
    model = read_model(dmg["dmg_regression_multi_classes"])
    found, shares = score(model, age=30, work=5, sex=0, minority=1)
    y = np.exp(
        [
            46.418 - 0.132 * 30 + 0.07867 * 5 - 20.525,
            51.169 - 0.302 * 30 + 0.155 * 5 - 21.389,
            25.478 - 0.154 * 30 + 0.266 * 5 - 2.639 + 0.2,
            0,
        ]
    )
    assert (found, list(shares.values())) == ("clerical", pytest.approx(y / y.sum()))


@pytest.mark.parametrize(
    "name",
    [
        "dmg_majority_vote_mining",
        "dmg_select_first_mining",
        "sas_3.1_iris_tree",
        "single_iris_dectree",
    ],
)
def test_iris_models_tell_the_three_species(dmg, name):
    model = read_model(dmg[name])
    others = {"day": 30, "continent": "asia" if "select_first" in name else "africa"}
    names = ("sepal_length", "sepal_width", "petal_length", "petal_width")
    flowers = {
        "setosa": (5.1, 3.5, 1.4, 0.2),
        "versicolor": (5.7, 2.8, 4.1, 1.3),
        "virginica": (7.1, 3.0, 5.9, 2.1),
    }
    for species, sizes in flowers.items():
        assert score(model, **others, **dict(zip(names, sizes)))[0].lower() == f"iris-{species}"


@pytest.mark.parametrize("edition", ["", "_revised"])
def test_votes_weighted_by_the_node_that_each_tree_reaches(dmg, edition):
    model = read_model(dmg[f"dmg_weighted_majority_vote_mining{edition}"])
    sizes = {"SEPALLEN": [5.1, 5.7, 7.1], "PETALLEN": [1.4, 4.1, 5.9], "PETALWID": [0.2, 1.3, 2.1]}
    assert model.predict({**sizes, "SEPALWID": [3.5, 2.8, 3.0]}) == ["1", "2", "3"]


def test_every_example_can_be_read(dmg):
    assert [len(read_model(path).classes) > 1 for path in dmg.values()] == [True] * 17
