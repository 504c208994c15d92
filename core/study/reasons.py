"""Why a block has its class, and what changed it, in one sentence."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

import numpy as np

from ..blocks.buildings.stock import Stock
from ..classes.building_kinds import BuildingKind
from ..common.arrays import Ints
from ..common.i18n import tr, trn
from .study import Study


def explain_block(study: Study, survey: int, row: int) -> str:
    """Write "9 houses; 4 houses added by 1989", or nothing where no buildings gave the class."""
    stock = study.blocks.stock
    if not stock or not study.classes.model:
        return ""
    clauses = [_count(stock, _held(stock, survey, [row])) or tr("No building other than sheds")]
    if change := _main_change(study, survey, row):
        at, now, then = change
        came, went = _held(stock, at, now), _held(stock, at - 1, then)
        if added := _count(stock, came[stock.first[came] == at]):
            clauses.append(tr("{buildings} added by {date}", buildings=added, date=study.dates[at]))
        if removed := _count(stock, went[stock.last[went] < at]):
            text = tr("{buildings} removed by {date}", buildings=removed, date=study.dates[at])
            clauses.append(text)
    return reduce(lambda a, b: tr("{first}; {second}", first=a, second=b), clauses) + "."


def _held(stock: Stock, survey: int, rows: Sequence[int]) -> Ints:
    """List the buildings that lie mostly in some blocks, sheds apart."""
    inside = np.ravel(stock.housing[survey][rows].sum(axis=0))
    return np.flatnonzero((inside >= stock.areas / 2) & ~stock.sheds)


def _main_change(study: Study, survey: int, row: int) -> tuple[int, list[int], list[int]] | None:
    """Find when most of a block's ground changed class, and its blocks then and just before."""
    through = np.flatnonzero(study.evolution.paths[:, survey] == row)
    classes = study.clustering.encoded.classes[study.histories.of_path[through], : survey + 1]
    moved = (np.diff(classes) != 0) & (classes[:, 1:] >= 0) & (classes[:, :-1] >= 0)
    if not moved.any():
        return None
    at = int((study.evolution.hectares[through] @ moved).argmax()) + 1
    paths = study.evolution.paths[through[moved[:, at - 1]]]
    return at, np.unique(paths[:, at]).tolist(), np.unique(paths[:, at - 1]).tolist()


def _count(stock: Stock, rows: Ints) -> str:
    houses, flats, activity, _ = np.bincount(
        stock.kinds[rows], minlength=len(BuildingKind)
    ).tolist()
    counted = [
        (houses, trn(houses, "{n} house", "{n} houses")),
        (flats, trn(flats, "{n} block of flats", "{n} blocks of flats")),
        (activity, trn(activity, "{n} business building", "{n} business buildings")),
    ]
    *first, last = [text for count, text in counted if count] or [""]
    return tr("{some} and {last}", some=", ".join(first), last=last) if first else last
