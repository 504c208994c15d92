"""Joining a spreadsheet of series to the layer of its places."""

from __future__ import annotations

import re
from collections import Counter
from pathlib import Path

from qgis.core import QgsFeature, QgsVectorLayer, QgsWkbTypes

from ...core.classes.codes import class_code, listed
from ...core.common.errors import StudyError
from ...core.common.i18n import tr
from ...core.formats.series import SeriesTable
from ...core.formats.year_names import fold
from ...core.inputs.layer_config import find_field
from ...core.inputs.reading import python_value


def join_series(
    places: QgsVectorLayer, key_field: str, table: SeriesTable, file: str
) -> tuple[QgsVectorLayer, list[str]]:
    """Copy the places with a field for each date, and list the table's names that match none."""
    field = find_field(places.fields().names(), key_field)
    if not field:
        raise StudyError(
            tr("No field of “{layer}” is given to match the table’s names.", layer=places.name()),
            tr("Choose one of its fields."),
            tr("Available: {fields}.", fields=listed(places.fields().names())),
        )
    keys = [_key(name) for name in table.keys]
    counts = Counter(keys)
    if twice := [name for name, key in zip(table.keys, keys) if counts[key] > 1][:2]:
        raise StudyError(
            tr(
                "“{file}” names one place twice: {names}.",
                file=Path(file).name,
                names=listed(twice),
            ),
            tr("Keep one value for each name and date."),
        )
    columns = "&".join(f"field=v{date}:double" for date in table.dates)
    joined = QgsVectorLayer(
        f"{QgsWkbTypes.displayString(places.wkbType())}?{columns}", "", "memory"
    )
    joined.setCrs(places.crs())
    joined.setMetadata(places.metadata())
    series, found, copies = dict(zip(keys, table.values.tolist())), set(), []
    for place in places.getFeatures():
        if (key := _key(python_value(place[field]))) in series:
            found.add(key)
            copies.append(QgsFeature(joined.fields()))
            copies[-1].setGeometry(place.geometry())
            copies[-1].setAttributes([value if value == value else None for value in series[key]])
    if not found:
        raise StudyError(
            tr("No name of “{file}” is in the field “{field}”.", file=Path(file).name, field=field),
            tr("Choose the field that holds names such as: {names}.", names=listed(table.keys[:3])),
        )
    joined.dataProvider().addFeatures(copies)
    return joined, [name for name, key in zip(table.keys, keys) if key not in found]


def _key(name: object) -> str:
    """Spreadsheets drop a code's leading zeros, and people a name's capitals and accents."""
    return re.sub(r"^0+(?=.)", "", fold(class_code(name) or ""))
