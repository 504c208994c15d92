"""The data check in planners' words."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np

from ..classes.building_kinds import KindSource
from ..classes.codes import MISSING
from ..common.findings import Finding, Kind
from ..common.i18n import hectares, number, percent, tr, tr_noop, trn
from .lost_work import waiting_corrections
from .plausibility import doubts
from .study import Study

_COUNTED = {
    Kind.GAPS_CLOSED: (
        tr_noop("{n} gap between lines was closed"),
        tr_noop("{n} gaps between lines were closed"),
    ),
    Kind.SPECKS_MERGED: (
        tr_noop("{n} speck or sliver joined a neighbouring block"),
        tr_noop("{n} specks and slivers joined a neighbouring block"),
    ),
    Kind.TUNNELS: (
        tr_noop("{n} tunnel or culvert cuts no block"),
        tr_noop("{n} tunnels and culverts cut no block"),
    ),
    Kind.UNBUILT: (
        tr_noop("{n} planned or former way, or ferry route, cuts no block"),
        tr_noop("{n} planned or former ways and ferry routes cut no block"),
    ),
    Kind.MINOR_WAYS: (
        tr_noop("{n} footpath, service way or track cuts no block"),
        tr_noop("{n} footpaths, service ways and tracks cut no block"),
    ),
    Kind.PLANNED_BUILDINGS: (
        tr_noop("{n} building that is planned, gone or underground does not count"),
        tr_noop("{n} buildings that are planned, gone or underground do not count"),
    ),
    Kind.STACKED: (
        tr_noop("{n} further copy of a parcel does not count"),
        tr_noop("{n} further copies of parcels do not count"),
    ),
    Kind.NEVER_BUILT: (
        tr_noop("{n} of {amount} parcels has no year, and counts as open land"),
        tr_noop("{n} of {amount} parcels have no year, and count as open land"),
    ),
    Kind.LEFT_OUT: (
        tr_noop("{n} feature was left out as you asked"),
        tr_noop("{n} features were left out as you asked"),
    ),
    Kind.REPAIRED: (
        tr_noop("{n} invalid shape was repaired"),
        tr_noop("{n} invalid shapes were repaired"),
    ),
    Kind.NO_GEOMETRY: (
        tr_noop("{n} feature has no usable shape"),
        tr_noop("{n} features have no usable shape"),
    ),
    Kind.OVERLAPS: (
        tr_noop("{n} overlap went to the smaller polygon ({area})"),
        tr_noop("{n} overlaps went to the smaller polygon ({area})"),
    ),
    Kind.NO_CLASS: (
        tr_noop("{n} block has no class and counts as missing"),
        tr_noop("{n} blocks have no class and count as missing"),
    ),
    Kind.UNDATED: (
        tr_noop("{n} of {amount} features is undated"),
        tr_noop("{n} of {amount} features are undated"),
    ),
    Kind.DATED_BY_NEIGHBOUR: (
        tr_noop("{n} undated building took the date of a neighbour"),
        tr_noop("{n} undated buildings took the date of a neighbour"),
    ),
    Kind.DATED_BY_RECORD: (
        tr_noop("{n} undated building was dated by its entry in the database"),
        tr_noop("{n} undated buildings were dated by their entry in the database"),
    ),
    Kind.STRAYS: (
        tr_noop("{n} feature lies far from all the others, and is not studied"),
        tr_noop("{n} features lie far from all the others, and are not studied"),
    ),
}
_NOTABLE_SHARE = 0.01
"""What concerns fewer of the buildings is in the data check, but is no caveat."""
_ONE_SURVEY = tr_noop("Earlier dates come from a recent layer, so what was demolished is invisible")


@dataclass(frozen=True)
class CheckLine:
    """`date` is None where the line holds for every date; `places` is WKB, or empty."""

    date: int | None
    text: str
    places: bytes = b""


def check_lines(study: Study) -> list[CheckLine]:
    """List what holds for every date, and then each date's blocks and findings."""
    general = (*doubts(study), *waiting_corrections(study), *_assumptions(study))
    lines = [CheckLine(None, text) for text in (*general, *kind_sources(study))]
    findings = [*study.blocks.findings, *study.evolution.findings]
    for date, codes in zip(study.dates, study.classes.codes):
        lines.append(CheckLine(date, trn(len(codes), "{n} block", "{n} blocks")))
        if study.classes.model and MISSING in codes and not study.blocks.land_take:
            findings.append(Finding(Kind.NO_CLASS, date, study.classes.model, codes.count(MISSING)))
    lines += [CheckLine(finding.date, _describe(finding), finding.places) for finding in findings]
    return sorted(lines, key=lambda line: (line.date is not None, line.date))


def describe_findings(study: Study) -> list[str]:
    """Give the data check as plain lines, for a log."""
    return [c.text if c.date is None else f"{c.date}: {c.text}" for c in check_lines(study)]


def caveats(study: Study) -> list[str]:
    """Give the few lines that nobody should read the result without."""
    stock, of_layer = study.blocks.stock, (Kind.UNDATED, Kind.ONE_SURVEY)
    least = _NOTABLE_SHARE * len(stock) if stock else 0
    findings = [f for f in study.blocks.findings if f.kind not in of_layer or f.count >= least]
    lines = [
        _describe(f)
        for f in findings
        if f.kind in (Kind.NOT_COMMON, Kind.UNDATED, Kind.NEVER_BUILT)
    ]
    if any(finding.kind is Kind.ONE_SURVEY for finding in findings):
        lines.insert(1, tr(_ONE_SURVEY))
    return [
        *doubts(study),
        *waiting_corrections(study),
        *dict.fromkeys(lines),
        *_assumptions(study),
    ]


def kind_sources(study: Study) -> list[str]:
    """Say what told the buildings' kinds, and for what share of their footprint."""
    stock = study.blocks.stock
    if not stock or not study.classes.model:
        return []
    shares = np.bincount(stock.sources, stock.areas, len(KindSource)) / stock.areas.sum()
    texts = (
        tr_noop("Fields told the use of {share} of the built area"),
        tr_noop("An adjoining building told the use of {share} of the built area"),
        tr_noop("Shape, neighbours and height told the use of {share} of the built area"),
        tr_noop("Shape and neighbours alone told the use of {share} of the built area"),
    )
    return [tr(text, share=percent(share)) for text, share in zip(texts, shares) if share >= 0.005]


def _assumptions(study: Study) -> list[str]:
    tree = study.settings.tree
    if tree.measures:
        return []
    if study.nomenclature.key == "own" and tree.dissimilarity is None:
        return [
            tr("These classes are new to the plugin, so each counts as equally unlike the rest")
        ]
    if study.nomenclature.key == "grain":
        return [tr("With no building layer, blocks are classed by their size alone")]
    return []


def _describe(finding: Finding) -> str:
    amount = finding.amount
    if finding.kind in _COUNTED:
        text = trn(
            finding.count, *_COUNTED[finding.kind], amount=number(amount), area=hectares(amount)
        )
    elif finding.kind is Kind.RESAMPLED:
        text = tr("Its cells were brought to the study’s grid of {metres} m", metres=number(amount))
    elif finding.kind is Kind.TOLERANCE and not amount:
        text = tr("The dates are compared exactly, with no tolerance")
    elif finding.kind is Kind.TOLERANCE:
        text = tr("Boundaries that moved under {metres} m count as unmoved", metres=number(amount))
    elif finding.kind is Kind.FIRST_YEAR:
        text = tr("No building is dated before {year}", year=finding.count)
    elif finding.kind is Kind.LAST_YEAR:
        text = tr("No building is dated after {year}", year=finding.count)
    elif finding.kind is Kind.SLIVERS:
        text = tr("{area} of slivers along boundaries were dropped", area=hectares(amount))
    elif finding.kind is Kind.NOT_COMMON:
        text = tr(
            "{area} that only some dates cover are not studied: give a study area to include them",
            area=hectares(amount),
        )
    elif finding.kind is Kind.UNCOVERED:
        text = tr("{area} of the study area have no block", area=hectares(amount))
    else:
        text = tr(_ONE_SURVEY)
    return tr("{layer}: {finding}", layer=finding.layer, finding=text) if finding.layer else text
