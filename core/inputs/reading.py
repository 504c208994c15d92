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
    QgsGeometry,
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
from ..geometry.qgs_geometry import to_wkb
from ..geometry.wkb import read_shapes
from .arrow_reader import stored_batches
from .choices import LayerChoice, Role
from .layer_config import find_field
from .plan import READY_MADE
from .snapshot import Snapshot
from .sources.openstreetmap import TAGS_FIELD, tag_value, with_tags
from .way_filters import theme_expression, usual_filters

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
    if snapshot.raster:
        return _frame(snapshot)
    names = snapshot.fields.names()
    fields = {name: _own_spelling(snapshot, name) for name in columns}
    tests, needed = _tests(snapshot)
    theme = QgsExpression(theme_expression(snapshot.choice.role, names))
    needed |= {
        *theme.referencedColumns(),
        *(f if f in names else TAGS_FIELD for f in fields.values()),
    }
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
        request.setSubsetOfAttributes(list(map(snapshot.fields.lookupField, needed)))
    wanted = _by_values(theme, snapshot) if theme.expression() else None
    # Only blocks and series are ever named by their ids.
    named = snapshot.choice.role in (*READY_MADE, Role.SERIES)
    getters = [getter(names, field) for field in fields.values()]
    getters += [*tests.values(), *[QgsFeature.id] * named]
    lists: list[list] = [[] for _ in getters]
    pieces: list[_Piece] = []
    if snapshot.stored and within is None and not getters and not wanted:
        with closing(stored_batches(snapshot.stored, _AT_ONCE)) as stored:
            pieces, count = _parsed(progress.each(stored, snapshot.count // _AT_ONCE + 1), progress)
    if not pieces or count != snapshot.count:
        gathered = list(zip(getters, lists))
        with closing(_in_batches(snapshot, request, wanted, gathered, progress)) as shown:
            pieces, count = _parsed(shown, progress)
    return Layer(
        snapshot,
        joined([piece[0] for piece in pieces]),
        np.concatenate([piece[1] for piece in pieces]),
        np.concatenate([piece[2] for piece in pieces]),
        np.array(lists[-1], np.int64) if named else np.arange(count),
        dict(zip(fields, lists)),
        {kind: np.array(flags, bool) for kind, flags in zip(tests, lists[len(fields) :])},
    )


def _frame(snapshot: Snapshot) -> Layer:
    """Let a raster's outline stand for it until its cells are read."""
    outline = QgsGeometry.fromRect(snapshot.extent).densifyByCount(20)
    return Layer(snapshot, *read_shapes([to_wkb(outline)]), np.zeros(1, np.int64), {}, {})


def _parsed(batches: Iterable[list[bytes]], progress: Progress) -> tuple[list[_Piece], int]:
    """Read the shapes of each batch, and count the features."""
    pieces, count = [], 0
    for wkbs in batches:
        parts, rows, closed = read_shapes(wkbs, progress)
        pieces.append((parts, rows + count, closed))
        count += len(wkbs)
    return pieces, count


def getter(fields: Sequence[str], name: str) -> Getter:
    """Make the reader of a field, or of a tag that stands for one."""
    if name not in fields:
        tags = fields.index(TAGS_FIELD)
        return lambda feature: tag_value(feature[tags], name)
    index = fields.index(name)
    return lambda feature: python_value(feature[index])


def _has_features(snapshot: Snapshot, request: QgsFeatureRequest) -> bool:
    return any(True for _ in snapshot.source.getFeatures(QgsFeatureRequest(request).setLimit(1)))


def _in_batches(
    snapshot: Snapshot,
    request: QgsFeatureRequest,
    wanted: Getter | None,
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
                if wanted and not wanted(feature):
                    continue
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


def _own_spelling(snapshot: Snapshot, name: str) -> str:
    names = with_tags(snapshot.fields.names())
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
    return field


def _tests(snapshot: Snapshot) -> tuple[dict[Kind, Getter], set[str]]:
    """Give the tests for what is left out and what is underground, and the fields they read."""
    choice = snapshot.choice
    typed = {Kind.LEFT_OUT: choice.leave_out, Kind.TUNNELS: choice.tunnels}
    own = {kind: QgsExpression(text) for kind, text in typed.items() if text.strip()}
    usual = usual_filters(choice, snapshot.fields.names())
    known = {kind: QgsExpression(text) for kind, text in usual.items()}
    needed = {name for each in (own | known).values() for name in each.referencedColumns()}
    for name in sorted(needed - {QgsFeatureRequest.ALL_ATTRIBUTES}):
        _own_spelling(snapshot, name)
    tests = {kind: _as_test(each, snapshot) for kind, each in own.items()}
    return tests | {kind: _by_values(each, snapshot) for kind, each in known.items()}, needed


def _by_values(expression: QgsExpression, snapshot: Snapshot) -> Getter:
    """Evaluate an expression that reads only fields once for each set of their values."""
    test, answers = _as_test(expression, snapshot), {}
    indexes = list(map(snapshot.fields.lookupField, expression.referencedColumns()))

    def remembered(feature: QgsFeature) -> object:
        values = tuple([python_value(feature[index]) for index in indexes])
        if values not in answers:
            answers[values] = test(feature)
        return answers[values]

    return remembered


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
