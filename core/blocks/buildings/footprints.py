"""The footprints of all dates, each distinct one once, so that what stays is measured once."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np

from ...common.arrays import Flags, Floats, Ints
from ...common.progress import Progress
from ...geometry.adjacency import touching_pairs
from ...geometry.geometry_array import GeometryArray, Points
from ...geometry.measurement import areas, boxes, inner_points
from ...inputs.building_fields import Declared
from ...inputs.dating import Dated, pooled
from ...inputs.plan import DATES_AT_ONCE


@dataclass(frozen=True, eq=False)
class Contacts:
    """The pairs of footprints that touch at one date."""

    pairs: Ints
    """Two rows."""
    shared: Floats
    """The area that each pair shares."""


@dataclass(frozen=True, eq=False)
class Footprints:
    """Distinct polygons, a row each."""

    shapes: GeometryArray
    areas: Floats
    boxes: Floats
    spots: Points
    """Each one's point on surface."""
    standing: tuple[Flags, ...]
    """Which are there, at each date."""
    contacts: tuple[Contacts, ...]
    declared: Declared
    undated: Flags
    dates: Sequence[int]


def footprints_of(layers: Sequence[Dated], dates: Sequence[int], progress: Progress) -> Footprints:
    """Pool layers of buildings, which may be none, and find what touches at each date."""
    shapes, rows, standing = pooled(layers, dates, progress)

    def most_known(columns: Iterable[np.ndarray]) -> Floats:
        found = np.full(len(shapes), np.nan)
        np.fmax.at(found, rows, np.concatenate([np.zeros(0), *columns]))
        return found

    columns = [vars(each.declared) for each in layers]
    declared = Declared(*(most_known(c[f.name] for c in columns) for f in fields(Declared)))
    sizes, bounds, spots = (shapes.in_pieces(f, progress) for f in (areas, boxes, inner_points))
    contacts = tuple(_contacts_by_date(shapes, bounds, standing, progress))
    undated = most_known(~each.undated for each in layers) == 0
    return Footprints(shapes, sizes, bounds, spots, standing, contacts, declared, undated, dates)


def _contacts_by_date(
    shapes: GeometryArray, bounds: Floats, standing: Sequence[Flags], progress: Progress
) -> Iterator[Contacts]:
    """Only the footprints that are new at a date are tried."""

    def new_pairs(step: int) -> tuple[Ints, Ints, Floats]:
        new = standing[step] & ~standing[step - 1] if step else standing[0]
        present = np.flatnonzero(standing[step])
        return touching_pairs(shapes, bounds, np.flatnonzero(new), present, progress)

    pairs, shared = np.zeros((2, 0), np.int64), np.zeros(0)
    found = progress.in_threads(new_pairs, range(len(standing)), DATES_AT_ONCE)
    for there, (first, second, overlap) in zip(standing, found):
        lasting = there[pairs].all(0)
        pairs = np.hstack([pairs[:, lasting], [first, second]])
        shared = np.append(shared[lasting], overlap)
        yield Contacts(pairs, shared)
