"""The Processing reference is complete, and its examples run."""

import re
import shlex
import tempfile
from pathlib import Path

import pytest
from qgis.core import QgsProject

from support.algorithms import processing, run, sequences
from urban_fabric.ui.processing.provider import ALGORITHMS
from urban_fabric.ui.sample import load_sample

PAGE = (Path(__file__).parents[3] / "docs" / "processing.md").read_text(encoding="utf-8")


def examples(language):
    return re.findall(rf"```{language}\n(.*?)```", PAGE, re.DOTALL)


@pytest.fixture
def sample():
    load_sample(QgsProject.instance())
    yield
    QgsProject.instance().clear()


@pytest.mark.parametrize("kind", ALGORITHMS)
def test_every_parameter_is_described(kind):
    algorithm = kind().create()
    names = [f"urbanfabric:{algorithm.name()}"]
    names += [parameter.name() for parameter in algorithm.parameterDefinitions()]
    assert [name for name in names if f"`{name}`" not in PAGE] == []


def test_the_examples_run(sample, tmp_path, monkeypatch):
    processing()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    names = {}
    for example in examples("python"):
        exec(example, names)
    folder = names["folder"]
    assert len({row[2] for row in sequences(folder / "town.gpkg").values()} - {None}) == 6
    written = re.findall(r'"OUTPUT": str\(folder / "(.*?)"\)', PAGE)
    assert [name for name in written if not (folder / name).stat().st_size] == []

    monkeypatch.chdir(folder)
    (command,) = examples("sh")
    _, _, identifier, _, *words = shlex.split(command.replace("\\\n", ""))
    values = {}
    for name, _, value in (word.partition("=") for word in words):
        values.setdefault(name, []).append(value)
    parameters = {name: each if each[1:] else each[0] for name, each in values.items()}
    output = folder / parameters.pop("OUTPUT")
    run(identifier.partition(":")[2], output, **parameters)
    assert "C9>C3" in sequences(output)
