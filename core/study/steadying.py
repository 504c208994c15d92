"""No change without a cause: under the default rules, a block keeps its class until it has one."""

from __future__ import annotations

from itertools import product

import numpy as np

from ..blocks.result import Blocks
from ..classes.building_kinds import BuildingKind
from ..classes.model import Model
from ..common.arrays import Flags, Ints, NDArray
from ..common.progress import Progress
from ..common.ragged import best_of_groups
from ..evolution.result import LinkKind, Links

BUILT = [f"C{number}" for number in range(1, 9)]
_UNBUILT = ["C9", "C10"]
_MARGINS = {"activity_share": 0.05, "flats_share": 0.05, "adjoining_share": 0.1, "density": 0.03}
_THIN = 10.0
"""In metres: a narrower block is no more than a street drawn another way."""
Column = NDArray[np.object_]


def steadied(
    proposed: list[Column], blocks: Blocks, links: Links, model: Model, progress: Progress
) -> list[Column]:
    """Apply hysteresis along each block's main link to the date before."""
    codes = [column.copy() for column in proposed]
    steps = range(1, len(codes))
    for survey in reversed(steps):
        rows, others, _ = _main_links(links, survey, backwards=False)
        _follow_thin(codes, proposed, blocks, (survey - 1, rows), (survey, others))
    for survey in progress.each(steps, len(steps)):
        rows, others, continues = _main_links(links, survey, backwards=True)
        now, before = codes[survey][rows], codes[survey - 1][others]
        if blocks.stock is None:
            holds = continues & (now != "C11") & (before != "C11")
        else:
            holds = continues & np.isin(now, _UNBUILT) & np.isin(before, _UNBUILT)
            rebuilt = np.flatnonzero(np.isin(now, BUILT) & np.isin(before, BUILT) & (now != before))
            holds[rebuilt] = ~_has_cause(blocks, survey, rows[rebuilt], others[rebuilt]) | _is_near(
                blocks, survey, rows[rebuilt], before[rebuilt], model
            )
        codes[survey][rows[holds]] = before[holds]
        _follow_thin(codes, proposed, blocks, (survey, rows), (survey - 1, others))
    return codes


def _main_links(links: Links, survey: int, backwards: bool) -> tuple[Ints, Ints, Flags]:
    """Give the largest link of each block at one end of a step, and whether it is its only one."""
    step = np.flatnonzero((links.from_survey == survey - 1) & (links.to_survey == survey))
    here, there = (links.to_row, links.from_row)[:: 1 if backwards else -1]
    best = step[best_of_groups(links.hectares[step].round(4), here[step])]
    return here[best], there[best], links.kinds[best] == LinkKind.CONTINUATION


def _follow_thin(
    codes: list[Column],
    proposed: list[Column],
    blocks: Blocks,
    here: tuple[int, Ints],
    there: tuple[int, Ints],
) -> None:
    """Let a thin strip that comes or goes have the class of the block that it is cut from."""
    thin = blocks.surveys[here[0]].measures["width"][here[1]] < _THIN
    thin &= np.isin(proposed[here[0]][here[1]], _UNBUILT)
    codes[here[0]][here[1][thin]] = codes[there[0]][there[1][thin]]


def _has_cause(blocks: Blocks, survey: int, rows: Ints, earlier: Ints) -> Flags:
    """Tell the blocks that really gained a building, or whose forerunner lost one."""
    stock = blocks.stock
    if stock is None:
        return np.zeros(len(rows), bool)
    changed = stock.changed(survey) & (stock.kinds != BuildingKind.ANNEX)
    return np.asarray(
        stock.housing[survey][rows] @ changed + stock.housing[survey - 1][earlier] @ changed > 0
    )


def _is_near(blocks: Blocks, survey: int, rows: Ints, classes: Column, model: Model) -> Flags:
    """Tell the blocks that one margin more or less would leave in these classes."""
    columns = {name: blocks.surveys[survey].measures[name][rows] for name in model.fields}
    near = np.zeros(len(rows), bool)
    for (name, margin), sign in product(_MARGINS.items(), (-1, 1)):
        nudged = model.predict({**columns, name: columns[name] + sign * margin})
        near |= np.array(nudged, object) == classes
    return near
