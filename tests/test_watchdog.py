"""A test that hangs ends the run, and is named."""

import os
import subprocess
import sys

import pytest

from package import ROOT

HANGING = """
import ctypes

def test_stuck():
    while True:
        ctypes.PyDLL(None).sleep(60)  # Keeps Python's lock, as a deadlock may.
"""


@pytest.mark.skipif(os.name != "posix", reason="the watchdog uses signals")
def test_a_hung_run_is_ended_with_its_place_as_the_last_words(tmp_path):
    (tmp_path / "test_hanging.py").write_text(HANGING)
    path = os.pathsep.join([str(ROOT / "tests"), os.environ.get("PYTHONPATH", "")])
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "-p", "conftest", tmp_path],
        env=os.environ | {"MAX_SECONDS": "8", "PYTHONPATH": path},
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    *_, place, verdict = done.stderr.splitlines()
    assert done.returncode
    assert place.endswith("in test_stuck")
    assert verdict == "test_hanging.py::test_stuck has hung for 8 s."
