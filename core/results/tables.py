"""A study as tables for a spreadsheet, headed in the language being written."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from ..classes.codes import MISSING
from ..common.arrays import Floats
from ..common.i18n import tr, tr_noop
from ..common.joins import combine
from ..formats.tables import Table
from ..geometry.qgs_geometry import HECTARE
from ..study.cluster_names import measure_label
from ..study.episodes import direction_word
from ..study.settings import Weighting
from ..study.study import Study
from ..study.transfer import reused_amounts
from ..study.wording import left_out_name, no_class_name
from .amounts import count_amounts, count_transitions, period_label, periods_of
from .land_take_totals import count_land_take
from .zones import Zones

Row = list[object]

AMOUNT_TABLES = tr_noop("Amounts"), tr_noop("Amounts by cluster")
LAND_TAKE_TABLE = tr_noop("Land take")
EPISODES_TABLE, REUSED_TABLE = tr_noop("Episodes"), tr_noop("Reused clusters")


def table_names(study: Study) -> list[str]:
    """Name, in English, the tables that a study has figures for."""
    names = [tr_noop("Clusters"), tr_noop("Sequences"), tr_noop("Blocks")]
    if study.classes.known:
        names.append(tr_noop("Transitions"))
    if not study.is_of_lines:
        names += AMOUNT_TABLES
    further = (
        (LAND_TAKE_TABLE, study.land_take),
        (EPISODES_TABLE, study.episode_set),
        (REUSED_TABLE, study.reuse),
    )
    return names + [name for name, result in further if result]


def study_tables(
    study: Study, zones: Zones | None = None, names: Sequence[str] = ()
) -> list[Table]:
    """Give the tables named, or else all. Their rows are made as they are read, once."""
    makers: dict[str, Callable[[Study], Table]] = {
        "Clusters": clusters_table,
        "Sequences": sequences_table,
        "Blocks": blocks_table,
        "Transitions": transitions_table,
        "Amounts": partial(amounts_table, zones=zones),
        "Amounts by cluster": partial(cluster_amounts_table, zones=zones),
        LAND_TAKE_TABLE: partial(land_take_table, zones=zones),
        EPISODES_TABLE: episodes_table,
        REUSED_TABLE: reused_table,
    }
    return [makers[name](study) for name in names or table_names(study)]


def clusters_table(study: Study) -> Table:
    """Give a row for each cluster, and one for what is left out."""
    columns = [tr("Cluster"), tr("Name"), tr("Colour"), tr("Paths"), tr("Share of paths (%)")]
    columns += [tr("Hectares"), tr("Share of hectares (%)")]
    rows: list[Row] = []
    for each in study.clusters:
        paths, ground = (round(100 * study.share(each.nodes, by), 2) for by in Weighting)
        area = [None] * 2 if study.is_of_lines else [round(each.hectares, 4), ground]
        rows.append([each.code, each.name, each.colour, each.paths, paths, *area])
    paths, hectares = study.left_out
    if paths:
        rows.append([None, left_out_name(study), None, paths, None, round(hectares, 4), None])
    return Table(tr("Clusters"), columns, rows)


def sequences_table(study: Study) -> Table:
    """Give a row for each distinct history, the weightiest of each cluster first."""
    histories, classed = study.histories, bool(study.classes.known)
    columns = [tr("Cluster"), tr("Name"), tr("Paths"), tr("Hectares")]
    columns += [tr("Sequence"), *map(str, study.dates)] if classed else []
    for name in study.settings.tree.measures:
        columns += [f"{measure_label(name)}, {date}" for date in study.dates]

    def rows() -> Iterator[Row]:
        labels = cluster_labels(study)
        clusters = study.cluster_of_history % len(labels)
        for at in np.lexsort((-study.weights, clusters)).tolist():
            row: Row = [*labels[clusters[at]], histories.paths[at]]
            row.append(round(float(histories.hectares[at]), 4))
            if classed:
                row += [">".join(histories.sequences[at]), *map(_code, histories.sequences[at])]
            yield (
                row if histories.series is None else row + _rounded(histories.series[at].T.ravel())
            )

    return Table(tr("Sequences"), columns, rows())


def blocks_table(study: Study) -> Table:
    """Give a row for each block at each date, with its clusters and its measures."""
    measures = [name for name in study.blocks.surveys[0].measures if name != "area"]
    columns = [
        tr("Date"),
        tr("Block"),
        tr("Class"),
        tr("Class name"),
        tr("Class before correction"),
    ]
    columns += [tr("Clusters"), tr("Hectares"), *map(measure_label, measures)]

    # Tuples of plain values cost the garbage collector nothing; lists would stall the interface.
    def rows() -> Iterator[tuple]:
        names, clusters = _class_names(study), clusters_of_blocks(study)
        for at, survey in enumerate(study.blocks.surveys):
            values = [survey.measures["area"] / HECTARE, *(survey.measures[m] for m in measures)]
            for block, code, proposed, codes, numbers in zip(
                survey.blocks.tolist(),
                study.classes.codes[at],
                study.classes.proposed[at],
                clusters[at],
                _rounded(np.column_stack(values)),
            ):
                before = None if proposed == code else proposed
                yield survey.date, block, _code(code), names.get(code), before, codes, *numbers

    return Table(tr("Blocks"), columns, rows())


def transitions_table(study: Study) -> Table:
    """Give a row for each period and each pair of classes that some path has."""
    columns = [tr("Period"), tr("From"), tr("Class before"), tr("To"), tr("Class after")]
    names = {**_class_names(study), MISSING: no_class_name(study)}

    def rows() -> Iterator[Row]:
        for period in periods_of(study):
            found = count_transitions(study, period)
            for cell in zip(*np.nonzero(found.paths)):
                ends = (found.codes[index] for index in cell)
                words = [word for code in ends for word in (_code(code), names[code])]
                sizes = round(found.paths[cell]), round(found.hectares[cell], 4)
                yield [period_label(period), *words, *sizes]

    return Table(tr("Transitions"), [*columns, tr("Paths"), tr("Hectares")], rows())


def amounts_table(study: Study, zones: Zones | None) -> Table:
    """Give a row for each zone and period: the ground that changed, and the buildings."""
    amounts = count_amounts(study, zones)
    figures: dict[str, np.ndarray] = {
        tr("Hectares"): np.broadcast_to(amounts.hectares[:, None], amounts.changed.shape).round(4),
        changed_heading(study): amounts.changed.round(4),
    }
    if amounts.added and amounts.removed:
        added, removed = amounts.added, amounts.removed
        figures |= {
            tr("Buildings added"): added.count,
            tr("Footprint added (m²)"): added.footprint.round(),
            tr("Buildings added where the class held"): added.held_count,
            tr("Footprint added where the class held (m²)"): added.held_footprint.round(),
            tr("Buildings removed"): removed.count,
            tr("Footprint removed (m²)"): removed.footprint.round(),
            tr("Buildings removed where the class held"): removed.held_count,
            tr("Footprint removed where the class held (m²)"): removed.held_footprint.round(),
            tr("Sheds added"): added.sheds,
            tr("Sheds removed"): removed.sheds,
        }
    return _by_zone_and_period(tr("Amounts"), amounts.zones, amounts.periods, figures)


def land_take_table(study: Study, zones: Zones | None) -> Table:
    """Give a row for each zone and period: the land taken, and what was built on it or not."""
    take = count_land_take(study, zones)
    if take is None:
        return Table(tr(LAND_TAKE_TABLE), [tr("Zone"), tr("Period")], [])
    figures = {
        tr("Taken (ha)"): take.taken,
        tr("Infill (ha)"): take.infill,
        tr("Extension (ha)"): take.extension,
        tr("Outlying (ha)"): take.outlying,
        tr("Released (ha)"): take.released,
        tr("Built-up at the end (ha)"): take.built_up,
        tr("Of which built at an unknown date (ha)"): take.undated[:, None] + 0 * take.taken,
        tr("Open inside the town at the last date (ha)"): take.open_inside[:, None]
        + 0 * take.taken,
    }
    new, dense = take.on_new_ground, take.by_densification
    if new and dense:
        figures[tr("Buildings added on new ground")] = new.buildings.astype(np.int64)
        figures[tr("Buildings added by densification")] = dense.buildings.astype(np.int64)
        per_hectare = take.dwellings_per_hectare
        if new.dwellings is not None and dense.dwellings is not None and per_hectare is not None:
            figures[tr("Dwellings added on new ground")] = new.dwellings
            figures[tr("Dwellings added by densification")] = dense.dwellings
            figures[tr("Dwellings per hectare taken")] = per_hectare
    figures = {heading: values.round(4) for heading, values in figures.items()}
    return _by_zone_and_period(tr(LAND_TAKE_TABLE), take.zones, take.periods, figures)


def _by_zone_and_period(
    title: str,
    zones: Sequence[str],
    periods: Sequence[tuple[int, int]],
    figures: dict[str, np.ndarray],
) -> Table:
    rows = (
        [name, period_label(period), *(values[zone, at].item() for values in figures.values())]
        for zone, name in enumerate(zones)
        for at, period in enumerate(periods)
    )
    return Table(title, [tr("Zone"), tr("Period"), *figures], rows)


def cluster_amounts_table(study: Study, zones: Zones | None) -> Table:
    """Give a row for each cluster in each zone: its hectares, and what changed in each period."""
    amounts = count_amounts(study, zones)
    heading, labels = changed_heading(study), cluster_labels(study)
    columns = [tr("Zone"), tr("Cluster"), tr("Name"), tr("Hectares")]
    columns += [f"{heading}, {period_label(period)}" for period in amounts.periods]
    ground, changed = amounts.by_cluster.round(4), amounts.changed_by_cluster.round(4)
    rows = (
        [amounts.zones[zone], *labels[at], ground[zone, at], *changed[zone, :, at].tolist()]
        for zone, at in zip(*np.nonzero(ground))
    )
    return Table(tr("Amounts by cluster"), columns, rows)


def episodes_table(study: Study) -> Table:
    """Give a row for each episode of neighbours that change together, the largest first."""
    lines = study.is_of_lines
    columns = [tr("Episode"), tr("Direction"), tr("Start"), tr("End")]
    columns += [tr("Lines"), tr("Length (m)")] if lines else [tr("Blocks"), tr("Hectares")]
    episodes = enumerate(study.episode_set.episodes if study.episode_set else (), 1)
    rows = (
        [
            at,
            direction_word(e.direction),
            e.start,
            e.end,
            e.objects,
            round(e.metres if lines else e.hectares, 4),
        ]
        for at, e in episodes
    )
    return Table(tr(EPISODES_TABLE), columns, rows)


def reused_table(study: Study) -> Table:
    """Give a row for each cluster of another study, with its amounts here and there."""
    columns, rows = [tr("Cluster"), tr("Name")], []
    if reuse := study.reuse:
        places, figures = (tr("Here"), reuse.reference.name), []
        for by, size, share in (
            (Weighting.PATHS, tr("Paths"), tr("Share of paths (%)")),
            (Weighting.HECTARES, tr("Hectares"), tr("Share of hectares (%)")),
        ):
            amounts = reused_amounts(study, reuse, by)
            if amounts.any(axis=1).all():
                columns += [f"{place}, {heading}" for heading in (size, share) for place in places]
                figures += [*amounts.round(4), *(100 * amounts.T / amounts.sum(axis=1)).T.round(2)]
        rows = [[code, name, *own] for (code, name, _), *own in zip(reuse.labels, *figures)]
    return Table(tr(REUSED_TABLE), columns, rows)


def wide_table(study: Study) -> Table:
    """Give the tree's sequences as TraMineR's `seqdef` takes them. Write it in English."""
    histories, labels = study.histories, cluster_labels(study)
    rows = (
        [
            position,
            *("NA" if code == MISSING else code for code in histories.sequences[at]),
            study.weights[at],
            histories.paths[at],
            round(float(histories.hectares[at]), 4),
            labels[study.cluster_of_history[at]][0],
        ]
        for position, at in enumerate(study.clustering.members.tolist(), 1)
    )
    dates = (f"y{date}" for date in study.dates)
    return Table("traminer", ["id", *dates, "weight", "paths", "hectares", "cluster"], rows)


def changed_heading(study: Study) -> str:
    if study.classes.known:
        return tr("Hectares that changed class")
    return tr("Hectares whose value changed")


def cluster_labels(study: Study) -> list[tuple[str | None, str]]:
    """Give each cluster's code and name, and last, for -1, those of what is left out."""
    return [*((each.code, each.name) for each in study.clusters), (None, left_out_name(study))]


def clusters_of_blocks(study: Study) -> list[list[str]]:
    """Give, per survey, each block's clusters as codes parted by commas."""
    texts = clusters_of_sets(study)
    return [texts[sets].tolist() for sets in study.clustering.set_of_block]


def clusters_of_sets(study: Study) -> np.ndarray:
    """Give the same text for each of `Clustering.leaf_sets`."""
    codes = [each.code for each in study.clusters]
    combinations, of_set = combine(study.clustering.leaf_sets, study.cluster_of_leaf, len(codes))
    return np.array([",".join(codes[at] for at in each) for each in combinations], object)[of_set]


def _class_names(study: Study) -> dict[str, str]:
    return {code: each.name for code, each in study.nomenclature.classes.items()}


def _code(code: str) -> str | None:
    return None if code == MISSING else code


def _rounded(values: Floats) -> list:
    """Drop the noise of arithmetic, but not the digits of a user's small values."""
    return np.where(abs(values) < 0.01, values, values.round(6)).tolist()
