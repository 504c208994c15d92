"""How much changed, in each period and each zone."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..blocks.result import BuildingChanges
from ..classes.codes import MISSING
from ..common.arrays import Flags, Floats, Ints
from ..common.i18n import tr, tr_noop
from ..geometry.qgs_geometry import HECTARE
from ..study.clustering import carried_forward, changes_along, classes_as_values
from ..study.sea import sea_rows
from ..study.study import Study
from .zones import MIN_HECTARES, Zones

NOT_LAND_TAKE = tr_noop(
    "These are hectares of whole blocks, not land take: a few houses can change the class of a "
    "large block that stays mostly open."
)


@dataclass(frozen=True, eq=False)
class Tally:
    """Buildings that came, or that went. Each array is zones by periods."""

    count: Ints
    footprint: Floats
    """In m²."""
    held_count: Ints
    """Those of them that lie in blocks whose class held over their period."""
    held_footprint: Floats
    sheds: Ints
    """They count in nothing else."""


@dataclass(frozen=True, eq=False)
class Amounts:
    """The figures of a study. The first zone is the whole of it, and the last period all of it.

    Ground that changes twice counts in both periods, but once in the last. The clusters are those
    of `Study.clusters`, then one column for the ground that is left out.
    """

    zones: tuple[str, ...]
    periods: tuple[tuple[int, int], ...]
    """The first and last year of each. A study of two dates has one."""
    by_cluster: Floats
    """Hectares, as zones by clusters."""
    changed_by_cluster: Floats
    """Hectares that changed class, as zones by periods by clusters."""
    added: Tally | None
    """None if the study has no buildings."""
    removed: Tally | None
    land: Floats
    """The hectares of each zone, without the open sea."""

    @property
    def hectares(self) -> Floats:
        """The ground of each zone."""
        return self.by_cluster.sum(axis=1)

    @property
    def changed(self) -> Floats:
        """Hectares that changed class, as zones by periods."""
        return self.changed_by_cluster.sum(axis=2)


@dataclass(frozen=True, eq=False)
class Transitions:
    """From which class to which the ground went. `MISSING` is the last code, on both axes."""

    codes: tuple[str, ...]
    hectares: Floats
    paths: Floats


def count_amounts(study: Study, zones: Zones | None = None) -> Amounts:
    """Add up the study as it is pruned now, touching no geometry."""
    changes = study.blocks.building_changes
    names, ground, buildings, _ = whole_and_zones(study, zones)
    of_path, width = study.histories.of_path, len(study.typology.members) + 1
    clusters = study.cluster_of_history[of_path] % width
    steps = _class_steps(study)[of_path]
    periods = periods_of(study)
    changed = np.column_stack([steps, steps.any(axis=1)]).T[: len(periods)]
    added, removed = _tally(study, changes, buildings) if changes else (None, None)
    at_sea = np.isin(study.evolution.paths[:, -1], sea_rows(study, -1))
    return Amounts(
        names,
        periods,
        add_up(ground, np.ones(len(clusters)), clusters, width),
        np.stack([add_up(ground, flags, clusters, width) for flags in changed], axis=1),
        added,
        removed,
        np.append(land_hectares(study), (ground @ ~at_sea)[1:]),
    )


def land_hectares(study: Study) -> float:
    """Give the area studied, slivers included and the open sea left out."""
    areas = np.nan_to_num(study.blocks.surveys[-1].measures["area"])
    return float(np.delete(areas, sea_rows(study, -1)).sum() / HECTARE)


def periods_of(study: Study) -> tuple[tuple[int, int], ...]:
    """List the periods between successive dates, then the whole span if it is another."""
    dates = study.dates
    return tuple(dict.fromkeys([*zip(dates, dates[1:]), (dates[0], dates[-1])]))


def period_label(period: tuple[int, int]) -> str:
    return "{}–{}".format(*period)


def count_transitions(study: Study, period: tuple[int, int]) -> Transitions:
    """Cross the classes of two dates. Ground with no class at the first keeps its last one."""
    encoded, histories = study.clustering.encoded, study.histories
    first, last = map(study.dates.index, period)
    size = len(encoded.codes) + 1
    last_known = carried_forward(classes_as_values(encoded.classes))
    before = np.nan_to_num(last_known[:, first], nan=-1).astype(np.int64)
    cells = before % size * size + encoded.classes[:, last] % size
    hectares, paths = (
        np.bincount(cells, amounts, size * size).reshape(size, size).astype(float)
        for amounts in (histories.hectares, np.array(histories.paths, float))
    )
    return Transitions((*encoded.codes, MISSING), hectares, paths)


def _class_steps(study: Study) -> Flags:
    """Tell in which periods each history changes class or, in a study with none, value."""
    encoded = study.clustering.encoded
    return changes_along(classes_as_values(encoded.classes)) if encoded.codes else encoded.steps


def whole_and_zones(
    study: Study, zones: Zones | None
) -> tuple[tuple[str, ...], csr_matrix, csr_matrix, csr_matrix]:
    """Give the tables of `Zones` a first row for the whole study, and one for what lies in none."""
    changes, take = study.blocks.building_changes, study.land_take
    tables = [
        csr_matrix(study.evolution.hectares[None]),
        csr_matrix(np.ones((1, len(changes.x) if changes else 0))),
        csr_matrix(take.ground.areas[None] / HECTARE if take else np.zeros((1, 0))),
    ]
    names = [tr("Whole study")]
    if zones is not None:
        names += [name or tr("Zones with no name") for name in zones.names]
        tables = [
            vstack([whole, parts[:-1], (whole - parts[-1]).maximum(0)], format="csr")
            for whole, parts in zip(tables, (zones.ground, zones.buildings, zones.patches(take)))
        ]
        if tables[0][-1].sum() >= MIN_HECTARES or tables[1][-1].sum():
            names.append(tr("Outside the zones"))
    ground, buildings, patches = (table[: len(names)] for table in tables)
    return tuple(names), ground, buildings, patches


def add_up(zones: csr_matrix, values: Floats | Flags, groups: Ints, count: int) -> Floats:
    """Sum each zone's share of some values, group by group."""
    rows = np.flatnonzero(values)
    table = csr_matrix((values[rows].astype(float), (rows, groups[rows])), (len(values), count))
    return (zones @ table).toarray()


def _tally(study: Study, changes: BuildingChanges, zones: csr_matrix) -> tuple[Tally, Tally]:
    steps, count = np.searchsorted(study.dates, changes.dates) - 1, len(study.dates) - 1
    held = np.zeros(len(steps), bool)
    # The entry added to each date answers for row -1, where there was no block.
    classes = [np.array([*codes, MISSING], object) for codes in study.classes.codes]
    for step in range(count):
        own = steps == step
        before, after = classes[step][changes.before[own]], classes[step + 1][changes.after[own]]
        held[own] = (before == after) & (before != MISSING)

    def by_period(values: Floats | Flags) -> Floats:
        sums = add_up(zones, values, steps, count)
        return np.column_stack([sums, sums.sum(axis=1)]) if count > 1 else sums

    def tally(footprints: Floats, sheds: Ints) -> Tally:
        return Tally(
            by_period(footprints > 0).astype(np.int64),
            by_period(footprints),
            by_period(footprints * held > 0).astype(np.int64),
            by_period(footprints * held),
            sheds,
        )

    def sheds(came: Flags) -> Ints:
        return by_period(changes.sheds & came).astype(np.int64)

    sizes = changes.footprint * ~changes.sheds
    added, removed = (
        tally(np.maximum(way * sizes, 0), sheds(way * changes.footprint > 0)) for way in (1, -1)
    )
    return added, removed
