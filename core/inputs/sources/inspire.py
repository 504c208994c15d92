"""INSPIRE's Buildings, as European cadastres publish them in GML.

GDAL flattens `dateOfConstruction` into `beginning` and `end`: both date the building works.
"""

from ..choices import Role
from .source import Source, Theme

SOURCE = Source(
    themes=(
        Theme(Role.BUILDINGS, r"building ?parts?", repeats=r"buildings?(?! ?part)"),
        Theme(Role.BUILDINGS, r"other ?constructions?", repeats=r"buildings?"),
    ),
    start_fields=(r"(?:date of construction (?:date of event )?)?(?:beginning|any point)",),
    end_fields=(r"date of demolition.*",),
    other_dates=(r"(?:begin|end) lifespan version|beginlifes|endlifespa|date of renovation.*",),
    use_fields=(r"current ?use",),
    dwelling_fields=(r"number ?of ?d(?:wellings)?",),
    height_fields=(r"height above ground",),
    floor_fields=(r"number of floors(?: above ground)?",),
    absent_buildings={"conditionOfConstruction": "{} ILIKE '%projected'"},
)
