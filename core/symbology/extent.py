"""The ground that a map of a study frames."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Extent, Floats
from ..geometry.qgs_geometry import boxes_of, from_wkb
from ..study.sea import sea_rows
from ..study.study import Study


def extent_of(study: Study) -> Extent:
    """Frame the study area, but not the open sea around it."""
    sea, outlines = sea_rows(study, -1), [study.blocks.area]
    if len(sea):
        land = np.delete(study.blocks.surveys[-1].blocks, sea)
        outlines = [study.blocks.outlines[block] for block in land.tolist()]
    return with_margin(boxes_of(map(from_wkb, outlines)))


def with_margin(boxes: Floats) -> Extent:
    """Frame some boxes, with a little room around them."""
    (west, south), (east, north) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    margin = 0.03 * max(east - west, north - south)
    return (west - margin, south - margin, east + margin, north + margin)
