"""One layer as a GeoPackage of its own."""

from __future__ import annotations

import sqlite3
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing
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

from ..errors import StudyError
from ..files import replacing, unwritable
from ..geometry import from_wkb
from ..progress import Progress
from ..words import tr

_TYPES = {str: "string(0)", int: "long", float: "double"}


@dataclass(frozen=True)
class Features:
    """A layer's content. Each row is a geometry as WKB, then a value for each field."""

    name: str
    crs: str
    lines: bool
    fields: Mapping[str, type]
    rows: Iterable[Sequence]
    count: int


def write_features(layer: Features, path: str | Path, progress: Progress) -> None:
    """Write a GeoPackage that holds this layer alone. It never replaces other layers."""
    check_holds_only(path, layer.name)
    # No constructor of QgsField suits both QGIS 3.22 and QGIS 4.
    declared = "&".join(f"field={name}:{_TYPES[kind]}" for name, kind in layer.fields.items())
    fields = QgsVectorLayer(f"None?{declared}", "", "memory").fields()
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName, options.layerName = "GPKG", layer.name
    kind = QgsWkbTypes.Type.MultiLineString if layer.lines else QgsWkbTypes.Type.MultiPolygon
    crs, context = QgsCoordinateReferenceSystem.fromWkt(layer.crs), QgsCoordinateTransformContext()
    with replacing(path) as draft:
        writer = QgsVectorFileWriter.create(str(draft), fields, kind, crs, context, options)
        try:
            for wkb, *values in progress.each(layer.rows, layer.count):
                feature, geometry = QgsFeature(fields), from_wkb(wkb)
                geometry.convertToMultiType()
                feature.setGeometry(geometry)
                feature.setAttributes(values)
                if writer.hasError() or not writer.addFeature(feature):
                    raise unwritable(path, writer.errorMessage())
        finally:
            del writer
        check_whole(draft, layer.name, layer.count)


def check_whole(path: Path, name: str, count: int) -> None:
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


def check_holds_only(path: str | Path, name: str) -> None:
    """Refuse to replace a file that holds any other layer, such as a study or the user's data."""
    held = QgsProviderRegistry.instance().querySublayers(str(path)) if Path(path).exists() else []
    if any(other.name() != name for other in held):
        raise StudyError(
            tr("“{file}” holds other layers, which would be lost.", file=Path(path).name),
            tr("It is left as it is: choose another name."),
        )
