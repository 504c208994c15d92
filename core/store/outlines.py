"""The one table of geometries, which every date's layer and the pieces are views of."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qgis.core import (
    QgsVectorFileWriter,
    QgsWkbTypes,
)

from ..common.progress import Progress
from ..formats.layers import Features, write_features
from ..geometry.qgs_geometry import from_wkb


def write_outlines(outlines: Sequence[bytes], crs: str, path: Path, progress: Progress) -> None:
    """Start a GeoPackage with `uf_outlines`, whose fids count the outlines from 1."""
    kinds = (from_wkb(wkb).wkbType() for wkb in outlines if wkb)
    kind = QgsWkbTypes.multiType(next(kinds, QgsWkbTypes.Type.Polygon))
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.datasourceOptions = ["VERSION=1.2"]  # Older QGIS warns about later ones.
    layer = Features("uf_outlines", crs, kind, {}, zip(outlines), len(outlines))
    write_features(layer, path, progress, options)
