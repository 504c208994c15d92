"""The blocks of one date, from polygons that the user gives."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import numpy as np

from ..classes.codes import listed
from ..common.arrays import Floats, Ints
from ..common.errors import StudyError
from ..common.findings import Finding, Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..common.ragged import best_of_runs, sums
from ..geometry.faces import OUTSIDE, dissolved, faces_of
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.inscribed_circle import widths
from ..geometry.measurement import areas, centres, fingerprints, inner_points, lengths
from ..geometry.noding import graph_of
from ..geometry.point_in_polygon import holding_pairs, locate
from ..geometry.qgs_geometry import HECTARE
from ..geometry.wkb import multi_polygon
from ..inputs.choices import Role
from ..inputs.plan import names_of
from ..inputs.reading import Layer, number_fields
from .tiling import SMALLEST, Tiling, surfaces_of, too_slight

_SLIVER = 10.0
"""An overlap is a sliver unless a disc this wide, in metres, fits inside it."""


def tile_ready_made(
    layers: Sequence[Layer],
    water: Sequence[Layer],
    area: GeometryArray,
    fields: Sequence[str],
    progress: Progress,
) -> Tiling:
    """Cut polygons to the study area, each connected piece a block, its numbers as measures.

    An overlap that is a sliver goes to the smaller block; any other is refused.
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
    findings = _check_overlaps(
        layers, faces.polygons.take(lost), owner[lost], losers, sizes, progress
    )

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


def _check_overlaps(
    layers: Sequence[Layer],
    overlaps: GeometryArray,
    winners: Ints,
    losers: Ints,
    sizes: Floats,
    progress: Progress,
) -> tuple[Finding, ...]:
    if not len(overlaps):
        return ()
    shared = areas(overlaps)
    real = shared > np.maximum(sizes[winners] / 2, SMALLEST)
    roomy = np.flatnonzero(shared > np.pi * _SLIVER**2 / 4)
    real[roomy] |= widths(overlaps.take(roomy), _SLIVER, progress) >= _SLIVER
    if real.any():
        ids = np.concatenate([layer.ids[layer.rows] for layer in layers])
        sources = np.repeat(np.arange(len(layers)), [len(layer.rows) for layer in layers])
        involved = np.unique(sources[np.append(winners[real], losers[real])])
        pairs = np.unique(np.sort([ids[winners[real]], ids[losers[real]]], 0), axis=1).T
        raise StudyError(
            tr(
                "Blocks of one date overlap in {layers}: features {features}.",
                layers=names_of(layers[index].choice for index in involved),
                features=listed([tr("{one} and {other}", one=a, other=b) for a, b in pairs]),
            ),
            tr("Delete or reshape one of each pair. In an expression, $id is a feature's number."),
        )
    count = len(np.unique(winners * len(sizes) + losers))
    name = min(layer.choice.name for layer in layers)
    places = multi_polygon(overlaps)
    return (Finding(Kind.OVERLAPS, None, name, count, shared.sum() / HECTARE, places),)
