"""Start the real QGIS with the plugin, in a profile of its own that stays off the network."""

from __future__ import annotations

import os
import shutil
import subprocess
from pathlib import Path
from typing import Any

from package import ROOT, write_zip

_SETTINGS = r"""[qgis]
checkVersion=false
showTips=false
[core]
NewsFeed\httpsfeedqgisorg\disabled=true
[app]
news-feed\items\httpsfeedqgisorg\disabled=true
projections\promptWhenMultipleTransformsExist=false
[fonts]
downloadMissingFonts=false
[plugins]
automatically-check-for-updates=false
[locale]
overrideFlag=true
userLocale={locale}
[UI]
UITheme={theme}
"""
_START = """
import sys
import pyplugin_installer, qgis.utils
from qgis.PyQt.QtCore import QTimer

def start():
    pyplugin_installer.instance().installFromZipFile({zip!r})
    qgis.utils.iface.messageBar().clearWidgets()
    {then}

sys.path += {paths!r}
QTimer.singleShot(0, start)
"""


def start_qgis(
    folder: Path,
    then: str,
    screen: str = "",
    locale: str = "en",
    theme: str = "default",
    timeout: float | None = None,
    **environment: str,
) -> int:
    """Install the zip in a profile under `folder`, run the statement `then`, and wait for QGIS.

    With `screen`, such as 1366x768, QGIS runs under Xvfb, or offscreen where there is none.
    """
    settings = folder / "profiles" / "default" / "QGIS" / "QGIS3.ini"
    settings.parent.mkdir(parents=True, exist_ok=True)
    settings.write_text(_SETTINGS.format(locale=locale, theme=theme))
    archive, script = write_zip(folder / "urban_fabric.zip"), folder / "start.py"
    paths = [str(ROOT / "scripts"), str(ROOT / "tests")]
    script.write_text(_START.format(zip=str(archive), then=then, paths=paths), encoding="utf-8")
    command = ["qgis", "--nologo", "--noversioncheck", "--profiles-path", str(folder)]
    command += ["--code", str(script)]
    variables = outside_checkout() | environment | {"SCENE_SCREEN": screen}
    if screen and shutil.which("xvfb-run"):
        command = ["xvfb-run", "-a", "-s", f"-screen 0 {screen}x24", *command]
        variables["QT_QPA_PLATFORM"] = "xcb"
    elif screen:
        # QGIS wants a display to be named, although offscreen it opens none.
        variables |= {"QT_QPA_PLATFORM": "offscreen", "DISPLAY": "none"}
    if timeout:
        command = ["timeout", "--kill-after=5", str(timeout), *command]
    return subprocess.run(command, env=variables, cwd=folder).returncode


def play_scene(folder: Path, scene: str, *arguments: object, **options: Any) -> None:
    """Call `module.function(desk, *arguments)` inside QGIS, and raise what went wrong there."""
    then = f"from support.desk import play; play({scene!r}, *{arguments!r})"
    options = {"screen": "1366x768", "timeout": 600, **options}
    status = start_qgis(folder, then, **options)
    report = folder / ("crash.txt" if status else "faults.txt")
    faults = report.read_text(encoding="utf-8") if report.exists() else "The scene did not start."
    if status or faults:
        raise RuntimeError(f"QGIS ended with status {status}:\n{faults}")


def outside_checkout() -> dict[str, str]:
    """Give the environment of a user who has QGIS, but neither this checkout nor its profile."""
    paths = os.environ.get("PYTHONPATH", "").split(os.pathsep)
    kept = os.pathsep.join(p for p in paths if p and not Path(p, "urban_fabric").exists())
    return {k: v for k, v in os.environ.items() if k != "QGIS_CUSTOM_CONFIG_PATH"} | {
        "PYTHONPATH": kept
    }


if __name__ == "__main__":
    profile = ROOT / "build" / "desktop"
    shutil.rmtree(profile / "profiles" / "default" / "python", ignore_errors=True)
    raise SystemExit(start_qgis(profile, "qgis.utils.plugins['urban_fabric'].try_sample()"))
