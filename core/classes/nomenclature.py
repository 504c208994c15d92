"""A set of classes with their names, colours and default dissimilarity."""

from __future__ import annotations

import colorsys
from collections.abc import Iterable
from dataclasses import dataclass

from ..common.i18n import tr
from .codes import MISSING, code_key, code_order
from .dissimilarity import Dissimilarity, check_class_count, equal
from .presets import PRESETS, Preset

# Okabe and Ito's colours, then some of Paul Tol's: both are made for colour-blind readers.
_FIRST_COLOURS = (
    *("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00"),
    *("#cc79a7", "#332288", "#999933", "#882255", "#bbbbbb", "#117733"),
)
_GOLDEN_RATIO = (5**0.5 - 1) / 2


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
    """`fabric` (C1 to C11), `grain`, `corine`, `urban_atlas`, or `own` for unknown codes."""
    name: str
    classes: dict[str, LandClass]
    dissimilarity: Dissimilarity

    @property
    def artificial(self) -> frozenset[str]:
        """The classes of built-up ground, where the nomenclature says which they are."""
        if self.key == "fabric":
            return frozenset(
                c for c in self.classes if code_key(c) not in map(code_key, ("C9", "C11"))
            )
        is_land_cover = self.key in ("corine", "urban_atlas")
        return frozenset(code for code in self.classes if is_land_cover and code.startswith("1"))


def recognise(codes: Iterable[str | None]) -> Nomenclature:
    """Find the nomenclature of these codes, or make one up with equal dissimilarities.

    Where all but a few codes belong to a preset, the strays are likelier to be slips than a
    nomenclature of their own. They are among the preset's classes but not in its dissimilarity,
    so that they are refused by name unless the user gives a dissimilarity that holds them.
    """
    used = sorted({code for code in codes if code and code != MISSING}, key=code_order)
    check_class_count(len(used))
    preset = min(PRESETS, key=lambda preset: len(preset.dissimilarity.lacking(used)))
    strays = preset.dissimilarity.lacking(used)
    known = len(used) - len(strays)
    if strays and (len(strays) >= known or len(strays) > max(2, known // 5)):
        return Nomenclature("own", tr("Your own classes"), _own_classes(used), equal(used))
    classes = {**_preset_classes(preset, used), **_own_classes(strays)}
    return Nomenclature(preset.key, tr(preset.name), classes, preset.dissimilarity)


def _preset_classes(preset: Preset, used: list[str]) -> dict[str, LandClass]:
    """Translate all of a preset's classes, keeping the spelling of those in use."""
    classes = {}
    for code, colour, name, short_name in preset.classes:
        for spelling in [other for other in used if code_key(other) == code_key(code)] or [code]:
            classes[spelling] = LandClass(
                spelling, tr(name), tr(short_name), colour, code in preset.networks
            )
    return classes


def _own_classes(codes: list[str]) -> dict[str, LandClass]:
    return {code: LandClass(code, code, code, _colour(rank)) for rank, code in enumerate(codes)}


def _colour(rank: int) -> str:
    if rank < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[rank]
    hue, lightness = rank * _GOLDEN_RATIO % 1, (0.35, 0.55, 0.75)[rank % 3]
    return "#" + bytes(round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, 0.6)).hex()
