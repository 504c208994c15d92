"""Class codes as text."""

from __future__ import annotations

import re

MISSING = "-"
"""Stands in a sequence at a date when the ground had no block, or its block no class."""


def code_order(code: str) -> tuple[str | int, ...]:
    """Give the key that sorts C2 before C10."""
    parts = re.split(r"([0-9]+)", code)
    return (*(int(part) if index % 2 else part for index, part in enumerate(parts)), "", code)
