"""Expressions for the features that a study passes over, in the fields of the known sources."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from qgis.core import QgsExpression, QgsFields

from ..common.findings import Kind
from ..common.i18n import tr
from .choices import LayerChoice, Role
from .layer_config import WAYS, find_field
from .sources import SOURCES
from .sources.openstreetmap import THEME_TESTS, mixes_themes
from .sources.source import Source, one_of

KEEP_ALL = "FALSE"
"""The expression that leaves out no way, not even OpenStreetMap's pavements."""


def usual_filters(choice: LayerChoice, fields: Sequence[str]) -> dict[Kind, str]:
    """Give the tests that a layer's fields allow, but for those that the user replaces."""

    def any_of(what: str) -> str:
        return _any_test((getattr(source, what) for source in SOURCES), fields)

    tests = {}
    if choice.role is Role.BUILDINGS:
        tests[Kind.PLANNED_BUILDINGS] = any_of("absent_buildings")
    if choice.role in WAYS:
        tests[Kind.TUNNELS] = "" if choice.tunnels.strip() else any_of("underground")
    if choice.role is Role.NETWORK:
        tests[Kind.UNBUILT] = any_of("absent_ways")
    if choice.role is Role.NETWORK and not choice.leave_out.strip():
        detailed = [source for source in SOURCES if source.maps_pavements]
        tests[Kind.MINOR_WAYS] = _minor_ways(detailed, fields, "footpaths", "service_ways")
    return {kind: text for kind, text in tests.items() if text}


def theme_expression(role: Role, fields: Sequence[str]) -> str:
    """Give the test for what a role takes from a layer that mixes themes; nothing for any other."""
    return _any_test([THEME_TESTS.get(role, {})], fields) if mixes_themes(fields) else ""


def leave_out_presets(fields: QgsFields | Iterable[str]) -> list[tuple[str, str]]:
    """Offer labelled expressions for the minor ways of a layer, given its fields or their names."""
    names = fields.names() if isinstance(fields, QgsFields) else list(fields)
    presets = [
        (tr("Footpaths, steps and cycle paths"), ["footpaths"]),
        (tr("Service ways and tracks"), ["service_ways"]),
        (tr("Footpaths, service ways and tracks"), ["footpaths", "service_ways"]),
    ]
    found = [(label, _minor_ways(SOURCES, names, *kinds)) for label, kinds in presets]
    return [(label, expression) for label, expression in found if expression]


def _minor_ways(sources: Iterable[Source], fields: Sequence[str], *kinds: str) -> str:
    values: dict[str, list[str]] = {}
    for source in sources:
        for kind in kinds:
            for name, own in getattr(source, kind).items():
                values.setdefault(name, []).extend(own)
    return _any_test([{name: one_of(*own) for name, own in values.items()}], fields)


def _any_test(tests: Iterable[Mapping[str, str]], fields: Sequence[str]) -> str:
    return " OR ".join(
        test.format(QgsExpression.quotedColumnRef(field))
        for own in tests
        for name, test in own.items()
        if (field := find_field(fields, name))
    )
