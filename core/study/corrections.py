"""Correcting classes, and finding corrected blocks after a re-run."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np
from qgis.core import (
    QgsCoordinateReferenceSystem,
    QgsCoordinateTransform,
    QgsCoordinateTransformContext,
    QgsGeometry,
)

from ..blocks.result import Blocks, Survey
from ..common.progress import Progress
from ..evolution.result import LinkKind
from ..geometry.qgs_geometry import boxes_of, from_wkb, to_wkb
from ..geometry.rtree import overlapping_boxes
from .classification import Correction
from .steadying import BUILT
from .study import Study

_SAME_BLOCK = 0.7
"""The share of their union that two outlines must have in common to be one block."""


def correct(
    study: Study,
    corrections: Sequence[Correction],
    blocks: Iterable[tuple[int, int]],
    code: str | None,
    every_date: bool = False,
) -> tuple[Correction, ...]:
    """Give (survey, row) blocks a class, or with None the proposed one again."""
    result = {(c.date, c.row if c.row >= 0 else c.outline): c for c in corrections}
    dates, outlines = study.dates, study.blocks.outlines
    numbers = [survey.blocks.tolist() for survey in study.blocks.surveys]
    for survey, row in blocks:
        date = dates[survey]
        result.pop((date, row), None)
        if code is not None:
            outline = outlines[numbers[survey][row]]
            result[date, row] = Correction(date, row, outline, code, every_date)
    return tuple(result.values())


def same_blocks(study: Study, survey: int, rows: Sequence[int]) -> list[tuple[int, int]]:
    """Extend blocks to every date at which they are neither split, merged nor redrawn."""
    links = study.evolution.links
    found = {survey: np.asarray(rows, np.int64)}
    forwards = (links.from_survey, links.from_row, links.to_survey, links.to_row)
    for (at, row, other, other_row), order in (
        (forwards, range(survey, len(study.dates))),
        (forwards[2:] + forwards[:2], range(survey, -1, -1)),
    ):
        for index in (index for index in order if index in found):
            going = (links.kinds == LinkKind.CONTINUATION) & (at == index)
            going &= np.isin(row, found[index])
            for reached in np.unique(other[going]).tolist():
                more = other_row[going & (other == reached)]
                found[reached] = np.union1d(found.get(reached, more), more)
    return [(index, row) for index in sorted(found) for row in found[index].tolist()]


def relocate(
    corrections: Sequence[Correction], earlier: Blocks, blocks: Blocks, progress: Progress
) -> tuple[Correction, ...]:
    """Find each correction's block among new ones, by intersection over union.

    One whose date has gone moves to the nearest date if that is new: at any other, the planner has
    already seen the block's class. One for every date also spreads to each new date.
    """
    if blocks is earlier or not corrections:
        return tuple(corrections)
    crs = (QgsCoordinateReferenceSystem.fromWkt(each.crs) for each in (earlier, blocks))
    transform = QgsCoordinateTransform(*crs, QgsCoordinateTransformContext())
    shapes = [from_wkb(correction.outline) for correction in corrections]
    for shape in shapes:
        shape.transform(transform)
    waiting = [replace(c, row=-1, outline=to_wkb(shape)) for c, shape in zip(corrections, shapes)]
    if blocks.land_take and not earlier.land_take:
        waiting = list(_cut_at_edge(waiting, blocks, progress.quiet()))
        shapes = [from_wkb(correction.outline) for correction in waiting]
    new = set(blocks.dates) - set(earlier.dates)

    def reaches(correction: Correction, date: int) -> bool:
        nearest = min(blocks.dates, key=lambda d: (abs(d - correction.date), d not in new))
        return date == correction.date or (
            date in new and (correction.every_date or date == nearest)
        )

    placed: dict[tuple[int, int], int] = {}
    for survey, part in progress.parts(blocks.surveys):
        date = survey.date
        wanted = [index for index, each in enumerate(waiting) if reaches(each, date)]
        wanted.sort(key=lambda index: (abs(waiting[index].date - date), -index))
        rows = _find_rows([shapes[i] for i in wanted], blocks, survey, part) if wanted else {}
        for at in sorted(rows):
            placed.setdefault((date, rows[at]), wanted[at])
    found = [(i, replace(waiting[i], date=date, row=row)) for (date, row), i in placed.items()]
    applied = {(each.date, each.outline, each.code) for _, each in found}

    def is_kept(each: Correction) -> bool:
        dates = [each.date] if each.date in blocks.dates else blocks.dates
        meant = (date for date in dates if each.every_date or reaches(each, date))
        return any((date, each.outline, each.code) in applied for date in meant)

    found += [(index, each) for index, each in enumerate(waiting) if not is_kept(each)]
    return tuple(each for _, each in sorted(found, key=lambda pair: pair[0]))


def _cut_at_edge(
    corrections: Sequence[Correction], blocks: Blocks, progress: Progress
) -> Iterator[Correction]:
    """Give a whole block's correction to its built-up parts, or its open ones if it says open."""
    for date in dict.fromkeys(correction.date for correction in corrections):
        own = [correction for correction in corrections if correction.date == date]
        survey = min(blocks.surveys, key=lambda each: abs(each.date - date))
        parts: list[list[int]] = [[] for _ in own]
        shapes = [from_wkb(correction.outline) for correction in own]
        for index, row, outline, common in _overlaps(shapes, blocks, survey, progress):
            parts[index] += [row] * (common > _SAME_BLOCK * outline.area())
        for correction, rows in zip(own, parts):
            is_built = correction.code in BUILT
            alike = [row for row in rows if survey.measures["built_up"][row] == is_built] or rows
            outlines = [blocks.outlines[survey.blocks[row]] for row in alike]
            yield from (replace(correction, outline=o) for o in outlines or [correction.outline])


def _find_rows(
    shapes: list[QgsGeometry], blocks: Blocks, survey: Survey, progress: Progress
) -> dict[int, int]:
    rows = {}
    for index, row, outline, common in _overlaps(shapes, blocks, survey, progress):
        union = shapes[index].area() + outline.area() - common
        if common > _SAME_BLOCK * union or (union <= 0 and shapes[index].equals(outline)):
            rows[index] = row
    return rows


def _overlaps(
    shapes: list[QgsGeometry], blocks: Blocks, survey: Survey, progress: Progress
) -> Iterator[tuple[int, int, QgsGeometry, float]]:
    """Yield each shape's index with the row and outline of a block near it, and their overlap."""
    numbers = progress.each(survey.blocks.tolist(), len(survey.blocks))
    outlines = [from_wkb(blocks.outlines[number]) for number in numbers]
    pairs = overlapping_boxes(boxes_of(shapes), boxes_of(outlines))
    for index, row in np.transpose(pairs).tolist():
        progress.check()
        yield index, row, outlines[row], shapes[index].intersection(outlines[row]).area()
