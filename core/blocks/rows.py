"""Tables whose places are taken as they are: a class column per date, or series of numbers."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..common.arrays import Ints
from ..common.progress import Progress
from ..common.ragged import run_starts
from ..geometry.geometry_array import GeometryArray
from ..geometry.measurement import oriented
from ..geometry.qgs_geometry import from_wkb, polygons_only, prepared, to_wkb
from ..geometry.wkb import multi_line, multi_polygon, read_shapes
from ..inputs.reading import Layer


@dataclass(frozen=True, eq=False)
class Places:
    """A shape for each place, of one part or several; all polygons, or all lines."""

    shapes: GeometryArray
    wkbs: Sequence[bytes]
    rows: Ints
    """The feature that each place is."""
    closed: bool


def places_of(layer: Layer, area: GeometryArray | None, progress: Progress) -> Places:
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


def _clipped(
    wkbs: Sequence[bytes], area: GeometryArray, closed: bool, progress: Progress
) -> list[bytes]:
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
