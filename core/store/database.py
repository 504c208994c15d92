"""SQLite as the study uses it: transactions, named values, and GeoPackage's registry."""

from __future__ import annotations

import io
import json
import sqlite3
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np

from ..common.arrays import NDArray
from ..common.progress import SILENT, Progress
from .public_tables import declared

Database = sqlite3.Connection

_WAIT_SECONDS = 30
"""How long to wait for QGIS to finish drawing from the file."""
_VALUES_AT_ONCE = 999
"""The most that every SQLite takes in one statement."""
_ENVELOPE_BYTES = (0, 32, 48, 48, 64)


@contextmanager
def connected(path: Path) -> Iterator[Database]:
    """Open an existing file, outside any transaction."""
    path.stat()
    with closing(sqlite3.connect(path, timeout=_WAIT_SECONDS, isolation_level=None)) as database:
        yield database


@contextmanager
def transaction(database: Database, kind: str = "IMMEDIATE") -> Iterator[None]:
    """Commit all that is done inside, or none of it."""
    database.execute(f"BEGIN {kind}")
    with database:
        yield


def clear_journal(path: Path) -> None:
    """Remove the journal of a write that was killed too early for SQLite to care about it."""
    journal = path.with_name(f"{path.name}-journal")
    if journal.exists():
        # Taking the lock undoes what needs undoing, and proves that nobody is writing.
        with suppress(OSError, sqlite3.Error), connected(path) as database, transaction(database):
            journal.unlink(missing_ok=True)


def quoted(name: str) -> str:
    """Make any text a safe SQL identifier."""
    return '"' + name.replace('"', '""') + '"'


def run(database: Database, template: str, *values: Any, **names: str) -> sqlite3.Cursor:
    """Run SQL whose `{placeholders}` are identifiers and whose `?` are values."""
    return database.execute(template.format(**{k: quoted(v) for k, v in names.items()}), values)


def fill(
    database: Database,
    table: str,
    rows: Iterable[Sequence[Any]],
    progress: Progress = SILENT,
    keep: bool = False,
) -> None:
    """Replace a table's rows or, with `keep`, add to them. A row has only our own fields."""
    if not keep:
        run(database, "DELETE FROM {table}", table=table)
    names = {
        f"c{at}": name for at, name in enumerate(declared(table) or columns_of(database, table))
    }
    head = "".join(("INSERT INTO {table} (", ",".join(f"{{{key}}}" for key in names), ") VALUES "))
    marks, waiting = f"({','.join('?' * len(names))})", iter(rows)
    # Many rows a statement: each statement gives up the GIL, and then waits to get it back.
    while batch := list(islice(waiting, max(_VALUES_AT_ONCE // len(names), 1))):
        progress.check()
        template = head + ",".join([marks] * len(batch))
        run(database, template, *chain.from_iterable(batch), table=table, **names)


def columns_of(database: Database, table: str) -> dict[str, str]:
    """Give the type of each of a table's fields; none if there is no such table."""
    return {row[1]: row[2] for row in run(database, "PRAGMA main.table_info({table})", table=table)}


def add_columns(database: Database, table: str, columns: Mapping[str, str]) -> None:
    """Add those of the fields that a table lacks."""
    present = {name.lower() for name in columns_of(database, table)}
    for name, kind in columns.items():
        if name.lower() not in present:
            add = "ALTER TABLE main.{table} ADD COLUMN {name} {kind}"
            run(database, add, table=table, name=name, kind=kind)


def fetch(cursor: sqlite3.Cursor, progress: Progress) -> list[tuple[Any, ...]]:
    """Read all rows, stopping at a cancel."""
    rows: list[tuple[Any, ...]] = []
    while batch := cursor.fetchmany(500):
        progress.check()
        rows += batch
    return rows


def put(database: Database, **values: Any) -> None:
    """Save named values: arrays in numpy's own format, anything else as JSON."""
    for key, value in values.items():
        if isinstance(value, np.ndarray):
            buffer = io.BytesIO()
            np.save(buffer, value, allow_pickle=False)
            saved: bytes | str = buffer.getvalue()
        else:
            saved = json.dumps(value, ensure_ascii=False)
        database.execute("INSERT OR REPLACE INTO uf_study VALUES (?, ?)", (key, saved))


def get(database: Database, key: str) -> Any:
    """Read what `put` saved, or raise `KeyError`."""
    for (saved,) in database.execute("SELECT value FROM uf_study WHERE key = ?", (key,)).fetchall():
        if isinstance(saved, bytes):
            return np.load(io.BytesIO(saved), allow_pickle=False)
        return json.loads(saved)
    raise KeyError(key)


def as_array(content: bytes) -> NDArray[np.uint8]:
    return np.frombuffer(content, np.uint8)


def wkb_of(blob: bytes | None) -> bytes:
    """Drop the header of a GeoPackage geometry."""
    return blob[8 + _ENVELOPE_BYTES[blob[3] >> 1 & 7] :] if blob else b""


def register(database: Database, name: str, spatial: bool = False) -> None:
    """List a table or view as a layer. A spatial one has the CRS, extent and type of the blocks."""
    if not spatial:
        database.execute(
            "INSERT OR IGNORE INTO gpkg_contents (table_name, data_type, identifier)"
            " VALUES (?1, 'attributes', ?1)",
            (name,),
        )
        return
    database.execute(
        "INSERT INTO gpkg_contents"
        " (table_name, data_type, identifier, min_x, min_y, max_x, max_y, srs_id)"
        " SELECT ?1, data_type, ?1, min_x, min_y, max_x, max_y, srs_id"
        " FROM gpkg_contents WHERE table_name = 'uf_outlines'",
        (name,),
    )
    database.execute(
        "INSERT INTO gpkg_geometry_columns SELECT ?, 'geom', geometry_type_name, srs_id, z, m"
        " FROM gpkg_geometry_columns WHERE table_name = 'uf_outlines'",
        (name,),
    )
