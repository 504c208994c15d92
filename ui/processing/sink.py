"""Filling a Processing feature sink, so that a file is there whole or as it was.

QGIS's own sink deletes the earlier file first, and does not report a disk that fills as it closes.
So it is filled in GDAL's memory, and what it wrote is then put in place.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from osgeo import gdal
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsDataSourceUri,
    QgsFeature,
    QgsFields,
    QgsProcessingAlgorithm,
    QgsProcessingContext,
    QgsProcessingException,
    QgsProcessingOutputLayerDefinition,
    QgsWkbTypes,
)

from ...core.common.files import refuse_study, replacing_all, unwritable, writing
from ...core.formats.layers import refuse_other_layers
from .run import Run

Layout = tuple[QgsFields, QgsWkbTypes.Type, QgsCoordinateReferenceSystem]

_DATABASES = (".gpkg", ".sqlite")
_SHAPEFILE_EXTRAS = (".prj", ".qpj", ".qix", ".sbn", ".sbx")


def write_sink(
    algorithm: QgsProcessingAlgorithm, run: Run, layout: Layout, features: Iterable[QgsFeature]
) -> str:
    """Write features to `OUTPUT`, and give the result's address."""

    def fill(destination: Any) -> str:
        values = {"OUTPUT": destination}
        sink, address = algorithm.parameterAsSink(values, "OUTPUT", run.context, *layout)
        if sink is None:
            raise QgsProcessingException(algorithm.invalidSinkError(values, "OUTPUT"))
        try:
            if not (all(map(sink.addFeature, features)) and sink.flushBuffer()):
                raise QgsProcessingException(algorithm.writeFeatureError(sink, values, "OUTPUT"))
        finally:
            del sink  # Only this closes a file.
        return str(address)

    given: Any = run.parameters.get("OUTPUT")
    is_defined = isinstance(given, QgsProcessingOutputLayerDefinition)
    aside = QgsProcessingContext()  # Reading a destination also asks a context to load it.
    aside.setExpressionContext(run.context.expressionContext())
    address = algorithm.parameterAsOutputLayer(run.parameters, "OUTPUT", aside)
    provider, colon, rest = address.partition(":")
    is_file = not (colon and provider.isalnum() and len(provider) > 1)
    if (is_defined and given.useRemapping()) or not (is_file or provider == "ogr"):
        return fill(given)  # In memory, on a server, or appended to a layer.

    with _memory_folder() as folder:
        table = QgsDataSourceUri(rest)
        path = Path(address if is_file else table.database())
        draft = QgsProcessingOutputLayerDefinition(f"{folder}/{path.name}")
        draft.createOptions = given.createOptions if is_defined else {}
        written = fill(draft)
        if is_file:
            _replace_files(folder, path)
            address = str(path.with_name(Path(written).name))
        else:
            _replace_table(written, path, table)
            address = f"{path}|layername={table.table() or path.stem}"
    if is_defined and given.destinationProject is not None:
        name = given.destinationName or algorithm.parameterDefinition("OUTPUT").description()
        details = QgsProcessingContext.LayerDetails(name, given.destinationProject, "OUTPUT")
        run.context.addLayerToLoadOnCompletion(address, details)
    return str(address)


@contextmanager
def _memory_folder() -> Iterator[str]:
    folder = f"/vsimem/{uuid4().hex}"
    gdal.Mkdir(folder, 0o700)
    try:
        yield folder
    finally:
        gdal.RmdirRecursive(folder)


def _replace_files(folder: str, path: Path) -> None:
    names = [name for name in gdal.ReadDirRecursive(folder) if not name.endswith("/")]
    paths = [path.parent / name for name in names]
    for each in paths:
        if each.suffix.lower() in _DATABASES:
            refuse_other_layers(each, each.stem)
    with replacing_all(paths) as drafts:
        for name, draft in zip(names, drafts):
            draft.write_bytes(gdal.VSIGetMemFileBuffer_unsafe(f"{folder}/{name}") or b"")
    if path.suffix.lower() == ".shp":
        with writing(path):
            for stale in {*map(path.with_suffix, _SHAPEFILE_EXTRAS)} - {*paths}:
                stale.unlink(missing_ok=True)


def _replace_table(source: str, path: Path, table: QgsDataSourceUri) -> None:
    """Put one layer in a database that may hold others, in one transaction."""
    options = gdal.VectorTranslateOptions(
        ["-ds_transaction", "-gt", "unlimited"],
        accessMode="overwrite",
        layerName=table.table() or path.stem,
        layerCreationOptions=[f"GEOMETRY_NAME={table.geometryColumn() or 'geom'}"],
    )
    refuse_study(path)
    try:
        if gdal.VectorTranslate(str(path), source, options=options) is None:
            raise RuntimeError(gdal.GetLastErrorMsg())  # As GDAL does where exceptions are on.
    except RuntimeError as error:
        raise unwritable(path, error) from error
