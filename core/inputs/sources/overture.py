"""Overture Maps: the types `segment`, `building` and `water`. Classes are OpenStreetMap's."""

from ..choices import Role
from .openstreetmap import FOOTPATHS, SERVICE_WAYS
from .source import Source, Theme, one_of

_FLAGS = ("road_flags", "rail_flags")


def _flagged(flag: str) -> str:
    """A flag with a `between` range holds for only a part of the segment, which still cuts."""
    text = "to_string(to_json(map('', {0})))"
    return f"({text} LIKE '%{flag}%' AND regexp_match({text}, 'between[^a-z0-9]*[0-9]') = 0)"


SOURCE = Source(
    themes=(
        Theme(Role.NETWORK, fields=("subtype", "connectors|connector ids"), of_lines=True),
        Theme(Role.BUILDINGS, fields=("has parts",)),
        Theme(Role.WATER, fields=("is salt|is intermittent",)),
        Theme(Role.WATER, fields=("is salt|is intermittent",), of_lines=True),
    ),
    other_dates=(r"update time|sources",),
    floor_fields=(r"num floors",),
    underground={name: _flagged("is_tunnel") for name in _FLAGS},
    absent_ways={
        "subtype": one_of("water"),
        **{name: _flagged("is_abandoned") for name in _FLAGS},
    },
    absent_buildings={"is_underground": "lower({}) IN ('true', '1')"},
    footpaths={"class": FOOTPATHS},
    service_ways={"class": SERVICE_WAYS},
    maps_pavements=True,
)
