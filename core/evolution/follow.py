"""From the blocks of each date to their links and same-ground paths."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ..blocks.result import Blocks, CellPaths
from ..common.arrays import Floats, Ints
from ..common.findings import Finding, Kind
from ..common.joins import distinct_lines, moves_along
from ..common.progress import Progress
from ..geometry.qgs_geometry import HECTARE
from ..inputs.plan import DATES_AT_ONCE
from .coverage import coverages_of, measure_outlines
from .findings import check_ground
from .links import Step, link_coverages
from .path_tracing import follow_ground, paths_of
from .result import Evolution, LinkKind, Links
from .tolerance import street_tolerance

_VAST = 16 * 100_000
"""The bytes of an outline on which GEOS needs too much memory to link several dates at once."""


def follow_blocks(blocks: Blocks, tolerance: float | None, progress: Progress) -> Evolution:
    """Link the blocks from date to date and find the same-ground paths.

    An overlap counts if a disc `tolerance` metres wide fits in it. None estimates it for each step.
    """
    if blocks.row_by_row:
        return _follow_rows(blocks, progress)
    if blocks.cell_paths:
        return _follow_cells(blocks.dates, blocks.cell_paths)
    coverages = coverages_of(blocks, progress.part(0, 0.05))
    is_vast = max(map(len, blocks.outlines), default=0) > _VAST
    linking = progress.part(0.05, 0.6)
    # Steps that run side by side would move the bar back and forth.
    within = linking if len(coverages) == 2 else linking.quiet()

    def link(survey: int) -> Step:
        width = tolerance
        if width is None and blocks.land_take and blocks.streets:
            width = street_tolerance(blocks.streets, survey, within.quiet())
        classed = blocks.surveys[0].labels is not None
        return link_coverages(coverages[survey - 1], coverages[survey], width, within, classed)

    steps = linking.in_threads(link, range(1, len(coverages)), 1 if is_vast else DATES_AT_ONCE)
    levels = follow_ground(coverages, steps, progress.part(0.6, 0.9))
    findings = tuple(check_ground(blocks.dates, coverages, steps, levels, progress.part(0.9, 1)))

    paths, voids = paths_of(levels), [coverage.void for coverage in coverages]
    paths[paths == voids] = -1
    real = np.flatnonzero((paths >= 0).any(axis=1))
    paths, pieces = paths[real], levels[-1].ground[real]
    hectares = pieces.areas / HECTARE
    tables = [_direct_links(index, step, voids) for index, step in enumerate(steps)]
    progress.done(1)
    links = _name_links([*tables, _links_along(paths, hectares, 2)])
    return Evolution(links, paths, hectares, tuple(pieces.wkb), findings)


def _follow_rows(blocks: Blocks, progress: Progress) -> Evolution:
    paths = np.full((len(blocks.outlines), len(blocks.surveys)), -1)
    for index, survey in enumerate(blocks.surveys):
        paths[survey.blocks, index] = np.arange(len(survey.blocks))
    used = np.flatnonzero((paths >= 0).any(axis=1))
    hectares = measure_outlines(blocks, progress)[0] / HECTARE
    paths, hectares = paths[used].astype(np.int64), hectares[used]
    pieces = tuple(blocks.outlines[number] for number in used)
    return Evolution(_name_links([_links_along(paths, hectares, 1)]), paths, hectares, pieces)


def _follow_cells(dates: Sequence[int], cells: CellPaths) -> Evolution:
    hectares, findings = cells.ground.areas / HECTARE, []
    for date, rows in zip(dates, cells.rows.T):
        findings += [Finding(Kind.TOLERANCE, date)] * (date != dates[0])
        if bare := float(hectares[rows < 0].sum()):
            findings.append(Finding(Kind.UNCOVERED, date, amount=bare))
    links = _name_links([_links_along(cells.rows, hectares, 1)])
    return Evolution(links, cells.rows, hectares, tuple(cells.ground.wkb), tuple(findings))


def _direct_links(index: int, step: Step, voids: list[int]) -> tuple[Ints, Floats]:
    """Give a step's links between blocks as lines of (survey, row, survey, row), and hectares."""
    real = (step.before != voids[index]) & (step.after != voids[index + 1])
    surveys = np.full(len(real), index)
    ends = np.column_stack([surveys, step.before, surveys + 1, step.after])
    return ends[real], step.ground.areas[real] / HECTARE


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
