"""Each way to install, tried outside the checkout, runs the main job and gives the same study."""

import json
import os
import re
import shutil
import sys
from zipfile import ZipFile

import numpy as np
import pytest

from desktop import outside_checkout, start_qgis
from package import ROOT
from support.outside import HARNESS, run, run_installed
from urban_fabric.core.clustering import cluster_sequences
from urban_fabric.core.store import load_study

PIP = (sys.executable, "-m", "pip")
OFFLINE = ("--no-deps", "--no-index", "--no-build-isolation", "--no-cache-dir")

MAIN_JOB = """
import gc, json, urban_fabric
urban_fabric.classFactory(None).initProcessing()
gc.collect()
import processing
from qgis.core import QgsProcessingException
try:
    processing.run("urbanfabric:fromtopography", json.loads(sys.argv[1]))
except QgsProcessingException as error:
    print(error)
else:
    print(urban_fabric.__file__)
"""
WITHOUT_QGIS = """
import json, sys
sys.modules.update(dict.fromkeys(["qgis", "PyQt5", "PyQt6", "osgeo"]))
from urban_fabric.core import clustering
sequences = json.loads(sys.argv[1])
print(json.dumps([clustering.__file__, clustering.cluster_sequences(sequences).cut(2)]))
"""
ALWAYS_COMPILING = """
from urban_fabric.core.clustering import kernels
kernels._COMPILING_SECONDS -= 9
"""
OPEN_THE_DOCK = """
import os, pathlib, qgis.utils
from qgis.PyQt.QtWidgets import QTextEdit
try:
    qgis.utils.plugins["urban_fabric"].try_sample()
    said = qgis.utils.iface.messageBar().currentItem().findChild(QTextEdit).toPlainText()
    pathlib.Path("said.txt").write_text(said, encoding="utf-8")
finally:
    os._exit(0)
"""
ADVICE = r"needs the Python package {0}\. In .*, type: .*install.*{0}.*restart QGIS"


def job(town, study, output):
    def layers(*names):
        return [f"{town}|layername={name}" for name in names]

    return {
        "NETWORKS": layers("railway", *(f"roads_{date}" for date in study.dates)),
        "WATER": layers("river"),
        "BUILDINGS": layers(*(f"buildings_{date}" for date in study.dates)),
        "AREA": layers("study_area")[0],
        "OUTPUT": str(output),
    }


def assert_same_study(path, expected):
    found = load_study(path)
    assert found.histories.sequences == expected.histories.sequences
    assert found.typology.pruning == expected.typology.pruning
    np.testing.assert_array_equal(found.tree.linkage, expected.tree.linkage)


@pytest.fixture
def run_job(town, expected, tmp_path):
    def run_job(*folders, first=""):
        parameters = json.dumps(job(town, expected, tmp_path / "étude.gpkg"))
        return run_installed(HARNESS + first + MAIN_JOB, parameters, folders=[tmp_path, *folders])

    return run_job


@pytest.fixture(scope="module")
def repository(tmp_path_factory):
    """Give a git repository of the working tree, under another name than the package's."""
    folder = tmp_path_factory.mktemp("git") / "a-clone"
    left_out = shutil.ignore_patterns(".git", ".*_cache", "__pycache__", "build", "dist")
    shutil.copytree(ROOT, folder, ignore=left_out)
    git = ("git", "-C", folder, "-c", "user.name=test", "-c", "user.email=")
    for command in (["init"], ["add", "."], ["commit", "--no-gpg-sign", "-n", "-m", "Test"]):
        run(*git, *command)
    return folder


@pytest.fixture(scope="module")
def wheel(repository):
    run(*PIP, "wheel", *OFFLINE, "-w", repository.parent, repository)
    (built,) = repository.parent.glob("*.whl")
    return built


@pytest.fixture(scope="module", params=["wheel", "git"])
def site(request, repository, wheel, tmp_path_factory):
    folder = tmp_path_factory.mktemp("site")
    source = wheel if request.param == "wheel" else f"git+{repository.as_uri()}"
    run(*PIP, "install", *OFFLINE, "--no-compile", "--target", folder, source)
    return folder


def test_the_wheel_holds_what_the_zip_holds(wheel, archive):
    with ZipFile(wheel) as built:
        names = {name for name in built.namelist() if ".dist-info/" not in name}
    assert names == set(archive.namelist())


def test_pip_gives_the_clustering_without_qgis_or_qt(site):
    sequences = [["C9", "C3"], ["C9", "C5", "C3"], ["C1", "C1"]]
    file, codes = json.loads(run_installed(WITHOUT_QGIS, json.dumps(sequences), folders=[site]))
    assert file.startswith(str(site))
    assert codes == cluster_sequences(sequences).cut(2)


def test_pip_gives_the_whole_pipeline_with_qgis(site, run_job, expected, tmp_path):
    assert run_job(site).startswith(str(site))
    assert_same_study(tmp_path / "étude.gpkg", expected)


def test_qgis_process_runs_a_read_only_plugin_in_a_clean_profile(archive, town, expected, tmp_path):
    home = tmp_path / "Profil de l'équipe"
    plugins = home / "profiles" / "default" / "python" / "plugins"
    archive.extractall(plugins)
    files = {plugins, *plugins.rglob("*")}
    for file in files:
        file.chmod(0o555)
    # Without this capability, root too obeys permissions. Debian 12's wrapper script is broken.
    program = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    environment = outside_checkout() | {"QGIS_CUSTOM_CONFIG_PATH": str(home)}
    wrapper = shutil.which("qgis_process")
    program.append(shutil.which(f"{wrapper}.bin") or wrapper)

    def qgis_process(*arguments):
        return run(*program, *arguments, environment=environment, cwd=home)

    study, report = home / "mon étude.gpkg", home / "mon rapport.pdf"
    arguments = [
        f"{name}={value}"
        for name, values in job(town, expected, study).items()
        for value in (values if isinstance(values, list) else [values])
    ]
    qgis_process("plugins", "enable", "urban_fabric")
    qgis_process("run", "urbanfabric:fromtopography", "--", *arguments)
    qgis_process("run", "urbanfabric:report", "--", f"STUDY={study}", f"OUTPUT={report}")
    assert_same_study(study, expected)
    assert report.read_bytes().startswith(b"%PDF")
    assert {plugins, *plugins.rglob("*")} == files


@pytest.mark.parametrize("numba", ["", "raise ModuleNotFoundError", "raise SystemError"])
def test_numba_working_absent_or_broken_gives_the_same_study(
    numba, unzipped, run_job, expected, tmp_path
):
    if numba:
        (tmp_path / "numba.py").write_text(numba)
    run_job(unzipped, first=ALWAYS_COMPILING)
    assert_same_study(tmp_path / "étude.gpkg", expected)


@pytest.mark.parametrize(
    ("name", "fault"),
    [
        ("scipy", "ModuleNotFoundError"),
        ("scipy", "ValueError"),
    ],
)
def test_processing_says_how_to_get_a_missing_library(name, fault, unzipped, run_job, tmp_path):
    (tmp_path / f"{name}.py").write_text(f"raise {fault}")
    said = run_job(unzipped)
    assert re.search(ADVICE.format(name), said)
    assert "Traceback" not in said


def test_a_study_and_the_dock_need_no_networkx(unzipped, run_job, tmp_path):
    (tmp_path / "networkx.py").write_text("raise ModuleNotFoundError")
    assert run_job(
        unzipped, first="import urban_fabric.ui.dock.dock, urban_fabric.core.api"
    ).endswith("__init__.py\n")


def test_the_dock_says_how_to_get_a_missing_library(tmp_path):
    (tmp_path / "lacking").mkdir()
    (tmp_path / "lacking" / "scipy.py").write_text("raise ModuleNotFoundError")
    path = os.pathsep.join([str(tmp_path / "lacking"), outside_checkout()["PYTHONPATH"]])
    start_qgis(tmp_path, f"exec({OPEN_THE_DOCK!r})", "1366x768", timeout=120, PYTHONPATH=path)
    assert re.search(ADVICE.format("scipy"), (tmp_path / "said.txt").read_text(encoding="utf-8"))


def test_loading_the_plugin_imports_no_heavy_library(unzipped):
    script = """
before = set(sys.modules)
import urban_fabric
urban_fabric.classFactory(None).initProcessing()
print(*(set(sys.modules) - before) & {"numba", "scipy", "networkx"})
print(len(application.processingRegistry().providerById("urbanfabric").algorithms()) > 0)
"""
    assert run_installed(HARNESS + script, folders=[unzipped]) == "\nTrue\n"
