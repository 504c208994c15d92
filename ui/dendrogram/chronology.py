"""What a leaf says: its classes as coloured chips, and its story in words."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby

from qgis.PyQt.QtCore import QRectF
from qgis.PyQt.QtGui import QColor, QPainter

from ...core.classes.codes import MISSING
from ...core.classes.nomenclature import LandClass
from ...core.study.study import Study
from ..charts.sheet import legible_on
from .ink import Ink, Lettering

_FEWEST_LETTERS = "mmmm"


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
    painter: QPainter, box: QRectF, study: Study, leaf: int, lettering: Lettering, ink: Ink
) -> None:
    """Paint a leaf's chips, then as much of its story as fits."""
    settings, key = study.settings.tree, study.tree.leaves[leaf]
    if settings.measures:
        lettering.write(box, tell_leaf(study, leaf), ink.text)
        return
    classes = classes_in(study, key)
    rest = box.adjusted(_paint_chips(painter, box, classes, lettering) + 3, 0, 0, 0)
    if rest.width() >= lettering.width(_FEWEST_LETTERS):
        parts = [", ".join(map(str, _change_years(study, key)))] if settings.timing else []
        if any(land.short_name != land.code for land in classes):
            parts.append(" → ".join(land.short_name for land in classes))
        lettering.write(rest, " · ".join(filter(None, parts)), ink.text)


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
            lettering.write(chip, land.code, QColor(legible_on(land.colour)), align=0.5)
        left = right
    return float(left - box.left())


def _change_years(study: Study, sequence: Sequence[str]) -> list[int]:
    """List the dates at which a new class is first seen."""
    known = [(code, date) for code, date in zip(sequence, study.dates) if code != MISSING]
    return [date for (before, _), (code, date) in zip(known, known[1:]) if code != before]
