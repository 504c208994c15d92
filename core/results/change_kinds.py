"""The kinds of change in a territory: how much of each, when, and where best to look at it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from qgis.core import QgsGeometry

from ..common.arrays import Floats, Ints
from ..common.i18n import hectares, percent, tr, trn
from ..common.progress import Progress
from ..geometry.point_in_polygon import holding_pairs
from ..geometry.polygon_array import PolygonArray
from ..geometry.qgs_geometry import HECTARE, from_wkb
from ..study.cluster_names import main_period
from ..study.study import Cluster, Study
from .doubtful_periods import doubtful_periods
from .territory import Territory
from .zones import MIN_HECTARES

_TAIL = 0.1
"""The share of a change that may come before the first date shown, or after the last."""
_CANDIDATES = 80
_WIDTHS = (400.0, 700.0)
"""Of a close-up, in metres, within which buildings can be read."""
_AROUND = 2.5
_WITHOUT_BUILDINGS = 1.8
"""How much wider it is where only outlines and streets tell the place."""
_TELLING_SPAN = 2 / 3


@dataclass(frozen=True, eq=False)
class ChangeKind:
    """What changed of one cluster in a territory."""

    cluster: Cluster
    paths: Ints
    amounts: Floats
    """Of each of those paths, as `Territory.ground` counts."""
    share: float
    """Of all that changed in the territory."""
    is_exception: bool
    """Whether most of the cluster did not change, as when the tree holds all the ground."""

    @property
    def name(self) -> str:
        name = self.cluster.name
        return tr("Changes within “{name}”", name=name) if self.is_exception else name

    @property
    def size(self) -> float:
        return float(self.amounts.sum())


@dataclass(frozen=True)
class CloseUp:
    """The place that holds most of a kind of change, and the surveys before and after it."""

    x: float
    y: float
    width: float
    before: int
    after: int


def change_kinds(territory: Territory) -> list[ChangeKind]:
    """List them from the largest, with "Other changes" last."""
    study, of_path = territory.study, territory.study.histories.of_path
    changed = territory.ground * study.clustering.encoded.changed[of_path]
    kinds, clusters = [], study.cluster_of_history[of_path]
    moved = study.histories.hectares * study.clustering.encoded.changed
    whole = np.bincount(study.cluster_of_history + 1, moved, len(study.clusters) + 1)[1:]
    for index, cluster in enumerate(study.clusters):
        paths = np.flatnonzero((clusters == index) & (changed > 0))
        if (size := changed[paths].sum()) >= MIN_HECTARES:
            is_exception = bool(whole[index] < cluster.hectares / 2)
            kinds.append(
                ChangeKind(cluster, paths, changed[paths], size / changed.sum(), is_exception)
            )
    return sorted(kinds, key=lambda kind: (kind.cluster.node == study.typology.others, -kind.size))


def write_amount(study: Study, amount: float) -> str:
    return trn(round(amount), "{n} line", "{n} lines") if study.is_of_lines else hectares(amount)


def describe_change(territory: Territory) -> str:
    """Say what the kinds' shares are of, which is more than the land taken."""
    study = territory.study
    changed = float(territory.ground @ study.clustering.encoded.changed[study.histories.of_path])
    steps = _steps(study, np.arange(len(territory.ground)))
    doubtful = float(territory.ground @ steps[:, list(doubtful_periods(territory))].any(axis=1))
    size = write_amount(study, changed)
    if territory.take and changed > territory.main[-1] + MIN_HECTARES:
        claim = tr("Counting changes that took no land, {size} changed in all", size=size)
    else:
        claim = tr("In all, {size} changed", size=size)
    if doubtful < MIN_HECTARES or study.histories.series is not None:
        return f"{claim}."
    return tr(
        "{claim}, {area} of it in years that are in doubt.", claim=claim, area=hectares(doubtful)
    )


def describe_kind(territory: Territory, kind: ChangeKind, progress: Progress) -> Iterator[str]:
    study = territory.study
    facts = {"size": write_amount(study, kind.size), "share": percent(kind.share)}
    yield tr("{size}, or {share} of all that changed.", **facts)
    if study.histories.series is not None:
        return
    yield from _when(territory, kind)
    if study.blocks.building_changes:
        here = territory.buildings[territory.zone].toarray()[0] > 0
        if count := np.count_nonzero(
            here & np.isin(_paths_built_on(territory, progress), kind.paths)
        ):
            yield trn(
                int(count), "There, {n} building was added.", "There, {n} buildings were added."
            )
    if territory.zone:
        whole = territory.amounts.changed_by_cluster[0, -1]
        share = percent(whole[study.clusters.index(kind.cluster)] / whole.sum())
        yield tr("Over the whole territory, its share is {share}.", share=share)


def _when(territory: Territory, kind: ChangeKind) -> Iterator[str]:
    study, doubts = territory.study, list(doubtful_periods(territory))
    steps = _steps(study, kind.paths)
    doubtful = float(kind.amounts @ steps[:, doubts].any(axis=1)) / kind.size
    period = main_period(kind.amounts @ steps, study.dates)
    start, end = map(int, period.rsplit("–", 1))
    if doubtful > 0.995:
        yield tr("All of it dates from years that are in doubt.")
    elif doubtful >= _TAIL:
        yield tr("Of this, {share} dates from years that are in doubt.", share=percent(doubtful))
    elif end - start <= _TELLING_SPAN * (study.dates[-1] - study.dates[0]):
        yield tr("Most of it dates from {period}.", period=period)


def close_up(territory: Territory, kind: ChangeKind) -> CloseUp:
    """Centre a window on the largest pieces, where it takes in most of them."""
    study, zone = territory.study, from_wkb(territory.outline)
    largest = np.argsort(-kind.amounts, kind="stable")[:_CANDIDATES]
    paths, areas = kind.paths[largest], kind.amounts[largest]
    spots = np.array([_spot(from_wkb(study.evolution.pieces[path]), zone) for path in paths])
    typical = areas[np.searchsorted(np.cumsum(areas), areas.sum() / 2)]
    width = max(_AROUND * np.sqrt(typical * HECTARE), _WIDTHS[0])
    width = min(width, _WIDTHS[1]) if study.blocks.stock else _WITHOUT_BUILDINGS * width
    whole = from_wkb(study.blocks.area).boundingBox()
    width = min(width, 1.5 * max(whole.width(), whole.height()))
    apart = spots[:, None] - spots
    near = (abs(apart.real) < 0.4 * width) & (abs(apart.imag) < 0.3 * width)
    inside = near[(near @ areas).argmax()]
    centre = np.average(spots[inside], weights=areas[inside])
    before, after = bracket(areas[inside] @ _steps(study, paths[inside]))
    if (_classes(study, paths[inside], before) == _classes(study, paths[inside], after)).all():
        after = before + 1  # It changed back.
    return CloseUp(centre.real, centre.imag, width, before, after)


def bracket(change: Floats) -> tuple[int, int]:
    """Give the surveys just before and just after the bulk of some periods' change."""
    done = np.append(0, np.cumsum(change)) / change.sum()
    return int(np.flatnonzero(done <= _TAIL)[-1]), int(np.flatnonzero(done >= 1 - _TAIL)[0])


def _steps(study: Study, paths: Ints) -> np.ndarray:
    return study.clustering.encoded.steps[study.histories.of_path[paths]]


def _classes(study: Study, paths: Ints, survey: int) -> Ints:
    return study.clustering.encoded.classes[study.histories.of_path[paths], survey]


def _spot(piece: QgsGeometry, zone: QgsGeometry) -> complex:
    part = piece if zone.isEmpty() else piece.intersection(zone)
    box = (piece if part.isEmpty() else part).pointOnSurface().boundingBox()
    return complex(box.xMinimum(), box.yMinimum())


def _paths_built_on(territory: Territory, progress: Progress) -> Ints:
    """Give the changed path under each building that was added, sheds apart, or else -1."""
    study, changes = territory.study, territory.study.blocks.building_changes
    if changes and "built on" not in territory.shared:
        evolution, changed = study.evolution, study.clustering.encoded.changed
        paths = np.flatnonzero(changed[study.histories.of_path] & (evolution.hectares > 0))
        pieces = PolygonArray(np.array(evolution.pieces, object), evolution.hectares)[paths]
        spot, piece = holding_pairs(changes.x + 1j * changes.y, pieces.rings(), progress.quiet())
        under = np.full(len(changes.x), -1)
        under[spot] = paths[piece]
        territory.shared["built on"] = np.where((changes.footprint > 0) & ~changes.sheds, under, -1)
    return np.asarray(territory.shared["built on"])
