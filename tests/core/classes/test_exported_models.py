"""Models as KNIME and R exported them give those programs' own results, row for row."""

import csv

import numpy as np
import pytest

from urban_fabric.core.formats.pmml import read_model

EXPORTS = [
    *(
        ("knime", model, table)
        for model in ("DecisionTree", "DecisionTreeEnsemble", "GeneralRegression", "RuleSet")
        for table in ("Audit", "Iris")
    ),
    *(
        ("rattle", model, table)
        for model in ("DecisionTree", "LogisticRegression", "RandomForest")
        for table in ("Audit", "Iris")
    ),
    ("rattle", "DecisionTreeXform", "Iris"),
    ("rattle", "RandomForestXform", "Iris"),
    ("rattle", "GeneralRegression", "Audit"),
]


def read_columns(path):
    header, *rows = csv.reader(path.read_text().splitlines())
    return dict(zip(header, map(list, zip(*rows))))


@pytest.mark.parametrize(("program", "name", "table"), EXPORTS)
def test_classes_and_probabilities_are_the_exporters(shared_data, program, name, table):
    folder = shared_data / "pmml" / program
    model = read_model(folder / "pmml" / f"{name}{table}.pmml")
    inputs = read_columns(folder / "csv" / f"{table}.csv")
    expected = read_columns(folder / "csv" / f"{name}{table}.csv")
    target = "Species" if table == "Iris" else "Adjusted"

    assert model.predict(inputs) == expected[target]
    for code, shares in zip(model.classes, model.probabilities(inputs).T):
        for column in {f"Probability_{code}", f"P ({target}={code})"} & expected.keys():
            assert shares == pytest.approx(np.array(expected[column], dtype=float), abs=1e-7)


def test_every_export_is_listed(shared_data):
    assert len(list(shared_data.glob("pmml/*/pmml/*.pmml"))) == len(EXPORTS)
