"""A layer's features as arrays."""

from __future__ import annotations

from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from itertools import repeat

import numpy as np
from qgis.core import (
    QgsExpression,
    QgsExpressionContext,
    QgsFeature,
    QgsFeatureRequest,
    QgsRectangle,
)
from qgis.PyQt.QtCore import QDate, QDateTime, Qt, QVariant

from ..classes.codes import listed
from ..common.arrays import Flags, Ints
from ..common.errors import StudyError
from ..common.findings import Finding, Kind
from ..common.i18n import tr
from ..common.progress import Progress
from ..geometry.geometry_array import GeometryArray, joined
from ..geometry.wkb import read_shapes
from .arrow_reader import stored_batches
from .choices import LayerChoice, Role
from .layer_config import find_field
from .plan import READY_MADE
from .snapshot import Snapshot
from .way_filters import tunnel_expression, unbuilt_expression

Getter = Callable[[QgsFeature], object]
_Piece = tuple[GeometryArray, Ints, Flags]

_BETWEEN_CHECKS = 250
_AT_ONCE = 20_000


@dataclass(frozen=True, eq=False)
class Layer:
    """The features of a layer, taken apart into single lines and polygons."""

    snapshot: Snapshot
    parts: GeometryArray
    rows: Ints
    """The feature of each part, as its place in `ids` and in each column."""
    closed: Flags
    """Which parts are polygons."""
    ids: Ints
    columns: Mapping[str, list]
    """Plain values, with None for NULL and dates as ISO text."""
    dropped: Mapping[Kind, Flags]
    """The features that are tunnels or were never built, and those that the user leaves out."""
    findings: tuple[Finding, ...] = ()

    @property
    def choice(self) -> LayerChoice:
        """What the user said about this layer."""
        return self.snapshot.choice

    def only(self, kept: Flags) -> Layer:
        """Keep some of the parts."""
        if kept.all():
            return self
        parts = self.parts.take(kept)
        return replace(self, parts=parts, rows=self.rows[kept], closed=self.closed[kept])

    def noting(self, kind: Kind, count: int, places: bytes = b"", amount: float = 0.0) -> Layer:
        """Add a line to the data check, unless there is nothing to count."""
        finding = Finding(kind, self.choice.date, self.choice.name, int(count), amount, places)
        return replace(self, findings=(*self.findings, finding)) if count else self


def number_fields(snapshot: Snapshot) -> dict[str, str]:
    """Give the numeric fields of ready-made blocks that may be measures, by lower-case name."""
    choice = snapshot.choice
    taken = {name.lower() for name in (choice.class_field, choice.start_field, choice.end_field)}
    return {
        field.name().lower(): field.name()
        for index, field in enumerate(snapshot.fields)
        if choice.role in READY_MADE
        and field.isNumeric()
        and index not in snapshot.keys
        and field.name().lower() not in taken
    }


def read_layer(
    snapshot: Snapshot, columns: Sequence[str], within: QgsRectangle | None, progress: Progress
) -> Layer:
    """Read the geometries, in the layer's own CRS, and some fields; those near a box, if given."""
    indexes = {name: _field_index(snapshot, name) for name in columns}
    tests, needed = _tests(snapshot)
    request = QgsFeatureRequest()
    if snapshot.selection is not None:
        request.setFilterFids(list(snapshot.selection))
    if not _has_features(snapshot, request):
        raise StudyError(
            tr("The layer “{layer}” is empty.", layer=snapshot.choice.name),
            tr("Check its filter, or take it out of the study."),
        )
    if within is not None:
        request.setFilterRect(within)
    if QgsFeatureRequest.ALL_ATTRIBUTES not in needed:
        request.setSubsetOfAttributes(
            [*indexes.values(), *map(snapshot.fields.lookupField, needed)]
        )
    # Only blocks and series are ever named by their ids.
    named = snapshot.choice.role in (*READY_MADE, Role.SERIES)
    getters = [*map(_getter, indexes.values()), *tests.values(), *[QgsFeature.id] * named]
    lists: list[list] = [[] for _ in getters]
    pieces: list[_Piece] = []
    if snapshot.stored and within is None and not getters:
        with closing(stored_batches(snapshot.stored, _AT_ONCE)) as stored:
            pieces, count = _parsed(progress.each(stored, snapshot.count // _AT_ONCE + 1), progress)
    if not pieces or count != snapshot.count:
        with closing(_in_batches(snapshot, request, list(zip(getters, lists)), progress)) as shown:
            pieces, count = _parsed(shown, progress)
    return Layer(
        snapshot,
        joined([piece[0] for piece in pieces]),
        np.concatenate([piece[1] for piece in pieces]),
        np.concatenate([piece[2] for piece in pieces]),
        np.array(lists[-1], np.int64) if named else np.arange(count),
        dict(zip(indexes, lists)),
        {kind: np.array(flags, bool) for kind, flags in zip(tests, lists[len(indexes) :])},
    )


def _parsed(batches: Iterable[list[bytes]], progress: Progress) -> tuple[list[_Piece], int]:
    """Read the shapes of each batch, and count the features."""
    pieces, count = [], 0
    for wkbs in batches:
        parts, rows, closed = read_shapes(wkbs, progress)
        pieces.append((parts, rows + count, closed))
        count += len(wkbs)
    return pieces, count


def _getter(index: int) -> Getter:
    return lambda feature: python_value(feature[index])


def _has_features(snapshot: Snapshot, request: QgsFeatureRequest) -> bool:
    return any(True for _ in snapshot.source.getFeatures(QgsFeatureRequest(request).setLimit(1)))


def _in_batches(
    snapshot: Snapshot,
    request: QgsFeatureRequest,
    gathered: Sequence[tuple[Getter, list]],
    progress: Progress,
) -> Generator[list[bytes], None, None]:
    """Yield lists of geometries, and add what each getter finds in a feature to its own list.

    This loop is the largest cost of a large study, so it reuses one feature.
    """
    features, feature = snapshot.source.getFeatures(request), QgsFeature()
    advance, geometry = features.nextFeature, feature.geometry
    wkbs: list[bytes] = []
    try:
        for _ in progress.each(repeat(None), snapshot.count // _BETWEEN_CHECKS + 1):
            for _ in range(_BETWEEN_CHECKS):
                if not advance(feature):
                    yield wkbs
                    return
                wkbs.append(geometry().asWkb().data())
                for get, found in gathered:
                    found.append(get(feature))
            if len(wkbs) >= _AT_ONCE:
                yield wkbs
                wkbs = []
    finally:
        features.close()


def python_value(value: object) -> object:
    """Give a field's value as a number or a text, dates in ISO form, and None for NULL."""
    if isinstance(value, (int, float, str)):
        return value
    if isinstance(value, (QDate, QDateTime)):
        return value.toString(Qt.DateFormat.ISODate) or None
    return None if value is None or isinstance(value, QVariant) else str(value)


def _field_index(snapshot: Snapshot, name: str) -> int:
    names = snapshot.fields.names()
    field = find_field(names, name.strip())
    if not field:
        raise StudyError(
            tr(
                "The layer “{layer}” has no field “{field}”.",
                layer=snapshot.choice.name,
                field=name,
            ),
            tr("Choose one of its fields."),
            tr("Available: {fields}.", fields=listed(names)) if names else "",
        )
    return names.index(field)


def _tests(snapshot: Snapshot) -> tuple[dict[Kind, Getter], set[str]]:
    """Give the tests for what is left out and what is underground, and the fields they read."""
    choice = snapshot.choice
    texts = {Kind.LEFT_OUT: choice.leave_out}
    if choice.role in (Role.NETWORK, Role.WATER):
        texts[Kind.TUNNELS] = choice.tunnels.strip() or tunnel_expression(snapshot.fields.names())
        texts[Kind.UNBUILT] = unbuilt_expression(snapshot.fields.names())
    expressions = {kind: QgsExpression(text) for kind, text in texts.items() if text.strip()}
    needed = {name for each in expressions.values() for name in each.referencedColumns()}
    for name in sorted(needed - {QgsFeatureRequest.ALL_ATTRIBUTES}):
        _field_index(snapshot, name)
    return {kind: _as_test(each, snapshot) for kind, each in expressions.items()}, needed


def _as_test(expression: QgsExpression, snapshot: Snapshot) -> Getter:
    context = QgsExpressionContext(snapshot.expression_context)
    context.setFields(snapshot.fields)
    expression.prepare(context)

    def test(feature: QgsFeature) -> bool:
        context.setFeature(feature)
        answer = expression.evaluate(context)
        if expression.hasEvalError():
            raise StudyError(
                tr(
                    "The expression {expression} fails on the layer “{layer}”.",
                    expression=expression.expression(),
                    layer=snapshot.choice.name,
                ),
                tr("Correct it in the expression builder."),
                expression.parserErrorString() or expression.evalErrorString(),
            )
        return bool(python_value(answer))

    return test
