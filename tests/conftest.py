"""Loads the repository's root as `urban_fabric`, and starts a real QGIS once for the tests."""

import gc
import importlib.util
import os
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
spec = importlib.util.spec_from_file_location("urban_fabric", ROOT / "__init__.py")
sys.modules["urban_fabric"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["urban_fabric"])


@pytest.fixture(scope="session", autouse=True)
def qgis_app(tmp_path_factory):
    os.environ["QGIS_CUSTOM_CONFIG_PATH"] = str(tmp_path_factory.mktemp("profile"))
    from qgis.core import QgsApplication

    application = QgsApplication([], True)
    application.initQgis()
    yield application
    gc.collect()  # A widget or a layer that outlives QGIS crashes Python as it exits.
    application.exitQgis()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED_DATA
