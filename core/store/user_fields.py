"""Keeping the fields that a user adds to the study's tables, whose rows each save replaces."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from .database import Database, add_columns, columns_of, run
from .public_tables import KEYS, declared

_STORE = """CREATE TABLE IF NOT EXISTS uf_user_values
 (name TEXT, field TEXT, key TEXT, value, PRIMARY KEY (name, field, key))"""


@contextmanager
def keeping_user_fields(database: Database) -> Iterator[None]:
    """Put the user's values back by their rows' keys. Those of a row that goes wait for it."""
    added = {
        table: {n: kind for n, kind in columns_of(database, table).items() if n not in own}
        for table, own in zip(KEYS, map(declared, KEYS))
    }
    fields = [(table, field) for table, columns in added.items() for field in columns]
    for table, field in fields:
        database.execute(_STORE)
        rows = ((key, row[field]) for row in _rows(database, table) for key in _keys(table, row))
        values = [(table, field, *row) for row in rows]
        database.executemany("INSERT OR REPLACE INTO uf_user_values VALUES (?, ?, ?, ?)", values)
    yield
    for table, field in fields:
        add_columns(database, table, added[table])
        query = "SELECT key, value FROM uf_user_values WHERE name = ? AND field = ?"
        kept = dict(database.execute(query, (table, field)))
        for row in _rows(database, table):
            value = next((kept[key] for key in _keys(table, row) if key in kept), None)
            if value != row[field]:
                update = "UPDATE main.{table} SET {field} = ? WHERE fid = ?"
                run(database, update, value, row["fid"], table=table, field=field)


def _rows(database: Database, table: str) -> list[dict[str, Any]]:
    names = list(columns_of(database, table))
    return [dict(zip(names, r)) for r in run(database, "SELECT * FROM main.{table}", table=table)]


def _keys(table: str, row: dict[str, Any]) -> Sequence[str]:
    return [json.dumps([row.get(name) for name in key], default=repr) for key in KEYS[table]]
