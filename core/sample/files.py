"""The sample town in a GeoPackage."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

from qgis.core import (
    QgsProviderRegistry,
    QgsVectorFileWriter,
    QgsVectorLayer,
    QgsWkbTypes,
)

from ..common.files import replacing
from ..common.i18n import tr, tr_noop
from ..common.progress import SILENT
from ..formats.layers import Features, write_features
from ..inputs.choices import LayerChoice
from .town import THEMES, Town, TownLayer

_TITLES = {
    "study_area": tr_noop("Study area"),
    "river": tr_noop("River"),
    "railway": tr_noop("Railway"),
    "roads": tr_noop("Roads"),
    "buildings": tr_noop("Buildings"),
    "farms": tr_noop("Farm buildings"),
}
_YEAR = "year_built"


def write_town(town: Town, path: str | Path) -> None:
    """Write a table per layer, replacing any file of that name."""
    options = QgsVectorFileWriter.SaveVectorOptions()
    options.layerOptions = ["DESCRIPTION=" + tr("Synthetic data")]
    with replacing(path) as draft:
        for layer in town.layers:
            write_features(_features(layer, town.crs), draft, SILENT, options)


def town_layers(path: str | Path) -> list[tuple[QgsVectorLayer, LayerChoice]]:
    """Open what `write_town` wrote, each layer with its use in a study."""
    layers = []
    for table in QgsProviderRegistry.instance().providerMetadata("ogr").querySublayers(str(path)):
        theme, date = table_theme(table.name())
        name = tr(_TITLES[theme]) + (f" {date}" if date else "")
        layer = QgsVectorLayer(table.uri(), name, "ogr")
        choice = LayerChoice(THEMES[theme][0], name, layer.id(), date, credit=tr("Synthetic data"))
        layers.append((layer, replace(choice, start_field=_YEAR) if theme == "farms" else choice))
    return layers


def table_theme(name: str) -> tuple[str, int | None]:
    """Read a table's name, such as `roads_1956`, as its theme and date."""
    theme, _, date = name.rpartition("_")
    return (theme, int(date)) if date.isdigit() else (name, None)


def _features(layer: TownLayer, crs: str) -> Features:
    kind = QgsWkbTypes.parseType(THEMES[layer.theme][1])
    known = {"kind": (str, layer.kinds), _YEAR: (int, layer.years)}
    fields = {name: of_type for name, (of_type, values) in known.items() if values}
    rows = zip(layer.geometries, *(known[name][1] for name in fields))
    return Features(layer.name, crs, kind, fields, rows, len(layer.geometries))
