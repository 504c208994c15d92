"""What the plugin says in QGIS's message bar. The bar reads HTML, so all text is escaped."""

from __future__ import annotations

import shutil
import sys
from html import escape
from importlib import import_module
from pathlib import Path

from qgis.core import Qgis
from qgis.gui import QgsMessageBar
from qgis.PyQt.QtCore import QUrl

from ..core.common.errors import StudyError
from ..core.common.i18n import tr

_SECONDS = 12


def show_error(bar: QgsMessageBar, error: StudyError) -> None:
    """Show the cause and the remedy until they are dismissed, with any details behind a button."""
    text = f"<b>{escape(error.cause)}</b> {escape(error.remedy)}"
    if error.details:
        bar.pushMessage("", text, error.details, Qgis.MessageLevel.Warning, 0)
    else:
        bar.pushMessage("", text, Qgis.MessageLevel.Warning, 0)


def show_saved(bar: QgsMessageBar, file: str) -> None:
    """Say that a file is written, with a link that opens it."""
    link = f'<a href="{escape(QUrl.fromLocalFile(file).toString())}">{escape(Path(file).name)}</a>'
    bar.pushMessage("", tr("Saved as {file}", file=link), Qgis.MessageLevel.Success, _SECONDS)


def suggest_numba(bar: QgsMessageBar) -> None:
    text = tr("A study of this size runs several times faster with the Python package numba.")
    bar.pushMessage("", escape(f"{text} {_how_to_install('numba')}"), Qgis.MessageLevel.Info, 0)


def check_libraries() -> None:
    """Refuse to go on without the libraries that most QGIS installers bring, but not all."""
    for module in ("numpy", "scipy.sparse"):
        try:
            import_module(module)
        except Exception as error:  # One that was built for another numpy fails in any way.
            name = module.partition(".")[0]
            raise StudyError(
                tr("Urban Fabric Evolution needs the Python package {name}.", name=name),
                _how_to_install(name),
                "" if isinstance(error, ModuleNotFoundError) else str(error),
            ) from error


def _how_to_install(name: str) -> str:
    place, pip = tr("a terminal"), f"-m pip install --upgrade {name}"
    if numpy := sys.modules.get("numpy"):
        # Left free, pip may replace the numpy that QGIS's own libraries were built for.
        pip += f" numpy=={numpy.__version__}"
    if Path(sys.prefix, "conda-meta").is_dir():
        command = f"conda install -c conda-forge {name}"
    elif sys.platform == "win32":
        place, command = tr("the OSGeo4W Shell (in the Start menu)"), f"python {pip}"
    elif sys.platform == "darwin":
        # From QGIS 3.44.5 Python stands beside the application's own program.
        newer = Path(sys.executable).with_name("python")
        command = f'"{newer if newer.exists() else Path(sys.prefix, "bin", "python3")}" {pip}'
    elif shutil.which("apt"):
        command = f"sudo apt install python3-{name}"
    else:
        command = f"python3 {pip}"
    return tr("In {place}, type: {command}. Then restart QGIS.", place=place, command=command)
