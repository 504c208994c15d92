"""Bringing rasters to one grid: the coarsest of them, over the ground that all of them cover."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from qgis.core import QgsCoordinateReferenceSystem

from ...classes.dissimilarity import check_class_count
from ...common.errors import StudyError
from ...common.i18n import number, tr
from ...common.progress import Progress
from ...common.ragged import run_starts
from ...geometry.geometry_array import GeometryArray, Points, pairs_of
from ...geometry.measurement import areas
from ...geometry.qgs_geometry import from_wkb
from ...geometry.wkb import multi_polygon
from ...inputs.crs import moved, projected, wkt_of
from ...inputs.layer_config import find_field
from ...inputs.placing import nothing_in_common
from ...inputs.plan import names_of
from ...inputs.rasters import RasterFile, has_data, opened, present
from ...inputs.reading import Layer
from ...inputs.snapshot import Snapshot
from ..study_area import outside_area

MAX_CELLS = 100_000_000
"""At one date, in the study area's box."""
_CELLS_AT_ONCE = 1_000_000
_SNAP = 1e-3
_MUCH_FINER = 0.75
"""Cells under this share of the grid's width are put to a vote, not sampled."""


@dataclass(frozen=True, eq=False)
class RasterGrid:
    """A window on the cells of one raster."""

    snapshot: Snapshot
    corner: complex
    """At the top left, in that raster's CRS."""
    cell: complex
    """Width and height."""
    columns: int
    rows: int
    metres: float

    def placed(
        self, shapes: GeometryArray, crs: QgsCoordinateReferenceSystem, progress: Progress
    ) -> GeometryArray:
        """Bring shapes from cells into a CRS."""
        return replace(
            shapes, points=projected(self._at(shapes.points), self.snapshot, crs, progress)
        )

    def in_cells(self, points: Points, crs: QgsCoordinateReferenceSystem) -> Points:
        own = moved(points, crs, self.snapshot.crs, self.snapshot.transform_context) - self.corner
        return np.asarray(own.real / self.cell.real + 1j * own.imag / self.cell.imag, complex)

    def window(self, west: int, top: int, columns: int, rows: int) -> RasterGrid:
        corner = complex(self._at(np.array(west - 1j * top)))
        return replace(self, corner=corner, columns=columns, rows=rows)

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        far = complex(self._at(np.array(self.columns - 1j * self.rows)))
        return self.corner.real, far.imag, far.real, self.corner.imag

    def holds(self, other: RasterGrid) -> bool:
        """Tell whether the cells of another grid are among its own."""
        shift = pairs_of(self.in_cells(np.array([other.corner]), other.snapshot.crs))
        alike = self.snapshot.crs == other.snapshot.crs and np.isclose(self.cell, other.cell)
        return bool(alike and np.allclose(shift, shift.round(), 0, _SNAP))

    def _at(self, cells: Points) -> Points:
        return self.corner + cells.real * self.cell.real + 1j * cells.imag * self.cell.imag


def file_of(layer: Layer) -> RasterFile:
    if layer.snapshot.raster is None:
        raise StudyError(
            tr("“{layer}” is not a raster, as the other dates are.", layer=layer.choice.name),
            tr("Use only rasters or only vector layers, or convert some of them."),
        )
    return layer.snapshot.raster


def own_grid(layer: Layer) -> RasterGrid:
    """Give all the cells of a raster, whose one part is its frame in true metres."""
    file, box = file_of(layer), layer.snapshot.extent
    cell = complex(box.width() / file.columns, box.height() / file.rows)
    metres = float(areas(layer.parts)[0] / file.columns / file.rows) ** 0.5
    corner = complex(box.xMinimum(), box.yMaximum())
    return RasterGrid(layer.snapshot, corner, cell, file.columns, file.rows, metres)


def common_grid(
    layers: Sequence[Layer], area: GeometryArray | None, crs: QgsCoordinateReferenceSystem
) -> RasterGrid:
    """Choose the coarsest grid, the latest among equals. Refuses too many cells at once."""
    grids = [own_grid(layer) for layer in layers]
    coarsest = max(each.metres for each in grids)
    grid = [each for each in grids if each.metres > 0.98 * coarsest][-1]
    low, high = np.zeros(2), np.array([grid.columns, grid.rows], float)
    for shapes in (*(layer.parts for layer in layers), *filter(None, [area])):
        spots = pairs_of(grid.in_cells(shapes.points, crs).conj())
        low = np.maximum(low, np.floor(spots.min(axis=0) + _SNAP))
        high = np.minimum(high, np.ceil(spots.max(axis=0) - _SNAP))
        if not (low < high).all():
            choices = [layer.choice for layer in layers]
            raise outside_area(layers) if shapes is area else nothing_in_common(choices)
    if (count := (high - low).prod()) > MAX_CELLS:
        raise StudyError(
            tr(
                "The study would have {count} cells of {layers}, and the limit is {limit}.",
                count=number(count),
                layers=names_of(layer.choice for layer in layers),
                limit=number(MAX_CELLS),
            ),
            tr("Add a polygon layer of a smaller study area."),
        )
    return grid.window(*map(int, low), *map(int, high - low))


def band_of(layer: Layer) -> int:
    """Give the number of the band that a use names."""
    bands, choice = file_of(layer).bands, layer.choice
    name = choice.start_field or choice.class_field
    if not (found := find_field(bands, name)):
        raise StudyError(
            tr("The layer “{layer}” has no field “{field}”.", layer=choice.name, field=name),
            tr("Choose one of its fields."),
        )
    return bands.index(found) + 1


def read_cells(
    layer: Layer, grid: RasterGrid, values: dict[float, int], progress: Progress
) -> np.ndarray:
    """Read a band on a grid, inside a frame. A cell is its value's number in `values`, or 0."""
    from osgeo import gdal

    file, band = file_of(layer), band_of(layer)
    cells = np.zeros((grid.rows + 2, grid.columns + 2), np.uint16)
    is_finer = own_grid(layer).metres < _MUCH_FINER * grid.metres
    with opened(file) as data:
        is_masked = data.GetRasterBand(band).GetMaskFlags() & gdal.GMF_PER_DATASET
        mask = f"mask,{band}" if is_masked else None
        alone = present(gdal.Translate("", data, format="VRT", bandList=[band], maskBand=mask))
        height = _CELLS_AT_ONCE // grid.columns + 1
        for top in progress.each(range(0, grid.rows, height), grid.rows // height + 1):
            strip = grid.window(0, top, grid.columns, min(height, grid.rows - top))
            warped = gdal.Warp(
                "",
                alone,
                options=["-ovr", "NONE"],
                format="MEM",
                srcSRS=wkt_of(layer.snapshot.crs),
                dstSRS=wkt_of(grid.snapshot.crs),
                outputBounds=strip.bounds,
                width=strip.columns,
                height=strip.rows,
                resampleAlg="mode" if is_finer else "near",
                outputType=gdal.GDT_Float32,
                dstNodata="nan",
            )
            read = present(present(warped).ReadAsArray())
            cells[top + 1 : top + 1 + strip.rows, 1:-1] = _coded(read, layer, band, values)
    return cells


def cells_in(
    area: GeometryArray, grid: RasterGrid, crs: QgsCoordinateReferenceSystem
) -> np.ndarray:
    """Flag the cells, frame included, whose centres lie in some polygons."""
    from osgeo import gdal, gdal_array

    shape = from_wkb(multi_polygon(replace(area, points=grid.in_cells(area.points, crs))))
    drawing = gdal.OpenEx(shape.asJson(), gdal.OF_VECTOR)
    inside = np.zeros((grid.rows + 2, grid.columns + 2), np.uint8)
    mask = gdal_array.OpenArray(inside)
    mask.SetGeoTransform((-1, 1, 0, 1, 0, -1))
    mask.SetSpatialRef(drawing.GetLayer().GetSpatialRef())
    gdal.RasterizeLayer(mask, [1], drawing.GetLayer(), burn_values=[1])
    return np.asarray(mask.ReadAsArray() > 0)


def _coded(read: np.ndarray, layer: Layer, band: int, values: dict[float, int]) -> np.ndarray:
    """Look values up once for each run of equal cells."""
    starts = run_starts(read.ravel().view(np.int32))
    distinct, which = np.unique(read.ravel()[starts].view(np.int32), return_inverse=True)
    found = distinct.view(np.float32)
    known = has_data(found, file_of(layer), band, None)
    if (found[known] % 1).any():
        raise StudyError(
            tr("The raster “{layer}” holds measures, not classes.", layer=layer.choice.name),
            tr("Turn it into classes first, with Processing’s “Reclassify by table”."),
        )
    codes = np.zeros(len(found), np.int64)
    codes[known] = [values.setdefault(value, len(values) + 1) for value in found[known].tolist()]
    check_class_count(len(values))
    lengths = np.diff(starts, append=read.size)
    return np.repeat(codes[which].astype(np.uint16), lengths).reshape(read.shape)
