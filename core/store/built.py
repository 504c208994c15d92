"""Saving and reading a study's buildings, streets and land take."""

from __future__ import annotations

import struct
from collections.abc import Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..blocks.buildings.stock import COLUMNS, Stock
from ..blocks.land_take import Fate, LandTake
from ..blocks.result import Blocks
from ..blocks.streets import Streets
from ..classes.building_kinds import BuildingKind
from ..common.arrays import Ints
from ..common.progress import Progress
from ..common.ragged import offsets
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import HECTARE
from ..results import land_take_totals
from ..study.study import Study
from .database import Database, fetch, fill, get, put, run, wkb_of

_KIND_WORDS = np.array([kind.word for kind in BuildingKind], object)


def fill_features(
    database: Database,
    table: str,
    features: Iterable[Sequence[Any]],
    progress: Progress,
) -> None:
    """Replace the rows of a table that has a fid, a geometry and then some values."""
    (crs,) = database.execute(
        "SELECT srs_id FROM gpkg_geometry_columns WHERE table_name = 'uf_outlines'"
    ).fetchone()
    header = struct.pack("<2sBBi", b"GP", 0, 1, crs)
    rows = ((fid, header + wkb, *values) for fid, (wkb, *values) in enumerate(features, 1))
    fill(database, table, rows, progress)


def write_built(database: Database, blocks: Blocks, progress: Progress) -> None:
    """Write the buildings and the streets."""
    stock, streets = blocks.stock, blocks.streets

    def years(surveys: Ints) -> list[int]:
        return list(np.take(blocks.dates, surveys).tolist())

    put(database, has_streets=streets is not None, is_cut=blocks.land_take is not None)
    if streets:
        lines = zip(streets.lines, years(streets.first), years(streets.last))
        fill_features(database, "uf_streets", lines, progress)
    if stock:
        housing = vstack(stock.housing, format="csr")
        put(database, **{f"stock_{name}": getattr(stock, name) for name in COLUMNS})
        put(
            database,
            housing=housing.data,
            housing_indices=housing.indices,
            housing_indptr=housing.indptr,
        )
        numbers = (column.tolist() for column in (stock.undated, stock.dwellings, stock.heights))
        rows = zip(
            stock.outlines,
            _KIND_WORDS[stock.kinds],
            years(stock.first),
            years(stock.last),
            *numbers,
        )
        fill_features(database, "uf_buildings", rows, progress)


def write_kinds(database: Database, blocks: Blocks) -> None:
    """Write the kinds that differ from the file's, and the measures of their blocks."""
    stock = blocks.stock
    if not stock:
        return
    changed = stock.corrected != get(database, "stock_corrected")
    put(database, stock_corrected=stock.corrected)
    for row in np.flatnonzero(changed).tolist():
        kind = _KIND_WORDS[stock.kinds[row]]
        database.execute("UPDATE uf_buildings SET kind = ? WHERE fid = ?", (kind, row + 1))
    for survey, housing in zip(blocks.surveys, stock.housing):
        for row in np.flatnonzero(housing @ changed).tolist():
            for index, name in enumerate(get(database, "measures")):
                values = float(survey.measures[name][row]), survey.date, int(survey.blocks[row]) + 1
                update = "UPDATE uf_blocks SET {column} = ? WHERE date = ? AND outline = ?"
                run(database, update, *values, column=f"m{index}")


def write_land_take(database: Database, study: Study, progress: Progress) -> None:
    """Write the patches and the table of periods, or that there are none."""
    take, figures = study.land_take, land_take_totals.count_land_take(study)
    patches: Iterable[Sequence[Any]] = ()
    periods: Iterable[Sequence[Any]] = ()
    if take and figures:
        words = np.array([fate.word for fate in Fate], object)[take.fates]
        dates, hectares = np.take(study.dates, take.surveys), take.ground.areas / HECTARE
        patches = zip(take.ground.wkb, words, dates.tolist(), hectares.tolist())
        columns = (getattr(figures, name)[0].tolist() for name in land_take_totals.COLUMNS)
        periods = zip(count(1), study.dates, study.dates[1:], *columns)
    put(database, patch_areas=take and take.ground.areas)
    fill_features(database, "uf_land_patches", patches, progress)
    fill(database, "land_take", periods, progress)


def read_stock(database: Database, block_counts: Sequence[int], progress: Progress) -> Stock | None:
    rows = fetch(database.execute("SELECT geom FROM uf_buildings ORDER BY fid"), progress)
    if not rows:
        return None
    arrays = tuple(get(database, f"housing{part}") for part in ("", "_indices", "_indptr"))
    housing, bounds = (
        csr_matrix(arrays, (sum(block_counts), len(rows))),
        offsets(list(block_counts)),
    )
    return Stock(
        **{name: get(database, f"stock_{name}") for name in COLUMNS},
        outlines=[wkb_of(blob) for (blob,) in rows],
        housing=tuple(housing[start:stop] for start, stop in zip(bounds, bounds[1:])),
    )


def read_streets(database: Database, dates: Sequence[int], progress: Progress) -> Streets | None:
    if not get(database, "has_streets"):
        return None
    rows = fetch(database.execute("SELECT * FROM uf_streets ORDER BY fid"), progress)
    first, last = (np.searchsorted(dates, [row[at] for row in rows]) for at in (2, 3))
    return Streets([wkb_of(row[1]) for row in rows], first, last)


def read_land_take(database: Database, dates: Sequence[int], progress: Progress) -> LandTake | None:
    if (areas := get(database, "patch_areas")) is None:
        return None
    rows = fetch(database.execute("SELECT * FROM uf_land_patches ORDER BY fid"), progress)
    return LandTake(
        PolygonArray(np.array([wkb_of(row[1]) for row in rows], object), areas.reshape(len(rows))),
        np.array([Fate[row[2].upper()] for row in rows], np.int64),
        np.searchsorted(dates, [row[3] for row in rows]),
    )
