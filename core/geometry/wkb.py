"""Shapes from and to well-known binary, as QGIS writes it on a little-endian machine."""

from __future__ import annotations

import struct
from collections.abc import Sequence

import numpy as np
from qgis.core import QgsGeometry

from ..common.arrays import Flags, Ints, NDArray
from ..common.progress import SILENT, Progress
from ..common.ragged import offsets, owners, ranges
from .geometry_array import GeometryArray, Points
from .qgs_geometry import from_wkb, polygons_only, single_parts, to_wkb

_POINT, _LINE, _POLYGON, _MULTI = 1, 2, 3, 3
_HEADER = 9
_MANY_PARTS = 32


def read_shapes(
    wkbs: Sequence[bytes], progress: Progress = SILENT
) -> tuple[GeometryArray, Ints, Flags]:
    """Read each line and polygon in two dimensions, with curves straightened and rings closed.

    Also gives the row in `wkbs` of each, and whether it is a polygon. Points are passed over.
    """
    data, starts = _buffer(wkbs)
    words, rows = _at_every_byte(data, "<u4"), np.flatnonzero(np.diff(starts) > _HEADER)
    kinds = _kind_and_stride(words[starts[rows] + 1])[0]
    few = np.isin(kinds, (_MULTI + _LINE, _MULTI + _POLYGON))
    few &= words[starts[rows] + 5] <= _MANY_PARTS
    plain = few | np.isin(kinds, (_LINE, _POLYGON))
    if not plain.all():
        pieces = [[wkb] for wkb in wkbs]
        for row in rows[~plain]:
            progress.check()
            pieces[row] = _plain_parts(from_wkb(wkbs[row]))
        shapes, sources, closed = read_shapes([wkb for piece in pieces for wkb in piece], progress)
        return shapes, owners(np.array([len(piece) for piece in pieces]))[sources], closed
    counts = np.where(few, words[starts[rows] + 5], 1).astype(np.int64)
    parts, at, sizes, strides, closed = _find_rings(
        words, starts[rows] + _HEADER * few, counts, progress
    )
    every = _at_every_byte(data, "<c16")
    unclosed = (closed == 1) & (every[at] != every[at + (sizes - 1) * strides])
    sizes += unclosed
    rings = offsets(sizes)
    where = np.repeat(at, sizes) + ranges(sizes * 0, sizes) * np.repeat(strides, sizes)
    where[rings[1:][unclosed] - 1] = at[unclosed]
    firsts = np.flatnonzero(np.diff(parts, prepend=-1))
    shapes = GeometryArray(every[where], rings, np.append(firsts, len(parts)))
    return shapes, np.repeat(rows, counts)[parts[firsts]], closed[firsts] == 1


def shapes_of(geometries: Sequence[QgsGeometry]) -> GeometryArray:
    """Give the lines and polygons of some geometries."""
    return read_shapes([to_wkb(geometry) for geometry in geometries])[0]


def write_polygons(shapes: GeometryArray) -> list[bytes]:
    """Write each shape as a polygon."""
    rings, firsts = _write_rings(shapes), shapes.firsts.tolist()
    return [
        _header(_POLYGON, stop - start) + b"".join(rings[start:stop])
        for start, stop in zip(firsts, firsts[1:])
    ]


def write_groups(shapes: GeometryArray, starts: Ints) -> list[bytes]:
    """Write each run of shapes as one geometry, given where the runs begin."""
    parts, bounds = write_polygons(shapes), [*starts.tolist(), len(shapes)]
    return [
        parts[start] if stop == start + 1 else _collected(parts[start:stop])
        for start, stop in zip(bounds, bounds[1:])
    ]


def multi_polygon(shapes: GeometryArray) -> bytes:
    """Write all the shapes as one geometry."""
    return _collected(write_polygons(shapes))


def multi_line(shapes: GeometryArray) -> bytes:
    """Write all the rings as one geometry of lines."""
    lines = [struct.pack("<BI", 1, _LINE) + ring for ring in _write_rings(shapes)]
    return _header(_MULTI + _LINE, len(lines)) + b"".join(lines)


def multi_point(points: Points) -> bytes:
    """Write points as one geometry, from west to east."""
    rows = np.ones(len(points), [("order", "u1"), ("kind", "<u4"), ("point", "<c16")])
    rows["kind"], rows["point"] = _POINT, np.sort(points)
    return _header(_MULTI + _POINT, len(points)) + rows.tobytes()


def line_through(points: Points) -> QgsGeometry:
    """Hand QGIS many points in one call."""
    return from_wkb(_header(_LINE, len(points)) + points.tobytes())


def _header(kind: int, count: int) -> bytes:
    return struct.pack("<BII", 1, kind, count)


def _collected(polygons: list[bytes]) -> bytes:
    return _header(_MULTI + _POLYGON, len(polygons)) + b"".join(polygons)


def _write_rings(shapes: GeometryArray) -> list[bytes]:
    data, bounds = shapes.points.tobytes(), shapes.rings.tolist()
    return [
        struct.pack("<I", stop - start) + data[16 * start : 16 * stop]
        for start, stop in zip(bounds, bounds[1:])
    ]


def _buffer(wkbs: Sequence[bytes]) -> tuple[bytes, Ints]:
    return b"".join([*wkbs, bytes(16)]), offsets(np.fromiter(map(len, wkbs), np.int64, len(wkbs)))


def _at_every_byte(data: bytes, kind: str) -> NDArray:
    return np.ndarray(len(data) - np.dtype(kind).itemsize + 1, kind, data, strides=(1,))


def _kind_and_stride(codes: NDArray) -> tuple[Ints, Ints]:
    """Split type codes. Z and M add thousands to a code; the older 2.5-D sets its top bit."""
    thousands, kinds = np.divmod(codes.astype(np.int64) & 0xFFFF, 1000)
    return kinds, 16 + 8 * ((thousands + 1) // 2 + (codes >> 31))


def _plain_parts(geometry: QgsGeometry) -> list[bytes]:
    flat = (plain for part in single_parts(geometry) for plain in _flattened(part))
    parts = (QgsGeometry(part.constGet().segmentize()) for part in flat)
    return [to_wkb(part) for part in parts if part.constGet().dimension()]


def _flattened(part: QgsGeometry) -> list[QgsGeometry]:
    """Give the footprint of a TIN or a polyhedral surface: the union of its faces, from above."""
    surface = part.constGet()
    if not hasattr(surface, "patchN"):
        return [part]
    faces = [QgsGeometry(surface.patchN(at).clone()) for at in range(surface.numPatches())]
    solid = (polygons_only(face.makeValid()) for face in faces if face.area() > 0)
    return single_parts(QgsGeometry.unaryUnion(list(solid)))


def _find_rings(words: NDArray, cursors: Ints, counts: Ints, progress: Progress) -> Ints:
    """Walk all geometries in step: their first parts ring by ring, then their second parts...

    Gives five rows, with a column for each ring that has points: its part, the byte where its
    points begin, their number and size, and whether it is a polygon's.
    """
    found, first_parts = [np.zeros((5, 0), np.int64)], offsets(counts)
    for part in range(counts.max(initial=0)):
        rows = np.flatnonzero(counts > part)
        kinds, strides = _kind_and_stride(words[cursors[rows] + 1])
        closed = kinds == _POLYGON
        left = np.where(closed, words[cursors[rows] + 5], 1)
        cursors[rows] += np.where(closed, _HEADER, _HEADER - 4)
        while left.any():
            progress.check()
            rows, strides, closed, left = (a[left > 0] for a in (rows, strides, closed, left))
            sizes = words[cursors[rows]]
            found.append(
                np.array([first_parts[rows] + part, cursors[rows] + 4, sizes, strides, closed])
            )
            cursors[rows] += 4 + sizes * strides
            left -= 1
    rings = np.hstack(found)
    order = np.argsort(rings[1], kind="stable")
    return rings[:, order[rings[2, order] > 0]]
