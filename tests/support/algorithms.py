"""Runs our algorithms through `processing.run`, and reads the studies as any user can."""

import sqlite3
import sys
from contextlib import closing
from importlib import import_module
from pathlib import Path

import qgis
from qgis.core import QgsApplication, QgsProcessingFeedback

from urban_fabric.ui.processing.provider import Provider

# A provider that Python forgets loses its algorithms.
_providers = []


def processing():
    """Give the Processing plugin, which is not on the path outside QGIS, with our provider."""
    folders = Path(QgsApplication.pkgDataPath(), "python"), Path(qgis.__file__).parent.parent
    sys.path += {str(folder / "plugins") for folder in folders} - set(sys.path)
    registry = QgsApplication.processingRegistry()
    if registry.providerById("urbanfabric") is None:
        _providers.append(Provider())
        registry.addProvider(_providers[-1])
    return import_module("processing")


def run(name, output, **parameters):
    """Run an algorithm, and give its log."""
    feedback = QgsProcessingFeedback()
    parameters["OUTPUT"] = str(output)
    try:
        result = processing().run(f"urbanfabric:{name}", parameters, feedback=feedback)
    finally:
        print(feedback.textLog())
    assert result == {"OUTPUT": str(output)}
    return feedback.textLog()


def sequences(path):
    """Give each sequence's paths, hectares and cluster."""
    with closing(sqlite3.connect(path)) as file:
        rows = file.execute("SELECT sequence, paths, hectares, cluster FROM sequences")
        return {sequence: tuple(rest) for sequence, *rest in rows}


def changes(path):
    """Give the sequences that change, as `sequences` does."""
    return {key: row for key, row in sequences(path).items() if len(set(key.split(">"))) > 1}
