"""What a figure shows unless the planner says otherwise: its dates and its ground."""

from __future__ import annotations

from collections.abc import Iterable

import numpy as np

from ...core.common.arrays import Extent
from ...core.geometry.qgs_geometry import boxes_of, from_wkb
from ...core.results import profiles
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.symbology.extent import with_margin
from ...core.symbology.swatches import Symbology
from .maps import painted_rows

_TAIL = 0.1
"""The share of the change that may come before the first date shown, or after the last."""
_CLOSEST = 8
"""The greatest zoom on a cluster."""
_MAX_FRAMED = 3000
"""More blocks than this spread over the whole area anyway."""


def telling_surveys(study: Study, node: int) -> tuple[int, ...]:
    """Choose up to three dates: before a node's change, half-way through it, and after it."""
    group = profiles.weigh(study, study.clustering.histories_under(node), Weighting.HECTARES)
    change, last = profiles.change_shares(study, group), len(study.dates) - 1
    if not change.any():
        return (0, last)
    done = np.append(0, np.cumsum(change)) / change.sum()
    start, end = np.flatnonzero(done <= _TAIL)[-1], np.flatnonzero(done >= 1 - _TAIL)[0]
    if node == study.tree.root:
        start, end = 0, last
    between = sorted(range(start + 1, end), key=lambda survey: abs(done[survey] - 0.5))
    return (int(start), *between[:1], int(end))


def extent_around(
    study: Study, symbology: Symbology, surveys: Iterable[int], whole: Extent
) -> Extent:
    """Close in on the painted blocks, keeping enough around them to tell where they are."""
    dated = (study.blocks.surveys[at].blocks[painted_rows(study, symbology, at)] for at in surveys)
    blocks = np.unique(np.concatenate(list(dated))).tolist()
    if not 0 < len(blocks) <= _MAX_FRAMED:
        return whole
    boxes = boxes_of(from_wkb(study.blocks.outlines[block]) for block in blocks)
    centre = (boxes[:, :2].min(axis=0) + boxes[:, 2:].max(axis=0)) / 2
    reach = max(whole[2] - whole[0], whole[3] - whole[1]) / _CLOSEST / 2
    west, south, east, north = with_margin(
        np.vstack([boxes, [*(centre - reach), *(centre + reach)]])
    )
    if (east - west) * (north - south) > (whole[2] - whole[0]) * (whole[3] - whole[1]):
        return whole
    return (west, south, east, north)
