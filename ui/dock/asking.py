"""Modal dialogs, which are destroyed before any worker starts on their answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from qgis.PyQt import sip
from qgis.PyQt.QtWidgets import QDialog, QFileDialog, QWidget

from ...core.common.i18n import tr

_KINDS = {"xlsx": "Excel", "gpkg": "GeoPackage", "graphml": "GraphML"}


@contextmanager
def asking(dialog: QDialog) -> Iterator[bool]:
    """Tell whether a dialog was accepted."""
    try:
        yield bool(dialog.exec())
    finally:
        sip.delete(dialog)


def ask_file(
    parent: QWidget | None, study: Path, name: str, suffixes: Sequence[str]
) -> Path | None:
    """Ask for a file beside the study. A name with no ending takes that of the chosen kind."""
    names = {**_KINDS, "odt": tr("Text for Word or LibreOffice")}
    kinds = {f"{names.get(s, s.upper())} (*.{s})": s for s in suffixes}
    proposed = study.with_name(f"{study.stem.replace('.', ' ')} - {name}")
    dialog = QFileDialog(parent, tr("Save as"), str(proposed), ";;".join(kinds))
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix(suffixes[0])
    dialog.filterSelected.connect(lambda kind: dialog.setDefaultSuffix(kinds[kind]))
    with asking(dialog) as accepted:
        return Path(dialog.selectedFiles()[0]) if accepted else None
