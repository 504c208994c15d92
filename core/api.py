"""What Python users may rely on in a Python that has QGIS. docs/python.md describes each name."""

from .formats.series import read_series_table
from .results.exports import evolution_graph
from .store import load_study

__all__ = ["evolution_graph", "load_study", "read_series_table"]
