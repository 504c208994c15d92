"""Loads the repository's root as `urban_fabric`, and starts a real QGIS once for the tests."""

import gc
import importlib.util
import os
import sys
from contextlib import ExitStack
from pathlib import Path

import pytest

from support.watchdog import watched

ROOT = Path(__file__).resolve().parent.parent
SHARED_DATA = ROOT.parent / "shared" / "data"
MAX_SECONDS = float(os.environ.get("MAX_SECONDS", "600"))
BEGIN = pytest.StashKey()

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
spec = importlib.util.spec_from_file_location("urban_fabric", ROOT / "__init__.py")
sys.modules["urban_fabric"] = importlib.util.module_from_spec(spec)
spec.loader.exec_module(sys.modules["urban_fabric"])


def pytest_configure(config):
    if os.name == "posix" and not config.getoption("usepdb"):
        stack = ExitStack()
        config.add_cleanup(stack.close)
        config.stash[BEGIN] = stack.enter_context(watched(MAX_SECONDS))


def pytest_runtest_protocol(item):
    if begin := item.config.stash.get(BEGIN, None):
        begin(item.nodeid)


@pytest.fixture(autouse=True)
def no_error_in_a_slot(monkeypatch):
    """Qt hands an error in a slot to `sys.excepthook`, and QGIS's own only logs it."""
    errors = []
    monkeypatch.setattr(sys, "excepthook", lambda _kind, error, _trace: errors.append(error))
    yield
    if errors:
        raise errors[0]


@pytest.fixture(scope="session", autouse=True)
def qgis_app(tmp_path_factory):
    os.environ["QGIS_CUSTOM_CONFIG_PATH"] = str(tmp_path_factory.mktemp("profile"))
    if os.environ.get("QGIS") == "none":
        from qgis.PyQt.QtWidgets import QApplication

        yield QApplication([])
        return
    from qgis.core import QgsApplication, QgsProject, QgsVectorLayer
    from qgis.PyQt import sip

    application = QgsApplication([], True)
    application.initQgis()
    yield application
    gc.collect()  # A widget or a layer that outlives QGIS crashes Python as it exits.
    for left in [each for each in gc.get_objects() if type(each) in (QgsProject, QgsVectorLayer)]:
        if not sip.isdeleted(left) and sip.ispyowned(left):
            sip.delete(left)
    application.exitQgis()


@pytest.fixture(scope="session")
def shared_data():
    if not SHARED_DATA.is_dir():
        pytest.skip("the real data in ../shared/data is absent")
    return SHARED_DATA
