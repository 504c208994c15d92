"""What is known of a layer before a run: enough to guess its use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

import numpy as np
from qgis.core import QgsMapLayer, QgsRasterLayer, QgsVectorLayer, QgsWkbTypes

from ...common.arrays import Floats, Ints
from ..layer_config import credit_of
from ..rasters import band_names
from ..sources.openstreetmap import with_tags

_FEW_ROWS = 20


class GeometryKind(Enum):
    """The kind of geometry."""

    LINES = "lines"
    POLYGONS = "polygons"
    RASTER = "raster"
    OTHER = "other"


@dataclass(frozen=True, eq=False)
class RowSample:
    """What rows from all over a layer show. Of OpenStreetMap's polygons, only buildings count."""

    size: int = 0
    weight: float = 1.0
    """How many of the layer's rows each one stands for."""
    years: Mapping[str, Ints] = field(default_factory=dict)
    """Each row's year, or 0, in the fields that are named for dates or hold them."""
    like_years_built: tuple[str, ...] = ()
    """The fields whose years are spread as those of a town's buildings, the widest first."""
    categories: Mapping[str, Mapping[str, int]] = field(default_factory=dict)
    """For the fields that have few values, how many rows have each."""
    names: tuple[str, ...] = ()
    """The fields of text that differ in every row."""
    key_field: str = ""
    """The field that names each place, if this is a table with a row per place and year."""
    columns: Mapping[str, Sequence[object]] = field(default_factory=dict)
    """The fields that may tell the kind of a building."""
    areas: Floats = field(default_factory=lambda: np.zeros(0))
    """In m²."""
    squareness: float = 0.0
    """1 where all corners are right angles, and near 0 for the shore of a pond."""
    contact: float = 0.0
    """The share of the ground that neighbouring polygons cover, or of lines that meet another."""

    @property
    def few_rows(self) -> bool:
        """Whether it has some features, but no more than a study area would."""
        return 0 < self.size <= _FEW_ROWS

    def dated(self, name: str) -> Ints:
        """Give the years that a field has, in order."""
        years = self.years.get(name, np.zeros(0, np.int64))
        return np.sort(years[years > 0])


UNREAD = RowSample()


@dataclass(frozen=True)
class LayerProfile:
    """A layer as far as it is known."""

    layer_id: str
    name: str
    shape: GeometryKind
    fields: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    """The numeric fields, but for those that only number the rows."""
    group: str = ""
    """The name of its group in the layer tree."""
    credit: str = ""
    sample: RowSample = UNREAD


def profile_layer(layer: QgsMapLayer, group: str = "") -> LayerProfile:
    """Describe a layer without asking its source for anything, so without waiting for it."""
    shape = GeometryKind.OTHER
    names: tuple[str, ...] = ()
    numbers: tuple[str, ...] = ()
    if layer.isValid() and isinstance(layer, QgsRasterLayer) and layer.providerType() == "gdal":
        shape, names = GeometryKind.RASTER, band_names(layer)
    elif layer.isValid() and isinstance(layer, QgsVectorLayer):
        kinds, fields, keys = QgsWkbTypes.GeometryType, layer.fields(), layer.primaryKeyAttributes()
        shapes = {
            kinds.LineGeometry: GeometryKind.LINES,
            kinds.PolygonGeometry: GeometryKind.POLYGONS,
        }
        shape, names = shapes.get(layer.geometryType(), shape), with_tags(fields.names())
        numbers = tuple(f.name() for at, f in enumerate(fields) if f.isNumeric() and at not in keys)
    return LayerProfile(layer.id(), layer.name(), shape, names, numbers, group, credit_of(layer))
