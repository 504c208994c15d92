"""The year that the name of a layer or a field gives, if any."""

from __future__ import annotations

import datetime
import re
import unicodedata
from collections.abc import Sequence

from ..common.errors import StudyError
from ..common.i18n import tr

FIRST_YEAR = 1700
SUBLAYER_MARK = " — "
"""QGIS puts this between a file's name and the name of a layer inside it."""

_NOT_YEARS = re.compile(
    r"""(?<![a-z])(?:
        (?:epsg|esri|srid|crs|scale|echelle)[\W_]*\d+
      | (?:wgs|grs)[\W_]*19(?:72|80|84) | etrs[\W_]*1989 | [ei]trf[\W_]*\d{4} | rgf[\W_]*1993
      | nad[\W_]*19(?:27|83)(?:[\W_]*2011)? | ch[\W_]*1903 | ed[\W_]*1950 | osgb[\W_]*1936
      | (?:lambert|lb)[\W_]*(?:1972|1993|2008) | (?:gda|mga)[\W_]*(?:1994|2020)
      | (?:sirgas|nzgd|nztm|cgcs|natura)[\W_]*2000 | jgd[\W_]*20(?:00|11)
    )
    | (?<!\d)1\s*[:/]\s*\d+00(?!\d) | \d+(?:k?m|ft|ha|e|eme|dpi)(?![a-z])""",
    re.VERBOSE,
)
# CORINE's files also carry the years of their update and version: U2018_CLC2012_V2020_20u1.
_EDITIONS = re.compile(r"(?<![a-z])[uv]20\d\d(?!\d)")
_FULL_YEAR = re.compile(r"(?<!\d)(\d{4})(?:(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01]))?(?!\d)")
_TYPED_YEAR = re.compile(
    r"(?:\d\d?[-/.]){0,2}([1-9]\d{3})(?:\.0|(?:[-/.]\d\d?){2}|-0\d)?", re.ASCII
)
_SHORT_YEAR = re.compile(r"(?<![a-z])(?:clc|corine|code|ua)[ _-]?(90|00|06|12|18|21|24)(?!\d)")


def fold(name: str) -> str:
    """Drop a name's capitals and accents."""
    letters = unicodedata.normalize("NFKD", name.casefold())
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def this_year() -> int:
    return datetime.date.today().year


def short_years(names: Sequence[str]) -> tuple[int, ...]:
    """Date columns such as MOS82, MOS90 and MOS08, or give nothing if they may be mere numbers.

    Years run one way through the columns, and are not all consecutive.
    """
    digits = [re.findall("[0-9]+", name) for name in names]
    if len(names) < 2 or any(len(own) != 1 or len(own[0]) != 2 for own in digits):
        return ()
    years = [this_year() - (this_year() - int(own[0])) % 100 for own in digits]
    steps = {later - earlier for earlier, later in zip(years, years[1:])}
    one_way = min(steps) > 0 or max(steps) < 0
    return tuple(years) if one_way and steps - {1, -1} else ()


def years_by_part(name: str) -> list[tuple[int, ...]]:
    """List the years in each part of a name that has any, the sublayer's before the file's."""
    parts = reversed(name.split(SUBLAYER_MARK))
    return [years for part in parts if (years := _years(fold(part)))]


def sure_year(name: str) -> int | None:
    """Give a name's year, or None if it has none or is in doubt."""
    parts = years_by_part(name)
    return parts[0][0] if parts and len(parts[0]) == 1 else None


def year_in_name(name: str, remedy: str) -> int | None:
    """Give a name's year, or None if it has none. A name in doubt is refused, with `remedy`."""
    parts = years_by_part(name)
    if parts and len(parts[0]) > 1:
        years = ", ".join(map(str, parts[0]))
        raise StudyError(
            tr("The name “{name}” holds several years: {years}.", name=name, years=years), remedy
        )
    return sure_year(name)


def read_years(text: str) -> tuple[int, ...]:
    """Read a typed list of years or whole dates, in the order given. `1, 2, 3` are steps."""
    items = [item for item in re.split(r"[\s,;]+", text) if item]
    if len(items) > 1 and set(items) == set(map(str, range(1, len(items) + 1))):
        return tuple(map(int, items))
    return tuple(map(_typed_year, items))


def _typed_year(text: str) -> int:
    if found := _TYPED_YEAR.fullmatch(text):
        return int(found[1])
    raise StudyError(
        tr("“{text}” is not a year.", text=text),
        tr("Write years with four digits, separated by commas: 1956, 1976, 2008."),
    )


def _years(part: str) -> tuple[int, ...]:
    part = _NOT_YEARS.sub(" ", part)
    return _years_as_written(_EDITIONS.sub(" ", part)) or _years_as_written(part)


def _years_as_written(part: str) -> tuple[int, ...]:
    years = {int(year) for year in _FULL_YEAR.findall(part)}
    years |= {1990 if year == "90" else 2000 + int(year) for year in _SHORT_YEAR.findall(part)}
    return tuple(sorted(year for year in years if FIRST_YEAR <= year <= this_year()))
