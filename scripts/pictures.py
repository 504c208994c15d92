"""Take the manual's pictures: screenshots of the real QGIS, and pages of the sample's report."""

from __future__ import annotations

import shutil
import subprocess
import sys
from pathlib import Path

from desktop import play_scene
from package import ROOT

_REPORT_PAGES = {"report-summary": 1, "report-cluster": 3}

if __name__ == "__main__":
    pictures = Path(sys.argv[1]).resolve()
    pictures.mkdir(parents=True, exist_ok=True)
    # QGIS would mark the layers of a temporary folder as such in the Layers panel.
    folder = ROOT / "build" / "pictures"
    shutil.rmtree(folder, ignore_errors=True)
    play_scene(folder, "scenes.pictures.take", str(pictures))
    for name, page in _REPORT_PAGES.items():
        options = ["-png", "-r", "80", "-singlefile", "-f", str(page)]
        subprocess.run(["pdftoppm", *options, folder / "report.pdf", pictures / name], check=True)
