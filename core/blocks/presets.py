"""Expressions for what cuts no block, in the fields of BD TOPO, OpenStreetMap and Geofabrik."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from qgis.core import QgsExpression, QgsFields

from ..words import tr
from .uses import find_field

_BELOW_GROUND = "left(trim({}), 1) = '-'"
_UNDERGROUND = {
    "pos_sol": _BELOW_GROUND,
    "position_par_rapport_au_sol": _BELOW_GROUND,
    "franchisst": "lower(trim({})) = 'tunnel'",
    "franchissement": "lower(trim({})) = 'tunnel'",
    "tunnel": "lower(trim({})) NOT IN ('', 'no', 'non', 'n', 'f', 'false', 'faux', '0', 'none')",
    "location": "lower({}) = 'underground'",
    "other_tags": """regexp_match({}, '"tunnel"=>"(?!no")|"location"=>"underground"') > 0""",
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
    return " OR ".join(
        test.format(QgsExpression.quotedColumnRef(field))
        for name, test in _UNDERGROUND.items()
        if (field := find_field(fields, name))
    )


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


def _any_of(values: dict[str, tuple[str, ...]], fields: Sequence[str]) -> str:
    return " OR ".join(
        QgsExpression.quotedColumnRef(field)
        + f" IN ({', '.join(map(QgsExpression.quotedString, kinds))})"
        for name, kinds in values.items()
        if (field := find_field(fields, name))
    )
