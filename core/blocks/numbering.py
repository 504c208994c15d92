"""The study area and the numbered blocks of each date, by whichever way in the layers allow."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ..classes.nomenclature import Legend
from ..common.arrays import Floats, Ints
from ..common.errors import StudyError
from ..common.findings import Finding
from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import areas, centres, fingerprints, lengths
from ..geometry.wkb import write_polygons
from ..inputs.choices import Role
from ..inputs.crs import north_to_south
from ..inputs.dating import Dated
from ..inputs.labels import classed
from ..inputs.plan import DATES_AT_ONCE, READY_MADE, belongs, names_of
from ..inputs.reading import Layer
from ..inputs.study_layers import shared_numbers
from .default_area import default_area
from .land_take import LandTake
from .ready_made import tile_ready_made
from .result import CellPaths, Survey
from .rows import Places, places_of
from .series import series_of
from .streets import Streets
from .study_area import check_in_area, ground_around, outside_area
from .tiling import Tiling, tile_networks


@dataclass(frozen=True, eq=False)
class NumberedBlocks:
    """Blocks that are numbered from north to south, but not yet measured."""

    area: GeometryArray
    outlines: GeometryArray
    wkbs: Sequence[bytes]
    surveys: Sequence[Survey]
    findings: Sequence[Finding] = ()
    row_by_row: bool = False
    land_take: LandTake | None = None
    streets: Streets | None = None
    cell_paths: CellPaths | None = None
    legend: Legend = ()


def tile_dates(
    layers: Sequence[Dated],
    dates: Sequence[int],
    area: GeometryArray | None,
    gap: float,
    progress: Progress,
) -> tuple[GeometryArray, list[Tiling], list[Finding]]:
    """Give the study area, and each date's street blocks or ready-made ones."""
    quiet = progress.quiet()
    makers = {date: _makers(layers, date) for date in dates}
    water, buildings = (
        [each for each in layers if each.layer.choice.role is role]
        for role in (Role.WATER, Role.BUILDINGS)
    )
    if area is None:
        given = {date: _standing(own, date) for date, own in makers.items() if own}
        ground, lost = default_area(given, [each.layer for each in buildings], gap, quiet)
    else:
        ground, lost = area, []
        for some in filter(None, dict.fromkeys(map(tuple, makers.values()))):
            check_in_area([each.layer for each in some], area, quiet)
    fields = shared_numbers([each.layer.snapshot for each in layers])

    def tile(date: int) -> Tiling:
        wet, given = [each.at(date) for each in water], [each.at(date) for each in makers[date]]
        if not given or given[0].choice.role is Role.NETWORK:
            return tile_networks(given, wet, ground, gap, quiet)
        given = [classed(layer) for layer in _standing(makers[date], date)]
        return tile_ready_made(given, wet, ground, fields, quiet)

    # Dates at which the same features stand share one tiling.
    states = [(*makers[d], *(x.standing(d).tobytes() for x in (*makers[d], *water))) for d in dates]
    first_dates = {state: dates[states.index(state)] for state in states}
    made = dict(
        zip(first_dates, progress.in_threads(tile, list(first_dates.values()), DATES_AT_ONCE))
    )
    tilings = [made[state] for state in states]
    dated = zip(dates, tilings) if len(made) > 1 else [(None, tilings[0])]
    findings = [replace(found, date=date) for date, tiling in dated for found in tiling.findings]
    return ground, tilings, [*lost, *findings]


def numbered(
    area: GeometryArray,
    tilings: Sequence[Tiling],
    dates: Sequence[int],
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> NumberedBlocks:
    """Give each distinct outline one number, at whichever dates it is a block."""
    every = joined([tiling.polygons for tiling in dict.fromkeys(tilings)])
    keys, firsts = np.unique(every.in_pieces(fingerprints, progress), return_index=True)
    order = _order(every.take(firsts), True, crs, progress)
    outlines, numbers = every.take(firsts[order]), np.argsort(order)
    surveys = [
        _survey(date, numbers[np.searchsorted(keys, fingerprints(tiling.polygons))], tiling)
        for date, tiling in zip(dates, tilings)
    ]
    return NumberedBlocks(area, outlines, write_polygons(outlines), surveys)


def table_ground(
    columns: Sequence[Layer],
    area: GeometryArray | None,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> NumberedBlocks:
    """Take the rows of one layer as blocks, at each date when they have a class."""
    places = places_of(columns[0], area, progress)
    codes = {
        layer.choice.date: [layer.columns[layer.choice.class_field][row] for row in places.rows]
        for layer in columns
        if layer.choice.date is not None
    }
    ground, order = as_ground(columns, places, list(zip(*codes.values())), area, crs, progress)
    surveys = []
    for date in sorted(codes):
        labels = [codes[date][row] for row in order]
        blocks = np.flatnonzero([bool(label) for label in labels])
        surveys.append(Survey(date, blocks, {}, tuple(filter(None, labels))))
    return replace(ground, surveys=surveys)


def series_ground(
    layers: Sequence[Layer],
    dates: Sequence[int],
    area: GeometryArray | None,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> NumberedBlocks:
    """Take places with a number per date as blocks that are there at every date."""
    places, dates, values = series_of(layers, dates, area, progress)
    ground, order = as_ground(layers, places, values.tolist(), area, crs, progress)
    sizes = areas(ground.outlines) if places.closed else np.zeros(len(order))
    surveys = [
        Survey(date, np.arange(len(order)), {"area": sizes, "value": column})
        for date, column in zip(dates, values[order].T.copy())
    ]
    return replace(ground, surveys=surveys)


def _makers(layers: Sequence[Dated], date: int) -> list[Dated]:
    serving = [each for each in layers if belongs(each.layer.choice, date)]
    given = [each for each in serving if each.layer.choice.role in READY_MADE]
    return given or [each for each in serving if each.layer.choice.role is Role.NETWORK]


def _standing(layers: Sequence[Dated], date: int) -> list[Layer]:
    standing = [each.at(date) for each in layers]
    if not any(len(layer.parts) for layer in standing):
        names = names_of(layer.choice for layer in standing)
        raise StudyError(
            tr("No feature of {layers} is left for {date}.", layers=names, date=date),
            tr("Check the date fields and what is left out, or drop the date."),
        )
    return standing


def _order(
    shapes: GeometryArray, closed: bool, crs: QgsCoordinateReferenceSystem, progress: Progress
) -> Ints:
    sizes: Floats = shapes.in_pieces(areas if closed else lengths, progress)
    return np.argsort(
        north_to_south(shapes.in_pieces(centres, progress), sizes, crs), kind="stable"
    )


def _survey(date: int, numbers: Ints, tiling: Tiling) -> Survey:
    rows = np.argsort(numbers)
    measures = {name: values[rows] for name, values in tiling.measures.items()}
    labels = None if tiling.labels is None else tuple(tiling.labels[row] for row in rows)
    return Survey(date, numbers[rows], measures, labels)


def as_ground(
    layers: Sequence[Layer],
    places: Places,
    contents: Sequence[object],
    area: GeometryArray | None,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> tuple[NumberedBlocks, Ints]:
    """Number places. Those that lie on one another are told apart by their contents."""
    order = np.lexsort((np.array(list(map(repr, contents))), fingerprints(places.shapes)))
    order = order[_order(places.shapes.take(order), places.closed, crs, progress)]
    if not len(order):
        raise outside_area(layers)
    wkbs = [places.wkbs[row] for row in order]
    area = area or ground_around(places.shapes)
    return NumberedBlocks(area, places.shapes.take(order), wkbs, (), row_by_row=True), order
