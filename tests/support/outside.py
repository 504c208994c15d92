"""Other processes, for what only a fresh Python or a fresh installation can show."""

import os
import subprocess
import sys
from pathlib import Path

from desktop import outside_checkout
from package import ROOT

HARNESS = """
import sys
from qgis.core import QgsApplication
application = QgsApplication([], True)
application.initQgis()
sys.path.append(QgsApplication.pkgDataPath() + "/python/plugins")
"""
"""Starts QGIS as a script of a user's would."""


def run(*command, environment=None, cwd=None):
    """Give what a command prints, or fail with all that it said."""
    done = subprocess.run(
        command, env=environment, cwd=cwd, capture_output=True, encoding="utf-8", timeout=900
    )
    assert done.returncode == 0, f"{done.stdout[-3000:]}\n{done.stderr[-3000:]}"
    return done.stdout


def run_python(*arguments, before=(), **variables):
    """Run Python with this checkout and the tests' helpers on its path."""
    path = [str(ROOT / "tests"), str(ROOT / "scripts"), os.environ.get("PYTHONPATH", "")]
    environment = os.environ | {"PYTHONPATH": os.pathsep.join(path), **variables}
    return run(*before, sys.executable, *arguments, environment=environment)


def run_installed(script, *arguments, folders):
    """Run a script that has `folders` on its path, and not this checkout."""
    environment = outside_checkout() | {"QGIS_CUSTOM_CONFIG_PATH": str(folders[0] / "profile")}
    paths = (*map(str, folders), *filter(None, [environment["PYTHONPATH"]]))
    environment["PYTHONPATH"] = os.pathsep.join(paths)
    return run(sys.executable, "-c", script, *arguments, environment=environment, cwd=folders[0])


def source_files():
    return sorted([*ROOT.glob("*.py"), *ROOT.glob("core/**/*.py"), *ROOT.glob("ui/**/*.py")])


def module_of(file: Path):
    parts = ("urban_fabric", *file.relative_to(ROOT).with_suffix("").parts)
    return ".".join(parts).removesuffix(".__init__")
