"""Flows: the kinds of change that a planner names, from a history's first class to its last.

Those of land cover follow the European Environment Agency's land cover flows. Colours carry
meaning: warm for housing, purple for activity, green for a return to nature and blue for water.
"""

from __future__ import annotations

from dataclasses import dataclass

from ..common.i18n import tr, tr_noop
from .codes import code_key
from .nomenclature import Nomenclature

MAX_NAME = 45


@dataclass(frozen=True)
class Flow:
    """Its name is in the language being written. With no colour, any may be given to it."""

    name: str
    colour: str = ""
    takes_land: bool = False


_HOUSING, _BUSINESS, _ROADS, _WATER, _NATURE = "#e66100", "#5d3a9b", "#4d4d4d", "#0072b2", "#1b7837"
_FABRIC = {
    "C1": (tr_noop("dense town"), "#5c0a1e"),
    "C2": (tr_noop("flats"), "#a50f15"),
    "C3": (tr_noop("houses"), _HOUSING),
    "C4": (tr_noop("houses and flats"), "#ffb000"),
    "C5": (tr_noop("houses and flats"), "#ffb000"),
    "C6": (tr_noop("mixed use"), "#d67ab1"),
    "C7": (tr_noop("mixed use"), "#d67ab1"),
    "C8": (tr_noop("business"), _BUSINESS),
    "C9": (tr_noop("fields"), _NATURE),
    "C10": (tr_noop("roads"), _ROADS),
    "C11": (tr_noop("water"), _WATER),
}
_GRAIN = {"G1": "#a50f15", "G2": _HOUSING, "G3": "#ffb000", "C10": _ROADS, "C11": _WATER}
_NEW_ROADS, _NEW_WATER = tr_noop("New roads and railways"), tr_noop("New water")
# The first prefix that a code has decides.
_NEW_ARTIFICIAL = (
    ("11", tr_noop("Urban sprawl"), _HOUSING),
    ("122", _NEW_ROADS, _ROADS),
    ("12", tr_noop("New industry and commerce"), _BUSINESS),
    ("13", tr_noop("New quarries and building sites"), "#d67ab1"),
    ("1", tr_noop("New parks and sports grounds"), "#ffb000"),
)
_FORESTS = ("31", "324", "30")


def flow_of(nomenclature: Nomenclature, first: str, last: str) -> Flow:
    """Name the change from one class to another, or away from one and back."""
    if first == last:
        return Flow(tr("Changed, then changed back"), "#b5a48a")
    is_own = nomenclature.key in ("own", "parcels", "ocs_ge")
    if is_own or nomenclature.dissimilarity.lacking([first, last]):
        name = from_to(*(nomenclature.classes[code].short_name for code in (first, last)))
        takes_land = last in nomenclature.artificial and first not in nomenclature.artificial
        alone = takes_land and len(nomenclature.artificial) == 1
        return Flow(name, _HOUSING if alone else "", takes_land)
    if nomenclature.key == "fabric":
        return _fabric_flow(*(_spelt(code, _FABRIC) for code in (first, last)))
    if nomenclature.key == "grain":
        return _grain_flow(nomenclature, first, last)
    return _cover_flow(*(code.replace(".", "") for code in (first, last)))


def from_to(before: str, after: str) -> str:
    """Write "Fields to houses", shortening the longer word if the name would be too long."""
    room = MAX_NAME - len(tr("{before} to {after}", before="", after=""))
    before = shortened(before, max(room // 2, room - len(after)))
    return capitalised(
        tr("{before} to {after}", before=before, after=shortened(after, room - len(before)))
    )


def shortened(text: str, length: int = MAX_NAME) -> str:
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _spelt(code: str, known: dict) -> str:
    return next(str(other) for other in known if code_key(other) == code_key(code))


def _fabric_flow(first: str, last: str) -> Flow:
    (before, _), (after, colour) = _FABRIC[first], _FABRIC[last]
    takes_land = first == "C9" and last != "C11"
    names = {"C9": tr("Back to open land"), "C10": tr(_NEW_ROADS), "C11": tr(_NEW_WATER)}
    if first == "C9":
        names["C8"] = tr("New business and facilities")
    if before == after:
        names[last] = capitalised(tr("{classes}, at another density", classes=tr(after)))
    elif first == "C3" and last in ("C4", "C5"):
        names[last] = tr("Flats added among houses")
    return Flow(names.get(last) or from_to(tr(before), tr(after)), colour, takes_land)


def _grain_flow(nomenclature: Nomenclature, first: str, last: str) -> Flow:
    before, after = (_spelt(code, {**_GRAIN, "G4": ""}) for code in (first, last))
    if after[0] == "C":
        return Flow(tr(_NEW_ROADS if after == "C10" else _NEW_WATER), _GRAIN[after])
    if before < after:
        return Flow(tr("Blocks that grew larger"), "#8c510a")
    words = (nomenclature.classes[code].short_name for code in (first, last))
    return Flow(from_to(*words), _GRAIN[after], before == "G4")


def _cover_flow(first: str, last: str) -> Flow:
    was_forest, is_forest = first.startswith(_FORESTS), last.startswith(_FORESTS)
    if "9" in (first[0], last[0]):
        return Flow(tr("Not surveyed at every date"), "#8f8f8f")
    if last[0] == "1" and first[0] == "1":
        return Flow(tr("Redevelopment of built land"), "#a50f15")
    if last[0] == "1":
        _, name, colour = next(row for row in _NEW_ARTIFICIAL if last.startswith(row[0]))
        return Flow(tr(name), colour, takes_land=True)
    if last[0] == "5":
        return Flow(tr("Changes within water") if first[0] == "5" else tr(_NEW_WATER), _WATER)
    if first[0] == "1":
        return Flow(tr("Built land back to nature"), "#35a58f")
    if first[0] == "5":
        return Flow(tr("Water to land"), "#c7a76c")
    if last[0] == "2":
        if first[0] == "2":
            return Flow(tr("Changes of crop"), "#e8d24b")
        return Flow(tr("New farmland"), "#8c510a")
    if is_forest != was_forest:
        return (
            Flow(tr("New forest"), "#00441b") if is_forest else Flow(tr("Forest loss"), "#5c3a21")
        )
    if first[0] == "2":
        return Flow(tr("Farmland abandonment"), _NATURE)
    return Flow(tr("Changes in natural cover"), "#b0a97a")
