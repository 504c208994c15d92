"""The names that layers and fields usually have. The known sources add their own."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from ...formats.year_names import fold
from ..sources import known


@lru_cache(maxsize=4096)
def words(name: str) -> str:
    """Write a name as plain words: `TronçonRoute_1956` becomes `troncon route 1956`."""
    spaced = re.sub(r"(?<=[a-zé])(?=[A-Z][a-z])", " ", name)
    return " ".join(re.findall(r"[a-z]+|[0-9]+", fold(spaced)))


def fields_like(fields: Sequence[str], patterns: Sequence[str]) -> list[str]:
    """List the fields whose whole names fit a pattern, those of the first pattern first."""
    found = (name for each in patterns for name in fields if re.fullmatch(each, words(name)))
    return list(dict.fromkeys(found))


def _any_word(choices: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{choices})[sx]?\b")


BUILDINGS = _any_word(
    r"building|bldg|footprint|bati|batiment|construction|immeuble|gebae?ude|edifici(?:o|e)?"
    r"|gebouw(?:en)?|pand(?:en)?"
)
WATER = _any_word(
    r"water(?:way|course|body|bodie)?|river|stream|lake|canal|hydro\w*|eau|riviere|fleuve|lac"
    r"|ruisseau|canau|gewae?sser|hidro\w*|idrogra\w*"
)
NETWORKS = _any_word(
    r"road|street|highway|motorway|rail(?:way|road)?|tram(?:way)?|centreline|centerline"
    r"|route|routier|rue|voie|voirie|viaire|chemin|ferree|ferroviaire|autoroute"
    r"|strassen?|calle|carretera|strad[ae]|rua|wegen|wegvakken"
)
BLOCKS = _any_word(r"block|ilot")
PARCELS = _any_word(
    r"parcel|plot|(?:tax ?)?lot|parcelle|parcellaire|parcela|flurstue?cke?|percelen"
)
LAND_USE = _any_word(r"clc|corine|ua|urban atlas|land ?(?:use|cover)|ocs(?: ?ge)?|mos|occupation")
STUDY_AREA = _any_word(r"study|etude|aoi|perimeter|perimetre|emprise|extent")
TERRITORY = _any_word(r"commune|municipality|boundary|boundarie|limit|limite|city|ville|epci")
TUNNELS = _any_word(r"tunnel|culvert|souterrain|underground")
AMOUNTS = _any_word(r"pop\w*|densit\w+|count|total|rate|share|price|prix|nb|nombre|taux|people")
WATER_VALUES = _any_word("|".join(known("water_values")))
# Themes of the same databases that bound no block, though their names come close.
OTHER_THEMES = _any_word(
    r"contour|courbe|power|electrique|pipe(?:line)?|canalisation|sewer|assainissement|potable"
    r"|hedge|haie|bus|itineraire|nommee?|numerotee|bassin|watershed|toponymie"
    r"|construction (?:lineaire|surfacique)|reservoir|vegetation|cimetiere|terrain"
    r"|parking|traffic|transport a|poi|pofw"
)

START_FIELDS = (
    *known("start_fields"),
    r"(?:annee|an|date)(?: de)? (?:const\w*|achevement)|anneeconst\w*|j ?annat(?:h| ?min)?",
    r"(?:year|yr|date) ?(?:built|of construction)|(?:construction|built?) ?(?:year|date)|built",
    r"bau ?jahr|(?:oorspronkelijk )?bouw ?jaar|an[ny]?o (?:de |di )?co(?:n)?s?tr\w*|yr ?blt",
    r"start(?: date| year)?|(?:date|annee)(?: de)? debut|debut|opened|valid from",
)
END_FIELDS = (
    *known("end_fields"),
    r"date (?:de )?disp(?:arition)?",
    r"(?:(?:annee|an|date|year)(?: de| of)? )?demol\w*(?: year| date)?",
    r"end(?: date| year)?|(?:date|annee)(?: de)? fin|fin|valid to",
)
CLASS_FIELDS = (
    *known("class_fields"),
    r"class(?:e|es)?(?: [0-9]+)?",
    r"(?:land ?use|land ?cover|lu|mos|ocs|tissu|fabric|label|c)(?: [0-9]+)?",
)
VAGUE_CLASS_FIELDS = (r"(?:code|type|category|categorie|fclass)(?: [0-9]+)?",)
USE_FIELDS = (
    r"(?:land ?|property |prop )?(?:use|usage|class|type)(?: ?(?:desc\w*|name))?|nature",
    r"(?:land ?|property |prop )?(?:use|class) ?(?:code|cd)|lu(?: code)?|bldg ?class",
)
"""Of parcels."""
OTHER_DATES = (
    *known("other_dates"),
    r"(?:.* )?(?:updated?|modified|edit(?:ed)?|sale|sold)(?: .*)?",
)
YEAR_FIELDS = (r"year|annee|an|millesime|date",)
KEY_FIELDS = (
    r"(?:code|insee|iris|zone|district|link|key)(?: \w+)*",
    r"(?:\w+ )*(?:id|code|name|nom)",
)
BUILDING_FIELDS = (r"building",)
PARCEL_FIELDS = (r"apn|pin|idu|idpar|contenance|(?:parcel|lot) ?(?:id|area|size)|land ?val(?:ue)?",)
WATER_FIELDS = (r"waterway",)
NETWORK_FIELDS = (r"highway|railway|oneway",)
ROW_NUMBERS = (r"fid|ogc fid|objectid|gid|pk",)
MEASUREMENTS = (r"(?:shape |st )?(?:area|leng(?:th)?|perimeter)(?: ha| m 2)?|surf(?:ace)?(?: ha)?",)
