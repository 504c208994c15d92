"""Expressions for what cuts no block, in the fields of BD TOPO, OpenStreetMap and Geofabrik."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from qgis.core import QgsExpression, QgsFields

from ..common.i18n import tr
from .layer_config import find_field

_BELOW_GROUND = "regexp_match(trim({}), '^-[1-8]([.,]0+)?$') > 0"
# Listed, since the ways of writing "no" and "unknown" have no end, and each would drop a street.
_TUNNELS = (
    *("yes", "y", "true", "t", "1", "1.0", "-1", "x", "oui", "o", "vrai", "ja", "si", "sí", "sì"),
    *("tunnel", "culvert", "flooded", "covered", "passage", "building_passage", "underpass"),
    "avalanche_protector",
)
_UNDERGROUND = {
    "pos_sol": _BELOW_GROUND,
    "position_par_rapport_au_sol": _BELOW_GROUND,
    "position_p": _BELOW_GROUND,
    "franchisst": "lower(trim({})) = 'tunnel'",
    "franchissement": "lower(trim({})) = 'tunnel'",
    "tunnel": f"regexp_match(lower({{}}), '^[^a-z0-9-]*({'|'.join(_TUNNELS)})[^a-z0-9]*$') > 0",
    "location": "lower({}) = 'underground'",
    "other_tags": """regexp_match({}, '"tunnel"=>"(?!no")|"location"=>"underground"') > 0""",
}
_PLANNED = "lower({}) IN ('proposed', 'planned', 'en projet')"
_NOT_ON_THE_GROUND = {
    **dict.fromkeys(("highway", "railway", "etat", "etat_de_l_objet", "etat_de_l_"), _PLANNED),
    "nature": "{} IN ('Bac ou liaison maritime', 'Bac auto', 'Bac piéton')",
    "route": "lower({}) = 'ferry'",
    "other_tags": """regexp_match({}, '"route"=>"ferry"|"railway"=>"proposed"') > 0""",
}

_OSM_PATHS = ("footway", "path", "steps", "cycleway", "bridleway", "corridor", "platform")
_OSM_SERVICE = ("service", "track", *(f"track_grade{grade}" for grade in range(1, 6)))
_PATHS = {
    "nature": ("Sentier", "Escalier", "Piste cyclable"),
    "highway": _OSM_PATHS,
    "fclass": _OSM_PATHS,
}
_SERVICE = {
    "nature": ("Chemin", "Route empierrée", "Voie de service"),
    "highway": _OSM_SERVICE[:2],
    "fclass": _OSM_SERVICE,
}


def tunnel_expression(fields: Sequence[str]) -> str:
    """Give the expression for tunnels and culverts that a layer's fields allow, if any."""
    return _any_test(_UNDERGROUND, fields)


def unbuilt_expression(fields: Sequence[str]) -> str:
    """Give the expression for planned ways and ferry routes that a layer's fields allow, if any."""
    return _any_test(_NOT_ON_THE_GROUND, fields)


def leave_out_presets(fields: QgsFields | Iterable[str]) -> list[tuple[str, str]]:
    """Offer labelled expressions for the minor ways of a layer, given its fields or their names."""
    names = fields.names() if isinstance(fields, QgsFields) else list(fields)
    both = {name: (*_PATHS[name], *_SERVICE[name]) for name in _PATHS}
    presets = [
        (tr("Footpaths, steps and cycle paths"), _any_of(_PATHS, names)),
        (tr("Service ways and tracks"), _any_of(_SERVICE, names)),
        (tr("Footpaths, service ways and tracks"), _any_of(both, names)),
    ]
    return [(label, expression) for label, expression in presets if expression]


def _any_test(tests: dict[str, str], fields: Sequence[str]) -> str:
    return " OR ".join(
        test.format(QgsExpression.quotedColumnRef(field))
        for name, test in tests.items()
        if (field := find_field(fields, name))
    )


def _any_of(values: dict[str, tuple[str, ...]], fields: Sequence[str]) -> str:
    return " OR ".join(
        QgsExpression.quotedColumnRef(field)
        + f" IN ({', '.join(map(QgsExpression.quotedString, kinds))})"
        for name, kinds in values.items()
        if (field := find_field(fields, name))
    )
