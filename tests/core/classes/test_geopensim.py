import math
import re

import numpy as np
import pytest

from urban_fabric.core.formats.pmml import GEOPENSIM_MODEL, read_model

MODEL = read_model(GEOPENSIM_MODEL)
EMPTY = {"buildings": 0, "density": 0, "area": 5000, "elongation": 0.5, "width": 50}
BUILT = {**EMPTY, "buildings": 20, "density": 0.15}


@pytest.mark.parametrize(
    ("measures", "expected"),
    [
        ({**BUILT, "water": 0.8}, "C11"),
        ({**EMPTY, "roundabout": 1}, "C10"),
        ({**EMPTY, "width": 5}, "C10"),
        ({**EMPTY, "elongation": 0.1}, "C10"),
        (EMPTY, "C9"),
        ({**BUILT, "density": 0.01, "width": 5}, "C9"),
        ({**BUILT, "area": 100_000, "large_share": 0.5, "size_mean": 120}, "C9"),
        ({**BUILT, "size_mean": 120}, "C3"),
        ({**BUILT, "size_mean": 900, "density": 0.6, "size_sd": 500}, "C1"),
        ({**BUILT, "size_mean": 3000, "convexity_mean": 0.9}, "C8"),
        ({}, None),
    ],
)
def test_typical_blocks(measures, expected):
    row = {"water": 0, "roundabout": 0, **measures}
    assert MODEL.predict({name: [row.get(name, math.nan)] for name in MODEL.fields}) == [expected]


def test_built_blocks_follow_the_published_thresholds(shared_data):
    table = re.findall(
        r"\| (.+ [≤>] .+) \| (C\d+) \|", (shared_data.parent / "block-rules.md").read_text("utf-8")
    )
    rules = [([test.split() for test in tests.split("; ")], code) for tests, code in table]
    rng, count = np.random.default_rng(0), 5000
    columns = {name: np.zeros(count) for name in MODEL.fields}
    tests = [test for conditions, _ in rules for test in conditions]
    for name in {name for name, _, _ in tests}:
        limits = [float(limit) for other, _, limit in tests if other == name]
        columns[name] = rng.choice(limits, count) * rng.choice([0.7, 1, 1.0001, 1.3], count)

    def first_match(row):
        for conditions, code in rules:
            if all((columns[n][row] > float(x)) == (sign == ">") for n, sign, x in conditions):
                return code
        return "C3"

    expected = [first_match(row) for row in range(count)]
    assert set(expected) == {f"C{number}" for number in range(1, 9)}
    assert MODEL.predict(columns) == expected
