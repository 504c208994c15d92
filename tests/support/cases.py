"""Studies of the small inputs in tests/cases, with their layers' roles said outright."""

import re
from pathlib import Path

from qgis.core import QgsVectorLayer

from support.blocks import use
from support.studies import study_of
from urban_fabric.core.inputs.choices import Role

CASES = Path(__file__).parents[1] / "cases"
_ROLES = {"roads": Role.NETWORK, "buildings": Role.BUILDINGS, "landuse": Role.LABELLED}


def case_uses(name):
    uses = []
    for file in sorted((CASES / name).glob("*.geojson")):
        theme, year = re.fullmatch(r"([a-z]+)_?(\d*)", file.stem).groups()
        layer = QgsVectorLayer(str(file), file.stem)
        said = {"class_field": layer.fields().names()[0]} if theme == "landuse" else {}
        uses.append(use(layer, _ROLES[theme], int(year) if year else None, **said))
    return uses


def case_study(name, **settings):
    uses = case_uses(name)
    return study_of(uses, () if any(c.date for _, c in uses) else (2000, 2020), **settings)
