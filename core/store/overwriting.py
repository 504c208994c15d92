"""Putting a new run into a study's existing file, which QGIS may hold open and Windows then locks.

It takes one transaction, and leaves alone the layers and styles that the user has added.
"""

from __future__ import annotations

from pathlib import Path

from ..common.progress import Progress
from .database import Database, connected, get, run, transaction
from .schema import STYLE_OWNER, create_public, refuse_taken
from .user_fields import keeping_user_fields
from .writing import write_style

_REGISTRIES = ("gpkg_contents", "gpkg_geometry_columns", "gpkg_extensions", "gpkg_ogr_contents")
_OBJECTS = "SELECT type, name, tbl_name, sql FROM {schema}.sqlite_master WHERE sql IS NOT NULL"


def install(draft: Path, path: Path, progress: Progress) -> None:
    """Replace our tables in the study at `path` with those of `draft`."""
    with connected(draft) as source:
        new = get(source, "tables")
    with connected(path) as database:
        database.execute("ATTACH ? AS draft", (str(draft),))
        # Copying a table is one long statement; this lets a cancel interrupt it.
        database.set_progress_handler(progress.listener.is_cancelled, 200_000)
        try:
            with transaction(database), keeping_user_fields(database):
                create_public(database, "layer_styles")
                _drop(database, get(database, "tables"))
                _copy(database, new, progress)
                _register(database, new)
        except database.OperationalError:
            progress.check()
            raise


def _drop(database: Database, names: list[str]) -> None:
    for kind, name, _, _ in run(database, _OBJECTS, schema="main").fetchall():
        if name in names:
            drop = "DROP VIEW main.{name}" if kind == "view" else "DROP TABLE main.{name}"
            run(database, drop, name=name)
    for registry in _REGISTRIES:
        for name in names:
            run(database, "DELETE FROM main.{table} WHERE table_name = ?", name, table=registry)
    database.execute("DELETE FROM main.layer_styles WHERE owner = ?", (STYLE_OWNER,))


def _copy(database: Database, names: list[str], progress: Progress) -> None:
    refuse_taken(database, names)
    objects = [row for row in run(database, _OBJECTS, schema="draft") if row[2] in names]
    objects.sort(key=lambda row: row[0] != "table")
    for kind, name, _, definition in progress.each(objects, len(objects)):
        database.execute(definition)
        if kind == "table":
            run(database, "INSERT INTO main.{table} SELECT * FROM draft.{table}", table=name)


def _register(database: Database, names: list[str]) -> None:
    crs = _crs_number(database)
    for name in names:
        for table in _REGISTRIES:
            copy = "INSERT INTO main.{table} SELECT * FROM draft.{table} WHERE table_name = ?"
            run(database, copy, name, table=table)
        for table in _REGISTRIES[:2]:
            update = "UPDATE main.{table} SET srs_id = ? WHERE table_name = ? AND srs_id NOT NULL"
            run(database, update, crs, name, table=table)
    for table, qml in database.execute("SELECT f_table_name, styleQML FROM draft.layer_styles"):
        write_style(database, table, qml)


def _crs_number(database: Database) -> int:
    """Find or add the draft's CRS. One with no EPSG code may find its number taken by another."""
    number, *described = database.execute(
        "SELECT srs_id, srs_name, organization, organization_coordsys_id, definition"
        " FROM draft.gpkg_spatial_ref_sys JOIN draft.gpkg_geometry_columns USING (srs_id)"
    ).fetchone()
    known = dict(database.execute("SELECT srs_id, definition FROM main.gpkg_spatial_ref_sys"))
    for other, definition in known.items():
        if definition == described[-1] or (other == number and described[1] == "EPSG"):
            return int(other)
    number = max(known) + 1 if number in known else number
    database.execute(
        "INSERT INTO main.gpkg_spatial_ref_sys"
        " (srs_id, srs_name, organization, organization_coordsys_id, definition)"
        " VALUES (?, ?, ?, ?, ?)",
        (number, *described),
    )
    return int(number)
