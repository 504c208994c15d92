"""What can be learnt of a layer at little cost: enough to guess its use."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import Enum

from qgis.core import QgsFeatureRequest, QgsVectorLayer, QgsVectorLayerFeatureSource, QgsWkbTypes

from ...common.progress import Progress
from ..layer_config import credit_of
from ..reading import python_value
from ..years import year_of
from . import vocabulary as usual
from .vocabulary import fields_like

_FEW_ROWS = 20
_SAMPLE_ROWS = 3000


class GeometryKind(Enum):
    """The kind of geometry."""

    LINES = "lines"
    POLYGONS = "polygons"
    OTHER = "other"


@dataclass(frozen=True)
class RowSample:
    """What the first rows of a layer show."""

    few_rows: bool = False
    """Whether it has some features, but no more than a study area would."""
    years: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    """The years found in each field that is named for dates."""
    key_field: str = ""
    """The field that names each place, if this is a table with a row per place and year."""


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
    sample: RowSample = RowSample()
    """Empty until the first rows have been read."""


def profile_layer(layer: QgsVectorLayer, group: str = "") -> LayerProfile:
    """Describe a layer without asking its source for anything, so without waiting for it."""
    kinds = QgsWkbTypes.GeometryType
    shapes = {kinds.LineGeometry: GeometryKind.LINES, kinds.PolygonGeometry: GeometryKind.POLYGONS}
    fields, keys = layer.fields(), layer.primaryKeyAttributes()
    return LayerProfile(
        layer.id(),
        layer.name(),
        shapes.get(layer.geometryType(), GeometryKind.OTHER),
        tuple(fields.names()),
        tuple(
            each.name()
            for index, each in enumerate(fields)
            if each.isNumeric() and index not in keys
        ),
        group,
        credit_of(layer),
    )


def sample_rows(
    source: QgsVectorLayerFeatureSource, profile: LayerProfile, progress: Progress
) -> RowSample:
    """Read the first rows. A remote source may be slow, so call this from a worker."""
    dated = fields_like(
        profile.fields, (*usual.START_FIELDS, *usual.END_FIELDS, *usual.YEAR_FIELDS)
    )
    years = fields_like(profile.fields, usual.YEAR_FIELDS)[:1]
    keys = fields_like(profile.fields, usual.KEY_FIELDS) if years else []
    request = QgsFeatureRequest().setFlags(QgsFeatureRequest.Flag.NoGeometry)
    request.setSubsetOfAttributes([profile.fields.index(name) for name in (*dated, *keys)])
    request.setLimit(_SAMPLE_ROWS if dated else _FEW_ROWS + 1)
    rows = list(progress.each(source.getFeatures(request), _SAMPLE_ROWS))

    def column(name: str) -> list[object]:
        return [python_value(row[name]) for row in progress.each(rows, len(rows))]

    found = {name: list(map(year_of, column(name))) for name in dated}
    return RowSample(
        0 < len(rows) <= _FEW_ROWS,
        {name: tuple(filter(None, values)) for name, values in found.items()},
        next((name for name in keys if _is_key(column(name), found[years[0]])), ""),
    )


def _is_key(keys: Sequence[object], years: Sequence[int | None]) -> bool:
    """Tell whether several places come back, each once a year, as they do in a long table."""
    return len(keys) == len(set(zip(keys, years))) >= 1.5 * len(set(keys)) > 1.5
