"""Places that carry a number per date, as a column per date or as a long table."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..classes.codes import class_code
from ..common.arrays import Flags, Floats, Ints
from ..common.errors import StudyError
from ..common.i18n import tr
from ..common.progress import Progress
from ..common.ragged import offsets, owners
from ..formats.typed_numbers import read_numbers
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.measurement import Keys, fingerprints
from ..inputs.plan import check_date_count
from ..inputs.reading import Layer
from ..inputs.years import years_of
from .rows import Places, places_of
from .study_area import outside_area


def series_of(
    layers: Sequence[Layer], dates: Sequence[int], area: GeometryArray | None, progress: Progress
) -> tuple[Places, tuple[int, ...], Floats]:
    """Give the places, the dates (the table's own, if none is given), and a value for each pair.

    Rows of a long table, or of several layers, are one place if they have one key or, with no key
    field, one geometry. A place has the geometry of its latest row.
    """
    distinct = {layer.snapshot.layer_id: layer for layer in layers}
    found = {name: places_of(layer, area, progress) for name, layer in distinct.items()}
    tables = [found[layer.snapshot.layer_id] for layer in layers]
    wide = len(found) == 1 and layers[0].choice.date is not None
    shapes = joined([table.shapes for table in tables])
    # For each row of each layer: its shape, or -1, and its key, date and value.
    bases = offsets([len(table.rows) for table in tables])
    shape = np.concatenate([_shape_of(*each) for each in zip(layers, tables, bases)])
    marks = np.append(fingerprints(shapes), np.uint64(0))[shape]
    if not tables[0].closed:
        # The two directions of one road are two places.
        forwards = shapes.points[shapes.starts] < shapes.points[shapes.starts + shapes.sizes - 1]
        marks += np.append(forwards, False)[shape]
    rows = np.concatenate([np.arange(len(layer.ids)) for layer in layers])
    keys = rows if wide else _keys(layers, marks)
    when = np.concatenate([_dates(layer, progress) for layer in layers])
    values = np.concatenate([_values(layer, progress) for layer in layers])
    when[np.concatenate([_left_out(layer) for layer in layers])] = np.nan

    order = np.lexsort((marks, -when, shape < 0))
    order = order[np.isin(keys, keys[shape >= 0])[order]]
    _, first, place = np.unique(keys[order], return_index=True, return_inverse=True)
    when, values = when[order], values[order]
    if not len(order):
        raise outside_area(layers)
    dates = tuple(dates or np.unique(when[~np.isnan(when)]).astype(int).tolist())
    check_date_count(dates, [layer.choice for layer in layers])
    given = np.flatnonzero(np.isin(when, dates) & np.isfinite(values))
    cells = place[given], np.searchsorted(dates, when[given])
    grid = np.full((len(first), len(dates)), np.nan)
    grid[cells] = values[given]
    for record in given[grid[cells] != values[given]][:1]:
        layer = layers[owners(np.array([len(each.ids) for each in layers]))[order[record]]]
        raise StudyError(
            tr(
                "The place of feature {feature} has several values for {date} in “{layer}”.",
                feature=layer.ids[rows[order[record]]],
                date=int(when[record]),
                layer=layer.choice.name,
            ),
            tr(
                "Keep one row for each place and year, or number the dates in a field of their own."
            ),
        )
    wkbs, chosen = [wkb for table in tables for wkb in table.wkbs], shape[order[first]]
    places = Places(shapes.take(chosen), [wkbs[row] for row in chosen], chosen, tables[0].closed)
    return places, dates, grid


def _shape_of(layer: Layer, places: Places, base: int) -> Ints:
    shape = np.full(len(layer.ids), -1)
    shape[places.rows] = base + np.arange(len(places.rows))
    return shape


def _left_out(layer: Layer) -> Flags:
    return np.any([np.zeros(len(layer.ids), bool), *layer.dropped.values()], axis=0)


def _keys(layers: Sequence[Layer], marks: Keys) -> np.ndarray:
    """Give each row's key as text. A row with none is known by its geometry."""
    columns = (x.columns.get(x.choice.key_field, [None] * len(x.ids)) for x in layers)
    names = (class_code(name) for column in columns for name in column)
    return np.array([name or f" {mark}" for name, mark in zip(names, marks.tolist())], str)


def _dates(layer: Layer, progress: Progress) -> Floats:
    choice = layer.choice
    if choice.date is not None:
        return np.full(len(layer.ids), float(choice.date))
    column = layer.columns[choice.start_field]
    years = years_of(column, choice.name, choice.start_field, False, progress)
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
