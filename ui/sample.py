"""Loads the sample town into a project, ready to run."""

from __future__ import annotations

import zlib
from pathlib import Path

from qgis.core import (
    QgsApplication,
    QgsCategorizedSymbolRenderer,
    QgsCoordinateReferenceSystem,
    QgsFeatureRenderer,
    QgsFillSymbol,
    QgsLineSymbol,
    QgsProject,
    QgsProviderRegistry,
    QgsRendererCategory,
    QgsSingleSymbolRenderer,
    QgsVectorLayer,
)

from ..core.common.i18n import tr, tr_noop
from ..core.sample import Town, sample_town, town_layers, write_town
from ..core.sample.files import table_theme

SAMPLE_PROPERTY = "urban_fabric/sample"
SAMPLE_TITLE = tr_noop("Sample town (synthetic)")

_ROADS = {
    "street": (tr_noop("Street"), "#a39b8f", 0.25),
    "main road": (tr_noop("Main road"), "#c98f3c", 0.6),
    "bypass": (tr_noop("Bypass"), "#c4513f", 0.9),
}
_FILLS = {
    "buildings": {"color": "#5b514b", "outline_style": "no"},
    "farms": {"color": "#8a6d4b", "outline_style": "no"},
    "river": {"color": "#9ccbe6", "outline_style": "no"},
    "study_area": {"color": "#f4f1e6", "outline_color": "#8d8778", "outline_style": "dash"},
}


def load_sample(project: QgsProject) -> None:
    """Add the town in a group that shows one date at a time, in place of any earlier copy."""
    town = sample_town()
    layers = town_layers(_town_file(town))
    root = project.layerTreeRoot()
    project.removeMapLayers(
        [key for key, layer in project.mapLayers().items() if layer.customProperty(SAMPLE_PROPERTY)]
    )
    for earlier in root.findGroups():
        if earlier.customProperty(SAMPLE_PROPERTY) and not earlier.findLayers():
            root.removeChildNode(earlier)
    if not project.mapLayers():
        project.setCrs(QgsCoordinateReferenceSystem(town.crs))

    group = root.insertGroup(0, tr(SAMPLE_TITLE))
    group.setCustomProperty(SAMPLE_PROPERTY, True)
    dates = group.addGroup(tr("Dates"))
    years = {date: dates.addGroup(str(date)) for date in town.dates}
    project.addMapLayers([layer for layer, _ in layers], False)
    # The town's layers go from the ground up, so each one lands above the last.
    for layer, choice in layers:
        layer.setCustomProperty(SAMPLE_PROPERTY, True)
        metadata = layer.metadata()
        metadata.setRights([choice.credit])
        layer.setMetadata(metadata)
        layer.setRenderer(_renderer(layer))
        node = (
            years[choice.date].insertLayer(0, layer) if choice.date else group.insertLayer(1, layer)
        )
        node.setExpanded(False)
    for year in years.values():
        year.setExpanded(False)
    dates.setIsMutuallyExclusive(True, len(years) - 1)


def _town_file(town: Town) -> Path:
    """Write the town once in the profile. A file that a project holds open is never rewritten."""
    content = b"".join(wkb for layer in town.layers for wkb in layer.geometries)
    folder = Path(QgsApplication.qgisSettingsDirPath(), "urban_fabric")
    path = folder / f"{zlib.crc32(content):08x}" / "sample_town.gpkg"
    if not path.exists():
        write_town(town, path)
    return path


def _renderer(layer: QgsVectorLayer) -> QgsFeatureRenderer:
    table = QgsProviderRegistry.instance().decodeUri("ogr", layer.source())["layerName"]
    theme, _ = table_theme(table)
    if theme in _FILLS:
        return QgsSingleSymbolRenderer(QgsFillSymbol.createSimple(_FILLS[theme]))
    if theme == "railway":
        return QgsSingleSymbolRenderer(_line("#33363b", 0.3))
    categories = [
        QgsRendererCategory(kind, _line(colour, width), tr(label))
        for kind, (label, colour, width) in _ROADS.items()
    ]
    return QgsCategorizedSymbolRenderer("kind", categories)


def _line(colour: str, width: float) -> QgsLineSymbol:
    return QgsLineSymbol.createSimple({"color": colour, "width": str(width), "capstyle": "round"})
