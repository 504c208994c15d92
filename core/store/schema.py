"""The study's tables and views. docs/format.md describes each."""

from __future__ import annotations

from collections.abc import Collection, Sequence

from ..common.errors import StudyError
from ..common.i18n import tr
from .database import Database, add_columns, columns_of, get, put, quoted, register, run
from .public_tables import COLUMNS, declared

FORMAT = 2
STYLE_OWNER = "urban_fabric"

_TABLES = {
    "uf_study": "key TEXT PRIMARY KEY, value BLOB",
    "uf_findings": "kind TEXT, date INTEGER, layer TEXT, count INTEGER, amount REAL, places BLOB",
    "uf_labels": "fid INTEGER PRIMARY KEY, class TEXT, proposed_class TEXT, leaf_set INTEGER",
    "uf_leaf_sets": "leaf_set INTEGER PRIMARY KEY, clusters TEXT",
    "uf_paths": "fid INTEGER PRIMARY KEY, outline INTEGER, hectares REAL, history INTEGER",
    "uf_corrections": "date INTEGER, row INTEGER, outline BLOB, class TEXT",
    "uf_nodes": "node INTEGER PRIMARY KEY, colour TEXT, own_name TEXT, own_colour TEXT,"
    " hidden INTEGER, stability REAL",
    "uf_phases": "fid INTEGER PRIMARY KEY, geom {kind}, episode INTEGER, direction TEXT,"
    " start_year INTEGER, end_year INTEGER, objects INTEGER, hectares REAL, metres REAL,"
    " period_start INTEGER, period_end INTEGER, period_objects INTEGER, mean_before REAL,"
    " mean_after REAL",
    "uf_reused": "history INTEGER PRIMARY KEY, cluster INTEGER",
}
_BLOCKS_VIEW = """CREATE VIEW {name} AS SELECT o.fid AS fid, o.geom AS geom, b.block AS block,
 l.class AS class, s.clusters AS clusters, l.proposed_class AS proposed_class, {measures},
 l.leaf_set AS leaf_set
 FROM uf_blocks b JOIN uf_outlines o ON o.fid = b.outline JOIN uf_labels l ON l.fid = b.fid
 JOIN uf_leaf_sets s ON s.leaf_set = l.leaf_set WHERE b.date = {date:d}"""
_PIECES_VIEW = """CREATE VIEW pieces AS SELECT p.fid AS fid, o.geom AS geom,
 s.sequence AS sequence, s.cluster AS cluster, p.hectares AS hectares
 FROM uf_paths p JOIN uf_outlines o ON o.fid = p.outline\
 JOIN sequences s ON s.fid = p.history + 1"""
_REUSED_VIEW = """CREATE VIEW reused AS SELECT p.fid AS fid, o.geom AS geom, c.cluster AS cluster,
 c.name AS name, p.hectares AS hectares
 FROM uf_paths p JOIN uf_outlines o ON o.fid = p.outline JOIN uf_reused r ON r.history = p.history
 JOIN reused_clusters c ON c.fid = r.cluster"""
_DRAWN = {
    "buildings": (
        "POLYGON",
        "kind TEXT, first_date INTEGER, last_date INTEGER, undated INTEGER, dwellings REAL,"
        " height REAL",
    ),
    "streets": ("MULTILINESTRING", "first_date INTEGER, last_date INTEGER"),
    "land_patches": ("POLYGON", "kind TEXT, date INTEGER, hectares REAL"),
}
_RETYPE = "UPDATE gpkg_geometry_columns SET geometry_type_name = ? WHERE table_name = ?"
_OWN_FIELDS = ("fid", "geom", "block", "class", "clusters", "proposed_class", "leaf_set")


def layer_name(date: int) -> str:
    return f"blocks_{date}"


def create_schema(database: Database, dates: Sequence[int], measures: Sequence[str]) -> None:
    """Add all that is ours to a GeoPackage that holds `uf_outlines`."""
    columns = "".join(f", m{index} REAL" for index in range(len(measures)))
    blocks = f"fid INTEGER PRIMARY KEY, date INTEGER, block INTEGER, outline INTEGER{columns}"
    kind = columns_of(database, "uf_outlines")["geom"]
    for name, definition in {**_TABLES, "uf_blocks": blocks}.items():
        database.execute(f"CREATE TABLE {name} ({definition.format(kind=kind)})")
    database.execute("CREATE UNIQUE INDEX uf_blocks_by_date ON uf_blocks (date, outline)")
    shown = ", ".join(f"b.m{i} AS {quoted(name)}" for i, name in enumerate(_field_names(measures)))
    for date in dates:
        name = quoted(layer_name(date))
        database.execute(_BLOCKS_VIEW.format(name=name, measures=shown, date=date))
    database.execute(_PIECES_VIEW)
    database.execute(_REUSED_VIEW)
    database.execute("CREATE VIEW episodes AS SELECT * FROM uf_phases")
    views = [*map(layer_name, dates), "pieces", "reused", "episodes"]
    for name in views:
        register(database, name, spatial=True)
    # `layer_styles` is QGIS's, and may come to hold the user's styles too.
    ours = {*views, *_TABLES, *COLUMNS, "uf_blocks", "uf_outlines", "rtree_uf_outlines_geom"}
    put(database, format=1, tables=sorted(ours - {"layer_styles"}))
    upgrade(database)


def upgrade(database: Database) -> None:
    """Bring the tables up to this format, and put back the public ones that the user deleted.

    A new study is made the same way.
    """
    added = ["land_take", *_DRAWN, *(f"uf_{name}" for name in _DRAWN)]
    if is_older := get(database, "format") < FORMAT:
        refuse_taken(database, added)
    for name in COLUMNS:
        create_public(database, name)
    add_columns(database, "uf_corrections", {"every_date": "INTEGER"})
    if not is_older:
        return
    database.execute("DROP VIEW IF EXISTS pieces")
    database.execute(_PIECES_VIEW.replace(" FROM", ", s.changed AS changed FROM"))
    for name, (kind, columns) in _DRAWN.items():
        database.execute(
            f"CREATE TABLE uf_{name} (fid INTEGER PRIMARY KEY, geom {kind}, {columns})"
        )
        run(database, "CREATE VIEW {view} AS SELECT * FROM {table}", view=name, table=f"uf_{name}")
        register(database, name, spatial=True)
        database.execute(_RETYPE, (kind, name))
    put(database, comments=[])
    put(database, has_streets=False, is_cut=False, patch_areas=None, land_take_of=None)
    put(database, groups=[], others=None, legend=[])
    put(database, format=FORMAT, tables=sorted({*get(database, "tables"), *added}))


def create_public(database: Database, name: str) -> None:
    """Make a public table, or those of its fields that are missing."""
    if not columns_of(database, name):
        database.execute(f"CREATE TABLE {name} ({COLUMNS[name]})")
        register(database, name)
    add_columns(database, name, declared(name))


def refuse_taken(database: Database, names: Collection[str]) -> None:
    """Refuse to go on if a layer of the user's has a name that the study needs."""
    for (name,) in database.execute("SELECT name FROM main.sqlite_master").fetchall():
        if name.lower() in names:
            raise StudyError(
                tr("The study's file holds a layer of yours called “{name}”.", name=name),
                tr("The study needs that name: rename the layer, or choose another file."),
            )


def _field_names(measures: Sequence[str]) -> list[str]:
    names = list(_OWN_FIELDS)
    for name in measures:
        while name.lower() in names:
            name += "_"
        names.append(name.lower())
    return names[len(_OWN_FIELDS) :]
