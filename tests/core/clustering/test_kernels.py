"""Each case is a new Python, since numba is imported, and fails, once in a process."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from support.sequences import random_sequences
from urban_fabric.core.clustering import cluster_sequences, cluster_series

ROOT = Path(__file__).resolve().parents[3]
SEQUENCES = random_sequences(0, 200, stay=0.5)
SERIES = [[len(code) + ord(code[-1]) / 7 for code in row] for row in SEQUENCES[:30]]
EXPECTED = [cluster_sequences(SEQUENCES).linkage.tolist(), cluster_series(SERIES).linkage.tolist()]
SCRIPT = """
import importlib, json, sys
name, eager, sequences, series = json.load(sys.stdin)
clustering = importlib.import_module(name + ".core.clustering")
if eager:
    clustering.kernels._COMPILING_SECONDS = -9
trees = [clustering.cluster_sequences(sequences)]
trees += [clustering.cluster_series(series)] if series else []
loaded = sorted({"numba", "scipy", "qgis", "PyQt5"} & set(sys.modules))
json.dump({
    "linkages": [tree.linkage.tolist() for tree in trees],
    "loaded": loaded,
    "compiled": [bool(v.result()) for v in clustering.sdtw._warp._versions.values()],
    "advice": [clustering.numba_would_help(count, 6) for count in (3000, 60000)],
}, sys.stdout)
"""


@pytest.fixture
def installed(tmp_path):
    folder = tmp_path / "mes données" / "plugin"
    shutil.copytree(ROOT / "core", folder / "core", ignore=shutil.ignore_patterns("__pycache__"))
    return folder


def run(package, eager=True, series=SERIES, **environment):
    inherited = {key: value for key, value in os.environ.items() if key != "NUMBA_CACHE_DIR"}
    finished = subprocess.run(
        [sys.executable, "-c", SCRIPT],
        input=json.dumps([package.name, eager, SEQUENCES, series]),
        env={**inherited, **environment},
        cwd=package.parent,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert finished.returncode == 0, finished.stderr
    result = json.loads(finished.stdout)
    assert result["linkages"] == EXPECTED[: 2 if series else 1]
    return result


def test_small_work_imports_neither_numba_nor_scipy_nor_qgis(installed):
    result = run(installed, eager=False)
    assert (result["loaded"], result["advice"]) == ([], [False, False])


@pytest.mark.parametrize("fault", ["ImportError", "SystemError", "KeyError"])
def test_an_absent_or_broken_numba_gives_the_same_trees_and_advice_for_large_jobs(installed, fault):
    (installed.parent / "numba.py").write_text(f"raise {fault}")
    result = run(installed)
    assert (result["compiled"], result["advice"]) == ([False], [False, True])


def test_a_numba_that_imports_but_cannot_compile_gives_the_same_trees(installed):
    (installed.parent / "numba.py").write_text("class config: DISABLE_JIT = 0")
    assert run(installed)["compiled"] == [False]


def test_a_numba_that_is_switched_off_is_left_alone(installed):
    assert run(installed, NUMBA_DISABLE_JIT="1")["compiled"] == [False]


def test_kernels_compile_where_no_folder_is_writable(installed):
    # A file where a folder should be stops the administrator too, as permissions would not.
    blocked = installed / "core" / "clustering" / "__pycache__"
    blocked.touch()
    folders = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "LOCALAPPDATA"], str(blocked))
    assert run(installed, series=[], **folders)["compiled"] == [True]


def test_the_cache_survives_a_new_package_name_and_damage(installed):
    run(installed, series=[])
    renamed = installed.rename(installed.with_name("renamed"))
    assert run(renamed, series=[])["compiled"] == [True]
    cached = list(renamed.rglob("*.nbc"))
    assert cached
    for file in cached:
        file.write_bytes(b"cut short")
    assert run(renamed, series=[])["compiled"] == [True]
