"""What a leaf says: its classes as coloured chips, and its story in words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

import numpy as np
from qgis.PyQt.QtCore import QPointF, QRectF
from qgis.PyQt.QtGui import QColor, QPainter, QPen, QPolygonF

from ...core.classes.codes import MISSING
from ...core.classes.nomenclature import LandClass
from ...core.common.arrays import Floats
from ...core.study.cluster_names import significant
from ...core.study.study import Study
from .ink import Lettering, TreeColours, text_on

_MIN_ROOM = 5.5
"""In lines of text. A story cut shorter than this says nothing."""


def classes_in(study: Study, sequence: Sequence[str]) -> list[LandClass]:
    """Collapse a sequence's repeats and gaps."""
    classes = study.nomenclature.classes
    return [classes[code] for code, _ in groupby(code for code in sequence if code != MISSING)]


def tell(study: Study, sequence: Sequence[str], dated: bool) -> str:
    """Write "open land → houses", or "open land → houses (1976)" for a class at each date."""
    if not dated:
        return " → ".join(land.short_name for land in classes_in(study, sequence))
    first, *rest = (land.short_name for land in classes_in(study, sequence))
    changes = (f"{name} ({year})" for name, year in zip(rest, _change_years(study, sequence)))
    return " → ".join([first, *changes])


def tell_leaf(study: Study, leaf: int) -> str:
    """Write a leaf's classes, or its values where measures are compared."""
    settings, key = study.settings.tree, study.tree.leaves[leaf]
    if settings.measures:
        return study.comparison.label(key).replace(">", " → ")
    return tell(study, key, dated=bool(settings.timing))


def paint_leaf(
    painter: QPainter,
    box: QRectF,
    study: Study,
    leaf: int,
    lettering: Lettering,
    ink: TreeColours,
    name: str = "",
) -> None:
    """Paint a leaf's chips, then a name or else as much of its story as fits."""
    settings, key = study.settings.tree, study.tree.leaves[leaf]
    if settings.measures:
        _paint_values(painter, box, np.reshape(key, (len(key), -1)), lettering, ink)
        return
    classes = classes_in(study, key)
    rest = box.adjusted(_paint_chips(painter, box, classes, lettering) + 3, 0, 0, 0)
    years = ", ".join(map(str, _change_years(study, key))) if settings.timing else ""
    named = any(land.short_name != land.code for land in classes)
    story = " → ".join(land.short_name for land in classes) if named else ""
    if name:
        story = name
    elif len(classes) > 1 and named and lettering.width(story) > rest.width():
        story = f"→ {classes[-1].short_name}"
    if rest.width() < min(_MIN_ROOM * lettering.height, lettering.width(story)):
        story = ""
    lettering.write(rest, " · ".join(filter(None, (years, story))), ink.text)


def _paint_chips(
    painter: QPainter, box: QRectF, classes: Sequence[LandClass], lettering: Lettering
) -> float:
    """Paint a chip for each class, narrower if they must be, and give the width taken."""
    height = round(min(lettering.height, box.height() - 2))
    widths = [lettering.width(land.code) + 0.4 * height for land in classes]
    squeeze = min(1, box.width() / sum(widths))
    left, top = box.left(), round(box.center().y() - height / 2)
    for land, natural in zip(classes, widths):
        right = left + natural * squeeze
        chip = QRectF(round(left), top, max(round(right) - round(left) - 1, 1), height)
        painter.fillRect(chip, QColor(land.colour))
        if chip.width() >= min(lettering.width(land.code), 2.5 * height):
            lettering.write(chip, land.code, text_on(land.colour), align=0.5)
        left = right
    return float(left - box.left())


def _paint_values(
    painter: QPainter, box: QRectF, values: Floats, lettering: Lettering, ink: TreeColours
) -> None:
    """Sketch each measure's rise and fall from 0, then write its first and last values."""
    width, height = 2.5 * lettering.height, 0.75 * lettering.height
    plot = QRectF(box.left() + 1, box.center().y() - height / 2, width, height)
    painter.fillRect(plot.adjusted(-1, -1, 1, 1), ink.paper)
    painter.setPen(QPen(ink.text, lettering.height / 12))
    for series in np.repeat(values, 2 if len(values) == 1 else 1, axis=0).T:
        low, high = min(series.min(), 0), max(series.max(), 0)
        ys = plot.bottom() - height * (series - low) / (high - low or 1)
        xs = np.linspace(plot.left(), plot.right(), len(series))
        painter.drawPolyline(QPolygonF(list(map(QPointF, xs, ys))))
    ends = (dict.fromkeys(map(significant, series)) for series in values[[0, -1]].T)
    rest = box.adjusted(width + lettering.height / 2, 0, 0, 0)
    lettering.write(rest, " · ".join(map(" → ".join, ends)), ink.text)


def _change_years(study: Study, sequence: Sequence[str]) -> list[int]:
    """List the dates at which a new class is first seen."""
    known = [(code, date) for code, date in zip(sequence, study.dates) if code != MISSING]
    return [date for (before, _), (code, date) in zip(known, known[1:]) if code != before]
