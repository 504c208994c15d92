"""A set of classes with their names, colours and default dissimilarity."""

from __future__ import annotations

import colorsys
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..common.i18n import tr
from .codes import MISSING, code_key, code_order
from .dissimilarity import Dissimilarity, check_class_count, equal
from .presets import PARCELS, PRESETS, SUBDIVISIONS, UNBUILT, Preset

# Okabe and Ito's colours, then some of Paul Tol's: both are made for colour-blind readers.
_FIRST_COLOURS = (
    *("#e69f00", "#56b4e9", "#009e73", "#f0e442", "#0072b2", "#d55e00"),
    *("#cc79a7", "#332288", "#999933", "#882255", "#bbbbbb", "#117733"),
)
_BUILT_UP = re.compile(
    r"(?i)(?!.*\b(?:non|not|no|sans)\b)(?:.*\W)?(?:built|urban|urbain|artifici|settlement|developed"
    r"|impervious|b[aâ]ti|r[eé]sidenti|industr|commerc)"
)
"""The names of classes that count as built-up until the planner says otherwise."""
_GOLDEN_RATIO = (5**0.5 - 1) / 2

Legend = tuple[tuple[str, str, str], ...]
"""Codes, each with a name and a colour, either of which may be empty. The first given counts."""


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
    """`fabric` (C1 to C11), `grain`, `corine`, `urban_atlas`, `ocs_ge`, `parcels` or `own`."""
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
        if self.key == PARCELS.key:
            return frozenset(self.classes) - {UNBUILT}
        if self.key == "own":
            return frozenset(c for c, own in self.classes.items() if _BUILT_UP.match(own.name))
        first = {"corine": "1", "urban_atlas": "1", "ocs_ge": "CS1.1"}.get(self.key)
        return frozenset(code for code in self.classes if first and code.upper().startswith(first))


def recognise(codes: Iterable[str | None], legend: Legend = ()) -> Nomenclature:
    """Find the nomenclature of these codes, or make one up with equal dissimilarities.

    Where all but a few codes belong to a preset, the strays are likelier to be slips than a
    nomenclature of their own. They are among the preset's classes but not in its dissimilarity,
    so that they are refused by name unless the user gives a dissimilarity that holds them.
    """
    used = sorted({code for code in codes if code and code != MISSING}, key=code_order)
    check_class_count(len(used))
    if UNBUILT in used:
        classes = {**_own_classes(used, legend), **_preset_classes(PARCELS, used)}
        classes = {code: classes[code] for code in used}
        return Nomenclature(PARCELS.key, tr(PARCELS.name), classes, equal(used))
    preset = preset_of(used)
    if preset is None:
        return Nomenclature("own", tr("Your own classes"), _own_classes(used, legend), equal(used))
    strays = _own_classes(preset.dissimilarity.lacking(used), legend)
    classes = {**_preset_classes(preset, used), **strays}
    return Nomenclature(preset.key, tr(preset.name), classes, preset.dissimilarity)


def preset_of(used: list[str]) -> Preset | None:
    """Find the preset that all but a few of these codes belong to."""
    preset = min(PRESETS, key=lambda preset: len(preset.dissimilarity.lacking(used)))
    strays = len(preset.dissimilarity.lacking(used))
    known = len(used) - strays
    return None if strays and (strays >= known or strays > max(2, known // 5)) else preset


def subdivides(child: str, parent: str) -> bool:
    """Tell whether a later edition made one class out of a part of another."""
    return child in SUBDIVISIONS.get(parent, ()) or child.startswith(parent + ".")


def _preset_classes(preset: Preset, used: list[str]) -> dict[str, LandClass]:
    """Translate all of a preset's classes, keeping the spelling of those in use."""
    classes = {}
    for code, colour, name, short_name in preset.classes:
        for spelling in [other for other in used if code_key(other) == code_key(code)] or [code]:
            classes[spelling] = LandClass(
                spelling, tr(name), tr(short_name), colour, code in preset.networks
            )
    return classes


def _own_classes(codes: Sequence[str], legend: Legend) -> dict[str, LandClass]:
    names = {code: name for code, name, _ in reversed(legend) if name and name != code}
    colours = {code: colour for code, _, colour in reversed(legend) if colour}
    classes = {}
    for rank, code in enumerate(codes):
        name = names.get(code) or (tr("class {code}", code=code) if code.isdigit() else code)
        full = name.capitalize() if code.isdigit() and code not in names else name
        classes[code] = LandClass(code, full, name, colours.get(code) or _colour(rank))
    return classes


def _colour(rank: int) -> str:
    if rank < len(_FIRST_COLOURS):
        return _FIRST_COLOURS[rank]
    hue, lightness = rank * _GOLDEN_RATIO % 1, (0.35, 0.55, 0.75)[rank % 3]
    return "#" + bytes(round(255 * x) for x in colorsys.hls_to_rgb(hue, lightness, 0.6)).hex()
