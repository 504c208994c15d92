"""What a figure shows unless the planner says otherwise: its dates and its ground."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...core.arrays import Floats
from ...core.geometry import boxes_of, from_wkb
from ...core.results import profiles
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.style.paintings import Painting
from ...core.style.sea import sea_rows
from .maps import painted_rows
from .page import Extent

_TAIL = 0.1
"""The share of the change that may come before the first date shown, or after the last."""
_CLOSEST = 8
"""The greatest zoom on a cluster."""
_MOST_FRAMED = 3000
"""More blocks than this spread over the whole area anyway."""


def telling_surveys(study: Study, node: int) -> tuple[int, ...]:
    """Choose up to three dates: before a node's change, half-way through it, and after it."""
    group = profiles.weigh(study, study.grouping.histories_under(node), Weighting.HECTARES)
    change, last = profiles.change_shares(study, group), len(study.dates) - 1
    if not change.any():
        return (0, last)
    done = np.append(0, np.cumsum(change)) / change.sum()
    start, end = np.flatnonzero(done <= _TAIL)[-1], np.flatnonzero(done >= 1 - _TAIL)[0]
    if node == study.tree.root:
        start, end = 0, last
    between = sorted(range(start + 1, end), key=lambda survey: abs(done[survey] - 0.5))
    return (int(start), *between[:1], int(end))


def extent_of(study: Study) -> Extent:
    """Frame the study area, but not the open sea around it."""
    sea, outlines = sea_rows(study, -1), [study.blocks.area]
    if len(sea):
        land = np.delete(study.blocks.surveys[-1].blocks, sea)
        outlines = [study.blocks.outlines[block] for block in land.tolist()]
    return _with_margin(boxes_of(map(from_wkb, outlines)))


def extent_around(
    study: Study, painting: Painting, surveys: Iterable[int], whole: Extent
) -> Extent:
    """Close in on the painted blocks, keeping enough around them to tell where they are."""
    dated = (study.blocks.surveys[at].blocks[painted_rows(study, painting, at)] for at in surveys)
    blocks = np.unique(np.concatenate(list(dated))).tolist()
    if not 0 < len(blocks) <= _MOST_FRAMED:
        return whole
    boxes = boxes_of(from_wkb(study.blocks.outlines[block]) for block in blocks)
    centre = (boxes[:, :2].min(axis=0) + boxes[:, 2:].max(axis=0)) / 2
    reach = max(whole[2] - whole[0], whole[3] - whole[1]) / _CLOSEST / 2
    west, south, east, north = _with_margin(
        np.vstack([boxes, [*(centre - reach), *(centre + reach)]])
    )
    if (east - west) * (north - south) > (whole[2] - whole[0]) * (whole[3] - whole[1]):
        return whole
    return (west, south, east, north)


def _with_margin(boxes: Floats) -> Extent:
    (west, south), (east, north) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    margin = 0.03 * max(east - west, north - south)
    return (west - margin, south - margin, east + margin, north + margin)
