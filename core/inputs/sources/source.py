"""What is known of a published data set: its layers, its fields and their values."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from qgis.core import QgsExpression

from ...common.i18n import tr_noop
from ..choices import Role

OTHER_THEME = tr_noop("It shows a theme that a study does not use.")


@dataclass(frozen=True)
class Theme:
    """One layer of a source. Patterns are matched against names as `words` writes them."""

    role: Role | None
    name: str = ""
    """Found in the layer's name."""
    fields: tuple[str, ...] = ()
    """Each fits one of its fields."""
    of_lines: bool = False
    also: tuple[Role, ...] = ()
    """The other roles of a layer that mixes themes."""
    repeats: str = ""
    """The name of a better layer of the same things, beside which this one is not used."""
    remark: str = OTHER_THEME
    """Why it is not used, if it has no role."""


@dataclass(frozen=True)
class Source:
    """Names of fields are patterns, the surest first.

    A test maps a field's name to a QGIS expression, in which `{}` stands for that field.
    """

    themes: tuple[Theme, ...] = ()
    start_fields: tuple[str, ...] = ()
    end_fields: tuple[str, ...] = ()
    record_fields: tuple[str, ...] = ()
    """When a feature entered the database."""
    other_dates: tuple[str, ...] = ()
    """Dates that say nothing of when a feature appeared or went."""
    class_fields: tuple[str, ...] = ()
    use_fields: tuple[str, ...] = ()
    dwelling_fields: tuple[str, ...] = ()
    height_fields: tuple[str, ...] = ()
    floor_fields: tuple[str, ...] = ()
    light_fields: tuple[str, ...] = ()
    """Whether a building is a light construction."""
    activity_layers: tuple[str, ...] = ()
    """The names of layers whose buildings are all businesses or facilities."""
    water_values: tuple[str, ...] = ()
    """Words in a field's values that show a layer of water, whatever its name."""
    underground: Mapping[str, str] = field(default_factory=dict)
    absent_ways: Mapping[str, str] = field(default_factory=dict)
    """Tests for ways that are planned, gone or on water."""
    absent_buildings: Mapping[str, str] = field(default_factory=dict)
    footpaths: Mapping[str, Sequence[str]] = field(default_factory=dict)
    service_ways: Mapping[str, Sequence[str]] = field(default_factory=dict)
    maps_pavements: bool = False
    """Whether its minor ways run beside streets and up to doors, so that they bound no block."""


def one_of(*values: str) -> str:
    """Give the test for a field that holds these values only: one, or a list as osmnx writes."""
    gap = "[^A-Za-z0-9-]*"
    pattern = f"(?i)^{gap}(({'|'.join(map(re.escape, values))}){gap})+$"
    text = "try(array_to_string({0}), {0})"
    return f"regexp_match({text}, {QgsExpression.quotedString(pattern)}) > 0"
