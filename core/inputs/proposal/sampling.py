"""Reading a systematic sample of a layer's rows, or a thumbnail of its cells."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsFeature,
    QgsFeatureRequest,
    QgsMapLayer,
    QgsVectorLayerFeatureSource,
)

from ...classes.codes import class_code
from ...common.arrays import Ints
from ...common.progress import Progress
from ...formats.year_names import FIRST_YEAR, this_year
from ..arrow_reader import stored_as
from ..building_fields import RECORD_FIELDS, building_fields
from ..choices import LayerChoice, Role
from ..rasters import RasterFile, raster_file, thumbnails
from ..reading import getter
from ..sources.openstreetmap import mixes_themes
from ..years import read_year_column, year_of
from . import vocabulary as usual
from .layer_profile import GeometryKind, LayerProfile, RowSample, profile_layer
from .morphology import contact, measure_shapes
from .vocabulary import fields_like

LOCAL_PROVIDERS = ("ogr", "gdal", "memory", "delimitedtext", "spatialite")
_MAX_SAMPLE = 8_000
_MAX_SCAN = 250_000
_MAX_REMOTE_SCAN = 8_000
_MAX_CATEGORIES = 120
_TRIAL = 200
_OLDEST = 1000
_BEFORE_DATABASES = 1995


def sampler(layer: QgsMapLayer) -> Callable[[Progress], RowSample]:
    """Take hold of a layer, on the thread that owns it, and give the work for another."""
    profile = profile_layer(layer)
    if profile.shape is GeometryKind.RASTER:
        return partial(_sample_cells, raster_file(layer, layer.name()))
    count = layer.featureCount() if stored_as(layer) else 0
    limit = _MAX_SCAN if layer.providerType() in LOCAL_PROVIDERS else _MAX_REMOTE_SCAN
    source, names = QgsVectorLayerFeatureSource(layer), layer.fields().names()
    return partial(_sample_rows, source, profile, names, layer.crs(), count, limit)


def _sample_rows(
    source: QgsVectorLayerFeatureSource,
    profile: LayerProfile,
    fields: list[str],
    crs: QgsCoordinateReferenceSystem,
    count: int,
    limit: int,
    progress: Progress,
) -> RowSample:
    rows, weight = _spread(source, count, limit, progress)
    mixed = mixes_themes(fields)
    if mixed and "building" in fields:
        building = getter(fields, "building")
        rows = [row for row in progress.each(rows, len(rows)) if building(row)]
    columns = {
        name: list(map(getter(fields, name), rows))
        for name in progress.each(profile.fields, len(profile.fields))
    }
    sample = replace(_describe(columns, progress), size=len(rows), weight=weight)
    geometries = [row.geometry() for row in rows]
    if not mixed:
        sample = replace(sample, contact=contact(source, geometries, progress))
    if profile.shape is GeometryKind.LINES:
        return replace(sample, columns={})
    areas, squareness = measure_shapes(geometries, crs, progress)
    return replace(sample, areas=areas, squareness=squareness)


def _spread(
    source: QgsVectorLayerFeatureSource, count: int, limit: int, progress: Progress
) -> tuple[list[QgsFeature], float]:
    """Keep every nth row, doubling n as rows come. A file too large for that is read by ids."""
    if count > limit:
        request = QgsFeatureRequest().setFilterFids(list(range(1, count, count // _MAX_SAMPLE + 1)))
        rows = list(progress.each(source.getFeatures(request), _MAX_SAMPLE))
        if len(rows) > _MAX_SAMPLE / 2:
            return rows, count / len(rows)
    rows, step = [], 1
    features = source.getFeatures(QgsFeatureRequest().setLimit(limit))
    for index, row in enumerate(progress.each(features, count or limit)):
        if index % step == 0:
            rows.append(row)
            if len(rows) > _MAX_SAMPLE:
                rows, step = rows[::2], 2 * step
    return rows, step


def _sample_cells(file: RasterFile, progress: Progress) -> RowSample:
    years, categories = {}, {}
    for name, cells in progress.each(zip(file.bands, thumbnails(file)), len(file.bands)):
        values, counts = np.unique(cells, return_counts=True)
        if not len(values) or (values % 1).any():
            continue
        is_year = (values >= _OLDEST) & (values <= this_year())
        # One or two other values, such as 0 or 9999, stand for what was never built.
        if is_year.sum() >= 2 >= (~is_year).sum() and np.median(values[is_year]) > FIRST_YEAR:
            years[name] = cells[np.isin(cells, values[is_year])].astype(np.int64)
        elif len(values) <= _MAX_CATEGORIES:
            categories[name] = {f"{value:.0f}": int(n) for value, n in zip(values, counts)}
    return RowSample(years=years, like_years_built=tuple(years), categories=categories)


def _describe(columns: Mapping[str, list], progress: Progress) -> RowSample:
    fields = list(columns)
    named = fields_like(
        fields, (*usual.START_FIELDS, *usual.END_FIELDS, *usual.YEAR_FIELDS, *RECORD_FIELDS)
    )
    years, spreads, categories, names = {}, {}, {}, []
    for name, column in progress.each(columns.items(), len(columns)):
        counts = Counter(value for value in column if value not in (None, ""))
        holds_years = _holds_years(counts)
        if holds_years or name in named:
            years[name] = np.array([year or 0 for year in read_year_column(column)], np.int64)
        if holds_years and (spread := _spread_of_years(years[name], counts)):
            spreads[name] = spread
        if _are_categories(counts):
            categories[name] = _by_code(counts)
        if len(counts) == len(column) and all(isinstance(value, str) for value in counts):
            names.append(name)
    year = [years[name].tolist() for name in fields_like(fields, usual.YEAR_FIELDS)[:1]]
    keys = fields_like(fields, usual.KEY_FIELDS) if year else []
    telling = (*categories, *building_fields(fields, LayerChoice(Role.BUILDINGS, "")))
    return RowSample(
        years=years,
        like_years_built=tuple(sorted(spreads, key=spreads.__getitem__, reverse=True)),
        categories=categories,
        names=tuple(names),
        key_field=next((name for name in keys if _is_key(columns[name], year[0])), ""),
        columns={name: columns[name] for name in telling},
    )


def _holds_years(counts: Counter) -> bool:
    """Tell whether nearly all values are years or dates of the past, placeholders apart."""
    tried = [
        value
        for value in islice(counts, 0, None, len(counts) // _TRIAL + 1)
        if class_code(value) not in (None, "0", "-1", "9999")
    ]
    fitting = sum(
        _OLDEST <= (year_of(value) or 0) <= this_year() + 5
        and not (isinstance(value, float) and value % 1)
        and (len(text := str(value)) < 12 or text[:4].isdigit() or text[2] in "/.-")
        for value in tried
    )
    return fitting >= max(0.9 * len(tried), 1)


def _spread_of_years(years: Ints, counts: Counter) -> float:
    """Give the years between the first and last twentieths, or 0 for no years of construction.

    Whole dates that all fall in the age of databases are those of their records, and numbers that
    never repeat are ids.
    """
    known = years[years > 0]
    first, middle, last = np.percentile(known, [5, 50, 95])
    are_years = all(len(class_code(value) or "") <= 4 for value in counts)
    are_ids = are_years and len(counts) == len(known) > 100
    recorded = not are_years and first >= _BEFORE_DATABASES
    fits = len(set(known)) > 2 and middle > FIRST_YEAR and last > 1900
    return last - first if fits and not (are_ids or recorded) else 0


def _are_categories(counts: Counter) -> bool:
    """Text may differ in each of a few rows; numbers are classes only if whole and repeated."""
    if not 0 < len(counts) <= _MAX_CATEGORIES:
        return False
    if all(isinstance(value, str) for value in counts):
        return True
    whole = not any(isinstance(value, float) and value % 1 for value in counts)
    return whole and 2 * len(counts) <= sum(counts.values()) + 2


def _by_code(counts: Counter) -> dict[str, int]:
    codes: Counter = Counter()
    for value, count in counts.items():
        codes[class_code(value)] += count
    return {code: count for code, count in codes.most_common() if code}


def _is_key(keys: Sequence[object], years: Sequence[int]) -> bool:
    """Tell whether several places come back, each once a year, as they do in a long table."""
    return len(keys) == len(set(zip(keys, years))) >= 1.5 * len(set(keys)) > 1.5
