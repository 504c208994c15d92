"""The one table of geometries, which every date's layer and the pieces are views of."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsFields,
    QgsVectorFileWriter,
    QgsWkbTypes,
)

from ...formats.layers import check_whole
from ...geometry import from_wkb
from ...progress import Progress


def write_outlines(outlines: Sequence[bytes], crs: str, path: Path, progress: Progress) -> None:
    """Start a GeoPackage with `uf_outlines`, whose fids count the outlines from 1."""
    kinds = (from_wkb(wkb).wkbType() for wkb in outlines if wkb)
    kind = QgsWkbTypes.multiType(next(kinds, QgsWkbTypes.Type.Polygon))
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "GPKG"
    options.layerName = "uf_outlines"
    options.datasourceOptions = ["VERSION=1.2"]  # Older QGIS warns about later ones.
    writer = QgsVectorFileWriter.create(
        str(path),
        QgsFields(),
        kind,
        QgsCoordinateReferenceSystem.fromWkt(crs),
        QgsCoordinateTransformContext(),
        options,
    )
    try:
        feature = QgsFeature()
        for wkb in progress.each(outlines, len(outlines)):
            geometry = from_wkb(wkb)
            geometry.convertToMultiType()
            feature.setGeometry(geometry)
            if writer.hasError() or not writer.addFeature(feature):
                raise OSError(writer.errorMessage())
    finally:
        del writer  # Only this closes the file.
    check_whole(path, options.layerName, len(outlines))
