"""The kinds of building that the classes of blocks rest on."""

from __future__ import annotations

from enum import IntEnum

from ..common.i18n import tr_noop

SHED_AREA = 50.0
"""In m²: a smaller building is a shed, which takes no land (French decree 2023-1096)."""


class BuildingKind(IntEnum):
    """The values are saved in studies."""

    HOUSE = 0
    FLATS = 1
    """Four dwellings or more."""
    ACTIVITY = 2
    """Industry, shops, farms and facilities."""
    ANNEX = 3

    @property
    def word(self) -> str:
        """As files spell it, in either language."""
        return self.name.lower()


class KindSource(IntEnum):
    """What told a building's kind. The values are saved in studies."""

    FIELDS = 0
    ADJOINING = 1
    """The fields of a building that it touches."""
    HEIGHT = 2
    """The model, from shape, neighbours and height."""
    SHAPE = 3


KIND_OF_WORD = {kind.word: kind for kind in BuildingKind}
KIND_LABELS = {
    BuildingKind.HOUSE: tr_noop("House"),
    BuildingKind.FLATS: tr_noop("Flats"),
    BuildingKind.ACTIVITY: tr_noop("Business or facility"),
    BuildingKind.ANNEX: tr_noop("Shed or garage"),
}
