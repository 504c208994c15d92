"""What a layer's fields say of its buildings: use, dwellings, height, and when each was recorded.

The names are those of the known sources, and then others that are usual, in any case.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from ..classes.building_kinds import KIND_OF_WORD, BuildingKind
from ..classes.codes import class_code
from ..common.arrays import Floats
from .choices import LayerChoice
from .proposal.vocabulary import START_FIELDS, fields_like, words
from .sources import known
from .years import majority_year, read_year_column

HOUSING = -1
"""A use that leaves open whether the building is a house or flats."""
FLOOR_HEIGHT = 3.0
"""In metres."""
_MIN_FLATS = 4
_MAX_LIGHT_ANNEX = 200.0
"""In m²: a larger light construction is a barn or a hangar."""

_USE_FIELDS = (
    *known("use_fields"),
    r"(?:building|main)? ?use(?: type)?|building type|function|fonction",
    r"class|type|subtype|nature",
)
_DWELLING_FIELDS = (*known("dwelling_fields"), r"(?:n |num )?dwellings")
_HEIGHT_FIELDS = (*known("height_fields"), r"(?:building |measured )?height(?: m)?")
_FLOOR_FIELDS = (*known("floor_fields"), r"levels|(?:num |n )?(?:floors|storeys)")
_LIGHT_FIELDS = known("light_fields")
RECORD_FIELDS = (*known("record_fields"), r"creation date|created(?: at| date| on)?")
"""The date at which a building entered the database."""

# The first pattern that a value fits decides.
_USES = (
    (
        BuildingKind.ANNEX,
        r"annexe?|ancillary|outbuilding|(?:garden )?sheds?|garages?|garage[ns]?box|carport|hut|roof"
        r"|abri|cabane|service|transformer tower",
    ),
    (
        BuildingKind.FLATS,
        r"apartments?|flats|dormitory|collective residence|more than two dwelling"
        r"|residence for communities|(?:habitat |logement |immeuble )?collectif|immeuble",
    ),
    (
        BuildingKind.HOUSE,
        r"houses?|(?:semi ?)?detached(?: house)?|terrace|bungalow|cabin|farm|houseboat"
        r"|static caravan|individual residence|two dwellings|maison(?: individuelle)?"
        r"|(?:habitat |logement )?individuel",
    ),
    (HOUSING, r"residenti[ae]l(?:le)?|housing|dwelling|habitat(?:ion)?|logement"),
    (
        BuildingKind.ACTIVITY,
        r"activity|(?:.* )?(?:industr\w+|commerc\w+|agric\w+|sport\w*|religi\w+|retail|offices?"
        r"|trade|public|civic|education\w*|medical|military|entertainment|transportation"
        r"|warehouse|factory|manufacture|hangar|supermarket|kiosk|hotel|school|kindergarten|college"
        r"|university|hospital|church|chapel|cathedral|mosque|synagogue|temple|government|station"
        r"|stadium|grandstand|parking|barn|cowshed|stable|sty|greenhouse|silo|auxiliary|serre"
        r"|eglise|chapelle|mairie|prefecture|gare|tribune|bureaux?|ecole|entrepot|usine|activites?"
        r"|equipement)(?: .*)?",
    ),
)
_ACTIVITY_LAYERS = re.compile(rf"\b(?:{'|'.join(known('activity_layers'))})\b")
_NUMBER = re.compile(r"\s*(\d+(?:[.,]\d+)?)")


@dataclass(frozen=True, eq=False)
class Declared:
    """A value for each footprint, NaN where its fields say nothing."""

    uses: Floats
    """A `BuildingKind`, or `HOUSING`."""
    dwellings: Floats
    heights: Floats
    years: Floats
    """Of construction, in a layer that is one survey."""


def use_fields(fields: Sequence[str], choice: LayerChoice) -> list[str]:
    """List the fields that may tell a building's kind, the surest first."""
    own = [choice.kind_field] if choice.kind_field else []
    return own or fields_like(fields, _USE_FIELDS)


def building_fields(fields: Sequence[str], choice: LayerChoice) -> list[str]:
    """List the fields to read from a layer of buildings."""
    usual = (*_DWELLING_FIELDS, *_HEIGHT_FIELDS, *_FLOOR_FIELDS, *_LIGHT_FIELDS)
    records = RECORD_FIELDS if choice.start_field else ()
    years = () if choice.date is None else START_FIELDS
    return [*use_fields(fields, choice), *fields_like(fields, (*usual, *records, *years))]


def lacking_measures(fields: Sequence[str]) -> list[str]:
    """List the measures of blocks that buildings with these fields cannot give."""
    needs = {"dwellings": _DWELLING_FIELDS, "floor_area": (*_HEIGHT_FIELDS, *_FLOOR_FIELDS)}
    return [name for name, patterns in needs.items() if not fields_like(fields, patterns)]


def use_of_value(value: object) -> float:
    """Read one value of a field of uses. INSPIRE's may be numbered, or be addresses of codes."""
    text = re.sub(r"^(?:\d+ )+", "", words(str(value or "").rpartition("/")[2]))
    return next((use for use, pattern in _USES if re.fullmatch(pattern, text)), np.nan)


def declared(columns: Mapping[str, list], choice: LayerChoice, areas: Floats) -> Declared:
    """Read what `building_fields` hold, for features of these areas."""
    names, own = list(columns), {class_code(v): word for v, word in choice.kind_values}

    def first_known(fields: Sequence[str], read: Callable[[object], float]) -> Floats:
        found = np.full(len(areas), np.nan)
        for field in fields:
            told = {value: read(value) for value in set(columns[field])}
            found = np.where(np.isnan(found), [told[value] for value in columns[field]], found)
        return found

    def amount(patterns: Sequence[str]) -> Floats:
        return first_known(fields_like(names, patterns), _number)

    def use(value: object) -> float:
        word = own.get(class_code(value))
        return use_of_value(value) if word is None else KIND_OF_WORD.get(word, np.nan)

    uses = first_known(use_fields(names, choice), use)
    if _ACTIVITY_LAYERS.search(words(choice.name)):
        uses[np.isnan(uses)] = BuildingKind.ACTIVITY
    dwellings = amount(_DWELLING_FIELDS)
    counted = (np.isnan(uses) | (uses == HOUSING)) & (dwellings > 0)
    uses[counted] = np.where(dwellings < _MIN_FLATS, BuildingKind.HOUSE, BuildingKind.FLATS)[
        counted
    ]
    light = np.isnan(uses) & (first_known(fields_like(names, _LIGHT_FIELDS), _is_yes) > 0)
    uses[light] = np.where(areas < _MAX_LIGHT_ANNEX, BuildingKind.ANNEX, BuildingKind.ACTIVITY)[
        light
    ]
    heights = amount(_HEIGHT_FIELDS)
    heights = np.where(heights > 0, heights, FLOOR_HEIGHT * amount(_FLOOR_FIELDS))
    years = np.full(len(areas), np.nan)
    if choice.date is not None and (dated := fields_like(names, START_FIELDS)):
        years = np.array(read_year_column(columns[dated[0]]), float)
        years[np.isin(years, majority_year(years))] = np.nan
    return Declared(uses, dwellings, np.where(heights > 0, heights, np.nan), years)


def _number(value: object) -> float:
    found = _NUMBER.match(str(value))
    return float(found[1].replace(",", ".")) if found else np.nan


def _is_yes(value: object) -> float:
    return float(str(value).strip().lower() in ("oui", "yes", "true", "vrai", "1", "t"))
