"""What a figure shows unless the planner says otherwise: its dates and its ground."""

from __future__ import annotations

import numpy as np

from ...core.common.arrays import Extent
from ...core.geometry.qgs_geometry import boxes_of, from_wkb
from ...core.results import profiles
from ...core.results.change_kinds import bracket
from ...core.results.territory import Territory
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.symbology.extent import extent_of, with_margin


def telling_surveys(study: Study, node: int) -> tuple[int, ...]:
    """Choose up to three dates: before a node's change, half-way through it, and after it."""
    group = profiles.weigh(study, study.histories_under(node), Weighting.HECTARES)
    change, last = profiles.change_shares(study, group), len(study.dates) - 1
    if not change.any():
        return (0, last)
    done = np.append(0, np.cumsum(change)) / change.sum()
    start, end = (0, last) if node == study.tree.root else bracket(change)
    between = sorted(range(start + 1, end), key=lambda survey: abs(done[survey] - 0.5))
    return (start, *between[:1], end)


def extent_of_territory(territory: Territory) -> Extent:
    """Frame the study or, of a zone, the part that is studied."""
    whole = extent_of(territory.study)
    if not territory.zone:
        return whole
    box = boxes_of([from_wkb(territory.outline)])[0]
    return with_margin(
        np.append(np.maximum(box[:2], whole[:2]), np.minimum(box[2:], whole[2:]))[None]
    )
