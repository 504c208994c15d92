"""A block is a patch of cells of one class. Dates are compared cell by cell, with no tolerance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ...classes.presets import BUILT, UNBUILT
from ...clustering.limits import fits
from ...common.arrays import Ints
from ...common.errors import StudyError
from ...common.findings import Finding, Kind
from ...common.i18n import number, tr
from ...common.joins import distinct_lines
from ...common.progress import Progress
from ...common.ragged import run_starts, sums
from ...formats.year_names import this_year
from ...geometry.geometry_array import GeometryArray
from ...geometry.measurement import areas
from ...geometry.polygon_array import PolygonArray
from ...geometry.wkb import write_groups
from ...inputs.choices import Role
from ...inputs.plan import names_of
from ...inputs.rasters import legend_of
from ...inputs.reading import Layer
from ..numbering import NumberedBlocks, numbered
from ..result import CellPaths
from ..study_area import outside_area
from ..tiling import Tiling
from .grid import RasterGrid, band_of, cells_in, common_grid, file_of, own_grid, read_cells
from .tracing import EMPTY, label_patches, trace_patches

_BYTES_PER_EDGE = 500
"""What a whole study takes for each change of history along a row of cells."""
_OLDEST = 1000


def raster_ground(
    layers: Sequence[Layer],
    dates: Sequence[int],
    area: GeometryArray | None,
    crs: QgsCoordinateReferenceSystem,
    progress: Progress,
) -> NumberedBlocks:
    """Take a band of classes for each date, or one band of the years of construction."""
    layers, quiet = sorted(layers, key=lambda layer: layer.choice.date or 0), progress.quiet()
    grid = common_grid(layers, area, crs)
    maps, codes = _read_maps(layers, dates, grid, progress.part(0, 0.2))
    if area is not None:
        inside = cells_in(area, grid, crs)
        for cells in maps:
            cells *= inside

    def outlines(labels: np.ndarray) -> GeometryArray:
        return grid.placed(trace_patches(labels, quiet), crs, quiet)

    labels, samples = label_patches(maps)
    if not len(samples):
        raise outside_area(layers)
    _check_fits(layers, labels)
    pieces, whole = outlines(labels), outlines(label_patches([labels != EMPTY])[0])
    del labels
    tilings, patches = [], []
    for cells in progress.part(0.4, 0.8).each(maps, len(maps)):
        labels, own = label_patches([cells])
        patches.append(labels.ravel()[samples])
        classes = [codes[code] for code in cells.ravel()[own].tolist()]
        tilings.append(
            Tiling(outlines(labels), {"patch": np.arange(len(own), dtype=float)}, classes)
        )
    ground = numbered(whole, tilings, dates, crs, quiet)
    rows = [np.append(np.argsort(survey.measures["patch"]), -1) for survey in ground.surveys]
    return replace(
        ground,
        surveys=[replace(survey, measures={}) for survey in ground.surveys],
        findings=_findings(layers, grid),
        cell_paths=_paths(np.column_stack([r[p] for r, p in zip(rows, patches)]), pieces),
        legend=tuple(
            entry
            for layer in reversed(layers)
            for entry in legend_of(file_of(layer), band_of(layer))
            if entry[0] in codes
        ),
    )


def _read_maps(
    layers: Sequence[Layer], dates: Sequence[int], grid: RasterGrid, progress: Progress
) -> tuple[list[np.ndarray], list[str]]:
    """Give each date's cells, as positions in a list of class codes."""
    values: dict[float, int] = {}
    maps = [read_cells(layer, grid, values, part) for layer, part in progress.parts(layers)]
    if layers[0].choice.role is not Role.PARCELS:
        serving = {layer.choice.date: cells for layer, cells in zip(layers, maps)}
        by_date = [serving[date if date in serving else None] for date in dates]
        return by_date, ["", *(f"{value:.0f}" for value in values)]
    years = np.array([np.nan, *values])
    is_year = (years >= _OLDEST) & (years <= this_year())
    # Where no value stands for open ground, it is what has no data.
    bare = np.append(is_year[1:].all(), np.ones(len(values), bool))
    by_date = []
    for date in dates:
        states = np.where(is_year & (years <= date), 2, bare).astype(np.uint8)
        cells = np.maximum.reduce([states[own[1:-1, 1:-1]] for own in maps])
        by_date.append(np.pad(cells, 1))
    return by_date, ["", UNBUILT, BUILT]


def _check_fits(layers: Sequence[Layer], labels: np.ndarray) -> None:
    size = _BYTES_PER_EDGE * float(np.count_nonzero(labels[:, 1:] != labels[:, :-1]))
    if not fits(size):
        raise StudyError(
            tr(
                "The patches of {layers} need about {size} GB of memory, more than is free.",
                layers=names_of(layer.choice for layer in layers),
                size=number(size / 1e9, 1),
            ),
            tr("Choose a smaller study area, or remove isolated cells with Processing’s “Sieve”."),
        )


def _paths(rows: Ints, pieces: GeometryArray) -> CellPaths:
    """Gather the patches that lie in the same block at every date."""
    chosen, path = distinct_lines(rows)
    order = np.argsort(path, kind="stable")
    wkbs = write_groups(pieces.take(order), run_starts(path[order]))
    return CellPaths(rows[chosen], PolygonArray(np.array(wkbs, object), sums(path, areas(pieces))))


def _findings(layers: Sequence[Layer], grid: RasterGrid) -> list[Finding]:
    found = [
        Finding(Kind.RESAMPLED, layer.choice.date, layer.choice.name, amount=grid.metres)
        for layer in layers
        if not own_grid(layer).holds(grid)
    ]
    of_years = layers[0].choice.role is Role.PARCELS
    return [*found, *[Finding(Kind.ONE_SURVEY, None, layers[0].choice.name)] * of_years]
