"""Writing layers into a GeoPackage."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ..common.errors import StudyError
from ..common.files import replacing
from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.qgs_geometry import from_wkb

_TYPES = {str: "string(0)", int: "long", float: "double"}


@dataclass(frozen=True)
class Features:
    """A layer's content. Each row is a geometry as WKB, then a value for each field."""

    name: str
    crs: str
    """As WKT, or as a code such as EPSG:2154."""
    kind: QgsWkbTypes.Type
    fields: Mapping[str, type]
    rows: Iterable[Sequence]
    count: int


def multi_kind(of_lines: bool) -> QgsWkbTypes.Type:
    """Give the type of a layer that holds any lines, or else any polygons."""
    return QgsWkbTypes.Type.MultiLineString if of_lines else QgsWkbTypes.Type.MultiPolygon


@contextmanager
def replacing_layer(path: str | Path, name: str) -> Iterator[Path]:
    """Do as `replacing`, unless the file holds other layers, as a study does."""
    refuse_other_layers(Path(path), name)
    with replacing(path) as draft:
        yield draft


def refuse_other_layers(path: Path, name: str) -> None:
    """Refuse to write over a file that holds any layer but the one named."""
    held = QgsProviderRegistry.instance().querySublayers(str(path)) if path.exists() else []
    if any(other.name() != name for other in held):
        raise StudyError(
            tr("“{file}” holds other layers, which would be lost.", file=path.name),
            tr("It is left as it is: choose another name."),
        )


def write_features(
    layer: Features,
    draft: Path,
    progress: Progress,
    options: QgsVectorFileWriter.SaveVectorOptions | None = None,
) -> None:
    """Add a layer to a draft GeoPackage, or start one with it. A failure is an `OSError`."""
    # No constructor of QgsField suits both QGIS 3.22 and QGIS 4.
    declared = "&".join(f"field={name}:{_TYPES[kind]}" for name, kind in layer.fields.items())
    fields = QgsVectorLayer(f"None?{declared}", "", "memory").fields()
    options = options or QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", layer.name
    if draft.exists():
        actions = QgsVectorFileWriter.ActionOnExistingFile
        options.actionOnExistingFile = actions.CreateOrOverwriteLayer
    crs, context = QgsCoordinateReferenceSystem(layer.crs), QgsCoordinateTransformContext()
    feature, is_multi = QgsFeature(fields), QgsWkbTypes.isMultiType(layer.kind)
    writer = QgsVectorFileWriter.create(str(draft), fields, layer.kind, crs, context, options)
    try:
        for wkb, *values in progress.each(layer.rows, layer.count):
            geometry = from_wkb(wkb)
            if is_multi:
                geometry.convertToMultiType()
            feature.setGeometry(geometry)
            if values:
                feature.setAttributes(values)
            if writer.hasError() or not writer.addFeature(feature):
                raise OSError(writer.errorMessage())
    finally:
        del writer  # Only this closes the file.
    _check_whole(draft, layer.name, layer.count)


def _check_whole(path: Path, name: str, count: int) -> None:
    """Fail a draft whose layer lacks features or its index.

    QGIS's writer saves both as it closes, and does not report a full disk then.
    """
    recorded = (
        "SELECT feature_count FROM gpkg_ogr_contents JOIN gpkg_extensions USING (table_name)"
        " WHERE table_name = ? AND extension_name = 'gpkg_rtree_index'"
    )
    with closing(sqlite3.connect(path)) as database:
        found = database.execute(recorded, (name,)).fetchall()
    if found != [(count,)]:
        raise OSError(f"{name}: {found} ≠ {count}")
