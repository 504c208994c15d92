"""Tables whose places are taken as they are: a class column per date, or series of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..arrays import Floats, Ints
from ..classes.codes import class_code
from ..errors import StudyError
from ..formats.typed_numbers import read_numbers
from ..geometry import from_wkb, polygons_only, prepared, to_wkb
from ..progress import Progress
from ..words import tr
from .bulk.figures import fingerprints, oriented
from .bulk.runs import run_starts
from .bulk.shapes import Shapes, joined
from .bulk.wkb import multi_line, multi_polygon, read_shapes
from .plan import check_date_count
from .reading import Layer
from .years import years_of


@dataclass(frozen=True, eq=False)
class Places:
    """A shape for each place, of one part or several; all polygons, or all lines."""

    shapes: Shapes
    wkbs: Sequence[bytes]
    rows: Ints
    """The feature that each place is."""
    closed: bool


def places_of(layer: Layer, area: Shapes | None, progress: Progress) -> Places:
    """Put a layer's features together again, cut to the study area if there is one."""
    closed = bool(layer.closed.any())
    layer = layer.only(layer.closed == closed)
    order = np.argsort(layer.rows, kind="stable")
    parts, rows = layer.parts.take(order), layer.rows[order]
    starts = run_starts(rows).tolist()
    write = multi_polygon if closed else multi_line
    spans = progress.each(zip(starts, [*starts[1:], len(rows)]), len(starts))
    wkbs = [write(parts.between(slice(*span))) for span in spans]
    if area is None:
        return Places(parts.grouped(np.array(starts, np.int64)), wkbs, rows[starts], closed)
    parts, sources, kinds = read_shapes(_clipped(wkbs, area, closed, progress))
    parts = oriented(parts) if closed else parts
    cut = replace(layer, parts=parts, rows=rows[starts][sources], closed=kinds)
    return places_of(cut, None, progress)


def series_of(
    layers: Sequence[Layer], dates: Sequence[int], area: Shapes | None, progress: Progress
) -> tuple[Places, tuple[int, ...], Floats]:
    """Give the places, the dates (the table's own, if none is given), and a value for each pair.

    Rows of a long table, or of several layers, are one place if they have one key or, with no key
    field, one geometry. A place has the geometry of its latest row.
    """
    distinct = {layer.snapshot.layer_id: layer for layer in layers}
    found = {name: places_of(layer, area, progress) for name, layer in distinct.items()}
    tables = [found[layer.snapshot.layer_id] for layer in layers]
    wide = len(found) == 1 and layers[0].choice.date is not None
    keys = np.concatenate([t.rows if wide else _keys(x, t) for x, t in zip(layers, tables)])
    when = np.concatenate([_dates(layer)[table.rows] for layer, table in zip(layers, tables)])
    values = np.concatenate([_values(x, progress)[t.rows] for x, t in zip(layers, tables)])
    dates = tuple(dates or np.unique(when[~np.isnan(when)]).astype(int).tolist())
    check_date_count(dates, [layer.choice for layer in layers])

    shapes = joined([table.shapes for table in tables])
    latest_first = np.lexsort((fingerprints(shapes), -when))
    _, first, place = np.unique(keys[latest_first], return_index=True, return_inverse=True)
    when, values = when[latest_first], values[latest_first]
    given = np.flatnonzero(np.isin(when, dates) & np.isfinite(values))
    cells = place[given], np.searchsorted(dates, when[given])
    grid = np.full((len(first), len(dates)), np.nan)
    grid[cells] = values[given]
    for record in given[grid[cells] != values[given]][:1]:
        sources = [(layer, row) for layer, table in zip(layers, tables) for row in table.rows]
        layer, row = sources[latest_first[record]]
        raise StudyError(
            tr(
                "The place of feature {feature} has several values for {date} in “{layer}”.",
                feature=layer.ids[row],
                date=int(when[record]),
                layer=layer.choice.name,
            ),
            tr(
                "Keep one row for each place and year, or number the dates in a field of their own."
            ),
        )
    wkbs, chosen = [wkb for table in tables for wkb in table.wkbs], latest_first[first]
    places = Places(shapes.take(chosen), [wkbs[row] for row in chosen], chosen, tables[0].closed)
    return places, dates, grid


def _clipped(wkbs: Sequence[bytes], area: Shapes, closed: bool, progress: Progress) -> list[bytes]:
    whole = from_wkb(multi_polygon(area))
    engine, pieces = prepared(whole), []
    for wkb in progress.each(wkbs, len(wkbs)):
        place = from_wkb(wkb)
        if engine.contains(place.constGet()):
            pieces.append(wkb)
        elif engine.intersects(place.constGet()):
            piece = place.makeValid().intersection(whole)
            piece = polygons_only(piece) if closed else piece
            # A neighbour of the area only touches it.
            pieces.append(
                to_wkb(piece) if (piece.area() if closed else piece.length()) > 1 else b""
            )
        else:
            pieces.append(b"")
    return pieces


def _keys(layer: Layer, places: Places) -> np.ndarray:
    """Give each row's key as text. A row with none is known by its geometry."""
    names = layer.columns[layer.choice.key_field] if layer.choice.key_field else None
    keys = (names and class_code(names[row]) for row in places.rows)
    return np.array(
        [key or f" {mark}" for key, mark in zip(keys, fingerprints(places.shapes))], str
    )


def _dates(layer: Layer) -> Floats:
    choice = layer.choice
    if choice.date is not None:
        return np.full(len(layer.ids), float(choice.date))
    column = layer.columns[choice.start_field]
    years = years_of(column, choice.name, choice.start_field)
    # Beside step 1, a step 0 is no placeholder.
    return np.where([value in (0, "0") for value in column], 0, years) if 1 in years else years


def _values(layer: Layer, progress: Progress) -> Floats:
    field = layer.choice.value_field
    column = layer.columns[field]
    if not any(isinstance(value, str) for value in column):
        return np.array(column, float)

    def name_cell(row: int) -> str:
        return tr(
            "the field “{field}” of feature {feature} in “{layer}”",
            field=field,
            feature=layer.ids[row],
            layer=layer.choice.name,
        )

    texts = ["" if value is None else str(value) for value in column]
    return read_numbers(texts, name_cell, "", progress)
