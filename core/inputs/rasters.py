"""Raster layers of classes or of years, read through the GDAL that QGIS brings."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

import numpy as np
from qgis.core import QgsPalettedRasterRenderer, QgsRasterLayer

from ..classes.nomenclature import Legend
from ..common.errors import StudyError
from ..common.i18n import tr

_GLANCE = 400
"""The side of the thumbnail that tells what a band holds."""


@dataclass(frozen=True, eq=False)
class RasterFile:
    """What a worker needs in order to open a layer's file for itself."""

    name: str
    path: str
    bands: tuple[str, ...]
    columns: int
    rows: int
    no_data: tuple[tuple[int, float, float], ...]
    """The ranges that the user has declared in QGIS, each after its band."""
    legend: Legend
    """From the layer's style, if it is paletted."""


def band_names(layer: QgsRasterLayer) -> tuple[str, ...]:
    """Name the bands alike in any language, each with its description."""
    numbers = range(1, layer.bandCount() + 1)
    described = (layer.bandName(number).partition(": ")[2] for number in numbers)
    return tuple(
        f"band {n}: {text}" if text else f"band {n}" for n, text in zip(numbers, described)
    )


def raster_file(layer: QgsRasterLayer, name: str) -> RasterFile:
    """Take hold of a layer without reading it. Call this on the thread that owns the layer."""
    if layer.providerType() != "gdal":
        raise StudyError(
            tr("The layer “{layer}” is a picture from a map server.", layer=name),
            tr("Download its data as a file, such as a GeoTIFF."),
        )
    renderer, provider = layer.renderer(), layer.dataProvider()
    styled = renderer.classes() if isinstance(renderer, QgsPalettedRasterRenderer) else ()
    return RasterFile(
        name,
        layer.source(),
        band_names(layer),
        layer.width(),
        layer.height(),
        tuple(
            (band, each.min(), each.max())
            for band in range(1, layer.bandCount() + 1)
            for each in provider.userNoDataValues(band)
        ),
        tuple((f"{each.value:.0f}", each.label, each.color.name()) for each in styled),
    )


@contextmanager
def opened(file: RasterFile) -> Iterator[Any]:
    """Give the GDAL data set. GDAL raises or gives None on failure, as other plugins have set."""
    from osgeo import gdal

    try:
        yield present(gdal.Open(file.path))
    except RuntimeError as error:
        raise StudyError(
            tr("The layer “{layer}” cannot be read.", layer=file.name),
            tr("Its file may have moved: repair its data source in the Layers panel."),
            str(error),
        ) from error


def present(result: Any) -> Any:
    """Raise as GDAL would, where it has given nothing."""
    from osgeo import gdal

    if result is None:
        raise RuntimeError(gdal.GetLastErrorMsg())
    return result


def has_data(values: np.ndarray, file: RasterFile, band: int, own: float | None) -> np.ndarray:
    """Flag the cells that are neither NaN, nor the file's `own` no-data, nor the user's."""
    kept = values == values
    if own is not None:
        kept &= values != np.array(own).astype(values.dtype if values.dtype.kind == "f" else float)
    for number, least, most in file.no_data:
        if number == band:
            kept &= ~((least <= values) & (values <= most))
    return kept


def thumbnails(file: RasterFile) -> Iterator[np.ndarray]:
    """Yield values from all over each band, but for those of a colour photograph."""
    from osgeo import gdal

    with opened(file) as data:
        if data.GetRasterBand(1).GetColorInterpretation() == gdal.GCI_RedBand and _is_photo(data):
            return
        for number in range(1, len(file.bands) + 1):
            band = data.GetRasterBand(number)
            size = {"buf_xsize": min(band.XSize, _GLANCE), "buf_ysize": min(band.YSize, _GLANCE)}
            values = present(band.ReadAsArray(**size))
            is_data = band.GetColorInterpretation() != gdal.GCI_AlphaBand
            yield values[has_data(values, file, number, band.GetNoDataValue()) & is_data]


def legend_of(file: RasterFile, band: int) -> Legend:
    """Give names and colours from the style, then the attribute table, then the palette."""
    from osgeo import gdal

    with opened(file) as data:
        own = data.GetRasterBand(band)
        palette, table = own.GetColorTable(), own.GetDefaultRAT()
        colours = map(palette.GetColorEntry, range(palette.GetCount())) if palette else ()
        found = [(str(value), "", _hex(rgba)) for value, rgba in enumerate(colours)]
        found += [(str(value), name, "") for value, name in enumerate(own.GetCategoryNames() or ())]
        rows = _attribute_rows(table) if table else _dbf_rows(file.path + ".vat.dbf")
        for value, row in enumerate(rows):
            rgb = [row.get(key) for key in (gdal.GFU_Red, gdal.GFU_Green, gdal.GFU_Blue)]
            code = f"{float(row.get(gdal.GFU_MinMax, value)):.0f}"
            found.append((code, row.get(gdal.GFU_Name, ""), "" if None in rgb else _hex(rgb)))
    return (*file.legend, *reversed(found))


def _is_photo(data: Any) -> bool:
    """GDAL takes any three bands of bytes for red, green and blue, even three maps of classes."""
    size = {"buf_xsize": min(data.RasterXSize, 64), "buf_ysize": min(data.RasterYSize, 64)}
    return len(np.unique(present(data.ReadAsArray(**size)))) > 64


def _attribute_rows(table: Any) -> list[dict[int, Any]]:
    columns = range(table.GetColumnCount())
    heads = [
        (table.GetUsageOfCol(c), table.GetNameOfCol(c), table.GetTypeOfCol(c) == 2) for c in columns
    ]
    rows = ([table.GetValueAsString(r, c) for c in columns] for r in range(table.GetRowCount()))
    return [_by_usage(heads, row) for row in rows]


def _dbf_rows(path: str) -> list[dict[int, Any]]:
    """Read the attribute table that ArcGIS saves beside a raster."""
    from osgeo import gdal, ogr

    file = gdal.OpenEx(path, gdal.OF_VECTOR) if gdal.VSIStatL(path) else None
    if file is None:
        return []
    table = file.GetLayer(0)
    heads = [(0, each.GetName(), each.GetType() == ogr.OFTString) for each in table.schema]
    return [_by_usage(heads, list(map(row.GetFieldAsString, range(len(heads))))) for row in table]


def _by_usage(heads: list[tuple[int, str, bool]], cells: list[str]) -> dict[int, Any]:
    """Key a row by what each column is for, going by its name where the table does not say."""
    from osgeo import gdal

    usual = {
        "value": gdal.GFU_MinMax,
        "red": gdal.GFU_Red,
        "green": gdal.GFU_Green,
        "blue": gdal.GFU_Blue,
    }
    row: dict[int, Any] = {}
    for (usage, name, is_text), cell in zip(heads, cells):
        if cell:
            row.setdefault(usage or usual.get(name.lower(), gdal.GFU_Name * is_text), cell)
    return row


def _hex(channels: Any) -> str:
    """Write a colour. ArcGIS and ERDAS count its channels from 0 to 1."""
    rgb = np.array(channels[:3], float)
    return "#" + bytes((rgb * (255 if rgb.max() <= 1 else 1)).clip(0, 255).astype(np.uint8)).hex()
