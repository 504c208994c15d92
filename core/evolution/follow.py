"""From the blocks of each date to their links and same-ground paths."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence

import numpy as np
from qgis.core import QgsGeometry

from ..arrays import Floats, Ints
from ..blocks.result import Blocks
from ..findings import Finding, Kind
from ..geometry import from_wkb, to_wkb
from ..progress import Progress
from .ground import Path, Pieces, follow_ground
from .links import Step, link_sheets
from .overlay import left_over
from .result import HECTARE, Evolution, LinkKind, Links
from .shapes import Shape
from .sheets import Sheet, lay_out_sheets, measure_outlines
from .tables import distinct_lines, moves_along

MOST_PLACES = 2000
"""The slivers shown on the map for one step are those of the pieces that lose the most."""

_NOISE = 0.01
"""In m²."""


def follow_blocks(blocks: Blocks, tolerance: float | None, progress: Progress) -> Evolution:
    """Link the blocks from date to date and find the same-ground paths, sorted by their rows.

    An overlap counts if a disc `tolerance` metres wide fits in it. None estimates it for each step.
    """
    if blocks.row_by_row:
        return _follow_rows(blocks, progress)
    sheets = lay_out_sheets(blocks, progress.part(0, 0.05))
    marks = np.linspace(0.05, 0.6, len(sheets)).tolist()
    steps = [
        link_sheets(before, after, tolerance, progress.part(start, end))
        for before, after, start, end in zip(sheets, sheets[1:], marks, marks[1:])
    ]
    levels = follow_ground(sheets, steps, progress.part(0.6, 0.9))
    findings = tuple(_check(blocks.dates, sheets, steps, levels, progress.part(0.9, 1)))

    voids = tuple(sheet.void for sheet in sheets)
    order = sorted(path for path in levels[-1] if path != voids)
    paths = np.array(order, np.int64).reshape(-1, len(sheets))
    paths[paths == voids] = -1
    pieces = [levels[-1][path] for path in order]
    hectares = np.array([piece.area for piece in pieces]) / HECTARE
    tables = [_direct_links(index, step, voids, progress) for index, step in enumerate(steps)]
    links = _name_links([*tables, _links_along(paths, hectares, 2)])
    return Evolution(links, paths, hectares, tuple(piece.wkb for piece in pieces), findings)


def _follow_rows(blocks: Blocks, progress: Progress) -> Evolution:
    paths = np.full((len(blocks.outlines), len(blocks.surveys)), -1)
    for index, survey in enumerate(blocks.surveys):
        paths[survey.blocks, index] = np.arange(len(survey.blocks))
    used = np.flatnonzero((paths >= 0).any(axis=1))
    hectares = measure_outlines(blocks, progress)[0] / HECTARE
    paths, hectares = paths[used].astype(np.int64), hectares[used]
    pieces = tuple(blocks.outlines[number] for number in used)
    return Evolution(_name_links([_links_along(paths, hectares, 1)]), paths, hectares, pieces)


def _direct_links(index: int, step: Step, voids: Path, progress: Progress) -> tuple[Ints, Floats]:
    """Give a step's links between blocks as lines of (survey, row, survey, row), and hectares."""
    progress.check()
    table = np.array([(a, b, ground.area) for a, b, ground, _ in step.links]).reshape(-1, 3)
    table = table[(table[:, :2] != voids[index : index + 2]).all(axis=1)]
    ends = np.insert(table[:, :2].astype(np.int64), [0, 1], [index, index + 1], axis=1)
    return ends, table[:, 2] / HECTARE


def _links_along(paths: Ints, hectares: Floats, reach: int) -> tuple[Ints, Floats]:
    """Link the successive blocks of each path that lie `reach` surveys apart or more."""
    line, ends = moves_along(paths)
    far = ends[:, 2] - ends[:, 0] >= reach
    return ends[far], hectares[line[far]]


def _name_links(tables: list[tuple[Ints, Floats]]) -> Links:
    """Sort the links, and tell their kind from how many leave one end and reach the other."""
    ends, hectares = (np.concatenate(parts) for parts in zip(*tables))
    chosen, link = distinct_lines(ends)
    ends = ends[chosen]
    source, target = distinct_lines(ends[:, :2])[1], distinct_lines(ends[:, 2:])[1]
    splits, merges = np.bincount(source)[source] > 1, np.bincount(target)[target] > 1
    kinds = np.select(
        [splits & merges, splits, merges],
        [LinkKind.REDRAW, LinkKind.SPLIT, LinkKind.MERGE],
        LinkKind.CONTINUATION,
    )
    from_survey, from_row, to_survey, to_row = ends.T.copy()
    hectares = np.bincount(link, hectares).astype(float)
    return Links(from_survey, from_row, to_survey, to_row, hectares, kinds.astype(np.int64))


def _check(
    dates: Sequence[int],
    sheets: Sequence[Sheet],
    steps: Sequence[Step],
    levels: Sequence[Pieces],
    progress: Progress,
) -> Iterator[Finding]:
    for index, date in progress.each(enumerate(dates), len(dates)):
        if index:
            yield Finding(Kind.TOLERANCE, date, amount=steps[index - 1].tolerance)
            yield from _slivers(date, levels[index - 1], levels[index], progress)
        void = sheets[index].shapes[-1]
        if void.area:
            count, places = _places([void])
            yield Finding(Kind.UNCOVERED, date, "", count, void.area / HECTARE, places)


def _slivers(date: int, before: Pieces, after: Pieces, progress: Progress) -> Iterator[Finding]:
    """Report the ground that reached the date before and goes no further, if there is any."""
    parts: dict[Path, list[Shape]] = defaultdict(list)
    lost = {path: piece.area for path, piece in before.items()}
    for path, piece in after.items():
        lost[path[:-1]] -= piece.area
        if piece.area:
            parts[path[:-1]].append(piece)
    losers = sorted((-area, path) for path, area in lost.items() if area > _NOISE)
    if losers:
        shown = [left_over(before[path], parts[path], progress) for _, path in losers[:MOST_PLACES]]
        amount = -sum(area for area, _ in losers) / HECTARE
        yield Finding(Kind.SLIVERS, date, "", len(losers), amount, _places(shown)[1])


def _places(shapes: Sequence[Shape]) -> tuple[int, bytes]:
    """Gather shapes into one multi-polygon, and count its parts."""
    places = QgsGeometry.collectGeometry([from_wkb(shape.wkb) for shape in shapes if shape.area])
    if places.isEmpty():
        return 0, b""
    return places.constGet().partCount(), to_wkb(places)
