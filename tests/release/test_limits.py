"""Past each stated limit comes a clear refusal, within a cap on memory and on processor time."""

import json
import re
import sys

import pytest

from package import ROOT
from support.excesses import EXCESSES
from support.outside import run_python
from urban_fabric.core.classes.dissimilarity import MAX_CLASSES
from urban_fabric.core.classes.scoring import scope
from urban_fabric.core.clustering import limits
from urban_fabric.core.evolution.all_paths import MAX_VISITS
from urban_fabric.core.formats import cells, dissimilarity, pmml, series, xlsx
from urban_fabric.core.inputs import plan
from urban_fabric.core.results.zones import MAX_ZONES
from urban_fabric.ui.open_study import MAX_CLUSTERS

STATED = {
    "Dates in a study": [plan.MAX_DATES],
    "Classes": [MAX_CLASSES],
    "Distinct histories": [limits.MAX_HISTORIES],
    "Pairs of a history and a block": [MAX_VISITS],
    "Clusters": [MAX_CLUSTERS],
    "Zones": [MAX_ZONES],
    "PMML file": [pmml.MAX_MEGABYTES, pmml.MAX_ELEMENTS],
    "Depth of a decision tree": [pmml.DEEPEST_TREE],
    "Other nesting in PMML": [pmml.DEEPEST_NESTING],
    "A model": [scope.MAX_FIELDS, scope.MAX_EXPRESSIONS],
    "Dissimilarity file": [dissimilarity.MAX_MEGABYTES],
    "Series file": [series.MAX_MEGABYTES],
    "A table that is read": [cells.MAX_CELLS, cells.MAX_COLUMNS, cells.MAX_UNPACKED_MEGABYTES],
    "An exported sheet": [xlsx.MAX_ROWS, xlsx.MAX_COLUMNS],
    "From Python": [limits.MAX_DATES, limits.MAX_VALUES],
}


@pytest.fixture(scope="module")
def refusals(tmp_path_factory):
    return json.loads(run_python("-m", "support.excesses", tmp_path_factory.mktemp("limits")))


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are Linux's")
@pytest.mark.parametrize("name", EXCESSES)
def test_too_much_is_refused_within_the_caps(refusals, name):
    assert refusals[name]["ending"] == "refused", refusals[name]
    assert re.search(EXCESSES[name][1], refusals[name]["message"])


@pytest.mark.parametrize("what", STATED)
def test_the_manual_states_the_limits_that_the_code_keeps(what):
    page = (ROOT / "docs" / "limits.md").read_text(encoding="utf-8")
    (cell,) = re.findall(rf"^\| {what}[^|]*\|([^|]*)\|", page, re.MULTILINE)
    assert re.findall(r"\d[\d,]*\d", cell) == [f"{limit:,}" for limit in STATED[what]]
