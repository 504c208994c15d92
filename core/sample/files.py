"""The sample town in a GeoPackage."""

from __future__ import annotations

from itertools import zip_longest
from pathlib import Path

from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransformContext,
    QgsFeature,
    QgsGeometry,
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
)

from ..blocks.choices import LayerChoice
from ..files import replacing, unwritable
from ..formats.layers import check_whole
from ..words import later, tr
from .town import THEMES, Town, TownLayer

_TITLES = {
    "study_area": later("Study area"),
    "river": later("River"),
    "railway": later("Railway"),
    "roads": later("Roads"),
    "buildings": later("Buildings"),
}


def write_town(town: Town, path: str | Path) -> None:
    """Write a table per layer, replacing any file of that name."""
    with replacing(path) as draft:
        for layer in town.layers:
            _write_layer(layer, town.crs, str(draft), first=layer is town.layers[0])
            check_whole(draft, layer.name, len(layer.geometries))


def town_layers(path: str | Path) -> list[tuple[QgsVectorLayer, LayerChoice]]:
    """Open what `write_town` wrote, each layer with its use in a study."""
    layers = []
    for table in QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path)):
        theme, date = table_theme(table.name())
        name = tr(_TITLES[theme]) + (f" {date}" if date else "")
        layer = QgsVectorLayer(table.uri(), name, "ogr")
        choice = LayerChoice(THEMES[theme][0], name, layer.id(), date, credit=tr("Synthetic data"))
        layers.append((layer, choice))
    return layers


def table_theme(name: str) -> tuple[str, int | None]:
    """Read a table's name, such as `roads_1956`, as its theme and date."""
    theme, _, date = name.rpartition("_")
    return (theme, int(date)) if date.isdigit() else (name, None)


def _write_layer(layer: TownLayer, crs: str, path: str, first: bool) -> None:
    columns = "?field=kind:string" if layer.kinds else ""
    template = QgsVectorLayer(THEMES[layer.theme][1] + columns, "", "memory")
    actions = QgsVectorFileWriter.ActionOnExistingFile
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.driverName = "GPKG"
    options.layerName = layer.name
    options.layerOptions = ["DESCRIPTION=" + tr("Synthetic data")]
    options.actionOnExistingFile = (
        actions.CreateOrOverwriteFile if first else actions.CreateOrOverwriteLayer
    )
    fields = template.fields()
    writer = QgsVectorFileWriter.create(
        path,
        fields,
        template.wkbType(),
        QgsCoordinateReferenceSystem(crs),
        QgsCoordinateTransformContext(),
        options,
    )
    feature, geometry = QgsFeature(fields), QgsGeometry()
    try:
        for wkb, kind in zip_longest(layer.geometries, layer.kinds):
            geometry.fromWkb(wkb)
            feature.setGeometry(geometry)
            feature.setAttributes([kind] if kind else [])
            if not writer.addFeature(feature):
                raise unwritable(path, writer.errorMessage())
    finally:
        del writer  # Only this closes the file.
