"""Copernicus's Urban Atlas. `code_2018` holds the class, and `class_2018` only its label."""

from ..choices import Role
from .source import Source, Theme

SOURCE = Source(
    themes=(
        Theme(
            None,
            r"ua [0-9]{4} urban ?core|stl",
        ),
        Theme(Role.AREA, r"ua [0-9]{4} boundary"),
    ),
    other_dates=(r"prod date",),
    class_fields=(r"(?:code|ua) [0-9]+",),
)
