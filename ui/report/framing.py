"""What a figure shows unless the planner says otherwise: its dates, its ground and its credit."""

from __future__ import annotations

import re
from collections.abc import Iterable
from pathlib import PureWindowsPath

import numpy as np

from ...core.classes.codes import MISSING
from ...core.geometry import boxes_of, from_wkb
from ...core.study import profiles
from ...core.study.settings import Weighting
from ...core.study.study import Study
from ...core.words import tr, trn
from .page import Extent

_TAIL = 0.1
"""The share of the change that may come before the first date shown, or after the last."""
_VAST = 0.25
"""The share of the study area from which a block of water is the sea, or a great lake."""
_MOST_SOURCES = 6
_CONNECTION = re.compile(r"://|\b(?:dbname|host|user|password|pwd|service|authcfg|url)\s*=", re.I)
_PATH = re.compile(r"""^['"]?(?:[A-Za-z]:[\\/]|[\\/]|\.{1,2}[\\/]|~)|\\|/\S*\.[A-Za-z]\w+""")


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
    survey, classes = study.blocks.surveys[-1], study.nomenclature.classes
    areas = np.nan_to_num(survey.measures["area"])
    codes = study.classes.codes[-1]
    sea = [
        row
        for row in np.flatnonzero(areas > _VAST * areas.sum()).tolist()
        if codes[row] != MISSING and classes[codes[row]].is_network
    ]
    land = [study.blocks.outlines[block] for block in np.delete(survey.blocks, sea).tolist()]
    boxes = boxes_of(map(from_wkb, land if sea and land else [study.blocks.area]))
    (west, south), (east, north) = boxes[:, :2].min(axis=0), boxes[:, 2:].max(axis=0)
    margin = 0.03 * max(east - west, north - south)
    return (west - margin, south - margin, east + margin, north + margin)


def credit_of(study: Study, backgrounds: Iterable[str] = ()) -> str:
    """Credit each layer as its makers ask, or else by its name."""
    named = (choice.credit or public_name(choice.name) for choice in study.settings.blocks.layers)
    sources = [source for source in dict.fromkeys(named) if source]
    if len(sources) > _MOST_SOURCES + 1:
        others = trn(len(sources) - _MOST_SOURCES, "{n} other layer", "{n} other layers")
        sources[_MOST_SOURCES:] = [others]
    sources += [source for source in dict.fromkeys(backgrounds) if source not in ("", *sources)]
    made = tr("Made with Urban Fabric Evolution for QGIS.")
    if not sources:
        return made
    return tr("Sources: {sources}.", sources=" · ".join(sources).rstrip(".")) + " " + made


def public_name(name: str) -> str:
    """Give a layer's name as it may be published. QGIS names some layers after their source."""
    if _CONNECTION.search(name):
        return ""
    source = name.partition("|")[0]
    return PureWindowsPath(source).name if _PATH.search(source) else name
