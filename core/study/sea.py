"""The open sea, which land cover maps often hold as one vast block."""

from __future__ import annotations

import numpy as np

from ..common.arrays import Ints
from .study import Study

_MANY_BLOCKS = 20


def sea_rows(study: Study, survey: int) -> Ints:
    """Find the block, if any, that is open water and covers most of a study of many blocks."""
    areas = np.nan_to_num(study.blocks.surveys[survey].measures["area"])
    vast = np.flatnonzero((areas > areas.sum() / 2) & (len(areas) >= _MANY_BLOCKS))
    classes = (study.nomenclature.classes.get(study.classes.codes[survey][row]) for row in vast)
    return vast[[bool(land and land.is_network) for land in classes]]
