"""The geometries of a large layer straight from its file, through the GDAL that QGIS brings.

GDAL hands over thousands in one call, several times faster than QGIS does one by one.
"""

from __future__ import annotations

import logging
from collections.abc import Generator
from dataclasses import dataclass

from qgis.core import QgsProviderRegistry, QgsVectorLayer

_FORMATS = ("GPKG", "ESRI Shapefile", "FlatGeobuf")
_WORTHWHILE = 10_000
_MIN_GDAL = 3_09_00_00
"""3.9, by when reading in batches had matured."""
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Stored:
    """A table in a file. With no name, it is the file's first."""

    path: str
    table: str


def stored_as(layer: QgsVectorLayer) -> Stored | None:
    """Name the table that a large layer shows, unless a filter or an edit comes between them."""
    if layer.providerType() != "ogr" or layer.storageType() not in _FORMATS:
        return None
    parts = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())
    path, table = parts.pop("path"), parts.pop("layerName", "")
    plain = not (any(parts.values()) or layer.subsetString() or layer.isEditable())
    return Stored(path, table or "") if plain and layer.featureCount() >= _WORTHWHILE else None


def stored_batches(stored: Stored, size: int) -> Generator[list[bytes], None, None]:
    """Yield lists of geometries. They end early where GDAL cannot serve, so count them."""
    try:
        from osgeo import gdal, ogr

        if int(gdal.VersionInfo()) < _MIN_GDAL:
            return
        options = ["INCLUDE_FID=NO", "USE_MASKED_ARRAYS=NO", f"MAX_FEATURES_IN_BATCH={size}"]
        with (
            gdal.ExceptionMgr(),
            ogr.ExceptionMgr(),
            gdal.config_option("OGR_GPKG_NUM_THREADS", "1"),
            gdal.OpenEx(stored.path, gdal.OF_VECTOR | gdal.OF_READONLY) as file,
        ):
            table = file.GetLayer(stored.table or 0)
            table.SetIgnoredFields([field.GetName() for field in table.schema])
            with table.GetArrowStreamAsNumPy(options) as stream:
                for batch in stream:
                    (column,) = batch.values()
                    yield [wkb or b"" for wkb in column.tolist()]
    except Exception as error:
        _log.info("GDAL could not read a layer in batches: %r", error)
