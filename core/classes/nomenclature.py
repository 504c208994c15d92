"""A set of classes with their names, colours and default dissimilarity."""

from __future__ import annotations

from dataclasses import dataclass

from .dissimilarity import Dissimilarity


@dataclass(frozen=True)
class LandClass:
    """One class. Its names are in the language being written when it is asked for."""

    code: str
    name: str
    short_name: str
    """A word or two for the middle of a sentence: "open land", "houses"."""
    colour: str
    is_network: bool = False
    """Whether "Leave out roads and water" concerns it."""


@dataclass(frozen=True)
class Nomenclature:
    """The classes that a study may use."""

    key: str
    """`fabric` (C1 to C11), `corine`, `urban_atlas`, or `own` for codes that we do not know."""
    name: str
    classes: dict[str, LandClass]
    dissimilarity: Dissimilarity
