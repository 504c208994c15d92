"""The tables that QGIS lists, and in which a user can therefore add, rename or delete fields."""

COLUMNS = {
    "sequences": "fid INTEGER PRIMARY KEY, sequence TEXT, paths INTEGER, hectares REAL,"
    " cluster TEXT, changed INTEGER",
    "clusters": "fid INTEGER PRIMARY KEY, cluster TEXT, name TEXT, colour TEXT, paths INTEGER,"
    " hectares REAL",
    "links": "fid INTEGER PRIMARY KEY, from_date INTEGER, from_block INTEGER, to_date INTEGER,"
    " to_block INTEGER, kind TEXT, hectares REAL",
    "data_check": "fid INTEGER PRIMARY KEY, date INTEGER, finding TEXT",
    "reused_clusters": "fid INTEGER PRIMARY KEY, cluster TEXT, name TEXT, colour TEXT,"
    " paths REAL, other_paths REAL, hectares REAL, other_hectares REAL",
    "land_take": "fid INTEGER PRIMARY KEY, from_date INTEGER, to_date INTEGER, taken REAL,"
    " infill REAL, extension REAL, outlying REAL, released REAL, built_up REAL",
    "layer_styles": "id INTEGER PRIMARY KEY AUTOINCREMENT NOT NULL, f_table_catalog TEXT(256),"
    " f_table_schema TEXT(256), f_table_name TEXT(256), f_geometry_column TEXT(256),"
    " styleName TEXT(30), styleQML TEXT, styleSLD TEXT, useAsDefault BOOLEAN, description TEXT,"
    " owner TEXT(30), ui TEXT(30), update_time DATETIME",
}
KEYS: dict[str, list[tuple[str, ...]]] = {
    "sequences": [("sequence",)],
    "clusters": [("cluster", "paths", "hectares"), ("name",)],
    "links": [("from_date", "from_block", "to_date", "to_block", "hectares")],
    "data_check": [("date", "finding")],
    "reused_clusters": [("cluster", "name")],
    "land_take": [("from_date", "to_date")],
}
"""The fields by which a row is known after it is written anew, the surest first."""


def declared(table: str) -> dict[str, str]:
    """Give the type of each of our own fields; none if the table is not public."""
    columns = COLUMNS[table].split(", ") if table in COLUMNS else ()
    return dict(column.split(" ", 1) for column in columns)
