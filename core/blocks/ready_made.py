"""The blocks of one date, from polygons that the user gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np
from qgis.core import QgsFeatureRequest

from ..classes.codes import listed
from ..common.arrays import Floats, Ints
from ..common.errors import StudyError
from ..common.findings import Finding, Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..common.ragged import best_of_runs, sums
from ..geometry.faces import OUTSIDE, dissolved, faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import areas, centres, fingerprints, inner_points, lengths
from ..geometry.noding import graph_of
from ..geometry.point_in_polygon import holding_pairs, locate
from ..geometry.qgs_geometry import HECTARE
from ..geometry.wkb import multi_polygon
from ..inputs.choices import Role
from ..inputs.plan import names_of
from ..inputs.reading import Layer, number_fields, python_value
from .tiling import Tiling, surfaces_of, too_slight

_MAX_OVERLAP = 0.5
"""With more of its ground drawn twice, a layer must hold two levels or two dates."""
_PAIRS_TRIED = 300
_MAX_LEVELS = 30


def tile_ready_made(
    layers: Sequence[Layer],
    water: Sequence[Layer],
    area: GeometryArray,
    fields: Sequence[str],
    progress: Progress,
) -> Tiling:
    """Cut polygons to the study area, each connected piece a block, its numbers as measures.

    An overlap goes to the smaller polygon. A layer that is mostly overlaps is refused.
    """
    given, lakes = joined([layer.parts for layer in layers]), surfaces_of(water)
    labels = _labels(layers)
    numbers = {name: _numbers(layers, name) for name in fields}
    faces = faces_of(graph_of(joined([area, given, lakes]), progress), progress)
    spots = faces.polygons.in_pieces(inner_points, progress)
    face, holder = holding_pairs(spots, given, progress)
    kept = (locate(spots, area, progress) >= 0)[face] & _first_copies(given, labels, numbers)[
        holder
    ]
    face, holder = face[kept], holder[kept]
    sizes = areas(given)
    # Between blocks of one size, the one to the south-west wins, whatever the order or the CRS.
    rank = np.log(sizes) + 1e-6 * (centres(given) * (0.8 - 0.6j)).real
    winners = best_of_runs(-rank[holder], face)
    owner = np.full(len(spots), OUTSIDE)
    owner[face[winners]] = holder[winners]
    lost, losers = np.delete(face, winners), np.delete(holder, winners)
    overlaps, pairs = faces.polygons.take(lost), np.array([owner[lost], losers])
    if areas(overlaps).sum() > _MAX_OVERLAP * areas(faces.polygons)[owner != OUTSIDE].sum():
        raise _mixed(layers, pairs[:, np.argsort(-areas(overlaps))[:_PAIRS_TRIED]])
    findings = _overlaps_found(layers, overlaps, pairs)

    polygons, sources = dissolved(faces, owner, progress)
    size = areas(polygons)
    offcuts = too_slight(size, lengths(polygons)) & (size < sizes[sources] / 2)
    polygons, sources, size = polygons.take(~offcuts), sources[~offcuts], size[~offcuts]
    measures = {name: values[sources] for name, values in numbers.items()}
    if water:
        wet = locate(spots, lakes, progress) >= 0
        under = locate(spots[wet], polygons, progress) + 1
        measures["water"] = sums(under, areas(faces.polygons)[wet], len(size) + 1)[1:] / size
    return Tiling(polygons, measures, labels and [labels[row] for row in sources], findings)


def _labels(layers: Sequence[Layer]) -> list[str] | None:
    if layers[0].choice.role is not Role.LABELLED:
        return None
    return [each.columns[each.choice.class_field][row] for each in layers for row in each.rows]


def _numbers(layers: Sequence[Layer], name: str) -> Floats:
    columns = [np.array(each.columns[number_fields(each.snapshot)[name]], float) for each in layers]
    return np.concatenate([column[each.rows] for column, each in zip(columns, layers)])


def _first_copies(
    given: GeometryArray, labels: Sequence[str] | None, numbers: Mapping[str, Floats]
) -> np.ndarray:
    """Flag all but the copies of a polygon that has the same outline and class as another."""
    classes = np.unique(labels or [""] * len(given), return_inverse=True)[1].astype(np.uint64)
    order = np.lexsort([np.zeros(len(given)), *numbers.values()])
    first = np.zeros(len(given), bool)
    first[order[np.unique((fingerprints(given) + classes)[order], return_index=True)[1]]] = True
    return first


def _overlaps_found(
    layers: Sequence[Layer], overlaps: GeometryArray, pairs: Ints
) -> tuple[Finding, ...]:
    if not len(overlaps):
        return ()
    count, name = len(np.unique(pairs, axis=1).T), min(layer.choice.name for layer in layers)
    hectares = areas(overlaps).sum() / HECTARE
    return (Finding(Kind.OVERLAPS, None, name, count, hectares, multi_polygon(overlaps)),)


def _mixed(layers: Sequence[Layer], pairs: Ints) -> StudyError:
    """Refuse overlapping polygons, given as two rows of parts, and name a field that parts them."""
    cause = tr(
        "Most of the polygons of {layers} lie on one another, as those of two levels or dates do.",
        layers=names_of(layer.choice for layer in layers),
    )
    layer = layers[0]
    if len(layers) == 1 and (found := _parting_field(layer, layer.ids[layer.rows][pairs])):
        remedy = tr(
            "The field “{field}” parts them: right-click the layer, choose Filter, and keep one of "
            "its values ({values}).",
            field=found[0],
            values=listed(found[1]),
        )
        return StudyError(cause, remedy)
    return StudyError(cause, tr("Filter the layer, so that it shows each piece of ground once."))


def _parting_field(layer: Layer, pairs: Ints) -> tuple[str, list[str]] | None:
    """Find the field of fewest values that differs within nearly every pair of features."""
    request = QgsFeatureRequest().setFilterFids(np.unique(pairs).tolist())
    features = {feature.id(): feature for feature in layer.snapshot.source.getFeatures(request)}
    found = []
    for name in layer.snapshot.fields.names():
        one, other = ([str(python_value(features[i][name])) for i in ids] for ids in pairs.tolist())
        values = sorted({*one, *other})
        if np.mean(np.array(one) != np.array(other)) >= 0.9 and len(values) <= _MAX_LEVELS:
            found.append((name == layer.choice.class_field, len(values), name, values))
    return min(found)[2:] if found else None
