"""Reading a study back, with nothing recomputed."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from ..blocks.result import Blocks, BuildingChanges, Survey
from ..classes.codes import MISSING
from ..clustering.tree import Tree
from ..common.arrays import Ints
from ..common.findings import Finding, Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..evolution.result import Evolution, Histories, LinkKind, Links
from ..study.block_looks import block_looks
from ..study.classification import Classes, Correction
from ..study.clustering import Clustering, encode_histories, leaves_of_histories
from ..study.settings import Settings, as_tuples
from ..study.study import Study
from ..study.typology import Edit, Typology
from .additions import read_episodes, read_reuse
from .built import read_land_take, read_stock, read_streets
from .database import Database, fetch, get, wkb_of
from .report_settings import read_report_settings


def read_study(database: Database, progress: Progress) -> Study:
    """Undo `writing`, part by part."""

    def rows(query: str) -> list[tuple[Any, ...]]:
        return fetch(database.execute(query), progress)

    dates = tuple(get(database, "dates"))
    outlines = [wkb_of(blob) for (blob,) in rows("SELECT geom FROM uf_outlines ORDER BY fid")]
    progress.done(0.2)
    table = _numbers(rows("SELECT * FROM uf_blocks ORDER BY fid"), progress)
    bounds = np.append(np.searchsorted(table[:, 1], dates), len(table)).tolist()
    spans = [slice(*pair) for pair in zip(bounds, bounds[1:])]
    progress.done(0.6)
    labels = rows("SELECT proposed_class, leaf_set FROM uf_labels ORDER BY fid")
    proposed = tuple(tuple(code or MISSING for code, _ in labels[span]) for span in spans)
    legend = as_tuples(get(database, "legend")) if get(database, "format") > 1 else ()
    classes = Classes(dates, proposed, read_corrections(database), get(database, "model"), legend)
    found = [Finding(Kind(k), *r) for k, *r in rows("SELECT * FROM uf_findings ORDER BY rowid")]
    split = get(database, "block_findings")
    blocks = _blocks(database, [table[span] for span in spans], classes, outlines, found[:split])
    land_take = None
    if get(database, "format") > 1:
        land_take = read_land_take(database, dates, progress)
        blocks = replace(
            blocks,
            stock=read_stock(database, [len(codes) for codes in proposed], progress),
            streets=read_streets(database, dates, progress),
            land_take=land_take if get(database, "is_cut") else None,
        )
    progress.done(0.7)
    paths = rows("SELECT outline, hectares, history FROM uf_paths ORDER BY fid")
    evolution = Evolution(
        _links(rows("SELECT * FROM links ORDER BY fid"), blocks, progress),
        get(database, "paths"),
        np.array([hectares for _, hectares, _ in paths]),
        tuple(outlines[fid - 1] if fid else b"" for fid, _, _ in paths),
        tuple(found[split:]),
    )
    progress.done(0.9)
    histories = _histories(database, np.array([path[2] for path in paths], np.int64), spans)
    sets = np.array([leaf_set for _, leaf_set in labels], np.int64)
    clustering = _clustering(
        database, blocks, evolution, histories, tuple(sets[span] for span in spans)
    )
    settings = Settings.from_dict(get(database, "settings"))
    additions = read_episodes(database, dates, progress), read_reuse(database, progress), land_take
    study = Study(
        settings, blocks, evolution, classes, clustering, read_typology(database), *additions
    )
    whole = (
        len(table) == len(labels) == len(get(database, "block_histories_indptr")) - 1,
        len(outlines) == rows("SELECT MAX(fid) FROM uf_outlines")[0][0],
        len(paths) == len(evolution.paths),
        len(study.cluster_of_history) == len(histories.sequences),
        set(study.typology.members) <= set(study.typology.colours),
    )
    if not all(whole):
        raise LookupError(tr("Some of its rows are missing."))
    return replace(study, report=read_report_settings(database))


def _numbers(rows: list[tuple[Any, ...]], progress: Progress) -> np.ndarray:
    parts = []
    for start in range(0, len(rows), 2000):
        progress.check()
        parts.append(np.array(rows[start : start + 2000], float))
    return np.vstack(parts)


def _blocks(
    database: Database,
    tables: list[np.ndarray],
    classes: Classes,
    outlines: list[bytes],
    findings: list[Finding],
) -> Blocks:
    names, labelled = get(database, "measures"), get(database, "labelled")
    surveys = tuple(
        Survey(
            date,
            table[:, 2].astype(np.int64),
            dict(zip(names, table[:, 4:].T.copy())),
            codes if labelled else None,
        )
        for date, table, codes in zip(classes.dates, tables, classes.proposed)
    )
    changes = get(database, "building_changes")
    if changes is not None:
        # Format 1 knew no dwellings, and counted no shed apart.
        unknown = np.full((1, changes.shape[1]), np.nan)
        dates, x, y, size, *under, dwellings, sheds = np.vstack([changes, unknown, unknown])[:8]
        dates, before, after = np.array([dates, *under], np.int64)
        changes = BuildingChanges(dates, x, y, size, before, after, dwellings, sheds == 1)
    return Blocks(
        get(database, "crs"),
        get(database, "area").tobytes(),
        tuple(outlines[: get(database, "outline_count")]),
        surveys,
        tuple(findings),
        changes,
        get(database, "row_by_row"),
        get(database, "digest"),
    )


def _links(rows: list[tuple[Any, ...]], blocks: Blocks, progress: Progress) -> Links:
    kinds = {kind.word: int(kind) for kind in LinkKind}
    coded = [(*row[1:5], kinds[row[5]], row[6]) for row in rows]
    table = _numbers(coded, progress) if coded else np.zeros((0, 6))
    whole = table[:, :5].astype(np.int64).T

    def located(dates: Ints, numbers: Ints) -> tuple[Ints, Ints]:
        surveys, places = np.searchsorted(blocks.dates, dates), np.zeros_like(numbers)
        for index, survey in enumerate(blocks.surveys):
            places[surveys == index] = np.searchsorted(survey.blocks, numbers[surveys == index])
        return surveys, places

    return Links(*located(*whole[:2]), *located(*whole[2:4]), table[:, 5], whole[4])


def _histories(database: Database, of_path: Ints, spans: list[slice]) -> Histories:
    codes = np.array([*get(database, "codes"), MISSING], object)
    sequences = tuple(map(tuple, codes[get(database, "history_classes")].tolist()))
    of_block = _table(database, "block_histories", len(sequences))
    return Histories(
        sequences,
        tuple(get(database, "history_paths")),
        get(database, "history_hectares"),
        of_path,
        tuple(of_block[span] for span in spans),
        get(database, "history_series"),
    )


def _clustering(
    database: Database,
    blocks: Blocks,
    evolution: Evolution,
    histories: Histories,
    sets: tuple[Ints, ...],
) -> Clustering:
    leaves, members = as_tuples(get(database, "leaves")), get(database, "members")
    tree = Tree(leaves, *(get(database, key) for key in ("linkage", "leaf_of", "weights")))
    encoded, leaf_of = encode_histories(histories), leaves_of_histories(histories, members, tree)
    return Clustering(
        histories,
        encoded,
        members,
        tree,
        {int(count): value for count, value in get(database, "silhouettes").items()},
        _table(database, "leaf_sets", len(leaves)),
        sets,
        block_looks(blocks, evolution, histories, encoded.classes, leaf_of),
    )


def read_corrections(database: Database) -> tuple[Correction, ...]:
    rows = database.execute("SELECT * FROM uf_corrections ORDER BY rowid")
    return tuple(
        Correction(date, row, wkb, code, any(rest)) for date, row, wkb, code, *rest in rows
    )


def read_typology(database: Database) -> Typology:
    nodes = database.execute("SELECT * FROM uf_nodes").fetchall()
    has_groups = get(database, "format") > 1
    comments = dict(get(database, "comments")) if has_groups else {}
    edits = {
        node: Edit(name, colour, bool(hidden), comments.get(node, ""))
        for node, _, name, colour, hidden, _ in nodes
    }
    return Typology(
        tuple(get(database, "pruning")),
        {node: colour for node, colour, *_ in nodes if colour},
        {node: edit for node, edit in edits.items() if edit != Edit()},
        {node: stability for node, *_, stability in nodes if stability is not None},
        dict(get(database, "groups")) if has_groups else {},
        get(database, "others") if has_groups else None,
    )


def _table(database: Database, name: str, width: int) -> csr_matrix:
    indices, indptr = get(database, f"{name}_indices"), get(database, f"{name}_indptr")
    return csr_matrix((np.ones(len(indices), bool), indices, indptr), (len(indptr) - 1, width))
