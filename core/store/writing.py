"""Writing a study in three parts, each of which changes more often than the one before."""

from __future__ import annotations

import hashlib
from dataclasses import asdict, astuple, fields
from itertools import chain, count, repeat

import numpy as np
from scipy.sparse import csr_matrix, vstack

from ..classes.codes import MISSING
from ..common.i18n import tr
from ..common.progress import Progress
from ..evolution.graph import link_columns
from ..results.tables import clusters_of_sets
from ..study.data_check import check_lines
from ..study.study import Study
from ..study.typology import Edit
from ..symbology.overlays import default_overlays
from ..symbology.renderers import Symbols, as_qml, make_renderer
from ..symbology.views import paint_clusters
from .built import write_built, write_kinds, write_land_take
from .database import Database, as_array, fill, get, put
from .schema import STYLE_OWNER, layer_name


def number_outlines(study: Study) -> tuple[list[bytes], list[int | None]]:
    """List the blocks' outlines and then the other pieces, and give each piece's fid."""
    outlines = list(study.blocks.outlines)
    fids = {wkb: fid for fid, wkb in enumerate(outlines, 1)}
    for piece in study.evolution.pieces:
        if piece and piece not in fids:
            outlines.append(piece)
            fids[piece] = len(outlines)
    return outlines, [fids[piece] if piece else None for piece in study.evolution.pieces]


def fingerprint(study: Study) -> str:
    """Sum up the blocks and the tree, to notice that another run has replaced the file."""
    parts = (study.evolution.paths, study.clustering.members, study.tree.linkage)
    content = b"".join(part.tobytes() for part in parts) + study.blocks.digest.encode()
    return hashlib.sha256(content).hexdigest()


def write_ground(
    database: Database, study: Study, pieces: list[int | None], progress: Progress
) -> None:
    """Write what only a run changes: blocks, measures, links and paths."""
    blocks, evolution = study.blocks, study.evolution
    names = list(blocks.surveys[0].measures)
    changes = blocks.building_changes
    put(
        database,
        crs=blocks.crs,
        area=as_array(blocks.area),
        dates=blocks.dates,
        measures=names,
        outline_count=len(blocks.outlines),
        labelled=blocks.surveys[0].labels is not None,
        row_by_row=blocks.row_by_row,
        digest=blocks.digest,
        paths=evolution.paths,
        block_findings=len(blocks.findings),
        building_changes=changes
        and np.array([getattr(changes, f.name) for f in fields(changes)], float),
    )
    fids = count(1)
    for survey in blocks.surveys:
        columns = (survey.blocks, survey.blocks + 1, *(survey.measures[name] for name in names))
        rows = zip(repeat(survey.date), *(column.tolist() for column in columns))
        fill(database, "uf_blocks", ((next(fids), *row) for row in rows), progress, keep=True)
    paths = zip(count(1), pieces, evolution.hectares.tolist(), repeat(None))
    fill(database, "uf_paths", paths, progress)
    found = (astuple(finding) for finding in (*blocks.findings, *evolution.findings))
    fill(database, "uf_findings", ((kind.value, *rest) for kind, *rest in found), progress)
    fill(database, "links", zip(count(1), *link_columns(blocks, evolution.links)), progress)
    write_built(database, blocks, progress)


def write_clustering(database: Database, study: Study, progress: Progress) -> None:
    """Write what corrections and tree settings change: classes, histories and the tree."""
    clustering, histories, classes = study.clustering, study.histories, study.classes
    write_kinds(database, study.blocks)
    put(
        database,
        fingerprint=fingerprint(study),
        model=classes.model,
        legend=classes.legend,
        codes=clustering.encoded.codes,
        history_classes=clustering.encoded.classes,
        history_paths=histories.paths,
        history_hectares=histories.hectares,
        history_series=histories.series,
        members=clustering.members,
        leaves=study.tree.leaves,
        linkage=study.tree.linkage,
        leaf_of=study.tree.leaf_of,
        weights=study.tree.weights,
        silhouettes=clustering.silhouettes,
    )
    _put_table(database, "block_histories", vstack(histories.of_block, format="csr"))
    _put_table(database, "leaf_sets", clustering.leaf_sets)
    final, proposed = (
        (None if code == MISSING else code for code in chain(*codes))
        for codes in (classes.codes, classes.proposed)
    )
    sets = np.concatenate(clustering.set_of_block).tolist()
    fill(database, "uf_labels", zip(count(1), final, proposed, sets), progress)
    fill(database, "uf_corrections", map(astuple, classes.corrections), progress)
    paths = database.execute("SELECT fid, outline, hectares FROM uf_paths ORDER BY fid").fetchall()
    rows = ((*path, history) for path, history in zip(paths, histories.of_path.tolist()))
    fill(database, "uf_paths", rows, progress)
    lines = ((fid, line.date, line.text) for fid, line in enumerate(check_lines(study), 1))
    fill(database, "data_check", lines, progress)


def write_typology(database: Database, study: Study, progress: Progress) -> None:
    """Write what a cut, a name or a colour changes. It touches no block."""
    typology, histories, clusters = study.typology, study.histories, study.clusters
    if get(database, "land_take_of") != (key := _land_take_key(study)):
        write_land_take(database, study, progress)
    put(database, land_take_of=key)
    put(database, settings=asdict(study.settings), pruning=list(map(int, typology.pruning)))
    put(database, groups=list(typology.groups.items()), others=typology.others)
    nodes = (
        (
            int(n),
            typology.colours.get(n),
            *astuple(typology.edits.get(n, Edit()))[:3],
            typology.stability.get(n),
        )
        for n in {*typology.colours, *typology.edits, *typology.stability}
    )
    fill(database, "uf_nodes", nodes, progress)
    put(database, comments=[(int(n), e.comment) for n, e in typology.edits.items() if e.comment])
    shown = (
        (fid, c.code, c.name, c.colour, float(c.paths), c.hectares)
        for fid, c in enumerate(clusters, 1)
    )
    fill(database, "clusters", shown, progress)
    codes = [cluster.code for cluster in clusters]
    # As text, a count of any size is accepted; SQLite stores it as an integer if it fits.
    columns = (study.clustering.texts, map(str, histories.paths), histories.hectares.tolist())
    years = (None, *study.dates[1:])
    changed = (years[at] for at in study.clustering.encoded.first_change.tolist())
    of_history = (codes[c] if c >= 0 else None for c in study.cluster_of_history.tolist())
    fill(database, "sequences", zip(count(1), *columns, of_history, changed), progress)
    texts = (text or None for text in clusters_of_sets(study))
    fill(database, "uf_leaf_sets", enumerate(texts), progress)
    _write_styles(database, study, progress)


def _land_take_key(study: Study) -> str | None:
    take = study.land_take
    parts = (take.ground.areas, take.fates, take.surveys) if take else ()
    return hashlib.sha256(b"".join(part.tobytes() for part in parts)).hexdigest() if take else None


def write_style(database: Database, table: str, qml: str) -> None:
    """Make a style a layer's default, unless the user has saved a default of their own."""
    database.execute(
        "DELETE FROM layer_styles WHERE f_table_name = ? AND owner = ?", (table, STYLE_OWNER)
    )
    database.execute(
        "INSERT INTO layer_styles (f_table_catalog, f_table_schema, f_table_name,"
        " f_geometry_column, styleName, styleQML, useAsDefault, owner)"
        " SELECT '', '', ?1, 'geom', ?2, ?3, COUNT(*) = 0, ?4"
        " FROM layer_styles WHERE f_table_name = ?1 AND useAsDefault",
        (table, tr("Clusters"), qml, STYLE_OWNER),
    )


def _write_styles(database: Database, study: Study, progress: Progress) -> None:
    symbology, symbols = paint_clusters(study), Symbols(study.blocks)
    for survey, date in enumerate(study.dates):
        progress.check()
        write_style(
            database, layer_name(date), as_qml(make_renderer(symbology, survey, symbols)[0])
        )
    for table, overlay in default_overlays(study).items():
        renderer = make_renderer(overlay, len(overlay.values) - 1, symbols.for_table(table))[0]
        write_style(database, table, as_qml(renderer))


def _put_table(database: Database, name: str, table: csr_matrix) -> None:
    put(database, **{f"{name}_indices": table.indices, f"{name}_indptr": table.indptr})
