"""Write the plugin's zip, as QGIS's installer and plugin repository want it."""

from __future__ import annotations

import sys
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

ROOT = Path(__file__).resolve().parent.parent
SHIPPED = (
    *("*.py", "*.md", "metadata.txt", "LICENSE", "CITATION.cff"),
    *("core/**/*.py", "ui/**/*.py", "resources/**/*.*", "docs/**/*.*"),
)


def write_zip(target: Path) -> Path:
    """Put the shipped files under one folder, which gives the plugin its name."""
    target.parent.mkdir(parents=True, exist_ok=True)
    with ZipFile(target, "w", ZIP_DEFLATED) as archive:
        for file in sorted(file for pattern in SHIPPED for file in ROOT.glob(pattern)):
            archive.write(file, "urban_fabric" / file.relative_to(ROOT))
    return target


if __name__ == "__main__":
    print(write_zip(Path(sys.argv[1])))
