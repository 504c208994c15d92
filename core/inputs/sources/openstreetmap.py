"""OpenStreetMap, as GDAL reads `.osm` and `.pbf` files, and as Geofabrik and osmnx export it.

GDAL puts all themes in `lines` and `multipolygons`, with a field for a few keys and every other tag
in `other_tags`, as `"key"=>"value","key"=>"value"`.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..choices import Role
from .source import Source, Theme, one_of

TAGS_FIELD = "other_tags"
_TAGS = ("start_date", "end_date", "height", "building:levels", "building:flats")

# Listed, since the ways of writing "no" and "unknown" have no end, and each would drop a street.
_TUNNELS = (
    *("yes", "y", "true", "t", "1", "1.0", "-1", "x", "oui", "o", "vrai", "ja", "si", "sí", "sì"),
    *("tunnel", "culvert", "flooded", "covered", "passage", "building_passage", "underpass"),
    "avalanche_protector",
)
_NOT_THERE = ("proposed", "planned", "razed", "dismantled", "demolished", "removed", "abandoned")
FOOTPATHS = ("footway", "path", "steps", "cycleway", "bridleway", "corridor", "platform")
SERVICE_WAYS = ("service", "track")


def _tagged(key: str, *values: str) -> str:
    pattern = "|".join(values) or ".+"
    return f"""regexp_match({{0}}, '"{key}"=>"({pattern})"') > 0"""


_BELOW = _tagged("location", "underground")
_SET = "coalesce({}, '') NOT IN ('', 'no')"
THEME_TESTS = {
    Role.NETWORK: {"highway": _SET, "railway": _SET, TAGS_FIELD: _tagged("railway")},
    Role.WATER: {
        "waterway": one_of("river", "canal", "stream", "tidal_channel", "riverbank"),
        "natural": one_of("water"),
        "landuse": one_of("reservoir", "basin"),
        TAGS_FIELD: _tagged("waterway", "riverbank", "dock"),
    },
    Role.BUILDINGS: {"building": _SET},
}
"""What each role takes from a layer that mixes themes."""

SOURCE = Source(
    themes=(
        Theme(Role.NETWORK, fields=("highway", "waterway"), of_lines=True, also=(Role.WATER,)),
        Theme(Role.BUILDINGS, fields=("building", "natural"), also=(Role.WATER,)),
        Theme(
            None,
            fields=("osm id", "type", "other tags"),
            of_lines=True,
        ),
    ),
    start_fields=(r"start date",),
    end_fields=(r"end date",),
    other_dates=(r"(?:source|check|survey) date|timestamp|osm timestamp|lastchange",),
    use_fields=(r"building",),
    dwelling_fields=(r"building flats",),
    height_fields=(r"height",),
    floor_fields=(r"building levels",),
    underground={
        "tunnel": one_of(*_TUNNELS),
        "location": one_of("underground"),
        TAGS_FIELD: f"{_tagged('tunnel', *_TUNNELS)} OR {_BELOW}",
    },
    absent_ways={
        "highway": one_of(*_NOT_THERE),
        "railway": one_of(*_NOT_THERE),
        "route": one_of("ferry"),
        TAGS_FIELD: _tagged("(route|railway)", "ferry", *_NOT_THERE),
    },
    absent_buildings={"building": one_of(*_NOT_THERE[:-1]), TAGS_FIELD: _BELOW},
    footpaths={"highway": FOOTPATHS, "fclass": FOOTPATHS, "railway": ("platform", "platform_edge")},
    service_ways={
        "highway": SERVICE_WAYS,
        "fclass": (*SERVICE_WAYS, *(f"track_grade{grade}" for grade in range(1, 6))),
    },
    maps_pavements=True,
)


def mixes_themes(fields: Sequence[str]) -> bool:
    """Tell a layer that holds things of every kind, as GDAL and Overpass give them."""
    return any({"highway", key} <= set(fields) for key in ("waterway", "barrier", "power")) or any(
        {"building", key} <= set(fields) for key in ("natural", "landuse")
    )


def with_tags(fields: Sequence[str]) -> tuple[str, ...]:
    """Add the tags that a study reads from `other_tags` as if they were fields."""
    return (*fields, *(tag for tag in _TAGS if TAGS_FIELD in fields and tag not in fields))


def tag_value(tags: object, key: str) -> str | None:
    """Read one tag of `other_tags`."""
    found = re.search(f'(?:^|,)"{re.escape(key)}"=>"([^"]*)"', str(tags))
    return found[1] if found else None
